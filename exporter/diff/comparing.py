"""Two Scenes, thing by thing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...engine import Joint
from ..scene import Placement, Scene, SceneBody
from ..wording import number_text, shapes_text
from .changes import Change, Difference, Kind
from .matching import Matching, match_attached, match_objects
from .members import members, type_of
from .places import Place
from .walking import Walker
from .words import ARROW, replaced

# What the exporter works out, and from what.
_CAUSES = {
    "center_of_mass": {"solid", "form"},
    "inertia": {"solid", "form", "mass", "center_of_mass", "motion"},
    "error": {"solid", "form"},
    "normals": {"form"},
    "reason": {"solid", "form", "error", "motion", "role", "trigger"},
}
# As an artist would tell them; the rest follow in the Scene's order.
_FIRST = "name", "kind", "type", "motion", "colliders", "mass", "position", "rotation"


def compare(old: Scene, new: Scene) -> list[Difference]:
    """The world, the objects, the joints, the controllers and the surroundings, each by name."""
    objects = match_objects(_objects(old), _objects(new))
    renames = objects.renames
    joints = match_attached(old.joints, new.joints, renames)
    walker = Walker(renames, joints.renames)
    world = tuple(walker.changes(Place(), old.settings, new.settings))
    found = [Difference("world", "World", "changed", world)] if world else []
    markers = {id(marker) for marker in (*old.markers, *new.markers)}
    groups: list[tuple[Kind | None, Matching]] = [
        (None, objects),
        ("joint", joints),
        ("controller", match_attached(old.controllers, new.controllers, renames)),
        ("surrounding", match_attached(old.surroundings, new.surroundings, renames)),
    ]
    for kind, matching in groups:
        found += sorted(_differences(matching, kind, markers, walker), key=lambda each: each.name)
    return found


def _objects(scene: Scene) -> tuple[Any, ...]:
    """They share their names, so that one may turn from scenery into a body."""
    return *scene.entries, *scene.soft_bodies


def _differences(
    matching: Matching, kind: Kind | None, markers: set[int], walker: Walker
) -> Iterator[Difference]:
    def kind_of(thing: object) -> Kind:
        if isinstance(thing, Placement):
            return "marker" if id(thing) in markers else "scenery"
        return kind or ("body" if isinstance(thing, SceneBody) else "soft_body")

    for thing in matching.removed:
        own = kind_of(thing)
        yield Difference(own, _name(thing), "removed", description=_described(thing, own))
    for thing in matching.added:
        own = kind_of(thing)
        yield Difference(own, _name(thing), "added", description=_described(thing, own))
    for old, new in matching.pairs:
        if changes := _changes(old, new, kind_of(old), kind_of(new), walker):
            yield Difference(kind_of(new), _name(new), "changed", changes)


def _changes(old: Any, new: Any, was: Kind, now: Kind, walker: Walker) -> tuple[Change, ...]:
    if was == now:
        changes = list(walker.changes(Place(), old, new))
        if now == "soft_body" and type_of(old) != type_of(new):
            changes.append(replaced(Place(("type",)), type_of(old), type_of(new)))
    else:
        words = f"{_described(old, was)} {ARROW} {_described(new, now)}"
        changes = [Change("kind", was, now, words), *walker.fields(Place(), old, new)]
    topics = set(map(_topic, changes))
    for index, change in enumerate(changes):
        if change.field == "name":
            changes[index] = replace(change, text=f"renamed from {change.old or 'no name'}")
        elif topics & _causes(_topic(change), now):
            changes[index] = replace(change, derived=True)
    return tuple(sorted(changes, key=_rank))


def _causes(topic: str, kind: Kind) -> set[str]:
    """Every mesh has normals, but the rest is worked out for bodies alone."""
    return _CAUSES.get(topic, set()) if kind == "body" or topic == "normals" else set()


def _topic(change: Change) -> str:
    first = change.field.partition(".")[0]
    if change.field in ("visual", "visual.positions", "visual.triangles"):
        return "form"
    if change.field == "visual.normals":
        return "normals"
    return "solid" if first == "colliders" and "material" not in change.field else first


def _rank(change: Change) -> int:
    first = change.field.partition(".")[0]
    return _FIRST.index(first) if first in _FIRST else len(_FIRST)


def _name(thing: object) -> str:
    fields: Mapping[str, Any] = members(thing)
    if isinstance(thing, Joint) and not thing.name:
        return f"{thing.body} to {thing.base or 'the world'}"
    return str(fields.get("name") or fields.get("body") or type_of(thing).capitalize())


def _described(thing: Any, kind: Kind) -> str:
    if isinstance(thing, SceneBody):
        body = thing.body
        words = f"{body.motion} {'trigger, ' * body.trigger}{shapes_text(body.colliders)}"
        return f"{words}, {number_text(body.mass)} kg" if body.motion == "dynamic" else words
    if isinstance(thing, Joint):
        return f"{type_of(thing)}, {thing.body} to {thing.base or 'the world'}"
    return kind if isinstance(thing, Placement) else type_of(thing)
