"""The part of a mesh that is near a cloth. A level's terrain is too large to search whole."""

from __future__ import annotations

import numpy as np

from ....engine.values import Array
from ...shapes.measuring.nearest import TriangleTree
from ...shapes.request import Surface

# Cloth within this share of its own size from a surface lies on it, or soon will.
REACH = 0.12
# Shares of a cloth are judged by this many of its vertices, which is good to a few percent.
SAMPLES = 512


def sample(points: Array) -> Array:
    """Steps of the golden ratio fall in with no grid's rows."""
    if len(points) <= SAMPLES:
        return points
    shares = np.arange(SAMPLES) * (5**0.5 - 1) / 2 % 1
    chosen: Array = points[(shares * len(points)).astype(np.int64)]
    return chosen


def box_of(points: Array, margin: float = 0.0) -> Array:
    """(2, 3): the lowest and the highest corner."""
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def overlap(a: Array, b: Array) -> bool:
    """Of two boxes."""
    return bool((a[0] <= b[1]).all() and (b[0] <= a[1]).all())


def tree_within(points: Array, triangles: Array, box: Array) -> TriangleTree | None:
    """Of the triangles that may reach into `box`, if there are any."""
    corners = points[triangles]
    inside = ((corners.max(axis=1) >= box[0]) & (corners.min(axis=1) <= box[1])).all(axis=1)
    return TriangleTree(Surface(points, triangles[inside])) if inside.any() else None
