"""Frames for shapes, turned from the object's own as little as can be. Their axes are rows."""

from __future__ import annotations

import itertools

import numpy as np

from ....engine.facets import cross
from ....engine.values import Array

ALIGNED = np.eye(3)
_ORDERS = np.array(list(itertools.permutations(range(3))))


def frame_about(axis: Array) -> Array:
    """Rows X, Y and Z of the least turn that takes Z to the unit vector `axis`."""
    x, y, z = axis.tolist()
    if z < 0:  # the formula fails straight down, so go by way of a half turn about X
        result: Array = frame_about(-axis) * np.array([[1], [-1], [-1]])
        return result
    k = 1 / (1 + z)
    return np.array([[1 - k * x * x, -k * x * y, -x], [-k * x * y, 1 - k * y * y, -y], [x, y, z]])


def least_turned(axes: Array) -> Array:
    """The same box's axes, renamed so that it is turned as little as can be."""
    x, y, _ = axes[_ORDERS[np.abs(axes[_ORDERS, (0, 1, 2)]).sum(axis=1).argmax()]]
    x, y = np.copysign(1, x[0]) * x, np.copysign(1, y[1]) * y
    return np.array([x, y, cross(x, y)])


def upward(axes: Array) -> Array:
    """`axes`, (A, 3), each with its greatest component positive: no shape need turn over."""
    result: Array = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1), None])
    return result
