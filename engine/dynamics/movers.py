"""The bodies that move in this tick, gathered so that the rest cost nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies, inverse_factor
from ..maths import compose, matrix_of, quaternion_of, rotate, rows_where, unit
from ..table import put
from ..values import Array


@dataclass
class Movers:
    """n awake bodies, each in a *slot*, and a last slot that stands for all that cannot be moved.

    The solver works on velocities that are scaled by the root of mass and inertia. There an
    impulse and the change that it makes are the same numbers, so one Jacobian serves to read a
    velocity and to apply an impulse. `linear_weight` and `angular_weight` undo that scaling. They
    are zero for locked axes and for the last slot, which the solver thus needs no branch for.
    """

    rows: Array  # (n,) in `Bodies`
    linear_weight: Array  # (3, n + 1) 1/sqrt(kg)
    angular_weight: Array  # (3, 3, n + 1): W, where W Wᵀ is the inverse inertia in the world
    acceleration: Array  # (3, n + 1) m/s²: by gravity

    @classmethod
    def gather(cls, bodies: Bodies, rows: Array, gravity: Array) -> Movers:
        count = len(rows)
        movers = cls(
            rows, np.zeros((3, count + 1)), np.zeros((3, 3, count + 1)), np.zeros((3, count + 1))
        )
        free, axes = bodies.free.take(rows, axis=1), bodies.axes.take(rows, axis=2)
        movers.linear_weight[:, :count] = free[:3] / np.sqrt(bodies.mass.take(rows))
        movers.angular_weight[..., :count] = rotate(axes, bodies.inertia_factor.take(rows, axis=2))
        movers.acceleration[:, :count] = free[:3] * gravity[:, None]
        if len(locked := rows_where(~free[3:].all(axis=0))):  # locks hold the world's axes
            axes, local = axes.take(locked, axis=2), bodies.inertia.take(rows.take(locked), axis=2)
            inertia = np.einsum("ikn,jkn->ijn", rotate(axes, local), axes)
            put(
                movers.angular_weight,
                locked,
                inverse_factor(inertia, free[3:].take(locked, axis=1)),
            )
        lightness = 1 / bodies.heft.take(rows)
        movers.acceleration[:, :count] *= lightness
        movers.linear_weight[:, :count] *= np.sqrt(lightness)
        movers.angular_weight[..., :count] *= np.sqrt(lightness)
        return movers

    @property
    def fixed_slot(self) -> int:
        return len(self.rows)

    def slots_of(self, bodies: Bodies, rows: Array) -> Array:
        """The slot of each body at `rows`. Those that are dynamic must be awake."""
        slots = np.empty(len(bodies), np.int64)  # left unset but for the movers: no cost in N
        slots[self.rows] = np.arange(len(self.rows))
        return np.where(bodies.dynamic.take(rows), slots.take(rows), self.fixed_slot)

    def unscaled(self, scaled: Array) -> Array:
        """(6, n): the velocities and spins, or shifts and turns, that (6, n + 1) stands for."""
        wide = scaled.astype(np.float64)
        parts = [wide[:3] * self.linear_weight, rotate(self.angular_weight, wide[3:])]
        return np.concatenate(parts)[:, :-1]


def slow_down(bodies: Bodies, rows: Array) -> None:
    """Apply one tick's damping."""
    linear, angular = bodies.drag.take(rows, axis=1)
    put(bodies.velocity, rows, bodies.velocity.take(rows, axis=1) * linear)
    put(bodies.spin, rows, bodies.spin.take(rows, axis=1) * angular)


def advance(bodies: Bodies, rows: Array, motion: Array, step: Array) -> None:
    """Give the bodies their new `motion` (velocity, spin) and move them by `step` (shift, turn)."""
    put(bodies.velocity, rows, motion[:3])
    put(bodies.spin, rows, motion[3:])
    put(bodies.center, rows, bodies.center.take(rows, axis=1) + step[:3])
    rotation = unit(compose(quaternion_of(step[3:]), bodies.rotation.take(rows, axis=1)))
    put(bodies.rotation, rows, rotation)
    put(bodies.axes, rows, matrix_of(rotation))
