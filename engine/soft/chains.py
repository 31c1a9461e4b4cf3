"""The links of ropes, solved directly: sweeps would need as many turns as the load is heavier.

A sub-step solves two tridiagonal systems. The first gives the tensions that would bring all links
to their lengths if no link turned: (J W Jᵀ + c / h²) t = l - r, where t is a tension times h².

Dealt along the old directions, a great tension would throw a light node across the line of its
neighbours, further each time. So the second deals them along the new ones: (M + L) x = M x₀, where
the Laplacian L weighs each link by t / r. That is the geometric stiffness of Tournier et al.,
"Stable Constrained Dynamics" (2015), and it can only straighten a rope.
"""

from __future__ import annotations

import numpy as np

from ..maths import TINY, dot, gather, length, rows_where
from ..values import Array
from .stock import Links

# The share of its compliance that is left to an elastic link at its limit.
_SPENT = 1e-4


class Chains:
    """R nodes of ropes, end to end. A torn link, and the gap between two ropes, is *dead*."""

    def __init__(
        self, links: Links, rows: Array, ends: Array, weight: Array, substep: float, substeps: int
    ) -> None:
        """Solves the links at `rows`. `ends` is (2, E) for all, and `weight` (V,) in 1/kg."""
        self.rows = rows = rows[weight.take(ends[:, rows]).any(axis=0)]
        self._nodes = np.unique(gather(ends, rows))
        self._places = self._nodes.searchsorted(ends[0].take(rows))
        self._weight, self._square = weight.take(self._nodes), substep * substep
        self._alive = self._spread(np.ones(len(rows)), 0)
        self._rest = self._spread(links.rest.take(rows), 1)
        self._give = self._spread(links.compliance.take(rows) / self._square, 1)
        self._longest = self._spread(links.longest.take(rows), np.inf)
        self._bearable = self._spread(links.strength.take(rows) * self._square * substeps, np.inf)
        self._limited = bool(np.isfinite(self._longest).any())
        self._frail = bool(np.isfinite(self._bearable).any())
        self._pair_weight = self._weight[:-1] + self._weight[1:]
        dead = rows_where(np.concatenate([[0], self._alive, [0]]) == 0)
        self._reach = int(np.diff(dead).max())  # nodes in the longest piece

    def begin(self, position: Array) -> None:
        self._spans = np.diff(gather(position, self._nodes))
        self._sum = np.zeros(len(self._alive))

    def solve(self, moved: Array) -> None:
        own = gather(moved, self._nodes).astype(np.float64)
        span = self._spans + (own[:, 1:] - own[:, :-1])
        size = length(span) + TINY
        pull, stretched = self._pulls(span / size, size)
        while (
            self._frail
            and (overload := (self._sum + pull) / self._bearable * self._alive).max() > 1
        ):
            self._snap(int(overload.argmax()))
            pull, stretched = self._pulls(span / size, size)
        self._sum += pull

        # A slack link only keeps its own two nodes apart, so that a rope buckles and is no strut.
        slack = (pull == 0) * self._alive * (size - self._rest)
        spring = pull / stretched
        tug = span * (spring + slack / (size * (2 * self._pair_weight + self._give)))
        force = np.zeros(own.shape)
        force[:, :-1] = tug
        force[:, 1:] -= tug
        weight = self._weight
        lower, upper, diagonal = weight[1:] * spring, weight[:-1] * spring, np.ones(len(weight))
        diagonal[1:] += lower
        diagonal[:-1] += upper
        moved[:, self._nodes] = own + tridiagonal(
            lower, diagonal, upper, force * weight, self._reach
        )

    def pulls(self) -> Array:
        """N: the sum over this tick's sub-steps, for each of `rows`."""
        return self._sum.take(self._places) / self._square

    def _pulls(self, direction: Array, size: Array) -> tuple[Array, Array]:
        """Each link's tension times h², and the length that it has under that."""
        direction = direction * self._alive
        coupling = self._weight[1:-1] * dot(direction[:, :-1], direction[:, 1:])
        rest, give = self._rest, self._give
        pull = self._solved(coupling, size - rest, give)
        if self._limited and (spent := rest + pull * give > self._longest).any():
            rest, give = np.where(spent, self._longest, rest), np.where(spent, _SPENT * give, give)
            pull = self._solved(coupling, size - rest, give)
        return pull, rest + pull * give

    def _solved(self, coupling: Array, excess: Array, give: Array) -> Array:
        diagonal = self._pair_weight + give
        pull = tridiagonal(coupling, diagonal, coupling, excess * self._alive, self._reach - 1)
        return np.maximum(pull, 0)

    def _snap(self, link: int) -> None:
        """It has borne all that it can in one tick. The system tears it when the tick ends."""
        self._alive[link], self._sum[link] = 0, self._bearable[link] * (1 + 1e-9)

    def _spread(self, values: Array, dead: float) -> Array:
        result = np.full(max(len(self._nodes) - 1, 0), float(dead))
        result[self._places] = values
        return result


def tridiagonal(lower: Array, diagonal: Array, upper: Array, right: Array, reach: int) -> Array:
    """x, such that diagonal[i] x[i] - lower[i - 1] x[i - 1] - upper[i] x[i + 1] = right[..., i].

    By parallel cyclic reduction (Hockney and Jesshope, 1981): each round rids every equation of its
    neighbours and brings in theirs, twice as far off. No run of coupled ones is longer than `reach`.
    """
    diagonal, right, gap = diagonal.copy(), right.copy(), 1
    while gap < reach:
        below, above = lower / diagonal[:-gap], upper / diagonal[gap:]
        diagonal[gap:] -= below * upper
        diagonal[:-gap] -= above * lower
        from_below, from_above = below * right[..., :-gap], above * right[..., gap:]
        right[..., gap:] += from_below
        right[..., :-gap] += from_above
        lower, upper = below[gap:] * lower[:-gap], above[:-gap] * upper[gap:]
        gap *= 2
    return np.asarray(right / diagonal)
