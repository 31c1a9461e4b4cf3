"""The one mesh that a clip shows, and how it follows the bake."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine.values import Array
from ..assembly.visuals import distinct_rows, per_corner
from ..clip import Finish, smooth_normals
from ..findings import Finding
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject
from ..visual import Visual, VisualPart
from .anchors import Anchors
from .corners import attributes, compact, reordered
from .shading import groups_of
from .splitting import Parts, by_color, by_material


class Sheet:
    """A mesh on P points, laid out as V vertices with each part's triangles together."""

    def __init__(self, parts: Parts, anchors: Anchors, *, mirrored: bool) -> None:
        self._anchors = anchors
        # A mirror turns triangles inside out; swapping two corners turns them back.
        winding = (0, 2, 1) if mirrored else (0, 1, 2)
        self.mesh = mesh = reordered(parts.mesh, np.argsort(parts.numbers, kind="stable"), winding)
        groups = groups_of(mesh)
        self._corners, vertices = _vertices(mesh, groups, np.sort(parts.numbers))
        self._triangles = vertices.reshape(-1, 3).astype(np.int32)
        self._parts = _runs(parts)

        self.points = self._of_vertices(mesh.triangles).astype(np.int32)
        self.smoothing = np.unique(self._of_vertices(groups), return_inverse=True)[1].astype(
            np.int32
        )
        self.finish = Finish(
            {name: self._floats(values) for name, values in mesh.uv_maps.items()},
            {name: self._floats(values) for name, values in mesh.color_maps.items()},
            parts.uids if self._parts else (),
        )

    def follow(self, values: Array) -> Array:
        """The bake's positions, (F, N, 3), or its pins, (N,), at the P points."""
        return self._anchors.follow(values)

    def visual(self, first: Array) -> Visual:
        """With its points at `first`, (P, 3), to which any mirror has been applied."""
        mesh, positions = self.mesh, first[self.points].astype(np.float32)
        return Visual(
            positions,
            self._triangles,
            smooth_normals(positions, self._triangles, self.smoothing),
            None if mesh.uvs is None else self._floats(mesh.uvs),
            None if mesh.colors is None else self._floats(mesh.colors),
            self._parts,
        )

    def _of_vertices(self, values: Array) -> Array:
        """(T, 3, ...) as (V, ...)."""
        picked: Array = values.reshape(-1, *values.shape[2:])[self._corners]
        return picked

    def _floats(self, values: Array) -> Array:
        return per_corner(self._of_vertices(values)[:, None])


def sheet_of(item: SourceObject, progress: Progress, findings: list[Finding]) -> Sheet:
    """Of an object whose `cloth_bake` has at least one triangle."""
    bake, settings = item.cloth_bake, item.cloth
    if bake is None:
        raise ValueError(f"{item.name!r} has no bake to make a mesh of")
    whole = replace(bake.mesh, smoothing=groups_of(bake.mesh).astype(np.int32))
    if settings is not None and settings.split == "color":
        parts = by_color(item, whole, findings)
    else:
        parts = by_material(item, whole)
    mesh, used = compact(parts.mesh)
    progress(1.0)
    mirrored = bool(np.linalg.det(item.matrix[:3, :3]) < 0)
    return Sheet(parts.on(mesh), Anchors.at(used), mirrored=mirrored)


def _vertices(mesh: SourceMesh, groups: Array, numbers: Array) -> tuple[Array, Array]:
    """One for all corners that agree in everything: its first corner, (V,), and each corner's."""
    labels = np.column_stack([mesh.triangles.ravel(), groups.ravel(), numbers.repeat(3)])
    return distinct_rows(np.hstack([labels.astype(np.uint32), attributes(mesh)]))


def _runs(parts: Parts) -> tuple[VisualPart, ...]:
    if not any(parts.materials):
        return ()
    counts = np.bincount(parts.numbers)
    firsts = counts.cumsum() - counts
    return tuple(map(VisualPart, parts.materials, firsts.tolist(), counts.tolist()))
