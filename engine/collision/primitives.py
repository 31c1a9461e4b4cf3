"""The pairs of shapes that have a closed form: spheres and boxes."""

from __future__ import annotations

import numpy as np

from .. import constants
from ..maths import (
    EYE,
    LAST,
    NEXT,
    TINY,
    clamp,
    cross,
    dot,
    gather,
    length,
    pick,
    rotate,
    rows_where,
    unit,
    unit_or_x,
    unrotate,
)
from ..table import put
from ..values import Array
from .clipping import Polygons, best_four, clip
from .forms import BOX_CORNERS, BOX_NORMALS
from .geometry import Geometry
from .manifolds import UNUSED, Couples, Manifolds, graze_of

# A's faces beat B's, and faces beat edges, unless they are worse by these shares of the pair's
# size. Otherwise rounding would choose, and the normal of a resting box would flicker.
SECOND_FACE_HANDICAP = 1e-4
EDGE_HANDICAP = 2e-3

PARALLEL = 1e-3  # edges whose angle has a smaller squared sine give no axis of their own


def sphere_sphere(geometry: Geometry, couples: Couples) -> Manifolds:
    radius_a, radius_b = (geometry.shapes.rounding.take(side) for side in (couples.a, couples.b))
    normal = unit_or_x(couples.position)
    gap = length(couples.position) - radius_a - radius_b
    return _if_near(couples, gap, normal, couples.position - normal * radius_b)


def box_sphere(geometry: Geometry, couples: Couples) -> Manifolds:
    half = gather(geometry.shapes.half, couples.a)
    radius, center = geometry.shapes.rounding.take(couples.b), couples.position
    offset = center - clamp(center, half)
    distance = length(offset)
    normal = offset / (distance + TINY)
    inside = rows_where(distance < 1e-12)
    if len(inside):  # the way out is through the nearest face
        beyond = gather(np.abs(center) - half, inside)
        axis = gather(EYE, beyond.argmax(axis=0))
        normal[:, inside] = np.copysign(axis, gather(center, inside))
        distance[inside] = beyond.max(axis=0)
    return _if_near(couples, distance - radius, normal, center - normal * radius)


def _if_near(couples: Couples, gap: Array, normal: Array, point: Array) -> Manifolds:
    return Manifolds(gap, normal, point[:, None], np.where(gap < couples.margin, gap, UNUSED)[None])


def box_box(geometry: Geometry, couples: Couples) -> Manifolds:
    """Find the best of the 15 separating axes, then clip the two faces that look along it."""
    half_a, half_b = (gather(geometry.shapes.half, side) for side in (couples.a, couples.b))
    boxes = [part.astype(np.float32) for part in (couples.axes, couples.position, half_a, half_b)]
    gaps = _axis_gaps(*boxes)
    gap = gaps.max(axis=0).astype(np.float64)
    manifolds = Manifolds.without_points(gap, np.zeros((3, len(gap))))
    near = rows_where(gap < couples.margin)
    if not len(near):
        return manifolds

    axes, position, gaps = (
        gather(boxes[0], near),
        gather(couples.position, near),
        gather(gaps, near),
    )
    size = couples.size.take(near).astype(np.float32)
    gaps[3:6] -= np.float32(SECOND_FACE_HANDICAP) * size
    gaps[6:] -= np.float32(EDGE_HANDICAP) * size
    normal = _axis(axes, gather(boxes[1], near), gaps.argmax(axis=0))
    below = _face(gather(half_a, near), normal)
    below.corners = (below.corners - position[:, None]).astype(np.float32)  # A may be vast
    above = _face(gather(boxes[3], near), -unrotate(axes, normal)).moved(axes)
    frame, candidates, grazing = clip(below, above, normal, size)
    limit = couples.margin.take(near) + constants.REUSE_FLAT * size
    points, point_gaps = best_four(candidates, limit, size)
    point_gaps[:, grazing & (gap.take(near) > -graze_of(size))] = UNUSED
    put(manifolds.normal, near, normal)
    put(manifolds.points, near, rotate(frame, points) + position[:, None])
    put(manifolds.gaps, near, point_gaps)
    return manifolds


def _axis_gaps(axes: Array, offset: Array, a: Array, b: Array) -> Array:
    """(15, M): the gap along A's axes, along B's, and along each A_i x B_j.

    `a` and `b` are the half sizes. The terms are those of Gottschalk, Lin and Manocha, "OBBTree"
    (1996), section 5.
    """
    spread = np.abs(axes)
    gaps = np.empty((15, offset.shape[1]), np.float32)
    gaps[:3] = np.abs(offset) - a - rotate(spread, b)
    gaps[3:6] = np.abs(unrotate(axes, offset)) - b - unrotate(spread, a)

    def across(vector: Array, matrix: Array) -> tuple[Array, Array]:
        """Both products in the cross product of A's axis i with column j, (3, 3, M) each."""
        return (
            vector.take(LAST, axis=0)[:, None] * matrix.take(NEXT, axis=0),
            vector.take(NEXT, axis=0)[:, None] * matrix.take(LAST, axis=0),
        )

    edges = np.abs(np.subtract(*across(offset, axes))) - np.add(*across(a, spread))
    edges -= b.take(NEXT, axis=0) * spread.take(LAST, axis=1)
    edges -= b.take(LAST, axis=0) * spread.take(NEXT, axis=1)
    squared_sine = 1 - axes * axes
    edges /= np.sqrt(np.maximum(squared_sine, np.float32(PARALLEL)))
    edges -= (squared_sine < np.float32(PARALLEL)) * np.float32(1e30)
    gaps[6:] = edges.reshape(9, -1)
    return gaps


def _axis(axes: Array, offset: Array, number: Array) -> Array:
    """(3, M): the axis of that number in `_axis_gaps`, pointing from A to B."""
    of_a, of_b = gather(_AXIS_OF_A, number), pick(axes, _AXIS_OF_B.take(number))
    axis = unit(np.where(number < 6, of_a + of_b * (number >= 3), cross(of_a, of_b)))
    return axis * np.copysign(np.float32(1), dot(axis, offset))


_AXIS_OF_A = np.hstack([EYE, 0 * EYE, EYE.repeat(3, axis=1)]).astype(np.float32)
_AXIS_OF_B = np.arange(15) % 3


def _face(half: Array, direction: Array) -> Polygons:
    """The face of each box that looks most nearly along `direction`."""
    x, y, z = np.abs(direction)
    axis = np.where(z > np.maximum(x, y), 2, y > x)
    face = axis + 3 * (pick(direction, axis) < 0)
    return Polygons(gather(BOX_CORNERS, face) * half[:, None], gather(BOX_NORMALS, face))
