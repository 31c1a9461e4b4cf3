"""What is set more rarely: flags, dynamics, layers and game properties."""

from __future__ import annotations

from typing import Any

from ...exporter.wording import counted
from ..editing import properties
from ..editing.access import is_editable, is_local
from ..operators.properties import TYPES
from ..read.text import is_damaged
from .base import FoldedPanel, label_of, paragraph
from .selection import Subject, lead


class _BodyPanel(FoldedPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return Subject.of(context).is_body

    def begin(self, context: Any) -> tuple[Any, Any, Any]:
        """The layout, RigidKit's settings and Blender's rigid body, if there is one."""
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        return layout, obj.rigidkit, obj.rigid_body


class RIGIDKIT_PT_dynamics(_BodyPanel):
    bl_label = "Dynamics"
    bl_order = 36

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        return subject.is_body and subject.motion == "dynamic"

    def draw(self, context: Any) -> None:
        layout, game, body = self.begin(context)
        layout.prop(game, "body_type")
        layout.prop(game, "velocity")
        layout.prop(game, "angular_velocity")
        layout.prop(game, "center_of_mass_mode", text="Mass Centre")
        if game.center_of_mass_mode == "CUSTOM":
            layout.prop(game, "center_of_mass")
        layout.prop(game, "inertia_scale")
        if body:
            column = layout.column(align=True)
            column.prop(body, "linear_damping", text="Damping")
            column.prop(body, "angular_damping", text="Angular")


class RIGIDKIT_PT_flags(_BodyPanel):
    bl_label = "Flags and Layers"
    bl_order = 38

    def draw(self, context: Any) -> None:
        layout, game, body = self.begin(context)
        column, motion = layout.column(align=True, heading="Flags"), Subject.of(context).motion
        column.prop(game, "actor")
        column.prop(game, "ghost")
        if motion != "static":
            column.prop(game, "never_sleeps" if motion == "dynamic" else "loop")
            column.prop(game, "continuous")
        column = layout.column()
        column.use_property_split = False
        if body and not (game.use_group and game.use_mask):
            column.label(text="Collision Collections")
            column.prop(body, "collision_collections", text="")
        for name in ("group", "mask", "ray_mask"):
            column.prop(game, f"use_{name}", text=f"Custom {name.replace('_', ' ').title()}")
            if getattr(game, f"use_{name}"):
                column.prop(game, name, text="")


class RIGIDKIT_PT_properties(FoldedPanel):
    bl_label = "Game Properties"
    bl_order = 42

    @classmethod
    def poll(cls, context: Any) -> bool:
        return lead(context) is not None

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.use_property_split = False
        values = properties.game_properties(obj)
        for name, value in values.items():
            _draw_property(layout.column(align=True), obj, name, value)
        if not values:
            paragraph(layout, context, "Values for the game to read, such as health.", dim=True)
        if is_local(obj):
            layout.operator("rigidkit.add_property", text="Add", icon="ADD")


def _draw_property(layout: Any, obj: Any, name: str, value: Any) -> None:
    if is_damaged(name):
        layout.label(text=f"{name}: not UTF-8", icon="ERROR", translate=False)
        return
    kind = properties.kind_of(obj, name, value)
    title = layout.row(align=True)
    title.enabled = is_local(obj)
    title.operator("rigidkit.rename_property", text=name, translate=False).name = name
    title.operator("rigidkit.remove_property", text="", icon="X").name = name
    split = layout.split(factor=0.4, align=True)
    menu, text = split.row(align=True), label_of(TYPES, kind, kind.capitalize())
    menu.enabled = is_local(obj)
    menu.operator_menu_enum("rigidkit.retype_property", "type", text=text).name = name
    if kind in ("ARRAY", "GROUP"):
        split.label(text=f" {counted(len(value), 'value')}")
    elif kind == "BOOL":
        split.prop(obj, properties.path_of(name), text=str(value), toggle=True)
    else:
        split.prop(obj, properties.path_of(name), text="")


CLASSES = (RIGIDKIT_PT_dynamics, RIGIDKIT_PT_flags, RIGIDKIT_PT_properties)
