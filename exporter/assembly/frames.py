"""Any matrix as a rigid pose, and a residue that is baked into shapes and visuals."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...engine.values import Array, Quaternion, Vector

# Blender holds matrices in float32, whose steps are at most this share of a value.
FLOAT32_STEP = 2.0**-23
# A few parents multiply that error. Within this share, two scales are the same scale.
NOISE = 8 * FLOAT32_STEP

# The ways to make a reflection a rotation: reverse one axis, or all three.
_REVERSALS = np.array([(-1, 1, 1), (1, -1, 1), (1, 1, -1), (-1, -1, -1)], np.float64)
_NINE_FLOATS = struct.Struct("9d")
_DIGITS = tuple(f"%.{count}g" for count in range(1, 10))  # nine tell any two float32 apart


@dataclass(frozen=True, eq=False)
class Frame:
    """Takes a mesh's point `p` to `position + axes @ residue @ p` in the world."""

    position: Vector
    axes: Array  # (3, 3): a rotation
    residue: Array  # (3, 3): scale, mirror and shear; diagonal unless there is shear
    collapsed: bool  # a scale is zero
    rotation: Quaternion  # the same as `axes`

    def axis_in_body(self, axis: Vector) -> Vector:
        """One of the object's axes in its body's frame, which has no mirror."""
        x, y, z = np.multiply(axis, np.where(self.residue.diagonal() < 0, -1, 1)).tolist()
        return x, y, z

    def pose_in(self, other: Frame) -> tuple[Array, Array]:
        """The position, (3,), and the axes, (3, 3), as they are seen from `other`'s pose."""
        offset = other.axes.T @ np.subtract(self.position, other.position)
        noise = self.noise_beside(other)
        return np.array([tidy(x, noise) for x in offset.tolist()]), other.axes.T @ self.axes

    def noise_beside(self, other: Frame) -> float:
        """Metres by which the offset between two frames is unsure: more, the farther out."""
        return FLOAT32_STEP * max(math.hypot(*self.position), math.hypot(*other.position))


def split(matrix: Array) -> Frame:
    """Split a finite (4, 4) matrix by polar decomposition.

    That gives the rotation nearest to the matrix, and so the artist's own wherever there is no
    shear (Shoemake and Duff, "Matrix Animation and Polar Decomposition", 1992).
    """
    (a, b, c, x), (d, e, f, y), (g, h, i, z) = matrix.tolist()[:3]
    position = _tidy_float32(x), _tidy_float32(y), _tidy_float32(z)
    return Frame(position, *_polar(_NINE_FLOATS.pack(a, b, c, d, e, f, g, h, i)))


@lru_cache(maxsize=2**15)  # the editor plans a whole level again after each edit
def _polar(entries: bytes) -> tuple[Array, Array, bool, Quaternion]:
    """All of a Frame but its position."""
    linear = np.frombuffer(entries).reshape(3, 3)
    left, stretches, right = np.linalg.svd(linear)
    greatest, _, least = stretches.tolist()
    flat = least <= FLOAT32_STEP * greatest
    axes = left @ right
    if is_mirror(axes):
        if flat:  # the sign of an axis with no length means nothing
            axes = (left * (1, 1, -1)) @ right
        else:  # leave the least rotation, which is the greatest trace
            axes = axes * _REVERSALS[np.argmax((_REVERSALS @ axes.diagonal()).round(5))]
    residue = tidy_columns(axes.T @ linear)
    axes.flags.writeable = residue.flags.writeable = False
    return axes, residue, flat, quaternion(axes)


def is_mirror(linear: Array) -> bool:
    """Whether the determinant of a (3, 3) matrix is negative."""
    (a, b, c), (d, e, f), (g, h, i) = linear.tolist()
    return bool(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0)


def tidy(value: float, noise: float) -> float:
    """The shortest decimal within `noise` of `value`: 0.1 for float32's 0.10000000149."""
    size = abs(value)
    if size <= noise:
        return 0.0
    if noise < 1 and value % 1 == 0:
        return float(value)
    # Decimals of up to five digits lie too far apart for two to be within so little noise, so
    # rounding to five finds any of them.
    for spelling in _DIGITS[4:] if noise < 2e-6 * size else _DIGITS:
        short = float(spelling % value)
        if abs(short - value) <= noise:
            return short
    return value


def _tidy_float32(value: float) -> float:
    return tidy(value, FLOAT32_STEP / 2 * abs(value))


def tidy_columns(linear: Array) -> Array:
    """A (3, 3) matrix without its noise, which goes with the length of each column."""
    columns = [(column, NOISE * math.hypot(*column)) for column in linear.T.tolist()]
    return np.array([[tidy(x, noise) for x in column] for column, noise in columns]).T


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
