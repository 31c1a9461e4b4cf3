"""Leaves out the hidden objects that a scene holds only so that it can instance them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..findings import Finding
from ..source import SourceObject


def without_templates(
    objects: Sequence[SourceObject], findings: list[Finding]
) -> list[SourceObject]:
    """A library of props in an excluded collection must not become a heap of unseen bodies.

    What one instancer copies is left out as a whole or not at all: a hidden helper beside a
    visible mesh stays. So does a rigid body, which Blender simulates even while it is hidden.
    """
    by_name = {item.name: item for item in objects}
    copied: dict[str, list[SourceObject]] = defaultdict(list)
    for item in objects:
        if item.instancer is not None and item.original in by_name:
            copied[item.instancer].append(by_name[item.original])
    templates = {
        item.name
        for originals in copied.values()
        if not any(each.visible or each.renderable or each.rigid_body for each in originals)
        for item in originals
    }
    templates -= {name for name in templates if _is_to_be_spawned(by_name[name], by_name)}
    findings.extend(
        Finding(
            "only-instances",
            "note",
            name,
            "It is hidden, and instanced elsewhere. Only its instances are exported.",
            "To export it where it stands as well, show it or include its collection.",
        )
        for name in sorted(templates)
    )

    def is_left_out(item: SourceObject) -> bool:
        host = by_name.get(item.instancer or "")
        return item.name in templates or (host is not None and is_left_out(host))

    return [item for item in objects if item.rigid_body or not is_left_out(item)]


def _is_to_be_spawned(item: SourceObject, by_name: dict[str, SourceObject]) -> bool:
    while not item.game.template and item.parent in by_name:
        item = by_name[item.parent]
    return item.game.template
