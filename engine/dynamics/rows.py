"""Contacts as constraint rows.

A manifold has one row along the normal at each of its K points, and two across it at its centre.
Where the tick needs them, one more resists twisting about the normal, and two resist rolling. A row
with direction d, at arms r from the two centres of mass, measures the relative speed

    d·(v_B - v_A) + (r_B x d)·w_B - (r_A x d)·w_A

and its twelve factors, in the scaled units of `Movers`, are its Jacobian. The friction rows are
multiplied by their coefficients, and the twist by the patch's radius too. Coulomb's law then reads:
each group of friction impulses lies in a ball whose radius is the sum of the normal ones.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..collision.manifolds import POINTS, UNUSED
from ..collision.narrow import Contacts
from ..collision.pairs import Pairs
from ..collision.surfaces import RESTITUTION, ROLLING, SLIDING, STATIC
from ..maths import cross, dot, einsum, frame_around, gather, length, rotate, unrotate
from ..table import put
from ..values import Array
from .coloring import colored, with_tail_joined
from .movers import Movers
from .steps import steps_of

# A point this much (a share of the pair's size) above the deepest has a quarter of its say in
# where friction acts.
FRICTION_FALLOFF = 0.01

# Static friction holds until the surfaces slip by this share of the pair's size in a second.
STICKING = 0.02

_COMPONENTS = np.arange(6)[:, None]


@dataclass
class Rows:
    """M manifolds of R rows, sorted by colour. All that is real is float32."""

    pair: Array  # (M,) in the pairs
    slots: Array  # (2, M)
    colors: Array  # (M,)
    jacobian: Array  # (R, 12, M): A's linear and angular parts, then B's
    index: Array  # (12, M): where those twelve lie in the flattened (6, slots) velocities
    step: Array  # (R, M) kg: the impulse that one sweep gives for each m/s of error
    speed: Array  # (R, M) m/s: at the start of the tick
    acceleration: Array  # (R, M) m/s²: of that speed, if nothing pushed back
    gaps: Array  # (K, M) m
    impulses: Array  # (R, M) N s a sub-step
    frame: Array  # (3, 3, M): the two directions of sliding, and the normal
    restitution: Array  # (M,)
    size: Array  # (M,) m: the pair's
    slop: Array  # (M,) m
    tally: Callable[[], Array] | None = None  # gives each row's impulse over the solved tick

    @property
    def load(self) -> Array:
        """(M,) N s: each manifold's normal impulse in the last sub-step."""
        return np.add.reduce(self.impulses[: len(self.gaps)])

    @property
    def delivered(self) -> Array:
        """(M,) N s: each manifold's normal impulse over the whole tick, once it is solved."""
        assert self.tally is not None
        return np.add.reduce(self.tally()[: len(self.gaps)])

    def remember(self, pairs: Pairs) -> None:
        """Store the impulses, for the next tick to start from. Friction is kept on world axes."""
        count = len(self.gaps)
        impulses = self.impulses * (np.abs(self.impulses) > 1e-15)  # denormal numbers are slow
        sliding, turning = impulses[count : count + 2], impulses[count + 2 :]
        stored = np.zeros((POINTS + 6, len(self.pair)), np.float32)
        stored[:count] = impulses[:count]
        stored[POINTS:-3] = rotate(self.frame[:, :2], sliding)
        if len(turning):
            stored[-3:] = rotate(_turning_axes(self.frame, len(turning)), turning)
        put(pairs.impulses, self.pair, stored)


def rows_of(contacts: Contacts, bodies: Bodies, movers: Movers, tolerance: float | None) -> Rows:
    """`tolerance` is the overlap (m) that is left alone, or None to go by each pair's size."""
    pairs, slots = contacts.pairs, movers.slots_of(bodies, contacts.bodies)
    colors = colored(pairs.color.take(contacts.pair), slots, movers.fixed_slot)
    pairs.color[contacts.pair] = colors
    colors = with_tail_joined(colors)
    order = colors.astype(np.uint16).argsort(kind="stable")
    contacts, slots, colors = contacts.take(order), gather(slots, order), colors.take(order)

    size, surface = _narrow(pairs.size.take(contacts.pair)), gather(pairs.surface, contacts.pair)
    frame, live = frame_around(contacts.normal), contacts.gaps < np.float32(UNUSED / 2)
    linear, angular = _directions(contacts, bodies, live, frame, surface, size)
    speed = _along_linear(linear, gather(bodies.velocity, contacts.bodies))
    speed += _along_angular(angular, gather(bodies.spin, contacts.bodies))
    if (surface[STATIC] != surface[SLIDING]).any():
        _let_stick(len(live), surface, size, linear, angular, speed)

    weight = gather(_narrow(movers.linear_weight), slots)
    jacobian = _jacobian(linear, angular, weight, gather(_narrow(movers.angular_weight), slots))
    acceleration = _along_linear(linear, gather(movers.acceleration, slots))
    if movers.angular_acceleration is not None:
        acceleration += _along_angular(angular, gather(movers.angular_acceleration, slots))
    return Rows(
        pair=contacts.pair,
        slots=slots,
        colors=colors,
        jacobian=jacobian,
        index=(slots[:, None] + _COMPONENTS * (movers.fixed_slot + 1)).reshape(12, -1),
        step=steps_of(jacobian, slots, colors, len(live), weight),
        speed=speed,
        acceleration=acceleration,
        gaps=contacts.gaps,
        impulses=_recalled(gather(pairs.impulses, contacts.pair), live, frame, len(speed)),
        frame=frame,
        restitution=surface[RESTITUTION],
        size=size,
        slop=size * np.float32(constants.SLOP)
        if tolerance is None
        else np.full_like(size, tolerance),
    )


