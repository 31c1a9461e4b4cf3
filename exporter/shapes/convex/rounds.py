"""Where to lay a capsule, a cylinder or a cone over a mesh, before it is tightened."""

from __future__ import annotations

import numpy as np

from ....engine.facets import dot, length, unit
from ....engine.values import Array
from .envelope import Envelope
from .frames import frame_about, upward
from .optima import first_least, least_ball
from .primitives import Kind, Primitive
from .tightening import snug

FACES = 8  # the axis is tried across this many of the largest faces
# A cone's slopes to try, as shares of the mesh's radius over its height.
SLOPES = np.array([1, 0.75, 0.5, 0.3, 1.4])
SAME_AXIS = 0.95  # the cosine from which two starts would be tightened into the same shape


def round_starts(
    kind: Kind, envelope: Envelope, count: int = 1, axes: Array | None = None
) -> list[Primitive]:
    """Up to `count` shapes round the mesh, on well separated axes, the least first."""
    axes = _likely_axes(envelope) if axes is None else axes
    if kind == "cone":
        axes = np.vstack([axes, -axes])
    volumes, slopes = _volumes(kind, envelope.hull.points - envelope.center, axes)
    starts: list[Primitive] = []
    while len(starts) < count and np.isfinite(volumes).any():
        best = first_least(volumes)
        starts.append(laid(kind, envelope.extremes, axes[best], slopes[best]))
        alike = axes @ axes[best]
        volumes[(alike if kind == "cone" else np.abs(alike)) > SAME_AXIS] = np.inf
    return starts


def spindle_axes(envelope: Envelope) -> Array:
    """(2, 3): the vertices' longest principal axis, and the hull's.

    The first is exact for a symmetric mesh that the guiding hull has cut.
    """
    return upward(np.array([_spread(envelope)[2], envelope.principal_axes[2]]))


def _likely_axes(envelope: Envelope) -> Array:
    """The principal axes, across the largest faces, and along the longest chord and edge."""
    points, spans = envelope.extremes, envelope.edges.spans
    end = points[first_least(-length(points - envelope.center))]
    chord = points[first_least(-length(points - end))] - end
    lines = unit(np.array([chord, spans[first_least(-length(spans))]]))
    faces = envelope.normals[:FACES]
    return upward(np.vstack([_spread(envelope), faces, envelope.principal_axes, lines]))


def _spread(envelope: Envelope) -> Array:
    offsets = envelope.extremes - envelope.extremes.mean(axis=0)
    return np.linalg.eigh(offsets.T @ offsets)[1].T


def _volumes(kind: Kind, offsets: Array, axes: Array) -> tuple[Array, Array]:
    """For each axis through the origin: a measure of the shape's volume, and a cone's slope."""
    along = axes @ offsets.T  # (A, N)
    across = np.sqrt(np.maximum(dot(offsets, offsets) - along**2, 0))
    radii, bottoms = across.max(axis=1), along.min(axis=1)
    heights = along.max(axis=1) - bottoms
    slopes = radii / heights
    if kind == "cylinder":
        return radii**2 * heights, slopes
    if kind == "capsule":
        caps = np.sqrt((radii[:, None] - across) * (radii[:, None] + across))
        between = (along - caps).max(axis=1) - (along + caps).min(axis=1)
        return radii**2 * (np.maximum(between, 0) + 4 / 3 * radii), slopes
    tried = SLOPES[:, None] * slopes  # (S, A)
    volumes = tried**2 * ((along + across / tried[..., None]).max(axis=2) - bottoms) ** 3
    return volumes.min(axis=0), slopes * SLOPES[volumes.argmin(axis=0)]


def laid(kind: Kind, points: Array, axis: Array, slope: float) -> Primitive:
    """The shape round `points` along `axis`. `slope` is a hint for a cone: radius over height."""
    axes = frame_about(axis)
    middle, radius = least_ball(points @ axes[:2].T)
    center, half = middle @ axes[:2], np.array([radius, radius, radius / (2 * slope)])
    shape = snug(kind, points, axes, center, half)
    if kind != "cone":
        return shape
    # The slope was judged about the centre of mass, which may be a little off this axis.
    half = np.array([radius, radius, np.ptp(points @ axis) / 2])
    return min(snug(kind, points, axes, center, half), shape, key=lambda cone: cone.volume)
