"""Colliders made larger: all round for a scaled instance, or along the travel of a fast body."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Shape,
    Sphere,
    TriangleMesh,
)
from ...engine.facets import length, unit
from ...engine.hull import convex_hull, rounding
from ...engine.values import Array
from .bounds import axes_of
from .convex.frames import frame_about
from .convex.primitives import Primitive

PARALLEL = 1 - 1e-6  # the cosine from which a travel runs along a shape's axis
_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_COMPASS = unit(np.array([way for way in itertools.product((-1.0, 0, 1), repeat=3) if any(way)]))
_ANGLES = np.arange(16) * np.pi / 8  # a ring of so many points is within 2 % of its circle
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES])


def scaled(collider: Collider, factor: float) -> Collider:
    """`collider`, grown about its body's origin."""
    if factor == 1:
        return collider
    shape = collider.shape
    # Every number of a convex shape is a length.
    lengths = {"points": shape.points} if isinstance(shape, Hull) else vars(shape)
    grown = {name: _times(value, factor) for name, value in lengths.items()}
    return replace(collider, shape=type(shape)(**grown), position=_times(collider.position, factor))


def stretched(collider: Collider, start: Array, end: Array, max_vertices: int) -> Collider:
    """All that the convex `collider` covers as it moves from `start` to `end`, (3,) each."""
    shape, axes, reach = collider.shape, axes_of(collider), float(length(end - start))
    middle = np.add(collider.position, (start + end) / 2)
    along = np.abs(unit(end - start) @ axes) > PARALLEL
    centred = replace(collider, position=tuple(middle))
    match shape:
        case Sphere(radius):
            half = np.array([radius, radius, radius + reach / 2])
            capsule = Primitive("capsule", frame_about(unit(end - start)), middle, half)
            noise = rounding(np.vstack([middle, half]))
            return replace(capsule.collider(noise), material=collider.material)
        case Box(size) if along.any():
            return replace(centred, shape=Box(tuple(size + reach * along)))
        case Capsule(_, height) | Cylinder(_, height) if along[2]:
            return replace(centred, shape=replace(shape, height=height + reach))
        case Capsule() | MultiSphere():
            centers, radii = balls_of(shape)
            swept = np.vstack([centers + start @ axes, centers + end @ axes])
            return replace(collider, shape=MultiSphere(swept.tolist(), [*radii, *radii]))
    points = np.vstack([outline(collider) + start, outline(collider) + end])
    hull = Hull(points[np.unique(convex_hull(points, max_vertices))])
    return Collider(hull, material=collider.material)


def outline(collider: Collider) -> Array:
    """(N, 3) points of the collider, in its body's frame, whose hull is near to its own."""
    result: Array = _own_outline(collider.shape) @ axes_of(collider).T + collider.position
    return result


def _own_outline(shape: Shape) -> Array:
    match shape:
        case Box(size):
            return np.asarray(_CORNERS * size)
        case Cylinder(radius, height) | Cone(radius, height):
            top, ring = np.array([0, 0, height / 2]), radius * _RING
            return np.vstack([ring - top, top if isinstance(shape, Cone) else ring + top])
        case Hull() | TriangleMesh():
            return shape.points.astype(np.float64)
    centers, radii = balls_of(shape)
    return np.vstack([center + r * _COMPASS for center, r in zip(centers, radii, strict=True)])


def balls_of(shape: Sphere | Capsule | MultiSphere) -> tuple[Array, list[float]]:
    """The centres, (N, 3), and the radii of the spheres whose hull it is."""
    if isinstance(shape, MultiSphere):
        return np.array(shape.centers), list(shape.radii)
    heights = [shape.height / 2, -shape.height / 2] if isinstance(shape, Capsule) else [0.0]
    return np.outer(heights, (0, 0, 1)), [shape.radius] * len(heights)


def _times(value: Any, factor: float) -> Any:
    """A number or nested numbers, multiplied, without the noise that a product leaves."""
    if np.ndim(value):
        return tuple(_times(each, factor) for each in value)
    return float(f"{float(value) * factor:.8g}")
