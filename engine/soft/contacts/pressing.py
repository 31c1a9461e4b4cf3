"""Holding particles to their planes, in each sub-step.

A point that is behind its plane by d is moved out by d. That stands for an impulse in proportion to
d, so Coulomb's friction takes back up to `friction` times d of what it slid in the sub-step, and
all of it if that is enough (Macklin et al., "Unified Particle Physics", 2014).
"""

from __future__ import annotations

import numpy as np

from ...maths import TINY, dot, einsum, gather, greatest, length, rotate, rows_where, some
from ...values import Array
from ..proxies import Grips, Proxies
from .touches import Touches

# A sub-step solves a tangle again while a point is this share of its radius behind its plane, up to
# so many times in all. Cloth at rest takes one round, and a blow on a spike takes them all.
SLACK = 0.2
MOST_ROUNDS = 8

# A point beside a pin could be moved only by flinging the far corner about. So each counts as
# having at least this share in the particles that it moves.
LEAST_LEVER = np.float32(0.25)

_AXES = np.arange(3)

# These are arrays, as a call takes twice as long with a plain number.
_ZERO, _ONE, _TINY = (np.array(number, np.float32) for number in (0, 1, TINY))
_HAIR = np.array(1e-12, np.float32)  # m: keeps a depth off zero, and what it divides within float32


def _correction(normal: Array, depth: Array, slip: Array, friction: Array) -> Array:
    """(3, M): what lifts each point by `depth`, and takes back what it can of its `slip`."""
    slip -= normal * dot(normal, slip)
    slip *= np.minimum(friction * depth / (length(slip) + _TINY), _ONE)
    return np.asarray(normal * depth - slip)


def _put(vectors: Array, columns: Array, values: Array) -> None:
    for axis in range(3):  # three flat writes take half the time of one with two indices
        vectors[axis][columns] = values[axis]


class Layer:
    """Particles, each once at most, on bodies that do not yield. Each is put right in one go."""

    def __init__(
        self, touches: Touches, friction: Array, carry: Array | None, relief: float
    ) -> None:
        """The bodies take each point by `carry`, (3, M). Overlap shrinks by up to `relief` m."""
        self._particle, self._friction = touches.corners[0], friction
        self._normal = touches.normal.astype(np.float32)
        self._lift = np.minimum(np.maximum(-touches.clearance, 0), relief).astype(np.float32)
        self._level = self._lift - np.maximum(touches.clearance, 0).astype(np.float32)
        self._carry = None if carry is None else carry.astype(np.float32)

    def lift(self, moved: Array, last: Array) -> None:
        """Move the particles out of their overlap, without giving them speed."""
        if len(rows := rows_where(self._lift)):
            push = gather(self._normal, rows) * self._lift.take(rows)
            particle = self._particle.take(rows)
            for each in moved, last:
                _put(each, particle, gather(each, particle) + push)

    def press(self, moved: Array, last: Array, share: float, stride: float) -> None:
        """`share` of the tick has passed, and `stride` of it in this sub-step."""
        now = gather(moved, self._particle)
        depth = self._level - dot(self._normal, now)
        if self._carry is not None:
            depth += dot(self._normal, self._carry) * share
        if greatest(depth) <= 0:
            return
        slip = now - gather(last, self._particle)
        if self._carry is not None:
            slip -= self._carry * stride
        now += _correction(self._normal, np.maximum(depth, _ZERO), slip, self._friction)
        _put(moved, self._particle, now)


