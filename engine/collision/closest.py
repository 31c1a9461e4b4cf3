"""The nearest or deepest points of convex shapes and triangles: where their searches start."""

from __future__ import annotations

import numpy as np

from .. import constants
from ..maths import (
    dot,
    einsum,
    frame_around,
    gather,
    greatest,
    length,
    padded_runs,
    pick,
    rotate,
    rows_where,
    some,
    unit,
    unit_or_x,
    unrotate,
)
from ..table import put
from ..values import Array
from .features import farthest_face, triangle_normal
from .forms import BOX_NORMALS, KINDS, Kind
from .geometry import Geometry
from .manifolds import Couples, graze_of
from .search import Closest, Search, closest_points, reach_along

_AROUND = unit(
    np.array([[0, 1, 0, -1, 0], [0, 0, 1, 0, -1], [1, 2, 2, 2, 2.0]])
)  # Z, and 27° off it

# How many of a vertex's five numbers each kind needs: the fourth is a disc, and the fifth a ball.
_CURVED = {Kind.CYLINDER: 4, Kind.CONE: 4, Kind.MULTI_SPHERE: 5}
_NUMBERS_OF_KIND = np.array([_CURVED.get(kind, 3) for kind in KINDS])


def closest_cores(geometry: Geometry, couples: Couples) -> Closest:
    shapes = geometry.shapes
    search = Search(
        vertices_a=cores_of(geometry, couples.a, couples.triangle),
        vertices_b=cores_of(geometry, couples.b),
        axes=couples.axes,
        position=couples.position,
        margin=couples.margin + shapes.rounding.take(couples.a) + shapes.rounding.take(couples.b),
        tolerance=constants.SEARCH_TOLERANCE * couples.size,
    )
    guess = _first_guess(geometry, couples)
    # Capsules and spheres, which come last, need so few steps that leaning would only add some.
    leans = shapes.kind.take(couples.b) < Kind.CAPSULE
    closest = closest_points(search, guess, leans if some(leans) else None)
    deep = (closest.gap < -graze_of(couples.size)) & (shapes.kind.take(couples.a) != Kind.MESH)
    if len(rows := rows_where(deep)):
        rows = rows[~_surely_best(geometry, couples.take(rows), closest.take(rows))]
    if len(rows):
        closest.put(
            rows,
            _from_elsewhere(geometry, couples.take(rows), search.take(rows), closest.take(rows)),
        )
    return closest


def _surely_best(geometry: Geometry, couples: Couples, found: Closest) -> Array:
    """(M,): the overlaps that no other normal can lessen, as that of a corner in a floor.

    If a point of one core lies some depth inside the other, no shorter move can part them. That
    depth is measured in boxes and hulls only.
    """
    on_a = unrotate(couples.axes, found.on_a - couples.position)  # in B's frame
    shape, point = np.concatenate([couples.a, couples.b]), np.hstack([found.on_b, on_a])
    kind, height = geometry.shapes.kind.take(shape), np.zeros(len(shape))
    if len(rows := rows_where((kind == Kind.HULL) | (kind == Kind.BOX))):
        planes = gather(geometry.faces.plane, geometry.faces_of(shape.take(rows)))
        heights = einsum("ifm,im->fm", planes[:3], gather(point, rows)) + planes[3]
        height[rows] = heights.max(axis=0)
    tolerance = constants.SEARCH_TOLERANCE * couples.size
    return np.less(np.minimum(*height.reshape(2, -1)), found.gap + tolerance)


def _from_elsewhere(
    geometry: Geometry, couples: Couples, search: Search, found: Closest
) -> Closest:
    """The best of `found` and of searches that start from, and around, the best plain axis.

    In overlap a search finds the best normal near its guess. There may be a better one elsewhere,
    as when a box has slid from beside another onto it, or where two edges cross.
    """
    count, starts = len(couples), _AROUND.shape[1]
    frame = frame_around(_best_plain_axis(geometry, couples, search))
    guesses = einsum("ijm,jk->ikm", frame, _AROUND).reshape(3, -1)
    others = closest_points(search.take(np.tile(np.arange(count), starts)), guesses)
    found = Closest.join([found, others])
    return found.take(found.gap.reshape(-1, count).argmax(axis=0) * count + np.arange(count))


