"""The solver's inner loop: projected Gauss-Seidel, a colour at a time.

Most of a tick's NumPy calls are made here, and a call on contiguous arrays of one shape costs a
third of any other. So values for each row are *packed*: flat, with one (R, m) block a colour.
"""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..maths import einsum, rows_where
from ..values import Array
from .coloring import OVERFLOW
from .rows import Rows
from .steps import friction_groups

_FLOOR = 1e-18  # under every real impulse, yet float32 still holds its square
NO_LOAD = 1e-15  # an impulse up to this counts as none

# From this many manifolds on, `np.add.at` is quicker than adding and assigning.
_MANY = 96


class _Batch(NamedTuple):
    """One colour's share of the sweeper's arrays."""

    jacobian: Array  # (R, 12, m)
    places: Array  # (12, m)
    step: Array  # (R, m), as are the next three
    measured: Array
    before: Array
    after: Array
    normal: Array  # the first K rows of `after`
    frictions: list[Array]  # and its groups of friction rows, or all of them as one
    mates: Array | None  # (F, F), for the latter: 1 where two rows are of one group
    columns: Array  # (F, m), for the latter too: each row's manifold. To index beats to broadcast
    floor: Array  # (K, m)
    flat_places: Array | None  # where the changes are added up, not assigned


@cache
def _mates(count: int, height: int) -> Array:
    mates = np.zeros((height, height), np.float32)
    for group in friction_groups(count, height):
        mates[group, group] = 1
    return mates[count:, count:].copy()


@cache
def _columns(height: int, width: int) -> Array:
    return np.tile(np.arange(width), (height, 1))


class Sweeper:
    def __init__(self, rows: Rows) -> None:
        height, width = rows.step.shape
        count, colors = len(rows.gaps), rows.colors
        bounds = [0, *(rows_where(colors[1:] != colors[:-1]) + 1).tolist(), width]
        places = np.arange(height * width).reshape(height, width)
        self._shape = height, width
        self._order = np.concatenate([places[:, a:b] for a, b in pairwise(bounds)], axis=None)
        self._values = np.empty((4, height * width), np.float32)
        self._step, self.measured, self._before, self._after = self._values
        self._step[:] = self.pack(rows.step)
        floor = np.full(count * width, _FLOOR, np.float32)
        groups, self._batches = friction_groups(count, height), []
        mates = _mates(count, height) if len(groups) > 1 else None
        for start, end in pairwise(bounds):
            block = self._values[:, height * start : height * end].reshape(4, height, -1)
            after, places = block[3], rows.index[:, start:end].copy()
            # A small one is quicker contiguous. A single column would then be summed by SIMD.
            jacobian = rows.jacobian[..., start:end]
            # Few manifolds are limited quicker all at once, though that takes more arithmetic.
            at_once = mates is not None and end - start < _MANY
            batch = _Batch(
                jacobian.copy() if 1 < end - start < _MANY else jacobian,
                places,
                block[0],
                block[1],
                block[2],
                after,
                after[:count],
                [after[count:]] if at_once else [after[group] for group in groups],
                mates if at_once else None,
                _columns(height - count, end - start if at_once else 0),
                floor[count * start : count * end].reshape(count, -1),
                places.ravel() if end - start >= _MANY or colors[start] == OVERFLOW else None,
            )
            self._batches.append(batch)

    def corrected(self, speed: float) -> bool:
        """Whether the last sweep changed any row by more than `speed` (m/s)."""
        return bool(np.count_nonzero(np.abs(self._after - self._before) > self._step * speed))

    def shorten_steps(self, divisor: float) -> None:
        self._step /= np.float32(divisor)

    def pack(self, values: Array) -> Array:
        return values.take(self._order, mode="wrap")  # "wrap" spares the check of bounds

    def unpack(self, packed: Array) -> Array:
        values = np.empty(self._shape, np.float32)
        values.reshape(-1)[self._order] = packed
        return values

    def sweep(self, velocities: Array, impulses: Array, error: Array) -> Array:
        """Drive each row's J `velocities` + `error` toward zero, as far as its limits let it.

        `velocities`, flat, hold the effect of `impulses` and are updated in place. Returns the new
        impulses, and leaves in `measured` the J `velocities` that each row met.
        """
        self._before[:] = impulses
        np.subtract(impulses, self._step * error, out=self._after)
        total, maximum, sqrt = np.add.reduce, np.maximum, np.sqrt
        for batch in self._batches:
            jacobian, index, step, measured, before, after, normal = batch[:7]
            frictions, mates, columns, floor, flat = batch[7:]
            own = velocities.take(index, mode="wrap")
            after -= einsum("rcm,cm->rm", jacobian, own, out=measured) * step
            maximum(normal, floor, out=normal)
            limit = total(normal) if len(normal) > 1 else normal[0]
            limit = limit if mates is None else limit[columns]
            for friction in frictions:
                squares = friction * friction
                squares = total(squares) if mates is None else einsum("rs,sm->rm", mates, squares)
                friction *= limit / maximum(sqrt(squares), limit)
            change = einsum("rcm,rm->cm", jacobian, after - before)
            if flat is not None:
                np.add.at(velocities, flat, change.ravel())
            else:
                velocities[index] = own + change
        return self._after.copy()
