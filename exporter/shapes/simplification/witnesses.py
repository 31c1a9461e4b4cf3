"""Points of the full mesh that watch the simplified one, each from a triangle near it.

Two meshes part most at a vertex or along a crease, so that is where the witnesses stand.
"""

from __future__ import annotations

import numpy as np

from ....engine.facets import cross, dot, length, triangle_distance, unit
from ....engine.values import Array
from .collapses import Collapses
from .stars import Stars, run_starts, spans

MAX_PER_EDGE = 7  # odd, so that one stands in the middle
PER_TOLERANCE = 2  # witnesses on an edge, for each tolerance in its length times its bend
MAX_ON_EDGES = 60_000  # beyond it they thin out: a mesh so fine has enough at its vertices
MAX_PAIRS = 200_000  # of a witness and a triangle, handled at once; this bounds the memory


class Witnesses:
    def __init__(self, stars: Stars, ids: Array, tolerance: float) -> None:
        """`ids` name the rows of `stars.triangles` for good."""
        vertices, corners = np.unique(stars.triangles, return_index=True)
        a, b = stars.points[stars.ends]
        wanted = np.minimum(PER_TOLERANCE * length(b - a) * stars.bends() / tolerance, MAX_PER_EDGE)
        counts = (wanted * min(1, MAX_ON_EDGES / max(wanted.sum(), 1)) + 0.5).astype(np.int64)
        edges, steps = spans(np.ones_like(counts), counts)
        along = a[edges] + (steps / (counts[edges] + 1))[:, None] * (b - a)[edges]
        self.points = np.concatenate([stars.points[vertices], along])  # (W, 3)
        self.homes = ids[np.concatenate([corners // 3, stars.sides[0, edges]])]  # (W,)
        self._id_count = int(ids[-1]) + 1

    def judge(self, stars: Stars, ids: Array, collapses: Collapses) -> tuple[Array, Array, Array]:
        """Each collapse's error, and the witnesses that it displaces with their nearest new face.

        The faces are rows of the fans. No two of the collapses may share a triangle.
        """
        collapse_at = np.full(len(stars.points), -1, np.int64)
        collapse_at[collapses.sources] = np.arange(len(collapses.sources))
        claims = np.full(self._id_count, -1, np.int64)
        a, b, c = collapse_at[stars.triangles.T]
        claims[ids] = np.maximum(np.maximum(a, b), c)
        displaced = np.flatnonzero(claims[self.homes] >= 0)
        owners = claims[self.homes[displaced]]

        corners = stars.points[collapses.triangles]
        planes = _prisms(corners)
        sizes = np.bincount(collapses.owners)
        starts = np.cumsum(sizes) - sizes
        rows, errors = np.empty(len(displaced), np.int64), np.zeros(len(sizes))
        batch = MAX_PAIRS // int(sizes.max())
        for first in range(0, len(displaced), batch):
            part = slice(first, first + batch)
            points, fans = self.points[displaced[part]], owners[part]
            rows[part], distances = _nearest(points, corners, planes, starts[fans], sizes[fans])
            np.maximum.at(errors, fans, distances)
        return errors, displaced, rows


def _prisms(corners: Array) -> Array:
    """(4, 4, F): each triangle's plane and three upright walls, as x, y, z and offset."""
    edges = corners[:, [1, 2, 0]] - corners
    up = unit(cross(edges[:, 0], edges[:, 1]))[:, None]
    normals = np.concatenate([up, unit(cross(edges, up))], axis=1)
    offsets = dot(normals, corners[:, [0, 0, 1, 2]])
    return np.ascontiguousarray(np.dstack([normals, offsets]).transpose(1, 2, 0))


def _nearest(
    points: Array, corners: Array, planes: Array, starts: Array, counts: Array
) -> tuple[Array, Array]:
    """For each point, a nearest triangle among its own range, and the exact distance to that."""
    point, face = spans(starts, counts)
    x, y, z = points.T.repeat(counts, axis=1)
    height, *walls = (
        nx.take(face) * x + ny.take(face) * y + nz.take(face) * z - offset.take(face)
        for nx, ny, nz, offset in planes
    )
    outside = np.maximum(np.maximum(walls[0], walls[1]), np.maximum(walls[2], 0))
    squared = height**2 + outside**2  # too little beyond a corner
    least = np.minimum.reduceat(squared, np.cumsum(counts) - counts)
    best = np.flatnonzero(squared <= least[point])
    best = best[run_starts(point[best])]
    distances, beside = np.sqrt(least), np.flatnonzero(outside[best] > 0)
    distances[beside] = triangle_distance(
        points[beside], *corners[face[best[beside]]].swapaxes(0, 1)
    )
    return face[best], distances
