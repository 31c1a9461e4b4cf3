"""The operator that chooses the kind of controller."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import EnumProperty

from ..settings.controls import TYPES, set_type
from ..units import metres_per_unit
from .base import SelectionOperator, described


class RIGIDKIT_OT_set_controller(SelectionOperator):
    bl_idname = "rigidkit.set_controller"
    bl_label = "Set Controller"

    type: EnumProperty(name="Controller", items=TYPES)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(TYPES, properties.type, ".\nFor all selected objects")

    def change(self, context: Any, obj: Any) -> None:
        set_type(obj, self.type, metres_per_unit(context.scene))


CLASSES = (RIGIDKIT_OT_set_controller,)
