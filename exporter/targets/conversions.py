"""Colliders as other kinds of collider, for a target that lacks their own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...engine import Collider, Hull, TriangleMesh
from ..settings import Metrics
from ..shapes import Request, Surface, fit
from ..shapes.request import Progress
from ..shapes.stretching import outline


@dataclass(frozen=True)
class Means:
    metrics: Metrics  # with the target's hull budget
    progress: Progress


@dataclass(frozen=True)
class Substitute:
    colliders: tuple[Collider, ...]  # in the body's frame
    error: float = 0.0  # m: the most that they part from what they replace


# None for a collider that it does not apply to.
Conversion = Callable[[Collider, Means], Substitute | None]


def to_hull(*kinds: type) -> Conversion:
    """Shapes of these kinds become one hull each."""

    def convert(collider: Collider, means: Means) -> Substitute | None:
        if not isinstance(collider.shape, kinds):
            return None
        return Substitute((Collider(Hull(outline(collider)), material=collider.material),))

    return convert


def to_convex_parts(collider: Collider, means: Means) -> Substitute | None:
    """A triangle mesh becomes boxes, spheres, capsules, cylinders and hulls."""
    if not isinstance(collider.shape, TriangleMesh):
        return None
    surface = Surface(outline(collider), collider.shape.triangles)
    made = fit(surface, Request("compound"), means.metrics, means.progress)
    parts = (replace(part, material=collider.material) for part in made.colliders)
    return Substitute(tuple(parts), made.error.worst)


def by_region(collider: Collider, means: Means) -> Substitute | None:
    """A triangle mesh of several materials becomes one mesh for each."""
    shape = collider.shape
    if not collider.region_materials or not isinstance(shape, TriangleMesh):
        return None
    assert shape.regions is not None
    parts = []
    for region in np.unique(shape.regions):
        used, triangles = np.unique(shape.triangles[shape.regions == region], return_inverse=True)
        mesh = TriangleMesh(shape.points[used], triangles.reshape(-1, 3))
        material = collider.region_materials[region]
        parts.append(replace(collider, shape=mesh, material=material, region_materials=()))
    return Substitute(tuple(parts))
