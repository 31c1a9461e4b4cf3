"""Bending: a node is drawn towards the line through two neighbours, and they towards it.

After Kelager et al., "A Triangle Bending Constraint Model for Position-Based Dynamics" (2010). The
sag is linear in the three nodes, so it resists the least bend, and it keeps their momentum. All
bends are solved at once, each with its share of the nodes that several have.
"""

from __future__ import annotations

import math

import numpy as np

from ..maths import TINY, einsum, gather, length, rows_where
from ..values import Array
from .stock import CLOTH, Bends, Stock

F32 = np.float32

# Bends cost cloth more than its links do. Limp ones are solved in every n-th sub-step only, n times
# as hard. That is stable while their stiffness times n² is under 4, and this leaves a margin.
STABLE = 3.3
LONGEST_INTERVAL = 8


def bendings_of(stock: Stock, weight: Array, pace: float, substeps: int) -> list[Bending]:
    """`pace` is the sub-step over the one for which stiffnesses are given."""
    bends, whole = stock.bends, stock.whole_bends()
    sheet = (stock.softs.kind.take(bends.owner) == CLOTH) & np.isinf(bends.most)
    result = []
    for chosen, interval in (whole & sheet, LONGEST_INTERVAL), (whole & ~sheet, 1):
        if len(own := bends.take(rows_where(chosen))):
            own.stiffness = np.minimum(own.stiffness * (pace * pace), 1)
            interval = min(interval, int(math.sqrt(STABLE / (own.stiffness.max() + TINY))))
            turns = math.ceil(substeps / interval)
            own.stiffness *= substeps / turns
            # Evenly spread and alike in each tick, or what is at rest would seem to move.
            due = {int((turn + 0.5) * substeps / turns) for turn in range(turns)}
            result.append(Bending(stock, own, weight, due))
    return result


class Bending:
    def __init__(self, stock: Stock, bends: Bends, weight: Array, due: set[int]) -> None:
        self.due = due  # the sub-steps of a tick in which to solve it
        self._nodes = nodes = stock.node_rows(bends.owner, bends.nodes)
        self._origins = stock.nodes.owner.searchsorted(stock.nodes.owner)
        blend = np.array([bends.along - 1, np.ones(len(bends)), -bends.along])
        # No node is asked for more than one whole correction in all, so none overshoots.
        crowd = np.bincount(nodes.ravel(), np.abs(blend).ravel(), len(weight)).take(nodes)
        response = blend * weight.take(nodes)
        self._shares = (response / (np.abs(response * crowd).sum(axis=0) + TINY)).astype(F32)
        self._blend, self._rest, self._most = (
            a.astype(F32) for a in (blend, bends.rest, bends.most)
        )
        self._stiffness = bends.stiffness.astype(F32)
        self._linear = not (bends.rest > 1e-7).any() and np.isinf(bends.most).all()
        self._cells = (np.arange(3)[:, None, None] * len(weight) + nodes).ravel()

    def begin(self, position: Array) -> None:
        self._start = (position - gather(position, self._origins)).astype(F32)

    def solve(self, moved: Array) -> None:
        sag = einsum("ikn,kn->in", gather(self._start + moved, self._nodes), self._blend)
        if self._linear:
            sag *= self._stiffness
        else:
            size = length(sag)
            sag /= size + F32(TINY)
            sag *= np.maximum((size - self._rest) * self._stiffness, size - self._most)
        change = np.bincount(self._cells, (sag[:, None] * self._shares).ravel(), moved.size)
        moved -= change.astype(F32).reshape(moved.shape)
