"""The settings and the state of characters, as arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...maths import dot, gather, length, unit
from ...table import Table, columns_of
from ...values import Array
from ..base import up_of
from .definition import Character

if TYPE_CHECKING:
    from ...simulation import Simulation

# A character keeps this share of its radius from everything. The search for a normal is exact only
# between shapes that are apart, and a gap of millimetres does not show.
SKIN = 0.01

SLOPE_ROUNDING = 1e-3  # rad: a ramp that was modelled at the limit is within it
NOBODY = -1  # in place of a body's row


@dataclass
class Walkers(Table):
    """n characters."""

    # What a tick changes.
    position: Array  # (3, n) m: the collider's centre; infinite until its first tick
    target: Array  # (3, n) m/s
    velocity: Array  # (3, n) m/s: its own, beside the drift. An obstacle does not use it up
    drift: Array  # (3, n) m/s: its platform's under it, which it keeps in the air
    reported: Array  # (3, n) m/s: the body's as the last tick left it; any other is the program's
    platform: Array  # (n,) the body that it stands on
    jump_wish: Array  # (n,) s for which it will still jump, if it can
    stalled: Array  # (n,) s for which a dynamic body has not given way
    crowded: Array  # (n,) bool: a dynamic body is within reach
    busy: Array  # (n,) bool: the next tick has something to do, even if all around stands still

    # What stays.
    body: Array  # (n,)
    up: Array  # (3, n)
    gravity: Array  # (n,) m/s², downward
    radius: Array  # (n,) m
    skin: Array  # (n,) m
    half_height: Array  # (n,) m: from its centre to its feet
    forward: Array  # (3, n), in the body's frame
    acceleration: Array  # (n,) m/s²
    air_control: Array  # (n,)
    turn_rate: Array  # (n,) rad/s
    stops: Array  # (n,) bool; one that neither stops nor bounces is deflected
    bounces: Array  # (n,) bool
    rebound: Array  # (n,): the share of the speed into an obstacle that it gets back
    step_height: Array  # (n,) m
    least_rise: Array  # (n,): the upward part of the normal of the steepest ground
    jump_speed: Array  # (n,) m/s
    push_force: Array  # (n,) N
    mass: Array  # (n,) kg

    @classmethod
    def build(
        cls, definitions: Sequence[Character], body: Array, masses: Array, simulation: Simulation
    ) -> Walkers:
        def column(name: str, *shape: int) -> Array:
            return columns_of([getattr(each, name) for each in definitions], *shape)

        bodies, shapes, count = simulation.bodies, simulation.geometry.shapes, len(body)
        piece = bodies.first_piece.take(body)
        shape = simulation.pieces.shape.take(piece)
        radius, _, half_height = gather(shapes.half, shape) + shapes.rounding.take(shape)
        pull = math.hypot(*simulation.settings.gravity) * bodies.gravity_scale.take(body)
        up = up_of(simulation.settings)[:, None] * np.where(pull < 0, -1.0, 1.0)
        rule = np.array([each.rule for each in definitions], str)
        walkers = cls(
            position=np.full((3, count), np.inf),
            target=column("target", 3),
            velocity=np.zeros((3, count)),
            drift=np.zeros((3, count)),
            reported=np.zeros((3, count)),
            platform=np.full(count, NOBODY, np.int64),
            jump_wish=np.zeros(count),
            stalled=np.zeros(count),
            crowded=np.ones(count, bool),
            busy=np.ones(count, bool),
            body=body,
            up=up,
            gravity=np.abs(pull),
            radius=radius,
            skin=SKIN * radius,
            half_height=half_height,
            forward=unit(column("forward", 3)),
            acceleration=column("acceleration"),
            air_control=column("air_control"),
            turn_rate=column("turn_rate"),
            stops=rule == "stop",
            bounces=rule == "bounce",
            rebound=(1 - column("absorption")) * (rule == "bounce"),
            step_height=column("step_height"),
            least_rise=np.array([math.cos(c.slope_limit + SLOPE_ROUNDING) for c in definitions]),
            jump_speed=np.sqrt(2 * np.abs(pull) * column("jump_height")),
            push_force=column("push_force"),
            mass=masses,
        )
        walkers.velocity = walkers.steerable(walkers.target)
        return walkers

    def height(self, vectors: Array) -> Array:
        """The upward parts of vectors, (3, n) or (3, K, n)."""
        return dot(vectors, self.up if vectors.ndim == 2 else self.up[:, None])

    def level(self, vectors: Array) -> Array:
        """What is left of vectors, (3, n) or (3, K, n), without their upward parts."""
        return vectors - (self.up if vectors.ndim == 2 else self.up[:, None]) * self.height(vectors)

    def steerable(self, vectors: Array) -> Array:
        """The parts of velocities, (3, n), that it chooses. Gravity has the say in the rest."""
        return np.where(self.gravity > 0, self.level(vectors), vectors)

    def feet(self) -> Array:
        """(n,) m: the height of the ground that would hold it where it is."""
        return self.height(self.position) - self.half_height - self.skin

    def pace(self) -> Array:
        """(n,) m/s, on the level."""
        return length(self.level(self.velocity))
