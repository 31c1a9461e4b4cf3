"""Stand-ins for the bodies that particles are pinned to or touch.

Particles make their sub-steps before the bodies make their tick. Meanwhile a proxy flies as its
body would under this tick's loads, with nothing else in the way, and yields to the particles. At
the end the body is given what its proxy got.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..bodies import LEVI_CIVITA
from ..dynamics.movers import Movers
from ..dynamics.runaways import capped
from ..maths import EYE, cross, dot, einsum, gather, rows_where
from ..values import Array

if TYPE_CHECKING:
    from ..simulation import Simulation

_HALF, _ONE = np.array(0.5), np.array(1.0)  # a call takes twice as long with a plain number


class Proxies:
    """n bodies of any motion, during one tick. Each has a *slot*."""

    def __init__(self, simulation: Simulation, rows: Array, substeps: int) -> None:
        """`rows` may name a body any number of times."""
        bodies = simulation.bodies
        self.rows = rows = np.unique(rows)
        self.substep = simulation.tick_length / substeps  # s
        self.share = 0.0  # of the tick that has passed
        self.dynamic = bodies.dynamic.take(rows)
        self.center = gather(bodies.center, rows)  # (3, n) m, as the tick begins
        self.spin = gather(bodies.spin, rows)  # (3, n) rad/s, likewise
        self.shift = np.zeros((6, len(rows)))  # m and rad, since then
        self._stride = np.concatenate([gather(bodies.velocity, rows), self.spin]) * self.substep
        self._simulation, self._substeps, self._done = simulation, substeps, 0
        self._impulse = np.zeros((6, len(rows)))  # N s and N m s, so far
        self._moment = np.zeros((6, len(rows)))  # the sum of that over the sub-steps

        self.inverse_mass = np.zeros((6, 6, len(rows)))
        self._fall = np.zeros((6, len(rows)))  # by which each stride is longer than the last
        if self.dynamic.any():
            bodies.heft[rows] = 1  # as for any load
            movers = Movers.gather(bodies, rows, np.array(simulation.settings.gravity))
            linear, angular = movers.linear_weight[:, :-1], movers.angular_weight[..., :-1]
            self.inverse_mass[:3, :3] = EYE[:, :, None] * (linear * linear)
            self.inverse_mass[3:, 3:] = einsum("ikn,jkn->ijn", angular, angular)
            self._fall[:3] = movers.acceleration[:, :-1]
            if simulation.systems.loads:
                self._fall += self._forced()
            self._fall *= self.substep * self.substep

    def _forced(self) -> Array:
        """(6, n): the acceleration by water, wind, a character's weight and the like."""
        simulation, loads = self._simulation, self._simulation.systems.loads
        rows = np.concatenate([each.rows for each in loads])
        slots = np.minimum(self.rows.searchsorted(rows), len(self.rows) - 1)
        wrenches = np.hstack([each.wrench for each in loads]) * (self.rows.take(slots) == rows)
        wrench = np.bincount(self.cells_of(slots), wrenches.ravel(), self.shift.size).reshape(6, -1)
        gained = einsum("ijn,jn->in", self.inverse_mass, wrench) * simulation.tick_length
        return np.asarray(capped(gained, simulation.settings) / simulation.tick_length)

    def advance(self) -> None:
        """Begin the next sub-step."""
        self._done += 1
        self.share = self._done / self._substeps
        self._stride += self._fall
        self.shift += self._stride
        self._moment += self._impulse

    def push(self, impulse: Array) -> None:
        """Deal `impulse`, (6, n), as at the start of this sub-step."""
        gained = einsum("ijn,jn->in", self.inverse_mass, impulse) * self.substep
        self._impulse += impulse
        self._stride += gained
        self.shift += gained

    def cells_of(self, slots: Array) -> Array:
        """What `push_at` needs to know of p points' slots."""
        return (np.arange(6)[:, None] * len(self.rows) + slots).ravel()

    def push_at(self, cells: Array, impulses: Array) -> None:
        """Deal the sum of `impulses`, (6, p), in each slot."""
        self.push(np.bincount(cells, impulses.ravel(), self.shift.size).reshape(6, -1))

    def hand_over(self, slots: Array) -> Array:
        """The wrench, (6, m), for the bodies in `slots`, which must be dynamic and awake.

        A steady wrench would give a body its proxy's velocity, but not its place: a rope that snaps
        taut early in the tick stops its load sooner. So a part is dealt now, as a blow. Impulses j
        at the times t move a mass as far as a blow of 2 sum(j (T - t)) / T - sum(j) and a steady
        rest do.
        """
        simulation, impulse = self._simulation, gather(self._impulse, slots)
        blow = (2 * gather(self._moment, slots) + impulse) / self._substeps - impulse
        gained = einsum("ijn,jn->in", gather(self.inverse_mass, slots), blow)
        simulation.bodies.velocity[:, self.rows.take(slots)] += gained[:3]
        simulation.bodies.spin[:, self.rows.take(slots)] += gained[3:]
        return np.asarray((impulse - blow) / simulation.tick_length)

    def pushed(self) -> Array:
        """The slots of the dynamic bodies that have been pushed."""
        return rows_where(self.dynamic & self._impulse.any(axis=0))


