"""What lies under a plane, of closed surfaces: exactly, and for all of them at once.

A solid is the sum of the signed tetrahedra from any one point to its triangles. With that point on
the plane, the cut adds nothing, so the wet triangles alone give the volume and the centroid. A
triangle that the plane cuts has one corner alone on its side. The tip at that corner is either the
wet part, or what must be taken from the whole; and the tip's base is a piece of the waterline.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...maths import LAST, NEXT, TINY, cross, dot, einsum, gather, pick, rows_where
from ...values import Array
from .floats import Floats

# The order of a triangle's corners that puts the lone one first, by the bits of those that are wet.
_LONE = np.array([0, 0, 1, 2, 2, 1, 0, 0])
_ORDER = np.array([_LONE, NEXT[_LONE], LAST[_LONE]])
_IS_CUT = np.array([0, 1, 1, 1, 1, 1, 1, 0], bool)
_MOSTLY_WET = np.array([0, 0, 0, 1, 0, 1, 1, 1], np.float64)


@dataclass
class Immersion:
    """Of n bodies, in their own frames, and measured from the given point of each one's plane."""

    volume: Array  # (n,) m³
    centroid: Array  # (3, n) m
    # (4, 4, n): the integral of r rᵀ over the waterplane, where r is (x, y, z, 1). So it holds the
    # area, and the area's first and second moments.
    waterplane: Array


def immerse(floats: Floats, normal: Array, point: Array) -> Immersion:
    """Each body's plane goes through `point`, (3, n), and `normal` points out of the water."""
    count = len(floats.volume)
    owner = np.repeat(np.arange(count), floats.triangles)
    corners = floats.corners - point.repeat(floats.triangles, axis=1)[:, None]
    height = dot(corners, normal.repeat(floats.triangles, axis=1)[:, None])
    wet = (height < 0).view(np.uint8)
    pattern = wet[0] + 2 * wet[1] + 4 * wet[2]
    cone = dot(floats.areas, corners[:, 0]) / 3
    kept = _MOSTLY_WET.take(pattern)
    wholes = _moments(cone * kept, corners[:, 0] + corners[:, 1] + corners[:, 2])
    moments = np.array([np.bincount(owner, row) for row in wholes])

    cut = rows_where(_IS_CUT.take(pattern))
    order, owner = gather(_ORDER, pattern.take(cut)), owner.take(cut)
    corners, height = pick(gather(corners, cut), order), pick(gather(height, cut), order)
    along = height[0] / (height[0] - height[1:])  # (2, C): of the two edges from the lone corner
    ends = corners[:, :1] + (corners[:, 1:] - corners[:, :1]) * along
    p, q, sign = ends[:, 0], ends[:, 1], 1 - 2 * kept.take(cut)
    tips = _moments(sign * cone.take(cut) * along[0] * along[1], corners[:, 0] + p + q)
    fan = sign * floats.counts.take(cut) * dot(cross(q, p), gather(normal, owner)) / 2
    parts = np.concatenate([tips, _second_moments(fan, ends)])
    slots = np.arange(len(parts))[:, None] * count + owner
    totals = np.bincount(slots.ravel(), parts.ravel(), len(parts) * count).reshape(-1, count)
    moments += totals[:4]
    volume = np.maximum(moments[3], 0)
    return Immersion(volume, moments[:3] / (volume + TINY), totals[4:].reshape(4, 4, count))


def _moments(volume: Array, corner_sum: Array) -> Array:
    """(4, T): the first moment and the volume of tetrahedra with one corner at the origin."""
    moments = np.empty((4, len(volume)))
    np.multiply(corner_sum, volume / 4, out=moments[:3])
    moments[3] = volume
    return moments


def _second_moments(area: Array, ends: Array) -> Array:
    """(16, C): the integral of r rᵀ over the triangles from the origin to `ends`, (3, 2, C).

    Its mean is (s sᵀ + the corners' own r rᵀ) / 12, where s is the sum of the corners.
    """
    terms = np.empty((4, 3, len(area)))
    terms[:3, :2], terms[:3, 2], terms[3] = ends, ends[:, 0] + ends[:, 1], [[1], [1], [3]]
    squares = einsum("ikc,jkc->ijc", terms * (area / 12), terms).reshape(16, -1)
    squares[15] = area  # the corner at the origin adds to this entry alone
    return squares
