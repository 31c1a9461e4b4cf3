"""Sleep. Bodies that touch or are joined form an island, which falls asleep and wakes as one.

An island that is far from the viewer *waits*: it stops too, but keeps its velocity.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..definitions import WorldSettings
from ..maths import dot, einsum, gather, length, rows_where, unrotate
from ..values import ORIGIN, Array, Vector

if TYPE_CHECKING:
    from ..forces import Loads
    from ..simulation import Simulation
    from .stepper import Outcome


class Rest:
    """Decides which bodies stop being simulated."""

    def __init__(self, settings: WorldSettings) -> None:
        self.viewer: Vector | None = None
        self._settings, self._tick = settings, 1 / settings.tick_rate
        self._interval = max(1, round(constants.SLEEP_INTERVAL * settings.tick_rate))
        # Until the viewer is this far (m) from that point, no body that waits can be near it.
        self._leeway, self._seen_from = math.inf, ORIGIN

    def due(self, ticks: int) -> bool:
        return ticks % self._interval == 0

    def approached(self, bodies: Bodies) -> Array:
        """The bodies that wait, and that the viewer has come near."""
        viewer = self.viewer
        if self._leeway == math.inf or (
            viewer and math.dist(viewer, self._seen_from) < self._leeway
        ):
            return np.zeros(0, np.int64)
        rows = rows_where(bodies.waiting)
        beyond = self.beyond(bodies, rows)
        self._leeway, self._seen_from = beyond[beyond > 0].min(initial=math.inf), viewer or ORIGIN
        return rows[beyond <= 0]

    def settle(
        self, simulation: Simulation, outcome: Outcome, touching: Array, loads: Loads | None
    ) -> bool:
        """Stop what has come to rest, or is far. Returns whether anything was.

        `touching`, (2, M), are the bodies of each contact.
        """
        bodies, rows = simulation.bodies, outcome.movers.rows
        if self._settings.sleep:
            self._count_stillness(bodies, rows, outcome.step)
        if not self.due(simulation.ticks):
            return False
        dynamic = bodies.dynamic.take(rows)
        halted = rows[~dynamic & ~outcome.motion.any(axis=0)]
        bodies.awake[halted] = False

        bodies.still_time[simulation.joints.driven()] = 0
        unforced = dynamic & ~gather(bodies.acceleration, rows).any(axis=0)
        if loads is not None:
            unforced |= dynamic & np.isin(rows, loads.rows[np.full(len(loads.rows), loads.passive)])
            if loads.links is not None:
                touching = np.hstack([touching, loads.links])
        still = bodies.still_time.take(rows) >= max(self._settings.sleep_time, self._tick / 2)
        beyond = self.beyond(bodies, rows)
        wishes = np.array([still, beyond > 0]) & unforced
        if not wishes.any():
            return len(halted) > 0

        joined = simulation.linkage.links
        links = np.hstack([touching, joined[:, bodies.awake.take(joined).any(axis=0)]])
        label, (sleeps, waits) = _agreed(
            bodies, rows, outcome.movers.slots_of(bodies, links), links, wishes
        )
        waits &= ~sleeps
        stops = rows_where(sleeps | waits)
        bodies.island[rows.take(stops)] = rows.take(label.take(stops))
        bodies.awake[rows.take(stops)] = False
        bodies.velocity[:, rows[sleeps]] = bodies.spin[:, rows[sleeps]] = 0
        if self.viewer and waits.any():
            bodies.waiting[rows[waits]] = True
            walked = math.dist(self.viewer, self._seen_from)
            self._leeway = min(self._leeway - walked, beyond[waits].min())
            self._seen_from = self.viewer
        return len(halted) + len(stops) > 0

    def _count_stillness(self, bodies: Bodies, rows: Array, step: Array) -> None:
        """Advance the clocks of those whose `step`, (6, n), was slow, and reset the others'."""
        turn = unrotate(gather(bodies.axes, rows), step[3:])
        swing = einsum("ijn,in,jn->n", gather(bodies.spin_gauge, rows), turn, turn)
        moved = np.sqrt(np.abs([dot(step[:3], step[:3]), swing]))
        slow = moved <= gather(bodies.sleep_limits, rows) * self._tick
        bodies.still_time[rows] = (bodies.still_time.take(rows) + self._tick) * (slow[0] & slow[1])

    def beyond(self, bodies: Bodies, rows: Array) -> Array:
        """(n,) m by which each centre of mass is farther than the simulation distance."""
        if self.viewer is None or self._settings.simulation_distance is None:
            return np.zeros(len(rows))
        offset = gather(bodies.center, rows) - np.array(self.viewer)[:, None]
        return length(offset) - self._settings.simulation_distance


def _agreed(
    bodies: Bodies, rows: Array, slots: Array, links: Array, wishes: Array
) -> tuple[Array, Array]:
    """Each mover's island, (n,), and which of the `wishes`, (2, n), all of that island share.

    `slots` are those of `links`. Whatever a moving kinematic body touches or holds wishes nothing.
    """
    count = len(rows)
    fixed = slots == count
    carried = slots.min(axis=0)[(fixed & bodies.awake.take(links)).any(axis=0)]
    wishes[:, carried[carried < count]] = False
    label = islands(gather(slots, rows_where(~fixed.any(axis=0))), count)
    return label, np.array([np.bincount(label, ~wish, count).take(label) == 0 for wish in wishes])


def wake(bodies: Bodies, rows: Array) -> Array:
    """Wake the islands of the bodies at `rows`, which sleep or wait. Returns all that woke."""
    disturbed = np.zeros(len(bodies), bool)
    disturbed[bodies.island.take(rows)] = True
    woken = rows_where(disturbed.take(bodies.island) & (bodies.dynamic > bodies.awake))
    bodies.awake[woken], bodies.waiting[woken] = True, False
    bodies.still_time[woken] = 0
    return woken


def join_islands(bodies: Bodies, links: Array) -> None:
    """Make one island of any two that sleep and that one of `links`, (2, M), joins."""
    asleep = (bodies.dynamic.take(links) > bodies.awake.take(links)).all(axis=0)
    if asleep.any():
        bodies.island = islands(bodies.island.take(links[:, asleep]), len(bodies)).take(
            bodies.island
        )


def islands(links: Array, count: int) -> Array:
    """(count,): the lowest member of the island of each, given `links`, (2, M).

    Each round hooks every tree under the lowest that it touches, and flattens it (Shiloach and
    Vishkin, 1982).
    """
    label = np.arange(count)
    while True:
        ends = label.take(links)
        ends = ends.take(rows_where(ends[0] != ends[1]), axis=1)
        if not ends.size:
            return label
        np.minimum.at(label, ends.max(axis=0), ends.min(axis=0))
        while not np.array_equal(higher := label.take(label), label):
            label = higher
