"""Rotations as quaternions and as matrices."""

from __future__ import annotations

import math

import numpy as np

from ..engine.values import Array, Quaternion, Vector
from .tidying import FLOAT32_STEP


def quaternion(axes: Array) -> Quaternion:
    """A rotation matrix as x, y, z, w, with w not negative."""
    (a, b, c), (d, e, f), (g, h, i) = axes.tolist()
    # Row k is the quaternion times four times its own component k. The row with the greatest
    # such component is the best conditioned (Shepperd, 1978).
    rows = (
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    )
    diagonal = rows[0][0], rows[1][1], rows[2][2], rows[3][3]
    row = rows[diagonal.index(max(diagonal))]
    noise = FLOAT32_STEP * math.hypot(*row)
    kept = [value if abs(value) > noise else 0.0 for value in row]
    length = math.copysign(math.hypot(*kept), kept[3])
    x, y, z, w = [value / length + 0.0 for value in kept]
    return x, y, z, w


def rotation_matrix(rotation: Quaternion) -> Array:
    x, y, z, w = rotation
    cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)], np.float64)
    result: Array = np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)
    return result


def turned(vector: Vector, rotation: Quaternion) -> Vector:
    """`rotation_matrix(rotation) @ vector`, in a tenth of the time."""
    (a, b, c), (x, y, z, w) = vector, rotation
    twice = 2 / (x * x + y * y + z * z + w * w)
    p, q, r = twice * (y * c - z * b), twice * (z * a - x * c), twice * (x * b - y * a)
    return a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p


def unturned(vector: Vector, rotation: Quaternion) -> Vector:
    x, y, z, w = rotation
    return turned(vector, (x, y, z, -w))


def nearest_axes(linear: Array, shape: Array) -> Array:
    """(F, 3, 3): the rotations that take a (3, 3) `shape` nearest to each of `linear`.

    They solve the orthogonal Procrustes problem, so a mirror stays on the same axis throughout.
    """
    left, _, right = np.linalg.svd(linear @ shape.T)
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    axes: Array = left @ right
    return axes


def unflipped(rotations: Array) -> Array:
    """(F, 4) quaternions, each with the sign of the one before, as players need them."""
    flips = np.where((rotations[1:] * rotations[:-1]).sum(axis=1) < 0, -1, 1)
    result: Array = rotations.copy()
    result[1:] *= np.cumprod(flips)[:, None]
    return result
