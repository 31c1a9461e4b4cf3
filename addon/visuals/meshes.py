"""A Scene's render meshes as Blender's meshes."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.visual import Visual
from .materials import Materials
from .scratch import Scratch


def mesh_of(visual: Visual, name: str, materials: Materials, scratch: Scratch) -> Any:
    """A new mesh, in metres and in its owner's frame, with the file's own materials."""
    mesh = bare_mesh(name, visual.positions, visual.triangles, scratch)
    corners = visual.triangles.ravel()
    if visual.uvs is not None:
        mesh.uv_layers.new(name="UVMap").uv.foreach_set("vector", visual.uvs[corners].ravel())
    if visual.colors is not None:
        layer = mesh.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
        layer.data.foreach_set("color", visual.colors.ravel())
        mesh.color_attributes.render_color_index = mesh.color_attributes.active_color_index = 0
    for part in visual.parts:
        mesh.materials.append(materials.get(part.material))
    if visual.parts:
        slots = np.arange(len(visual.parts), dtype=np.int32)
        counts = [part.count for part in visual.parts]
        mesh.polygons.foreach_set("material_index", slots.repeat(counts))
    if visual.normals is None:
        mesh.shade_flat()
    else:
        mesh.normals_split_custom_set_from_vertices(visual.normals)
    return mesh


def bare_mesh(name: str, points: Array, triangles: Array, scratch: Scratch) -> Any:
    """A new mesh of triangles, (T, 3), over points, (V, 3)."""
    mesh = scratch.own(bpy.data.meshes.new(name))
    mesh.vertices.add(len(points))
    mesh.vertices.foreach_set("co", np.asarray(points, np.float32).ravel())
    mesh.loops.add(triangles.size)
    mesh.loops.foreach_set("vertex_index", np.asarray(triangles, np.int32).ravel())
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    return mesh
