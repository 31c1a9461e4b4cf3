"""Pins: a pinned node follows its body, and pulls on it.

Each of a body's pins borrows a share of its mass (Tonge et al., "Mass Splitting", 2012). The links
see one heavy node. Whatever they move it by, the borrowed mass takes back to the body's proxy.
"""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies, inverse_factor
from ..maths import TINY, cross, einsum, gather, length, rotate, rows_where
from ..values import Array
from .proxies import Proxies, Rivets
from .stock import Pins, Stock

# A body does not quite go as its proxy, for it also meets other bodies. Its pins make up this share
# of the difference in each tick: more would fling it back, and less would let it sag under a load.
CATCH_UP = 0.5
CAUGHT_UP = 1e-6  # m

# A pin that is this far (m) from where it was expected has been put elsewhere, not moved there.
JUMP = 0.5


def places_of(pins: Pins, bodies: Bodies) -> Array:
    """(3, p) m: where the pins are now."""
    places, held = pins.aim.copy(), rows_where(pins.body >= 0)
    body = pins.body.take(held)
    arm = rotate(gather(bodies.axes, body), gather(pins.arm, held))
    places[:, held] = gather(bodies.center, body) + arm
    return places


def follow_jumps(stock: Stock, bodies: Bodies, length_scale: float) -> None:
    """Take along each soft body whose pins have all jumped, such as a respawned player's cape."""
    pins, count = stock.pins, len(stock.softs)
    lag = places_of(pins, bodies) - pins.aim
    jumped = length(lag) > JUMP * length_scale
    if jumped.any():
        everyone = np.bincount(pins.owner, ~jumped, count) == 0
        share = everyone / np.maximum(np.bincount(pins.owner, minlength=count), 1)
        shift = np.array([np.bincount(pins.owner, axis, count) for axis in lag]) * share
        stock.nodes.position += stock.by_node(shift)
        pins.aim += gather(shift, pins.owner)


class Pinning:
    """The pins on bodies. Those on the world need only their nodes' `weight` of zero."""

    def __init__(self, stock: Stock, bodies: Bodies) -> None:
        self.rows = rows_where(stock.pins.body >= 0)
        self._pins = pins = stock.pins.take(self.rows)
        self.bodies, self._nodes = pins.body, stock.pinned().take(self.rows)
        self._cells = np.arange(3)[:, None] * len(stock.nodes) + self._nodes
        self._dynamic = bodies.dynamic.take(pins.body)
        self._pulls = bool(self._dynamic.any())

        self.weight = 1 / stock.nodes.mass  # (V,) 1/kg
        own, borrowed = self.weight.take(self._nodes), _mobility(pins, bodies) * self._dynamic
        self._kept = borrowed / (own + borrowed)  # the node's own share of the whole mass
        self._borrowed = self._dynamic / (borrowed + TINY)  # kg
        self.weight[stock.pinned()] = 0
        self.weight[self._nodes] = own * self._kept

    def is_outdated(self, bodies: Bodies) -> bool:
        """Whether a body has been handed over to its keyframes, or back."""
        return bool((bodies.dynamic.take(self.bodies) != self._dynamic).any())

    def is_needed(self, bodies: Bodies, aim: Array) -> bool:
        """Not while its bodies stand still and cannot be pulled, and its nodes have caught up."""
        if self._pulls or bodies.awake.take(self.bodies).any():
            return True
        return bool(
            len(self.rows) and np.abs(places_of(self._pins, bodies) - aim).max() > CAUGHT_UP
        )

    def begin(
        self, proxies: Proxies, bodies: Bodies, position: Array, aim: Array, jump: float
    ) -> None:
        """`aim` is (3, p), for its `rows`."""
        self._proxies, self._origin = proxies, gather(position, self._nodes)
        places = places_of(self._pins, bodies)
        self._rivets, self._start = Rivets(proxies, self.bodies, places), aim - self._origin
        self._force = self._borrowed / proxies.substep  # N s for each metre that it is dragged
        lag = places - aim
        self._lag = lag * np.minimum(CATCH_UP, CATCH_UP * jump / (length(lag) + TINY))

    def lead(self, moved: Array) -> None:
        """Before the links: join each node and its borrowed mass."""
        self._target = target = self._aimed()
        moved.put(self._cells, target + (gather(moved, self._nodes) - target) * self._kept)

    def pull(self, moved: Array) -> None:
        """After them."""
        if self._pulls:
            dragged = gather(moved, self._nodes) - self._target
            self._rivets.push(dragged * self._force)

    def aims(self) -> Array:
        """(3, p) m: where the tick leaves them."""
        return np.asarray(self._origin + self._aimed())

    def _aimed(self) -> Array:
        return np.asarray(self._start + self._rivets.moved() + self._lag * self._proxies.share)


def _mobility(pins: Pins, bodies: Bodies) -> Array:
    """(p,) 1/kg: at least the speed that a unit impulse on each pin of its body gives this one."""
    turns = np.tile(gather(bodies.free[3:], pins.body).any(axis=0), (3, 1))
    factor = inverse_factor(gather(bodies.inertia, pins.body), turns)
    lever = cross(factor, pins.arm[:, None])
    alone = 1 / bodies.mass.take(pins.body) + einsum("ijn,ijn->n", lever, lever)
    return np.asarray(alone * np.bincount(pins.body).take(pins.body))
