"""Holding a rope, a cloth or particles by one spot.

One particle weighs too little to drag the rest, so the hand steers a patch about it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import Cloth, Particles, Rope, SoftBody, SoftBodyHandle, World
from ...engine.values import Array, Vector
from .grab import LAG, STRENGTH, vector

PATCH = 0.15  # of the soft body's size: the radius within which particles are held
LEEWAY = 0.006  # rad by which the pointer may miss: a few pixels
_TINY = 1e-30  # keeps a division finite for what is seen end on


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
    if not handle.in_play:
        return
    gap = pinch.target - handle.positions[pinch.particle]
    wanted = gap / max(LAG, 2 / settings.tick_rate)
    velocities = handle.velocities
    changes = wanted - velocities
    most = STRENGTH * settings.length_scale / settings.tick_rate
    changes *= most / np.maximum(np.linalg.norm(changes, axis=1, keepdims=True), most)
    handle.velocities = velocities + _patch(handle.definition, pinch.particle)[:, None] * changes


def under(handle: SoftBodyHandle, origin: Vector, direction: Vector) -> tuple[float, int] | None:
    """How far along a ray it is hit, and the particle that is nearest to that point."""
    body, offsets = handle.definition, handle.positions - origin
    depths = offsets @ direction
    aside = offsets - np.outer(depths, direction)  # the ray is now a point, at the origin
    # Groups of K particles, (n, K), and the weights that give each one's point by the ray.
    if isinstance(body, Cloth):
        groups = body.triangles[~handle.torn_triangles]
        weights = _within(aside[groups], direction)
    elif isinstance(body, Rope):
        groups = body.links[~handle.torn]
        weights = _along(aside[groups])
    else:
        groups, weights = np.arange(len(aside))[:, None], np.ones((len(aside), 1))
    depth = (weights * depths[groups]).sum(axis=1)
    miss = np.linalg.norm((weights[..., None] * aside[groups]).sum(axis=1), axis=1)
    hits = np.flatnonzero((depth > 0) & (miss <= body.radius + LEEWAY * depth))
    if not len(hits):
        return None
    first = hits[depth[hits].argmin()]
    return float(depth[first] - body.radius), int(groups[first, weights[first].argmax()])


def _within(corners: Array, direction: Vector) -> Array:
    """(T, 3): barycentric weights, clamped, in triangles, (T, 3, 3), seen along `direction`."""
    areas = np.cross(np.roll(corners, 1, axis=1), np.roll(corners, 2, axis=1)) @ direction
    shares = np.maximum(areas * np.sign(areas.sum(axis=1, keepdims=True)), _TINY)
    weights: Array = shares / shares.sum(axis=1, keepdims=True)
    return weights


def _along(ends: Array) -> Array:
    """(E, 2): the weights of the point of each segment, (E, 2, 3), that is nearest the origin."""
    start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
    share = (-(start * way).sum(axis=1) / np.maximum((way * way).sum(axis=1), _TINY)).clip(0, 1)
    return np.column_stack([1 - share, share])


def _patch(body: SoftBody, particle: int) -> Array:
    """(P,) from 1 to 0: how firmly each particle is held, by where they lie at rest."""
    reach = PATCH * math.hypot(*np.ptp(body.points, axis=0))
    if isinstance(body, Particles) or not reach:  # its neighbours need not be tied to it
        return (np.arange(len(body.points)) == particle).astype(float)
    offsets = (body.points - body.points[particle]).astype(float) / reach
    result: Array = np.maximum(1 - (offsets * offsets).sum(axis=1), 0)
    return result
