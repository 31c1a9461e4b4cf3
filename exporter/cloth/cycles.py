"""Whether what holds a cloth, its pins and its object, comes round again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.values import Array

# A step from the last frame to the first passes for a usual one up to this many times the longest.
CLOSING_STEP = 1.5
# Points that creep are always near where they just were. A cycle takes them this many slacks away.
LEAST_SWING = 10


@dataclass(frozen=True)
class Cycle:
    """The rhythm of the action that moves a cloth, in the rows of its bake."""

    period: int
    start: int  # a row at which a game starts that action; it may lie outside the bake

    def wait(self, row: Array | int) -> Array:
        """Frames from `row` until the action is as it starts."""
        return np.mod(self.start - row, self.period)


def period_of(track: Array, slack: float) -> int | None:
    """The frames after which points, (F, N, 3), repeat their motion, if they do so at least twice.

    An artist may have copied a cycle's keys, or driven it by a sine: no action then says so.
    """
    for length in range(2, len(track) // 2 + 1):
        if longest(track[length] - track[0]) <= slack and repeats(track, length, slack):
            return length if longest(track[:length] - track[0]) > LEAST_SWING * slack else None
    return None


def stride_of(track: Array, period: int, slack: float) -> Array | None:
    """(3,): by how much all points, (F, N, 3), advance in every period, if they do."""
    if not track[period:].size:
        return None
    strides = track[period:] - track[:-period]
    stride: Array = strides.mean(axis=(0, 1), dtype=np.float64)
    return stride if longest(strides - stride) <= slack < longest(stride) else None


def repeats(track: Array, length: int, slack: float) -> bool:
    """Whether points, (F, N, 3), are back within `slack` metres after every `length` frames.

    With no frame to spare, the step from the last to the first must pass for one of the others.
    """
    if len(track) > length:
        return longest(track[length:] - track[:-length]) <= slack
    step = longest(np.diff(track, axis=0))
    return longest(track[0] - track[-1]) <= CLOSING_STEP * step + slack


def longest(offsets: Array) -> float:
    """The length of the longest of (..., 3) offsets; 0 of none."""
    return float(np.sqrt(np.einsum("...c,...c->...", offsets, offsets).max(initial=0)))
