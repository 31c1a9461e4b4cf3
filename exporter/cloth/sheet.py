"""The one mesh that a clip shows, and how it follows the bake."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ..assembly.visuals import distinct_rows, per_corner
from ..clip import Finish, smooth_normals
from ..findings import Finding
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject
from ..visual import Visual, VisualPart
from . import sheet_notes
from .anchors import Anchors
from .bake import HELD, ClothBake, ClothSettings
from .corners import attributes, compact, reordered
from .shading import groups_of, has_custom_normals
from .simplifying import Motion, within_budget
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
    bake, settings = item.cloth_bake, item.cloth or ClothSettings()
    if bake is None:
        raise ValueError(f"{item.name!r} has no bake to make a mesh of")
    if has_custom_normals(bake.mesh):
        findings.append(sheet_notes.custom_normals(item.name))
    motion, budget = Motion(item.name, bake, settings.lead_in or 0), settings.max_triangles
    mesh, anchors, means = _decimated(item.name, bake, findings)
    parts = by_color(item, mesh, findings) if settings.split == "color" else by_material(item, mesh)

    if budget is not None and len(mesh.triangles) > budget:
        poses, pinned = motion.poses(anchors), anchors.follow(bake.pins) >= HELD
        mesh, kept = within_budget(parts.mesh, poses, pinned, budget, progress)
        parts, anchors, means = parts.on(mesh), anchors.only(kept), [*means, "Max Triangles"]
        if len(mesh.triangles) > budget:
            findings.append(sheet_notes.over_budget(item.name, len(mesh.triangles), budget))
    if means:
        counts = len(bake.mesh.triangles), len(mesh.triangles)
        error = motion.error(anchors, mesh.triangles)
        findings.append(sheet_notes.simplified(item.name, *counts, *error, " and ".join(means)))
    progress(1.0)
    return Sheet(parts, anchors, mirrored=bool(np.linalg.det(item.matrix[:3, :3]) < 0))


def _decimated(
    name: str, bake: ClothBake, findings: list[Finding]
) -> tuple[SourceMesh, Anchors, list[str]]:
    """The mesh to start from, how it follows the bake, and what has simplified it so far."""
    if bake.decimated is not None and len(bake.decimated.triangles):
        mesh, _ = compact(bake.decimated)
        anchors = Anchors.nearest(mesh.positions, bake.mesh.positions, bake.mesh.triangles)
        # Decimate leaves a pin a little off its place, from where free neighbours would shake it.
        return mesh, anchors.drawn_to(bake.pins >= HELD), ["Its Decimate"]
    if bake.decimated is not None:
        findings.append(sheet_notes.decimated_away(name))
    mesh, used = compact(bake.mesh)
    return mesh, Anchors.at(used), []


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
