"""Operators on the game properties of the selected objects."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import EnumProperty, StringProperty

from ..editing import properties
from ..editing.access import chosen
from ..read.text import UniqueNames, name_of
from .base import SelectionOperator

TYPES = (
    ("BOOL", "Boolean", "True or false"),
    ("INT", "Integer", "A whole number"),
    ("FLOAT", "Float", "A number with a fraction"),
    ("STRING", "String", "Text"),
    ("TIMER", "Timer", "A float that counts seconds as the game runs"),
)


class _OnProperty(SelectionOperator):
    name: StringProperty(name="Name", options={"HIDDEN", "SKIP_SAVE"})

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if self.name in obj]


def _refuses(operator: Any, name: str) -> bool:
    if fault := properties.fault_in(name):
        operator.report({"ERROR"}, fault)
    return bool(fault)


class RIGIDKIT_OT_add_property(SelectionOperator):
    bl_idname = "rigidkit.add_property"
    bl_label = "Add Game Property"
    bl_description = "Give all selected objects a value that the game can read"
    bl_property = "name"

    name: StringProperty(name="Name", default="property", options={"SKIP_SAVE"})
    type: EnumProperty(name="Type", items=TYPES, default="FLOAT")

    def targets(self, objects: list[Any]) -> list[Any]:
        return objects

    def change(self, context: Any, obj: Any) -> None:
        properties.add(obj, self.name, self.type)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.name = UniqueNames(properties.game_properties(chosen(context)[0])).take(self.name)
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="Add"))

    def execute(self, context: Any) -> set[Any]:
        return {"CANCELLED"} if _refuses(self, self.name) else super().execute(context)


class RIGIDKIT_OT_rename_property(_OnProperty):
    bl_idname = "rigidkit.rename_property"
    bl_label = "Rename Game Property"
    bl_description = "Rename this property on all selected objects that have it"
    bl_property = "new_name"

    new_name: StringProperty(name="Name", options={"SKIP_SAVE"})

    def change(self, context: Any, obj: Any) -> None:
        properties.rename(obj, self.name, self.new_name)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.new_name = self.name
        return set(context.window_manager.invoke_props_dialog(self, confirm_text="Rename"))

    def execute(self, context: Any) -> set[Any]:
        return {"CANCELLED"} if _refuses(self, self.new_name) else super().execute(context)


class RIGIDKIT_OT_retype_property(_OnProperty):
    bl_idname = "rigidkit.retype_property"
    bl_label = "Property Type"
    bl_description = "Convert this property on all selected objects that have it"

    type: EnumProperty(name="Type", items=TYPES)

    def change(self, context: Any, obj: Any) -> None:
        if not properties.retype(obj, self.name, self.type):
            became = f"'{self.name}' of {name_of(obj)} became {obj[self.name]!r}"
            self.report({"WARNING"}, f"{became}, as the new type cannot hold its value.")


class RIGIDKIT_OT_remove_property(_OnProperty):
    bl_idname = "rigidkit.remove_property"
    bl_label = "Remove Game Property"
    bl_description = "Remove this property from all selected objects"

    def change(self, context: Any, obj: Any) -> None:
        properties.remove(obj, self.name)


CLASSES = (
    RIGIDKIT_OT_add_property,
    RIGIDKIT_OT_rename_property,
    RIGIDKIT_OT_retype_property,
    RIGIDKIT_OT_remove_property,
)
