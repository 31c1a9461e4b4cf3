"""The torque that turns a body about up, until its front faces its target."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...bodies import Bodies
from ...joints.angles import arctangent
from ...maths import clamp, cross, dot, gather, rotate, unit, unrotate
from ...table import Table, columns_of
from ...values import Array
from .definition import Governor

# The last of a turn is eased: the angle that is left decays at this rate (1/s). At a turn a second
# that begins 30 degrees before the end.
EASING = 12.0

# A target whose level part is less than this share of it points up or down, and gives no heading.
STEEP = 0.1

# Friction against the turn is made up for, to this bound (rad/s²): a metre's box on rubber.
MAX_LOAD = 40.0


@dataclass
class Headings(Table):
    """n governors."""

    forward: Array  # (3, n) in the body's frame
    turn_rate: Array  # (n,) rad/s
    load: Array  # (n,) rad/s²: what friction takes from the turn
    expected: Array  # (n,) rad/s about up: after this tick, if there were no load

    @classmethod
    def build(cls, definitions: Sequence[Governor]) -> Headings:
        forward = columns_of([own.forward for own in definitions], 3)
        turn_rate = np.array([own.turn_rate for own in definitions])
        return cls(unit(forward), turn_rate, np.zeros_like(turn_rate), np.zeros_like(turn_rate))

    def torque(
        self, bodies: Bodies, rows: Array, target: Array, max_push: Array, up: Array, tick: float
    ) -> Array:
        """(3, n) N m. With no target to face, it stops the turning."""
        axes = gather(bodies.axes, rows)
        angle = _angle_to(target, rotate(axes, self.forward), up)
        local_up = unrotate(axes, np.broadcast_to(up, target.shape))
        momentum = rotate(gather(bodies.inertia, rows), local_up)  # of a unit of spin about up

        # The force limit acts at the body's outline, some two radii of gyration from its centre.
        gyration = np.sqrt(dot(momentum, local_up) / bodies.mass.take(rows))
        most = np.minimum(2 * max_push / gyration, 2 * self.turn_rate / tick)  # rad/s²
        stoppable = np.sqrt(most * np.abs(angle))  # at half of that
        eased = angle * (-math.expm1(-EASING * tick) / tick)
        wanted = clamp(eased, np.minimum(self.turn_rate, stoppable))

        spin = dot(gather(bodies.spin, rows), up)
        change = clamp((wanted - spin) / tick + self.load * (self.load * wanted > 0), most)
        self.expected = spin + change * tick
        torque: Array = rotate(axes, momentum) * change
        return torque

    def measure(self, spin: Array, tick: float) -> None:
        """Learn the load from the `spin` about up that the tick ended with."""
        self.load = np.minimum(np.maximum((self.expected - spin) / tick, -MAX_LOAD), MAX_LOAD)


def _angle_to(target: Array, front: Array, up: Array) -> Array:
    """(n,) rad: anticlockwise, as seen from above."""
    level: Array = target - up * dot(target, up)
    angle = arctangent(dot(cross(front, level), up), dot(front, level))
    return np.where(dot(level, level) > STEEP * STEEP * dot(target, target), angle, 0)
