"""Platforms carry characters along, and turn them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...maths import gather, length, matrix_of, quaternion_of, rotate
from ...values import Array
from .footing import footing_of
from .surroundings import Surroundings
from .sweeps import slide
from .walkers import NOBODY, Walkers

if TYPE_CHECKING:
    from ...simulation import Simulation


def platforms_under(simulation: Simulation, walkers: Walkers) -> Array:
    """(n,): what those stand on that have just been put somewhere, before it moves from under."""
    around = Surroundings(simulation, walkers, walkers.radius, walkers.skin)
    return footing_of(walkers, around, np.ones(len(walkers), bool)).body


def ride(simulation: Simulation, walkers: Walkers) -> Array:
    """Move each as its platform just has, or as its last one would. Returns its turn, (n,) rad.

    A platform that was put elsewhere has made no step, and leaves its rider behind.
    """
    tick, standing = simulation.tick_length, walkers.platform != NOBODY
    carry, turn = walkers.drift * tick * ~standing, np.zeros(len(walkers))
    stepped, steps = simulation.last_step
    # The last tremor of one that has fallen asleep is ignored, as its rider would wake it again.
    bodies, rows = simulation.bodies, walkers.platform
    if (moves := (stepped[:, None] == rows) & (bodies.awake >= bodies.dynamic).take(rows)).any():
        step = gather(steps, moves.argmax(axis=0)) * moves.any(axis=0)
        center = gather(bodies.center, rows) - step[:3]
        arm = walkers.position - walkers.up * walkers.half_height - center
        carry = carry + step[:3] + (rotate(matrix_of(quaternion_of(step[3:])), arm) - arm)
        turn = walkers.height(step[3:])

    start = walkers.position
    if carry.any():
        distance = length(carry)
        around = Surroundings(
            simulation, walkers, distance + 2 * walkers.skin, distance, riding=True
        )
        slide(walkers, around, carry)
    walkers.drift = (walkers.position - start) / tick
    return turn
