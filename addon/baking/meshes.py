"""From a mesh of ours to one of Blender's, which the artist's materials fit."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.source import SourceMesh
from ..read.meshes import bulk


def fill(mesh: Any, source: SourceMesh, metres_per_unit: float) -> None:
    """Its vertices keep their order."""
    # Blender takes no face that uses a vertex twice.
    sound = (source.triangles != np.roll(source.triangles, 1, axis=1)).all(axis=1)
    corners = source.triangles[sound].astype(np.int32).ravel()
    mesh.vertices.add(len(source.positions))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(corners) // 3)
    mesh.vertices.foreach_set("co", flat(source.positions / metres_per_unit))
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    mesh.update(calc_edges=True)

    if source.slots is not None:
        mesh.polygons.foreach_set("material_index", source.slots[sound].astype(np.int32))
    for name, uvs in source.uv_maps.items():
        if layer := mesh.uv_layers.new(name=name):  # there is room for eight
            layer.uv.foreach_set("vector", flat(uvs[sound]))
    for name, colors in source.color_maps.items():
        layer = mesh.color_attributes.new(name, "FLOAT_COLOR", "CORNER")
        layer.data.foreach_set("color", flat(colors[sound]))
        mesh.color_attributes.render_color_index = mesh.color_attributes.active_color_index = 0
    if source.smoothing is not None:
        _mark_creases(mesh, source.triangles[sound], source.smoothing[sound])
    elif source.normals is not None:
        mesh.normals_split_custom_set(source.normals[sound].reshape(-1, 3))
    else:
        mesh.shade_flat()


def flat(values: Array) -> Array:
    """As `foreach_set` takes them quickest."""
    return values.astype(np.float32).ravel()


def _mark_creases(mesh: Any, triangles: Array, smoothing: Array) -> None:
    """An edge is sharp where the faces along it differ in the smoothing of either of its ends."""
    ends = np.stack([smoothing, np.roll(smoothing, -1, axis=1)], axis=2)
    backward = triangles > np.roll(triangles, -1, axis=1)
    ends = np.where(backward[..., None], ends[..., ::-1], ends).reshape(-1, 2)
    edges = bulk(mesh.loops, "edge_index", np.int32, 1).ravel()
    one_side, sharp = np.zeros((len(mesh.edges), 2), ends.dtype), np.zeros(len(mesh.edges), bool)
    one_side[edges] = ends
    sharp[edges[(one_side[edges] != ends).any(axis=1)]] = True
    mesh.edges.foreach_set("use_edge_sharp", sharp)
