"""Which pairs of bodies touch, from one tick to the next."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .bodies import Bodies
from .collision.narrow import Contacts
from .collision.pairs import places_in
from .dynamics.rows import Rows
from .maths import cross, dot, einsum, gather, rows_where, unit
from .table import Table
from .values import Array

# Two bodies begin to touch when they push each other, or come within the first share of the pair's
# size. They touch until their gap passes the second, so that a tremor is no event.
TOUCHING = 2e-4
PARTED = 0.01

LEAST_IMPULSE = 1e-14  # N s: the solver leaves a trace even in a contact that pushes nothing


@dataclass
class Touches(Table):
    """M pairs of bodies. A visit to a trigger uses only the key."""

    key: Array  # (M,) the first body's row, shifted by 32 bits, and the second's
    point: Array  # (3, M) m
    normal: Array  # (3, M): from the first to the second
    impulse: Array  # (M,) N s along the normal, so far
    reported: Array  # (M,) bool: its beginning has been an event

    @classmethod
    def blank(cls, key: Array) -> Touches:
        count = len(key)
        point, normal = np.zeros((2, 3, count))
        return cls(key, point, normal, np.zeros(count), np.zeros(count, bool))

    def bodies(self) -> Array:
        return np.array([self.key >> 32, self.key & 0xFFFFFFFF])


class Ledger:
    """The pairs that touch. Those in which nobody is awake are set aside, and cost nothing."""

    def __init__(self) -> None:
        self._current = self._dormant = Touches.blank(np.zeros(0, np.int64))
        self.sorted_out = True

    def whole(self) -> Touches:
        return Touches.join([self._current, self._dormant])

    def current(self, bodies: Bodies) -> Touches:
        """Those with a body that is awake, in the order of their keys."""
        if not self.sorted_out:
            both = self.whole()
            busy = bodies.awake.take(both.bodies()).any(axis=0)
            rows = rows_where(busy)
            self._current = both.take(rows.take(both.key.take(rows).argsort()))
            self._dormant, self.sorted_out = both.take(rows_where(~busy)), True
        return self._current

    def replace(self, now: Touches) -> tuple[Array, Touches]:
        """Returns where each of `now` was among the current ones, or -1; and those that ended."""
        known, self._current = self._current, now
        ended = rows_where(places_in(now.key, known.key) < 0)
        return places_in(known.key, now.key), known.take(ended)

    def strike(self, rows: Array) -> Touches:
        """Take out and return those of the bodies at `rows`."""
        both = self.whole()
        gone = np.isin(both.bodies(), rows).any(axis=0)
        self._current, self._dormant = both.take(rows[:0]), both.take(rows_where(~gone))
        self.sorted_out = False
        return both.take(rows_where(gone))


def visits_of(bodies: Bodies, sensed: Array) -> Touches:
    """A trigger and its visitor, for each column of `sensed`. Two static bodies make no visit."""
    sensed = sensed[
        :, bodies.awake.take(sensed).any(axis=0) > bodies.static.take(sensed).all(axis=0)
    ]
    trigger, visitor = np.hstack([sensed, sensed[::-1]])
    return Touches.blank(np.unique(((trigger << 32) | visitor)[bodies.trigger.take(trigger)]))


def touches_of(contacts: Contacts, rows: Rows | None, known: Array) -> Touches:
    """The bodies that touched in this tick, given the keys of those that did in the last."""
    if rows is None:
        return Touches.blank(known[:0])
    delivered = np.zeros(len(contacts.pairs))
    delivered[rows.pair] = rows.delivered
    impulse, size = delivered.take(contacts.pair), contacts.pairs.size.take(contacts.pair)
    impulse *= impulse > LEAST_IMPULSE
    a, b = contacts.bodies
    key = (np.minimum(a, b) << 32) | np.maximum(a, b)
    reach = size * np.where(places_in(known, key) < 0, TOUCHING, PARTED)
    close = rows_where((impulse > 0) | (contacts.gaps.min(axis=0) < reach))

    contacts, impulse = contacts.take(close), impulse.take(close)
    normal = contacts.normal * np.sign(b - a).take(close)
    keys, group = np.unique(key.take(close), return_inverse=True)
    weight = impulse + 1e-20  # where nothing pushes, all manifolds count alike
    parts = np.concatenate([_middles(contacts, size.take(close)), normal]) * weight
    *sums, total = (np.bincount(group, part, len(keys)) for part in (*parts, weight))
    mean = np.array(sums) / total
    pushed = np.bincount(group, impulse, len(keys)).astype(np.float64)
    return Touches(keys, mean[:3], unit(mean[3:]), pushed, np.zeros(len(keys), bool))


def _middles(contacts: Contacts, size: Array) -> Array:
    """(3, M) m: the mean of each manifold's nearest points, on B where it now is."""
    nearest = contacts.gaps <= contacts.gaps.min(axis=0) + PARTED * size
    return contacts.origins() + einsum("ikm,km->im", contacts.points, nearest / nearest.sum(axis=0))


def approach_speeds(bodies: Bodies, touches: Touches) -> Array:
    """(M,) m/s at which the two bodies close in at the point."""
    ends = touches.bodies()
    arms = touches.point[:, None] - gather(bodies.center, ends)
    velocity = gather(bodies.velocity, ends) + cross(gather(bodies.spin, ends), arms)
    return dot(velocity[:, 0] - velocity[:, 1], touches.normal)
