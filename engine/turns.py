"""From matrices to quaternions, and on to rotation vectors: the way back from `maths`."""

from __future__ import annotations

import numpy as np

from .maths import compose, dot, pick, unit
from .values import Array

CONJUGATE = np.array([[-1.0], [-1.0], [-1.0], [1.0]])


def quaternion_of_axes(axes: Array) -> Array:
    """(4, n), of either sign, from rotation matrices (3, 3, n).

    Each of the four rows below is the quaternion times one of its own components. That of the
    greatest is the best conditioned (Shepperd, 1978).
    """
    (a, b, c), (d, e, f), (g, h, i) = axes
    xy, xz, yz, xw, yw, zw = b + d, c + g, f + h, h - f, c - g, d - b
    xx, yy, zz, ww = squares = 1 + np.array([a - e - i, e - a - i, i - a - e, a + e + i])
    rows = np.array([[xx, xy, xz, xw], [xy, yy, yz, yw], [xz, yz, zz, zw], [xw, yw, zw, ww]])
    return unit(pick(rows, squares.argmax(axis=0)))


def turn_between(first: Array, second: Array) -> Array:
    """(3, n) rad: the shortest turn, on the world's axes, from one unit quaternion to the next."""
    return turn_of(compose(second, first * CONJUGATE))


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
