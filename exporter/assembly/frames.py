"""Any matrix as a rigid pose, and a residue that is baked into shapes and visuals."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...engine.values import Array, Quaternion, Vector
from ..rotations import quaternion
from ..tidying import FLOAT32_STEP, tidy, tidy_columns, tidy_float32

# The ways to make a reflection a rotation: reverse one axis, or all three.
_REVERSALS = np.array([(-1, 1, 1), (1, -1, 1), (1, 1, -1), (-1, -1, -1)], np.float64)
_NINE_FLOATS = struct.Struct("9d")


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
    position = tidy_float32(x), tidy_float32(y), tidy_float32(z)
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