class Tangle:
    """Contacts that share particles, or bodies that yield. All are solved at once.

    The mass of each particle and body is shared out among its contacts, so together they never
    overshoot (Tonge et al., "Mass Splitting", 2012). The deeper a contact is, the more it gets.
    """

    def __init__(
        self, touches: Touches, friction: Array, weight: Array, radius: Array, relief: float
    ) -> None:
        """`weight`, 1/kg, and `radius`, m, are (P,). Overlap shrinks by up to `relief` m."""
        self.touches, self._friction = touches, friction
        self._corners, self._count = touches.corners, len(weight)
        self._cells = (_AXES[:, None, None] * self._count + touches.corners).ravel()
        self._shares = touches.shares.astype(np.float32)
        self._give = self._shares * weight.take(touches.corners)  # (3, M) 1/kg
        self._least = self._give.sum(axis=0) * LEAST_LEVER + np.float32(TINY)
        self._normal = touches.normal.astype(np.float32)
        self._level = -np.maximum(touches.clearance, 0).astype(np.float32)
        self._lift = np.minimum(np.maximum(-touches.clearance, 0), relief).astype(np.float32)
        self._slack = (SLACK * radius.take(touches.corners[0])).astype(np.float32)
        self._grips: Grips | None = None
        self._carried = np.zeros_like(self._normal)  # m: how far the bodies have taken the planes
        self._yielding: Array | None = None  # (2, M) 1/kg: the body's, along and across the normal

    def attach(self, proxies: Proxies, body: Array, support: Array) -> None:
        """Let each plane ride on its `body`, with the `support`, (3, M) m, of `Bearing`."""
        self._grips, self._proxies = Grips(proxies, body, self.touches.point), proxies
        self._support = support
        self._follow()
        if proxies.dynamic.take(self._grips.slots).any():
            mobility, normal = self._grips.mobility(), self.touches.normal
            along = dot(normal, rotate(mobility, normal))
            across = mobility[0, 0] + mobility[1, 1] + mobility[2, 2] - along  # at most
            self._yielding = np.array([along, across], np.float32)

    def lift(self, moved: Array, last: Array) -> None:
        """Move the points out of their overlap, without giving them speed."""
        if not some(self._lift):
            return
        push, depth, goal = np.zeros_like(moved), self._lift, self._level + self._lift
        for _ in range(MOST_ROUNDS):
            self._spread(push, self._normal * (depth / self._shared_give(depth)))
            risen = dot(self._normal, self._points(push))
            depth = np.maximum(goal - risen, _ZERO)
            if not some(depth >= self._slack):
                break
        self._level += np.minimum(np.maximum(risen, 0), self._lift)
        moved += push
        last += push

    def begin(self, moved: Array, last: Array) -> None:
        """As `lift`, if it was measured in mid-tick, when the particles had `moved` so far."""
        gone = dot(self._normal, self._points(moved) - self._carried)
        self.lift(moved, last)
        self._level += gone

    def press(self, moved: Array, last: Array) -> None:
        before = self._carried
        self._follow()
        now = self._points(moved) - self._carried
        depth = self._level - dot(self._normal, now)
        if greatest(depth) <= 0:
            return
        self._push(moved, depth, now - self._points(last) + before)
        if not some(depth >= self._slack):
            return
        for _ in range(MOST_ROUNDS - 1):
            depth = self._level - dot(self._normal, self._points(moved) - self._carried)
            if not some(depth >= self._slack):
                break
            self._push(moved, depth, np.zeros(now.shape, now.dtype))

    def _push(self, moved: Array, depth: Array, slip: Array) -> None:
        depth = np.maximum(depth, _ZERO)
        give = self._shared_give(depth)
        if self._grips is None or self._yielding is None:
            impulse = _correction(self._normal, depth, slip, self._friction) / give
        else:
            crowd = np.bincount(self._grips.slots, depth).take(self._grips.slots) / (depth + _HAIR)
            along, across = give + self._yielding * crowd
            impulse = _correction(self._normal, depth / along, slip / across, self._friction)
            self._grips.push(impulse / -self._proxies.substep)
            self._follow()
        self._spread(moved, impulse)

    def _shared_give(self, depth: Array) -> Array:
        """(M,) 1/kg: the inverse of the mass that falls to each contact."""
        crowd = np.bincount(self._corners.ravel(), (self._shares * depth).ravel(), self._count)
        give = dot(self._give, crowd.take(self._corners).astype(np.float32)) / (depth + _HAIR)
        return np.maximum(give, self._least)

    def _spread(self, moved: Array, impulse: Array) -> None:
        """Deal `impulse`, (3, M) kg m, to the corners."""
        spread = (impulse[:, None] * self._give).ravel()
        moved += np.bincount(self._cells, spread, moved.size).astype(np.float32).reshape(3, -1)

    def _follow(self) -> None:
        if self._grips is not None:
            borne = self._support * (self._proxies.share * self._proxies.share / 2)
            self._carried = (self._grips.moved() + borne).astype(np.float32)

    def _points(self, moved: Array) -> Array:
        return einsum("ikm,km->im", gather(moved, self._corners), self._shares)
