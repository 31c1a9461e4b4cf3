"""The least box round a convex hull.

Nearly always the least box lies flat on one of the hull's faces, and along an edge of the outline
that the hull shows from there. Otherwise it rests on edges alone (O'Rourke, 1985), which the
planes through pairs of long edges and a last tightening find.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ....engine.facets import cross, dot, length, unit
from ....engine.values import Array
from .frames import ALIGNED, least_turned
from .optima import first_least
from .primitives import Primitive
from .tightening import snug, tightened

if TYPE_CHECKING:
    from .envelope import Envelope

FACES = 40  # the box is tried on this many of the largest faces
LONG_EDGES = 6  # and between any two of this many edges
DRUM_POINTS = 1024  # on a denser drum, trying every side costs more than a cut hull does
FULL = 0.999  # a box that the hull fills to this share cannot shrink
# A wedge has two boxes of one volume. The diagonal, to this power, favours the one on its legs.
COMPACTNESS = 0.01

_PAIRS = np.triu_indices(LONG_EDGES, 1)


def least_box(envelope: Envelope) -> Primitive:
    if envelope.is_aligned_box:
        low, high = envelope.bounds
        return Primitive("box", ALIGNED, (low + high) / 2, (high - low) / 2)
    if len(envelope.points) <= DRUM_POINTS and (drum := envelope.drum):
        # The box stands as the drum does, and lies along one of its sides.
        axis, sides = drum.cylinder.axes[2:], drum.side_normals
        axes = _least_of(envelope.points, axis, np.zeros(len(sides), np.int64), sides)
        return bounds(envelope.points, least_turned(axes))
    # One face settles a mesh that is a box.
    box = bounds(envelope.extremes, least_axes(envelope, envelope.normals[:1]))
    if envelope.volume < FULL * box.volume and envelope.front is None:
        axes = least_axes(envelope, _likely_normals(envelope))
        box = tightened(bounds(envelope.extremes, axes), envelope.extremes)
    return bounds(envelope.extremes, least_turned(box.axes))


def bounds(points: Array, axes: Array) -> Primitive:
    return snug("box", points, axes, np.zeros(3), np.zeros(3))


def least_axes(envelope: Envelope, normals: Array) -> Array:
    """The axes of the least box that has one of `normals`, (F, 3), and lies along an edge."""
    return _least_of(envelope.hull.points, normals, *envelope.outlines(normals))


def _least_of(points: Array, normals: Array, owners: Array, x: Array) -> Array:
    """Of the boxes with one of the axes `x`, (B, 3), and that one of `normals` which owns it."""
    y = cross(normals[owners], x)
    reaches = points @ np.vstack([x, y, normals]).T
    widths = reaches.max(axis=0) - reaches.min(axis=0)
    sides = np.column_stack([*widths[: 2 * len(x)].reshape(2, -1), widths[2 * len(x) :][owners]])
    best = first_least(sides.prod(axis=1) * length(sides) ** COMPACTNESS)
    return np.array([x[best], y[best], normals[owners[best]]])


def _likely_normals(envelope: Envelope) -> Array:
    spans = envelope.edges.spans
    longest = unit(spans[np.resize(np.argsort(-dot(spans, spans), kind="stable"), LONG_EDGES)])
    between = cross(longest[_PAIRS[0]], longest[_PAIRS[1]])
    between = unit(between[length(between) > 0.1])  # edges that are nearly parallel fix no plane
    return np.vstack([envelope.normals[:FACES], envelope.principal_axes, between])
