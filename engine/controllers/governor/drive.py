"""The push that takes a body to its target velocity. All is for each kilogram.

A tick of h seconds removes a share s of the error e = target - velocity:

    plain, adaptive    s = 1 - (1 - S)^(60 h)    so that the ticks of 1/60 s together remove S
    servo              s = 1 - exp(-k h / m)     what the force k e does, followed through the tick

Neither can overshoot. The impulse s e is spread over the tick as a force, so a wall takes it as a
steady load, and not as a blow in each tick.

Friction, a slope or gravity take back L in each second, the *load*, which is measured after each
tick. That would leave the shortfall e = L h / s, which depends on the tick rate. So the governor
also *carries* a share c of the load, and the shortfall is

    e = (1 - c) L h / s

The adaptive form carries all of it, and has none. The others choose the c that gives e = L / λ at
any rate, where the stiffness λ is 60 S, or k / m. For the plain form at 60 Hz that c is zero.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...maths import TINY, dot, length
from ...table import Table, columns_of
from ...values import Array
from .definition import Governor

REFERENCE_RATE = 60.0  # Hz: `scale` is defined for a tick of this rate, and the load is its mean

# A body that makes less than this share of its target is stalled, and may be at a wall.
STALLED = 0.1

# Static friction takes any small push, so a parked body would lean on it, and stay awake, for
# ever. It forgets its load at this rate (1/s), and learns again what is really there.
FORGETTING = 3.0


@dataclass
class Drives(Table):
    """n governors."""

    axes: Array  # (3, n) bool
    stiffness: Array  # (n,) 1/s: λ
    response: Array  # (n,) 1/s: s / h
    carry: Array  # (n,): c
    max_load: Array  # (n,) m/s²
    max_push: Array  # (n,) m/s²
    load: Array  # (3, n) m/s²: L
    expected: Array  # (3, n) m/s: the velocity after this tick, if there were no load

    @classmethod
    def build(cls, definitions: Sequence[Governor], mass: Array, tick: float) -> Drives:
        laws = [_law(*own, tick) for own in zip(definitions, mass.tolist(), strict=True)]
        stiffness, response, carry, max_load = columns_of(laws, 4)
        force = [math.inf if own.max_force is None else own.max_force for own in definitions]
        return cls(
            axes=columns_of([own.axes for own in definitions], 3, dtype=bool),
            stiffness=stiffness,
            response=response,
            carry=carry,
            max_load=max_load,
            max_push=np.array(force) / mass,
            load=np.zeros((3, len(mass))),
            expected=np.zeros((3, len(mass))),
        )

    def push(self, target: Array, velocity: Array, axes: Array, tick: float) -> Array:
        """(3, n) m/s² for this tick. `target` and the result lie on `axes`, (3, n) bool."""
        plain = (target - velocity * axes) * self.response
        # Against wind-up: a stalled body's load only tops the push up to `max_load`. That breaks
        # any friction that it could make up for, and stores nothing to lunge with once it is free.
        stalled = dot(velocity, target) < STALLED * dot(target, target)
        room = np.maximum(self.max_load - stalled * length(plain), 0)
        self.load = _shortened(self.load * axes, room)
        push = _shortened(plain + self.carry * self.load, self.max_push)
        self.expected = velocity + push * tick
        return push

    def measure(self, velocity: Array, tick: float) -> None:
        """Learn the load from the `velocity` that the tick ended with."""
        taken = (self.expected - velocity) / tick
        self.load += (taken - self.load) * min(REFERENCE_RATE * tick, 1)

    def relax(self, parked: Array, up: Array, tick: float) -> None:
        """Let those that are `parked` forget their loads, except what holds them in the air."""
        held = up * np.maximum(dot(self.load, up), 0)
        self.load -= (self.load - held) * (parked * min(FORGETTING * tick, 1))


def _law(governor: Governor, mass: float, tick: float) -> tuple[float, float, float, float]:
    """Its stiffness, response, carry and greatest load."""
    if governor.form == "servo":
        stiffness = governor.gain / mass
        share = -math.expm1(-stiffness * tick)
    else:
        stiffness = governor.scale * REFERENCE_RATE
        share = 1 - math.pow(1 - governor.scale, REFERENCE_RATE * tick)
    response = share / tick
    if governor.form == "adaptive":
        return stiffness, response, 1.0, governor.max_correction
    # Its push tends to λ e. Only where a tick of that would overshoot does the load need a bound.
    max_load = governor.max_correction if stiffness * tick > 1 else math.inf
    return stiffness, response, 1 - response / stiffness if stiffness else 0.0, max_load


def _shortened(vectors: Array, most: Array) -> Array:
    size = length(vectors)
    shortened: Array = vectors * (np.minimum(size, most) / (size + TINY))
    return shortened
