"""The error of a primitive that its mesh was modelled as, proved without a search.

A closed mesh whose faces all look away from a point holds whatever lies under all of their planes.
If the primitive, made thinner by some depth, lies under them all, it can bulge by no more than that
depth. If in some direction it reaches that much farther than any vertex, it bulges by no less.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...engine import Box, Capsule, Collider, Cylinder, Shape, Sphere
from ...engine.facets import TINY
from ...engine.values import IDENTITY, Array
from .bounds import axes_of
from .cleaning import CleanSurface
from .request import FitError

_BALL, _DISC = np.ones(3), np.array([1.0, 1.0, 0.0])


class _Swollen(NamedTuple):
    """A box, which may be a line or a point, with a ball or a disc about each of its points."""

    core: Array  # (3,): half of the box's size
    radius: float
    round_along: Array  # (3,): one for each axis of the ball or the disc, and else zero


def modelled_error(surface: CleanSurface, collider: Collider, noise: float) -> FitError | None:
    """As `measure` would find it, to within `noise`; None where there is no such proof.

    `surface` has faces, and no vertex that they do not use.
    """
    if (shape := _swollen(collider.shape)) is None:
        return None
    center, turn = np.array(collider.position), None
    normals, levels = surface.planes
    points, levels = surface.points - center, levels - normals @ center
    if collider.rotation != IDENTITY:
        turn = axes_of(collider)
        points, normals = points @ turn, normals @ turn
    found = _bulge(shape, points, normals, levels, noise) if levels.min() > noise else None
    if found is None or not surface.is_watertight:
        return None
    bulge, peak = found
    sink, tip = _sink(shape, points)
    where = peak if bulge > sink else tip
    x, y, z = (center + (where if turn is None else turn @ where)).tolist()
    return FitError(bulge, sink, (x, y, z))


def _swollen(shape: Shape) -> _Swollen | None:
    match shape:
        case Box(size):
            return _Swollen(np.array(size) / 2, 0.0, _BALL)
        case Sphere(radius):
            return _Swollen(np.zeros(3), radius, _BALL)
        case Capsule(radius, height) | Cylinder(radius, height):
            round_along = _BALL if isinstance(shape, Capsule) else _DISC
            return _Swollen(np.array([0, 0, height / 2]), radius, round_along)
    return None


def _bulge(
    shape: _Swollen, points: Array, normals: Array, levels: Array, noise: float
) -> tuple[float, Array] | None:
    """How far the shape stands off, and where, if the two bounds meet. All is in its own frame."""
    core, radius, round_along = shape
    # How far the shape's reach over each face falls as its radius does.
    rates = np.sqrt(np.square(normals) @ round_along)
    gaps = np.abs(normals) @ core + radius * rates - levels
    if gaps.max() <= noise:
        return 0.0, core
    depths = np.where(gaps > noise, gaps / np.maximum(rates, TINY), 0)
    face = depths.argmax()
    if depths[face] >= radius:
        return None
    outward = normals[face] * round_along / rates[face]
    peak = np.copysign(core, normals[face]) + radius * outward
    bulge = float(peak @ outward - (points @ outward).max())
    return (bulge, peak) if bulge >= depths[face] - noise else None


def _sink(shape: _Swollen, points: Array) -> tuple[float, Array]:
    """How far the farthest of `points` is outside of the shape, and which that is."""
    beyond = np.maximum(np.abs(points) - shape.core, 0)
    beyond *= beyond
    aside = np.maximum(np.sqrt(beyond @ shape.round_along) - shape.radius, 0)
    squares = aside * aside + beyond @ (1 - shape.round_along)
    farthest = squares.argmax()
    return math.sqrt(squares[farthest]), points[farthest]
