"""What Blender's materials say of colliders: which faces count, and how each grips and bounces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...engine import Collider, Material, TriangleMesh
from ...engine.facets import area_vectors, length
from ...engine.values import Array
from ..altering import altered
from ..findings import Finding
from ..shapes.cleaning import FARTHEST
from ..shapes.convex.envelope import heights_above
from ..shapes.convex.thickening import envelope_of
from ..shapes.stretching import outline
from ..source import SourceMesh, SourceSurface
from .pieces import Piece, surface
from .tree import Node

Slots = tuple[SourceSurface, ...]  # one for each material slot, or none at all
Painted = tuple[tuple[Piece, Slots], ...]
PLAIN = SourceSurface()


class Surfaces:
    """Works on each mesh once, however many objects share it."""

    def __init__(self, findings: list[Finding]) -> None:
        self._findings = findings
        self._without = cache(_without)
        self._dominant = cache(_dominant)
        self._in_regions = cache(_in_regions)
        self._by_part = cache(_by_part)

    def solid(self, node: Node, mesh: SourceMesh) -> SourceMesh:
        """One of the node's meshes, without the faces that do not collide."""
        ghosts = tuple(slot for slot, one in enumerate(node.source.surfaces) if not one.collides)
        return self._without(mesh, ghosts) if ghosts or mesh.passable is not None else mesh

    def paint(
        self, colliders: tuple[Collider, ...], painted: Painted, base: Material, name: str
    ) -> tuple[Collider, ...]:
        """`colliders`, fitted to the `painted` pieces, with their materials over `base`."""
        ranked = self._dominant(painted, base) if any(slots for _, slots in painted) else [base]
        if len(ranked) == 1 or not colliders:
            return tuple(altered(collider, material=ranked[0]) for collider in colliders)
        if len(colliders) > 1:
            return self._by_part(colliders, painted, base)
        (collider,) = colliders
        if not isinstance(collider.shape, TriangleMesh):
            return (self.coat(collider, painted, base, name),)
        shape, regions = self._in_regions(collider.shape, painted)
        materials = [material_of(region, base) for region in regions]
        return (replace(collider, shape=shape, material=ranked[0], region_materials=materials),)

    def coat(self, collider: Collider, painted: Painted, base: Material, name: str) -> Collider:
        """`collider` with the one material that covers most of the `painted` pieces."""
        ranked = self._dominant(painted, base)
        if len(ranked) > 1:
            self._findings.append(_merged(name, ranked))
        return replace(collider, material=ranked[0])


def regions_of(painted: Painted) -> Array | None:
    """(T,): a number for each triangle's kind of surface, or None if all have the same."""
    if not any(slots for _, slots in painted):
        return None
    _, regions = _regions(painted)
    return regions if len(np.unique(regions)) > 1 else None


def material_of(stated: SourceSurface, base: Material) -> Material:
    values = {name: value for name, value in vars(stated).items() if value is not None}
    del values["collides"]
    return replace(base, **values)


def _without(mesh: SourceMesh, slots: tuple[int, ...]) -> SourceMesh:
    dropped = np.isin(_slots(mesh), slots) | (False if mesh.passable is None else mesh.passable)
    if not dropped.any():
        return mesh
    kept = mesh.triangles[~dropped]
    used = np.ones(len(mesh.positions), bool)  # loose vertices stay, as they belong to no material
    used[mesh.triangles[dropped]] = False
    used[kept] = True
    renumbered = (np.cumsum(used) - 1).astype(np.int32)
    return SourceMesh(mesh.positions[used], renumbered[kept], slots=_slots(mesh)[~dropped])


def _slots(mesh: SourceMesh) -> Array:
    return np.zeros(len(mesh.triangles), np.int32) if mesh.slots is None else mesh.slots


def _regions(painted: Painted) -> tuple[list[SourceSurface], Array]:
    """The different surfaces, and which of them each triangle of the pieces has."""
    known: dict[SourceSurface, int] = {}
    regions = [np.empty(0, np.int64)]
    for piece, slots in painted:
        of_slot = [known.setdefault(one, len(known)) for one in slots or (PLAIN,)]
        regions.append(np.take(of_slot, _slots(piece.mesh), mode="clip"))
    return list(known), np.concatenate(regions)


def _dominant(painted: Painted, base: Material) -> list[Material]:
    """The materials in use, the greatest area first."""
    surfaces, regions = _regions(painted)
    totals = np.bincount(regions, _centers_and_areas(painted)[1], len(surfaces))
    covered: dict[Material, float] = {}
    for region in np.unique(regions):
        material = material_of(surfaces[region], base)
        covered[material] = covered.get(material, 0) + totals[region]
    return sorted(covered, key=lambda material: -covered[material]) or [base]


def _in_regions(
    shape: TriangleMesh, painted: Painted
) -> tuple[TriangleMesh, Sequence[SourceSurface]]:
    """`shape`, which has the `regions_of` the pieces, with only those that are left in it."""
    surfaces, _ = _regions(painted)
    used, renumbered = np.unique(np.asarray(shape.regions), return_inverse=True)
    return TriangleMesh(shape.points, shape.triangles, renumbered), [surfaces[k] for k in used]


def _by_part(parts: tuple[Collider, ...], painted: Painted, base: Material) -> tuple[Collider, ...]:
    """Each part takes the material with the most area among the triangles that lie nearest it."""
    surfaces, regions = _regions(painted)
    centers, areas = _centers_and_areas(painted)
    gaps = np.empty((len(parts), len(centers)))
    for row, part in zip(gaps, parts, strict=True):
        row[:] = np.abs(heights_above(envelope_of(outline(part)).hull, centers))
    gaps[:, areas == 0] = np.inf
    owners = gaps.argmin(axis=0)

    def material(part: int) -> Material:
        covered = np.bincount(regions, areas * (owners == part))
        region = covered.argmax() if covered.any() else regions[gaps[part].argmin()]
        return material_of(surfaces[region], base)

    return tuple(replace(part, material=material(index)) for index, part in enumerate(parts))


def _centers_and_areas(painted: Painted) -> tuple[Array, Array]:
    """Of the triangles: (T, 3) and (T,). One with a broken vertex, which is reported, has none."""
    whole = surface([piece for piece, _ in painted])
    corners = whole.points[whole.triangles]
    corners[~(np.abs(corners) <= FARTHEST).all(axis=(1, 2))] = 0
    return corners.mean(axis=1), length(area_vectors(corners))


def _merged(name: str, ranked: list[Material]) -> Finding:
    return Finding(
        "materials-merged",
        "note",
        name,
        f"Its faces have {len(ranked)} kinds of physics surface, and its shape takes one. The one "
        f"with the most area applies: friction {ranked[0].friction:g}, bounce "
        f"{ranked[0].restitution:g}.",
        "To keep them all, give it the shape Mesh, or Compound, whose parts each take their own.",
    )
