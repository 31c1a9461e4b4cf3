"""Cloth, and the wind that moves it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
from mathutils import Vector

from .modelling import Point
from .staging import place


def weave(name: str, columns: int, rows: int, shape: Callable[[float, float], Point]) -> Any:
    """A smooth sheet of quads, row after row, with the vertex of each UV at `shape(u, v)`."""
    uvs = [(c / columns, r / rows) for r, c in product(range(rows + 1), range(columns + 1))]
    firsts = (r * (columns + 1) + c for r, c in product(range(rows), range(columns)))
    mesh = bpy.data.meshes.new(name)
    quads = [(n, n + 1, n + columns + 2, n + columns + 1) for n in firsts]
    mesh.from_pydata([shape(*uv) for uv in uvs], [], quads, shade_flat=False)
    for corner, entry in zip(mesh.loops, mesh.uv_layers.new().uv, strict=True):
        entry.vector = uvs[corner.vertex_index]
    return mesh


def simulate(item: Any, pins: Iterable[int], mass: float) -> Any:
    """A Cloth modifier over the timeline. It has no bake, which would take megabytes."""
    item.vertex_groups.new(name="Pins").add(list(pins), 1, "REPLACE")
    cloth = item.modifiers.new("Cloth", "CLOTH")
    cloth.settings.vertex_group_mass, cloth.settings.mass = "Pins", mass
    cloth.settings.bending_stiffness = 0.05
    cloth.point_cache.frame_end = bpy.context.scene.frame_end
    return cloth


def blow(kind: str, at: Point, towards: Point, **settings: float) -> Any:
    """An empty with a force field."""
    empty = place("Weather", kind.title(), None, at)
    empty.rotation_euler = Vector(towards).to_track_quat("Z", "Y").to_euler()
    empty.empty_display_size = 0.2
    bpy.context.view_layer.objects.active = empty
    bpy.ops.object.forcefield_toggle()
    for name, value in {"type": kind, "seed": 1, **settings}.items():  # else seeded by the clock
        setattr(empty.field, name, value)
    return empty
