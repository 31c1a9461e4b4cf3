"""Every shape as a closed surface of triangles: (3, 3, T), by axis, corner and triangle.

It keeps a shape's volume, which floats. The air's skins keep its outline instead, in fewer faces.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ...definitions import Collider
from ...facets import is_closed
from ...hull import convex_hull
from ...mass import SHEET_THICKNESS, mass_properties
from ...maths import cross, dot, einsum, length, matrix_of, total, unit
from ...shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from ...table import columns_of
from ...values import Array

# Round shapes get this many sides, and a half circle half as many. With their volumes made right,
# a ball's draught is true to half a per cent of its diameter, whichever way it is turned.
SIDES = 16
# A shape counts as flat if its volume is under this share of its area^1.5.
LEAST_FULLNESS = 1e-6

# Multiples of these steps fill the unit cube evenly: they are powers of the root of x^4 = x + 1.
_STEPS = np.array([0.8191725133961645, 0.6710436067037893, 0.5497004779019703])
_CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) / 2


def placed(collider: Collider) -> Array:
    """Its surface in its body's frame, anticlockwise from outside."""
    axes = matrix_of(unit(columns_of([collider.rotation], 4)))[..., 0]
    turned = einsum("ij,jkt->ikt", axes, _surface(collider.shape))
    return turned + np.array(collider.position)[:, None, None]


def wrapped(points: Array) -> Array:
    """The convex hull of `points`, (3, N). A flat one is a board, as it is for its mass."""
    corners = points[:, convex_hull(points.T).T]
    areas = area_vectors(corners)
    area = total(length(areas)) / 2
    if total(cone_volumes(corners)) > LEAST_FULLNESS * area * math.sqrt(area):
        return corners
    half = unit(areas[:, [length(areas).argmax()]]) * SHEET_THICKNESS * math.sqrt(area) / 2
    return wrapped(np.hstack([points - half, points + half]))


def area_vectors(corners: Array) -> Array:
    """(3, T): each triangle's normal times its area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def middle_of(corners: Array) -> Array:
    """(3, 1): a point inside a convex surface."""
    return np.array([[total(axis.ravel()) / axis.size] for axis in corners])


def cone_volumes(corners: Array) -> Array:
    """(T,) m³ between each triangle and the middle. They add up to what the surface encloses."""
    return dot(area_vectors(corners), corners[:, 0] - middle_of(corners)) / 3


def planes_of(corners: Array) -> Array:
    """(4, F): the faces of a convex surface, as outward normals and their offsets."""
    areas = area_vectors(corners)
    normals = unit(areas)
    planes = np.vstack([normals, dot(normals, corners[:, 0])])
    by_size = (-length(areas)).argsort(kind="stable")  # a face's largest triangle is its truest
    _, first = np.unique(normals[:, by_size].round(4) + 0.0, axis=1, return_index=True)
    return planes[:, by_size.take(first)]


def points_in(hull: Array, count: int) -> Array:
    """(3, count): each tetrahedron from the middle to a face gets its share of them."""
    middle = middle_of(hull)
    faces = evenly(np.maximum(cone_volumes(hull), 0), count)
    # Three numbers in order cut [0, 1] into the four weights of a point in a tetrahedron.
    cuts = np.sort(_STEPS[:, None] * (np.arange(count) + 0.5) % 1, axis=0)
    weights = np.diff(cuts, axis=0, prepend=0)
    return middle + einsum("ikn,kn->in", hull[..., faces] - middle[..., None], weights)


def evenly(weights: Array, count: int) -> Array:
    """(count,) indices, each as often as its weight asks."""
    running = weights.cumsum()
    return running.searchsorted((np.arange(count) + 0.5) / count * running[-1])


def volume_of(collider: Collider) -> float:
    """m³ of the shape itself, which its polyhedron may miss by a little."""
    return mass_properties([collider]).volume


@lru_cache(maxsize=512)
def _surface(shape: Shape) -> Array:
    match shape:
        case Box(size):
            return (_CUBE * size).T[:, _cube_triangles().T]
        case Sphere(r):
            return _turned(_capsule_outline(r, 0))
        case Capsule(r, h):
            return _turned(_capsule_outline(r, h))
        case Cylinder(r, h):
            return _turned([(0, -h / 2), (r, -h / 2), (r, h / 2), (0, h / 2)])
        case Cone(r, h):
            return _turned([(0, -h / 2), (r, -h / 2), (0, h / 2)])
        case MultiSphere(centers, radii):
            directions = np.unique(_surface(Sphere(1)).reshape(3, -1), axis=1)
            middles, sizes = columns_of(centers, 3), np.array(radii)
            outermost = (einsum("iv,is->vs", directions, middles) + sizes).argmax(axis=1)
            return wrapped(middles[:, outermost] + directions * sizes.take(outermost))
        case _:
            return _mesh_surface(shape)


def _mesh_surface(shape: Hull | TriangleMesh) -> Array:
    """A mesh that encloses nothing is spread over its hull."""
    points = shape.points.T.astype(np.float64)
    if isinstance(shape, Hull) or is_closed(shape.points, shape.triangles):
        corners = points[:, shape.triangles.T]
        volume, area = total(cone_volumes(corners)), total(length(area_vectors(corners)))
        if abs(volume) > LEAST_FULLNESS * area * math.sqrt(area):
            return corners if volume > 0 else corners[:, ::-1]
    return wrapped(points)


@lru_cache(maxsize=1)
def _cube_triangles() -> Array:
    return convex_hull(_CUBE)


def _capsule_outline(radius: float, height: float) -> list[tuple[float, float]]:
    """Its chords lie as far inside the arcs as its corners lie outside."""
    step = 2 * math.pi / SIDES
    reach = radius * (1 + step * step / 12)
    angles = [k * step for k in range(SIDES // 4 + 1)]
    lower = [(reach * math.sin(a), -height / 2 - reach * math.cos(a)) for a in angles]
    upper = [(r, -z) for r, z in reversed(lower)]
    return lower + (upper if height else upper[1:])


def _turned(outline: list[tuple[float, float]]) -> Array:
    """The solid of revolution of (radius, z) from the bottom up. Each slice has its true area."""
    step = 2 * math.pi / SIDES
    radius, z = np.array(outline).T
    ring = np.array([(math.cos(k * step), math.sin(k * step)) for k in range(SIDES)]).T
    across = ring[:, None] * radius[:, None] * math.sqrt(step / math.sin(step))
    grid = np.concatenate([across, np.broadcast_to(z[:, None], across.shape[1:])[None]])
    beside = np.roll(grid, -1, axis=2)
    a, b, c, d = grid[:, :-1], beside[:, :-1], beside[:, 1:], grid[:, 1:]
    # The first band starts on the axis and the last ends there, so each has one triangle a side.
    halves = np.stack([a, b, c], 1)[:, :, 1:], np.stack([a, c, d], 1)[:, :, :-1]
    return np.concatenate([half.reshape(3, 3, -1) for half in halves], axis=2)