def _best_plain_axis(geometry: Geometry, couples: Couples, search: Search) -> Array:
    """(3, M): the one of both shapes' faces and axes along which they overlap least."""
    ends = np.broadcast_to(BOX_NORMALS[:, :, None], (3, 6, len(couples)))
    of_a, of_b = (
        np.concatenate([ends, geometry.some_planes(shape)[:3]], axis=1)
        for shape in (couples.a, couples.b)
    )
    centers = unit_or_x(couples.position)[:, None]
    axes = np.concatenate([of_a, -rotate(couples.axes, of_b), centers], axis=1)
    gaps = dot(axes, couples.position[:, None]) - reach_along(search.vertices_a, axes)
    gaps -= reach_along(search.vertices_b, -unrotate(couples.axes, axes))
    return pick(axes, gaps.argmax(axis=0))


def cores_of(geometry: Geometry, shape: Array, triangle: Array | None = None) -> Array:
    """Each core's vertices, as `support` wants them; a mesh gives those of its `triangle`."""
    kind, count = geometry.shapes.kind.take(shape), geometry.shapes.vertex_count.take(shape)
    mesh = kind == Kind.MESH
    width = int(greatest(np.where(mesh, 3, count)))
    indices = padded_runs(geometry.shapes.first_vertex.take(shape), count, width)
    if triangle is not None and some(mesh):
        corners = gather(geometry.triangles.corners, triangle)
        indices = np.where(mesh, corners.take(np.minimum(np.arange(width), 2), axis=0), indices)
    return gather(geometry.vertices[: greatest(_NUMBERS_OF_KIND.take(kind))], indices)


def core_of_b(geometry: Geometry, couples: Couples) -> Array:
    """(3, M): a point deep inside B, in A's frame. It tells which side of a triangle B is on."""
    return couples.position + rotate(couples.axes, gather(geometry.shapes.core, couples.b))


def toward_b(geometry: Geometry, couples: Couples, corners: Array, face: Array) -> Array:
    """(3, M): each triangle's normal, `face`, turned to the side that B is on."""
    return face * np.copysign(1.0, dot(face, core_of_b(geometry, couples) - corners[:, 0]))


def _first_guess(geometry: Geometry, couples: Couples) -> Array:
    """The last normal, or else that of the side of A which B's centre lies beyond.

    The line between the centres would not do: it runs along a wide floor, not out of it. A
    triangle always starts from its face, so that what sinks into a mesh leaves by the way it came.
    """
    guess, kind = couples.guess.copy(), geometry.shapes.kind.take(couples.a)
    unknown = ~guess.any(axis=0)
    if len(rows := rows_where(kind == Kind.MESH)):
        corners = geometry.triangle_corners(couples.triangle.take(rows))
        put(guess, rows, toward_b(geometry, couples.take(rows), corners, triangle_normal(corners)))
    if not some(unknown):
        return guess
    if len(rows := rows_where(unknown & ((kind == Kind.HULL) | (kind == Kind.BOX)))):
        face = farthest_face(geometry, couples.a.take(rows), gather(couples.position, rows))
        put(guess, rows, gather(geometry.faces.plane[:3], face))
    if len(rows := rows_where(unknown & (kind > Kind.BOX))):
        x, y, z = center = gather(couples.position, rows)
        radius, _, height = gather(geometry.shapes.half, couples.a.take(rows))
        end = np.abs(z) - height > length(center[:2]) - radius
        put(guess, rows, unit_or_x(np.array([x * ~end, y * ~end, z * end])))
    return guess
