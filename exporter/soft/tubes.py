"""A tube about a line of particles, and a bead about each, as meshes that ride on them."""

from __future__ import annotations

import math

import numpy as np

from ...engine.facets import dot, length
from ...engine.values import Array
from ..source import SourceMesh

SIDES = 8  # with smooth normals a rope looks round from a few diameters away
_BEAD_RINGS = 3  # between its poles
_NO_LENGTH = 1e-12  # m; keeps a division finite where two particles meet


def frames_along(points: Array, side: Array, whole: Array | None = None) -> Array:
    """(N, 3, 3): at each of a line's points, two axes across it and then its tangent, as rows.

    The first starts towards `side`, and is carried along with no twist (Bishop, "There is more
    than one way to frame a curve", 1975). Links that are not `whole`, (N - 1,), give no direction.
    """
    links = _unit(np.diff(points, axis=0)) * (1 if whole is None else whole[:, None])
    padded = np.pad(links, ((1, 1), (0, 0)))
    tangents = padded[1:] + padded[:-1]
    tangents[length(tangents) < 1e-6] = (0, 0, 1)  # folded right back, or torn on both sides
    tangents = _unit(tangents)

    # Any axes will do at first. The twist from each to the next is then summed, and undone.
    across = np.cross(np.cross(tangents, side), tangents)
    lost = length(across) < 1e-6
    across[lost] = perpendicular(tangents[lost])
    across = _unit(across)
    other = np.cross(tangents, across)
    middle = _unit(tangents[1:] + tangents[:-1])
    carried = across[:-1] - 2 * middle * dot(middle, across[:-1])[:, None]
    twists = np.arctan2(dot(carried, other[1:]), dot(carried, across[1:]))
    angles = np.append(0, twists.cumsum())[:, None]
    across = across * np.cos(angles) + other * np.sin(angles)
    return np.stack([across, np.cross(tangents, across), tangents], axis=1)


def side_of(points: Array) -> Array:
    """(3,): level and square to the line's start, so that it stays so as the line sags."""
    side: Array = perpendicular(_unit(points[1:2] - points[:1]))[0]
    return side


def perpendicular(directions: Array) -> Array:
    steep = np.abs(directions[:, 2:]) > 0.99
    return _unit(np.cross(directions, np.where(steep, (1.0, 0, 0), (0, 0, 1.0))))


def tube(points: Array, radius: float) -> tuple[SourceMesh, Array]:
    """With flat caps, and each vertex's particle. U goes round once, and V counts girths."""
    count, frames = len(points), frames_along(points, side_of(points))
    rings = points[:, None] + radius * _circle() @ frames[:, :2]
    along = np.append(0, length(np.diff(points, axis=0)).cumsum()) / (math.tau * radius)
    wall, uvs = _wall(along)
    fan = np.column_stack([np.zeros(SIDES - 2, np.int64), np.c_[1 : SIDES - 1], np.c_[2:SIDES]])
    caps = np.vstack([fan[:, ::-1], fan + (count - 1) * SIDES])
    flat = np.repeat([-1, -2], SIDES - 2)[:, None].repeat(3, axis=1) % (count * SIDES + 2)
    mesh = _mesh(
        rings.reshape(-1, 3),
        np.vstack([wall, caps]),
        np.vstack([uvs, (_circle()[caps % SIDES] + 1) / 2]),
        np.vstack([wall, flat]),
    )
    return mesh, np.arange(count).repeat(SIDES)


def beads(points: Array, radius: float) -> tuple[SourceMesh, Array]:
    """A ball at each point, and each vertex's particle."""
    heights = np.linspace(0, 1, _BEAD_RINGS + 2)
    widths, levels = np.sin(math.pi * heights), -np.cos(math.pi * heights)
    ball = np.column_stack([np.kron(widths[:, None], _circle()), levels.repeat(SIDES)])
    wall, uvs = _wall(heights)
    # Each pole's ring is one vertex, which leaves half of its triangles no area.
    used, wall = np.unique(wall.clip(SIDES - 1, len(ball) - SIDES), return_inverse=True)
    wall = wall.reshape(-1, 3)
    kept = (wall != np.roll(wall, 1, axis=1)).all(axis=1)
    triangles = (wall[kept] + len(used) * np.arange(len(points))[:, None, None]).reshape(-1, 3)
    positions = (points[:, None] + radius * ball[used]).reshape(-1, 3)
    mesh = _mesh(positions, triangles, np.tile(uvs[kept], (len(points), 1, 1)), triangles)
    return mesh, np.arange(len(points)).repeat(len(used))


def _circle() -> Array:
    angles = np.arange(SIDES) * math.tau / SIDES
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _wall(along: Array) -> tuple[Array, Array]:
    """The triangles, (T, 3), between rings whose V is `along`, and their UVs, (T, 3, 2)."""
    ring, side = np.divmod(np.arange((len(along) - 1) * SIDES), SIDES)
    rings = (ring[:, None] + (0, 0, 1, 0, 1, 1)).reshape(-1, 3)
    sides = (side[:, None] + (0, 1, 1, 0, 1, 0)).reshape(-1, 3)
    return rings * SIDES + sides % SIDES, np.stack([sides / SIDES, along[rings]], axis=2)


def _mesh(positions: Array, triangles: Array, uvs: Array, smoothing: Array) -> SourceMesh:
    uvs = uvs.astype(np.float32)
    return SourceMesh(
        positions.astype(np.float32),
        triangles.astype(np.int32),
        uvs=uvs,
        uv_maps={"UVMap": uvs},
        smoothing=smoothing.astype(np.int32),
    )


def _unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(length(vectors), _NO_LENGTH)[:, None]
    return result
