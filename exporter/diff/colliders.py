"""The changes in a body's colliders: their kinds, their solids and their materials."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...engine import Collider, TriangleMesh
from ..wording import kind_of, shapes_text
from . import noise
from .changes import Change
from .members import members
from .places import Place
from .words import ARROW, told

Walk = Callable[[Place, object, object], Iterator[Change]]

_MOST_PARTS_TOLD = 3  # of a compound; a new fit changes them all, and then the count says enough


def collider_changes(
    walk: Walk, place: Place, old: Sequence[Collider], new: Sequence[Collider]
) -> Iterator[Change]:
    kinds = shapes_text(old), shapes_text(new)
    pairs = list(enumerate(zip(old, new, strict=False)))
    if sorted(map(_kind, old)) != sorted(map(_kind, new)):
        yield told(place, *kinds, f" {ARROW} ".join(kinds))
    else:
        parts = [list(_solid(walk, place, index, len(old), *pair)) for index, pair in pairs]
        changed = [part for part in parts if part]
        if len(changed) > _MOST_PARTS_TOLD:
            yield told(place, *kinds, f"{len(changed)} of {len(old)} colliders changed")
        else:
            yield from (change for part in changed for change in part)
    alike = all(len({part.material for part in side}) == 1 for side in (old, new))
    for index, (before, after) in pairs:
        part = place.item(index, "" if alike else f"part {index + 1}")
        if not (alike and index):
            material = part.member(before, "material", "")
            yield from walk(material, before.material, after.material)
        regions = part.member(before, "region_materials", "surfaces")
        yield from walk(regions, before.region_materials, after.region_materials)


def _solid(
    walk: Walk, place: Place, index: int, count: int, old: Collider, new: Collider
) -> Iterator[Change]:
    if old == new or noise.same_solid(old, new):
        return
    label = "collider" if isinstance(old.shape, TriangleMesh) else _kind(old)
    part = place.item(index, label if count == 1 else f"part {index + 1} ({_kind(old)})")
    for name, value in members(old).items():
        if "material" not in name:
            inner = part.member(old, name, "" if name == "shape" else None)
            yield from walk(inner, value, getattr(new, name))


def _kind(collider: Collider) -> str:
    return kind_of(collider.shape)
