"""A figure's skin as points of equal area, so that a fine face counts no more than a coarse leg."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.maths import TINY
from ...engine.values import Array
from ..assembly.visuals import sound_triangles
from ..source import SourceObject
from .rig import Rig

SAMPLES = 8000  # a hand gets about 200, which puts its radius within 2 %
# A bare bone is taken to be this thick beside its length, as a thigh is, but no thicker than this
# share of the figure.
BARE_RADIUS, MOST_BARE_RADIUS = 0.18, 0.05
# Multiples of these fill the unit square evenly: the powers of the plastic number's inverse.
_STRIDES = np.array([0.7548776662466927, 0.5698402909980532])


@dataclass(frozen=True, eq=False)
class Flesh:
    """N points, in metres about the armature's origin and on the world's axes."""

    points: Array  # (N, 3), in the start pose
    normals: Array  # (N, 3)
    bones: Array  # (N,): the one that pulls each most


def flesh_of(armature: SourceObject, rig: Rig, meshes: Sequence[SourceObject]) -> Flesh | None:
    """None if no bone moves any surface.

    A mesh that is parented to a bone counts only where the bone deforms and has no skin: it is
    then a part of a robot, and no sword.
    """
    skinned = [item for item in meshes if item.skin and item.skin.joints is not None]
    surfaces = [_surface(item, rig) for item in skinned]
    clad = {int(bone) for _, bones, _ in surfaces for bone in np.unique(bones[..., 0])}
    for item in (item for item in meshes if item not in skinned):
        corners, bones, weights = _surface(item, rig)
        if bones.size and (bone := bones.flat[0]) not in clad and rig.deforms[bone]:
            surfaces.append((corners, bones, weights))
    if not surfaces:
        return None
    corners, bones, weights = map(np.concatenate, zip(*surfaces, strict=True))
    return _sampled(corners - armature.matrix[:3, 3], bones, weights, len(rig.names))


def bare_flesh(armature: SourceObject, rig: Rig) -> Flesh:
    """A tube about each bone that deforms, or about every bone if none does."""
    pose = armature.matrix[:3, :3] @ rig.pose[:, :3]  # (B, 3, 4)
    heads, spans = pose[:, :, 3], pose[:, :, 1] * rig.lengths[:, None]
    lengths = np.linalg.norm(spans, axis=1) * (rig.deforms if any(rig.deforms) else 1)
    size = np.ptp(np.concatenate([heads, heads + spans])[np.tile(lengths > 0, 2)], axis=0).max()
    radii = np.minimum(BARE_RADIUS * lengths, MOST_BARE_RADIUS * size)
    bones, (along, around) = _spread(lengths * radii)
    normals = pose[bones, :, 0] * np.cos(math.tau * around)[:, None]
    normals += pose[bones, :, 2] * np.sin(math.tau * around)[:, None]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + TINY
    points = heads[bones] + spans[bones] * along[:, None] + normals * radii[bones, None]
    return Flesh(points, normals, bones)


def pulls_on(item: SourceObject, rig: Rig) -> tuple[Array, Array]:
    """(V, 4) each: the rig's bones that pull a mesh's vertices, -1 for none, and their weights."""
    assert item.skin is not None and item.mesh is not None
    skin, index = item.skin, {name: bone for bone, name in enumerate(rig.names)}
    bones = np.array([*(index.get(name, -1) for name in skin.bones), -1], np.int64)
    if skin.joints is None or skin.weights is None:
        shape = len(item.mesh.positions), 4
        return np.full(shape, bones[0]), np.full(shape, 0.25)
    return bones[skin.joints], skin.weights


def heaviest(choices: Array, weights: Array, count: int) -> Array:
    """(N,): in each row of `choices`, (N, K) from -1 to `count`, the one that weighs most."""
    slots = np.arange(len(choices))[:, None] * (count + 1) + choices + 1
    totals = np.bincount(slots.ravel(), weights.ravel(), len(choices) * (count + 1))
    result: Array = totals.reshape(-1, count + 1).argmax(axis=1) - 1
    return result


def _surface(item: SourceObject, rig: Rig) -> tuple[Array, Array, Array]:
    """Its triangles' corners in the world, (T, 3, 3), and their pulls, each (T, 3, 4)."""
    assert item.mesh is not None
    bones, weights = pulls_on(item, rig)
    triangles = item.mesh.triangles[sound_triangles(item.mesh)]
    triangles = triangles[(bones[triangles, 0] >= 0).any(axis=1)]
    if np.linalg.det(item.matrix) < 0:
        triangles = triangles[:, ::-1]
    corners = item.mesh.positions[triangles] @ item.matrix[:3, :3].T + item.matrix[:3, 3]
    return corners, bones[triangles], weights[triangles]


def _sampled(corners: Array, bones: Array, weights: Array, count: int) -> Flesh | None:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    if not areas.sum() > 0:
        return None
    rows, (outward, across) = _spread(areas)
    outward = np.sqrt(outward)
    shares = np.column_stack([1 - outward, outward * (1 - across), outward * across])
    pulls = weights[rows] * shares[:, :, None] * (bones[rows] >= 0)
    owners = heaviest(bones[rows].reshape(SAMPLES, -1), pulls.reshape(SAMPLES, -1), count)
    points = np.einsum("nc,nci->ni", shares, corners[rows])
    kept = owners >= 0
    return Flesh(points[kept], (normals[rows] / areas[rows, None])[kept], owners[kept])


def _spread(areas: Array) -> tuple[Array, Array]:
    """Which of the `areas` each sample falls in, (N,), and where in the unit square, (2, N)."""
    steps = np.arange(SAMPLES) + 0.5
    ends = np.cumsum(areas)
    return np.searchsorted(ends, steps / SAMPLES * ends[-1]), np.outer(_STRIDES, steps) % 1
