"""The physics of the active object's active material."""

from __future__ import annotations

from typing import Any

from ..read.text import name_of
from .base import SidePanel, optional


class RIGIDKIT_PT_material(SidePanel):
    bl_label = "Material"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj and any(slot.material for slot in obj.material_slots))

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), context.object
        if len(obj.material_slots) > 1:
            slots = (obj, "material_slots", obj, "active_material_index")
            layout.template_list("MATERIAL_UL_matslots", "rigidkit", *slots, rows=2)
        else:
            layout.label(text=name_of(obj.active_material), icon="MATERIAL", translate=False)
        if obj.active_material is None:  # an empty slot
            return
        surface = obj.active_material.rigidkit
        layout.prop(surface, "collides")
        if not surface.collides:
            return
        column = layout.column()
        optional(column, surface, "use_friction", "friction", "Friction", "")
        optional(column, surface, "use_static_friction", "static_friction", "Static", "")
        column.prop(surface, "rolling_friction", text="Rolling")
        column.prop(surface, "friction_combine", text="Combine")
        layout.separator()
        column = layout.column()
        optional(column, surface, "use_restitution", "restitution", "Bounce", "")
        column.prop(surface, "restitution_combine", text="Combine")


CLASSES = (RIGIDKIT_PT_material,)
