"""A run as arrays, tick by tick, for the tools that judge it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .joints.handle import JointHandle
from .joints.rows import Part
from .maths import length
from .values import Array
from .world import World


@dataclass(frozen=True)
class Moment:
    """N bodies between two ticks."""

    time: float  # s
    center: Array  # (3, N) m, of mass
    velocity: Array  # (3, N) m/s
    spin: Array  # (N,) rad/s
    dynamic: Array  # (N,) bool
    awake: Array  # (N,) bool: dynamic and simulated, or kinematic and lately moved


@dataclass(frozen=True)
class Meetings:
    """M contacts that began in one step."""

    bodies: Array  # (2, M)
    point: Array  # (3, M) m
    normal: Array  # (3, M): from the first to the second


class Monitor:
    """Numbers the bodies as `world.bodies` does. None may be added or removed while it watches."""

    def __init__(self, world: World) -> None:
        world.report_contacts = True
        self._world, self._simulation = world, world._current()
        self.mass: Array = self._simulation.bodies.mass  # (N,) kg
        self.radius: Array = np.zeros_like(self.mass)  # (N,) m: holds it, about its centre of mass
        pieces = self._simulation.pieces
        np.maximum.at(self.radius, pieces.body, length(pieces.local_position) + pieces.size)

    def moment(self) -> Moment:
        bodies = self._simulation.bodies
        return Moment(
            self._world.time,
            bodies.center.copy(),
            bodies.velocity.copy(),
            length(bodies.spin),
            bodies.dynamic.copy(),
            bodies.awake.copy(),
        )

    def meetings(self) -> Meetings:
        begun = [batch for batch in self._world._report.batches if batch.kind == "contact_begin"]
        rows = [[body._row for batch in begun for body in batch.bodies[end]] for end in (0, 1)]
        found = [batch.contact for batch in begun if batch.contact is not None]
        contact = np.hstack([np.zeros((7, 0)), *found])
        return Meetings(np.array(rows, np.int64), contact[:3], contact[3:6])

    def touching(self) -> Array:
        """(2, M): the bodies that touch now."""
        ledger = self._simulation.journal.contacts
        return np.zeros((2, 0), np.int64) if ledger is None else ledger.whole().bodies()

    def joints(self) -> tuple[list[JointHandle | None], Array]:
        """J joints, with None for some that are gone; and which of them hold, (J,)."""
        return self._simulation.linkage.handles, self._simulation.joints.intact

    def joint_errors(self) -> Array:
        """(2, J) m and rad by which each of `joints` is beyond its locks and limits."""
        joints = self._simulation.joints
        rows, values = joints.rows, joints.measure_all(self._simulation.bodies)
        over = values[rows.coordinate, rows.joint] - rows.terms[0]
        parts = [rows.part == part for part in (Part.LOCK, Part.LOWER, Part.UPPER)]
        beyond = np.zeros_like(values)
        np.maximum.at(
            beyond, (rows.coordinate, rows.joint), np.select(parts, [np.abs(over), -over, over])
        )
        result: Array = np.array([length(beyond[:3]), length(beyond[3:])]) * joints.intact
        return result

    def retire(self, bodies: Array) -> None:
        """Take these out of play. They keep their numbers."""
        self._simulation.retire(bodies, self._world.time)
