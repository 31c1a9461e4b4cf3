"""Which of Blender's objects shows which body, and where that puts it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container
from dataclasses import dataclass

import numpy as np

from ...engine.maths import matrix_of, unit
from ...engine.values import Array
from ...exporter.scene import Scene
from ...exporter.source import Source, SourceObject
from .doubles import piece_rows, water_rows

# The scale of what is gone, or is drawn by a double. At zero, Blender could not invert its matrix.
VANISHED = 1e-4
_WORLD = -1  # in place of a body's row


@dataclass(frozen=True, eq=False)
class Cast:
    """K objects, each of which keeps its place on one body, with any scale, mirror or shear."""

    names: tuple[str, ...]  # in the Source
    bodies: Array  # (K,) in the Scene's order, or _WORLD
    offsets: Array  # (K, 4, 4): from the object's coordinates to its body's, in metres
    outlined: frozenset[str]  # moving bodies that no object can show: instances, side by side
    metres_per_unit: float
    veiled: frozenset[int]  # uids of instanced soft bodies, which cannot shrink one by one

    def matrices(self, positions: Array, rotations: Array, gone: Collection[int] = ()) -> Array:
        """(K, 4, 4): each object's `matrix_world`, given all bodies' poses and which are `gone`."""
        poses = _poses(positions, rotations, self.bodies)
        if gone:
            poses[np.isin(self.bodies, list(gone)), :3, :3] *= VANISHED
        poses[:, :3] /= self.metres_per_unit
        result: Array = poses @ self.offsets
        return result


def cast_of(
    source: Source, scene: Scene, metres_per_unit: float, vanishing: Collection[int] = ()
) -> Cast:
    """Of the bodies that move or break, of those in the rows `vanishing`, and of the doubled."""
    # A ragdoll's limbs are shown by its bones, which its skin follows.
    bodies = {row: entry for row, entry in enumerate(scene.bodies) if entry.bone is None}
    owner = {item.name: row for row, entry in bodies.items() for item in entry.sources}
    items = {
        each.name: each for each in source.objects if each.name in owner or not _is_rigged(each)
    }
    moving = {row for row, entry in bodies.items() if entry.body.motion != "static"}
    moving |= piece_rows(scene).keys()
    waters = water_rows(scene)
    disabled = {row for row, entry in bodies.items() if not entry.enabled}
    moving -= disabled
    changing = moving.union(vanishing, waters, disabled)
    # These vanish: the doubles stand in for soft bodies, and templates are not in the level yet.
    soft = {item.name: item for entry in scene.soft_bodies for item in entry.sources}
    placements = (each for each in (*scene.scenery, *scene.markers) if not each.enabled)
    soft |= {item.name: item for each in placements for item in each.sources if not item.instancer}
    outlined = _cast_instancers(items, owner, changing, soft) & moving
    moved = {name: row for name, row in owner.items() if row in changing}
    carrier = _carriers(items, dict.fromkeys(soft, _WORLD) | moved)

    parts: dict[str, int] = {}
    for name, item in items.items():
        row = owner.get(name, carrier[name])
        # A static body is held in place against a parent that moves, and against its own keys.
        drifts = carrier[name] is not None or item.keyframed
        if row is not None and item.instancer is None and drifts:
            parts[name] = row

    rows = np.array(list(parts.values()), np.int64)
    positions = np.array([entry.position for entry in scene.bodies]).reshape(-1, 3)
    rotations = unit(np.array([entry.rotation for entry in scene.bodies]).reshape(-1, 4).T).T
    matrices = np.array([items[name].matrix for name in parts]).reshape(-1, 4, 4)
    offsets = np.linalg.inv(_poses(positions, rotations, rows)) @ np.nan_to_num(matrices)
    doubled = [
        name in soft or owner.get(name) in waters or parts[name] in disabled for name in parts
    ]
    offsets[np.array(doubled, bool), :3, :3] *= VANISHED
    return Cast(
        names=tuple(parts),
        bodies=rows,
        offsets=offsets,
        outlined=frozenset(scene.bodies[row].name for row in outlined),
        metres_per_unit=metres_per_unit,
        veiled=frozenset(item.uid for item in soft.values() if item.instancer),
    )


def _is_rigged(item: SourceObject) -> bool:
    return item.rig is not None or (item.skin is not None and item.soft is None)


def _cast_instancers(
    items: dict[str, SourceObject], owner: dict[str, int], moving: set[int], soft: Container[str]
) -> set[int]:
    """Give each instancer that shows a single body to that body. Returns the bodies left over."""
    shown: dict[str, set[int | None]] = defaultdict(set)  # by the outermost instancer
    for item in items.values():
        top = item
        while top.instancer in items:
            top = items[top.instancer]
        if item.name in owner or (item.mesh and item.visible and item.name not in soft):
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


def _poses(positions: Array, rotations: Array, rows: Array) -> Array:
    """(n, 4, 4) for `rows`, (n,), of positions, (N, 3), and unit quaternions, (N, 4)."""
    result, on_body = np.tile(np.eye(4), (len(rows), 1, 1)), rows != _WORLD
    if len(own := rows[on_body]):
        result[on_body, :3, :3] = matrix_of(rotations[own].T.copy()).transpose(2, 0, 1)
        result[on_body, :3, 3] = positions[own]
    return result
