"""Drawings of what acts on bodies or lies within them: water, explosions and cracks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine import Body, Collider, Water
from ...engine.facets import cross, length, weld
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..scene import SceneBody
from ..shapes.convex.frames import frame_about
from .curves import NOTHING, globe, joined, lines, polyline
from .outlines import creases, outline_of

RIPPLES = 6  # along the longest side of a water
RIPPLE = 0.4  # a ripple's length, as a share of the distance to the next
BARB = 0.25  # of an arrow's length
SPARK = 0.04  # of an explosion's radius: the rays at its centre
_LEVEL = 1e-4  # of a water's size: edges that lie so near its top are on its surface

_WAVE = np.linspace(-0.5, 0.5, 13)
_RAYS = np.array([(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)]) / np.sqrt(3)


def water_sign(water: Water, body: Body, up: Array) -> Array:
    """In the body's frame: the surface's rim, with ripples, or with arrows a second long."""
    up, current = up @ rotation_matrix(body.rotation), np.array(water.current)
    axes = np.array(frame_about(up)[:2])
    size = float(np.ptp(outline_of(body.colliders), axis=(0, 1)).max())
    spacing = size / RIPPLES
    if current.any():
        motif = _arrow(current, up)
    else:
        wave = np.outer(_WAVE, axes[0]) + np.outer(0.08 * np.sin(4 * np.pi * _WAVE), axes[1])
        motif = polyline(RIPPLE * spacing * wave)

    def drawings() -> Iterator[Array]:
        for collider in body.colliders:
            rim, top = _rim(collider, up, _LEVEL * size)
            yield rim
            yield from (motif + spot for spot in _spots(rim, top, axes, spacing))

    return joined(drawings())


def blast_sign(radius: float) -> Array:
    """About the origin: its reach, and a spark."""
    return joined([globe(radius), lines(-SPARK * radius * _RAYS, SPARK * radius * _RAYS)])


def cracks(pieces: Sequence[SceneBody]) -> Array:
    """In the frame of their whole: the edges of the faces along which it parts."""
    return joined(_cut_edges(p) @ rotation_matrix(p.rotation).T + p.position for p in pieces)


def _cut_edges(piece: SceneBody) -> Array:
    item = piece.sources[0] if piece.sources else None
    if item is None or item.mesh is None or item.mesh.slots is None:
        return outline_of(piece.body.colliders)
    firsts, places = weld(item.mesh.positions)
    inner = item.mesh.triangles[item.mesh.slots == len(item.materials) - 1]
    points = item.mesh.positions[firsts].astype(np.float64)
    return creases(points, places[inner]) if len(inner) else NOTHING


def _rim(collider: Collider, up: Array, slack: float) -> tuple[Array, Array]:
    """The edges round its top, if that is level, and the middle of its highest points."""
    edges = outline_of([collider])
    is_high = edges @ up >= (edges @ up).max() - slack
    return edges[is_high.all(axis=1)], edges[is_high].mean(axis=0)


def _spots(rim: Array, middle: Array, axes: Array, spacing: float) -> Array:
    """(n, 3): the points of a grid through `middle` that lie well inside the convex `rim`."""
    if len(rim) < 3:
        return middle[None]
    steps = spacing * np.arange(-RIPPLES, RIPPLES + 1)
    grid = (steps[:, None, None] * axes[0] + steps[:, None] * axes[1]).reshape(-1, 3)
    outward = cross(rim[:, 1] - rim[:, 0], np.broadcast_to(cross(*axes), rim[:, 0].shape))
    outward /= length(outward)[:, None]
    room = ((rim[:, 0] - middle) * outward).sum(axis=1)
    is_inside = (grid @ outward.T * np.sign(room) < np.abs(room) - spacing / 4).all(axis=1)
    spots: Array = middle + grid[is_inside | ~grid.any(axis=1)]
    return spots


def _arrow(way: Array, up: Array) -> Array:
    """Centred on the origin, with level barbs."""
    side = cross(up, way) if cross(up, way).any() else frame_about(up)[0] * length(way)
    barbs = (0.5 - BARB) * way + BARB / 2 * np.array([side, -side])
    return lines(way / 2, np.array([-way / 2, *barbs]))
