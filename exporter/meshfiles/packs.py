"""Telling a pack of props, laid out side by side, from one prop in many meshes."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array

# Parts of one prop often miss each other by a little, as a wheel does its axle. Within this share
# of the smaller one's longest side, two things touch, and a thing stands on the ground.
_NEAR = 0.1


def side_by_side(boxes: Array) -> list[list[int]]:
    """The indices of `boxes`, (N, 2, 3) least and greatest corners, for each prop.

    Things belong together if they touch as seen from above. There are several props only if
    each of them stands on the ground: a hand that floats beside its body does not.
    """
    groups = [[index] for index in range(len(boxes))]
    around = boxes
    while len(merged := _touching(around)) < len(groups):  # a grown box may reach further ones
        groups = [sorted(index for at in each for index in groups[at]) for each in merged]
        around = np.array([enclosing(boxes[group]) for group in groups])
    low, high = around[:, 0, 2], around[:, 1, 2]
    slack = _NEAR * _sizes(around)
    grounded = (low <= low.min() + slack) | ((low <= slack) & (high >= -slack))
    return groups if grounded.all() else [list(range(len(boxes)))]


def enclosing(boxes: Array) -> Array:
    """(2, 3): the box around `boxes`, (N, 2, 3)."""
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def _sizes(boxes: Array) -> Array:
    return (boxes[:, 1] - boxes[:, 0]).max(axis=1)


def _touching(boxes: Array) -> list[list[int]]:
    low, high, sizes = boxes[:, 0, :2], boxes[:, 1, :2], _sizes(boxes)
    free = np.ones(len(boxes), bool)
    groups = []
    while free.any():
        group = [int(free.argmax())]
        free[group] = False
        for at in group:  # grows as it goes
            gaps = np.maximum(low - high[at], low[at] - high).max(axis=1)
            near = np.flatnonzero(free & (gaps <= _NEAR * np.minimum(sizes, sizes[at])))
            free[near] = False
            group += near.tolist()
        groups.append(group)
    return groups
