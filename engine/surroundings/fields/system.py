"""All of a world's force fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...forces import Loads
from ...maths import gather, length
from ...systems import System
from ...values import Array
from ..air.burdens import Burdens
from .course import Course
from .definition import ForceField
from .laws import Laws, Offsets
from .mounts import in_world
from .noise import jitter

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import ForceFieldHandle


class Fields(System["ForceFieldHandle"]):
    order = 54

    def __init__(self) -> None:
        super().__init__()
        self.fields: list[ForceField] = []  # as they are now
        self._carrier: Array = np.zeros(0, np.int64)  # (F,) a body, or -1
        self._born: Array = np.zeros(0)  # (F,) ticks
        self._state: Array = np.zeros((7, 0))  # in this tick: origin, axis and strength
        self._tables: tuple[Course, Laws] | None = None  # made anew when any field changes
        self._revised = False
        self._burdens = Burdens()

    def append(self, newcomers: Sequence[ForceFieldHandle], simulation: Simulation) -> None:
        self._carrier = np.append(self._carrier, [own._carrier for own in newcomers])
        self._born = np.append(self._born, [simulation.ticks] * len(newcomers))
        self._take([*self.fields, *(own.definition for own in newcomers)])

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self._carrier, self._born = self._carrier.take(rows), self._born.take(rows)
        self._take([self.fields[row] for row in rows.tolist()])
        if not len(rows):
            self._burdens.lift(simulation)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        self._burdens.forget(bodies)
        return np.isin(self._carrier, bodies)

    def revise(self, row: int, field: ForceField) -> None:
        self._take([*self.fields[:row], field, *self.fields[row + 1 :]])

    def state(self, simulation: Simulation, ticks: float) -> Array:
        """(7, F): each one's origin and axis in the world, and its strength, after `ticks`."""
        course, bodies = self._prepared()[0], simulation.bodies
        age = (ticks - self._born) * simulation.tick_length
        origin, axis = course.poses(age)
        origin = in_world(bodies, self._carrier, origin, points=True)
        axis = in_world(bodies, self._carrier, axis, points=False)
        return np.concatenate([origin, axis, course.strengths(age)[None]])

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        changed, self._revised = self._revised, False
        if changed or self._prepared()[0].is_keyed or self._carrier.max() >= 0:
            earlier, self._state = self._state, self.state(simulation, simulation.ticks + 0.5)
            changed = changed or not np.array_equal(earlier, self._state)
        rows = self._burdens.concerned(simulation, everyone=changed)
        if not len(rows):
            return None
        bodies = simulation.bodies
        velocity = gather(bodies.velocity, rows)
        push, drag, by_speed = self._sum(simulation, gather(bodies.center, rows), velocity, rows)
        wrench = np.concatenate([push - drag * velocity, np.zeros(push.shape)])
        # A drag by the square of the speed grows twice as fast as its ratio to the speed.
        return self._burdens.loads(
            simulation, rows, wrench, (drag + by_speed) / bodies.mass.take(rows)
        )

    def at(self, simulation: Simulation, points: Array, velocity: Array) -> tuple[Array, Array]:
        """This tick's push, (3, n) N, and drag, (n,) N s/m, on points that are no bodies."""
        push, drag, _ = self._sum(simulation, points, velocity, None)
        return push, drag

    def _sum(
        self, simulation: Simulation, points: Array, velocity: Array, rows: Array | None
    ) -> tuple[Array, Array, Array]:
        """`Laws.push` and `Laws.drag`. No field pushes its own carrier, if that is among `rows`."""
        laws = self._prepared()[1]
        to = Offsets(laws, self._state[:3], self._state[3:6], points)
        strength, share = self._state[6][:, None], laws.share(to)
        if rows is not None:
            share *= self._carrier[:, None] != rows
        if laws.noise.any():
            time = (simulation.ticks + 0.5) * simulation.tick_length
            strength = strength + laws.noise * jitter(laws.seed, time)
        strength = strength * share
        drag, by_speed = laws.drag(strength, share, length(velocity))
        return laws.push(to, strength), drag, by_speed

    def _take(self, fields: list[ForceField]) -> None:
        self.fields, self._tables, self._revised = fields, None, True

    def _prepared(self) -> tuple[Course, Laws]:
        if self._tables is None:
            self._tables = Course(self.fields), Laws(self.fields)
        return self._tables
