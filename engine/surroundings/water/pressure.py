"""Buoyancy and drag, as one wrench on each body.

The wrench F falls as the body moves on (by the stiffness K, from its waterplane) and as it gains
speed (by the damping C). For a light body both are far too steep for a tick of length h, so the
wrench is taken at the tick's end, which is stable for any body (backward Euler):

    W = F - C (v - flow) - h K v - D dv,    D = C + h K,    M dv = h (W + others)

`others` is all else that acts on the body: gravity, and what contacts, joints and forces did in the
last tick. With that, dv is zero at rest, and a raft lies as deep as its load asks at any tick rate.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...bodies import Bodies
from ...forces import response
from ...maths import EYE, LAST, NEXT, TINY, cross, dot, einsum, frame_around, gather, length, rotate
from ...values import Array
from .basins import Basins
from .wetting import Wetted

FORM_DRAG = 1.0  # the coefficient of ½ rho A v²: about that of a box
# 1/s, on the displaced mass. Form drag fades with speed, and would never bring a body to rest.
SLOW_DRAG = 0.3
SLOW_ANGULAR_DRAG = 1.0
# The waves that a bobbing body makes take its energy. This is the share of critical damping.
WAVE_DAMPING = 0.2
# rad. No water is still enough to balance a body that would capsize, so it is pushed as if it
# leant this far.
UNREST = 0.02
# About its length, a rod is braked as if it were at least this share of that length thick. The
# least torque would otherwise spin a needle faster than a tick can follow.
LEAST_GIRTH = 0.1
CLING = 4  # ticks in which a leaf comes to the surface: see `Pressure._cling`


class Borne(NamedTuple):
    """What the water does to m bodies in one tick."""

    rows: Array  # (m,)
    wrench: Array  # (6, m) N and N m
    acceleration: Array  # (6, m): by that
    fall: Array  # (6, m): and by gravity
    inertia: Array  # (6, 6, m)
    motion: Array  # (6, m): at the tick's start


class Pressure:
    def __init__(self, gravity: Array, up: Array, tick: float) -> None:
        """`gravity` and `up` are (3, 1)."""
        self._gravity, self._up, self._tick = gravity, up, tick
        self._pull = float(length(gravity)[0])
        self._level = frame_around(up)[:, :2, 0]  # (3, 2): two horizontal axes
        # How fast a point (x, y, z, 1) of a body rises, by the body's velocity and spin: (6, 4).
        self._rise = np.zeros((6, 4))
        self._rise[:3, 3], self._rise[3:, :3] = up[:, 0], cross(EYE, up)

    def bear(self, bodies: Bodies, basins: Basins, wetted: Wetted, disturbance: Array) -> Borne:
        """`disturbance`, (6, N), is the wrench on each body of all but water and gravity."""
        wrench, slope = self._of_pairs(bodies, basins, wetted)
        rows = wetted.body
        if (rows[1:] == rows[:-1]).any():
            rows, own = np.unique(rows, return_inverse=True)
            wrench, slope = _totals(wrench, own), _totals(slope, own)
        inertia, free = _inertia(bodies, rows), gather(bodies.free, rows)
        fall = np.zeros_like(wrench)
        fall[:3] = self._gravity * bodies.gravity_scale.take(rows)
        others = gather(disturbance, rows) + rotate(inertia, fall)
        matrix = np.where(free[:, None] & free, inertia + self._tick * slope, np.eye(6)[..., None])
        gained = _solve(matrix, (wrench + others) * free * self._tick)
        wrench -= rotate(slope, gained)
        return Borne(
            rows, wrench, response(bodies, rows, wrench), fall, inertia, bodies.motion(rows)
        )

    def _of_pairs(self, bodies: Bodies, basins: Basins, wetted: Wetted) -> tuple[Array, Array]:
        """W with dv at zero, (6, n), and D, (6, 6, n)."""
        body, arm, density = wetted.body, wetted.arm, basins.density.take(wetted.basin)
        drag = gather(basins.drag, wetted.basin)
        relative = bodies.motion(body)
        relative[:3] -= basins.flow(bodies, wetted.basin, gather(bodies.center, body) + arm)

        # Weightless bodies are not lifted either.
        weight = density * self._pull * bodies.gravity_scale.take(body)  # N/m³
        stiffness = _seen_by(self._rise, wetted.waterplane) * np.abs(weight)
        # The torque is reckoned square to the surface, or a ball on a sloping river would spin.
        turning = cross(arm, wetted.normal) * wetted.volume + self._unrest(wetted)
        wrench = np.concatenate([self._up * wetted.volume, turning]) * weight

        # Afloat, a body bobs at the angular frequency sqrt(g / draught).
        area = np.maximum(wetted.waterplane[3, 3], TINY)
        draught = np.minimum(wetted.volume / area, wetted.size.max(axis=0))
        lag = 2 * WAVE_DAMPING * np.sqrt(draught / (self._pull + TINY))
        sides = np.sqrt(drag.repeat(3, axis=0))
        damping = stiffness * lag * sides * sides[:, None]
        damping += _drag(gather(bodies.axes, body), wetted, relative, density * drag)
        damping += self._cling(wetted, np.abs(weight))
        stiffness *= self._tick
        return wrench - rotate(damping + stiffness, relative), damping + stiffness

    def _cling(self, wetted: Wetted, weight: Array) -> Array:
        """(6, 6, n): damping for a leaf, which one tick's fall takes right under.

        It then has no waterplane, and would be thrown clear, to fall again for ever. So it comes up
        over several ticks. This fades quickly with depth, and is nothing to a thicker body.
        """
        draught = 2 * wetted.depth
        thinness = np.minimum(2 * self._pull * self._tick * self._tick / draught, 1)
        strength = weight * wetted.volume / draught * (CLING * self._tick) * thinness * thinness
        heave = self._rise[:, 3:] + einsum("ai,in->an", self._rise[:, :3], wetted.arm)
        clinging: Array = heave[:, None] * (heave * strength)
        return clinging

    def _unrest(self, wetted: Wetted) -> Array:
        """(3, n) m⁴: a slight heeling moment on those whose metacentre is under their mass."""
        plane, level = wetted.waterplane, self._level
        first = plane[:3, 3]
        central = plane[:3, :3] - first[:, None] * first / np.maximum(plane[3, 3], TINY)
        (a, b), (_, c) = _seen_by(level.T, central)
        least = (a + c - np.sqrt((a - c) * (a - c) + 4 * b * b)) / 2
        righting = least + wetted.volume * dot(wetted.arm, self._up)
        aslant = level[:, :1] * 0.6 + level[:, 1:] * 0.8  # along neither of a box's sides
        heeling: Array = aslant * (UNREST * np.maximum(-righting, 0))
        return heeling


def _drag(axes: Array, wetted: Wetted, relative: Array, density: Array) -> Array:
    """(6, 6, n): the damping of a box at the centroid, in the body's proportions.

    It has the displaced volume. Each of its faces resists by its area, so a plank glides along its
    length and a boat keeps its course. `density`, (2, n), is that against moving and turning.
    """
    size, (moving, turning) = wetted.size, density * wetted.volume
    lever = np.empty((6, 3, len(moving)))  # the wrench of a unit force along each of the axes
    lever[:3], lever[3:] = axes, cross(wetted.arm[:, None], axes)
    speed = length(einsum("ain,an->in", lever, relative))
    along = moving * (SLOW_DRAG + FORM_DRAG / 2 * speed / size)
    damping = einsum("ain,bin->abn", lever * along, lever)

    # About an axis, the faces of a box of sides p and q sweep the water: the integral of
    # ½ rho w² r³ over them is rho V w² (p⁴ + q⁴) / (64 p q).
    squares = size * size
    p, q = squares.take(NEXT, axis=0), squares.take(LAST, axis=0)
    sweep = (p * p + q * q) / (64 * np.sqrt(p * q))
    spin = length(relative[3:])
    gyration = np.maximum(p + q, 2 * LEAST_GIRTH * LEAST_GIRTH * squares) / 12
    about = turning * (SLOW_ANGULAR_DRAG * gyration + FORM_DRAG * spin * sweep)
    damping[3:, 3:] += einsum("ain,bin->abn", axes * about, axes)
    return damping


def _seen_by(rows: Array, tensors: Array) -> Array:
    """R T Rᵀ, for one matrix R and (k, k, n) tensors."""
    return einsum("ajn,bj->abn", einsum("ai,ijn->ajn", rows, tensors), rows)


def _inertia(bodies: Bodies, rows: Array) -> Array:
    """(6, 6, n), on the world's axes."""
    axes, inertia = gather(bodies.axes, rows), np.zeros((6, 6, len(rows)))
    inertia[:3, :3] = EYE[..., None] * bodies.mass.take(rows)
    inertia[3:, 3:] = einsum("ikn,jkn->ijn", rotate(axes, gather(bodies.inertia, rows)), axes)
    return inertia


def _totals(values: Array, own: Array) -> Array:
    """The sums of the columns of `values` that have one number in `own`."""
    flat, count = values.reshape(-1, len(own)), int(own[-1]) + 1
    slots = np.arange(len(flat))[:, None] * count + own
    return np.bincount(slots.ravel(), flat.ravel()).reshape(*values.shape[:-1], count)


def _solve(matrix: Array, vector: Array) -> Array:
    """Gauss and Jordan's elimination. The matrices are positive definite, so it needs no pivots."""
    table = np.concatenate([matrix, vector[:, None]], axis=1)
    for k in range(len(table)):
        row = table[k] / table[k, k]
        table -= table[:, k, None] * row
        table[k] = row
    return table[:, -1]
