"""The hull of a few hundred points by gift wrapping (Chand and Kapur, 1970), in bulk.

Quickhull adds one corner at a time, in plain Python. Here planes are laid against the points from
many sides, and then rolled over all of their open edges at once, so a hull takes only a few rounds
of NumPy. Floats decide, so the result is checked, and what fails is left to `convex_hull`.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from ....engine.facets import cross, dot, unit
from ....engine.hull import blunt_vertices, convex_hull, normalised
from ....engine.values import Array
from ..request import Surface
from .primitives import spiral

MAX_POINTS = 640  # each edge is tried against every point; quickhull soon sets most of them aside
LEAST_CORNERS = 11  # quickhull finds fewer as quickly
SIDES = 48  # from which wrapping starts
# Points are moved this far, at unit size, so that no four lie in a plane: far under float32's
# rounding, and far over float64's.
JOGGLE = 1e-9

_ROTATIONS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])


def hull_of(points: Array, max_vertices: int | None = None) -> Surface:
    """What `convex_hull` makes of `points`, (N, 3) float64, on its own corners in their order.

    The triangles may come in another order, and a flat face may have other diagonals.
    """
    triangles = wrapped(points, max_vertices or len(points))
    if triangles is None:
        triangles = convex_hull(points, max_vertices)
    used = np.zeros(len(points), bool)
    used[triangles] = True
    return Surface(points[used], (used.cumsum(dtype=np.int64) - 1)[triangles])


def wrapped(given: Array, max_vertices: int) -> Array | None:
    """(T, 3): the hull of the `given` points, if it is solid and has so few corners."""
    if not LEAST_CORNERS <= len(given) <= MAX_POINTS:
        return None
    points, tolerance, _ = normalised(given)
    joggled = np.ones((len(points), 4))
    joggled[:, :3] = points + _joggles()[: len(points)]
    seeds = _first_faces(joggled)
    triangles = None if seeds is None else _closed(joggled, seeds, 2 * max_vertices - 4)
    if triangles is None or not _is_hull(points, triangles, tolerance):
        return None
    if not (blunt := blunt_vertices(points, triangles, tolerance)):
        return triangles
    kept = np.setdiff1d(triangles, blunt)
    rest = wrapped(given[kept], max_vertices)
    return None if rest is None else kept[rest]


def _first_faces(points: Array) -> Array | None:
    """From each side a plane touches a corner, tips onto an edge, and rolls onto a face."""
    normals, onward = _sides()
    a = (normals @ points[:, :3].T).argmax(axis=1)
    if len(set(a.tolist())) < LEAST_CORNERS:
        return None
    start = points[a, :3]
    b = _first_met(points, a, a, normals, onward)
    edges = points[b, :3] - start
    normals = normals * dot(edges, onward)[:, None] - onward * dot(edges, normals)[:, None]
    return np.array([b, a, _first_met(points, a, b, normals, cross(edges, normals))]).T


def _closed(points: Array, faces: Array, max_faces: int) -> Array | None:
    """`faces`, which may repeat, and all that lie beyond their edges; None if they are too many."""
    rows = np.zeros((len(points), len(points)), np.int16)  # by directed edge; zero for none yet
    places, found, count = points[:, :3], [], 0
    while True:
        turned = faces[:, _ROTATIONS].reshape(-1, 3)  # each directed edge, and the corner after it
        a, b, numbers = turned[:, 0], turned[:, 1], np.arange(1, len(turned) + 1)
        rows[a, b] = numbers
        turned = turned[rows[a, b] == numbers]  # one of each that repeats
        found.append(turned)
        count += len(turned) // 3
        if count > max_faces:
            return None
        a, b, c = turned[rows[turned[:, 1], turned[:, 0]] == 0].T
        if not len(a):
            return _in_order(np.concatenate(found))
        edges = places[b] - places[a]
        normals = cross(edges, places[c] - places[a])
        faces = np.array([b, a, _first_met(points, a, b, normals, cross(edges, normals))]).T


def _first_met(points: Array, a: Array, b: Array, normals: Array, onward: Array) -> Array:
    """The point that each plane meets first as it rolls `onward` over its points `a` and `b`.

    That one has the greatest cotangent: how far on it lies, over how deep under the plane.
    """
    planes = np.empty((2, len(a), 4))
    planes[0, :, :3], planes[1, :, :3] = onward, normals
    planes[..., 3] = -dot(planes[..., :3], points[a, :3])
    cotangents, depths = planes @ points.T
    np.abs(depths, out=depths)
    depths += JOGGLE**6  # which only keeps the plane's own points from dividing by zero
    cotangents /= depths
    rows = np.arange(len(a))
    cotangents[rows, a] = cotangents[rows, b] = -np.inf
    result: Array = cotangents.argmax(axis=1)
    return result


def _in_order(turned: Array) -> Array:
    """From all three rotations of each triangle, the one with its lowest corner first; sorted."""
    a, b, c = turned.T
    triangles: Array = turned[(a < b) & (a < c)]
    return triangles[np.argsort(triangles[:, 0] * MAX_POINTS + triangles[:, 1])]


def _is_hull(points: Array, triangles: Array, tolerance: float) -> bool:
    """Whether `triangles` close up once round `points`, which are thicker than rounding."""
    starts, ends = triangles, triangles[:, _ROTATIONS[1]]
    forth = np.sort(starts * MAX_POINTS + ends, axis=None)
    back = np.sort(ends * MAX_POINTS + starts, axis=None)
    if (forth != back).any() or (forth[1:] == forth[:-1]).any():
        return False
    if len(triangles) != 2 * np.count_nonzero(np.bincount(triangles.ravel())) - 4:  # by Euler
        return False
    a, b, c = points[triangles.T]
    normals = unit(cross(b - a, c - a))
    heights, offsets = points @ normals.T, dot(normals, a)
    is_round_all = (heights.max(axis=0) - offsets).max() <= tolerance / 8
    return bool(is_round_all and (offsets - heights.min(axis=0)).min() > 8 * tolerance)


@cache
def _sides() -> tuple[Array, Array]:
    """Directions all round, and one square to each."""
    normals = spiral(SIDES)
    return normals, unit(cross(normals, np.array([0.48, 0.6, 0.64])))


@cache
def _joggles() -> Array:
    """(MAX_POINTS, 3): without pattern, and the same on every machine."""
    squares = np.arange(1.0, 3 * MAX_POINTS + 1).reshape(-1, 3) ** 2
    result: Array = JOGGLE * (2 * (squares * np.sqrt([2, 3, 5]) % 1) - 1)
    return result
