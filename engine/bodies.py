"""The state of all bodies, as arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import constants
from .definitions import Body
from .mass import with_mass_properties
from .maths import EYE, matrix_of, rotate, unit
from .table import Table, columns_of
from .values import ORIGIN, Array


@dataclass
class Bodies(Table):
    """N bodies, in the order in which they were added. Vectors are in the world's frame."""

    # What a tick changes. It is float64, so a level far from the origin is as steady as any.
    center: Array  # (3, N) m, of mass
    rotation: Array  # (4, N)
    axes: Array  # (3, 3, N): the same rotation as a matrix
    velocity: Array  # (3, N) m/s
    spin: Array  # (3, N) rad/s
    awake: Array  # (N,) bool: dynamic and not asleep, or kinematic and moving
    still_time: Array  # (N,) s for which it has been slow enough to sleep
    island: Array  # (N,) the label that it shares with those that it sleeps with
    heft: Array  # (N,): how many times its own inertia it is solved with (dynamics/ballast.py)

    # What stays.
    dynamic: Array  # (N,) bool
    local_center: Array  # (3, N) m, in the body's frame
    mass: Array  # (N,) kg
    inertia: Array  # (3, 3, N) kg m², in the body's frame
    inertia_factor: Array  # (3, 3, N): see `inverse_factor`; zero unless dynamic
    free: Array  # (6, N) bool: the axes along and about which forces can move it
    drag: Array  # (2, N): the shares of velocity and spin that are left after a tick
    sleep_limits: Array  # (2, N) m/s and rad/s; negative if it never sleeps
    reach: Array  # (N,) m: how far its outline moves in a turn of one radian, at most
    trigger: Array  # (N,) bool
    continuous: Array  # (N,) bool
    group: Array  # (N,) bits
    mask: Array  # (N,) bits
    ray_mask: Array  # (N,) bits
    first_piece: Array  # (N,) its pieces follow one another from here
    piece_count: Array  # (N,)

    @classmethod
    def build(cls, definitions: Sequence[Body], first: int, tick: float) -> Bodies:
        """The bodies numbered from `first` on. `measure` completes them, once they have pieces."""
        bodies = [with_mass_properties(body) for body in definitions]
        count = len(bodies)

        def column(name: str, *shape: int, dtype: type = np.float64) -> Array:
            return columns_of([getattr(body, name) for body in bodies], *shape, dtype=dtype)

        dynamic = np.array([body.motion == "dynamic" for body in bodies], bool)
        kinematic = np.array([body.motion == "kinematic" for body in bodies], bool)
        locks = [column(name, 3, dtype=bool) for name in ("lock_position", "lock_rotation")]
        free = dynamic & ~np.concatenate(locks)
        asleep = dynamic & column("asleep", dtype=bool)
        motion = np.concatenate([column("velocity", 3), column("angular_velocity", 3)])
        motion *= (free & ~asleep) | kinematic
        rotation = unit(column("rotation", 4))
        axes = matrix_of(rotation)
        local_center = columns_of([body.center_of_mass or ORIGIN for body in bodies], 3)
        inertia = columns_of([body.inertia or EYE for body in bodies], 3, 3)
        return cls(
            center=column("position", 3) + rotate(axes, local_center),
            rotation=rotation,
            axes=axes,
            velocity=motion[:3].copy(),
            spin=motion[3:].copy(),
            awake=(dynamic & ~asleep) | motion.any(axis=0),
            still_time=np.zeros(count),
            island=np.arange(first, first + count, dtype=np.int64),
            heft=np.ones(count),
            dynamic=dynamic,
            local_center=local_center,
            mass=np.where(dynamic, column("mass"), 1.0),
            inertia=inertia,
            inertia_factor=inverse_factor(inertia, np.tile(dynamic, (3, 1))),
            free=free,
            drag=columns_of([_drag(body, tick) for body in bodies], 2),
            sleep_limits=columns_of([_sleep_limits(body) for body in bodies], 2),
            reach=np.zeros(count),
            trigger=column("trigger", dtype=bool),
            continuous=column("continuous", dtype=bool),
            group=column("group", dtype=np.int64),
            mask=column("mask", dtype=np.int64),
            ray_mask=column("ray_mask", dtype=np.int64),
            first_piece=np.zeros(count, np.int64),
            piece_count=np.zeros(count, np.int64),
        )

    def measure(self, owner: Array, first_piece: int, reach: Array, radius: Array) -> None:
        """Take in what depends on the pieces, given each one's body, reach and outermost point."""
        self.piece_count = np.bincount(owner, minlength=len(self)).astype(np.int64)
        self.first_piece = first_piece + np.cumsum(self.piece_count) - self.piece_count
        np.maximum.at(self.reach, owner, reach)
        outermost = np.full(len(self), 1e-3)
        np.maximum.at(outermost, owner, radius)
        unset = np.isnan(self.sleep_limits[1])
        self.sleep_limits[1, unset] = constants.SLEEP_SPEED / outermost[unset]

    def origins(self, rows: Array) -> Array:
        """(3, n): where the bodies' own origins are."""
        offset = rotate(self.axes.take(rows, axis=2), self.local_center.take(rows, axis=1))
        return self.center.take(rows, axis=1) - offset


def _drag(body: Body, tick: float) -> tuple[float, float]:
    if body.motion != "dynamic":
        return 1.0, 1.0
    return math.exp(-body.linear_damping * tick), math.exp(-body.angular_damping * tick)


def _sleep_limits(body: Body) -> tuple[float, float]:
    """The limit of spin is NaN where it is to follow from the body's size."""
    if not body.can_sleep:
        return -1.0, -1.0
    speed = constants.SLEEP_SPEED if body.sleep_speed is None else body.sleep_speed
    return speed, math.nan if body.sleep_spin is None else body.sleep_spin


def inverse_factor(inertia: Array, free: Array) -> Array:
    """W, (3, 3, N), such that W Wᵀ turns a torque into an acceleration about the `free` axes.

    With the locked rows and columns struck out, inertia = L Lᵀ (Cholesky), and W is L⁻ᵀ.
    """
    kept = free[:, None] & free
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = np.where(kept, inertia, EYE[:, :, None])
    # A needle's least moment can drown in the rounding of its others.
    least = 1e-12 * (inertia[0, 0] + inertia[1, 1] + inertia[2, 2])
    a = 1 / np.sqrt(xx)
    l10, l20 = xy * a, xz * a
    b = 1 / np.sqrt(np.maximum(yy - l10 * l10, least))
    l21 = (yz - l20 * l10) * b
    c = 1 / np.sqrt(np.maximum(zz - l20 * l20 - l21 * l21, least))
    zero = np.zeros_like(a)
    factor = [
        [a, -l10 * a * b, (l10 * l21 * b - l20) * a * c],
        [zero, b, -l21 * b * c],
        [zero, zero, c],
    ]
    return np.array(factor) * kept
