"""The level in motion, as each of its watchers sees it."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ....engine import Joint
from ....engine.maths import length
from ....engine.monitor import Meetings, Monitor
from ....engine.values import Array, Vector
from ..subject import Subject


class Run:
    """Bodies go by their numbers: the Scene's come first, and then the pieces of fractures."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.scene = subject, subject.scene
        self.world = self.scene.world()
        self.monitor = Monitor(self.world)
        self.handles = self.world.bodies
        self.bodies = [handle.definition for handle in self.handles]
        self.numbers: dict[object, int] = {body.name: n for n, body in enumerate(self.bodies)}
        self.gravity = np.array(self.scene.settings.gravity)
        self.scale = self.scene.settings.length_scale
        self.tick = 1 / self.scene.settings.tick_rate  # s
        self.ticks = 0
        self.start = self.now = self.before = self._earlier = self.monitor.moment()
        self.speeds: Array = length(self.now.velocity)  # (N,) m/s
        self.meetings = Meetings(np.zeros((2, 0), np.int64), np.zeros((3, 0)), np.zeros((3, 0)))

    def __len__(self) -> int:
        return len(self.bodies)

    def advance(self) -> None:
        self.world.step(self.tick)
        self.ticks += 1
        self._earlier, self.before, self.now = self.before, self.now, self.monitor.moment()
        self.speeds = length(self.now.velocity)
        self.meetings = self.monitor.meetings()

    def every(self, seconds: float) -> bool:
        """True once in about so long."""
        return self.ticks % max(1, round(seconds / self.tick)) == 0

    def approaches(self) -> Array:
        """(2, M) m/s at which each of the `meetings`' bodies came at the other.

        A hit may take two ticks, so this is from whichever began with the greater speed.
        """
        met = self.meetings
        toward = met.normal[:, None] * np.array([[1.0], [-1.0]])
        last, earlier = (
            (moment.velocity[:, met.bodies] * toward).sum(axis=0)
            for moment in (self.before, self._earlier)
        )
        return np.where(last.sum(axis=0) >= earlier.sum(axis=0), last, earlier)

    def ends(self, joint: Joint) -> list[int]:
        """Its bodies, without the world."""
        return self.numbered((joint.body, joint.base))

    def numbered(self, names: Iterable[object]) -> list[int]:
        """Names that are not bodies' are left out."""
        return [self.numbers[name] for name in names if name in self.numbers]

    def names(self, numbers: Iterable[int]) -> tuple[str, ...]:
        """Each once. The artist has no object for a piece of a fracture."""
        own = (self.bodies[n].name for n in numbers if not self.is_piece(n))
        return tuple(dict.fromkeys(own))

    def is_piece(self, number: int) -> bool:
        return number >= len(self.scene.bodies)


def place(column: Array) -> Vector:
    x, y, z = column.tolist()
    return x, y, z
