"""Simplifying in stages: what costs nothing, what the tolerance allows, what the budget demands."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.values import Array, Vector, vector
from ..cleaning import used_part
from ..measuring.nearest import TriangleTree
from ..request import FitError, Progress, Surface, unwatched
from ..slivers import FLOAT32_STEP
from .checking import Strays, strays
from .reduction import Reduction

MARGIN = 0.95  # of the tolerance, for the witnesses: the worst place may lie between two
ROUNDING_STEPS = 4  # of float32: how far off a line or a plane turning can leave a vertex
UNSEEN = 0.02  # of the tolerance: errors so small are not searched for
REDUCING_SHARE = 0.8  # of the work, for progress; measuring is the rest


@dataclass(frozen=True, eq=False)
class Simplified:
    surface: Surface  # its vertices are some of the full mesh's
    regions: Array | None  # (T,), if any were given
    error: FitError


def simplify(
    surface: Surface,
    *,
    tolerance: float,
    max_triangles: int | None = None,
    regions: Array | None = None,
    up: Vector = (0.0, 0.0, 1.0),
    progress: Progress = unwatched,
) -> Simplified:
    """`surface`, as `clean` leaves it, with as few triangles as `tolerance` in metres allows.

    It goes beyond the tolerance to meet `max_triangles`. But it moves no border and no boundary
    between `regions`, (T,), and drops no part, so those can leave it over that budget. Wide
    floors, which are level by `up`, stay level.
    """
    count = len(surface.triangles)
    if not count:
        return Simplified(surface, regions, FitError())
    reach = float(np.abs(surface.points).max())
    tolerance = min(tolerance, 4 * reach)  # no two of its points are farther apart
    noise = ROUNDING_STEPS * FLOAT32_STEP * reach
    if tolerance:  # far from the origin, what passes for rounding could use it all up
        noise = min(noise, UNSEEN * tolerance)

    def watch(left: int) -> None:
        progress(REDUCING_SHARE * (1 - left / count))

    mesh = Reduction(surface, np.zeros(count, np.int64) if regions is None else regions, noise, up)
    rounding = mesh.flatten(watch)
    allowed = max(tolerance - rounding, 2 * noise)
    mesh.coarsen(MARGIN * allowed, watch)

    budget = count if max_triangles is None else max_triangles
    gauge = _Gauge(mesh, rounding, max(UNSEEN * allowed, noise))
    error = gauge.enforce(allowed, budget)
    if len(mesh.ids) > budget:
        mesh.meet(budget, MARGIN * allowed, watch)
        error = gauge.enforce(np.inf, count)
    progress(1.0)
    if len(mesh.ids) == count:
        return Simplified(surface, regions, FitError())
    regions = None if regions is None else regions[mesh.ids]
    return Simplified(used_part(mesh.surface(mesh.ids)), regions, error)


class _Gauge:
    """Measures a reduction against its flattened mesh, which is the full one but for `rounding`."""

    def __init__(self, mesh: Reduction, rounding: float, floor: float) -> None:
        self._mesh, self._rounding, self._floor = mesh, rounding, floor

    def enforce(self, limit: float, budget: int) -> FitError:
        """Takes back collapses until the mesh is within `limit`, or else over `budget`."""
        mesh = self._mesh
        known: Strays | None = None  # the bulge, which is dear to search for again
        while len(mesh.ids) <= budget and len(new := mesh.new_ids()):
            bulge, sink = known or self._bulge(new, limit), self._sink(mesh.lost_ids(), limit)
            if not len(bulge.faces) and not len(sink.faces):
                where = vector("a place", max(bulge, sink, key=lambda side: side.worst).where)
                return FitError(bulge.worst + self._rounding, sink.worst + self._rounding, where)
            before = mesh.surface().triangles.copy()
            self._repair(bulge, sink, limit)
            changed = (before != mesh.surface().triangles).any(axis=1)
            known = bulge.after_repair(np.flatnonzero(changed))
        return FitError(self._rounding, self._rounding)

    def _repair(self, bulge: Strays, sink: Strays, limit: float) -> None:
        """Looks again only where it has undone something, which is far quicker than everywhere."""
        mesh, bulging, sunk = self._mesh, bulge.faces, sink
        while len(bulging) or len(sunk.faces):
            if len(sunk.faces):
                new = mesh.new_ids()
                over = new[TriangleTree(mesh.surface(new)).nearest(sunk.places)[1]]
                bulging = np.concatenate([bulging, over])
            restored = mesh.undo(bulging)
            if not len(new := mesh.new_ids()):
                return
            restored = np.intersect1d(restored, new)
            bulging = self._bulge(restored, limit, limit).faces if len(restored) else restored
            if len(sunk.faces):
                sunk = self._sink(sunk.faces, limit, limit)

    def _bulge(self, ids: Array, limit: float, floor: float = 0.0) -> Strays:
        mesh, floor = self._mesh, max(floor, self._floor)
        return strays(mesh.surface(), ids, mesh.full_tree, limit, floor)

    def _sink(self, ids: Array, limit: float, floor: float = 0.0) -> Strays:
        mesh, floor = self._mesh, max(floor, self._floor)
        tree = TriangleTree(mesh.surface(mesh.ids))
        return strays(mesh.full, ids, tree, limit, floor)
