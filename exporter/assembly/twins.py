"""Bodies that differ only in name, place and heading, as most of a level's do, are made once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import fields
from operator import attrgetter

from ..altering import altered
from ..findings import Finding
from ..properties import Properties
from ..scene import SceneBody
from ..shapes import Fit
from ..source import SourceObject
from .plans import BodyPlan

# What twins may differ in. Whatever else a SourceObject holds, now or later, keeps them apart.
_FREE = {
    *("name", "original", "uid", "material_uids", "properties", "addon_properties"),
    *("matrix", "instancer", "parent", "collections", "game"),  # the node has what follows of them
    *("cloth", "cloth_setup", "cloth_bake", "rig", "skin", "soft", "web"),  # for other stages
    *("track", "constraint", "force_field", "explosion"),
}
_authored = attrgetter(*(each.name for each in fields(SourceObject) if each.name not in _FREE))
# A fit takes six decimals of the way up, so twins agree in it far beyond what could count.
_UP_STEPS = 1e12


class Twins:
    def __init__(self, findings: list[Finding]) -> None:
        self._findings = findings
        self._first: dict[Hashable, tuple[SceneBody, Fit, list[Finding]]] = {}

    def body(
        self, plan: BodyPlan, properties: Properties, make: Callable[[], tuple[SceneBody, Fit]]
    ) -> tuple[SceneBody, Fit]:
        """What `make` would give, with its findings. It is called only for the first of a kind."""
        likeness = _likeness(plan)
        if likeness is None:
            return make()
        try:
            first = self._first.get(likeness)
        except TypeError:  # a setting was given as a list or a set, which makes no key
            return make()
        if first is None:
            start = len(self._findings)
            entry, fit = make()
            self._first[likeness] = entry, fit, self._findings[start:]
            return entry, fit

        (entry, fit, findings), source, frame = first, plan.root.source, plan.root.frame
        self._findings += [altered(finding, object=source.name) for finding in findings]
        body = altered(
            entry.body, name=source.name, position=frame.position, rotation=frame.rotation
        )
        return altered(entry, body=body, properties=properties, sources=(source,)), fit


def _likeness(plan: BodyPlan) -> Hashable | None:
    """Equal for twins. None for a body of several objects, or with keys, pieces or a controller."""
    root = plan.root
    source, game, frame = root.source, root.game, root.frame
    if plan.parts or plan.joined or plan.subjects or plan.fitted != [root]:
        return None
    if source.animation or game.fracture or game.control:
        return None
    x, y, z = frame.axes[2].tolist()
    up = round(x * _UP_STEPS), round(y * _UP_STEPS), round(z * _UP_STEPS)
    return _authored(source), game, root.collection_role, root.hint, frame.residue.tobytes(), up
