"""What the mass of a multi-sphere is computed from."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from .shapes import MultiSphere
from .values import Array

# The surface is sampled in the directions of a grid with this many cells along each side of a cube.
# The polyhedron through the samples is within 0.1 % of the volume and of each moment.
CELLS = 56

# Gauss and Legendre's rule of three points on [-1, 1]: exact up to the fifth power.
_NODES = np.array([-math.sqrt(0.6), 0, math.sqrt(0.6)])
_WEIGHTS = np.array([5, 8, 5]) / 9


def outer_spheres(shape: MultiSphere) -> tuple[Array, Array]:
    """The centres, (S, 3), and radii, (S,), of those that lie in no other, the largest first."""
    kept: list[tuple[tuple[float, float, float], float]] = []
    for center, radius in sorted(zip(shape.centers, shape.radii, strict=True), key=lambda s: -s[1]):
        if all(math.dist(center, other) + radius > larger for other, larger in kept):
            kept.append((center, radius))
    return np.array([center for center, _ in kept]), np.array([radius for _, radius in kept])


def tapered_capsule(first: float, second: float, apart: float) -> tuple[float, float, float, float]:
    """The hull of two spheres of these radii: its volume, the distance of its centre from the first
    sphere's, and its variances across and along its axis.

    It is a cap, a frustum and a cap. On each, a slice's squared radius s is a quadratic in z, so
    the integrals of s, s z, s z² and s² are exact by Gauss's rule.
    """
    sine = (first - second) / apart  # of the frustum's half angle
    ends = np.array([-first, first * sine, apart + second * sine, apart + second])
    half = np.diff(ends)[:, None] / 2
    z = ends[:-1, None] + half * (1 + _NODES)
    frustum = (first - z[1] * sine) ** 2 / (1 - sine * sine)
    squared = np.array([first**2 - z[0] ** 2, frustum, second**2 - (z[2] - apart) ** 2])
    slices = math.pi * squared * half * _WEIGHTS
    volume = math.fsum(slices.flat)
    center = math.fsum((slices * z).flat) / volume
    across = math.fsum((slices * squared / 4).flat) / volume
    return volume, center, across, math.fsum((slices * (z - center) ** 2).flat) / volume


def surface_of(centers: Array, radii: Array) -> Array:
    """(T, 3, 3): the corners of a closed surface through the hull's farthest points."""
    directions, triangles = _grid()
    farthest = (np.einsum("vi,si->vs", directions, centers) + radii).argmax(axis=1)
    return (centers[farthest] + directions * radii[farthest, None])[triangles]


@cache
def _grid() -> tuple[Array, Array]:
    """Unit directions, (V, 3), and the triangles between them, anticlockwise from outside."""
    even = np.arange(-CELLS, CELLS + 1, 2) / CELLS
    side = even * (3 + even * even) / 4  # near to the tangent, which makes the angles equal
    u, v = (part.ravel() for part in np.meshgrid(side, side))
    faces = [np.array([u, v, np.ones_like(u)]), np.array([v, u, -np.ones_like(u)])]
    points = np.hstack([np.roll(face, shift, axis=0) for face in faces for shift in range(3)])
    width = CELLS + 1
    corner = np.arange(6 * width * width).reshape(6, width, width)[:, :-1, :-1].reshape(-1, 1, 1)
    triangles = corner + np.array([[0, 1, width + 1], [0, width + 1, width]])
    return (points / np.sqrt(np.einsum("iv,iv->v", points, points))).T, triangles.reshape(-1, 3)
