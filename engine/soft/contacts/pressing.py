"""Holding particles to their planes, in each sub-step.

A point that is behind its plane by d is moved out by d. That stands for an impulse in proportion to
d, so Coulomb's friction takes back up to `friction` times d of what it slid in the sub-step, and
all of it if that is enough (Macklin et al., "Unified Particle Physics", 2014).
"""

from __future__ import annotations

import numpy as np

from ...maths import TINY, dot, einsum, gather, length
from ...values import Array
from ..proxies import Grips, Proxies
from .touches import Touches

_AXES = np.arange(3)


def _correction(normal: Array, depth: Array, slip: Array, friction: Array) -> Array:
    """(3, M): what lifts each point by `depth`, and takes back what it can of its `slip`."""
    slip -= normal * dot(normal, slip)
    slip *= np.minimum(friction * depth / (length(slip) + TINY), 1)
    return np.asarray(normal * depth - slip)


class Layer:
    """Particles, each once at most, on bodies that do not yield. Each is put right in one go."""

    def __init__(self, touches: Touches, friction: Array, carry: Array, relief: float) -> None:
        """The bodies take each point by `carry`, (3, M). Overlap shrinks by up to `relief` m."""
        self._particle, self._friction = touches.corners[0], friction
        self._normal = touches.normal.astype(np.float32)
        self._lift = np.minimum(np.maximum(-touches.clearance, 0), relief).astype(np.float32)
        self._level = self._lift - np.maximum(touches.clearance, 0).astype(np.float32)
        self._carry = carry.astype(np.float32) if carry.any() else None
        self._rise = dot(touches.normal, carry).astype(np.float32)

    def lift(self, moved: Array, last: Array) -> None:
        """Move the particles out of their overlap, without giving them speed."""
        if self._lift.any():
            push = self._normal * self._lift
            moved[:, self._particle] += push
            last[:, self._particle] += push

    def press(self, moved: Array, last: Array, share: float, stride: float) -> None:
        """`share` of the tick has passed, and `stride` of it in this sub-step."""
        now = gather(moved, self._particle)
        depth = self._level - dot(self._normal, now)
        if self._carry is not None:
            depth += self._rise * share
        if depth.max() <= 0:
            return
        slip = now - gather(last, self._particle)
        if self._carry is not None:
            slip -= self._carry * stride
        now += _correction(self._normal, np.maximum(depth, 0), slip, self._friction)
        for axis in range(3):  # three flat writes take half the time of one with two indices
            moved[axis][self._particle] = now[axis]


class Tangle:
    """Contacts that share particles, or bodies that yield. All are solved at once.

    Each counts a particle as lighter by the shares that all pressed contacts have in it, and a body
    by their number (Tonge et al., "Mass Splitting", 2012). Together they then never overshoot.
    """

    def __init__(
        self, touches: Touches, friction: Array, weight: Array, body: Array, relief: float
    ) -> None:
        """`weight`, (P,) 1/kg, is that of all particles."""
        self._touches, self._friction, self._body = touches, friction, body
        self._corners, self._count = touches.corners, len(weight)
        self._cells = (_AXES[:, None, None] * self._count + touches.corners).ravel()
        self._shares = touches.shares.astype(np.float32)
        self._give = self._shares * weight.take(touches.corners)  # (3, M) 1/kg
        # A point at a pin could only be moved by flinging the far corner about.
        self._least = self._give.sum(axis=0) * np.float32(0.25) + np.float32(TINY)
        self._normal = touches.normal.astype(np.float32)
        self._level = -np.maximum(touches.clearance, 0).astype(np.float32)
        self._rise = np.minimum(np.maximum(-touches.clearance, 0), relief).astype(np.float32)
        self._grips: Grips | None = None
        self._yielding: Array | None = None  # (2, M) 1/kg: the body's, along and across the normal

    def attach(self, proxies: Proxies) -> None:
        """Let the planes ride on their bodies. There is no need if all of those stand still."""
        self._grips, self._substep = (
            Grips(proxies, self._body, self._touches.point),
            proxies.substep,
        )
        self._carried = np.zeros_like(self._normal)
        if proxies.dynamic.take(self._grips.slots).any():
            mobility, normal = self._grips.mobility(), self._touches.normal
            along = einsum("in,ijn,jn->n", normal, mobility, normal)
            across = mobility[0, 0] + mobility[1, 1] + mobility[2, 2] - along  # at most
            self._yielding = np.array([along, across], np.float32)

    def press(self, moved: Array, last: Array, share: float) -> None:
        now = einsum("ikm,km->im", gather(moved, self._corners), self._shares)
        if self._grips is not None:
            before, self._carried = self._carried, self._grips.moved().astype(np.float32)
            now -= self._carried
        depth = np.maximum(self._level + self._rise * share - dot(self._normal, now), 0)
        pressed = depth > 0
        if not pressed.any():
            return
        slip = now - einsum("ikm,km->im", gather(last, self._corners), self._shares)
        if self._grips is not None:
            slip += before
        crowd = np.bincount(self._corners.ravel(), (self._shares * pressed).ravel(), self._count)
        give = np.maximum(dot(self._give, crowd.take(self._corners)), self._least)
        if self._grips is None or self._yielding is None:
            impulse = _correction(self._normal, depth, slip, self._friction) / give
        else:
            slots = self._grips.slots
            along, across = give + self._yielding * np.bincount(slots, pressed).take(slots)
            impulse = _correction(self._normal, depth / along, slip / across, self._friction)
            self._grips.push(impulse / -self._substep)
            self._carried = self._grips.moved().astype(np.float32)
        spread = (impulse[:, None] * self._give).ravel()
        moved += np.bincount(self._cells, spread, moved.size).reshape(moved.shape)
