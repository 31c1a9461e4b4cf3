"""The state of all bodies, as arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .definitions import Body, WorldSettings, is_ever_dynamic
from .mass import centers_and_inertias
from .maths import (
    EYE,
    compose,
    cross,
    einsum,
    gather,
    length,
    matrix_of,
    quaternion_of,
    rotate,
    starts_of,
    unit,
)
from .table import Table, columns_of, put
from .values import Array

# e[i, j, k] a[j] b[k] is the cross product.
LEVI_CIVITA = cross(EYE[:, :, None], EYE[:, None])

# Moments that differ by less than this share count as equal.
EQUAL_MOMENTS = 1e-6


@dataclass
class Bodies(Table):
    """N bodies. Vectors are in the world's frame."""

    # What a tick changes. It is float64, so a level far from the origin is as steady as any.
    center: Array  # (3, N) m, of mass
    rotation: Array  # (4, N)
    axes: Array  # (3, 3, N): the same rotation as a matrix
    velocity: Array  # (3, N) m/s
    spin: Array  # (3, N) rad/s
    acceleration: Array  # (6, N) m/s² and rad/s²: by applied forces, during a tick
    awake: Array  # (N,) bool: dynamic and simulated, or kinematic and lately moved
    waiting: Array  # (N,) bool: not awake only because it is far from the viewer
    still_time: Array  # (N,) s for which it has been slow enough to sleep
    island: Array  # (N,) the row of one of those that it sleeps with
    in_play: Array  # (N,) bool: not so between `retire` and `revive`
    enabled: Array  # (N,) bool: if not, it is out of play until it is switched on (standby.py)
    heft: Array  # (N,): how many times its own inertia it is solved with (dynamics/ballast.py)

    # What `set_dynamic` changes.
    dynamic: Array  # (N,) bool
    free: Array  # (6, N) bool: the axes along and about which forces can move it
    partly_locked: Array  # (N,) bool: it is free about one axis or two
    inertia_factor: Array  # (3, 3, N): see `inverse_factor`; zero unless it is free about all
    euler: Array  # (3, 3, 3, N): E, where E[i, j, k] w[j] w[k] is the gyroscopic acceleration
    wobble: Array  # (N,): the norm of that; zero if its moments are equal

    # What stays.
    handle: Array  # (N,) object: None where the row is vacant
    static: Array  # (N,) bool
    unlocked: Array  # (6, N) bool: `free`, while it is dynamic
    local_center: Array  # (3, N) m, in the body's frame
    mass: Array  # (N,) kg
    gravity_scale: Array  # (N,)
    inertia: Array  # (3, 3, N) kg m², in the body's frame
    drag: Array  # (2, N): the shares of velocity and spin that are left after a tick
    sleep_limits: Array  # (2, N): of speed, and of spin by its gauge; negative if it never sleeps
    spin_gauge: Array  # (3, 3, N): see `_spin_gauges`
    reach: Array  # (N,) m: how far its outline moves in a turn of one radian, at most
    trigger: Array  # (N,) bool
    continuous: Array  # (N,) bool
    group: Array  # (N,) bits
    mask: Array  # (N,) bits
    ray_mask: Array  # (N,) bits
    first_piece: Array  # (N,) its pieces follow one another from here
    piece_count: Array  # (N,)

    @classmethod
    def build(cls, definitions: Sequence[Body], settings: WorldSettings) -> Bodies:
        """`measure` completes them, once they have pieces."""
        count, rows = len(definitions), np.arange(len(definitions))

        def column(name: str, *shape: int, dtype: type = np.float64) -> Array:
            return columns_of([getattr(body, name) for body in definitions], *shape, dtype=dtype)

        kind = np.array([body.motion for body in definitions], str)
        locks = [column(name, 3, dtype=bool) for name in ("lock_position", "lock_rotation")]
        local_center, inertia = centers_and_inertias(definitions)
        mass = np.array([body.mass if is_ever_dynamic(body) else 1.0 for body in definitions])
        bodies = cls(
            center=np.empty((3, count)),
            rotation=np.empty((4, count)),
            axes=np.empty((3, 3, count)),
            velocity=column("velocity", 3),
            spin=column("angular_velocity", 3),
            acceleration=np.zeros((6, count)),
            awake=(kind == "dynamic") > column("asleep", dtype=bool),
            waiting=np.zeros(count, bool),
            still_time=np.zeros(count),
            island=rows,
            in_play=np.ones(count, bool),
            enabled=column("enabled", dtype=bool),
            heft=np.ones(count),
            dynamic=np.empty(count, bool),
            free=np.empty((6, count), bool),
            partly_locked=np.empty(count, bool),
            inertia_factor=np.empty((3, 3, count)),
            euler=np.empty((3, 3, 3, count)),
            wobble=np.empty(count),
            handle=np.full(count, None),
            static=kind == "static",
            unlocked=~np.concatenate(locks),
            local_center=local_center,
            mass=mass,
            gravity_scale=column("gravity_scale"),
            inertia=inertia,
            drag=columns_of([_drag(body, settings) for body in definitions], 2),
            sleep_limits=columns_of([_sleep_limits(body, settings) for body in definitions], 2),
            spin_gauge=_spin_gauges(definitions, inertia, mass),
            reach=np.zeros(count),
            trigger=column("trigger", dtype=bool),
            continuous=column("continuous", dtype=bool),
            group=column("group", dtype=np.int64),
            mask=column("mask", dtype=np.int64),
            ray_mask=column("ray_mask", dtype=np.int64),
            first_piece=np.zeros(count, np.int64),
            piece_count=np.zeros(count, np.int64),
        )
        bodies.place(rows, column("position", 3), unit(column("rotation", 4)))
        bodies.set_dynamic(rows, kind == "dynamic")
        moves = (bodies.free & bodies.awake) | (kind == "kinematic")
        bodies.velocity *= moves[:3]
        bodies.spin *= moves[3:]
        bodies.awake |= bodies.velocity.any(axis=0) | bodies.spin.any(axis=0)
        return bodies

    def measure(self, owner: Array, first_piece: int, reach: Array) -> None:
        """Take in what depends on the pieces, given each one's body and reach."""
        self.piece_count = np.bincount(owner, minlength=len(self)).astype(np.int64)
        self.first_piece = starts_of(self.piece_count, first_piece)
        np.maximum.at(self.reach, owner, reach)

    def set_dynamic(self, rows: Array, dynamic: Array) -> None:
        """Let forces move those at `rows` that `dynamic` marks, and none of the others."""
        free, inertia = gather(self.unlocked, rows) & dynamic, gather(self.inertia, rows)
        turns = free[3:].all(axis=0)
        factor = inverse_factor(inertia, free[3:] & turns)
        inverse = einsum("ikn,jkn->ijn", factor, factor)
        euler = einsum("iln,ljkn->ijkn", -inverse, einsum("ljm,mkn->ljkn", LEVI_CIVITA, inertia))
        euler = (euler + euler.transpose(0, 2, 1, 3)) / 2
        wobble = length(euler.reshape(27, -1))
        self.dynamic[rows], self.heft[rows] = dynamic, 1
        self.partly_locked[rows] = free[3:].any(axis=0) > turns
        self.wobble[rows] = wobble * (wobble > EQUAL_MOMENTS)
        for column, values in (self.free, free), (self.inertia_factor, factor), (self.euler, euler):
            put(column, rows, values)

    def retire(self, rows: Array) -> None:
        """Make those at `rows` static, and hide them from every body and query."""
        self.set_dynamic(rows, np.zeros(len(rows), bool))
        self.static[rows], self.awake[rows] = True, False
        self.velocity[:, rows] = self.spin[:, rows] = 0
        self.group[rows] = self.ray_mask[rows] = 0
        self.in_play[rows] = False

    def revive(self, rows: Array, group: Array, ray_mask: Array) -> None:
        """Bring retired bodies back, dynamic and awake."""
        self.set_dynamic(rows, np.ones(len(rows), bool))
        self.static[rows], self.awake[rows], self.in_play[rows] = False, True, True
        self.group[rows], self.ray_mask[rows] = group, ray_mask

    def place(self, rows: Array, origin: Array, rotation: Array) -> None:
        """Put the bodies' own origins at `origin`, (3, n), turned by unit quaternions."""
        axes = matrix_of(rotation)
        put(self.center, rows, origin + rotate(axes, gather(self.local_center, rows)))
        put(self.rotation, rows, rotation)
        put(self.axes, rows, axes)

    def origins(self, rows: Array) -> Array:
        """(3, n): where the bodies' own origins are."""
        offset = rotate(gather(self.axes, rows), gather(self.local_center, rows))
        return gather(self.center, rows) - offset

    def motion(self, rows: Array) -> Array:
        """(6, n): the velocities, and then the spins."""
        return np.concatenate([gather(self.velocity, rows), gather(self.spin, rows)])

    def poses_after(self, rows: Array, step: Array) -> tuple[Array, Array]:
        """All origins and rotations, if those at `rows` were moved by `step` (shift, turn)."""
        origin, rotation = self.origins(np.arange(len(self))), self.rotation.copy()
        turned = unit(compose(quaternion_of(step[3:]), gather(rotation, rows)))
        offset = rotate(matrix_of(turned), gather(self.local_center, rows))
        put(origin, rows, gather(self.center, rows) + step[:3] - offset)
        put(rotation, rows, turned)
        return origin, rotation


def _drag(body: Body, settings: WorldSettings) -> tuple[float, float]:
    if not is_ever_dynamic(body):
        return 1.0, 1.0
    tick = 1 / settings.tick_rate
    return math.exp(-body.linear_damping * tick), math.exp(-body.angular_damping * tick)


def _sleep_limits(body: Body, settings: WorldSettings) -> tuple[float, float]:
    if not body.can_sleep:
        return -1.0, -1.0
    usual = settings.sleep_speed * settings.length_scale
    speed = usual if body.sleep_speed is None else body.sleep_speed
    return speed, usual if body.sleep_spin is None else body.sleep_spin


def _spin_gauges(definitions: Sequence[Body], inertia: Array, mass: Array) -> Array:
    """G, such that sqrt(w G w) is what sleep makes of a spin w in the body's frame.

    Unless the body has a `sleep_spin`, that is the speed that the spin gives its mass: a rod's
    tips as it swings, and next to nothing as it rolls.
    """
    given = np.array([body.sleep_spin is not None for body in definitions], bool)
    return np.where(given, EYE[:, :, None], 3 * inertia / mass)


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
