"""The operators that switch on the air, an explosion and a field's loop."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty

from ..editing.access import SOLIDS, assign, is_editable
from ..read.fields import has_field
from ..settings.explosion import set_explodes
from ..units import metres_per_unit
from .base import SelectionOperator


class RIGIDKIT_OT_set_air(bpy.types.Operator):
    bl_idname = "rigidkit.set_air"
    bl_label = "Set Air"
    bl_description = "Slow every body by its shape, and let the wind push it"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    enabled: BoolProperty(name="Air", default=True)

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_editable(context.scene)

    def execute(self, context: Any) -> set[Any]:
        context.scene.rigidkit.air.enabled = self.enabled
        context.scene.update_tag()
        return {"FINISHED"}


class RIGIDKIT_OT_set_explosion(SelectionOperator):
    bl_idname = "rigidkit.set_explosion"
    bl_label = "Set Explosion"
    bl_description = "Throw and break what is around its origin.\nFor all selected objects"

    enabled: BoolProperty(name="Explosion", default=True)

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SOLIDS]

    def change(self, context: Any, obj: Any) -> None:
        set_explodes(obj, self.enabled, metres_per_unit(context.scene))


class RIGIDKIT_OT_set_field_loop(SelectionOperator):
    bl_idname = "rigidkit.set_field_loop"
    bl_label = "Loop Field"
    bl_description = "Start its keyed motion and strength again after the scene's last frame"

    enabled: BoolProperty(name="Loop", default=True)

    def targets(self, objects: list[Any]) -> list[Any]:
        return list(filter(has_field, objects))

    def change(self, context: Any, obj: Any) -> None:
        assign(obj, loop=self.enabled)


CLASSES = (RIGIDKIT_OT_set_air, RIGIDKIT_OT_set_explosion, RIGIDKIT_OT_set_field_loop)
