"""The centre of mass of a body that nothing turns, without the sums that only its inertia needs."""

from __future__ import annotations

import math

import numpy as np

from ...engine import Box, Capsule, Collider, Cylinder, Sphere, TriangleMesh
from ...engine.facets import cross, length
from ...engine.mass import RESIDUE
from ...engine.values import IDENTITY, ORIGIN, Vector

# The area vectors of a closed mesh cancel. Rounding leaves far less than this share of them.
_SURELY_OPEN = 1e-3


def evident_center(colliders: tuple[Collider, ...]) -> Vector | None:
    """What `mass_properties` gives, for one symmetric shape or one sheet, such as ground."""
    if len(colliders) != 1:
        return None
    (collider,) = colliders
    if isinstance(collider.shape, (Box, Sphere, Cylinder, Capsule)):
        return collider.position
    in_place = collider.position == ORIGIN and collider.rotation == IDENTITY
    if in_place and isinstance(collider.shape, TriangleMesh):
        return _sheet_center(collider.shape)
    return None


def _sheet_center(mesh: TriangleMesh) -> Vector | None:
    """The mean over its area. None if it may enclose a solid."""
    along_axes = mesh.points.T.astype(np.float64, order="C")
    low, high = along_axes.min(axis=1), along_axes.max(axis=1)
    middle = (low + high) / 2  # sums about it lose no digits
    a, b, c = (mesh.points - middle).take(mesh.triangles.T, axis=0)
    vectors = cross(b - a, c - a)
    areas = length(vectors)
    area = math.fsum(areas.tolist())
    if math.hypot(*np.einsum("ti->i", vectors).tolist()) <= _SURELY_OPEN * area:
        return None
    center = np.einsum("t,ti->i", areas / area, a + b + c) / 3 + middle
    noise = RESIDUE * math.dist(low, middle)
    x, y, z = (value if abs(value) > noise else 0.0 for value in center.tolist())
    return x, y, z
