"""Keyframed motion, as a definition. animation.py plays it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import values
from .array_values import finite_array


class Keyframes:
    """Poses of a body's origin in the world, at K `times`: seconds since the body was added.

    Between two keys the origin moves in a straight line, and the body turns evenly the short way
    round. It holds the first pose before the first key. After the last it holds that one, or with
    `loop` starts again from the first.

    The body follows the keys while it is kinematic. At each time in `handovers` it changes from
    kinematic to dynamic, keeping its velocity, or back. They happen once, even in a loop.
    """

    def __init__(
        self,
        times: ArrayLike,
        positions: ArrayLike,
        rotations: ArrayLike,
        *,
        loop: bool = False,
        handovers: Iterable[float] = (),
    ) -> None:
        self.times = _frozen("times", times)  # (K,) s
        if self.times.ndim != 1 or not len(self.times):
            raise ValueError("keyframes need a list of at least one time")
        if (np.diff(self.times) <= 0).any():
            raise ValueError("the times of keyframes must increase")
        self.positions = _frozen("positions", positions)  # (K, 3) m
        self.rotations = _frozen("rotations", rotations)  # (K, 4): x, y, z, w
        count = len(self.times)
        if self.positions.shape != (count, 3) or self.rotations.shape != (count, 4):
            raise ValueError(
                f"{count} keyframes need positions of the shape ({count}, 3) and rotations of"
                f" ({count}, 4), not {self.positions.shape} and {self.rotations.shape}"
            )
        if (np.abs(self.rotations).max(axis=1) < 1e-6).any():
            raise ValueError("the rotations of keyframes must be quaternions that are not zero")
        self.loop = bool(loop)
        self.handovers = tuple(values.positive("a handover's time", time) for time in handovers)
        if any(later <= earlier for earlier, later in pairwise(self.handovers)):
            raise ValueError("the times of handovers must increase")

    def _value(self) -> tuple[object, ...]:
        arrays = self.times, self.positions, self.rotations
        return *[array.tobytes() for array in arrays], self.loop, self.handovers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyframes) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def __repr__(self) -> str:
        return f"Keyframes(<{len(self.times)} keys>)"


def _frozen(what: str, given: ArrayLike) -> NDArray[np.float32]:
    """A read-only float32 copy: the precision in which Blender holds poses."""
    numbers = finite_array(f"the {what} of keyframes", given)
    result: NDArray[np.float32] = np.array(numbers, np.float32, order="C")
    result += np.float32(0)  # no -0.0, so that equal values have equal bytes
    result.flags.writeable = False
    return result
