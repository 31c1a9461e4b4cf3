"""Moves bodies that start deep in something to the nearest free place, with no speed.

The engine pushes out of a shallow overlap by itself. From a deep one it cannot tell the way: a
copy in the very same place has none, and a mesh has no inside.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...engine import Body, BodyHandle, Collider, Hull, World
from ...engine.maths import frame_around
from ...engine.values import Array
from ...exporter.shapes.stretching import outline
from .rotations import matrices_of
from .things import DROPPED, GROUND

CORE = 0.85  # an overlap is deep if a collider still has one when it is shrunk to this size
# Places are tried in rings. The first is this many of the body's radii away, and each of the
# others this much farther than the one before: the last is 60 radii away.
FIRST_RING, RING_GROWTH, RINGS = 0.03, 1.25, 35
RINGS_AT_ONCE, PLACES_AT_ONCE = 7, 6
AROUND = 8  # directions at each height
SIDEWAYS = 0.6  # a step to the side is this much shorter: up is safer than over a table's edge
NUDGE = 0.04  # of its radius: a ball that is exactly above another would balance there
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


class Easing:
    """Adds bodies to a world.

    `reach` must add the ground within spheres, (N, 3) and (N,). `tick` cancels by raising.
    """

    def __init__(
        self,
        world: World,
        up: Array,
        reach: Callable[[Array, Array], None],
        tick: Callable[[], None],
    ) -> None:
        self._world, self._up, self._reach, self._tick = world, up, reach, tick
        self._axes = frame_around(up[:, None])[:, :, 0]
        self._core = cache(_core)

    def add(self, bodies: Sequence[Body], radii: Array) -> dict[str, BodyHandle]:
        """Of those that overlap, the lower keep their places."""
        handles = {body.name: self._world.add(body) for body in bodies}
        centers = centers_of(list(handles.values()))
        self._reach(centers, radii)
        crowded = self._crowded(bodies)
        self._world.remove(*(handles[bodies[row].name] for row in crowded))
        for turn, row in enumerate(sorted(crowded, key=lambda row: centers[row] @ self._up)):
            body = bodies[row]
            offset = self._way_out(body, centers[row], radii[row], turn * GOLDEN_ANGLE)
            handles[body.name] = self._world.add(
                replace(body, position=tuple(body.position + offset))
            )
            self._tick()
        return handles

    def _crowded(self, bodies: Sequence[Body]) -> list[int]:
        alike, crowded = defaultdict(list), []
        for row, body in enumerate(bodies):
            alike[body.colliders].append(row)
        for colliders, rows in alike.items():
            positions = [bodies[row].position for row in rows]
            rotations = [bodies[row].rotation for row in rows]
            met = self._world.overlap_many(self._core(colliders), positions, rotations=rotations)
            for row, others in zip(rows, met, strict=True):
                if any(other.name != bodies[row].name for other in others):
                    crowded.append(row)
        return sorted(crowded)

    def _way_out(self, body: Body, center: Array, radius: float, heading: float) -> Array:
        """The offset to a free place; none where there is no such place, or no need."""
        here = np.zeros((1, 3))
        sunk, stacked = (not self._are_free(body, here, mask)[0] for mask in (GROUND, DROPPED))
        if not (sunk or stacked):
            return here[0]
        directions = self._directions(heading, NUDGE * stacked) * ~np.array(body.lock_position)
        for first in range(0, RINGS, RINGS_AT_ONCE):
            rings = radius * FIRST_RING * RING_GROWTH ** np.arange(first, first + RINGS_AT_ONCE)
            self._reach(center[None], rings[-1:] + radius)
            offsets = (rings[:, None, None] * directions).reshape(-1, 3)
            offsets = offsets[offsets.any(axis=1)]
            if not sunk:  # it must not leave its crate through the wall
                offsets = offsets[self._are_clear(np.tile(center, (len(offsets), 1)), offsets)]
            offsets = offsets[self._may_be_free(body, offsets)]
            for start in range(0, len(offsets), PLACES_AT_ONCE):
                some = offsets[start : start + PLACES_AT_ONCE]
                if len(free := some[self._are_free(body, some, GROUND | DROPPED)]):
                    return np.array(free[0])
                self._tick()
        return here[0]

    def _are_clear(self, starts: Array, paths: Array) -> Array:
        """Whether each of these straight paths, (N, 3), meets no ground."""
        hits = self._world.raycast_many(starts, paths, np.linalg.norm(paths, axis=1), mask=GROUND)
        return np.array([body is None for body in hits.bodies], bool)

    def _may_be_free(self, body: Body, offsets: Array) -> Array:
        """By three rays across one core. Among fine triangles, an overlap costs far more."""
        points = outline(self._core(body.colliders)[0])
        axes = matrices_of(np.array(body.rotation))
        low, high = (points[ends] @ axes.T for ends in (points.argmin(0), points.argmax(0)))
        starts = (offsets[:, None] + body.position + low).reshape(-1, 3)
        clear = self._are_clear(starts, np.tile(high - low, (len(offsets), 1)))
        return np.array(clear.reshape(-1, 3).all(axis=1))

    def _are_free(self, body: Body, offsets: Array, mask: int) -> Array:
        core, places = self._core(body.colliders), offsets + body.position
        met = self._world.overlap_many(core, places, rotations=body.rotation, mask=mask)
        return np.array([not others for others in met], bool)

    def _directions(self, heading: float, nudge: float) -> Array:
        """(D, 3), the most welcome first: up, then half up, then level. None leads down."""
        angles = heading + np.arange(AROUND) * 2 * np.pi / AROUND
        level = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(AROUND)])
        up = np.array([0.0, 0.0, 1.0])
        slanted = (SIDEWAYS * level + up) / 2**0.5
        result: Array = np.vstack([up + nudge * level[0], slanted, SIDEWAYS * level]) @ self._axes.T
        return result


def centers_of(bodies: Sequence[BodyHandle]) -> Array:
    """(N, 3): their centres of mass, in the world."""
    axes = matrices_of(np.array([body.rotation for body in bodies]))
    arms = np.array([body.definition.center_of_mass for body in bodies])
    result: Array = np.einsum("nij,nj->ni", axes, arms) + [body.position for body in bodies]
    return result


def _core(colliders: tuple[Collider, ...]) -> tuple[Collider, ...]:
    outlines = map(outline, colliders)
    return tuple(Collider(Hull(CORE * each + (1 - CORE) * each.mean(axis=0))) for each in outlines)
