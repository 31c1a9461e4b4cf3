"""Makes loads of the forces of air and fields: stable however light a body, and letting it sleep.

A body may sleep under a force that does not speed it up. That force is remembered, and the body
wakes when it has changed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...forces import Loads
from ...maths import TINY, dot, gather, length, rows_where
from ...table import put
from ...values import Array

if TYPE_CHECKING:
    from ...simulation import Simulation

# A smaller acceleration (m/s²) is left out: it takes 14 s to move a free body by a centimetre.
NEGLIGIBLE = 1e-4

# A sleeper wakes when its force has changed by this share, and by this acceleration (m/s²), which
# is that of a slope of a tenth of a degree.
NEWS_SHARE = 0.1
NEWS_LEAST = 0.02

# A body gives way to a force while it gains this share of the speed that a free one would. A hoop
# that rolls gains a half.
GIVING_WAY = 0.4


class Burdens:
    def __init__(self) -> None:
        self._borne: Array = np.zeros((3, 0))  # (3, N) N, by body: when it was last awake
        self._velocity: Array = np.zeros((3, 0))  # (3, N) m/s: then

    def concerned(self, simulation: Simulation, *, everyone: bool) -> Array:
        """The dynamic bodies that are awake, or with `everyone` also those that sleep."""
        bodies = simulation.bodies
        if everyone:
            return rows_where(bodies.dynamic > bodies.waiting)
        return simulation.awake[bodies.dynamic.take(simulation.awake)]

    def loads(
        self, simulation: Simulation, rows: Array, wrench: Array, rate: Array
    ) -> Loads | None:
        """`rate`, (n,) 1/s, is how quickly each body's `wrench`, (6, n), fades as it gives way."""
        bodies, tick = simulation.bodies, simulation.tick_length
        if (more := len(bodies) - self._borne.shape[1]) > 0:
            self._borne = np.hstack([self._borne, np.zeros((3, more))])
            self._velocity = np.hstack([self._velocity, np.zeros((3, more))])
        force, mass = wrench[:3], bodies.mass.take(rows)
        heft, size = mass * simulation.settings.length_scale, length(force)

        loaded = bodies.awake.take(rows)
        news = np.zeros(len(rows), bool)
        if not loaded.all():
            borne = gather(self._borne, rows)
            news = ~loaded & (
                length(force - borne) > NEWS_SHARE * length(borne) + NEWS_LEAST * heft
            )
            force = np.where(loaded | news, force, borne)
        put(self._borne, rows, force)
        effect = size + length(wrench[3:]) / (bodies.reach.take(rows) + TINY)
        own = rows_where(news | (loaded & (effect > NEGLIGIBLE * heft)))

        velocity = gather(bodies.velocity, rows)
        gained = dot(velocity - gather(self._velocity, rows), force) * mass
        put(self._velocity, rows, velocity)
        if not len(own):
            return None
        passive = gained <= GIVING_WAY * size * size * tick
        passive |= simulation.rest.beyond(bodies, rows) > 0
        weight = np.array(simulation.settings.gravity)[:, None] * mass
        wrench = _over_a_tick(wrench, weight * bodies.gravity_scale.take(rows), rate * tick)
        return Loads(rows.take(own), gather(wrench, own), passive.take(own), steady=True)

    def forget(self, rows: Array) -> None:
        """Those at `rows` leave."""
        known = rows[rows < self._borne.shape[1]]
        self._borne[:, known] = self._velocity[:, known] = 0

    def lift(self, simulation: Simulation) -> None:
        """The forces end for good, so wake whatever they may have held."""
        rows = rows_where(self._borne.any(axis=0))
        simulation.wake(rows[~simulation.bodies.waiting.take(rows)])


def _over_a_tick(wrench: Array, weight: Array, decay: Array) -> Array:
    """The mean of a wrench that fades as the body gives way, by exp(-`decay`) in a tick.

    What fades is its sum with the `weight`, so a terminal velocity is exact at any tick rate. With
    exp(-z) taken as 1 / (1 + z + z²/2), the mean is right to second order and never overshoots.
    """
    z = np.maximum(decay, 0)
    mean = (1 + z / 2) / (1 + z + z * z / 2)
    result: Array = wrench * mean
    result[:3] += weight * (mean - 1)
    return result
