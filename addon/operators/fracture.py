"""The operator that makes bodies breakable."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import BoolProperty

from ..units import metres_per_unit
from .base import SelectionOperator


class RIGIDKIT_OT_set_breakable(SelectionOperator):
    bl_idname = "rigidkit.set_breakable"
    bl_label = "Breakable"
    bl_description = "Whether it breaks into pieces at a hard impact.\nFor all selected objects"

    breakable: BoolProperty(name="Breakable", default=True)

    def change(self, context: Any, obj: Any) -> None:
        group = obj.rigidkit.fracture
        group.enabled = self.breakable
        if not group.is_property_set("scatter"):  # whose default is meant in metres
            group.scatter /= metres_per_unit(context.scene)
        obj.update_tag()


CLASSES = (RIGIDKIT_OT_set_breakable,)