def _narrow(values: Array) -> Array:
    return values.astype(np.float32)


def _turning_axes(frame: Array, count: int) -> Array:
    """(3, count, M): the axis of twisting, then those of rolling."""
    return frame[:, 2:] if count == 1 else frame[:, ::-1]


def _directions(
    contacts: Contacts, bodies: Bodies, live: Array, frame: Array, surface: Array, size: Array
) -> tuple[Array, Array]:
    """Each row's force, (3, R, M), and its torques about both centres of mass, (3, 2, R, M)."""
    origin, points, normal = contacts.origins(), contacts.points, contacts.normal
    count, rolls = len(live), bool(surface[ROLLING].any())
    turning = 3 if rolls else int(count > 1)
    center, radius = _patch(points, contacts.gaps, live, size)
    friction = np.maximum(surface[SLIDING], surface[STATIC])

    linear = np.zeros((3, count + 2 + turning, len(size)), np.float32)
    np.multiply(normal[:, None], live, out=linear[:, :count])
    np.multiply(frame[:, :2], friction, out=linear[:, count : count + 2])
    arms = _narrow(origin[:, None] - gather(bodies.center, contacts.bodies))
    if contacts.lead is not None:
        arms[:, 0] += contacts.lead
    places = np.concatenate([points, *[center] * (2 + turning)], axis=1)
    angular = cross(places[:, None] + arms[:, :, None], linear[:, None])
    if turning:
        levers = np.array(
            [friction * radius + surface[ROLLING], *[surface[ROLLING]] * (turning - 1)]
        )
        angular[:, :, count + 2 :] = (_turning_axes(frame, turning) * levers)[:, None]
    return linear, angular


def _patch(points: Array, gaps: Array, live: Array, size: Array) -> tuple[Array, Array]:
    """Where friction acts, (3, 1, M), and the mean distance of the points from there."""
    if len(gaps) == 1:
        return points, np.zeros_like(size)
    above = (gaps - gaps.min(axis=0)) * live / (np.float32(FRICTION_FALLOFF) * size) + np.float32(1)
    share = live / (above * above)
    share /= np.add.reduce(share)
    center = einsum("ikm,km->im", points, share)[:, None]
    return center, dot(length(points - center), share)


def _along_linear(linear: Array, vectors: Array) -> Array:
    """(R, M): what each row makes of the velocities or accelerations, (3, 2, M), of its bodies."""
    return einsum("irm,im->rm", linear, _narrow(vectors[:, 1] - vectors[:, 0]))


def _along_angular(angular: Array, vectors: Array) -> Array:
    spins = _narrow(vectors)
    spins[:, 0] *= -1
    return einsum("crm,cm->rm", angular.reshape(6, *angular.shape[2:]), spins.reshape(6, -1))


def _let_stick(
    count: int, surface: Array, size: Array, linear: Array, angular: Array, speed: Array
) -> None:
    """The friction rows were made with the greater coefficient. Give each its own."""
    greater = np.maximum(np.maximum(surface[SLIDING], surface[STATIC]), np.float32(1e-20))
    slips = length(speed[count : count + 3]) > greater * np.float32(STICKING) * size
    scale = np.where(slips, surface[SLIDING], surface[STATIC]) / greater
    for values in (linear, angular, speed):
        values[..., count : count + 3, :] *= scale


def _jacobian(linear: Array, angular: Array, weight: Array, turning: Array) -> Array:
    """`weight`, (3, 2, M), and `turning`, (3, 3, 2, M), are the two bodies' of `Movers`."""
    jacobian = np.empty((linear.shape[1], 12, linear.shape[2]), np.float32)
    parts = jacobian.transpose(1, 0, 2)
    np.multiply(linear, -weight[:, 0, None], out=parts[:3])
    parts[3:6] = unrotate(-turning[:, :, 0], angular[:, 0])
    np.multiply(linear, weight[:, 1, None], out=parts[6:9])
    parts[9:] = unrotate(turning[:, :, 1], angular[:, 1])
    return jacobian


def _recalled(stored: Array, live: Array, frame: Array, height: int) -> Array:
    """(R, M): the impulses that `Rows.remember` stored, on this tick's axes."""
    parts = [stored[: len(live)] * live, unrotate(frame[:, :2], stored[POINTS:-3])]
    if turning := height - len(live) - 2:
        parts.append(unrotate(_turning_axes(frame, turning), stored[-3:]))
    return np.concatenate(parts)
