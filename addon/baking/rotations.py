"""Rotation matrices as the values of Blender's rotation modes, with no jump from frame to frame.

Arrays are (N, F, ...): N objects at F frames. Blender's quaternions are w, x, y, z.
"""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ..quaternions import quaternion_runs

# Below this, float32's noise decides a gimbal-locked angle or the axis of no turn at all. Such a
# value keeps the previous frame's, which changes the rotation by no more than this angle (rad).
UNDECIDED = 1e-6


def _from_products() -> Array:
    """(16, 9). A quaternion (v, w) is the matrix (w² - v·v) I + 2 v vᵀ + 2 w [v]x."""
    table, eye = np.zeros((4, 4, 3, 3)), np.eye(3)
    table[:3, :3] = 2 * np.einsum("ai,bj->abij", eye, eye) - np.einsum("ab,ij->abij", eye, eye)
    table[:3, 3], table[3, 3] = -2 * np.cross(eye[:, None], eye), eye
    return table.reshape(16, 9)


_FROM_PRODUCTS = _from_products()


def matrices_of(quaternions: Array) -> Array:
    """(..., 3, 3), from the engine's unit quaternions, (..., 4), which are x, y, z, w."""
    products = (quaternions[..., :, None] * quaternions[..., None, :]).reshape(-1, 16)
    result: Array = (products @ _FROM_PRODUCTS).reshape(*quaternions.shape[:-1], 3, 3)
    return result


def values_of(matrices: Array, mode: str, near: Array) -> Array:
    """(N, F, 3 or 4) in a `rotation_mode`, starting as close as they can to `near`, (N, 3 or 4)."""
    if mode == "QUATERNION":
        return quaternion_runs(matrices, near)
    if mode == "AXIS_ANGLE":
        return _axis_angles(matrices, near)
    return _eulers(matrices, mode, near)


def leverage(mode: str) -> Array:
    """For each value of a mode: how far an error of 1 in it can move a point at a radius of 1."""
    if mode == "QUATERNION":  # the sine of half the angle is at most the quaternions' distance
        return np.full(4, 2.0)
    if mode == "AXIS_ANGLE":  # likewise, and normalising an axis at most doubles its error
        return np.array([1.0, 4.0, 4.0, 4.0])
    return np.ones(3)


def _axis_angles(matrices: Array, near: Array) -> Array:
    quaternions, result = quaternion_runs(matrices, near), np.empty((*matrices.shape[:2], 4))
    angle, size = near[:, 0], np.linalg.norm(near[:, 1:], axis=1, keepdims=True)
    axis = np.where(size > 0, near[:, 1:] / np.maximum(size, 1e-30), (0.0, 1.0, 0.0))
    for frame in range(matrices.shape[1]):
        cosine, vector = quaternions[:, frame, 0], quaternions[:, frame, 1:]
        sine = np.copysign(np.linalg.norm(vector, axis=1), (vector * axis).sum(axis=1))
        decided = np.abs(sine) > UNDECIDED / 2
        axis[decided] = vector[decided] / sine[decided, None]
        angle = _nearest(2 * np.arctan2(sine, cosine), angle)
        result[:, frame, 0], result[:, frame, 1:] = angle, axis
    return result


def _eulers(matrices: Array, order: str, near: Array) -> Array:
    """Renaming the axes makes any order XYZ, where the matrix is Rz(c) Ry(b) Rx(a).

    An odd renaming is a mirror, which reverses the angles. `c` is found first and taken out of
    the matrix, so `a` and `b` make up for whatever it is, even in gimbal lock.
    """
    axes = ["XYZ".index(letter) for letter in order]
    sign = 1 if order in ("XYZ", "YZX", "ZXY") else -1
    entries = np.moveaxis(matrices[:, :, axes][:, :, :, axes], 0, -1)  # (F, 3, 3, N)
    previous, result = sign * near[:, axes].T, np.empty((*matrices.shape[:2], 3))
    for frame, (x, y, z) in enumerate(entries):
        c = np.where(np.hypot(x[0], y[0]) > UNDECIDED, np.arctan2(y[0], x[0]), previous[2])
        x, y = np.cos(c) * x + np.sin(c) * y, np.cos(c) * y - np.sin(c) * x
        a, b = np.arctan2(-y[2], y[1]), np.arctan2(-z[0], x[0])
        both = _nearest(np.array([(a, b, c), (a + np.pi, np.pi - b, c + np.pi)]), previous)
        first, second = np.abs(both - previous).sum(axis=1)
        previous = np.where(first <= second, both[0], both[1])
        result[:, frame, axes] = sign * previous.T
    return result


def _nearest(angles: Array, others: Array) -> Array:
    """`angles`, each with the whole turns that bring it nearest to the other."""
    result: Array = angles + 2 * np.pi * np.round((others - angles) / (2 * np.pi))
    return result
