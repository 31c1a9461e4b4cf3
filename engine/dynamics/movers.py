"""The bodies that move in this tick, gathered so that the rest cost nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies, inverse_factor
from ..maths import compose, einsum, gather, matrix_of, quaternion_of, rotate, rows_where, unit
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
    acceleration: Array  # (3, n + 1) m/s²: by gravity and forces
    angular_acceleration: Array | None = None  # (3, n + 1) rad/s²: by torques, if there are any

    @classmethod
    def gather(cls, bodies: Bodies, rows: Array, gravity: Array) -> Movers:
        count = len(rows)
        movers = cls(
            rows, np.zeros((3, count + 1)), np.zeros((3, 3, count + 1)), np.zeros((3, count + 1))
        )
        turning, lightness = _turning_weights(bodies, rows), 1 / bodies.heft.take(rows)
        share = gather(bodies.free[:3], rows) * lightness
        np.sqrt(share / bodies.mass.take(rows), out=movers.linear_weight[:, :count])
        np.multiply(turning, np.sqrt(lightness), out=movers.angular_weight[..., :count])
        pull = gravity[:, None] * bodies.gravity_scale.take(rows)
        np.multiply(share, pull, out=movers.acceleration[:, :count])
        if (forced := gather(bodies.acceleration, rows)).any():
            movers.acceleration[:, :count] += forced[:3] * lightness
            if forced[3:].any():
                movers.angular_acceleration = np.zeros((3, count + 1))
                movers.angular_acceleration[:, :count] = forced[3:] * lightness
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


def own_weights(bodies: Bodies, rows: Array) -> tuple[Array, Array]:
    """The linear and angular weights of `Movers`, with no ballast and no last slot."""
    linear = np.sqrt(gather(bodies.free[:3], rows) / bodies.mass.take(rows))
    return linear, _turning_weights(bodies, rows)


def _turning_weights(bodies: Bodies, rows: Array) -> Array:
    axes = gather(bodies.axes, rows)
    turning = rotate(axes, gather(bodies.inertia_factor, rows))
    if len(locked := rows_where(bodies.partly_locked.take(rows))):  # on the world's axes
        own, axes = rows.take(locked), gather(axes, locked)
        inertia = einsum("ikn,jkn->ijn", rotate(axes, gather(bodies.inertia, own)), axes)
        put(turning, locked, inverse_factor(inertia, gather(bodies.free[3:], own)))
    return turning


def slow_down(bodies: Bodies, rows: Array) -> None:
    """Apply one tick's damping."""
    linear, angular = gather(bodies.drag, rows)
    put(bodies.velocity, rows, gather(bodies.velocity, rows) * linear)
    put(bodies.spin, rows, gather(bodies.spin, rows) * angular)


def advance(bodies: Bodies, rows: Array, motion: Array, step: Array) -> None:
    """Give the bodies their new `motion` (velocity, spin) and move them by `step` (shift, turn)."""
    put(bodies.velocity, rows, motion[:3])
    put(bodies.spin, rows, motion[3:])
    put(bodies.center, rows, gather(bodies.center, rows) + step[:3])
    rotation = unit(compose(quaternion_of(step[3:]), gather(bodies.rotation, rows)))
    put(bodies.rotation, rows, rotation)
    put(bodies.axes, rows, matrix_of(rotation))
