"""Rays against shapes, in the shapes' own frames.

Each routine takes origins and unit directions, (3, M), and returns the distance to the hit, which
is infinite for a miss, and the normal there. A ray that starts inside a solid does not hit it, so a
body can look around from its own centre.
"""

from __future__ import annotations

import numpy as np

from ..maths import (
    EYE,
    TINY,
    cross,
    dot,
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
from .advancement import first_touch
from .closest import cores_of
from .forms import Kind
from .geometry import Geometry
from .search import Search

Hits = tuple[Array, Array]


def cast(
    geometry: Geometry, shape: Array, triangle: Array, origin: Array, direction: Array
) -> Hits:
    distance, normal = np.full(len(shape), np.inf), np.zeros((3, len(shape)))
    for kind, rows in groups_of(geometry.shapes.kind.take(shape)):
        what = (triangle if kind == Kind.MESH else shape).take(rows)
        ray = origin.take(rows, axis=1), direction.take(rows, axis=1)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            found, facing = _ROUTINES[kind](geometry, what, *ray)
        distance[rows] = np.where(found >= 0, found, np.inf)
        put(normal, rows, facing)
    return distance, normal


def _triangle(geometry: Geometry, triangle: Array, origin: Array, direction: Array) -> Hits:
    """Möller and Trumbore (1997), from either side, with a hair of overlap to seal the seams."""
    a, b, c = geometry.triangle_corners(triangle).transpose(1, 0, 2)
    normal = cross(b - a, c - a)
    facing, swept = dot(normal, direction), cross(a - origin, direction)
    u, v = dot(c - a, swept) / facing, -dot(b - a, swept) / facing
    inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
    distance = np.where(inside, dot(normal, a - origin) / facing, np.inf)
    return distance, unit(normal) * -np.sign(facing)


def _polyhedron(geometry: Geometry, shape: Array, origin: Array, direction: Array) -> Hits:
    """The ray is inside from the last face that it enters by to the first that it leaves by."""
    faces = geometry.faces_of(shape)
    planes = geometry.faces.plane.take(faces, axis=1)
    height = dot(planes[:3], origin[:, None]) + planes[3]
    climb = dot(planes[:3], direction[:, None])
    crossing = np.where(climb == 0, np.where(height > 0, -np.inf, np.inf), -height / climb)
    entries = np.where(climb < 0, crossing, -np.inf)
    enter, leave = entries.max(axis=0), np.where(climb < 0, np.inf, crossing).min(axis=0)
    face = entries.argmax(axis=0)
    hit = enter <= leave + 1e-7 * geometry.shapes.size.take(shape)
    if len(
        flat := rows_where(geometry.shapes.face_count.take(shape) == 2)
    ):  # a polygon has no side faces to bound it
        point = (origin + direction * enter).take(flat, axis=1)
        hit[flat] &= _within_face(geometry, pick(faces, face).take(flat), point)
    return np.where(hit, enter, np.inf), pick(planes[:3], face)


def _within_face(geometry: Geometry, face: Array, point: Array) -> Array:
    faces = geometry.faces.take(face)
    indices = padded_runs(faces.first_corner, faces.corner_count, int(faces.corner_count.max()))
    spokes = geometry.corners.take(indices, axis=1) - point[:, None]
    turns = dot(cross(spokes, np.roll(spokes, -1, axis=1)), faces.plane[:3, None])
    return (turns >= -1e-12).all(axis=0)


def _ball(radius: Array, origin: Array, direction: Array) -> Array:
    """Where the ray enters the ball about zero, or NaN."""
    middle = -dot(origin, direction)
    nearest = origin + direction * middle
    return middle - np.sqrt(radius * radius - dot(nearest, nearest))


def _sphere(geometry: Geometry, shape: Array, origin: Array, direction: Array) -> Hits:
    distance = _ball(geometry.shapes.rounding.take(shape), origin, direction)
    return distance, unit(origin + direction * distance)


def _side(radius: Array, slope: Array, half: Array, origin: Array, direction: Array) -> Array:
    """Where the ray enters x² + y² = (radius + slope z)² within `half` of z = 0, or NaN."""
    lead = -dot(origin, direction)  # solving from near the shape keeps far rays exact
    start = origin + direction * lead
    here, growth = radius + slope * start[2], slope * direction[2]
    a = dot(direction[:2], direction[:2]) - growth * growth
    b = dot(start[:2], direction[:2]) - here * growth
    c = dot(start[:2], start[:2]) - here * here
    root = np.sqrt(b * b - a * c)
    entry = np.where(b < 0, c / (root - b), -(b + root) / a)  # one root, spelt not to cancel
    return np.where(np.abs(start[2] + direction[2] * entry) <= half, lead + entry, np.nan)


def _capsule(geometry: Geometry, shape: Array, origin: Array, direction: Array) -> Hits:
    radius, end = geometry.shapes.rounding.take(shape), geometry.shapes.half.take(shape, axis=1)
    caps = np.fmin(_ball(radius, origin - end, direction), _ball(radius, origin + end, direction))
    distance = np.fmin(caps, _side(radius, 0 * radius, end[2], origin, direction))
    point = origin + direction * distance
    return distance, unit(point - np.clip(point, -end, end))


def _frustum(geometry: Geometry, shape: Array, origin: Array, direction: Array) -> Hits:
    """A cylinder or a cone."""
    first = geometry.shapes.first_vertex.take(shape)
    bottom, top = geometry.vertices[3].take([first, first + 1])
    half = geometry.shapes.half[2].take(shape)
    slope = (top - bottom) / (2 * half)
    side = _side((top + bottom) / 2, slope, half, origin, direction)
    facing = -np.sign(direction[2])
    end = (facing * half - origin[2]) / direction[2]
    on_end = length(origin[:2] + direction[:2] * end) <= np.where(facing > 0, top, bottom) + TINY
    on_end &= facing != 0
    x, y = unit(origin[:2] + direction[:2] * side)
    normal = np.where(on_end, np.array([0 * facing, 0 * facing, facing]), np.array([x, y, -slope]))
    return np.where(on_end, end, side), unit(normal)


def _multi_sphere(geometry: Geometry, shape: Array, origin: Array, direction: Array) -> Hits:
    """No closed form is short, so a point is advanced along the ray."""
    count, shapes = len(shape), geometry.shapes.take(shape)
    axes, far = np.repeat(EYE[:, :, None], count, axis=2), np.full(count, np.inf)
    point = np.zeros((3, 1, count))
    search = Search(cores_of(geometry, shape), point, axes, origin, far, 1e-7 * shapes.size)
    touch = first_touch(search, unit_or_x(origin - shapes.core), direction, shapes.rounding, far)
    return np.where(touch.inside, np.inf, touch.distance), touch.normal


_ROUTINES = {
    Kind.MULTI_SPHERE: _multi_sphere,
    Kind.MESH: _triangle,
    Kind.HULL: _polyhedron,
    Kind.BOX: _polyhedron,
    Kind.CYLINDER: _frustum,
    Kind.CONE: _frustum,
    Kind.CAPSULE: _capsule,
    Kind.SPHERE: _sphere,
}