class Grips:
    """p points of contact on proxies. Their levers stay as the tick began."""

    def __init__(self, proxies: Proxies, bodies: Array, points: Array) -> None:
        """`points`, (3, p), are in the world as the tick begins, each on one of `bodies`."""
        self._proxies = proxies
        self.slots = slots = proxies.rows.searchsorted(bodies)
        arm = points - gather(proxies.center, slots)
        self._jacobian = np.empty((3, 6, len(slots)))
        self._jacobian[:, :3] = EYE[:, :, None]
        self._jacobian[:, 3:] = cross(EYE[:, :, None], arm[:, None])
        self._cells = proxies.cells_of(slots)

    def mobility(self) -> Array:
        """(3, 3, p) 1/kg: the velocity that an impulse at each point gives it."""
        inverse_mass = gather(self._proxies.inverse_mass, self.slots)
        response = einsum("jkn,lkn->jln", inverse_mass, self._jacobian)
        return einsum("ijn,jln->iln", self._jacobian, response)

    def moved(self) -> Array:
        """(3, p) m since the tick began."""
        return einsum("ijn,jn->in", self._jacobian, gather(self._proxies.shift, self.slots))

    def push(self, impulse: Array) -> None:
        """Deal the proxies `impulse`, (3, p) N s, at these points."""
        self._proxies.push_at(self._cells, einsum("ijn,in->jn", self._jacobian, impulse))


class Rivets:
    """p points that are fixed in proxies.

    Unlike a grip's, a rivet's lever turns with its body during the tick. Under a steady pull, an
    old lever would wind the body up.
    """

    def __init__(self, proxies: Proxies, bodies: Array, points: Array) -> None:
        self._proxies, self._slots = proxies, proxies.rows.searchsorted(bodies)
        self._first = self._arm = points - gather(proxies.center, self._slots)
        self._cells, self._doubled = proxies.cells_of(self._slots), 2 * self._first

    def moved(self) -> Array:
        """(3, p) m since the tick began. It turns the levers by Cayley's formula."""
        shift = gather(self._proxies.shift, self._slots)
        half = shift[3:] * _HALF
        turning = einsum("ijk,jn->ikn", LEVI_CIVITA, half)
        tangent = einsum("ikn,kn->in", turning, self._doubled)
        swing: Array = tangent + einsum("ikn,kn->in", turning, tangent)
        swing /= _ONE + dot(half, half)
        self._arm = self._first + swing
        return np.asarray(shift[:3] + swing)

    def push(self, impulse: Array) -> None:
        torque = einsum("ijk,jn,kn->in", LEVI_CIVITA, self._arm, impulse)
        self._proxies.push_at(self._cells, np.concatenate([impulse, torque]))
