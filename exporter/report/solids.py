"""Meshes and colliders as colored triangles, ready to be drawn."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ...engine import Box, Capsule, Collider, Cone, Cylinder, Hull, Shape, Sphere, TriangleMesh
from ...engine.hull import convex_hull
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..visual import Visual

_CLAY = (0.62, 0.6, 0.57)  # linear, for a mesh that has no color of its own
_DARKEST = 0.04  # linear: on anything darker, neither shading nor lines would show
_SIDES = 32  # of a round shape
_CREASE = np.cos(np.radians(17))  # more than the step between a round shape's facets
_HAIRLINE = np.cos(np.radians(1.5))  # any bend in a hull or a mesh is one of its edges
_GOLDEN = (5**0.5 - 1) / 2  # steps of this share keep hues apart, however many there are
CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
_CUBE_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_HALVES = [(0, 1, 2), (0, 2, 3)]  # of a quadrilateral


@dataclass(frozen=True)
class Part:
    corners: Array  # (T, 3, 3)
    colors: Array  # (T, 3), linear
    crease: float = _CREASE  # faces whose normals agree less get a line between them

    @property
    def points(self) -> Array:
        return self.corners.reshape(-1, 3)

    @property
    def bounds(self) -> tuple[Array, Array]:
        return bounds_of(self.points)


def bounds_of(points: Array) -> tuple[Array, Array]:
    """The least and the greatest of (N, 3). NumPy finds them far sooner along rows."""
    rows = np.ascontiguousarray(points.T)
    return rows.min(axis=1), rows.max(axis=1)


def visual_part(visual: Visual, axes: Array) -> Part:
    colors = np.tile(_CLAY, (len(visual.triangles), 1))
    for part in visual.parts:
        if part.material is not None and min(part.material.color[:3]) < 0.79:
            colors[part.first : part.first + part.count] = part.material.color[:3]
    return Part((visual.positions @ axes.T)[visual.triangles], np.maximum(colors, _DARKEST))


def collider_part(collider: Collider, index: int, axes: Array) -> Part:
    corners = corners_of(collider) @ axes.T
    color = np.array(colorsys.hsv_to_rgb((0.56 + index * _GOLDEN) % 1, 0.56, 0.97)) ** 2.2
    faceted = isinstance(collider.shape, Hull | TriangleMesh)
    return Part(corners, np.tile(color, (len(corners), 1)), _HAIRLINE if faceted else _CREASE)


def corners_of(collider: Collider, sides: int = _SIDES) -> Array:
    """(T, 3, 3), in its body's frame. `sides` is a multiple of four."""
    corners = _corners(collider.shape, sides)
    turned = corners.reshape(-1, 3) @ rotation_matrix(collider.rotation).T
    return turned.reshape(-1, 3, 3) + collider.position


def _corners(shape: Shape, sides: int) -> Array:
    match shape:
        case Hull() | TriangleMesh():
            return shape.points.astype(np.float64)[shape.triangles]
        case Box(size):
            return (CUBE * size)[_CUBE_FACES[:, _HALVES].reshape(-1, 3)]
        case Sphere(radius):
            return _turned(_pill(radius, 0.0, sides), sides)
        case Capsule(radius, height):
            return _turned(_pill(radius, height, sides), sides)
        case Cylinder(radius, height) | Cone(radius, height):
            top, up = radius if isinstance(shape, Cylinder) else 0.0, height / 2
            return _turned([(0, -up), (radius, -up), (top, up), (0, up)], sides)
    # Each direction adds only the point of the sphere that reaches farthest along it.
    directions = np.unique(_rings(_pill(1.0, 0.0, sides), sides).reshape(-1, 3).round(9), axis=0)
    centers, radii = np.array(shape.centers), np.array(shape.radii)
    reaches = directions @ centers.T + radii
    way, sphere = np.nonzero(reaches >= reaches.max(axis=1, keepdims=True) - 1e-6 * radii.max())
    points = centers[sphere] + radii[sphere, None] * directions[way]
    return points[convex_hull(points)]


def _pill(radius: float, height: float, sides: int) -> Array:
    """(N, 2): a capsule's profile, as distances from the axis and heights, from the bottom up."""
    angles = np.linspace(0, np.pi / 2, sides // 4 + 1)
    cap = np.column_stack([radius * np.cos(angles), radius * np.sin(angles) + height / 2])
    return np.vstack([cap[::-1] * (1, -1), cap])


def _rings(profile: ArrayLike, sides: int) -> Array:
    """(N, sides + 1, 3): a closed ring for each point of the profile."""
    radii, heights = np.asarray(profile, float).T[:, :, None]
    angles = np.arange(sides + 1) % sides * 2 * np.pi / sides
    return np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), 2)


def _turned(profile: ArrayLike, sides: int) -> Array:
    rings = _rings(profile, sides)
    quads = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    return quads[:, :, _HALVES].reshape(-1, 3, 3)
