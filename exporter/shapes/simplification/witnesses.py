"""Points of the full mesh that watch the simplified one, each from a triangle near it.

Two meshes part most at a vertex or along a crease, so that is where the witnesses stand.
"""

from __future__ import annotations

import numpy as np

from ....engine.facets import length
from ....engine.values import Array
from ..measuring.nearest import TriangleTree
from ..request import Surface
from .collapses import Collapses
from .stars import Stars, run_starts, spans

MAX_PER_EDGE = 7  # odd, so that one stands in the middle
PER_TOLERANCE = 2  # witnesses on an edge, for each tolerance in its length times its bend
MAX_ON_EDGES = 60_000  # beyond it they thin out: a mesh so fine has enough at its vertices
BATCH = 2048  # points handled at once: their pairs with triangles fit the cache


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
        claims = np.full(self._id_count, -1, np.int64)
        claims[ids] = stars.claims(collapses.sources)
        displaced = np.flatnonzero(claims[self.homes] >= 0)
        owners = claims[self.homes[displaced]]

        fans, sizes = Surface(stars.points, collapses.triangles), np.bincount(collapses.owners)
        errors, rows = _farthest(self.points[displaced], owners, fans, sizes, stars.noise)
        return errors, displaced, rows


def bulges(stars: Stars, collapses: Collapses) -> Array:
    """(C,) how far each fan stands off the star that it replaces, at a few points.

    The witnesses miss a fan that spans a gap while they lie close to its rim.
    """
    claims = stars.claims(collapses.sources)
    faces = np.flatnonzero(claims >= 0)
    old = Surface(stars.points, stars.triangles[faces[np.argsort(claims[faces], kind="stable")]])
    a, b, c = stars.points[collapses.triangles.T]
    samples = np.concatenate([(2 * a + b + c) / 4, (a + b) / 2, (a + c) / 2])
    owners = np.tile(collapses.owners, 3)
    return _farthest(samples, owners, old, stars.sizes[collapses.sources], stars.noise)[0]


def _farthest(
    points: Array, groups: Array, surface: Surface, sizes: Array, tie: float
) -> tuple[Array, Array]:
    """The farthest that each group's points are from its triangles, and each point's nearest.

    `surface` holds the groups' triangles in turn, `sizes` of each. Within `tie`, the first wins.
    """
    triangles, starts = TriangleTree(surface), np.cumsum(sizes) - sizes
    errors, rows = np.zeros(len(sizes)), np.empty(len(points), np.int64)
    for first in range(0, len(points), BATCH):
        batch = slice(first, first + BATCH)
        counts = sizes[groups[batch]]
        point, face = spans(starts[groups[batch]], counts)
        distances = triangles.reach(points[batch].repeat(counts, axis=0)[:, None], face)
        least = np.minimum.reduceat(distances, np.cumsum(counts) - counts)
        best = np.flatnonzero(distances <= least[point] + tie)
        rows[batch] = face[best[run_starts(point[best])]]
        np.maximum.at(errors, groups[batch], least)
    return errors, rows
