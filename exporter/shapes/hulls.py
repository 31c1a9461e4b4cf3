"""Hulls within a vertex budget, and what the budget cost."""

from __future__ import annotations

import numpy as np

from ...engine.facets import area_vectors, dot, unit
from ...engine.hull import convex_hull
from ...engine.values import Array
from .cleaning import used_part
from .distance import TriangleTree, farthest_point
from .envelope import GUIDE_VERTICES, MAX_PRODUCTS, NOISE_MARGIN, Envelope, envelope_of
from .request import Surface

LEAST_VERTICES = 4


def budget_hull(envelope: Envelope, max_vertices: int, slack: float = 0.0) -> tuple[Surface, float]:
    """A hull on at most `max_vertices` of the mesh's own, and how far the mesh sticks out of it."""
    points, budget = envelope.points, max(max_vertices, LEAST_VERTICES)
    if envelope.front is not None:
        # Cut the outline and not the slab, or its top would not stay level.
        front, back = np.split(points, 2)
        outline = np.unique(convex_hull(front, max(budget // 2, LEAST_VERTICES)))
        points = np.vstack([front[outline], back[outline]])
    if envelope.front is None and len(points) <= min(budget, GUIDE_VERTICES):
        hull = envelope.hull
    else:
        hull = used_part(Surface(points, convex_hull(points, budget)))
    if len(hull.points) == len(envelope.points):
        return hull, 0.0
    return hull, overhang(envelope, hull)


def overhang(envelope: Envelope, hull: Surface) -> float:
    """How far the mesh sticks out of `hull`; zero if by rounding alone."""
    outside = heights_above(hull, envelope.points) > NOISE_MARGIN * envelope.noise
    return farthest_point(envelope.points[outside], TriangleTree(hull)) if outside.any() else 0.0


def hull_planes(points: Array) -> tuple[Array, Array]:
    """The unit normals, (F, 3), and offsets, (F,), of the planes that bound `points`."""
    envelope = envelope_of(points)
    return envelope.normals, envelope.support(envelope.normals)


def heights_above(hull: Surface, points: Array) -> Array:
    """Each point's greatest height over the hull's planes: inside it, minus the depth."""
    corners = hull.points[hull.triangles]
    normals = unit(area_vectors(corners))
    offsets = dot(normals, corners[:, 0])
    batches = np.array_split(points, 1 + len(points) * len(normals) // MAX_PRODUCTS)
    return np.concatenate([(batch @ normals.T - offsets).max(axis=1) for batch in batches])
