"""A body's colliders taken as one shape."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ....engine import Collider, TriangleMesh
from ....engine.facets import area_vectors, unit
from ....engine.values import Array
from ..request import Surface
from .distance import samples_to
from .forms import Form, Round, form_of, placed
from .nearest import TriangleTree
from .search import Samples, spreads


class Union:
    """Of at least one collider. The skin has every part's triangles, hidden or not."""

    def __init__(self, colliders: Sequence[Collider]) -> None:
        self.forms = [form for form in map(form_of, colliders) if form]
        self.meshes = [
            placed(collider, collider.shape.points, collider.shape.triangles)
            for collider in colliders
            if isinstance(collider.shape, TriangleMesh)
        ]
        self._rounds = {i: form for i, form in enumerate(self.forms) if isinstance(form, Round)}

    @cached_property
    def skin(self) -> Surface:
        return _joined(self._skins)

    def is_mesh(self, triangles: Array) -> Array:
        """Whether each of the skin's triangles belongs to a triangle mesh."""
        return self._parts[triangles] >= len(self.forms)

    def feet(self, points: Array, triangles: Array) -> tuple[Array, Array, Array]:
        """Points on these triangles of the skin, moved onto the true surface; the normals there;
        and whether that surface is round. No two points end up farther apart than they were."""
        points, normals, parts = points.copy(), self._normals[triangles], self._parts[triangles]
        curved = np.zeros(len(points), bool)
        for part, form in self._rounds.items():
            if len(own := np.flatnonzero(parts == part)):
                points[own], normals[own] = form.feet(points[own])
                curved[own] = True
        return points, normals, curved

    def depths(self, points: Array) -> Array:
        """(N,): how deep each is in the part that it is deepest in; negative if in none."""
        depths = np.full(len(points), -np.inf)
        for form, near in self._near(points, 0.0):
            depths[near] = np.maximum(depths[near], -form.heights(points[near]))
        return depths

    def holds(self, corners: Array, margin: float = 0.0) -> Array:
        """Whether some one part holds the whole of each piece, (N, 3, 3), give or take `margin`."""
        held = np.zeros(len(corners), bool)
        for form, near in self._near(spreads(corners)[0], margin):
            heights = form.heights(corners[near].reshape(-1, 3))
            held[near] |= (heights <= margin).reshape(-1, 3).all(axis=1)
        return held

    def samples(self, corners: Array, enough: float, noise: float) -> Samples:
        """How far pieces stick out of the union."""
        centers, radii = spreads(corners)
        values, bounds = np.zeros(len(corners)), np.zeros(len(corners))
        out = np.flatnonzero(~self.holds(corners, noise))
        value, bound = np.full((2, len(out)), np.inf)
        if self._flat_tree:
            _, value, bound = samples_to(self._flat_tree, corners[out], enough)
        for form in self._rounds.values():
            value = np.minimum(value, form.heights(centers[out]))
            heights = form.heights(corners[out].reshape(-1, 3))
            bound = np.minimum(bound, heights.reshape(-1, 3).max(axis=1))
        depths = self.depths(centers[out])
        values[out] = np.where(depths >= 0, 0, value)
        bounds[out] = np.minimum(bound, radii[out] + np.where(depths >= 0, -depths, value))
        return Samples(centers, values, bounds)

    def _near(self, points: Array, margin: float) -> Iterator[tuple[Form, Array]]:
        """Each part that has any of the points in its bounding box, and which."""
        columns = np.ascontiguousarray(points.T)
        for form, (low, high) in zip(self.forms, self._boxes, strict=True):
            within = (columns >= low - margin) & (columns <= high + margin)
            if len(near := np.flatnonzero(within.all(axis=0))):
                yield form, near

    @cached_property
    def _boxes(self) -> list[tuple[Array, Array]]:
        columns = [form.skin.points.T for form in self.forms]
        return [(c.min(axis=1, keepdims=True), c.max(axis=1, keepdims=True)) for c in columns]

    @cached_property
    def _skins(self) -> list[Surface]:
        return [form.skin for form in self.forms] + self.meshes

    @cached_property
    def _parts(self) -> Array:
        return np.arange(len(self._skins)).repeat([len(skin.triangles) for skin in self._skins])

    @cached_property
    def _normals(self) -> Array:
        return unit(area_vectors(self.skin.points[self.skin.triangles]))

    @cached_property
    def _flat_tree(self) -> TriangleTree | None:
        flat = [skin for part, skin in enumerate(self._skins) if part not in self._rounds]
        return TriangleTree(_joined(flat)) if flat else None


def _joined(surfaces: list[Surface]) -> Surface:
    starts = np.cumsum([0] + [len(surface.points) for surface in surfaces[:-1]])
    triangles = [surface.triangles + start for surface, start in zip(surfaces, starts, strict=True)]
    return Surface(np.vstack([surface.points for surface in surfaces]), np.vstack(triangles))
