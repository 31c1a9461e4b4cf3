"""Which of Blender's objects shows which body, and where that puts it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...engine.maths import matrix_of, unit
from ...engine.values import Array
from ...exporter.scene import Scene
from ...exporter.source import Source, SourceObject

# The scale of what has been collected. At zero, Blender could not invert its matrix.
VANISHED = 1e-4


@dataclass(frozen=True, eq=False)
class Cast:
    """K objects, each of which keeps its place on one body, with any scale, mirror or shear."""

    names: tuple[str, ...]  # in the Source
    bodies: Array  # (K,) in the Scene's order
    offsets: Array  # (K, 4, 4): from the object's coordinates to its body's, in metres
    outlined: frozenset[str]  # moving bodies that no object can show: instances, side by side
    metres_per_unit: float

    def matrices(self, positions: Array, rotations: Array, gone: Collection[int] = ()) -> Array:
        """(K, 4, 4): each object's `matrix_world`, given all bodies' poses and which are `gone`."""
        poses = _matrices(positions[self.bodies], rotations[self.bodies])
        if gone:
            poses[np.isin(self.bodies, list(gone)), :3, :3] *= VANISHED
        poses[:, :3] /= self.metres_per_unit
        result: Array = poses @ self.offsets
        return result


def cast_of(
    source: Source, scene: Scene, metres_per_unit: float, vanishing: Collection[int] = ()
) -> Cast:
    """Of the bodies that move, and of those in the rows `vanishing`."""
    items = {item.name: item for item in source.objects}
    owner = {item.name: row for row, entry in enumerate(scene.bodies) for item in entry.sources}
    moving = {row for row, entry in enumerate(scene.bodies) if entry.body.motion != "static"}
    changing = moving | set(vanishing)
    outlined = _cast_instancers(items, owner, changing) & moving
    carrier = _carriers(items, {name: row for name, row in owner.items() if row in changing})

    parts: dict[str, int] = {}
    for name, item in items.items():
        row = owner.get(name, carrier[name])
        # A static body is held in place against a parent that moves, and against its own keys.
        drifts = carrier[name] is not None or item.keyframed
        if row is not None and item.instancer is None and drifts:
            parts[name] = row

    starts = [scene.bodies[row].body for row in parts.values()]
    positions = np.array([body.position for body in starts]).reshape(-1, 3)
    rotations = unit(np.array([body.rotation for body in starts]).reshape(-1, 4).T).T
    matrices = np.array([items[name].matrix for name in parts]).reshape(-1, 4, 4)
    return Cast(
        names=tuple(parts),
        bodies=np.array(list(parts.values()), np.int64),
        offsets=np.linalg.inv(_matrices(positions, rotations)) @ np.nan_to_num(matrices),
        outlined=frozenset(scene.bodies[row].name for row in outlined),
        metres_per_unit=metres_per_unit,
    )


def _cast_instancers(
    items: dict[str, SourceObject], owner: dict[str, int], moving: set[int]
) -> set[int]:
    """Give each instancer that shows a single body to that body. Returns the bodies left over."""
    shown: dict[str, set[int | None]] = defaultdict(set)  # by the outermost instancer
    for item in items.values():
        top = item
        while top.instancer is not None:
            top = items[top.instancer]
        if item.name in owner or (item.mesh is not None and item.visible):
            shown[top.name].add(owner.get(item.name))
    left: set[int] = set()
    for name, rows in shown.items():
        bodies = {row for row in rows if row is not None and row in moving}
        if len(rows) == 1 and bodies:
            (owner[name],) = bodies
        left |= bodies - {owner.get(name)}
    return left


def _carriers(items: dict[str, SourceObject], moved: dict[str, int]) -> dict[str, int | None]:
    """For each object, the nearest moving body at or above it: a lamp goes with its cart."""
    found: dict[str, int | None] = dict(moved)
    for name in items:
        chain: list[str] = []
        above: str | None = name
        while above in items and above not in found:
            chain.append(above)
            above = items[above].parent
        found.update(dict.fromkeys(chain, found.get(above or "")))
    return found


def _matrices(positions: Array, rotations: Array) -> Array:
    """(n, 4, 4), of positions, (n, 3), and unit quaternions, (n, 4)."""
    result = np.zeros((len(positions), 4, 4))
    if len(positions):
        result[:, :3, :3] = matrix_of(np.ascontiguousarray(rotations.T)).transpose(2, 0, 1)
    result[:, :3, 3], result[:, 3, 3] = positions, 1
    return result
