"""The active object's settings."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.assembly.roles import MOVING, collection_role
from ...exporter.settings import Role
from ..exporting import last_outcome
from ..project import project_settings
from ..read.leftovers import leftover_names, registered_names
from ..read.physics import read_collection
from ..read.text import custom_values, is_damaged, name_of
from ..settings import GROUP
from ..words import counted
from .base import SidePanel, optional, paragraph

_SOLID = frozenset({"MESH", "CURVE", "FONT", "SURFACE", "META", "EMPTY"})


class RIGIDKIT_PT_object(SidePanel):
    bl_label = "Object"

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), context.object
        if obj is None:
            paragraph(layout, context, "Select an object to give it physics.", dim=True)
            return
        layout.label(text=name_of(obj), icon="OBJECT_DATA", translate=False)
        if obj.type not in _SOLID:
            paragraph(layout, context, "With properties, it is exported as a marker.", dim=True)
            return
        layout.prop(obj.rigidkit, "role")
        role, giver = _role(context)
        if role and giver:
            paragraph(layout, context, f"{role.capitalize()}, by its collection {giver}.", dim=True)
        elif not (role or obj.rigid_body or obj.rigid_body_constraint):
            paragraph(layout, context, "A role or a rigid body gives it physics.", dim=True)
        if obj.rigid_body:
            _draw_rigid_body(layout, obj)
        elif obj.type == "MESH":
            layout.operator("rigidbody.object_add", text="Add Rigid Body", icon="RIGID_BODY")
        if _moves(context):
            optional(layout, obj.rigidkit, "use_density", "density", "Density", "kg/m³")
            layout.prop(obj.rigidkit, "body_type")
        if _has_physics(context):
            _draw_flags(layout, obj.rigidkit, _moves(context))


class RIGIDKIT_PT_collider(SidePanel):
    bl_label = "Collider"
    bl_parent_id = "RIGIDKIT_PT_object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _has_physics(context) or bool(context.object and context.object.type == "MESH")

    def draw(self, context: Any) -> None:
        layout, obj, game = self.form(), context.object, context.object.rigidkit
        if game.use_bounds and obj.rigid_body and game.shape == "AUTO":
            layout.prop(obj.rigid_body, "collision_shape", text="Shape")
        elif game.use_bounds:
            layout.prop(game, "shape")
        column = layout.column(align=True)
        optional(column, game, "use_tolerance", "tolerance", "Tolerance", "")
        if not _moves(context):
            optional(column, game, "use_max_triangles", "max_triangles", "Triangles", "")
        optional(column, game, "use_max_parts", "max_parts", "Parts", "")
        # Fitting takes far too long for a redraw, so this is what the last Fit or Export found.
        outcome = last_outcome(context.scene)
        if reason := outcome and outcome.reasons.get(name_of(obj)):
            paragraph(layout, context, reason)
        elif outcome and not outcome.failed:
            paragraph(layout, context, "It was no body of its own at the last fit.", dim=True)
        layout.operator("rigidkit.fit", icon="FILE_REFRESH")


class _Detail(SidePanel):
    bl_parent_id = "RIGIDKIT_PT_object"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class RIGIDKIT_PT_motion(_Detail):
    bl_label = "Motion"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _moves(context)

    def draw(self, context: Any) -> None:
        layout, game, body = self.form(), context.object.rigidkit, context.object.rigid_body
        layout.prop(game, "velocity")
        layout.prop(game, "angular_velocity")
        layout.prop(game, "center_of_mass_mode", text="Mass Centre")
        if game.center_of_mass_mode == "CUSTOM":
            layout.prop(game, "center_of_mass")
        if body:
            column = layout.column(align=True)
            column.prop(body, "linear_damping", text="Damping")
            column.prop(body, "angular_damping", text="Angular")


class RIGIDKIT_PT_layers(_Detail):
    bl_label = "Layers"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _has_physics(context)

    def draw(self, context: Any) -> None:
        layout, game, body = self.form(), context.object.rigidkit, context.object.rigid_body
        layout.use_property_split = False
        if body and not (game.use_group and game.use_mask):
            layout.label(text="Collision Collections")
            layout.prop(body, "collision_collections", text="")
        for name in ("group", "mask", "ray_mask"):
            layout.prop(game, f"use_{name}")
            if getattr(game, f"use_{name}"):
                layout.prop(game, name, text="")


class RIGIDKIT_PT_properties(SidePanel):
    bl_label = "Game Properties"
    bl_parent_id = "RIGIDKIT_PT_object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), context.object
        values = custom_values(obj)
        hidden = {GROUP, *leftover_names(values, registered_names())}
        column = layout.column()
        for key in sorted(values.keys() - hidden):
            _draw_property(column, obj, key, values[key])
        if obj.library is None:
            layout.operator("wm.properties_add", text="New", icon="ADD").data_path = "object"


def _draw_rigid_body(layout: Any, obj: Any) -> None:
    body = obj.rigid_body
    layout.prop(body, "type", text="Body")
    column = layout.column(align=True)
    if body.type == "ACTIVE":
        column.prop(body, "enabled", text="Dynamic")
    column.prop(body, "kinematic", text="Animated")
    if body.kinematic:
        column.prop(obj.rigidkit, "loop")
    column = layout.column(align=True)
    column.prop(body, "friction")
    column.prop(body, "restitution", text="Bounce")
    if body.type == "ACTIVE" and not obj.rigidkit.use_density:
        layout.prop(body, "mass")


def _draw_flags(layout: Any, game: Any, moves: bool) -> None:
    column = layout.column(align=True, heading="Flags")
    column.prop(game, "actor")
    column.prop(game, "ghost")
    if moves:
        column.prop(game, "never_sleeps")
    column.prop(game, "use_bounds")
    if moves and not game.use_bounds:
        layout.prop(game, "radius")


def _draw_property(layout: Any, obj: Any, key: str, value: Any) -> None:
    split = layout.split(factor=0.4)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=key, translate=False)
    row = split.row(align=True)
    if is_damaged(key):
        row.label(text="Not UTF-8", icon="ERROR")
        return
    if value is None or isinstance(value, (int, float, str, bpy.types.ID)):
        text = (
            str(value) if isinstance(value, bool) else ""
        )  # a bare checkbox would not fill the row
        row.prop(obj, f'["{bpy.utils.escape_identifier(key)}"]', text=text)
    else:
        row.label(text=counted(len(value), "value"))
    if isinstance(value, float):
        is_timer = key in obj.rigidkit.timers
        row.operator("rigidkit.toggle_timer", text="", icon="TIME", depress=is_timer).name = key
    if obj.library is None:
        edit = row.operator("wm.properties_edit", text="", icon="PREFERENCES")
        edit.data_path, edit.property_name = "object", key


def _role(context: Any) -> tuple[Role | None, str]:
    """The active object's role, and the name of the collection that gives it, if one does."""
    obj = context.object
    if obj.rigidkit.role not in ("AUTO", ""):
        return None if obj.rigidkit.role == "NONE" else obj.rigidkit.role.lower(), ""
    patterns = project_settings().roles
    everything = context.scene.collection.children_recursive
    outward = [collection for collection in obj.users_collection if collection in everything]
    for collection in outward:  # grows as it goes
        if role := collection_role(read_collection(collection), patterns):
            return None if role == "none" else role, name_of(collection)
        outward.extend(one for one in everything if collection in one.children.values())
    return None, ""


def _has_physics(context: Any) -> bool:
    obj = context.object
    return bool(obj and obj.type in _SOLID and (obj.rigid_body or _role(context)[0]))


def _moves(context: Any) -> bool:
    if not _has_physics(context):
        return False
    body = context.object.rigid_body
    return bool(body.type == "ACTIVE") if body else _role(context)[0] in MOVING


CLASSES = (
    RIGIDKIT_PT_object,
    RIGIDKIT_PT_collider,
    RIGIDKIT_PT_motion,
    RIGIDKIT_PT_layers,
    RIGIDKIT_PT_properties,
)
