"""What counts as being there."""

from __future__ import annotations

import numpy as np

from ...engine import Body
from ...engine.values import Array
from .extent import Extent
from .ground import FIXED, GOAL, Ground


class Goal:
    """A trigger to touch, or else a body or a place to come near, with no wall between.

    A goal that moves is where it starts.
    """

    def __init__(self, ground: Ground, name: str, where: Body | Array, reach: float) -> None:
        self.name, self._ground, self._reach = name, ground, reach
        self._body = (where, Extent(where)) if isinstance(where, Body) else None
        self.place: Array = np.array(where) if not isinstance(where, Body) else self._middle(where)

    def distances(self, positions: Array) -> Array:
        """(n,) m from a walker's centre at each position, (3, n). A body counts as its box."""
        if self._body:
            return self._body[1].distances(self._body[0], positions.T)
        distances: Array = np.linalg.norm(positions.T - self.place, axis=1)
        return distances

    def reached(self, positions: Array) -> Array:
        """(n,): whether a walker at each position, (3, n), is there."""
        walker = self._ground.walker
        near: Array = self.distances(positions) <= walker.half_height + walker.radius + self._reach
        if near.any():
            near[near] = self._is_within_reach(positions[:, near])
        if near.any() and not (self._body and self._body[0].trigger):
            near[near] = self._is_in_sight(positions[:, near])
        return near

    def _is_within_reach(self, positions: Array) -> Array:
        walker = self._ground.walker
        if self._body:
            return self._ground.meets(positions, GOAL, 0 if self._body[0].trigger else self._reach)
        way = self.place - positions.T
        rise = way @ walker.up
        beside = np.linalg.norm(walker.level(way), axis=1) <= walker.radius + self._reach
        within: Array = beside & (-walker.half_height - self._reach <= rise)
        return within & (rise <= walker.half_height)

    def _is_in_sight(self, positions: Array) -> Array:
        """A marker looks out of any solid that it is in, and from a little above its floor."""
        walker, world = self._ground.walker, self._ground.world
        eye = self.place if self._body else self.place + walker.up * walker.radius / 2
        way = positions.T - eye + walker.up * walker.radius / 100  # which is never quite zero
        reach = np.linalg.norm(way, axis=1)
        if self._body:
            hits = world.raycast_many(eye + way, -way, reach, mask=FIXED | GOAL)
        else:
            hits = world.raycast_many(np.tile(eye, (len(way), 1)), way, reach, mask=FIXED)
        own = self._body[0].name if self._body else None
        return np.array([body is None or body.name == own for body in hits.bodies])

    def _middle(self, body: Body) -> Array:
        middle: Array = Extent(body).corners(body).mean(axis=0)
        return middle
