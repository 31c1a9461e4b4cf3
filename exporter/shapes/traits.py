"""What the factory knows about a mesh. Each trait is worked out when it is first asked for."""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import numpy as np

from ...engine.facets import area_vectors, is_closed, length
from ...engine.hull import convex_hull
from ...engine.values import Vector
from ..settings import Metrics
from .cleaning import used_part
from .distance import TriangleTree, farthest_on_surface
from .envelope import NOISE_MARGIN, envelop, signed_volume
from .hulls import budget_hull, heights_above, overhang
from .request import Surface

SizeClass = Literal["small", "medium", "large"]

TOLERANCE_SHARE = 0.02  # of the diagonal, where the metrics set no tolerance
MAX_TOLERANCE = 0.05  # m, likewise
# An open mesh is a sheet if its shadow is this share of its area: slopes of 45 degrees just are.
SHEET_LIKE = 0.7
SEARCH_BREADTH = 64  # hollows that matter are broad, so a narrow search finds them


def tolerance_for(metrics: Metrics, diagonal: float) -> float:
    """How far a collider may stray from a mesh of this size."""
    if metrics.tolerance is None:
        return min(TOLERANCE_SHARE * diagonal, MAX_TOLERANCE)
    return metrics.tolerance


class Traits:
    def __init__(self, surface: Surface, metrics: Metrics, up: Vector) -> None:
        """`surface` is clean, and has at least one vertex."""
        self.surface = surface
        self.metrics = metrics
        self.has_faces = len(surface.triangles) > 0
        # The findings tell of added thickness, so they hold only if the envelope is used.
        self.envelope, self.envelope_findings = envelop(surface, up)
        self._extents = np.ptp(surface.points, axis=0)
        self._noise = NOISE_MARGIN * self.envelope.noise

    @property
    def size_class(self) -> SizeClass:
        longest = self._extents.max()
        if longest >= self.metrics.large - self._noise:
            return "large"
        return "small" if longest <= self.metrics.small + self._noise else "medium"

    @property
    def tolerance(self) -> float:
        return max(tolerance_for(self.metrics, float(length(self._extents))), self._noise)

    @cached_property
    def hull(self) -> tuple[Surface, float]:
        """The hull within the budget, and how far the mesh sticks out of it."""
        return budget_hull(self.envelope, self.metrics.max_hull_vertices)

    @cached_property
    def concavity(self) -> float:
        """How far the mesh's convex hull stands off it, over hollows and openings."""
        if not self.has_faces or self._fills_its_hull():
            return 0.0
        if self.envelope.front is None:
            # The guiding hull of a dense mesh cuts corners, and so lies off it on the inside.
            hull, excused = self.envelope.hull, overhang(self.envelope, self.envelope.hull)
        else:
            hull, excused = self._outline, 0.0
        gap = farthest_on_surface(hull, TriangleTree(self.surface), SEARCH_BREADTH)
        return gap if gap > excused + self._noise else 0.0

    @cached_property
    def is_sheet(self) -> bool:
        """Whether it is open and faces one way, as ground does."""
        areas = area_vectors(self.surface.points[self.surface.triangles])
        return bool(length(areas.sum(axis=0)) > SHEET_LIKE * length(areas).sum())

    @cached_property
    def is_room(self) -> bool:
        """Whether it is closed and faces inward, to be seen from within."""
        return self._is_closed and signed_volume(self.surface) < 0

    def is_solid_convex(self) -> bool:
        """Whether a convex shape would cover no pit, hole or doorway, however small.

        A search could miss a manhole in a square, so this goes by area and topology first.
        """
        points, triangles = self.surface.points, self.surface.triangles
        if self.envelope.front is not None:
            return self._fills_its_hull() or (
                self._uncovered_area <= self.tolerance**2 and self.concavity <= self.tolerance
            )
        one_piece_without_holes = len(points) - len(triangles) / 2 == 2  # Euler's formula
        if not (one_piece_without_holes and self._is_closed) or self.is_room:
            return False
        probes = np.vstack([points, points[triangles].mean(axis=1)])
        deepest = -heights_above(self.envelope.hull, probes).min()
        return bool(deepest <= self.tolerance) and self.concavity <= self.tolerance

    @cached_property
    def _is_closed(self) -> bool:
        return self.has_faces and is_closed(self.surface.points, self.surface.triangles)

    @cached_property
    def _outline(self) -> Surface:
        """A flat mesh's hull, without the thickness that it was given."""
        return used_part(Surface(self.surface.points, convex_hull(self.surface.points)))

    @cached_property
    def _uncovered_area(self) -> float:
        """What a flat mesh lacks of its outline. Overlaps count too, as they could hide a hole."""
        return abs(_area(self._outline) / 2 - _area(self.surface))

    def _fills_its_hull(self) -> bool:
        """A short cut for plainly convex meshes."""
        if self.envelope.front is not None:
            return bool(self._uncovered_area <= self.envelope.noise * self._extents.max())
        volume = self.envelope.volume
        return self._is_closed and abs(abs(signed_volume(self.surface)) - volume) < 1e-6 * volume


def _area(surface: Surface) -> float:
    return float(length(area_vectors(surface.points[surface.triangles])).sum())
