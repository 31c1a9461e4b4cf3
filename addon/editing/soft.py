"""Making an object a rope, a cloth or particles, with all that it takes to see it work."""

from __future__ import annotations

import math
from typing import Any

from ...exporter.soft.notes import FEW_PARTICLES
from ..read.soft import pin_group_of
from ..read.text import name_of
from ..settings.soft import OBJECT_TYPES
from ..units import decimal
from .access import is_local
from .bodies import Refused

PIN_GROUP = "Pins"
_FINE_ENOUGH = 256  # quads: 16 by 16 show folds, and cost about a millisecond or two a tick


def set_soft_type(obj: Any, kind: str, unit: float) -> None:
    """Raises Refused. The defaults are in metres, so they are stored in the scene's units."""
    if obj.type not in OBJECT_TYPES:
        raise Refused("is neither a mesh nor a curve")
    if kind == "CLOTH" and obj.type == "CURVE":
        raise Refused("is a curve, and cloth needs a mesh")
    group = obj.rigidkit.soft
    group.type = kind
    if kind != "NONE":
        _ = obj.rigidkit.cloth  # looking stores it, which drawing the panel then need not
        for name in ("radius", "thickness") if unit != 1 else ():
            if not group.is_property_set(name):
                setattr(group, name, decimal(getattr(group, name)) / unit)
        if obj.type == "MESH" and not pin_group_of(obj):
            names = map(name_of, obj.vertex_groups)
            group.pin_group = next((name for name in names if name.lower().startswith("pin")), "")
    if kind == "CLOTH" and is_local(obj):
        _refine(obj)
    if kind == "ROPE" and obj.type == "CURVE" and is_local(obj.data):
        _thicken(obj, group.radius)
    obj.update_tag()


def pin_selected(obj: Any, *, pinned: bool) -> int:
    """Add the vertices that are selected in Edit Mode to the pin group, or take them out."""
    import bmesh  # in the bpy wheel it exists only once bpy is imported

    name = pin_group_of(obj) or PIN_GROUP
    group = obj.vertex_groups.get(name) or obj.vertex_groups.new(name=name)
    obj.rigidkit.soft.pin_group = group.name
    edits: Any = bmesh.from_edit_mesh(obj.data)
    layer = edits.verts.layers.deform.verify()
    chosen = [vertex[layer] for vertex in edits.verts if vertex.select]
    for weights in chosen:
        if pinned:
            weights[group.index] = 1.0
        elif group.index in weights:
            del weights[group.index]
    bmesh.update_edit_mesh(obj.data)
    return len(chosen)


def _refine(obj: Any) -> None:
    """A bare plane cannot fold, so it gets a Subdivision that keeps its outline."""
    mesh = obj.data
    if obj.modifiers or not mesh.polygons or len(mesh.vertices) > FEW_PARTICLES:
        return
    modifier = obj.modifiers.new("Subdivision", "SUBSURF")
    modifier.subdivision_type = "SIMPLE"
    levels = round(math.log(_FINE_ENOUGH / len(mesh.polygons), 4))
    modifier.levels = modifier.render_levels = levels


def _thicken(obj: Any, radius: float) -> None:
    """So that the viewport shows it as the game will."""
    curve, scale = obj.data, obj.matrix_world.median_scale
    if curve.bevel_mode == "ROUND" and not (curve.bevel_depth or curve.extrude) and scale:
        curve.bevel_depth = radius / scale
