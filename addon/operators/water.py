"""The operator that says whether bodies keep water out."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import EnumProperty

from ..settings.water import WATERTIGHT
from .base import SelectionOperator, described


class RIGIDKIT_OT_set_watertight(SelectionOperator):
    bl_idname = "rigidkit.set_watertight"
    bl_label = "Set Watertight"

    watertight: EnumProperty(name="Watertight", items=WATERTIGHT)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(WATERTIGHT, properties.watertight, ".\nFor all selected objects")

    def change(self, context: Any, obj: Any) -> None:
        obj.rigidkit.water.watertight = self.watertight
        obj.update_tag()


CLASSES = (RIGIDKIT_OT_set_watertight,)
