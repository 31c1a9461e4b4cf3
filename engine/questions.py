"""Ray casts, shape casts and overlaps, as programs ask for them. queries.py answers them."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import array_values, values
from .definitions import Collider
from .handles import BodyHandle
from .queries import Filter, Hits, Paths, Queries
from .shapes import Shape, TriangleMesh
from .simulation import Simulation
from .values import ALL_BITS, IDENTITY, Array, Vector


@dataclass(frozen=True)
class RayHit:
    body: BodyHandle
    point: Vector  # on the body
    normal: Vector  # of its surface, on the side that was hit
    distance: float  # that the ray or the shape went


@dataclass(frozen=True, eq=False)
class RayHits:
    """The results of N casts. `hits[i]` is one of them as a `RayHit`, or None."""

    bodies: tuple[BodyHandle | None, ...]  # None for a miss
    points: Array  # (N, 3); NaN for a miss
    normals: Array  # (N, 3); likewise
    distances: Array  # (N,); infinite for a miss

    def __len__(self) -> int:
        return len(self.bodies)

    def __getitem__(self, index: int) -> RayHit | None:
        if (body := self.bodies[index]) is None:
            return None
        point, normal = (tuple(rows[index].tolist()) for rows in (self.points, self.normals))
        return RayHit(body, point, normal, float(self.distances[index]))


class Questions(ABC):
    """The part of `World` that only looks.

    A query sees the bodies whose `ray_mask` shares a bit with its `mask`, and triggers only with
    `triggers`. Each `_many` form takes N rows, where one direction, distance or rotation may
    stand for all. A `shape` is a convex shape or a list of colliders.
    """

    _queries: Queries

    @abstractmethod
    def _current(self) -> Simulation: ...

    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> RayHit | None:
        """The first body that the ray meets, leaving out any that it starts inside."""
        origins = [values.vector("a ray's origin", origin)]
        return self.raycast_many(origins, direction, max_distance, mask=mask, triggers=triggers)[0]

    def raycast_many(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> RayHits:
        paths, seen = _paths(origins, directions, max_distance), _filter(mask, triggers)
        return _results(self._current(), self._queries.cast_rays(paths, seen))

    def shapecast(
        self,
        shape: Shape | Sequence[Collider],
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        rotation: ArrayLike = IDENTITY,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> RayHit | None:
        """The first body that `shape` meets as it slides from `origin`.

        A body that it touches from the start is hit at distance zero, if it moves deeper in.
        """
        origins = [values.vector("a cast's origin", origin)]
        return self.shapecast_many(
            shape,
            origins,
            direction,
            max_distance,
            rotations=rotation,
            mask=mask,
            triggers=triggers,
        )[0]

    def shapecast_many(
        self,
        shape: Shape | Sequence[Collider],
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        rotations: ArrayLike = IDENTITY,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> RayHits:
        paths, seen = _paths(origins, directions, max_distance), _filter(mask, triggers)
        turned = array_values.units("a cast's rotation", rotations, 4, len(paths))
        return _results(
            self._current(), self._queries.cast_shapes(_convex(shape), paths, turned, seen)
        )

    def overlap(
        self,
        shape: Shape | Sequence[Collider],
        position: ArrayLike,
        *,
        rotation: ArrayLike = IDENTITY,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> tuple[BodyHandle, ...]:
        """The bodies that `shape` would reach into at `position`."""
        positions = [values.vector("an overlap's position", position)]
        return self.overlap_many(
            shape, positions, rotations=rotation, mask=mask, triggers=triggers
        )[0]

    def overlap_many(
        self,
        shape: Shape | Sequence[Collider],
        positions: ArrayLike,
        *,
        rotations: ArrayLike = IDENTITY,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> list[tuple[BodyHandle, ...]]:
        placed, seen = (
            array_values.columns("an overlap's position", positions, 3),
            _filter(mask, triggers),
        )
        count = placed.shape[1]
        turned = array_values.units("an overlap's rotation", rotations, 4, count)
        bodies = self._current().bodies
        query, body = self._queries.overlap_shapes(_convex(shape), placed, turned, seen)
        handles, starts = (
            bodies.handle.take(body).tolist(),
            query.searchsorted(np.arange(count + 1)),
        )
        return [tuple(handles[starts[i] : starts[i + 1]]) for i in range(count)]


def _paths(origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike) -> Paths:
    start = array_values.columns("a cast's origin", origins, 3)
    heading = array_values.units("a cast's direction", directions, 3, start.shape[1])
    return Paths(
        start, heading, array_values.distances("max_distance", max_distance, start.shape[1])
    )


def _filter(mask: int, triggers: bool) -> Filter:
    return Filter(values.bits("mask", mask), bool(triggers))


def _convex(shape: Shape | Sequence[Collider]) -> tuple[Collider, ...]:
    colliders = tuple(shape) if isinstance(shape, Sequence) else (Collider(shape),)
    if not colliders or not all(isinstance(collider, Collider) for collider in colliders):
        raise ValueError(f"a query needs a shape or a list of colliders, not {shape!r}")
    if any(isinstance(collider.shape, TriangleMesh) for collider in colliders):
        raise ValueError("a query's shape must be convex: give the mesh's points to a Hull")
    return colliders


def _results(simulation: Simulation, hits: Hits) -> RayHits:
    struck, handles = hits.body >= 0, np.full(len(hits.body), None)
    handles[struck] = simulation.bodies.handle.take(hits.body[struck])
    return RayHits(tuple(handles), hits.point.T.copy(), hits.normal.T.copy(), hits.distance)
