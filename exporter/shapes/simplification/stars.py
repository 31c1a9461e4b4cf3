"""How a mesh hangs together, and where each vertex may go. Winding plays no part."""

from __future__ import annotations

import numpy as np

from ....engine.facets import TINY, area_vectors, dot, length, segment_distance
from ....engine.maths import runs
from ....engine.values import Array
from ..edges import edge_ends, edge_keys, half_edges

MAX_STAR = 24  # triangles round a vertex that may go: trying its moves costs their square


class Stars:
    """The triangles round each vertex, and the moves of a vertex on to a neighbour.

    A seam is an edge on a border, between regions, or among three faces or more. A vertex on a seam
    moves only along it, and only where it runs straight, so seams stay exactly where they are.
    The outline of `floors` is a seam too, to keep them level, but it may cut corners by `slack`.
    """

    def __init__(
        self,
        points: Array,
        triangles: Array,
        regions: Array,
        noise: float,
        floors: Array,
        slack: float,
    ) -> None:
        self.points, self.triangles, self.noise = points, triangles, noise
        self.sizes = np.bincount(triangles.ravel(), minlength=len(points))  # (V,)
        areas = area_vectors(points[triangles])
        self.areas = length(areas)  # (T,)
        self.normals = areas / np.maximum(self.areas, TINY)[:, None]  # (T, 3)

        keys = edge_keys(*half_edges(triangles))
        order = np.argsort(keys, kind="stable")
        starts = run_starts(keys[order])
        counts = np.diff(starts, append=len(keys))
        self.keys = keys[order[starts]]  # (E,), sorted
        self.ends = edge_ends(self.keys)  # (2, E)
        self.sides = order[np.stack([starts, starts + counts - 1])] // 3  # (2, E) triangles
        is_fixed = (counts != 2) | (regions[self.sides[0]] != regions[self.sides[1]])
        self.is_seam = is_fixed | (floors[self.sides[0]] != floors[self.sides[1]])

        sources, targets = self.ends.ravel(), self.ends[::-1].ravel()
        allowed = self._keeps_seams(sources, targets, np.where(is_fixed, noise, slack))
        allowed &= self.sizes[sources] <= MAX_STAR
        self.sources, self.targets = sources[allowed], targets[allowed]  # (M,)
        self.costs = self._costs()  # (M,) in metres
        self.cheapest = np.full(len(points), np.inf)  # (V,) of each vertex's moves
        np.minimum.at(self.cheapest, self.sources, self.costs)

    def _keeps_seams(self, sources: Array, targets: Array, slacks: Array) -> Array:
        along = np.tile(self.is_seam, 2)
        seams = np.bincount(sources[along], minlength=len(self.points))[sources]
        allowed: Array = seams == 0
        pairs = np.flatnonzero(along & (seams == 2))
        if len(pairs):
            pairs = pairs[np.argsort(sources[pairs], kind="stable")].reshape(-1, 2)
            middle, ends = self.points[sources[pairs[:, 0]]], self.points[targets[pairs.T]]
            slack = slacks[pairs % len(slacks)].min(axis=1)
            allowed[pairs[segment_distance(middle, *ends) <= slack]] = True
        return allowed

    def _costs(self) -> Array:
        """Each target's root mean square distance from the planes round its source.

        This is Garland and Heckbert's quadric, taken afresh from the present mesh.
        """
        corners, count = self.triangles.ravel(), len(self.points)
        steps = np.ascontiguousarray((self.points[self.targets] - self.points[self.sources]).T)
        normals, total = self.normals.T, np.zeros(len(self.sources))
        for i, j in (0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2):
            weights = (1 if i == j else 2) * self.areas * normals[i] * normals[j]
            total += (
                np.bincount(corners, weights.repeat(3), count)[self.sources] * steps[i] * steps[j]
            )
        area = np.bincount(corners, self.areas.repeat(3), count)[self.sources]
        return np.sqrt(np.maximum(total, 0) / np.maximum(area, TINY))

    def claims(self, vertices: Array) -> Array:
        """(T,) which of `vertices`, no two of them neighbours, each triangle has; -1 for none."""
        places = np.full(len(self.points), -1, np.int64)
        places[vertices] = np.arange(len(vertices))
        a, b, c = places[self.triangles.T]
        return np.maximum(np.maximum(a, b), c)

    def independent(self, vertices: Array) -> Array:
        """Those of `vertices` that a greedy pass in their order takes, with no two neighbours."""
        rank = np.full(len(self.points), -1, np.int64)
        rank[vertices] = np.arange(len(vertices))
        a, b = rank[self.ends]
        both = (a >= 0) & (b >= 0)
        early, late = np.minimum(a, b)[both], np.maximum(a, b)[both]
        taken = np.ones(len(vertices), bool)
        while len(early):
            waits = np.zeros(len(vertices), bool)
            waits[late] = True
            taken[late[~waits[early]]] = False
            undecided = taken[early] & taken[late]
            early, late = early[undecided], late[undecided]
        return vertices[taken]

    def bends(self) -> Array:
        """(E,) the sine of the angle between each edge's faces; 1 on seams."""
        cosines = dot(*self.normals[self.sides])
        return np.where(self.is_seam, 1, np.sqrt(np.maximum(1 - cosines**2, 0)))


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return np.flatnonzero(starts)


def spans(starts: Array, counts: Array) -> tuple[Array, Array]:
    """Ranges laid end to end: which range each element is of, and the element."""
    return np.arange(len(counts), dtype=np.int64).repeat(counts), runs(starts, counts)


def among(values: Array, ordered: Array) -> Array:
    """As `np.isin`, where the second is sorted and not empty."""
    return ordered[np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)] == values
