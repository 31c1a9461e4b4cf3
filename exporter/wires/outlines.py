"""Colliders as an artist would draw them: true edges, and rings round what has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from ...engine import Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere
from ...engine.facets import cross, dot, length
from ...engine.hull import PLANE_SLACK, rounding
from ...engine.multispheres import outer_spheres
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..shapes.convex.frames import frame_about
from .curves import GREAT_CIRCLES, STEPS, Z, arc, globe, joined, lines, polyline

_QUARTERS = slice(0, STEPS, STEPS // 4)
_CORNERS = list(product((-0.5, 0.5), repeat=3))
_CUBE = np.array([pair for pair in combinations(_CORNERS, 2) if sum(np.not_equal(*pair)) == 1])
_TOUCHING = 1e-5  # of a multi-sphere's size: spheres that reach so nearly as far share a face


def outline_of(colliders: Sequence[Collider]) -> Array:
    """In their body's frame."""
    return joined(
        shape_outline(each.shape) @ rotation_matrix(each.rotation).T + each.position
        for each in colliders
    )


def shape_outline(shape: Shape) -> Array:
    match shape:
        case Box(size):
            return np.asarray(_CUBE * size)
        case Sphere(radius):
            return globe(radius)
        case Capsule(radius, height):
            return _rounded(np.outer((-height / 2, height / 2), Z), np.full(2, radius))
        case Cylinder(radius, height) | Cone(radius, height):
            ring, top = radius * GREAT_CIRCLES[0], height / 2 * Z
            if isinstance(shape, Cone):
                return joined([polyline(ring - top), lines(ring[_QUARTERS] - top, top)])
            sides = lines(ring[_QUARTERS] - top, ring[_QUARTERS] + top)
            return joined([polyline(ring - top), polyline(ring + top), sides])
        case MultiSphere():
            return _rounded(*outer_spheres(shape))
    regions = None if isinstance(shape, Hull) else shape.regions
    return creases(shape.points.astype(np.float64), shape.triangles, regions)


def creases(points: Array, triangles: Array, regions: Array | None = None) -> Array:
    """Each edge once, but for those inside a flat face of one region."""
    ends = np.sort(triangles[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2), axis=1).astype(np.int64)
    keys = ends[:, 0] * len(points) + ends[:, 1]
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    # The sides of two triangles that meet there, or the same side twice at a rim.
    one, other = order[firsts], order[firsts + counts - 1]
    edges, opposite = points[ends[one]], triangles[:, (2, 0, 1)].ravel()
    along = edges[:, 1] - edges[:, 0]
    left, right = (points[opposite[side]] - edges[:, 0] for side in (one, other))
    left_normal, right_normal = cross(along, left), cross(along, right)
    # The smaller triangle's far corner must lie in the larger one's plane, which is the surer.
    slack = PLANE_SLACK * rounding(points) * np.maximum(length(left_normal), length(right_normal))
    flat = (np.abs(dot(left_normal, right)) <= slack) & (dot(left_normal, right_normal) < 0)
    if regions is not None:
        flat &= regions[one // 3] == regions[other // 3]
    return np.asarray(edges[~flat | (counts != 2)])


def _rounded(centers: Array, radii: Array) -> Array:
    """The hull of spheres: what shows of their rings, and of the cones between them."""
    slack = _TOUCHING * (radii.max() + np.ptp(centers, axis=0).max())

    def shows(sphere: int, directions: Array) -> Array:
        """Whether no other sphere reaches farther, in each of the directions."""
        reaches = directions @ centers.T + radii
        return np.asarray(reaches[:, sphere] >= reaches.max(axis=1) - slack)

    def arcs(sphere: int, directions: Array, shown: Array) -> Array:
        return np.asarray(polyline(centers[sphere] + radii[sphere] * directions)[shown])

    def drawings() -> Iterator[Array]:
        for sphere, circle in product(range(len(radii)), GREAT_CIRCLES):
            yield arcs(sphere, circle, _spans(shows(sphere, circle)))
        for i, j in combinations(range(len(radii)), 2):
            if (apart := float(length(centers[j] - centers[i]))) <= abs(radii[i] - radii[j]):
                continue
            circle = _tangents((centers[j] - centers[i]) / apart, (radii[i] - radii[j]) / apart)
            shown = _spans(shows(i, circle))
            ruled = circle[_QUARTERS] if shown.all() else circle[:-1][shown != np.roll(shown, 1)]
            yield from (arcs(i, circle, shown), arcs(j, circle, shown))
            yield lines(centers[i] + radii[i] * ruled, centers[j] + radii[j] * ruled)

    return joined(drawings())


def _spans(flags: Array) -> Array:
    """For each segment of a polyline, whether both of its ends are flagged."""
    return np.asarray(flags[:-1] & flags[1:])


def _tangents(axis: Array, sine: float) -> Array:
    """The normals, (STEPS + 1, 3), of a cone that narrows along `axis` by an angle of this sine."""
    first, second, _ = frame_about(axis)
    return np.asarray(sine * axis + np.sqrt(1 - sine * sine) * arc(first, second))
