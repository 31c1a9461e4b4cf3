"""All of a world's explosions: when each goes off, and what it breaks and throws."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...events import Batch
from ...forces import kick
from ...fracture.system import Fractures
from ...maths import gather, rows_where
from ...systems import System
from ...table import columns_of
from ...values import Array
from ..fields.mounts import in_world
from .blast import Blast

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import ExplosionHandle

# An explosion comes at the end of the tick that holds its time, which may be this many ticks over.
ROUNDING = 1e-3


class Explosions(System["ExplosionHandle"]):
    order = 85  # after all but the fractures, as it takes bodies from the others

    def __init__(self) -> None:
        super().__init__()
        self.due: Array = np.zeros(0)  # (n,) ticks; infinite while it waits
        self.spent: Array = np.zeros(0, bool)  # (n,)
        self.blasts: list[Blast] = []  # at the end of the last tick
        self._carrier: Array = np.zeros(0, np.int64)  # (n,) a body, or -1
        self._position: Array = np.zeros((3, 0))  # (3, n) m, in that one's frame
        self._firing = False

    def append(self, newcomers: Sequence[ExplosionHandle], simulation: Simulation) -> None:
        own = [handle.definition for handle in newcomers]
        times = np.array([np.inf if each.time is None else each.time for each in own])
        self.due = np.append(self.due, simulation.ticks + times * simulation.settings.tick_rate)
        self.spent = np.append(self.spent, [False] * len(own))
        self._carrier = np.append(self._carrier, [handle._carrier for handle in newcomers])
        self._position = np.hstack([self._position, columns_of([each.position for each in own], 3)])

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self.due, self.spent = self.due.take(rows), self.spent.take(rows)
        self._carrier, self._position = self._carrier.take(rows), gather(self._position, rows)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        """One whose body a blast breaks is left where it is, and keeps its time."""
        carried = np.isin(self._carrier, bodies)
        if self._firing:
            self._position = np.where(carried, self.centers(simulation), self._position)
            self._carrier = np.where(carried, -1, self._carrier)
        return carried & (not self._firing)

    def centers(self, simulation: Simulation) -> Array:
        """(3, n) m, in the world."""
        return in_world(simulation.bodies, self._carrier, self._position, points=True)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        self.blasts = []
        for row in rows_where(self.due <= simulation.ticks + 1 + ROUNDING).tolist():
            self._firing = True
            self._fire(row, simulation, queries)
            self._firing = False

    def _fire(self, row: int, simulation: Simulation, queries: Queries) -> None:
        bodies, handle = simulation.bodies, self.handles[row]
        time = (simulation.ticks + 1) * simulation.tick_length
        self.due[row], self.spent[row] = np.inf, True
        center, carrier = self.centers(simulation)[:, row, None], self._carrier[row, None]
        carrier = carrier[carrier >= 0]
        bomb = carrier[~bodies.static.take(carrier)]  # does not hold its own blast
        blast = Blast(handle.definition, center, bomb)
        self.blasts.append(blast)
        named = np.array([[handle.body], [None]], object)
        simulation.journal.batches.append(Batch("explosion", time, named, center, explosion=handle))

        _break(blast, simulation, queries, time)
        blows = blast.on_bodies(simulation, queries, bodies.dynamic)
        if len(blows.rows):
            simulation.stir(blows.rows)
            kick(bodies, blows.rows, blows.limited(bodies), simulation.settings)


def _break(blast: Blast, simulation: Simulation, queries: Queries, time: float) -> None:
    """Shatter what cannot bear the blast. Its pieces then give no cover, so that all fly."""
    if (fractures := simulation.systems.of(Fractures)) is None:
        return
    bodies = simulation.bodies
    wholes = np.array([each.body._row for each in fractures.handles], np.int64)
    thresholds = np.array([each.definition.threshold for each in fractures.handles])
    breakable, blow = np.zeros(len(bodies), bool), np.zeros(len(bodies))
    breakable[wholes] = ~fractures.broken
    blows = blast.on_bodies(simulation, queries, breakable)
    blow[blows.rows] = blows.total
    if len(rows := rows_where(blow.take(wholes) > thresholds)):
        before = bodies.in_play.copy()
        fractures.shatter(rows, simulation, time)
        blast.sheer = np.append(blast.sheer, rows_where(bodies.in_play > before))


def blasting(simulation: Simulation) -> bool:
    """Whether anything exploded at the end of the last tick."""
    explosions = simulation.systems.of(Explosions)
    return explosions is not None and bool(explosions.blasts)


def blast_at(
    simulation: Simulation, queries: Queries, points: Array, area_per_mass: Array
) -> Array | None:
    """(3, n) m/s that particles at `points` gain by that, or None. Their areas are in m²/kg."""
    explosions = simulation.systems.of(Explosions)
    if explosions is None or not explosions.blasts:
        return None
    gained = np.zeros(points.shape)
    for blast in explosions.blasts:
        gained += blast.on_points(simulation, queries, points, area_per_mass)
    return gained
