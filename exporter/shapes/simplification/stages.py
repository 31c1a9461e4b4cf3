"""Simplifying in stages: what costs nothing, what the tolerance allows, what the budget demands."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.values import Array
from ..cleaning import FLOAT32_STEP, used_part
from ..distance import TriangleTree, farthest_on_surface
from ..request import FitError, Progress, Surface, unwatched
from .reduction import Reduction

MARGIN = 0.93  # of the tolerance, for the witnesses: the worst place may lie between two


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
    progress: Progress = unwatched,
) -> Simplified:
    count = len(surface.triangles)
    if not count:
        return Simplified(surface, regions, FitError())
    noise = FLOAT32_STEP * float(np.abs(surface.points).max())
    mesh = Reduction(surface, np.zeros(count, np.int64) if regions is None else regions, noise)
    while mesh.flatten() is not None:
        pass
    flat = len(mesh.ids)
    limit = max(MARGIN * tolerance, noise)
    while mesh.coarsen(limit):
        progress(1 - len(mesh.ids) / count)
    while max_triangles is not None and (surplus := len(mesh.ids) - max_triangles) > 0:
        limit = max(limit, mesh.limit_for(surplus))
        if limit == np.inf:
            break
        mesh.coarsen(limit, surplus)
    if len(mesh.ids) == count:
        return Simplified(surface, regions, FitError())
    result, error = used_part(mesh.surface), FitError()
    if len(mesh.ids) < flat:
        error = FitError(
            farthest_on_surface(result, TriangleTree(surface), 128),
            farthest_on_surface(surface, TriangleTree(result), 128),
        )
    return Simplified(result, None if regions is None else regions[mesh.ids], error)
