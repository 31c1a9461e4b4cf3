"""The face or straight edge that a convex shape shows in a direction, in its own frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import constants
from ..maths import (
    NEXT,
    cross,
    dot,
    einsum,
    gather,
    greatest,
    groups_of,
    length,
    padded_runs,
    pick,
    rows_where,
    side_by_side,
    unit,
    unit_or_x,
)
from ..table import Table, put
from ..values import Array
from .clipping import Polygons
from .forms import KINDS, RIM, Kind
from .geometry import Geometry


@dataclass
class Views(Table):
    """M shapes, each seen from the shape that it touches."""

    shape: Array  # (M,) a row of `Geometry.shapes`
    triangle: Array  # (M,) which one, if it is a mesh
    direction: Array  # (3, M): the contact's normal, out of the shape
    point: Array  # (3, M) m: the contact, on the core
    other: Array  # (3, M) m: the other shape's centre


@dataclass
class Features(Polygons):
    flat: Array  # (M,) bool: a face. An edge from p to q has the corners p, q, q, p

    def widened_to(self, width: int) -> Features:
        if self.corners.shape[1] == width:
            return self
        corners = np.minimum(np.arange(width), self.corners.shape[1] - 1)
        return Features(self.corners.take(corners, axis=1), self.normal, self.flat)


def features_of(geometry: Geometry, views: Views) -> Features:
    groups = groups_of(_ROUTINE_OF_KIND.take(geometry.shapes.kind.take(views.shape)))
    if len(groups) == 1:
        return _ROUTINES[groups[0][0]](geometry, views)
    parts = [_ROUTINES[number](geometry, views.take(rows)) for number, rows in groups]
    width = max(part.corners.shape[1] for part in parts)
    joined = Features.join([part.widened_to(width) for part in parts])
    return joined.take(np.concatenate([rows for _, rows in groups]).argsort(kind="stable"))


def farthest_face(geometry: Geometry, shape: Array, point: Array) -> Array:
    """(M,): the face of each box or hull that `point` lies farthest in front of."""
    faces = geometry.faces_of(shape)
    planes = gather(geometry.faces.plane, faces)
    return pick(faces, (einsum("ifm,im->fm", planes[:3], point) + planes[3]).argmax(axis=0))


def triangle_normal(corners: Array) -> Array:
    return unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def _of_triangle(geometry: Geometry, views: Views) -> Features:
    corners = geometry.triangle_corners(views.triangle)
    normal = triangle_normal(corners)
    front = dot(normal, views.direction) >= 0
    order = np.where(front, np.array([[0], [1], [2], [2]]), np.array([[0], [2], [1], [1]]))
    return Features(pick(corners, order), np.where(front, normal, -normal), np.ones_like(front))


def _of_polyhedron(geometry: Geometry, views: Views) -> Features:
    """Of the faces that hold the contact, the one that best looks along the normal.

    That is the face which a point just off the contact is farthest in front of.
    """
    lift = 0.01 * geometry.shapes.size.take(views.shape)
    faces = geometry.faces.take(
        farthest_face(geometry, views.shape, views.point + views.direction * lift)
    )
    width = max(4, int(greatest(faces.corner_count)))
    corners = padded_runs(faces.first_corner, faces.corner_count, width)
    flat = np.ones(len(views), bool)
    return Features(geometry.corners.take(corners, axis=1), faces.plane[:3], flat)


def _of_revolved(geometry: Geometry, views: Views) -> Features:
    """A capsule's axis; a cylinder's or cone's line along its side, or else its flat end."""
    first = geometry.shapes.first_vertex.take(views.shape)
    (_, _, low, bottom), (_, _, high, top) = (
        gather(geometry.vertices[:4], first + i) for i in (0, 1)
    )
    x, y = unit_or_x(views.direction[:2])
    p, q = np.array([x * bottom, y * bottom, low]), np.array([x * top, y * top, high])
    along = unit(q - p)
    normal = unit_or_x(views.direction - along * dot(along, views.direction))
    up = views.direction[2] > 0
    radius = np.where(up, top, bottom)
    flat = (radius > 0) & (np.abs(views.direction[2]) > dot(normal, views.direction))
    features = Features(side_by_side(p, q, q, p), normal, flat)

    ends = rows_where(flat)
    if len(ends):
        features = features.widened_to(constants.RIM_CORNERS)
        height = np.where(up, high, low).take(ends)
        rim = _rim(views.take(ends), radius.take(ends), height)
        put(features.corners, ends, rim.corners)
        put(features.normal, ends, rim.normal)
    return features


