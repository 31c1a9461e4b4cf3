"""Gyroscopic torque: a body with unequal moments keeps its angular momentum, and not its spin.

In the body's frame, Euler's equations are dw/dt = -I⁻¹ (w x I w). They are solved by the implicit
midpoint rule, which keeps both the energy and the size of the momentum, as these are quadratic
(Hairer, Lubich and Wanner, "Geometric Numerical Integration", IV.2). If the body also turns with
the midpoint's spin, the momentum keeps its direction in the world too.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies
from ..maths import (
    compose,
    dot,
    einsum,
    gather,
    length,
    matrix_of,
    quaternion_of,
    rotate,
    rows_where,
    unrotate,
)
from ..table import put
from ..turns import turn_of
from ..values import Array

# A spin that would change by less than this share in a tick is left alone: a body that trembles
# at rest, or one whose moments are all but equal.
LEAST_CHANGE = 5e-4

# The midpoint is found by iteration, which gains a digit in each round if a sub-step turns the
# body by at most this angle (rad). Beyond the most sub-steps, a body precesses too slowly.
LONGEST_TURN = 0.35
ROUNDS = 3
MOST_SUBSTEPS = 8


@dataclass
class Tumble:
    """How n bodies would turn in this tick if nothing touched them."""

    rows: Array  # (n,) in `Bodies`
    spin: Array  # (3, n) rad/s: what the solver was given
    turn: Array  # (3, n) rad, on the world's axes

    @classmethod
    def begin(cls, bodies: Bodies, awake: Array, tick: float) -> Tumble | None:
        """Apply the tick's gyroscopic torque, before any other."""
        spin, wobble = gather(bodies.spin, awake), bodies.wobble.take(awake)
        rate = length(spin)
        chosen = rows_where(rate * wobble > LEAST_CHANGE / tick)
        if not len(chosen):
            return None
        rows, rate = awake.take(chosen), (rate * np.maximum(wobble, 1)).take(chosen)
        axes, inertia = gather(bodies.axes, rows), gather(bodies.inertia, rows)
        before = unrotate(axes, gather(spin, chosen))
        after, turn = _precess(gather(bodies.euler, rows), before, rate, tick)
        # What the iteration leaves undone must not add energy.
        energy = [einsum("ijn,in,jn->n", inertia, w, w) for w in (before, after)]
        spin = rotate(axes, after * np.sqrt(energy[0] / energy[1]))
        put(bodies.spin, rows, spin)
        return cls(rows, spin, rotate(axes, turn))

    def finish(self, awake: Array, motion: Array, step: Array) -> None:
        """Give those whose spin the solver left alone their exact turn. It takes the spin along."""
        slots = awake.searchsorted(self.rows)
        free = rows_where((gather(motion[3:], slots) == self.spin).all(axis=0))
        if len(free):
            slots, turn = slots.take(free), gather(self.turn, free)
            step[3:, slots] = turn
            motion[3:, slots] = rotate(matrix_of(quaternion_of(turn)), gather(self.spin, free))


def _precess(euler: Array, spin: Array, rate: Array, tick: float) -> tuple[Array, Array]:
    """The spin after a tick, and the tick's turn, in the body's frame. `rate` bounds the pace."""
    substeps = min(math.ceil(rate.max() * tick / LONGEST_TURN), MOST_SUBSTEPS)
    h = tick / substeps
    # The rule turns the momentum by 2 atan(a/2) while the body turns by a. Lengthen it to match.
    half = np.minimum(h * (1 + dot(spin, spin) * (h * h / 12)), LONGEST_TURN * 1.02 / rate) / 2
    euler, turns = euler * half, []
    for _ in range(substeps):
        middle = spin
        for _ in range(ROUNDS):
            middle = spin + einsum("ijkn,jn,kn->in", euler, middle, middle)
        spin = 2 * middle - spin
        turns.append(middle * h)
    if substeps == 1:
        return spin, turns[0]
    rotation = quaternion_of(turns[0])
    for turn in turns[1:]:
        rotation = compose(rotation, quaternion_of(turn))
    return spin, turn_of(rotation)
