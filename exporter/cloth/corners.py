"""Rearranging a mesh, so that each corner keeps all that it holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine.values import Array
from ..assembly.visuals import per_corner
from ..source import SourceMesh


def of_corners(mesh: SourceMesh, corners: Array) -> SourceMesh:
    """New triangles, (N, 3), out of corners. Corner 3t + i is corner i of triangle t."""

    def pick(values: Array) -> Array:
        picked: Array = values.reshape(-1, *values.shape[2:])[corners]
        return picked

    def pick_any(values: Array | None) -> Array | None:
        return None if values is None else pick(values)

    return replace(
        mesh,
        triangles=pick(mesh.triangles),
        normals=pick_any(mesh.normals),
        uvs=pick_any(mesh.uvs),
        colors=pick_any(mesh.colors),
        slots=None if mesh.slots is None else mesh.slots[corners[:, 0] // 3],
        uv_maps={name: pick(values) for name, values in mesh.uv_maps.items()},
        color_maps={name: pick(values) for name, values in mesh.color_maps.items()},
        smoothing=pick_any(mesh.smoothing),
    )


def reordered(mesh: SourceMesh, order: Array, winding: Sequence[int]) -> SourceMesh:
    return of_corners(mesh, 3 * order[:, None] + np.asarray(winding))


def compact(mesh: SourceMesh) -> tuple[SourceMesh, Array]:
    """Without loose vertices; and which ones are left."""
    used, renumbered = np.unique(mesh.triangles, return_inverse=True)
    triangles = renumbered.reshape(-1, 3).astype(np.int32)
    return replace(mesh, positions=mesh.positions[used], triangles=triangles), used


def attributes(mesh: SourceMesh) -> Array:
    """(3T, K) uint32: the bits of each corner's UVs and colours."""
    maps = mesh.uvs, mesh.colors, *mesh.uv_maps.values(), *mesh.color_maps.values()
    columns = [per_corner(values).view(np.uint32) for values in maps if values is not None]
    return np.hstack([np.empty((mesh.triangles.size, 0), np.uint32), *columns])
