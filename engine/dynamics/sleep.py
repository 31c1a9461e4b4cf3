"""Sleep. Bodies that touch form an island, which falls asleep and wakes as one."""

from __future__ import annotations

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..maths import length, rows_where
from ..values import Array
from .movers import Movers


def count_stillness(bodies: Bodies, rows: Array, step: Array, tick: float) -> None:
    """Advance the clocks of those whose `step`, (6, n), was slow, and reset the others'."""
    speeds = np.array([length(step[:3]), length(step[3:])]) / tick
    still = (speeds <= bodies.sleep_limits.take(rows, axis=1)).all(axis=0)
    bodies.still_time[rows] = (bodies.still_time.take(rows) + tick) * still


def fall_asleep(bodies: Bodies, movers: Movers, links: Array) -> bool:
    """Put to sleep each island that has been still for long enough. Returns whether any was.

    `links`, (2, M), are the bodies of each contact.
    """
    rows = movers.rows
    restless = (bodies.still_time.take(rows) < constants.SLEEP_TIME) | ~bodies.dynamic.take(rows)
    if restless.all():
        return False
    slots = movers.slots_of(bodies, links)
    fixed = slots == movers.fixed_slot
    carried = (fixed & bodies.awake.take(links)).any(axis=0)  # by a kinematic body that moves
    restless[slots.min(axis=0)[carried]] = True

    label = islands(slots.take(rows_where(~fixed.any(axis=0)), axis=1), len(rows))
    sleepers = rows_where(np.bincount(label, restless, len(rows)).take(label) == 0)
    asleep = rows.take(sleepers)
    bodies.island[asleep] = rows.take(label.take(sleepers))
    bodies.awake[asleep] = False
    bodies.velocity[:, asleep] = bodies.spin[:, asleep] = 0
    return len(asleep) > 0


def wake(bodies: Bodies, rows: Array) -> Array:
    """Wake the islands of the sleeping bodies at `rows`. Returns all that woke."""
    disturbed = np.zeros(len(bodies), bool)
    disturbed[bodies.island.take(rows)] = True
    woken = disturbed.take(bodies.island) & bodies.dynamic & ~bodies.awake
    bodies.awake[woken] = True
    bodies.still_time[woken] = 0
    return rows_where(woken)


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
