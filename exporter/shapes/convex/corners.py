"""Choosing the few corners that best stand for a convex body.

A hull on some of the corners falls short of the body, in each direction, by the least gap that any
of them leaves there. So given a table of gaps, (corners, directions), the task is to choose rows
whose column-wise minimum is small everywhere, and no hull need be built on the way.
"""

from __future__ import annotations

import numpy as np

from ....engine.values import Array
from .optima import TIE, first_least

# The worst gap alone gives no slope to follow, so exchanges lower the sum of the gaps to the
# power of two to this: the sixteenth.
SQUARINGS = 4
MAX_PASSES = 3  # more would only exploit the directions that the table lacks
LEAST_GAIN = 0.97  # of that sum, by a pass that is worth another


def exchanged(gaps: Array, chosen: list[int], pinned: int, on_base: Array) -> list[int]:
    """`chosen`, with corners swapped for better ones; the first `pinned` only for some `on_base`.

    A pass prices every swap at once, as in FastPAM (Schubert and Rousseeuw, 2019), and then makes
    each corner's best swap if it still pays.
    """
    chosen, worst = list(chosen), gaps[chosen].min(axis=0).max()
    if worst <= 0:
        return chosen
    # Far gaps are capped, and near ones lifted, to keep their powers in float32's quick range.
    costs = np.clip(gaps / worst, 0.05, 10).astype(np.float32)
    for _ in range(SQUARINGS):
        costs *= costs
    for _ in range(MAX_PASSES):
        rows = costs[chosen]
        owners, least, runners_up = _two_least(rows)
        with_added = np.minimum(costs, least)
        cells = (owners[:, None] == np.arange(len(chosen))).astype(np.float32)
        totals = (
            with_added.sum(axis=1)[:, None] + (np.minimum(costs, runners_up) - with_added) @ cells
        )
        totals[~on_base, :pinned] = np.inf
        total = before = least.sum()
        for place in np.argsort(totals.min(axis=0), kind="stable"):
            if totals[:, place].min() >= before * (1 - TIE):
                break
            corner = first_least(totals[:, place])
            rows[place] = costs[corner]
            if (after := rows.min(axis=0).sum()) < total * (1 - TIE):
                chosen[place], total = corner, after
            rows[place] = costs[chosen[place]]
        if total > LEAST_GAIN * before:
            break
    return chosen


def _two_least(rows: Array) -> tuple[Array, Array, Array]:
    """For each column: the row of its least value, that value, and the next."""
    owners, columns = rows.argmin(axis=0), np.arange(rows.shape[1])
    others = rows.copy()
    others[owners, columns] = np.inf
    return owners, rows[owners, columns], others.min(axis=0)
