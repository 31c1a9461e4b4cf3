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
LEAST_SWAP = 0.995  # and by a swap that is worth trying

_NEVER = np.float32(np.inf)


def filled(gaps: Array, chosen: list[int], budget: int, noise: float) -> list[int]:
    """`chosen`, and again and again the corner that closes the worst gap, up to `budget`."""
    chosen, least = list(chosen), gaps[chosen].min(axis=0, initial=np.inf)
    while len(chosen) < budget and least[worst := (least >= least.max() - noise).argmax()] > noise:
        chosen.append(int((gaps[:, worst] <= gaps[:, worst].min() + noise).argmax()))
        np.minimum(least, gaps[chosen[-1]], out=least)
    return chosen


def exchanged(gaps: Array, chosen: list[int], pinned: int, on_base: Array) -> list[int]:
    """`chosen`, with corners swapped for better ones; the first `pinned` only for some `on_base`.

    A pass prices every swap at once, as in FastPAM (Schubert and Rousseeuw, 2019), and then makes
    the best in turn, for as long as they pay.
    """
    chosen, worst = list(chosen), gaps[chosen].min(axis=0).max()
    if worst <= 0:
        return chosen
    # Far gaps are capped, and near ones lifted, to keep their powers in float32's quick range.
    costs = gaps / worst
    np.minimum(np.maximum(costs, 0.05, out=costs), 10, out=costs)
    for _ in range(SQUARINGS):
        costs *= costs
    ones = np.ones(costs.shape[1], np.float32)  # a product sums quicker than `sum`
    for _ in range(MAX_PASSES):
        rows = costs[chosen]
        least = rows.min(axis=0)
        with_added = np.minimum(costs, least)
        losses = _losses(costs, rows, with_added)
        losses[~on_base, :pinned] = _NEVER
        total = before = least @ ones
        while True:
            totals = (with_added @ ones)[:, None] + losses
            corner, place = divmod(first_least(totals.ravel()), len(chosen))
            if totals[corner, place] >= LEAST_SWAP * total:
                break
            rows[place] = costs[corner]
            least = rows.min(axis=0)
            if (after := least @ ones) >= total * (1 - TIE):  # the losses are out of date
                break
            chosen[place], total = corner, after
            losses[corner] = losses[:, place] = _NEVER
            np.minimum(costs, least, out=with_added)
        if total > LEAST_GAIN * before:
            break
    return chosen


def _losses(costs: Array, rows: Array, with_added: Array) -> Array:
    """(corners, places): what it costs to give up each of `rows` once each corner is added."""
    owns = rows == rows.min(axis=0)
    cells = owns.astype(np.float32)
    cells *= cells.sum(axis=0) == 1  # where two tie, neither is missed
    falls = np.minimum(costs, np.where(owns, _NEVER, rows).min(axis=0))
    falls -= with_added
    result: Array = falls @ cells.T
    return result
