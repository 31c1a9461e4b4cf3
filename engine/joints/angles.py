"""The angles between two frames, and the axes about which spin changes them.

The two measures take `turned`, (3, 3, J): the body's axes, as columns, in the base's frame. Each
returns three angles, (3, J), and their gradients, (3, 3, J): column k, dotted with the body's spin
against the base, is the rate of angle k.
"""

from __future__ import annotations

import math

import numpy as np

from ..maths import EYE, TINY, cross, dot, einsum, matrix_of, quaternion_of, side_by_side
from ..values import Array

# Gradients grow without bound toward a pole: where the Y angle is a right angle, or the swing a
# half turn. They are held to about the inverse of this.
_POLE = 0.05

LEVI_CIVITA = np.cross(EYE[:, None], EYE)  # (a x b)[k] is the sum of [i, j, k] a[i] b[j]

# sin(a) / a and (1 - cos a) / a², by powers of a². They are right to 1e-12 up to a radian.
_SERIES = np.array([[(-1) ** k / math.factorial(2 * k + n) for k in range(7)] for n in (1, 2)])
_IDENTITY = EYE[:, :, None]


def matrix_of_turn(turn: Array) -> Array:
    """The rotation matrices, (3, 3, n), of rotation vectors, (3, n), in few calls.

    With K the cross product by a turn of a radians, it is Rodrigues' 1 + K sin(a) / a + K² (1 -
    cos a) / a². A turn that is too long for the series goes by way of a quaternion.
    """
    powers = np.ones((_SERIES.shape[1], turn.shape[1]))
    powers[1:] = squared = dot(turn, turn)
    if np.count_nonzero(squared > 1):
        return matrix_of(quaternion_of(turn))
    factors = einsum("fp,pn->fn", _SERIES, np.multiply.accumulate(powers))
    skew = einsum("ijk,in->kjn", LEVI_CIVITA, turn)
    inner = skew * factors[1] + _IDENTITY * factors[0]
    return einsum("ikn,kjn->ijn", skew, inner) + _IDENTITY


def arctangent(y: Array, x: Array) -> Array:
    """`np.arctan2` to 1e-10, with the same bits on every processor.

    Three halvings, tan(a / 2) = tan a / (1 + sec a), leave little for Gregory's series to do.
    """
    tangent = y / (np.sqrt(x * x + y * y) + np.abs(x) + TINY)
    for _ in range(2):
        tangent /= 1.0 + np.sqrt(1.0 + tangent * tangent)
    t = tangent * tangent
    angle = tangent * (8.0 - t * (8 / 3 - t * (8 / 5 - t * (8 / 7 - t * (8 / 9 - t * 0.66)))))
    return np.where(x < 0.0, np.copysign(math.pi, y) - angle, angle)


def euler(turned: Array) -> tuple[Array, Array]:
    """The angles a, b, c for which `turned` is Rz(c) Ry(b) Rx(a).

    The spin is a' times the body's X, plus b' times the once-turned Y, plus c' times the base's Z.
    The gradients are the basis that is dual to those three.
    """
    x, y, z = turned[:, 0]
    level = np.sqrt(x * x + y * y)  # cos b
    angles = arctangent(np.array([turned[2, 1], -z, y]), np.array([turned[2, 2], level, x]))
    heading = turned[:2, 0] / (level + TINY)  # cos c, sin c
    gradients = np.zeros(turned.shape)
    gradients[:2, 0] = heading / np.maximum(level, _POLE)
    gradients[0, 1], gradients[1, 1] = -heading[1], heading[0]
    gradients[:2, 2], gradients[2, 2] = -z * gradients[:2, 0], 1
    return angles, gradients


def twist_and_swing(turned: Array, weights: Array) -> tuple[Array, Array]:
    """A twist about X and then a swing that takes X the shortest way; the third angle is zero.

    The swing is the length of its rotation vector, with the parts about Y and Z multiplied by
    `weights`, (2, J). One limit on it is thus an elliptical cone.
    """
    tip = turned[:, 0]
    sine = np.sqrt(tip[1] * tip[1] + tip[2] * tip[2])
    twist, swing = arctangent(
        np.array([turned[2, 1] - turned[1, 2], sine]),
        np.array([turned[1, 1] + turned[2, 2], tip[0]]),
    )
    straight = sine < 1e-9  # any pivot will do
    y, z = np.where(straight, 1, -tip[2] / (sine + TINY)), ~straight * tip[1] / (sine + TINY)
    pivot = np.array([np.zeros(len(y)), y, z])
    around = cross(tip, pivot)  # spin about this, over the sine, carries the pivot about X
    first, second = weights * weights
    weight = np.sqrt(first * y * y + second * z * z)
    slope = y * z * (second - first) / weight  # of `weight`, as the pivot goes about X

    between = tip.copy()
    between[0] += 1
    gradients = side_by_side(
        between / np.maximum(between[0], _POLE * _POLE),
        weight * pivot + slope * swing / np.maximum(sine, _POLE * swing + TINY) * around,
        around,
    )
    return np.array([twist, swing * weight, pivot[0]]), gradients
