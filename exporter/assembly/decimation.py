"""Measures what a `physics` Decimate costs, as it may ruin a collider that nobody sees."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..findings import Finding
from ..settings import Metrics
from ..shapes import deviation
from ..shapes.traits import tolerance_for
from ..shapes.wording import distance_text
from .pieces import Piece, Pieces, surface
from .tree import Node


class DecimationCheck:
    def __init__(self, metrics: Metrics, pieces: Pieces) -> None:
        self._metrics, self._pieces = metrics, pieces
        self._measured = cache(self._measure)

    def findings(self, node: Node) -> Iterator[Finding]:
        source = node.source
        full, decimated, frame = (
            source.undecimated_mesh or source.mesh,
            source.collision_mesh,
            node.frame,
        )
        if not source.decimated or full is None or decimated is None:
            return
        error, allowed = self._measured(
            self._pieces.get(full, frame, frame), self._pieces.get(decimated, frame, frame)
        )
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
        """The error, and the tolerance for it."""
        seen = surface([full])
        points = seen.points[np.isfinite(seen.points).all(axis=1)]
        diagonal = float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0.0
        return deviation(seen, surface([decimated])), tolerance_for(self._metrics, diagonal)
