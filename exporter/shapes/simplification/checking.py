"""Where a simplified mesh and its full one part by more than a limit, and by how much at most.

Two such meshes part most where an edge of one passes a crease of the other, so whole lines are
searched: every edge, and the medians of the new faces. Distance to a triangle is convex. Along a
segment it therefore stays under two chords, one for the triangle nearest to each end. Where those
cross is both a bound for the segment and the best place to split it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.facets import TINY, triangle_distance
from ....engine.values import Array
from ..nearest import TriangleTree
from ..request import Surface
from .stars import edge_keys

PRECISION = 0.01  # a segment is dropped if it cannot beat the record by this share
LEAST_SPLIT = 0.15  # of a segment, on either side of a split, so that each one gains ground
MAX_SPLITS = 30  # in a row; by then a segment is under a hundredth of its line


@dataclass(frozen=True)
class Strays:
    worst: float  # metres
    where: Array  # (3,) the place of the worst
    faces: Array  # (N,) for each line that is beyond the limit, a face that it lies on
    places: Array  # (N, 3) and a point of it that is


def strays(
    source: Surface, faces: Array, target: TriangleTree, limit: float, floor: float, medians: bool
) -> Strays:
    """How far the `faces` of `source`, at least one, are from `target`.

    Distances under `floor` are not worth finding. If any exceeds `limit`, `worst` is only a sample.
    """
    points, ends, owners = _lines(source, faces, medians)
    distances, nearest = target.nearest(points)
    worst, where = float(distances.max()), points[distances.argmax()]
    beyond = distances[ends].max(axis=0) > limit
    places = points[np.where(distances[ends[0]] > limit, *ends)]
    # Each of these holds both ends of the open segments: (2, S, 3), (2, S) and (2, S).
    points, distances, nearest = points[ends], distances[ends], nearest[ends]
    lines = np.arange(len(owners))
    for _ in range(MAX_SPLITS):
        bounds, shares = _bounds(points, distances, nearest, target.surface)
        bar = min(limit, max(floor, worst * (1 + PRECISION)))
        unsettled = np.flatnonzero((bounds > bar) & ~beyond[lines])
        if not len(unsettled):
            break
        points, lines = points[:, unsettled], lines[unsettled]
        splits = points[0] + shares[unsettled, None] * (points[1] - points[0])
        found, triangles = target.nearest(splits)
        if found.max() > worst:
            worst, where = float(found.max()), splits[found.argmax()]
        over = found > limit
        beyond[lines[over]], places[lines[over]] = True, splits[over]
        points, lines = _halves(points, splits), np.tile(lines, 2)
        distances = _halves(distances[:, unsettled], found)
        nearest = _halves(nearest[:, unsettled], triangles)
    return Strays(worst, where, owners[beyond], places[beyond])


def _lines(source: Surface, faces: Array, medians: bool) -> tuple[Array, Array, Array]:
    """Points, the (2, L) indices of each line's ends among them, and each line's face."""
    used, corners = np.unique(source.triangles[faces].ravel(), return_inverse=True)
    points, corners = source.points[used], corners.astype(np.int64).reshape(-1, 3)
    following = corners[:, [1, 2, 0]]
    first = np.unique(edge_keys(corners, following), return_index=True)[1]
    ends, owners = np.stack([corners.ravel()[first], following.ravel()[first]]), faces[first // 3]
    if medians:
        centers = (len(points) + np.arange(len(faces))).repeat(3)
        points = np.concatenate([points, points[corners].mean(axis=1)])
        ends = np.concatenate([ends, np.stack([centers, corners.ravel()])], axis=1)
        owners = np.concatenate([owners, faces.repeat(3)])
    return points, ends, owners


def _bounds(points: Array, distances: Array, nearest: Array, to: Surface) -> tuple[Array, Array]:
    """The most that each segment can be off, and the share of its length at which to split it."""
    bounds, shares = distances.max(axis=0), np.full(distances.shape[1], 0.5)
    apart = np.flatnonzero(nearest[0] != nearest[1])
    own = distances[:, apart]
    corners = to.points[to.triangles[nearest[::-1, apart]]]  # (2, S, 3, 3): the other end's
    other = triangle_distance(points[:, apart], *np.moveaxis(corners, 2, 0))
    gains = np.maximum(other - own, 0)
    crossing = gains[0] / np.maximum(gains[0] + gains[1], TINY)
    bounds[apart] = np.maximum(bounds[apart], own[0] + crossing * (other[1] - own[0]))
    shares[apart] = np.clip(crossing, LEAST_SPLIT, 1 - LEAST_SPLIT)
    return bounds, shares


def _halves(ends: Array, middles: Array) -> Array:
    return np.stack([np.concatenate([ends[0], middles]), np.concatenate([middles, ends[1]])])
