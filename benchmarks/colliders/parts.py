"""A convex collider as a set of points, and how many numbers the native format stores for it."""

from __future__ import annotations

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere
from rigidkit.engine.values import Array

ON_A_SPHERE = 1000  # points; their hull lies under 0.4 % of the radius inside it
ON_A_CIRCLE = 128  # and this one 0.03 %
POSE = 7  # a position and a quaternion


def points_of(collider: Collider) -> Array:
    """(N, 3) in the body's frame: the collider is their hull, or very nearly if it is round."""
    return Rotation.from_quat(collider.rotation).apply(_points(collider.shape)) + collider.position


def number_count(collider: Collider) -> int:
    """All that a file holds for the part, its indices too."""
    shape = collider.shape
    if isinstance(shape, Hull):
        return POSE + shape.points.size + index_count(collider)
    return POSE + sum(map(np.size, vars(shape).values())) + index_count(collider)


def index_count(collider: Collider) -> int:
    """Those of its shape and its material; for a hull also of its mesh, and its faces' corners."""
    return 3 + collider.shape.triangles.size if isinstance(collider.shape, Hull) else 2


def _points(shape: Shape) -> Array:
    match shape:
        case Hull():
            return np.array(shape.points, np.float64)
        case Box(size):
            return np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size
        case Sphere(radius):
            return radius * _sphere()
        case Capsule(radius, height):
            sphere = _sphere()
            sphere = np.vstack([sphere, _circle(1, 1e-9), _circle(1, -1e-9)])
            return radius * sphere + np.outer(np.sign(sphere[:, 2]), (0, 0, height / 2))
        case Cylinder(radius, height):
            return np.vstack([_circle(radius, -height / 2), _circle(radius, height / 2)])
        case Cone(radius, height):
            return np.vstack([_circle(radius, -height / 2), (0, 0, height / 2)])
        case MultiSphere(centers, radii):
            return np.vstack([r * _sphere() + c for c, r in zip(centers, radii, strict=True)])
    raise ValueError(f"{shape!r} is not convex")


def _circle(radius: float, z: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, ON_A_CIRCLE, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), 0 * angles + z])


def _sphere() -> Array:
    """A Fibonacci spiral."""
    steps = np.arange(ON_A_SPHERE)
    z, angles = (2 * steps + 1) / ON_A_SPHERE - 1, steps * np.pi * (3 - np.sqrt(5))
    radii = np.sqrt(1 - z**2)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), z])
