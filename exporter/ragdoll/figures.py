"""From the poses of a ragdoll's bodies back to those of its armature's bones."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...engine import Body
from ...engine.maths import matrix_of, unit
from ...engine.values import Array
from ..scene import Scene
from ..source import Source, SourceObject
from .rig import Rig


@dataclass(frozen=True, eq=False)
class Figure:
    """An armature of B bones, and its L limbs."""

    item: SourceObject
    rig: Rig
    rows: list[int]  # of the limbs, among the Scene's bodies
    names: tuple[str, ...]  # of those bodies
    limbs: Array  # (B,): the one that each bone goes with; -1 for a bone that stays where it is
    offsets: Array  # (B, 4, 4): from each bone's coordinates to that limb's, or to the world

    def bone_matrices(self, positions: Array, rotations: Array) -> Array:
        """(B, 4, 4) in the world, in metres, for the limbs at these poses: (L, 3) and (L, 4)."""
        poses = np.concatenate([pose_matrices(positions, rotations), np.eye(4)[None]])
        result: Array = poses[self.limbs] @ self.offsets
        return result


def figures_of(source: Source, scene: Scene) -> list[Figure]:
    rows: dict[str, list[int]] = defaultdict(list)
    for row, entry in enumerate(scene.bodies):
        if entry.bone is not None:
            rows[entry.bone.armature].append(row)
    armatures = (item for item in source.objects if item.name in rows)
    return [_figure(item, item.rig, scene, rows[item.name]) for item in armatures if item.rig]


def matrix_of_body(body: Body) -> Array:
    """(4, 4): its start pose."""
    result: Array = pose_matrices(np.array([body.position]), np.array([body.rotation]))[0]
    return result


def pose_matrices(positions: Array, rotations: Array) -> Array:
    """(n, 4, 4), of positions, (n, 3), and quaternions, (n, 4)."""
    result = np.tile(np.eye(4), (len(positions), 1, 1))
    result[:, :3, :3] = matrix_of(unit(np.array(rotations.T, np.float64))).transpose(2, 0, 1)
    result[:, :3, 3] = positions
    return result


def _figure(item: SourceObject, rig: Rig, scene: Scene, rows: list[int]) -> Figure:
    entries = [scene.bodies[row] for row in rows]
    limb_of = {
        name: limb
        for limb, entry in enumerate(entries)
        if entry.bone
        for name in (entry.bone.name, *entry.bone.followers)
    }
    limbs = np.array([limb_of.get(name, -1) for name in rig.names], np.int64)
    starts = np.array([*(matrix_of_body(entry.body) for entry in entries), np.eye(4)])
    offsets = np.linalg.inv(starts)[limbs] @ item.matrix @ rig.pose
    return Figure(item, rig, rows, tuple(entry.name for entry in entries), limbs, offsets)
