"""The solver's inner loop: projected Gauss-Seidel, a colour at a time."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..maths import rows_where
from ..values import Array
from .coloring import OVERFLOW
from .rows import Rows

_FLOOR = np.float32(1e-18)  # under every real impulse, yet float32 still holds its square


class _Batch(NamedTuple):
    """One colour. Nearly all of a tick's NumPy calls are made on these, so views are made once."""

    jacobian: Array
    index: Array
    step: Array
    before: Array  # the impulses that the bodies have been given
    after: Array  # those that they should get
    normal: Array  # the two halves of `after`
    friction: Array
    shared: bool


class Sweeper:
    def __init__(self, rows: Rows) -> None:
        self._step = rows.step
        self._before, self._after = np.empty((2, *rows.step.shape), np.float32)
        count, colors = len(rows.gaps), rows.colors
        bounds = [0, *(rows_where(colors[1:] != colors[:-1]) + 1).tolist(), len(colors)]
        self._batches = [
            _Batch(
                jacobian=np.ascontiguousarray(rows.jacobian[..., start:end]),
                index=np.ascontiguousarray(rows.index[:, start:end]),
                step=rows.step[:, start:end],
                before=self._before[:, start:end],
                after=self._after[:, start:end],
                normal=self._after[:count, start:end],
                friction=self._after[count:, start:end],
                shared=colors[start] == OVERFLOW,
            )
            for start, end in pairwise(bounds)
        ]

    def sweep(self, velocities: Array, impulses: Array, error: Array, times: int = 1) -> None:
        """Drive each row's J `velocities` + `error` toward zero, as far as its limits let it.

        `velocities`, (6, slots), must already hold the effect of `impulses`, (R, M). Both are
        updated in place.
        """
        flat, offset = velocities.reshape(-1), self._step * error
        for _ in range(times):
            self._before[...] = impulses
            np.subtract(impulses, offset, out=self._after)
            for jacobian, index, step, before, after, normal, friction, shared in self._batches:
                own = flat.take(index, mode="wrap")  # "wrap" spares the check of bounds
                correction = np.einsum("rcm,cm->rm", jacobian, own)
                correction *= step
                after -= correction
                np.maximum(normal, _FLOOR, out=normal)
                limit = np.add.reduce(normal)
                friction *= limit / np.maximum(np.sqrt(np.add.reduce(friction * friction)), limit)
                change = np.einsum("rcm,rm->cm", jacobian, after - before)
                if shared:
                    np.add.at(flat, index.reshape(-1), change.reshape(-1))
                else:
                    own += change
                    flat[index] = own
            impulses[...] = self._after
