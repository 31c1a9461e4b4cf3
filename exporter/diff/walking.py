"""The changes between two versions of one thing, found by walking both side by side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine import Hull, Keyframes, TriangleMesh
from ..clip import Clip
from ..properties import Property, Reference
from ..scene import SceneBody
from ..visual import Visual, VisualMaterial, VisualPart
from ..wording import counted, length_text
from . import noise
from .arrays import POINT_LISTS, array_changes, motion_changes
from .changes import Change
from .colliders import collider_changes
from .members import has_members, members, type_of
from .places import Place
from .words import ARROW, LONGEST_LIST, angle_text, replaced, told

_NAMING = frozenset({"body", "base", "carrier", "leader", "wagons", "armature"})
_POINTS = frozenset({"position", "base_position", "center_of_mass", "where", "point"})
_DIRECTED = frozenset({"gravity", "velocity", "angular_velocity", "axis", "axle", "forward", "up"})
_DIRECTED |= {"target", "wind", "current"}
_VECTOR_NOISE = 1e-6  # of a vector that should be zero, after a turn in float32
_MOTION = "targets", "weights", "points"  # of a clip
# Where the count of the first differs, the arrays that run beside it have nothing to add.
_COUNTED = {
    Visual: ("triangles", "positions"),
    TriangleMesh: ("triangles", "points"),
    Keyframes: ("times",),
}
_LABELS = {
    (Visual, "positions"): "vertices",
    (Visual, "uvs"): "UVs",
    (Visual, "parts"): "materials",
    (VisualPart, "material"): "",
    (VisualPart, "first"): "first triangle",
    (VisualPart, "count"): "triangles",
    (VisualMaterial, "name"): "",
    (TriangleMesh, "points"): "vertices",
    (Hull, "points"): "vertices",
    (Clip, "error"): "error",
}


@dataclass(frozen=True)
class Walker:
    """What merely follows a renamed object or joint has not changed."""

    objects: Mapping[str, str]  # new names, by the old
    joints: Mapping[str, str]

    def changes(self, place: Place, old: Any, new: Any) -> Iterator[Change]:
        if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
            yield from array_changes(place, old, new)
        elif old is None or new is None:
            if old is not new:
                yield replaced(place, old, new)
        elif old == new:
            return
        elif isinstance(old, Property):
            yield from self._property(place, old, new)
        elif isinstance(old, Mapping):
            yield from self._mapping(place, old, new)
        elif has_members(old):
            if type(old) is not type(new):
                kinds = type_of(old), type_of(new)
                yield told(place.item("type", ""), *kinds, f" {ARROW} ".join(kinds))
            yield from self.fields(place, old, new)
        elif isinstance(old, tuple) and isinstance(new, tuple):
            yield from self._sequence(place, old, new)
        elif not self._same(place, old, new):
            yield replaced(place, old, new)

    def fields(self, place: Place, old: Any, new: Any) -> Iterator[Change]:
        """Of those that both have."""
        before, after = dict(members(old)), members(new)
        if isinstance(old, Clip):
            yield from motion_changes(place.item("motion", ""), old, new)
            before = {name: value for name, value in before.items() if name not in _MOTION}
        for name in _COUNTED.get(type(old), ()):
            if len(before[name]) != len(after[name]):
                arrays = (key for key, value in before.items() if isinstance(value, np.ndarray))
                for key in set(arrays) - {name}:
                    del before[key]
                break
        for name, value in before.items():
            if name in after and value is not after[name]:
                inner = place.member(old, name, _LABELS.get((type(old), name)))
                if isinstance(old, Keyframes) and name == "times" and "positions" not in before:
                    inner = replace(inner, label=place.label)
                yield from self.changes(inner, value, after[name])

    def _same(self, place: Place, old: Any, new: Any) -> bool:
        if isinstance(old, str):
            names = self.objects if place.name in _NAMING else {}
            return bool((self.joints if place.name == "joint" else names).get(old) == new)
        if isinstance(old, float | int) and isinstance(new, float | int):
            return float in (type(old), type(new)) and noise.same_number(old, new)
        return False

    def _sequence(self, place: Place, old: Any, new: Any) -> Iterator[Change]:
        name = place.name
        if name == "colliders":
            yield from collider_changes(self.changes, replace(place, label=""), old, new)
        elif name == "pieces":
            yield from self._pieces(place, old, new)
        elif name in _POINTS:
            if distance := noise.shift(old, new):
                yield told(_bare(place), old, new, f"moved {length_text(distance)}")
        elif name in ("rotation", "base_rotation"):
            if angle := noise.turn(old, new):
                yield told(_bare(place), old, new, f"turned {angle_text(angle)}")
        elif name in POINT_LISTS:
            yield from array_changes(place, np.array(old, float), np.array(new, float))
        elif name == "inertia":
            if not noise.same_numbers(old, new):
                yield told(place, old, new, "changed")
        elif name in _DIRECTED:
            if not noise.same_numbers(old, new, _VECTOR_NOISE):
                yield replaced(place, old, new)
        elif not any(map(has_members, (*old, *new))):
            pairs = zip(old, new, strict=False)
            if len(old) != len(new) or any(any(self.changes(place, *pair)) for pair in pairs):
                yield replaced(place, old, new)
        elif len(old) != len(new):
            yield told(place, len(old), len(new), f"{len(old):,} {ARROW} {len(new):,}")
        else:
            one = replace(place, label=place.label.removesuffix("s"))
            for index, pair in enumerate(zip(old, new, strict=True)):
                label = "XYZ"[index] if name in ("linear", "angular") else str(index + 1)
                yield from self.changes(one.item(index, label if len(old) > 1 else ""), *pair)

    def _pieces(
        self, place: Place, old: Sequence[SceneBody], new: Sequence[SceneBody]
    ) -> Iterator[Change]:
        if len(old) != len(new):
            yield told(place, len(old), len(new), f"{len(old):,} {ARROW} {len(new):,}")
            return
        changed = sum(
            any(not self._follows_whole(change) for change in self.changes(Place(), *pair))
            for pair in zip(old, new, strict=True)
        )
        if changed:
            words = f"changed ({changed:,} of {counted(len(old), 'piece')})"
            yield told(place, len(old), len(new), words)

    def _follows_whole(self, change: Change) -> bool:
        """A piece is named after the body that it breaks from."""
        whole, slash, own = str(change.old).rpartition("/")
        return change.field == "name" and change.new == self.objects.get(whole, whole) + slash + own

    def _mapping(
        self, place: Place, old: Mapping[str, Property], new: Mapping[str, Property]
    ) -> Iterator[Change]:
        for key in {**old, **new}:
            yield from self.changes(place.item(key, key), old.get(key), new.get(key))

    def _property(self, place: Place, old: Property, new: Property) -> Iterator[Change]:
        """These are typed in and never worked out, so they have no noise."""
        before, after = old.value, new.value
        if old.type != new.type:
            change = replaced(place, old, new)
            yield replace(change, text=f"{change.text} ({old.type} {ARROW} {new.type})")
        elif isinstance(before, Mapping) and isinstance(after, Mapping):
            yield from self._mapping(place, before, after)
        elif isinstance(before, tuple) and isinstance(after, tuple) and len(before) == len(after):
            items = [
                change
                for index, pair in enumerate(zip(before, after, strict=True))
                for change in self.changes(place.item(index, f"[{index}]"), *pair)
            ]
            yield from items if len(items) <= LONGEST_LIST else [replaced(place, old, new)]
        elif not (
            isinstance(before, Reference)
            and before.kind == "object"
            and after == Reference("object", self.objects.get(before.name, before.name))
        ):
            yield replaced(place, old, new)


def _bare(place: Place) -> Place:
    """A thing "moved", not its position."""
    label = place.label.removesuffix("position").removesuffix("rotation")
    return replace(place, label=label.strip())
