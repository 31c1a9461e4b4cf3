"""The air's force on bodies, by Newton's impact theory.

A patch of area A that meets the air at the speed u along its normal is pressed in with
C rho A u² / 2, and one on the lee side feels nothing. With the C of a cube that goes face first,
that is near what is measured for most blunt shapes. It also lets a plate glide, turns a dart into
the wind and slows a spin.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...bodies import Bodies
from ...maths import cross, dot, einsum, gather, length, rotate, unit, unrotate
from ...shapes import Sphere
from ...table import Table
from ...values import Array
from .skins import measure, skin_of

FACE_DRAG = 1.05  # the drag coefficient of a cube
BALL_DRAG = 0.47  # of a sphere, which is taken whole, as facets would make it swerve

MOST_PATCHES = 96  # a capsule's. Those of a finer skin are merged
_FINENESS = 4.0, 3.0, 2.0, 1.4, 1.0  # the steps in a unit normal by which that is tried


@dataclass
class Sails(Table):
    """n bodies, each in its own frame and about its centre of mass. K patches, padded with none."""

    lever: Array  # (6, K, n): the normal, and its moment; times the motion, that is u
    area: Array  # (K, n) m², times C
    response: Array  # (K, n) 1/kg: what u loses by an impulse on the patch
    ball_area: Array  # (n,) m², times C
    ball_arm: Array  # (3, n) m

    @classmethod
    def blank(cls, count: int, width: int) -> Sails:
        shapes = (6, width), (width,), (width,), (), (3,)
        return cls(*[np.zeros((*shape, count)) for shape in shapes])

    @classmethod
    def of(cls, bodies: Bodies, rows: Array) -> Sails:
        own = [_patches(bodies, row) for row in rows.tolist()]
        sails = cls.blank(len(rows), max(vectors.shape[1] for _, vectors, _ in own))
        for column, (arm, vectors, ball_area) in enumerate(own):
            normal, count = unit(vectors), vectors.shape[1]
            sails.lever[:, :count, column] = np.concatenate([normal, cross(arm, normal)])
            sails.area[:count, column] = length(vectors) * FACE_DRAG
            if ball_area:
                sails.ball_area[column], sails.ball_arm[:, column] = ball_area, arm[:, 0]
        turn = unrotate(gather(bodies.inertia_factor, rows), sails.lever[3:])
        sails.response = 1 / bodies.mass.take(rows) + dot(turn, turn)
        return sails

    @property
    def width(self) -> int:
        return len(self.area)

    def widened(self, count: int, width: int) -> Sails:
        """With room for at least so many bodies and patches."""
        if count <= len(self) and width <= self.width:
            return self
        wider = Sails.blank(max(count, len(self)), max(width, self.width))
        for new, old in zip(vars(wider).values(), vars(self).values(), strict=True):
            new[tuple(map(slice, old.shape))] = old
        return wider

    def resist(
        self, bodies: Bodies, rows: Array, density: float, wind: Array
    ) -> tuple[Array, Array]:
        """The wrench, (6, n), on the bodies at `rows`, and how fast it fades, (n,) 1/s."""
        axes = gather(bodies.axes, rows)
        velocity = unrotate(axes, gather(bodies.velocity, rows) - wind)
        spin = unrotate(axes, gather(bodies.spin, rows))
        speed = np.maximum(einsum("ikn,in->kn", self.lever, np.concatenate([velocity, spin])), 0)
        grip = self.area * speed
        wrench = einsum("ikn,kn->in", self.lever, grip * speed)
        rate = einsum("kn,kn->n", grip, self.response)
        if self.ball_area.any():
            velocity = velocity + cross(spin, self.ball_arm)
            grip = self.ball_area * length(velocity)
            wrench += np.concatenate([velocity, cross(self.ball_arm, velocity)]) * grip
            rate += grip * self.response[0]
        wrench *= -density / 2
        return np.concatenate([rotate(axes, wrench[:3]), rotate(axes, wrench[3:])]), rate * density


def _patches(bodies: Bodies, row: int) -> tuple[Array, Array, float]:
    """Their arms and area vectors, (3, K), and the area of a ball, which has one empty patch."""
    body, center = bodies.handle[row].definition, bodies.local_center[:, row, None]
    if len(body.colliders) == 1 and isinstance(ball := body.colliders[0].shape, Sphere):
        arm = np.array([body.colliders[0].position]).T - center
        return arm, np.zeros((3, 1)), BALL_DRAG * math.pi * ball.radius * ball.radius
    points, vectors = measure(skin_of(body))
    if vectors.shape[1] > MOST_PATCHES:
        points, vectors = _merged(points, vectors)
    return points - center, vectors, 0.0


def _merged(points: Array, vectors: Array) -> tuple[Array, Array]:
    """Joins patches that face much the same way, and while there is room only near ones."""
    low, high = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
    place = np.rint((2 * points - low - high) / (high - low).max())
    keys: Sequence[Array] = [np.vstack([np.rint(unit(vectors) * n), place]) for n in _FINENESS]
    for key in (*keys, keys[-1][:3]):
        group = np.unique(key + 0.0, axis=1, return_inverse=True)[1].ravel()
        if group.max() < MOST_PATCHES:
            break
    area = length(vectors)
    sums = np.array([np.bincount(group, row) for row in (*(points * area), *vectors, area)])
    return sums[:3] / np.maximum(sums[6], 1e-30), unit(sums[3:6]) * sums[6]
