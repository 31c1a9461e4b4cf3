"""Blender meshes for an FBX file, in centimetres."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.facets import weld
from ...engine.values import Array
from ...exporter.shapes import Surface
from ...exporter.visual import Visual

CENTIMETRES = 100.0  # in a metre


def fill_collider(mesh: Any, surface: Surface) -> None:
    _fill(mesh, surface.points, surface.triangles)
    mesh.shade_flat()


def fill_render_mesh(
    mesh: Any, visual: Visual, uvs: Sequence[Array], materials: Sequence[Any]
) -> None:
    """`uvs` are channels, (3T, 2) each, and `materials` go with the visual's parts."""
    _fill(mesh, *_rejoined(visual))
    corners = visual.triangles.ravel()
    mesh.materials.clear()
    for material in materials:
        mesh.materials.append(material)
    if visual.parts:
        slots = np.arange(len(visual.parts), dtype=np.int32).repeat([p.count for p in visual.parts])
        mesh.polygons.foreach_set("material_index", slots)
    for index, channel in enumerate(uvs):
        mesh.uv_layers.new(name=f"UVChannel_{index}").uv.foreach_set("vector", channel.ravel())
    if visual.colors is not None:
        colors = mesh.color_attributes.new("Color", "FLOAT_COLOR", "CORNER")
        colors.data.foreach_set("color", visual.colors[corners].ravel())
    if visual.normals is None:
        mesh.shade_flat()
    else:
        mesh.normals_split_custom_set(visual.normals[corners])  # this marks the hard edges too


def _rejoined(visual: Visual) -> tuple[Array, Array]:
    """Points and triangles. A visual is split at each seam, which would read as a hard edge."""
    firsts, places = weld(visual.positions)
    triangles = places[visual.triangles]
    # Blender takes no face that uses a vertex twice, so such a face gets vertices of its own.
    collapsed = (triangles == np.roll(triangles, 1, axis=1)).any(axis=1)
    own = visual.triangles[collapsed].ravel()
    triangles[collapsed] = len(firsts) + np.arange(len(own)).reshape(-1, 3)
    return visual.positions[np.concatenate([firsts, own])], triangles


def _fill(mesh: Any, points: Array, triangles: Array) -> None:
    mesh.vertices.add(len(points))
    mesh.loops.add(triangles.size)
    mesh.polygons.add(len(triangles))
    mesh.vertices.foreach_set("co", (points * CENTIMETRES).astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", triangles.astype(np.int32).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
