"""The operators that make soft bodies, and pin them."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...exporter.wording import counted
from ..editing.access import SURFACES
from ..editing.soft import pin_selected, set_soft_type
from ..settings.soft import TYPES, group_of
from ..units import metres_per_unit
from .base import SelectionOperator, described


class RIGIDKIT_OT_set_soft_body(SelectionOperator):
    bl_idname = "rigidkit.set_soft_body"
    bl_label = "Set Soft Body"

    type: EnumProperty(name="Soft Body", items=TYPES)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(TYPES, properties.type, ".\nFor all selected objects")

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SURFACES]

    def change(self, context: Any, obj: Any) -> None:
        set_soft_type(obj, self.type, metres_per_unit(context.scene))


class RIGIDKIT_OT_pin_vertices(bpy.types.Operator):
    bl_idname = "rigidkit.pin_vertices"
    bl_label = "Pin Vertices"
    bl_description = "Put the selected vertices in the pin group, or take them out of it"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    pinned: BoolProperty(name="Pinned", default=True)

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a soft body's vertices in Edit Mode")
        return bool(context.mode == "EDIT_MESH" and group_of(context.edit_object))

    def execute(self, context: Any) -> set[Any]:
        count = pin_selected(context.edit_object, pinned=self.pinned)
        done = "Pinned" if self.pinned else "Unpinned"
        self.report({"INFO"}, f"{done} {counted(count, 'vertex', 'vertices')}.")
        return {"FINISHED"}


CLASSES = (RIGIDKIT_OT_set_soft_body, RIGIDKIT_OT_pin_vertices)
