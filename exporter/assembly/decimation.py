"""Measures what a `physics` Decimate costs, as it may ruin a collider that nobody sees."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..findings import Finding
from ..settings import Metrics
from ..shapes import Surface, deviation
from ..shapes.memory import fingerprint
from ..shapes.traits import tolerance_for
from ..wording import distance_text
from .pieces import Piece, Pieces, surface
from .requests import MEMORY
from .tree import Node


class DecimationCheck:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._measured = cache(self._measure)

    def findings(self, node: Node, metrics: Metrics) -> Iterator[Finding]:
        full, decimated, frame = node.undecimated_mesh, node.source.collision_mesh, node.frame
        if not node.source.decimated or full is None or decimated is None:
            return
        error, diagonal = self._measured(
            self._pieces.get(full, frame, frame), self._pieces.get(decimated, frame, frame)
        )
        allowed = tolerance_for(metrics, diagonal)
        if allowed < error < math.inf:  # infinite if nothing is left, which the factory reports
            yield Finding(
                "decimate-error",
                "warning",
                node.name,
                f"Its physics Decimate leaves {len(decimated.triangles)} of {len(full.triangles)} "
                f"triangles, which lie up to {distance_text(error)} from the whole mesh. The "
                f"tolerance is {distance_text(allowed)}.",
                "Raise the modifier's ratio, or the tolerance.",
            )

    def _measure(self, full: Piece, decimated: Piece) -> tuple[float, float]:
        """The error, and the whole mesh's diagonal."""
        seen = surface([full])
        points = seen.points[np.isfinite(seen.points).all(axis=1)]
        diagonal = float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0.0
        return _deviation(seen, surface([decimated])), diagonal


def _deviation(a: Surface, b: Surface) -> float:
    content = fingerprint(a.points, a.triangles, b.points, b.triangles)
    return MEMORY.recall(content, lambda: deviation(a, b))
