"""Colliders as other kinds of collider, for a target that lacks their own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...engine import Box, Collider, Cone, Cylinder, Hull, TriangleMesh
from ..settings import Metrics
from ..shapes import Request, Surface, fit
from ..shapes.cleaning import clean
from ..shapes.convex.hulls import budget_hull
from ..shapes.convex.thickening import envelope_of
from ..shapes.decomposition import decompose
from ..shapes.request import Progress
from ..shapes.stretching import outline
from ..shapes.traits import Traits
from .polyhedra import cut, faceted, wrapped
from .slabs import clumps, slabs

MOST_SLABS = 2048  # for one mesh; an engine's own triangle mesh serves better long before that
CLUMPS = 256  # for a mesh of so many loose faces that slabs cannot follow it
LEEWAY = 2.0  # tolerances: a few solid parts are worth this, beside hundreds of slabs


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
    """Convex shapes of these kinds become one hull each, which rests at the same height."""

    def convert(collider: Collider, means: Means) -> Substitute | None:
        shape, budget = collider.shape, means.metrics.max_hull_vertices
        if not isinstance(shape, kinds):
            return None
        if isinstance(shape, Cylinder | Cone):
            hull, error = faceted(shape, budget)
            return Substitute((replace(collider, shape=hull),), error)
        is_exact = isinstance(shape, Box | Hull)
        hull, error = (Hull(outline(collider)), 0.0) if is_exact else wrapped(collider, budget)
        return Substitute((Collider(hull, material=collider.material),), error)

    return convert


def within_budget(collider: Collider, means: Means) -> Substitute | None:
    """A hull with more vertices than the target allows loses those that matter least."""
    budget = means.metrics.max_hull_vertices
    if not isinstance(collider.shape, Hull) or len(collider.shape.points) <= budget:
        return None
    hull, error = cut(collider, budget)
    return Substitute((replace(collider, shape=hull),), error)


def to_convex_parts(collider: Collider, means: Means) -> Substitute | None:
    """A triangle mesh becomes a few solid parts where those are true to it, or else slabs."""
    if not isinstance(collider.shape, TriangleMesh):
        return None
    surface = Surface(outline(collider), collider.shape.triangles)
    level, metrics = Request(role="terrain"), replace(means.metrics, max_triangles=MOST_SLABS)
    made = fit(surface, level, metrics, means.progress)
    result = Substitute(made.colliders, made.error.worst)
    if isinstance(mesh := made.colliders[0].shape if made.colliders else None, TriangleMesh):
        simplified, _ = clean(
            Surface(mesh.points.astype(np.float64), mesh.triangles), keep_loose=False
        )
        parted = _parted(Traits(simplified, level, metrics), means.progress)
        result = Substitute(parted.colliders, made.error.worst + parted.error)
    parts = (replace(part, material=collider.material) for part in result.colliders)
    return Substitute(tuple(parts), result.error)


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


def _parted(traits: Traits, progress: Progress) -> Substitute:
    """Slabs are the truest. Where they are many, solids or clumps take their place."""
    hulls, error = slabs(traits.surface, traits.tolerance, traits.metrics.max_hull_vertices)
    if len(hulls) > traits.metrics.max_parts and (solids := _solids(traits, progress)):
        return solids
    return (
        _clumped(traits) if len(hulls) > MOST_SLABS else Substitute((*map(Collider, hulls),), error)
    )


def _solids(traits: Traits, progress: Progress) -> Substitute | None:
    """A decomposition gets one attempt: a search for its best can take minutes on a wall."""
    if traits.is_sheet or traits.is_room or len(traits.surface.triangles) > 2 * MOST_SLABS:
        return None
    limits = traits.metrics.max_parts, traits.metrics.max_hull_vertices
    made = decompose(traits.solid, LEEWAY * traits.tolerance, *limits, progress, may_exceed=False)
    return Substitute(made.colliders, made.error.worst) if made else None


def _clumped(traits: Traits) -> Substitute:
    surface, budget = traits.surface, traits.metrics.max_hull_vertices
    envelopes = (envelope_of(surface.points[np.unique(c)]) for c in clumps(surface, CLUMPS))
    parts = tuple(Collider(Hull(budget_hull(each, budget)[0].points)) for each in envelopes)
    return Substitute(parts, traits.error(parts).worst)
