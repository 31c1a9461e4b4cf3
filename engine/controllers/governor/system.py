"""All of a world's governors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...forces import Loads
from ...handles import BodyHandle
from ...maths import EYE, TINY, dot, gather, rows_where
from ...systems import System
from ...table import columns_of
from ...values import Array
from ..base import up_of
from .definition import Route
from .drive import Drives
from .heading import Headings
from .routes import Patrols, Progress, Pursuits, Travellers

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import GovernorHandle

# A parked body that stands still is let go, and may sleep, once its load (m/s²) is this small.
IDLE_LOAD = 0.05


class Governors(System["GovernorHandle"]):
    order = 20

    def __init__(self) -> None:
        super().__init__()
        self.body: Array = np.zeros(0, np.int64)  # (n,) in `Bodies`
        self.target: Array = np.zeros((3, 0))  # (3, n) m/s
        self.progress = Progress.build([])
        self._drives = Drives.build([], np.zeros(0), 1)
        self._headings = Headings.build([])
        self._routes: list[Patrols | Pursuits] | None = None  # made anew when any route changes
        self._up: Array = EYE[:, 2:]  # (3, 1)
        self._pushed = False  # whether this tick has loads

    def append(self, newcomers: Sequence[GovernorHandle], simulation: Simulation) -> None:
        definitions = [handle.definition for handle in newcomers]
        first, body = len(self.body), np.array([own.body._row for own in newcomers], np.int64)
        drives = Drives.build(definitions, simulation.bodies.mass[body], simulation.tick_length)
        progress = Progress.build([own.speed for own in definitions])
        self.body = np.concatenate([self.body, body])
        self.target = np.hstack([self.target, columns_of([own.target for own in definitions], 3)])
        self.progress = Progress.join([self.progress, progress])
        self._drives = Drives.join([self._drives, drives])
        self._headings = Headings.join([self._headings, Headings.build(definitions)])
        self._up = up_of(simulation.settings)[:, None]
        for row, handle in enumerate(newcomers, first):
            self.send(row, handle.definition.route, handle._first_leader, simulation)

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self.body, self.target = self.body.take(rows), gather(self.target, rows)
        self.progress, self._drives = self.progress.take(rows), self._drives.take(rows)
        self._headings, self._routes = self._headings.take(rows), None

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        for row in rows_where(np.isin(self.progress.leader, bodies)).tolist():
            self.send(row, None, None, simulation)
            self.target[:, row] = 0
        return np.isin(self.body, bodies)

    def send(
        self, row: int, route: Route | None, leader: BodyHandle | None, simulation: Simulation
    ) -> None:
        """Give one governor a route, or none."""
        center = simulation.bodies.center[:, self.body[row]]
        self.progress.begin(row, route, -1 if leader is None else leader._row, center)
        self._routes = None

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        bodies, rows, tick = simulation.bodies, self.body, simulation.tick_length
        axes = self._drives.axes & gather(bodies.free[:3], rows)
        self._choose_targets(simulation, axes)
        target = self.target * axes
        busy = self._busy(simulation, parked=~target.any(axis=0))
        self._pushed = bool(busy.any())
        if not self._pushed:
            return None

        # As it was before this tick's damping, which is thus a load like any other.
        velocity = gather(bodies.velocity, rows) / (bodies.drag[0].take(rows) + TINY)
        wrench = np.zeros((6, len(rows)))
        push = self._drives.push(target * busy, velocity, axes & busy, tick)
        wrench[:3] = push * bodies.mass.take(rows)
        if self._headings.turn_rate.any():
            max_push = self._drives.max_push
            wrench[3:] = self._headings.torque(bodies, rows, target, max_push, self._up, tick)
        own = rows_where(busy)
        return Loads(rows.take(own), gather(wrench, own))

    def after(self, simulation: Simulation, queries: Queries) -> None:
        if self._pushed:
            bodies, tick = simulation.bodies, simulation.tick_length
            self._drives.measure(gather(bodies.velocity, self.body), tick)
            self._headings.measure(dot(gather(bodies.spin, self.body), self._up), tick)

    def _choose_targets(self, simulation: Simulation, axes: Array) -> None:
        if self._routes is None:
            kinds = Patrols(self.progress.route), Pursuits(self.progress.route)
            self._routes = [kind for kind in kinds if len(kind.own)]
        state = self.body, axes, self._drives, self.progress
        travellers = Travellers(simulation.bodies, *state, simulation.settings)
        for routes in self._routes:
            routes.steer(travellers, self.target)

    def _busy(self, simulation: Simulation, parked: Array) -> Array:
        """(n,) bool: those that have work to do. The others may sleep, or wait for the viewer."""
        bodies, rows, drives = simulation.bodies, self.body, self._drives
        busy: Array = bodies.dynamic.take(rows) & (simulation.rest.beyond(bodies, rows) <= 0)
        if parked.any():
            drives.relax(parked, self._up, simulation.tick_length)
            least = IDLE_LOAD * simulation.settings.length_scale
            loaded = dot(drives.load, drives.load) > least * least
            unsettled = bodies.awake.take(rows) & (loaded | (bodies.still_time.take(rows) == 0))
            busy &= ~parked | unsettled
        return busy
