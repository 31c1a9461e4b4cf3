"""The course of a level motion: over the ground, and at each wall by the character's rule."""

from __future__ import annotations

import numpy as np

from ...maths import TINY, dot, length, pick, unit
from ...values import Array
from .footing import walkable
from .planes import ALONG, Planes, allowed, closes
from .sweeps import MOST_STRETCH
from .walkers import Walkers


class Walk:
    """A `Course`. It keeps the length of the `wish` along a slope."""

    def __init__(
        self,
        walkers: Walkers,
        wish: Array,
        grounded: Array,
        dynamic: Array,
        least_bounce: Array | None = None,
    ) -> None:
        """`dynamic`, (N,), marks the bodies that can be pushed.

        Nobody bounces but with `least_bounce`, (n,) m: how far into a wall the wish must go for it.
        """
        self._walkers, self._grounded, self._dynamic = walkers, grounded, dynamic
        self._least_bounce = least_bounce
        self.wish = wish  # (3, n) m, as the bounces so far have left it

    def __call__(self, planes: Planes) -> Array:
        way, ground = self.wish, self._ground(planes, self.wish)
        walls = self._walls(planes, ground)
        if (met := closes(walls, way)).any():
            way = self._by_rule(walls, met, self._dynamic.take(planes.body))
            ground = self._ground(planes, way)
        return unit(way - self._walkers.up * dot(ground, way)) * length(way)

    def hindrances(self, planes: Planes) -> Array:
        """(K, n): the planes that stand in the way."""
        return closes(self._walls(planes, self._ground(planes, self.wish)), self.wish)

    def _ground(self, planes: Planes, way: Array) -> Array:
        """(3, n): the normal of the ground that rises most along `way`, over its upward part."""
        walkers = self._walkers
        normals = planes.normal / np.maximum(walkers.height(planes.normal), walkers.least_rise)
        climb = np.where(walkable(walkers, planes), -dot(normals, way[:, None]), -np.inf)
        followed = climb.max(axis=0) > np.where(self._grounded, -np.inf, 0)
        return np.where(followed, pick(normals, climb.argmax(axis=0)), walkers.up)

    def _walls(self, planes: Planes, ground: Array) -> Array:
        """(3, K, n): each plane that is no ground, as the upright wall that it amounts to.

        A level motion h goes over the ground g as h - up (g·h), where g·up = 1. It thus nears a
        plane n as it would near the wall n - g (n·up). That serves for slopes and ceilings too.
        """
        walls = planes.normal - ground[:, None] * self._walkers.height(planes.normal)
        return unit(walls * ((length(walls) > ALONG) > walkable(self._walkers, planes)))

    def _by_rule(self, walls: Array, met: Array, gives_way: Array) -> Array:
        walkers, hit = self._walkers, met.any(axis=0)
        if self._least_bounce is not None:
            self._bounce(walls, hit & walkers.bounces, self._least_bounce)
        along = allowed(walls, self.wish)
        # What it pushes is no wall to be deflected from, or it would slip off every crate.
        pushes = (met & gives_way).any(axis=0) & (walkers.push_force > 0)
        stretch = np.minimum(length(self.wish) / (length(along) + TINY), MOST_STRETCH)
        stretch = np.where(pushes | walkers.bounces, 1, stretch)
        return along * np.where(hit & walkers.stops, 0, stretch)

    def _bounce(self, walls: Array, hit: Array, least: Array) -> None:
        wall = pick(walls, dot(walls, self.wish[:, None]).argmin(axis=0))
        into = -dot(wall, self.wish) * hit
        hard = into > least
        # A soft touch in a corner ends the motion, which would else swing from wall to wall.
        cornered = (hit > hard) & (walls.any(axis=0).sum(axis=0) > 1)
        self.wish = (self.wish + wall * (into * (1 + self._walkers.rebound * hard))) * ~cornered
