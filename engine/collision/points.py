"""How far points are from shapes, in the shapes' own frames.

Each routine takes points, (3, M), and returns their gaps, which are negative inside a solid, and
the unit normals that lead out. The whole of a convex shape lies behind the plane that a gap and its
normal describe, so a point that stays before that plane cannot touch it, wherever it goes.
"""

from __future__ import annotations

import numpy as np

from ..maths import (
    EYE,
    NEXT,
    TINY,
    clamp,
    cross,
    dot,
    gather,
    groups_of,
    length,
    padded_runs,
    pick,
    rows_where,
    unit,
    unit_or_x,
)
from ..table import put
from ..values import Array
from .closest import cores_of
from .forms import KINDS, Kind
from .geometry import Geometry
from .search import Search, closest_points, reach_along

Gaps = tuple[Array, Array]

# A multi-sphere's gap is found to this share of its size. Each factor of four costs a step.
SEARCH_TOLERANCE = 1e-4


def gaps_to(geometry: Geometry, shape: Array, triangle: Array, point: Array) -> Gaps:
    """The gap, (M,) m, and normal of each point to its shape, or to that `triangle` of a mesh."""
    gap, normal = np.empty(len(shape)), np.empty((3, len(shape)))
    for kind, rows in groups_of(_LIKE.take(geometry.shapes.kind.take(shape))):
        what = (triangle if kind == Kind.MESH else shape).take(rows)
        gap[rows], facing = _ROUTINES[kind](geometry, what, gather(point, rows))
        put(normal, rows, facing)
    return gap - geometry.shapes.rounding.take(shape), normal


def share_along(way: Array, offset: Array) -> Array:
    """Where a segment comes nearest to a point at `offset` from its start: from 0 to 1."""
    return np.minimum(np.maximum(dot(way, offset) / (dot(way, way) + TINY), 0), 1)


def _box(geometry: Geometry, shape: Array, point: Array) -> Gaps:
    """A capsule's core is a box with no width, and a sphere's has no length either."""
    half = gather(geometry.shapes.half, shape)
    away = point - clamp(point, half)
    gap = length(away)
    normal = away / (gap + TINY)
    if len(inside := rows_where(gap == 0)):
        point = gather(point, inside)
        heights = np.abs(point) - gather(half, inside)
        gap[inside] = heights.max(axis=0)
        put(normal, inside, np.copysign(gather(EYE, heights.argmax(axis=0)), point))
    return gap, normal


def _frustum(geometry: Geometry, shape: Array, point: Array) -> Gaps:
    """A cylinder or a cone, as its outline in the plane through its axis and the point."""
    first = geometry.shapes.first_vertex.take(shape)
    bottom, top = geometry.vertices[3].take([first, first + 1])
    half = geometry.shapes.half[2].take(shape)
    out, z = length(point[:2]), point[2]
    side, offset = np.array([top - bottom, 2 * half]), np.array([out - bottom, z + half])
    side_normal = unit(np.array([side[1], -side[0]]))
    end_normal = np.array([np.zeros_like(z), np.copysign(1.0, z)])
    over_side, over_end = dot(side_normal, offset), np.abs(z) - half

    facing_end = (over_end > 0) & (out < np.where(z > 0, top, bottom))
    away = np.where(facing_end, end_normal * over_end, offset - side * share_along(side, offset))
    depth, distance = np.maximum(over_side, over_end), length(away)
    inside = (depth <= 0) | (distance < 1e-12)
    way_out = np.where(over_side > over_end, side_normal, end_normal)
    radial, axial = np.where(inside, way_out, away / (distance + TINY))
    return np.where(inside, depth, distance), np.vstack([unit_or_x(point[:2]) * radial, axial])


def _triangle(geometry: Geometry, triangle: Array, point: Array) -> Gaps:
    """From either side."""
    corners = geometry.triangle_corners(triangle)
    edges = corners.take(NEXT, axis=1) - corners
    face = unit(cross(edges[:, 0], edges[:, 1]))
    spokes = point[:, None] - corners
    height = dot(face, spokes[:, 0])
    over, away = _from_outline(edges, spokes, face)
    distance = length(away)
    over |= distance < 1e-12
    normal = np.where(over, face * np.copysign(1.0, height), away / (distance + TINY))
    return np.where(over, np.abs(height), distance), normal


def _hull(geometry: Geometry, shape: Array, point: Array) -> Gaps:
    """By the face whose plane the point is farthest beyond, or by the outline of that face.

    Among slivers the nearest edge can belong to another face. The gap is then a little short.
    """
    faces = geometry.faces_of(shape[:1] if (shape == shape[0]).all() else shape)
    planes = gather(geometry.faces.plane, faces)
    heights = dot(planes[:3], point[:, None]) + planes[3]
    best = heights.argmax(axis=0)
    face = geometry.faces.take(geometry.shapes.first_face.take(shape) + best)
    gap, normal = pick(heights, best), face.plane[:3]

    ring = padded_runs(face.first_corner, face.corner_count, int(face.corner_count.max()))
    corners = gather(geometry.corners, ring)
    edges = np.roll(corners, -1, axis=1) - corners
    over, away = _from_outline(edges, point[:, None] - corners, normal)
    if len(rows := rows_where(~over & (gap >= 0))):
        leaning = unit_or_x(gather(away, rows))
        front = reach_along(cores_of(geometry, shape.take(rows)), leaning[:, None])[0]
        wider = dot(leaning, gather(point, rows)) - front
        better = rows_where(wider > gap.take(rows))
        gap[rows.take(better)] = wider.take(better)
        put(normal, rows.take(better), gather(leaning, better))
    return gap, normal


def _from_outline(edges: Array, spokes: Array, face: Array) -> tuple[Array, Array]:
    """Whether each point is over its polygon, and its offset from the nearest of the `edges`.

    `edges` and `spokes`, (3, K, M), run from each corner to the next one and to the point.
    """
    over = (dot(cross(edges, spokes), face[:, None]) >= 0).all(axis=0)
    offsets: Array = spokes - edges * share_along(edges, spokes)
    return over, pick(offsets, dot(offsets, offsets).argmin(axis=0))


def _multi_sphere(geometry: Geometry, shape: Array, point: Array) -> Gaps:
    count, shapes = len(shape), geometry.shapes.take(shape)
    axes, far = np.repeat(EYE[:, :, None], count, axis=2), np.full(count, np.inf)
    cores = cores_of(geometry, shape), np.zeros((3, 1, count))
    search = Search(*cores, axes, point, far, SEARCH_TOLERANCE * shapes.size)
    closest = closest_points(search, unit_or_x(point - shapes.core))
    return closest.gap, closest.normal


_ROUTINES = {
    Kind.MESH: _triangle,
    Kind.HULL: _hull,
    Kind.BOX: _box,
    Kind.CYLINDER: _frustum,
    Kind.MULTI_SPHERE: _multi_sphere,
}
_SHARED = {Kind.CONE: Kind.CYLINDER, Kind.CAPSULE: Kind.BOX, Kind.SPHERE: Kind.BOX}
_LIKE = np.array([_SHARED.get(kind, kind) for kind in KINDS], np.int64)  # whose routine each takes
