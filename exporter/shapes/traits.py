"""What the factory knows about a mesh. Each trait is worked out when it is first asked for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from ...engine import Collider
from ...engine.facets import area_vectors, cross, dot, length, unit
from ...engine.hull import convex_hull
from ...engine.values import Array, Vector
from ..findings import Finding
from ..settings import Metrics
from .cleaning import CleanSurface, used_part
from .convex.envelope import NOISE_MARGIN, Envelope
from .convex.thickening import envelop
from .edges import edge_keys, half_edges
from .measuring.measure import measure
from .measuring.solid import Solid
from .measuring.topology import pieces
from .modelled import modelled_error
from .request import UP, FitError, Request, Surface

SizeClass = Literal["small", "medium", "large"]

TOLERANCE_SHARE = 0.02  # of the diagonal, where the metrics set no tolerance
MAX_TOLERANCE = 0.05  # m, likewise
# An open mesh is a sheet if its shadow is this share of its area: slopes of 45 degrees just are.
SHEET_LIKE = 0.7
GENTLE = np.radians((0.5, 25))  # faces that meet at such an angle are facets of a curve
HIDDEN_RIM = 8.0  # tolerances: the rim of the widest square opening that a part may cover
PROOF_SLACK = 4.0  # roundings: the mesh's own, and what tidying moves a collider's walls by
ROOM_SHARE = 0.05  # of the whole's box: a smaller part that faces inward is a slip, not a room


def tolerance_for(metrics: Metrics, diagonal: float) -> float:
    """How far a collider may stray from a mesh of this size."""
    if metrics.tolerance is None:
        return min(TOLERANCE_SHARE * diagonal, MAX_TOLERANCE)
    return metrics.tolerance


class Traits:
    def __init__(self, surface: CleanSurface, request: Request, metrics: Metrics) -> None:
        """`surface` has at least one vertex."""
        self.surface, self.request, self.metrics = surface, request, metrics
        self.has_faces = len(surface.triangles) > 0

    @property
    def envelope(self) -> Envelope:
        return self._enveloped[0]

    @property
    def envelope_findings(self) -> list[Finding]:
        """They tell of added thickness, so they hold only if the envelope is used."""
        return self._enveloped[1]

    @cached_property
    def _enveloped(self) -> tuple[Envelope, list[Finding]]:
        return envelop(self.surface, self.request.up)

    @property
    def noise(self) -> float:
        return NOISE_MARGIN * self.envelope.noise

    @cached_property
    def size_class(self) -> SizeClass:
        longest = self.envelope.extents[0]
        if longest >= self.metrics.large - self.noise:
            return "large"
        return "small" if longest <= self.metrics.small + self.noise else "medium"

    @cached_property
    def tolerance(self) -> float:
        # To four digits, which the rounding of a turned mesh does not reach.
        diagonal = float(f"{length(self.envelope.extents):.4g}")
        return max(tolerance_for(self.metrics, diagonal), self.noise)

    @property
    def allowed(self) -> float:
        """The tolerance, and on top of it the thickness that a flat mesh has to be given."""
        return math.hypot(self.tolerance, self.envelope.thickness) + self.noise

    def accepts(self, error: FitError) -> bool:
        """Whether it is within what is allowed. No error needs no tolerance, and so no hull."""
        return not error.worst or error.worst <= self.allowed

    @property
    def is_volume(self) -> bool:
        """Whether it is there for its inside, which a triangle mesh does not have."""
        return self.request.role in ("trigger", "water", "collectible")

    @cached_property
    def is_level(self) -> bool:
        """Whether players may walk on or in it, so that every opening is there on purpose."""
        if self.request.dynamic or self.is_volume or not self.has_faces:
            return False
        return self.request.role == "terrain" or self.size_class != "small"

    @property
    def is_held_to_one_shape(self) -> bool:
        """Whether a compound is too dear for it. Choosing one lifts the limit."""
        if not self.has_faces:
            return True
        if self.request.shape is not None or self.is_level:
            return False
        # The waves on a sheet of water enclose nothing that parts could follow.
        is_rippled = self.is_volume and self.is_sheet and self.envelope.front is None
        return self.size_class == "small" or is_rippled

    @cached_property
    def is_sheet(self) -> bool:
        """Whether it is open and faces one way, as ground does."""
        areas = self.surface.areas
        return bool(length(areas.sum(axis=0)) > SHEET_LIKE * length(areas).sum())

    @cached_property
    def is_lump(self) -> bool:
        """Whether it is closed and every face looks away from its middle: no room, no opening."""
        normals, levels = self.surface.planes
        low, high = self.envelope.bounds
        is_outward = (levels - normals @ (low + high) / 2 > self.noise).all()
        return bool(self.has_faces and is_outward and self.surface.is_watertight)

    @cached_property
    def is_room(self) -> bool:
        """Whether it, or a large part of it, faces inward, to be seen from within."""
        if self.envelope.front is not None or self.is_sheet or self.is_lump:
            return False
        points, triangles = self.surface.points, self.surface.triangles
        corners = points[triangles] - points.mean(axis=0)
        part = np.unique(pieces(triangles, len(points))[triangles[:, 0]], return_inverse=True)[1]
        # An open part's volume depends on where it is taken from, so each is taken from its middle.
        sums = np.column_stack([np.bincount(part, axis) for axis in corners.mean(axis=1).T])
        middles = sums / np.bincount(part)[:, None]
        volumes = np.bincount(part, dot(corners[:, 0] - middles[part], self.surface.areas) / 3)
        whole = dot(corners[:, 0], self.surface.areas).sum()
        return bool(whole < 0 or volumes.min() < -ROOM_SHARE * self.envelope.extents.prod())

    @property
    def is_blocky(self) -> bool:
        """Whether it looks built of blocks: nearly closed, and with no hollow that is curved."""
        points, triangles = self.surface.points, self.surface.triangles
        starts, ends = half_edges(triangles)
        keys = edge_keys(starts, ends)
        order = np.argsort(keys, kind="stable")
        shared = np.flatnonzero(np.diff(keys[order]) == 0)
        one, other = order[shared], order[shared + 1]
        edges, (normals, _) = points[ends] - points[starts], self.surface.planes
        a, b = normals[one // 3], normals[other // 3]
        folds = np.arctan2(dot(cross(b, a), unit(edges[one])), dot(a, b))  # positive in a hollow
        curved = length(edges[one[(folds > GENTLE[0]) & (folds < GENTLE[1])]]).sum()
        rims = np.delete(length(edges), np.concatenate([one, other])).sum()
        return bool(curved < self.envelope.extents[0] / 2 and rims < HIDDEN_RIM * self.tolerance)

    @cached_property
    def solid(self) -> Solid:
        """What the colliders are measured against."""
        if not self.has_faces:
            return Solid(self.envelope.hull)
        return self.solid_of(self._faces)

    def solid_of(self, surface: Surface) -> Solid:
        """`surface`, which is this mesh at some scale, with the same inside."""
        kind = Shell if self.keeps_openings and self.is_room else Solid
        return kind(surface, self.vessel_up, closes_openings=not self.keeps_openings)

    @cached_property
    def vessel_up(self) -> Vector:
        """The object's own Z, so that a cup on its side is a cup; or the world's, if that helps."""
        if self.request.up == UP or self.keeps_openings:
            return UP
        faces = self._faces
        helps = not Solid(faces).is_open_vessel and Solid(faces, self.request.up).is_open_vessel
        return self.request.up if helps else UP

    @cached_property
    def _faces(self) -> CleanSurface:
        if np.bincount(self.surface.triangles.ravel(), minlength=len(self.surface.points)).all():
            return self.surface
        used = used_part(self.surface)
        return replace(self.surface, points=used.points, triangles=used.triangles)

    @property
    def keeps_openings(self) -> bool:
        """A convex shape that the artist chose is meant to cover them."""
        return not self.request.is_convex and self.is_level

    def error(self, colliders: Sequence[Collider], limit: float = math.inf) -> FitError:
        """Over `limit`, it may be understated."""
        proved = None
        if len(colliders) == 1 and self.has_faces:
            proved = modelled_error(self._faces, colliders[0], PROOF_SLACK * self.envelope.noise)
        return (proved or measure(self.solid, colliders, limit)).tidied(self.noise)

    @cached_property
    def fills_its_outline(self) -> bool:
        """Whether it is flat, with no hole however small, and no overlap that could hide one."""
        if self.envelope.front is None:
            return False
        outline = Surface(self.surface.points, convex_hull(self.surface.points))
        slack = max(self.tolerance**2, self.envelope.noise * self.envelope.extents[0])
        return bool(abs(_area(outline) / 2 - _area(self.surface)) <= slack)


class Shell(Solid):
    """A mesh that is seen from within, so that not even what it seals is solid."""

    def contains(self, points: Array) -> Array:
        return np.zeros(len(points), bool)

    @cached_property
    def convex_planes(self) -> None:
        return None


def _area(surface: Surface) -> float:
    return float(length(area_vectors(surface.points[surface.triangles])).sum())
