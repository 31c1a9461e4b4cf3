"""Bending: a node is drawn towards the line through two neighbours, and they towards it.

After Kelager et al., "A Triangle Bending Constraint Model for Position-Based Dynamics" (2010). The
sag is linear in the three nodes, so it resists the least bend, and it keeps their momentum. All
bends are solved at once, each with its share of the nodes that several have.
"""

from __future__ import annotations

import numpy as np

from ..maths import TINY, einsum, gather
from ..values import Array
from .stock import Bends

F32 = np.float32


class Bending:
    def __init__(self, bends: Bends, nodes: Array, weight: Array, gain: float) -> None:
        """`nodes` is (3, B), in rows of `weight`. `gain` multiplies the stiffness."""
        self._nodes, count = nodes, len(weight)
        self._blend = np.array([bends.along - 1, np.ones(len(bends)), -bends.along])
        self._blend32 = self._blend.astype(F32)
        # No node is asked for more than one whole correction in all, so none overshoots.
        crowd = np.bincount(nodes.ravel(), np.abs(self._blend).ravel(), count).take(nodes)
        response = self._blend * weight.take(nodes)
        self._shares = (response / (np.abs(response * crowd).sum(axis=0) + TINY)).astype(F32)
        self._stiffness = np.minimum(bends.stiffness * gain, 1).astype(F32)
        self._rest, self._most = bends.rest.astype(F32), bends.most.astype(F32)
        self._linear = not (bends.rest > 1e-7).any() and np.isinf(bends.most).all()
        self._cells = (np.arange(3)[:, None, None] * count + nodes).ravel()

    def begin(self, position: Array) -> None:
        self._sags = einsum("ikn,kn->in", gather(position, self._nodes), self._blend).astype(F32)

    def solve(self, moved: Array) -> None:
        sag = einsum("ikn,kn->in", gather(moved, self._nodes), self._blend32)
        sag += self._sags
        if self._linear:
            sag *= self._stiffness
        else:
            size = np.sqrt(einsum("in,in->n", sag, sag))
            sag /= size + F32(TINY)
            sag *= np.maximum((size - self._rest) * self._stiffness, size - self._most)
        change = np.bincount(self._cells, (sag[:, None] * self._shares).ravel(), moved.size)
        moved -= change.astype(F32).reshape(moved.shape)
