"""Render meshes: welded once for each mesh, then placed, joined and split by material."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.values import LARGEST, Array
from ..source import SourceMesh
from ..visual import Visual, VisualMaterial, VisualPart
from .pieces import Piece

Materials = tuple[VisualMaterial | None, ...]
Look = tuple[tuple[Piece, Materials], ...]  # all that one visual shows

# 2^64 over the golden ratio, the usual multiplier of a hash: it is odd, and mixes bits well.
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Welded:
    """A mesh in its own coordinates, with one vertex for all corners that agree in everything."""

    positions: Array  # (V, 3)
    triangles: Array  # (T, 3)
    slots: Array  # (T,)
    normals: Array | None  # (V, 3)
    uvs: Array | None  # (V, 2)
    colors: Array | None  # (V, 4)
    dropped: int  # triangles left out for a corner that is not finite


class Visuals:
    """Makes each distinct visual once."""

    def __init__(self) -> None:
        self._welded: dict[SourceMesh, Welded] = {}
        self._visuals: dict[Look, Visual | None] = {}

    def welded(self, mesh: SourceMesh) -> Welded:
        if mesh not in self._welded:
            self._welded[mesh] = weld(mesh)
        return self._welded[mesh]

    def get(self, look: Look) -> Visual | None:
        """None if there is no triangle to show."""
        if look not in self._visuals:
            shown = tuple(entry for entry in look if len(self.welded(entry[0].mesh).triangles))
            self._visuals[look] = self._join(shown) if shown else None
        return self._visuals[look]

    def _join(self, look: Look) -> Visual:
        pieces = [piece for piece, _ in look]
        meshes = [self.welded(piece.mesh) for piece in pieces]
        pairs = list(zip(pieces, meshes, strict=True))
        counts = [len(mesh.positions) for mesh in meshes]
        firsts = np.cumsum([0, *counts[:-1]])

        wound = [p.wind(m.triangles) + first for (p, m), first in zip(pairs, firsts, strict=True)]
        order, parts = by_material([m.slots for m in meshes], [entry[1] for entry in look])
        normals = [turn_normals(m.normals, p.linear) for p, m in pairs if m.normals is not None]
        return Visual(
            positions=_floats([piece.place(mesh.positions) for piece, mesh in pairs]),
            triangles=np.ascontiguousarray(np.concatenate(wound)[order], np.int32),
            normals=_floats(normals) if len(normals) == len(meshes) else None,
            uvs=_filled([mesh.uvs for mesh in meshes], counts, (0, 0)),
            colors=_filled([mesh.colors for mesh in meshes], counts, (1, 1, 1, 1)),
            parts=parts,
        )


def sound_triangles(mesh: SourceMesh) -> Array | slice:
    """Picks the triangles whose corners are all finite."""
    sound = (np.abs(mesh.positions) <= LARGEST).all(axis=1)
    return slice(None) if sound.all() else sound[mesh.triangles].all(axis=1)


def weld(mesh: SourceMesh) -> Welded:
    kept = sound_triangles(mesh)
    triangles = mesh.triangles[kept]
    slots = np.zeros(len(triangles), np.int32) if mesh.slots is None else mesh.slots[kept]

    positions = per_corner(mesh.positions[triangles])
    extras = [
        None if values is None else per_corner(values[kept])
        for values in (mesh.normals, mesh.uvs, mesh.colors)
    ]
    corners = np.hstack([positions, *(values for values in extras if values is not None)])
    firsts, vertex = distinct_rows(corners.view(np.uint32))
    normals, uvs, colors = (None if values is None else values[firsts] for values in extras)
    dropped = len(mesh.triangles) - len(triangles)
    return Welded(positions[firsts], vertex.reshape(-1, 3), slots, normals, uvs, colors, dropped)


def per_corner(values: Array) -> Array:
    """(T, 3, K) as (3T, K), finite and with no -0.0, so that equal values have equal bits."""
    rows: Array = values.reshape(-1, values.shape[2]).astype(np.float32, copy=False) + np.float32(0)
    rows[~np.isfinite(rows)] = 0
    return rows


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Where each distinct row first stands, in that order; and for every row, which one it is.

    Sorting by a hash brings equal rows together many times faster than sorting by the rows. They
    are still compared in full, so a clash of hashes could cost a vertex but never merge two.
    """
    digest = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        digest ^= column
        digest *= _MIX
        digest ^= digest >> np.uint64(32)
    order = np.argsort(digest, kind="stable")
    ordered = rows.take(order, axis=0)
    starts = np.ones(len(rows), bool)
    starts[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)

    first = np.empty(len(rows), np.int64)  # of each row's equals
    first[order] = order[starts][np.cumsum(starts) - 1]
    is_first = first == np.arange(len(rows))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def turn_normals(normals: Array, linear: Array) -> Array:
    """Unit normals under a linear map.

    They go by the inverse transpose. The matrix of cofactors is that times the determinant, and
    exists for a zero scale too.
    """
    cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
    turned: Array = normals @ (-cofactors.T if np.linalg.det(linear) < 0 else cofactors.T)
    turned[~turned.any(axis=1)] = (0, 0, 1)  # a face with no area has no direction of its own
    turned /= np.linalg.norm(turned, axis=1, keepdims=True)
    return turned


def by_material(
    slots: list[Array], materials: list[Materials]
) -> tuple[Array, tuple[VisualPart, ...]]:
    """The order that brings each material's triangles together, and the runs that it gives."""
    numbers: dict[VisualMaterial | None, int] = {}
    used = []
    for mesh_slots, mesh_materials in zip(slots, materials, strict=True):
        table = [numbers.setdefault(entry, len(numbers)) for entry in mesh_materials or (None,)]
        used.append(np.take(table, mesh_slots, mode="clip"))  # as Blender draws a missing slot
    number = np.concatenate(used)

    parts, first = [], 0
    for material, count in zip(numbers, np.bincount(number).tolist(), strict=False):
        if count:
            parts.append(VisualPart(material, first, count))
            first += count
    plain = all(part.material is None for part in parts)
    return np.argsort(number, kind="stable"), () if plain else tuple(parts)


def _filled(arrays: list[Array | None], counts: list[int], blank: tuple[int, ...]) -> Array | None:
    """One attribute of joined meshes; `blank` stands in where a mesh lacks what another has."""
    if all(array is None for array in arrays):
        return None
    pairs = zip(arrays, counts, strict=True)
    return _floats([np.tile(blank, (n, 1)) if array is None else array for array, n in pairs])


def _floats(arrays: list[Array]) -> Array:
    result: Array = np.concatenate(arrays).astype(np.float32) + np.float32(0)
    return result