def _rim(views: Views, radius: Array, height: Array) -> Polygons:
    """A flat end as a polygon, with one corner where it matters most.

    That is the lowest point of a rim that tilts; on a level one, the side nearest the other shape.
    """
    toward_other = views.other[:2] / np.maximum(length(views.other[:2]), radius)
    toward_other[0] += 0.1  # so that the rims of a centred stack do not turn with every tremor
    x, y = unit_or_x(views.direction[:2] + 0.003 * toward_other) * radius
    side = np.sign(height)
    cosine, sine = RIM[0], RIM[1] * side
    level = np.broadcast_to(height, sine.shape)
    corners = np.array([x * cosine - y * sine, y * cosine + x * sine, level])
    return Polygons(corners, np.array([0 * side, 0 * side, side]))


def _of_spheres(geometry: Geometry, views: Views) -> Features:
    """A multi-sphere shows the outermost points of the four spheres that reach farthest.

    Three make a face, with the fourth if that lies in their plane; two make an edge.
    """
    count, direction = geometry.shapes.vertex_count.take(views.shape), views.direction
    first = geometry.shapes.first_vertex.take(views.shape)
    balls = gather(geometry.vertices, padded_runs(first, count, max(4, int(count.max()))))
    points = balls[:3] + direction[:, None] * balls[4]
    heights = np.where(
        np.arange(points.shape[1])[:, None] < count, dot(points, direction[:, None]), -np.inf
    )
    p, q, r, s = pick(points, (-heights).argsort(axis=0, kind="stable")[:4]).transpose(1, 0, 2)

    area, size = cross(q - p, r - p), geometry.shapes.size.take(views.shape)
    q, r = np.where(dot(area, direction) < 0, [r, q], [q, r])
    face = unit(area) * np.sign(dot(area, direction))
    flat = (length(area) > 1e-6 * size * size) & (dot(face, direction) > 0.9)
    # The fourth goes in after the corner whose edge it lies beyond, if it lies beyond just one.
    triangle = side_by_side(p, q, r)
    edges = triangle.take(NEXT, axis=1) - triangle
    beyond = dot(cross(edges, s[:, None] - triangle), face[:, None]) < 0
    fits = (beyond.sum(axis=0) == 1) & (np.abs(dot(s - p, face)) < 1e-4 * size)
    corners = pick(triangle, (beyond.argmax(axis=0) + np.array([[1], [2], [0], [0]])) % 3)
    corners[:, 3] = np.where(fits, s, corners[:, 3])

    second = np.where(dot(q, direction) >= dot(r, direction), q, r)
    along = unit(second - p)
    normal = unit_or_x(direction - along * dot(along, direction))
    edge = side_by_side(p, second, second, p)
    return Features(np.where(flat, corners, edge), np.where(flat, face, normal), flat)


_Routine = Callable[[Geometry, Views], Features]
_ROUTINES: tuple[_Routine, ...] = (_of_triangle, _of_polyhedron, _of_spheres, _of_revolved)
_NUMBERS = {Kind.MESH: 0, Kind.HULL: 1, Kind.BOX: 1, Kind.MULTI_SPHERE: 2}
_ROUTINE_OF_KIND = np.array([_NUMBERS.get(kind, 3) for kind in KINDS])
