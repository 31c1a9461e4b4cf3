"""Forces and impulses that a program applies.

A *wrench* is six numbers on the world's axes: a force, and its torque about the centre of mass. It
acts for the time that one call of `step` covers, which need not begin or end with a tick. Each tick
gets it for the share of that tick that the call covers, so the impulses add up to exactly F t.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .bodies import Bodies
from .definitions import WorldSettings
from .dynamics.movers import own_weights
from .dynamics.runaways import capped
from .maths import gather, rotate, unrotate
from .table import put
from .values import Array


@dataclass
class Loads:
    """What acts throughout one tick."""

    rows: Array  # (n,) in `Bodies`
    wrench: Array  # (6, n) N and N m
    # (n,) or one for all. A passive load stands in for contacts, so it lets its body sleep.
    passive: Array | bool = False
    links: Array | None = None  # (2, m): bodies that it makes touch, which sleep and wake as one
    # (n,) or one for all. A steady load is like gravity, so it leaves its body's ballast alone.
    steady: Array | bool = False

    @classmethod
    def total(cls, parts: Sequence[Loads]) -> Loads | None:
        """The sum on each body, which the parts may name any number of times. None for no body."""
        if not any(len(part.rows) for part in parts):
            return None
        named = np.concatenate([part.rows for part in parts])
        rows = np.unique(named)
        own = rows.searchsorted(named)
        wrench = np.concatenate([part.wrench for part in parts], axis=1)
        urging = np.concatenate([~np.full(len(part.rows), part.passive) for part in parts])
        sudden = np.concatenate([~np.full(len(part.rows), part.steady) for part in parts])
        links = [part.links for part in parts if part.links is not None]
        return cls(
            rows,
            np.array([np.bincount(own, component) for component in wrench]),
            passive=np.bincount(own, urging) == 0,
            links=np.hstack(links) if links else None,
            steady=np.bincount(own, sudden) == 0,
        )

    def apply(self, bodies: Bodies, settings: WorldSettings) -> None:
        heft = bodies.heft.take(self.rows)
        gained = response(bodies, self.rows, self.wrench / settings.tick_rate)
        self.recall_ballast(bodies, heft)
        standing = gather(bodies.acceleration, self.rows)  # water's, on a body that has just woken
        gained = capped(gained, settings) * settings.tick_rate
        put(bodies.acceleration, self.rows, gained + standing)

    def recall_ballast(self, bodies: Bodies, heft: Array) -> None:
        """Borrowed inertia would swallow some of a force. Under a steady one, `heft` stays."""
        bodies.heft[self.rows] = np.where(self.steady, heft, 1)

    def lift(self, bodies: Bodies) -> None:
        bodies.acceleration[:, self.rows] = 0


class Forces:
    def __init__(self) -> None:
        self._applied: dict[int, Array] = {}  # by row: the wrench for the next step
        self._carried: dict[int, Array] = {}  # by row: what earlier steps owe the next tick

    def add(self, row: int, wrench: Array) -> None:
        _add(self._applied, row, wrench)

    def drop(self, rows: Array) -> None:
        for row in rows.tolist():
            self._applied.pop(row, None)
            self._carried.pop(row, None)

    def spread(
        self, start: float, end: float, due: int, ticks: int
    ) -> tuple[Loads | None, Loads | None]:
        """The loads of a step's first tick, and those of each later one.

        The step lasts from `start` to `end`, counted in ticks. `due` ticks end in that time, and
        `ticks` of them will run: those make up for any that are skipped.
        """
        applied, self._applied = self._applied, {}
        first: dict[int, Array] = {}
        later: dict[int, Array] = {}
        if ticks:
            first, self._carried = self._carried, {}
            stretch = (due - start) / (ticks - start)
            for row, wrench in applied.items():
                later[row] = wrench * stretch
                _add(first, row, later[row] * (1 - start))
        if abs(rest := end - (due or start)) > 1e-12:
            for row, wrench in applied.items():
                _add(self._carried, row, wrench * rest)
        return _loads(first), _loads(later)


def kick(bodies: Bodies, rows: Array, impulse: Array, settings: WorldSettings) -> None:
    """Add `impulse`, (6, n), to the momentum and the angular momentum."""
    motion = bodies.motion(rows)
    motion = capped(motion + response(bodies, rows, impulse), settings)
    put(bodies.velocity, rows, motion[:3])
    put(bodies.spin, rows, motion[3:])


def response(bodies: Bodies, rows: Array, impulse: Array) -> Array:
    """(6, n): the velocity and spin that `impulse` gives each body, with its locks."""
    bodies.heft[rows] = 1
    linear, angular = own_weights(bodies, rows)
    spin = rotate(angular, unrotate(angular, impulse[3:]))
    return np.concatenate([impulse[:3] * linear * linear, spin])


def _add(wrenches: dict[int, Array], row: int, wrench: Array) -> None:
    wrenches[row] = wrenches[row] + wrench if row in wrenches else wrench


def _loads(wrenches: dict[int, Array]) -> Loads | None:
    if not wrenches:
        return None
    return Loads(np.array(list(wrenches)), np.array(list(wrenches.values())).T.copy())
