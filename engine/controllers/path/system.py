"""All of a world's path followers.

As with keyframes, each tick gives a body the velocity that takes it from where it is to its next
pose. Contacts and joints see an ordinary kinematic body, and carry along what rests on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...animation import head_for
from ...curves import Curves
from ...maths import gather, rows_where
from ...systems import System
from ...values import Array
from .riders import Riders, board
from .timetable import Course, Progress, Timetables

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import PathFollowerHandle


class Followers(System["PathFollowerHandle"]):
    order = 10  # first, as others read the velocities of their platforms

    riders: Riders
    _timetables: Timetables

    def __init__(self) -> None:
        super().__init__()
        self.courses: list[Course] = []
        self.curves = Curves()
        self._born: Array = np.zeros(0, np.int64)  # (n,) ticks that had run at each one's time zero
        self._distance: Array = np.zeros(0)  # (n,) m, laps included
        self._next = 0.0  # before this tick all stand still

    def append(self, newcomers: Sequence[PathFollowerHandle], simulation: Simulation) -> None:
        bodies, starts = simulation.bodies, []
        riders, timetables = ([self.riders], [self._timetables]) if self.handles else ([], [])
        for handle in newcomers:
            rows = np.array([body._row for body in handle._bodies], np.int64)
            poses = bodies.origins(rows), gather(bodies.rotation, rows)
            own, course, start = board(handle.definition, poses)
            own.body, own.follower = rows, own.follower + len(self.courses)
            riders.append(own)
            timetables.append(course.timetable(start))
            starts.append(start.distance)
            self.courses.append(course)
        self.riders, self._timetables = Riders.join(riders), Timetables.join(timetables)
        self.curves = Curves([handle.definition for handle in (*self.handles, *newcomers)])
        self._born = np.concatenate([self._born, np.full(len(starts), simulation.ticks)])
        self._distance, self._next = np.concatenate([self._distance, starts]), 0.0

    def keep(self, rows: Array, simulation: Simulation) -> None:
        kept = np.isin(self.riders.follower, rows)
        freed = self.riders.body[~kept]
        simulation.bodies.velocity[:, freed] = simulation.bodies.spin[:, freed] = 0
        self.riders = self.riders.take(rows_where(kept))
        self.riders.follower = rows.searchsorted(self.riders.follower)
        self.courses = [self.courses[row] for row in rows.tolist()]
        self.curves = Curves([self.handles[row].definition for row in rows.tolist()])
        self._timetables = self._timetables.take(rows)
        self._born, self._distance = self._born.take(rows), self._distance.take(rows)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        """A train that loses a wagon keeps its timetable."""
        leaves = np.isin(self.riders.body, bodies)
        gone: Array = leaves.take(self.riders.follower.searchsorted(np.arange(len(self.handles))))
        self.riders = self.riders.take(rows_where(~leaves))
        return gone

    def before(self, simulation: Simulation, queries: Queries) -> None:
        now, rate, riders = simulation.ticks, simulation.settings.tick_rate, self.riders
        if now < self._next:
            return
        distance, _, speed, wait = self._timetables.at((now + 1 - self._born) / rate)
        own = riders.follower
        along = riders.places(self.curves, distance.take(own), speed.take(own))
        # A loop on an open curve jumps to the other end. The jump is no motion.
        came_from = along - (distance - self._distance).take(own)
        jumps = np.abs(came_from - riders.along) > self.curves.length.take(own) / 2
        if len(rows := rows_where(jumps > self.curves.closed.take(own))):
            self._put(rows, came_from.take(rows), simulation)

        self._distance, riders.along = distance, along
        if not head_for(simulation, riders.body, riders.poses(self.curves, along)).any():
            self._next = now + np.floor(wait.min() * rate)

    def progress(self, row: int, simulation: Simulation) -> Progress:
        time = (simulation.ticks - self._born[[row]]) / simulation.settings.tick_rate
        return Progress(*(float(own[0]) for own in self._timetables.take(np.array([row])).at(time)))

    def reschedule(self, row: int, now: Progress, simulation: Simulation) -> None:
        """Give one follower a new timetable, which carries on from `now`."""
        timetable = self.courses[row].timetable(now)
        self._timetables.put(np.array([row]), timetable)
        self._born[row], self._next = simulation.ticks, 0.0
        self._distance[row] = timetable.at(np.zeros(1))[0][0]

    def move(self, row: int, now: Progress, simulation: Simulation) -> None:
        """The same, from a distance that its bodies are not at."""
        self.reschedule(row, now, simulation)
        rows = rows_where(self.riders.follower == row)
        along = self.riders.take(rows).places(self.curves, self._distance[row], np.array(now.speed))
        self._put(rows, along, simulation)

    def _put(self, rows: Array, along: Array, simulation: Simulation) -> None:
        riders = self.riders.take(rows)
        self.riders.along[rows] = along
        simulation.bodies.place(riders.body, *riders.poses(self.curves, along))
        simulation.relocate(riders.body)
