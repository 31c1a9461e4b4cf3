"""A body's error: how far all its colliders part from the meshes that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ...engine import Collider, TriangleMesh
from ..settings import Metrics
from ..shapes import Fit, FitError, Request, error_of
from .pieces import Piece, Pieces, surface
from .plans import BodyPlan
from .requests import MEMORY, request_for
from .surfaces import Surfaces
from .tree import Node

POSE_DIGITS = 6  # beyond these, the poses of one prop's helpers differ from instance to instance


class Gauge:
    def __init__(self, metrics: Metrics, pieces: Pieces, surfaces: Surfaces) -> None:
        self._metrics, self._pieces, self._surfaces = metrics, pieces, surfaces
        self._measured = cache(self._measure)

    def error_of_fits(self, plan: BodyPlan, fits: Sequence[Fit]) -> FitError:
        """The fits know their errors, unless they were made from a helper or a decimated mesh."""
        if plan.subjects or any(node.source.decimated for node in _originals(plan)):
            colliders = tuple(collider for each in fits for collider in each.colliders)
            return self.error(plan, colliders)
        if len(fits) == 1:
            return fits[0].error
        worst = max((each.error for each in fits), key=lambda error: error.worst)
        bulge, sink = max(each.error.bulge for each in fits), max(each.error.sink for each in fits)
        return FitError(bulge, sink, worst.where)

    def error(self, plan: BodyPlan, colliders: Sequence[Collider]) -> FitError:
        """That of any `colliders`, in the body's frame. Zero if the body has no mesh."""
        pieces = tuple(
            self._pieces.get(self._surfaces.solid(node, mesh), node.frame, plan.root.frame)
            for node in _originals(plan)
            if (mesh := node.undecimated_mesh) is not None
        )
        is_mesh = any(isinstance(collider.shape, TriangleMesh) for collider in colliders)
        request = replace(request_for(plan), shape="mesh" if is_mesh else "hull")
        return self._measured(pieces, tuple(map(_bare, colliders)), request)

    def _measure(
        self, pieces: tuple[Piece, ...], colliders: tuple[Collider, ...], request: Request
    ) -> FitError:
        return error_of(colliders, surface(pieces), request, self._metrics, MEMORY) or FitError()


def _originals(plan: BodyPlan) -> list[Node]:
    """The objects that the colliders stand for. A helper with no mesh to serve is its own."""
    nodes = list(dict.fromkeys((*plan.subjects, *plan.fitted, *plan.parts))) or [plan.root]
    return [node for node in nodes if node.has_points and not node.is_helper] or nodes


def _bare(collider: Collider) -> Collider:
    x, y, z, i, j, k, w = (round(v, POSE_DIGITS) for v in (*collider.position, *collider.rotation))
    return Collider(collider.shape, (x, y, z), (i, j, k, w))
