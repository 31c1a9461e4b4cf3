"""How far one surface strays from another: the Hausdorff distance.

Every vertex is measured, and faces are searched by halving. Distance changes no faster than one
moves, so a piece of a face can beat the record only if its centre's distance plus its radius does.
The search has a budget. Its result is a distance that some point has, so it never overstates.
"""

from __future__ import annotations

import math

import numpy as np

from ...engine.facets import area_vectors, length
from ...engine.values import Array
from .cleaning import finite_part, used_part
from .nearest import TriangleTree as TriangleTree
from .request import Surface

VERTEX_BATCH = 2048  # vertices measured against one record before it is raised
MAX_FACES = 4096  # only the largest are searched: a small face is as far off as its vertices
EXPLORING_ROUNDS = 8  # each halves the pieces where most could hide
CLIMBING_ROUNDS = 4  # then only the peaks in sight are narrowed down
PRECISION = 0.005  # a piece is dropped if it cannot beat the record by this share


def deviation(a: Surface, b: Surface) -> float:
    """The greatest distance, in metres, from either surface to the other.

    A surface without faces counts by its vertices. From something to nothing is infinitely far.
    """
    a, b = _measurable(a), _measurable(b)
    if not len(a.points) or not len(b.points):
        return 0.0 if len(a.points) == len(b.points) else math.inf
    one_way = farthest_on_surface(a, TriangleTree(b), breadth=512)
    return farthest_on_surface(b, TriangleTree(a), breadth=512, record=one_way)


def farthest_on_surface(
    source: Surface, target: TriangleTree, breadth: int, record: float = 0.0
) -> float:
    """The greatest distance from `source` to `target`, or `record` if that is more.

    Each round splits about `breadth` pieces.
    """
    record = farthest_point(source.points, target, record)
    fresh = source.points[source.triangles]
    fresh = fresh[_greatest(length(area_vectors(fresh)), MAX_FACES)]
    pieces, distances, radii = np.empty((0, 3, 3)), np.empty(0), np.empty(0)
    for explored in [breadth] * EXPLORING_ROUNDS + [0] * (CLIMBING_ROUNDS + 1):
        centers = fresh.mean(axis=1)
        pieces = np.concatenate([pieces, fresh])
        distances = np.concatenate([distances, target.distances(centers)])
        radii = np.concatenate([radii, length(fresh - centers[:, None]).max(axis=1)])
        record = max(record, float(distances.max()))

        hopeful = distances + radii > record * (1 + PRECISION)
        if not hopeful.any():
            break
        pieces, distances, radii = pieces[hopeful], distances[hopeful], radii[hopeful]
        split = np.zeros(len(pieces), bool)
        split[_greatest(distances + radii, explored)] = True
        split[_greatest(distances, breadth // 8)] = True
        # The true top may lie just over the edge of the best piece, in one that looks dull.
        centers = pieces.mean(axis=1)
        from_best = length(centers - centers[distances.argmax()]) - radii
        split[_greatest(-from_best, breadth // 8)] = True
        fresh = _quartered(pieces[split])
        pieces, distances, radii = pieces[~split], distances[~split], radii[~split]
    return record


def farthest_point(points: Array, target: TriangleTree, record: float = 0.0) -> float:
    """The greatest distance from any of `points` to `target`, or `record` if that is more."""
    batches = math.ceil(len(points) / VERTEX_BATCH)
    for first in range(batches):  # each is spread over the mesh, so the first sets a good record
        record = max(record, float(target.distances(points[first::batches], record).max()))
    return record


def _measurable(surface: Surface) -> Surface:
    surface = finite_part(surface)
    if len(surface.triangles):
        return used_part(surface)
    return Surface(surface.points, np.arange(len(surface.points)).repeat(3).reshape(-1, 3))


def _quartered(corners: Array) -> Array:
    """Each triangle in four. Always cutting the longest edge makes slivers shorter first."""
    for _ in range(2):
        longest = length(corners - corners[:, [1, 2, 0]]).argmax(axis=1)
        a, b, c = (corners[np.arange(len(corners)), (longest + i) % 3] for i in range(3))
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
    return corners


def _greatest(values: Array, count: int) -> Array:
    return np.argsort(-values, kind="stable")[:count]
