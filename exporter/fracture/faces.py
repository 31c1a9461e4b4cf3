"""What a piece shows: the whole's own surface where it was outside, and an inner material."""

from __future__ import annotations

import numpy as np

from ...engine.facets import TINY, area_vectors, cross, dot, unit
from ...engine.values import Array
from ..source import SourceMesh
from .chunks import INNER, Chunk
from .polygons import plane_axes

WHITE = (1, 1, 1, 1)
UV_MAP = "UVMap"  # Blender's name for the first


def dressed(chunk: Chunk, whole: SourceMesh, inner_slot: int, origin: Array) -> SourceMesh:
    """`chunk` about `origin`. `whole` is what it was cut from, and has normals and slots.

    Inner faces are flat and white. Their UVs lie in their planes, at one unit a metre.
    """
    assert whole.normals is not None and whole.slots is not None
    corners, is_outer = chunk.points[chunk.triangles], chunk.sources != INNER
    sources = chunk.sources[is_outer]
    original = whole.positions[whole.triangles[sources]].astype(np.float64)
    weights = _barycentric(corners[is_outer], original)

    def carried(values: Array | None, inner: Array | tuple[int, ...]) -> Array:
        result = np.empty((len(corners), 3, np.shape(inner)[-1]))
        result[:] = inner
        if values is not None:
            result[is_outer] = np.einsum("tcw,twk->tck", weights, values[sources])
        return result

    normals = unit(carried(whole.normals, chunk.normals[:, None]))
    # The back of a sheet, and a face that was inside out, look the other way than their sources.
    is_turned = dot(area_vectors(original), chunk.normals[is_outer]) < 0
    normals[np.flatnonzero(is_outer)[is_turned]] *= -1
    projected = np.stack([dot(corners, axis[:, None]) for axis in plane_axes(chunk.normals)], 2)
    uv_maps = whole.uv_maps.items() or [(UV_MAP, None)]
    return mesh_of(
        chunk.points - origin,
        chunk.triangles,
        normals,
        np.where(is_outer, whole.slots[chunk.sources], inner_slot),
        {name: carried(values, projected) for name, values in uv_maps},
        {name: carried(values, WHITE) for name, values in whole.color_maps.items()},
    )


def _barycentric(points: Array, triangles: Array) -> Array:
    """(T, 3, 3): for each of three points, the weights of its triangle's corners."""
    ahead, behind = triangles[:, [1, 2, 0]][:, None], triangles[:, [2, 0, 1]][:, None]
    opposite = cross(ahead - points[:, :, None], behind - points[:, :, None])
    shares = np.maximum(dot(opposite, area_vectors(triangles)[:, None, None]), TINY)
    result: Array = shares / shares.sum(axis=2, keepdims=True)
    return result


def mesh_of(
    positions: Array,
    triangles: Array,
    normals: Array,
    slots: Array,
    uv_maps: dict[str, Array],
    color_maps: dict[str, Array],
) -> SourceMesh:
    """From arrays of any precision."""
    uv_maps, color_maps = (
        {name: values.astype(np.float32) for name, values in maps.items()}
        for maps in (uv_maps, color_maps)
    )
    return SourceMesh(
        positions.astype(np.float32),
        triangles.astype(np.int32),
        normals.astype(np.float32),
        uvs=next(iter(uv_maps.values()), None),
        colors=next(iter(color_maps.values()), None),
        slots=slots.astype(np.int32),
        uv_maps=uv_maps,
        color_maps=color_maps,
    )
