"""Measures of triangles, in float64, for building shapes. Arrays end in (3,) and broadcast."""

from __future__ import annotations

import numpy as np

from .maths import einsum
from .values import Array

TINY = 1e-300  # stands in for a zero divisor


def dot(a: Array, b: Array) -> Array:
    return einsum("...i,...i->...", a, b)


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, whose set-up costs more than a small hull's whole sum."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    result = np.empty((*x.shape, 3), x.dtype)
    result[..., 0], result[..., 1], result[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return result


def length(a: Array) -> Array:
    result: Array = np.sqrt(dot(a, a))
    return result


def unit(a: Array) -> Array:
    """`a` with a length of one; zero stays zero."""
    result: Array = a / np.maximum(length(a), TINY)[..., None]
    return result


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal times its area, from (T, 3, 3) corners."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def segment_distance(point: Array, a: Array, b: Array) -> Array:
    edge, offset = b - a, point - a
    squared = dot(edge, edge)
    along = _clamped(dot(offset, edge), squared) / np.maximum(squared, TINY)
    return length(offset - along[..., None] * edge)


def triangle_distance(point: Array, a: Array, b: Array, c: Array) -> Array:
    """How far `point` is from the triangle, which may have no area."""
    u, v, offset = b - a, c - a, point - a
    uu, uv, vv, pu, pv = dot(u, u), dot(u, v), dot(v, v), dot(offset, u), dot(offset, v)
    # The foot of the perpendicular is a + s u + t v. Clamped, it is a point of the triangle even
    # where a sliver makes noise of s and t; where the clamp acts, the nearest point is on the rim.
    scale = np.maximum(uu * vv - uv * uv, TINY)
    s = _clamped(vv * pu - uv * pv, scale) / scale
    t = _clamped(uu * pv - uv * pu, scale * (1 - s)) / scale
    nearest = length(offset - s[..., None] * u - t[..., None] * v)
    for start, end in (a, b), (b, c), (c, a):
        nearest = np.minimum(nearest, segment_distance(point, start, end))
    return nearest


def weld(points: Array) -> tuple[Array, Array]:
    """The first of each group of equal `points`, in order, and the place of each among those."""
    order = np.lexsort(points.T)  # stable, so each run of equals starts with its first
    starts = np.ones(len(points), bool)
    starts[1:] = (points[order[1:]] != points[order[:-1]]).any(axis=1)
    first = np.empty(len(points), np.int64)
    first[order] = order[starts][np.cumsum(starts) - 1]
    kept = np.sort(order[starts])
    return kept, np.searchsorted(kept, first).astype(np.int64)


def is_closed(points: Array, triangles: Array) -> bool:
    """Whether each edge is run as often one way as the other. Equal points count as one."""
    starts = weld(points)[1][triangles]
    ends = starts[:, [1, 2, 0]]
    forth, back = starts * len(points) + ends, ends * len(points) + starts
    return np.array_equal(np.sort(forth, axis=None), np.sort(back, axis=None))


def _clamped(values: Array, most: Array) -> Array:
    """As `np.clip` from zero, at a third of its cost for a few values."""
    result: Array = np.minimum(np.maximum(values, 0), most)
    return result
