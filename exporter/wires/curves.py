"""Arcs and polylines, as segments."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...engine.values import Array

STEPS = 32  # in a whole turn: within 0.5 % of the circle, with a vertex on each axis
X, Y, Z = np.eye(3)
NOTHING = np.empty((0, 2, 3))


def joined(drawings: Iterable[Array]) -> Array:
    return np.concatenate([NOTHING, *drawings])


def lines(starts: ArrayLike, ends: ArrayLike) -> Array:
    """From each start to its end. Either may be a single point."""
    return np.stack(np.broadcast_arrays(starts, ends), axis=-2).reshape(-1, 2, 3).astype(float)


def polyline(points: Array) -> Array:
    return lines(points[:-1], points[1:])


def arc(first: Array, second: Array, start: float = 0.0, end: float = math.tau) -> Array:
    """(N, 3) points about the origin, at `first` for the angle 0 and `second` for a right angle."""
    angles = np.linspace(start, end, max(math.ceil(STEPS * abs(end - start) / math.tau), 1) + 1)
    return np.outer(np.cos(angles), first) + np.outer(np.sin(angles), second)


# The unit circles about Z, X and Y: (3, STEPS + 1, 3).
GREAT_CIRCLES = np.array([arc(X, Y), arc(Y, Z), arc(Z, X)])


def globe(radius: float) -> Array:
    return joined(polyline(radius * circle) for circle in GREAT_CIRCLES)
