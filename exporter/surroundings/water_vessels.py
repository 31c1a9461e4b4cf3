"""Which bodies are boats: those that would hold water as they stand, and so can keep it out."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...engine import Collider
from ...engine.maths import frame_around
from ...engine.surroundings.water import polyhedra
from ...engine.values import Array, Vector

SAMPLES = 128  # points in the body's convex hull
RAYS = 8  # level ones, from each point
# The share of its hull that a vessel holds, at least. A dent in a rock's top holds less.
LEAST_HOLD = 0.15


@lru_cache(maxsize=256)
def holds_water(colliders: tuple[Collider, ...], up: Vector) -> bool:
    """A point is held if it is in no collider, and has one under it and on every side."""
    parts = [polyhedra.placed(collider) for collider in colliders]
    hull = polyhedra.wrapped(np.concatenate(parts, axis=2).reshape(3, -1))
    points = polyhedra.points_in(hull, SAMPLES)
    angles = (np.arange(RAYS) + 0.3) * 2 * np.pi / RAYS  # along none of the seams of a box
    ways = np.column_stack([[np.cos(angles), np.sin(angles), np.zeros(RAYS)], [0, 0, -1]])
    ways = frame_around(np.array(up)[:, None])[..., 0] @ ways
    walled, solid = np.zeros((RAYS + 1, SAMPLES), bool), np.zeros(SAMPLES, bool)
    for planes in map(polyhedra.planes_of, parts):
        inside = planes[3, :, None] - planes[:3].T @ points
        solid |= (inside > 0).all(axis=0)
        walled |= _hits(inside, planes[:3].T @ ways)
    return bool((walled.all(axis=0) & ~solid).mean() >= LEAST_HOLD)


def _hits(inside: Array, outward: Array) -> Array:
    """(R, S): whether each of R rays from each of S points meets a convex part of F faces.

    The points are `inside` the faces' planes by (F, S), and the rays go `outward` by (F, R).
    """
    rate = np.where(np.abs(outward) < 1e-12, 1e-12, outward)[..., None]
    crossing = inside[:, None] / rate
    entry = np.where(rate < 0, crossing, 0).max(axis=0)
    hits: Array = entry <= np.where(rate > 0, crossing, np.inf).min(axis=0)
    return hits
