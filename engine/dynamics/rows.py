"""Contacts as constraint rows.

A manifold of K points has K + 3 rows: one along the normal at each point, two across it at the
manifold's centre, and one that twists about it. A row with direction d, at arms r from the two
centres of mass, measures the relative speed

    d·(v_B - v_A) + (r_B x d)·w_B - (r_A x d)·w_A

and its twelve factors, in the scaled units of `Movers`, are its Jacobian. The friction rows are
multiplied by the coefficient, and the twist by the patch's radius too. Coulomb's law then reads:
the three friction impulses lie in a ball whose radius is the sum of the normal ones.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..collision.manifolds import POINTS, UNUSED
from ..collision.narrow import Contacts
from ..collision.pairs import Pairs
from ..maths import TINY, cross, dot, frame_around, length, rotate, unrotate
from ..table import put
from ..values import Array
from .coloring import OVERFLOW, colored
from .movers import Movers

# A point this much (a share of the pair's size) above the deepest has a quarter of its say in
# where friction acts.
FRICTION_FALLOFF = 0.01


@dataclass
class Rows:
    """M manifolds of R = K + 3 rows, sorted by colour. All that is real is float32."""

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
    tangents: Array  # (3, 2, M): the directions of sliding friction
    restitution: Array  # (M,)
    slop: Array  # (M,) m
    delivered: Array  # (M,) N s: the normal impulse of the whole tick, once it is solved

    @property
    def load(self) -> Array:
        """(M,) N s: each manifold's normal impulse in the last sub-step."""
        return self.impulses[: len(self.gaps)].sum(axis=0)

    def remember(self, pairs: Pairs) -> None:
        """Store the impulses, for the next tick to start from."""
        count = len(self.gaps)
        stored = np.zeros((POINTS + 4, len(self.pair)), np.float32)
        stored[:count] = self.impulses[:count]
        stored[POINTS:-1] = rotate(self.tangents, self.impulses[count:-1])
        stored[-1] = self.impulses[-1]
        stored *= np.abs(stored) > 1e-20  # denormal numbers are many times slower
        put(pairs.impulses, self.pair, stored)


def rows_of(contacts: Contacts, bodies: Bodies, movers: Movers, tolerance: float | None) -> Rows:
    pairs, pieces = contacts.pairs, contacts.pieces
    slots = movers.slots_of(bodies, contacts.bodies)
    colors = colored(pairs.color.take(contacts.pair), slots, movers.fixed_slot)
    pairs.color[contacts.pair] = colors
    order = colors.astype(np.uint16).argsort(kind="stable")
    contacts, slots, colors = (
        contacts.in_order(order),
        slots.take(order, axis=1),
        colors.take(order),
    )

    ends, size = pairs.pieces.take(contacts.pair, axis=1), pairs.size.take(contacts.pair)
    origin, points, normal = contacts.in_world()
    arms = _narrow(origin[:, None] - bodies.center.take(contacts.bodies, axis=1))
    gaps, frame = _narrow(contacts.gaps), frame_around(_narrow(normal))
    live = gaps < UNUSED / 2
    friction = _narrow(np.multiply(*pieces.friction.take(ends)))
    linear, angular = _directions(_narrow(points), gaps, live, frame, friction, size)
    angular_a = angular + cross(arms[:, 0, None], linear)
    angular_b = angular + cross(arms[:, 1, None], linear)

    weight = _narrow(movers.linear_weight).take(slots, axis=1)
    turning = _narrow(movers.angular_weight)
    jacobian = np.empty((len(gaps) + 3, 12, len(order)), np.float32)
    parts = jacobian.transpose(1, 0, 2)
    np.multiply(linear, -weight[:, 0, None], out=parts[:3])
    np.einsum("jim,jrm->irm", -turning.take(slots[0], axis=2), angular_a, out=parts[3:6])
    np.multiply(linear, weight[:, 1, None], out=parts[6:9])
    np.einsum("jim,jrm->irm", turning.take(slots[1], axis=2), angular_b, out=parts[9:])

    def along_rows(rows: Array, vectors: Array) -> Array:
        return np.einsum("irm,im->rm", rows, _narrow(vectors))

    a, b = contacts.bodies
    speed = along_rows(linear, bodies.velocity.take(b, axis=1) - bodies.velocity.take(a, axis=1))
    speed += along_rows(angular_b, bodies.spin.take(b, axis=1))
    speed -= along_rows(angular_a, bodies.spin.take(a, axis=1))
    falling = movers.acceleration.take(slots, axis=1)
    stored = pairs.impulses.take(contacts.pair, axis=1)
    sliding = unrotate(frame[:, :2], stored[POINTS:-1])
    return Rows(
        pair=contacts.pair,
        slots=slots,
        colors=colors,
        jacobian=jacobian,
        index=(slots[:, None] + np.arange(6)[:, None] * (movers.fixed_slot + 1)).reshape(12, -1),
        step=_steps(jacobian, slots, colors, live, weight),
        speed=speed,
        acceleration=along_rows(linear, falling[:, 1] - falling[:, 0]),
        gaps=gaps,
        impulses=np.concatenate([stored[: len(gaps)] * live, sliding, stored[-1:]]),
        tangents=frame[:, :2],
        restitution=_narrow(np.multiply(*pieces.restitution.take(ends))),
        slop=_narrow(constants.SLOP * size if tolerance is None else np.full_like(size, tolerance)),
        delivered=np.zeros(len(order), np.float32),
    )


