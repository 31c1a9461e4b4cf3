"""From a mesh and a pattern to shards: the geometry of a fracture, which instances share."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ...engine import Collider, Hull, TriangleMesh
from ...engine.facets import length
from ...engine.hull import rounding
from ...engine.mass import mass_properties
from ...engine.values import Array, Vector
from ..settings import Metrics
from ..shapes.cleaning import clean
from ..shapes.memory import FORGETFUL, Memory, fingerprint
from ..shapes.request import UP, Progress, Surface, unwatched
from ..shapes.traits import tolerance_for
from ..source import SourceMesh
from .chunks import Chunk, apart, fused, with_crumbs
from .closing import Repairs, closed
from .faces import dressed
from .hulls import Budget, hulls_of
from .patterns import cells_of
from .polyhedra import within
from .settings import Pattern

NOISE_MARGIN = 8.0  # times float32's rounding: nearer to a plane, a cut would leave a mere sliver
TOUCHING = 1e-3  # of the diagonal: shells that are no farther apart were modelled to touch
# The pieces share twice their whole's `max_parts`, but each may have so many hulls.
FEWEST_PARTS, MOST_PARTS = 3, 8
LOOSENESS = 2.0  # times the whole's tolerance: debris comes in heaps, where each hull costs dearly
_CUTTING = 0.4  # of the work; the hulls are the rest


@dataclass(frozen=True, eq=False)
class Shard:
    center: Vector  # of mass, in the whole's frame. The mesh and the hulls are about it.
    mesh: SourceMesh
    hulls: tuple[Hull, ...]
    volume: float  # m^3, of the mesh
    inertia: Array  # (3, 3), for one kilogram
    gap: float  # m: how far its hulls are seen to stand off it


@dataclass(frozen=True, eq=False)
class Shattered:
    shards: tuple[Shard, ...] = ()  # none if the mesh has no volume, and can be given none
    repairs: Repairs = Repairs()  # noqa: RUF009
    crumbs: int = 0  # that joined a shard
    tolerance: float = 0.0  # m, that the hulls aim for

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for shard in self.shards for array in _arrays(shard.mesh))


def shatter(
    whole: SourceMesh,
    inner_slot: int,
    pattern: Pattern,
    metrics: Metrics,
    up: Vector = UP,
    progress: Progress = unwatched,
    memory: Memory = FORGETFUL,
) -> Shattered:
    """`whole` is in metres, with normals and slots. The cut faces get `inner_slot`."""
    content = fingerprint(*_arrays(whole)), tuple(whole.uv_maps), tuple(whole.color_maps)
    key = content, inner_slot, pattern, metrics, up
    return memory.recall(key, lambda: _shatter(whole, inner_slot, pattern, metrics, up, progress))


def _arrays(mesh: SourceMesh) -> list[Array]:
    maps = *mesh.uv_maps.values(), *mesh.color_maps.values()
    arrays = mesh.positions, mesh.triangles, mesh.normals, mesh.slots, *maps
    return [array for array in arrays if array is not None]


def _shatter(
    whole: SourceMesh,
    inner_slot: int,
    pattern: Pattern,
    metrics: Metrics,
    up: Vector,
    progress: Progress,
) -> Shattered:
    surface, _ = clean(Surface(whole.positions, whole.triangles), keep_loose=False)
    if not len(surface.triangles):
        return Shattered()
    noise = NOISE_MARGIN * rounding(surface.points)
    diagonal = float(length(np.ptp(surface.points, axis=0)))
    solid, repairs = closed(surface, up, noise)
    if solid.volume <= 0:
        return Shattered()

    grid, cells, chunks = _Grid(solid), cells_of(solid, pattern), list[Chunk]()
    for done, cell in enumerate(cells):
        progress(_CUTTING * done / len(cells))
        if chunk := within(solid, cell, noise):
            on_grid = replace(chunk, points=grid.snapped(chunk.points)).welded()
            chunks += apart(on_grid, TOUCHING * diagonal)
    groups = with_crumbs(chunks)

    parts = min(max(2 * metrics.max_parts // len(groups), FEWEST_PARTS), MOST_PARTS)
    tolerance = max(LOOSENESS * tolerance_for(metrics, diagonal), noise)
    budget = Budget(tolerance, min(parts, metrics.max_parts), metrics.max_hull_vertices, noise)
    shards = []
    for done, group in enumerate(groups):
        progress(_CUTTING + (1 - _CUTTING) * done / len(groups))
        shards.append(_shard(group, budget, grid, whole, inner_slot))
    return Shattered(tuple(shards), repairs, len(chunks) - len(groups), tolerance)


class _Grid:
    """Points that float32 holds exactly, and their differences too: pieces leave no cracks."""

    def __init__(self, solid: Chunk) -> None:
        self._step = math.ldexp(2.0**-23, math.frexp(np.abs(solid.points).max())[1])

    def snapped(self, points: Array) -> Array:
        result: Array = np.rint(points / self._step) * self._step + 0.0
        return result


def _shard(
    group: list[Chunk], budget: Budget, grid: _Grid, whole: SourceMesh, inner_slot: int
) -> Shard:
    """Of a chunk and its crumbs. A crumb within the tolerance needs no collider."""
    main, *crumbs = group
    wrapped = hulls_of(main, budget)
    for crumb in crumbs:
        if length(np.ptp(crumb.points, axis=0)) > budget.tolerance:
            wrapped += hulls_of(crumb, replace(budget, parts=1))
    hulls = [each.hull for each in wrapped]
    mass = mass_properties([Collider(TriangleMesh(hull.points, hull.triangles)) for hull in hulls])
    center, chunk = grid.snapped(mass.center), reduce(fused, crumbs, main)
    x, y, z = center.tolist()
    return Shard(
        (x, y, z),
        dressed(chunk, whole, inner_slot, center),
        tuple(filter(_has_area, (Hull(hull.points - center) for hull in hulls))),
        # Where a mesh crosses itself it may be inside out, and such a crumb has less than nothing.
        main.volume + sum(max(crumb.volume, 0.0) for crumb in crumbs),
        mass.inertia,
        max((each.gap for each in wrapped), default=0.0),
    )


def _has_area(hull: Hull) -> bool:
    """A needle may be a line to the engine, which sees it about another origin."""
    try:
        return len(hull.triangles) > 0
    except ValueError:
        return False
