"""Which body each of some points touches as the scene starts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...engine import Body, Collider, Sphere, World
from ...engine.facets import length
from ...engine.values import ALL_BITS, Array
from ..shapes.stretching import outline

# Where a rope ends between a crate and the floor, it is the crate that is meant.
_RANKS = {"dynamic": 0, "kinematic": 1, "static": 2}


class Neighbourhood:
    """A Scene's solid bodies, each within a ball about its origin."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        self._bodies = [body for body in bodies if body.colliders and not body.trigger]

    def near(self, points: Array, reach: float) -> tuple[Body, ...]:
        """All that may lie within `reach` of any of the `points`, (N, 3)."""
        origins, radii = self._balls
        if not len(points) or not len(origins):
            return ()
        nearest = origins.clip(points.min(axis=0), points.max(axis=0))
        rows = np.flatnonzero(length(origins - nearest) <= radii + reach)
        return tuple(self._bodies[row] for row in rows.tolist())

    @cached_property
    def _balls(self) -> tuple[Array, Array]:
        known: dict[Collider, float] = {}  # a level has many copies of few colliders

        def radius(collider: Collider) -> float:
            if collider not in known:
                # An outline lies a little within a round shape.
                known[collider] = 1.2 * float(length(outline(collider)).max(initial=0))
            return known[collider]

        radii = [max(map(radius, body.colliders)) for body in self._bodies]
        return np.array([body.position for body in self._bodies]), np.array(radii)


def touched(bodies: Sequence[Body], points: Array, reach: float) -> list[str | None]:
    """For each point, the name of a body within `reach` of it, or None."""
    if not bodies or not len(points):
        return [None] * len(points)
    world = World(threads=1)
    for body in bodies:
        world.add(replace(body, ray_mask=ALL_BITS))
    ranks = {body.name: (_RANKS[body.motion], body.name) for body in bodies}
    return [
        min((hit.name for hit in hits), key=ranks.__getitem__, default=None)
        for hits in world.overlap_many(Sphere(reach), points)
    ]
