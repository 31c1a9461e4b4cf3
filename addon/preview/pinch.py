"""Holding a rope, a cloth or particles by one spot.

One particle weighs too little to drag the rest, so the hand steers a patch about it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import Cloth, Particles, Rope, SoftBody, SoftHandle, World
from ...engine.values import Array, Vector
from .grab import LAG, STRENGTH, vector

PATCH = 0.15  # of the soft body's size: the radius within which particles are held
LEEWAY = 0.006  # rad by which the pointer may miss: a few pixels


@dataclass(frozen=True)
class Pinch:
    """What the hand wants in one tick."""

    soft_body: int  # its place in the world
    particle: int
    target: Vector  # m, in the world

    def point(self, world: World) -> Vector:
        """Where the particle is now."""
        return vector(world.soft_bodies[self.soft_body].positions[self.particle])


def apply(world: World, pinch: Pinch) -> None:
    """Pull, before a tick. What is let go keeps its velocity."""
    handle, settings = world.soft_bodies[pinch.soft_body], world.settings
    gap = pinch.target - handle.positions[pinch.particle]
    wanted = gap / max(LAG, 2 / settings.tick_rate)
    velocities = handle.velocities
    changes = wanted - velocities
    most = STRENGTH * settings.length_scale / settings.tick_rate
    changes *= most / np.maximum(np.linalg.norm(changes, axis=1, keepdims=True), most)
    handle.velocities = velocities + _patch(handle.definition, pinch.particle)[:, None] * changes


def under(handle: SoftHandle, origin: Vector, direction: Vector) -> tuple[float, int] | None:
    """The particle that a ray picks, and how far along the ray that is."""
    body, offsets = handle.definition, handle.positions - origin
    depths = offsets @ direction
    aside = offsets - np.outer(depths, direction)  # the ray is now a point, at the origin
    slack = body.radius + LEEWAY * depths
    if isinstance(body, Cloth):
        touched = body.triangles[_covers(aside[body.triangles], direction) & ~handle.torn_triangles]
    elif isinstance(body, Rope):
        touched = body.links[(_misses(aside[body.links]) <= slack[body.links[:, 0]]) & ~handle.torn]
    else:
        touched = np.flatnonzero(np.linalg.norm(aside, axis=1) <= slack)[:, None]
    touched = touched[(depths[touched] > 0).all(axis=1)]
    if not len(touched):
        return None
    nearest = touched[depths[touched].mean(axis=1).argmin()]
    particle = int(nearest[np.linalg.norm(aside[nearest], axis=1).argmin()])
    return float(depths[particle]), particle


def _covers(corners: Array, direction: Vector) -> Array:
    """(T,): which triangles, (T, 3, 3), lie about the origin as seen along `direction`."""
    turns = np.cross(corners, np.roll(corners, 1, axis=1)) @ direction
    result: Array = ((turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)) & turns.any(axis=1)
    return result


def _misses(ends: Array) -> Array:
    """(E,): how far each segment, (E, 2, 3), passes from the origin."""
    start, along = ends[:, 0], ends[:, 1] - ends[:, 0]
    shares = -(start * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-30)
    result: Array = np.linalg.norm(start + shares.clip(0, 1)[:, None] * along, axis=1)
    return result


def _patch(body: SoftBody, particle: int) -> Array:
    """(P,) from 1 to 0: how firmly each particle is held, by where they lie at rest."""
    reach = PATCH * math.hypot(*np.ptp(body.points, axis=0))
    if isinstance(body, Particles) or not reach:  # its neighbours need not be tied to it
        return (np.arange(len(body.points)) == particle).astype(float)
    offsets = (body.points - body.points[particle]).astype(float) / reach
    result: Array = np.maximum(1 - (offsets * offsets).sum(axis=1), 0)
    return result