def _narrow(values: Array) -> Array:
    return values.astype(np.float32)


def _directions(
    points: Array, gaps: Array, live: Array, frame: Array, friction: Array, size: Array
) -> tuple[Array, Array]:
    """Each row's force and its torque about the origin of `points`, (3, R, M) each."""
    count, normal = len(gaps), frame[:, 2]
    above = (gaps - gaps.min(axis=0)) * live / _narrow(FRICTION_FALLOFF * size) + 1
    share = live / (above * above)
    share /= share.sum(axis=0)
    center = np.einsum("ikm,km->im", points, share)[:, None]
    radius = dot(length(points - center), share)

    linear = np.zeros((3, count + 3, len(size)), np.float32)
    linear[:, :count] = normal[:, None] * live
    linear[:, count:-1] = frame[:, :2] * friction
    angular = cross(np.concatenate([points, center, center, center], axis=1), linear)
    angular[:, -1] = normal * (friction * radius)
    return linear, angular


def _steps(jacobian: Array, slots: Array, colors: Array, live: Array, weight: Array) -> Array:
    """(R, M): how far each row may go when all rows of its manifold are updated at once.

    With A = J Jᵀ, a row on its own would take the step 1 / A_rr. Rows that push alike would then
    overshoot together, so the divisor is the sum over s of |A_rs| sqrt(A_rr / A_ss), for which
    Gershgorin's theorem rules that out. The bound is rarely tight, hence the over-relaxation.
    A body that k manifolds of the overflow colour push at once lends each 1 / k of its mass
    (Tonge, Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body
    Simulation", 2012).
    """
    count, crowded = len(live), int(colors.searchsorted(OVERFLOW))
    if crowded < len(colors):
        shared = slots[:, crowded:]
        jacobian = jacobian.copy()
        jacobian[..., crowded:] *= np.sqrt(
            _narrow(np.bincount(shared.ravel()).take(shared))
        ).repeat(6, axis=0)
    coupling = np.einsum("rcm,scm->rsm", jacobian, jacobian)
    diagonal = np.einsum("rrm->rm", coupling)
    root = np.sqrt(diagonal)
    bound = np.einsum("rsm,sm->rm", np.abs(coupling), 1 / (root + np.float32(TINY))) * root
    divisor = np.maximum(bound / np.float32(constants.OVER_RELAXATION), diagonal)
    # A row along a locked axis moves next to nothing, and must not try with all its might.
    divisor[:count] += np.float32(1e-5) * np.einsum("iem,iem->m", weight, weight)
    divisor[count:] = divisor[count:].max(axis=0)  # one step for all three, as the ball requires
    return (divisor > 1e-25) / (divisor + np.float32(TINY))
