"""How colliders lie in their body's frame, and how far they reach."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Hull,
    MultiSphere,
    Shape,
    Sphere,
    TriangleMesh,
)
from ...engine.facets import unit
from ...engine.maths import matrix_of
from ...engine.values import IDENTITY, Array


def axes_of(collider: Collider) -> Array:
    """(3, 3): its own X, Y and Z, as columns."""
    if collider.rotation == IDENTITY:
        return np.eye(3)
    return matrix_of(unit(np.array(collider.rotation))[:, None])[:, :, 0]


def bounds_along(colliders: Sequence[Collider], axes: Array) -> Array:
    """(2, 3) m: the least and the most that they reach along the columns of `axes`."""
    bounds = reaches_along(colliders, np.concatenate([-axes, axes], axis=1)).reshape(2, 3)
    bounds[0] *= -1
    return bounds


def reaches_along(colliders: Sequence[Collider], directions: Array) -> Array:
    """(D,) m: the most that any of them reaches along each of the unit `directions`, (3, D)."""
    farthest = np.full(directions.shape[1], -np.inf)
    for collider in colliders:
        own = _reaches(collider.shape, axes_of(collider).T @ directions)
        np.maximum(farthest, own + collider.position @ directions, out=farthest)
    return farthest


def _reaches(shape: Shape, directions: Array) -> Array | float:
    if isinstance(shape, Hull | TriangleMesh):
        return np.asarray((directions.T @ shape.points.T).max(axis=1))
    if isinstance(shape, MultiSphere):
        return np.asarray((directions.T @ np.transpose(shape.centers) + shape.radii).max(axis=1))
    if isinstance(shape, Box):
        return shape.size @ np.abs(directions) / 2
    if isinstance(shape, Sphere):
        return shape.radius
    along = directions[2] * shape.height / 2
    rim = shape.radius * (1 if isinstance(shape, Capsule) else np.hypot(*directions[:2]))
    result: Array = (
        np.maximum(along, rim - along) if isinstance(shape, Cone) else np.abs(along) + rim
    )
    return result
