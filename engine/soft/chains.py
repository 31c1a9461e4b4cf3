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

from ..maths import TINY, dot, gather, greatest, length, rows_where, unit
from ..values import Array
from .stock import Links
from .tridiagonal import Tridiagonal

# The second system is needed from where a node would be thrown all the way to the line of its
# neighbours. Under this share of that way, it is spared.
GENTLE = 0.25

# An elastic link at its limit still gives this share of what its nodes' inertia does, so that a
# taut rope has a definite tension.
SPENT = 1e-5

# It counts as being there from this share of its limit, as its neighbours may yet stretch it.
ALMOST = 0.995


class Chains:
    """R nodes of ropes, end to end. A torn link, and the gap between two ropes, is *dead*."""

    def __init__(
        self, links: Links, rows: Array, ends: Array, weight: Array, substep: float, substeps: int
    ) -> None:
        """Solves the links at `rows`. `ends` is (2, E) for all, and `weight` (V,) in 1/kg."""
        self.rows = rows = rows[weight.take(ends[:, rows]).any(axis=0)]
        self._nodes = np.unique(gather(ends, rows))
        self._places = self._nodes.searchsorted(ends[0].take(rows))
        self._own_weight, self._square = weight.take(self._nodes), substep * substep
        self._alive = self._spread(np.ones(len(rows)), 0)
        self._rest = self._spread(links.rest.take(rows), 1)
        self._give = self._spread(links.compliance.take(rows) / self._square, 1)
        self._longest = self._spread(links.longest.take(rows), np.inf)
        self._bearable = self._spread(links.strength.take(rows) * self._square * substeps, np.inf)
        self._limited = bool(np.isfinite(self._longest).any())
        self._frail = bool(np.isfinite(self._bearable).any())
        dead = rows_where(np.concatenate([[0], self._alive, [0]]) == 0)
        count, reach = len(self._nodes), int(np.diff(dead).max())  # nodes in the longest piece
        self._tensions = Tridiagonal(len(self._alive), 1, reach - 1)
        self._moves = Tridiagonal(count, 3, reach)
        self._springs, self._tugs = np.zeros(count + 1), np.zeros((3, count + 1))
        self._count = len(weight)
        self._weigh(self._own_weight)
        self._cells = np.arange(3)[:, None] * len(weight) + self._nodes

    def begin(self, position: Array) -> None:
        self._spans = np.diff(gather(position, self._nodes))
        self._sum = np.zeros(len(self._alive))

    def tugs(self, tension: Array) -> Array:
        """(V,) kg m: the net pull on each node times h², if its `rows` had this `tension`."""
        tugs = np.zeros(self._count)
        pull = unit(self._spans) * self._spread(tension * self._square, 0)
        tugs[self._nodes[1:-1]] = length(np.diff(pull)) * self._alive[:-1] * self._alive[1:]
        return tugs

    def take_ballast(self, share: Array) -> None:
        """For this tick, multiply the nodes' inverse masses by `share`, (V,)."""
        self._weigh(self._own_weight * share.take(self._nodes))

    def solve(self, moved: Array) -> None:
        own = moved.take(self._cells).astype(np.float64)
        span = self._spans + (own[:, 1:] - own[:, :-1])
        size = length(span) + TINY
        pull, stretched = self._pulls(span, size)
        while (
            self._frail and greatest(load := self._alive * (self._sum + pull) / self._bearable) > 1
        ):
            self._snap(int(load.argmax()))
            pull, stretched = self._pulls(span, size)
        self._sum += pull
        # A slack link only keeps its own two nodes apart, so that a rope buckles and is no strut.
        slack = (pull == 0) * self._alive * self._slackness * (1 - self._rest / size)
        spring = pull / stretched
        moved.put(self._cells, own + self._dealt(spring, span * (spring + slack)))

    def pulls(self) -> Array:
        """N: the sum over this tick's sub-steps, for each of `rows`."""
        return self._sum.take(self._places) / self._square

    def _pulls(self, span: Array, size: Array) -> tuple[Array, Array]:
        """Each link's tension times h², and the length that it has under that."""
        direction = span * (self._alive / size)
        coupling = self._weight[1:-1] * dot(direction[:, :-1], direction[:, 1:])
        rest, give = self._rest, self._give
        pull = self._solved(coupling, size - rest, give)
        if self._limited and (spent := size > ALMOST * self._longest).any():
            give = np.where(spent, np.minimum(give, SPENT * self._pair_weight), give)
            rest = np.where(spent, self._longest, rest)
            # It pulls no less than its spring does, or it would never shorten again.
            pull = np.maximum(self._solved(coupling, size - rest, give), pull * spent)
        return pull, rest + pull * give

    def _solved(self, coupling: Array, excess: Array, give: Array) -> Array:
        system, scale = self._tensions, self._alive / (self._pair_weight + give)
        np.multiply(coupling, scale[1:], system.lower)
        np.multiply(coupling, scale[:-1], system.upper)
        np.multiply(excess, scale, system.right[0])
        return np.asarray(np.maximum(system.solve()[0], 0))

    def _dealt(self, spring: Array, tug: Array) -> Array:
        """(3, R) m: how far the nodes go, if each link's `tug` shrinks by `spring` as they do."""
        system, springs, tugs = self._moves, self._springs, self._tugs
        tugs[:, 1:-1] = tug
        force = tugs[:, 1:] - tugs[:, :-1]
        if greatest(spring * self._pair_weight) < GENTLE:
            return np.asarray(force * self._weight)
        springs[1:-1] = spring
        scale = self._weight / (1 + self._weight * (springs[:-1] + springs[1:]))
        np.multiply(spring, scale[1:], system.lower)
        np.multiply(spring, scale[:-1], system.upper)
        np.multiply(force, scale, system.right)
        return system.solve()

    def _weigh(self, weight: Array) -> None:
        self._weight, self._pair_weight = weight, weight[:-1] + weight[1:]
        self._slackness = 1 / (2 * self._pair_weight + self._give)

    def _snap(self, link: int) -> None:
        """It has borne all that it can in one tick. The system tears it when the tick ends."""
        self._alive[link], self._sum[link] = 0, self._bearable[link] * (1 + 1e-9)

    def _spread(self, values: Array, dead: float) -> Array:
        result = np.full(max(len(self._nodes) - 1, 0), float(dead))
        result[self._places] = values
        return result
