"""Round shapes sized much as Blender sizes them: round the mesh, unless that is far from round."""

from __future__ import annotations

import math

import numpy as np

from ....engine.facets import dot
from ....engine.values import Array
from .frames import ALIGNED, frame_about
from .optima import TIE, least_ball
from .primitives import Kind, Primitive

# A round shape encloses the mesh if that takes at most this much more radius than spanning it.
# So a pentagon gets its circle, while a cube gets the ball that Blender gives it: the one inside.
ENCLOSING = 1.16


def spanning_sphere(points: Array) -> Primitive:
    center, radius = _ball(points)
    return Primitive("sphere", ALIGNED, center, np.full(3, radius))


def spanning(kind: Kind, points: Array, axis: Array) -> Primitive:
    """A capsule, a cylinder or a cone along the unit vector `axis`."""
    axes = frame_about(axis)
    local = (axes @ points.T).T
    (x, y), radius = _ball(local[:, :2])
    low, high = local[:, 2].min(), local[:, 2].max()
    top = max((high - low) / 2, radius if kind == "capsule" else 0)
    center = np.array([x, y, (low + high) / 2]) @ axes
    return Primitive(kind, axes, center, np.array([radius, radius, top]))


def _ball(points: Array) -> tuple[Array, float]:
    """The centre and radius of a circle or sphere for `points`, in two or three dimensions."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    offsets = points - middle
    span, about_middle = float(np.abs(offsets).max()), math.sqrt(dot(offsets, offsets).max())
    if about_middle <= span * (1 + TIE):  # no ball is smaller than the span
        return middle, about_middle
    center, radius = least_ball(points)
    if radius > ENCLOSING * span:
        return middle, span
    # The middle of the bounds is off the centre of an odd polygon, but otherwise has less rounding.
    return (middle, about_middle) if about_middle <= radius * (1 + TIE) else (center, radius)
