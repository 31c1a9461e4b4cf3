"""The order of a tick's dynamics: free flight, and what the constraints make of it."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..collision.narrow import Contacts
from ..definitions import WorldSettings
from ..joints.jointset import JointSet
from ..maths import length
from ..values import Array
from . import ballast
from .movers import Movers
from .rows import Rows, rows_of
from .solver import ContactSolver


@dataclass
class Outcome:
    """A tick's result for the n movers."""

    movers: Movers
    motion: Array  # (6, n): the new velocity and spin
    step: Array  # (6, n): the shift and turn
    rows: Rows | None  # the contacts, with their impulses
    broken: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # rows of joints


class Stepper:
    def __init__(self, settings: WorldSettings) -> None:
        gravity, tick = np.array(settings.gravity), 1 / settings.tick_rate
        self._settings, self._gravity, self._tick = settings, gravity, tick
        self._substeps = max(1, round(constants.SUBSTEP_RATE * tick))
        self._weight = float(length(gravity)) * tick / self._substeps  # N s a kilogram and sub-step

    def take_up_load(
        self, bodies: Bodies, awake: Array, contacts: Contacts, joints: JointSet | None = None
    ) -> None:
        """Start stacks that were built at rest with their loads carried, and their ballast lent."""
        for _ in range(constants.LOADING_ROUNDS if self._weight and len(contacts) else 0):
            movers = Movers.gather(bodies, awake, self._gravity)
            solver = self._contact_solver(bodies, movers, contacts)
            solver.take_up_load()
            solver.rows.remember(contacts.pairs)
            ballast.lend(bodies, movers, solver.rows, self._weight, np.inf)

    def step(
        self, bodies: Bodies, awake: Array, contacts: Contacts, joints: JointSet | None = None
    ) -> Outcome:
        ballast.recall(bodies, contacts.bodies, self._settings.length_scale)
        movers = Movers.gather(bodies, awake, self._gravity)
        motion, step = self._free_flight(bodies, movers)
        if not len(contacts):
            bodies.heft[awake] = 1
            return Outcome(movers, motion, step, None)

        solver = self._contact_solver(bodies, movers, contacts)
        velocities, steps = np.zeros((2, 6 * (movers.fixed_slot + 1)), np.float32)
        for _ in range(self._substeps):
            solver.warm_start(velocities)
            solver.sweep(velocities)
            steps += velocities
        steps *= np.float32(self._tick / self._substeps)
        solver.finish(velocities, steps)

        solver.rows.remember(contacts.pairs)
        if self._weight:
            ballast.lend(bodies, movers, solver.rows, self._weight, constants.BALLAST_GROWTH)
        motion += movers.unscaled(velocities.reshape(6, -1))
        step += movers.unscaled(steps.reshape(6, -1))
        return Outcome(movers, motion, step, solver.rows)

    def _contact_solver(self, bodies: Bodies, movers: Movers, contacts: Contacts) -> ContactSolver:
        rows = rows_of(contacts, bodies, movers, self._settings.penetration_tolerance)
        return ContactSolver(rows, movers.fixed_slot + 1, self._settings, self._substeps)

    def _free_flight(self, bodies: Bodies, movers: Movers) -> tuple[Array, Array]:
        """Motion and step with nothing in the way. Each sub-step first gains speed, then moves."""
        rows, tick = movers.rows, self._tick
        motion = np.concatenate([bodies.velocity.take(rows, 1), bodies.spin.take(rows, 1)])
        step = motion * tick
        gained = movers.acceleration[:, :-1] * tick
        motion[:3] += gained
        step[:3] += gained * (tick * (self._substeps + 1) / (2 * self._substeps))
        return motion, step
