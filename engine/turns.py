"""Rotation vectors (axis times angle) from quaternions: the inverse of `maths.quaternion_of`."""

from __future__ import annotations

import numpy as np

from .maths import compose, dot
from .values import Array

_CONJUGATE = np.array([[-1.0], [-1.0], [-1.0], [1.0]])


def turn_between(first: Array, second: Array) -> Array:
    """(3, n) rad: the shortest turn, on the world's axes, from one unit quaternion to the next."""
    return turn_of(compose(second, first * _CONJUGATE))


def turn_of(rotation: Array) -> Array:
    """(3, n) rad, at most half a turn.

    NumPy's arc tangent differs between processors. So the angle is halved, by
    tan(a/2) = tan a / (1 + sqrt(1 + tan² a)), until the series is good to 1e-13.
    """
    tangent = rotation[:3] / (rotation[3] + np.copysign(1.0, rotation[3]))  # of a quarter of it
    for _ in range(3):
        tangent = tangent / (1 + np.sqrt(1 + dot(tangent, tangent)))
    x = dot(tangent, tangent)
    return tangent * (32 * (1 - x * (1 / 3 - x * (1 / 5 - x * (1 / 7 - x * (1 / 9 - x / 11))))))
