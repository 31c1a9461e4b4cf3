"""A world's air."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...bodies import Bodies
from ...forces import Loads
from ...systems import System
from ...values import Array
from .burdens import Burdens
from .definition import Air
from .sails import Sails

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import AirHandle


class Atmosphere(System["AirHandle"]):
    """It has one record."""

    order = 52

    def __init__(self) -> None:
        super().__init__()
        self.density, self.wind = 0.0, np.zeros((3, 1))
        self._revised = False
        self._burdens = Burdens()
        self._sails = Sails.blank(0, 1)  # by the bodies' rows; each is made when it is first needed
        self._rigged: Array = np.zeros(0, bool)  # (N,): it has been
        self._in_use = np.zeros(0, np.int64), self._sails  # the last tick's rows, and theirs

    def append(self, newcomers: Sequence[AirHandle], simulation: Simulation) -> None:
        self.revise(newcomers[0].definition)

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self._burdens.lift(simulation)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        self._burdens.forget(bodies)
        self._rigged[bodies[bodies < len(self._rigged)]] = False
        self._in_use = bodies[:0], self._sails
        return np.zeros(1, bool)

    def revise(self, air: Air) -> None:
        self.density, self.wind, self._revised = air.density, np.array([air.wind]).T, True

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        changed, self._revised = self._revised, False
        # A wind that blows from the start is no news to what starts asleep.
        rows = self._burdens.concerned(simulation, everyone=changed and simulation.ticks > 0)
        if not len(rows):
            return None
        bodies = simulation.bodies
        wrench, rate = self._sails_of(bodies, rows).resist(bodies, rows, self.density, self.wind)
        return self._burdens.loads(simulation, rows, wrench, rate)

    def _sails_of(self, bodies: Bodies, rows: Array) -> Sails:
        if not np.array_equal(rows, self._in_use[0]):
            self._rigged = np.append(self._rigged, np.zeros(len(bodies) - len(self._rigged), bool))
            if len(new := rows[~self._rigged.take(rows)]):
                sails = Sails.of(bodies, new)
                self._sails = self._sails.widened(len(bodies), sails.width)
                self._sails.put(new, sails.widened(0, self._sails.width))
                self._rigged[new] = True
            self._in_use = rows, self._sails.take(rows)
        return self._in_use[1]
