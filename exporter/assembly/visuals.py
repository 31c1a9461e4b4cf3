"""Render meshes: welded once for each mesh, then placed, joined and split by material."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from ...engine.values import LARGEST, Array
from ..source import SourceMesh
from ..visual import Visual, VisualMaterial, VisualPart
from .frames import is_mirror
from .pieces import Piece

Materials = tuple[VisualMaterial | None, ...]
Look = tuple[tuple[Piece, Materials], ...]  # all that one visual shows

# 2^64 over the golden ratio, the usual multiplier of a hash: it is odd, and mixes bits well.
_MIX = 0x9E3779B97F4A7C15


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
            if len(shown) == 1 and shown[0][0].is_in_place:
                self._visuals[look] = _as_modelled(self.welded(shown[0][0].mesh), shown[0][1])
            else:
                self._visuals[look] = self._join(shown) if shown else None
        return self._visuals[look]

    def _join(self, look: Look) -> Visual:
        pieces = [piece for piece, _ in look]
        meshes = [self.welded(piece.mesh) for piece in pieces]
        pairs = list(zip(pieces, meshes, strict=True))
        counts = [len(mesh.positions) for mesh in meshes]
        firsts = accumulate(counts[:-1], initial=0)

        wound = [p.wind(m.triangles) + first for (p, m), first in zip(pairs, firsts, strict=True)]
        order, parts = by_material([m.slots for m in meshes], [entry[1] for entry in look])
        normals = [turn_normals(m.normals, p.linear) for p, m in pairs if m.normals is not None]
        return Visual(
            positions=_floats([piece.place(mesh.positions) for piece, mesh in pairs]),
            triangles=np.ascontiguousarray(_joined(wound)[order], np.int32),
            normals=_floats(normals) if len(normals) == len(meshes) else None,
            uvs=_filled([mesh.uvs for mesh in meshes], counts, (0, 0)),
            colors=_filled([mesh.colors for mesh in meshes], counts, (1, 1, 1, 1)),
            parts=parts,
        )


def _as_modelled(mesh: Welded, materials: Materials) -> Visual:
    """The usual visual: of one mesh, which nothing moves or scales."""
    order, parts = by_material([mesh.slots], [materials])
    return Visual(
        positions=mesh.positions.copy(),
        triangles=mesh.triangles[order].astype(np.int32),
        normals=None if mesh.normals is None else _floats([_of_unit_length(mesh.normals)]),
        uvs=None if mesh.uvs is None else mesh.uvs.copy(),
        colors=None if mesh.colors is None else mesh.colors.copy(),
        parts=parts,
    )


def sound_triangles(mesh: SourceMesh) -> Array | slice:
    """Picks the triangles whose corners are all finite."""
    sound = np.abs(mesh.positions) <= LARGEST
    return slice(None) if sound.all() else sound.all(axis=1)[mesh.triangles].all(axis=1)


def weld(mesh: SourceMesh) -> Welded:
    kept = sound_triangles(mesh)
    triangles = mesh.triangles[kept]
    slots = np.zeros(len(triangles), np.int32) if mesh.slots is None else mesh.slots[kept]

    extras = mesh.normals, mesh.uvs, mesh.colors
    columns = [mesh.positions.take(triangles, axis=0)]
    columns += [values[kept] for values in extras if values is not None]
    corners = per_corner(np.concatenate(columns, axis=2))
    firsts, vertex = distinct_rows(corners.view(np.uint32))

    vertices, ends = corners.take(firsts, axis=0), list(accumulate(c.shape[2] for c in columns))
    welded = (vertices[:, start:end] for start, end in pairwise(ends))
    normals, uvs, colors = (None if values is None else next(welded) for values in extras)
    dropped = len(mesh.triangles) - len(triangles)
    return Welded(vertices[:, :3], vertex.reshape(-1, 3), slots, normals, uvs, colors, dropped)


def per_corner(values: Array) -> Array:
    """(T, 3, K) as (3T, K), finite and with no -0.0, so that equal values have equal bits."""
    rows: Array = values.reshape(-1, values.shape[2]).astype(np.float32, copy=False) + np.float32(0)
    rows[~np.isfinite(rows)] = 0
    return rows


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Where each distinct row first stands, in that order; and for every row, which one it is.

    The rows hold unsigned integers. Sorting their hashes is many times faster than sorting them,
    which is left for the rare case that two unequal ones have the same.
    """
    numbers = np.arange(len(rows))
    first = _first_with_equal_hash(rows, numbers)
    if rows.take(first, axis=0).tobytes() != rows.tobytes():
        _, places, kinds = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        first = places[kinds.reshape(-1)]
    (firsts,) = (first == numbers).nonzero()
    numbers[firsts] = np.arange(len(firsts))
    return firsts, numbers.take(first)


def _first_with_equal_hash(rows: Array, numbers: Array) -> Array:
    """A row's number rides in the low bits of its hash, as a plain sort is the fastest of all."""
    low_bits = (1 << len(rows).bit_length()) - 1
    keys = (rows @ _multipliers(rows.shape[1])).view(np.int64) & ~low_bits
    keys |= numbers
    keys.sort()
    order = keys & low_bits
    keys -= order
    starts = np.zeros(len(rows), np.int64)  # of each run of equal hashes
    np.multiply(keys[1:] != keys[:-1], numbers[1:], out=starts[1:])
    first = np.empty_like(order)
    first[order] = order.take(np.maximum.accumulate(starts))
    return first


@cache
def _multipliers(count: int) -> Array:
    return np.array([pow(_MIX, power + 1, 2**64) for power in range(count)], np.uint64)


def turn_normals(normals: Array, linear: Array) -> Array:
    """Unit normals under a linear map.

    They go by the inverse transpose. The matrix of cofactors is that times the determinant, and
    exists for a zero scale too.
    """
    (a, b, c), (d, e, f), (g, h, i) = linear.tolist()
    cofactors = np.array(
        [
            (e * i - f * h, f * g - d * i, d * h - e * g),
            (h * c - i * b, i * a - g * c, g * b - h * a),
            (b * f - c * e, c * d - a * f, a * e - b * d),
        ]
    )
    turned = normals @ (-cofactors if is_mirror(linear) else cofactors).T
    return np.ascontiguousarray(_of_unit_length(turned))


def _of_unit_length(normals: Array) -> Array:
    along_axes: Array = normals.T.astype(np.float64, order="C")  # long rows are quicker
    x, y, z = along_axes * along_axes
    lengths = np.sqrt(x + y + z)
    if not lengths.all():  # a face with no area has no direction of its own
        along_axes[2, lengths == 0], lengths[lengths == 0] = 1, 1
    along_axes /= lengths
    return along_axes.T


def by_material(
    slots: list[Array], materials: list[Materials]
) -> tuple[Array | slice, tuple[VisualPart, ...]]:
    """The order that brings each material's triangles together, and the runs that it gives."""
    kinds = {entry for each in materials for entry in each or (None,)}
    if len(kinds) == 1:
        only, total = kinds.pop(), sum(map(len, slots))
        return slice(None), (VisualPart(only, 0, total),) if only and total else ()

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
    result: Array = _joined(arrays).astype(np.float32, order="C")
    result += np.float32(0)
    return result


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
