"""The operators that make ragdolls and edit their bones."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import StringProperty

from ..editing import ragdolls
from ..editing.bodies import Refused
from ..read.baked import is_baked
from ..settings.ragdoll import group_of
from .base import SelectionOperator


class _ArmatureOperator(SelectionOperator):
    def targets(self, objects: list[Any]) -> list[Any]:
        return list(filter(None, dict.fromkeys(map(ragdolls.armature_for, objects))))

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        objects = context.view_layer.objects
        if not any(map(ragdolls.armature_for, [objects.active, *objects.selected[:1]])):
            cls.poll_message_set("Select an armature, or a mesh that one bends")
        elif context.mode == "EDIT_ARMATURE":
            cls.poll_message_set("Leave Edit Mode first")
        else:
            return True
        return False


class RIGIDKIT_OT_make_ragdoll(_ArmatureOperator):
    bl_idname = "rigidkit.make_ragdoll"
    bl_label = "Make Ragdoll"
    bl_description = "Give the selected armatures limbs, joints and masses that fit their skins"
    bl_options = {"UNDO"}  # noqa: RUF012

    def change(self, context: Any, obj: Any) -> None:
        ragdolls.set_ragdoll(context.scene, obj, True)


class RIGIDKIT_OT_remove_ragdoll(_ArmatureOperator):
    bl_idname = "rigidkit.remove_ragdoll"
    bl_label = "Remove Ragdoll"
    bl_description = "Make the selected armatures plain ones again. Their settings are kept"

    def change(self, context: Any, obj: Any) -> None:
        if is_baked(obj):
            raise Refused("is baked. Use Clear Bake first")
        ragdolls.set_ragdoll(context.scene, obj, False)


class _BoneOperator(_ArmatureOperator):
    bone: StringProperty(name="Bone")

    def targets(self, objects: list[Any]) -> list[Any]:
        return list(filter(group_of, super().targets(objects)))[:1]


class RIGIDKIT_OT_edit_limb(_BoneOperator):
    bl_idname = "rigidkit.edit_limb"
    bl_label = "Edit"
    bl_description = "Give this bone settings of its own, starting from the fitted ones"

    def change(self, context: Any, obj: Any) -> None:
        ragdolls.edit_bone(context.scene, obj, self.bone)


class RIGIDKIT_OT_reset_limb(_BoneOperator):
    bl_idname = "rigidkit.reset_limb"
    bl_label = "Reset"
    bl_description = "Remove this bone's settings, and leave it to the fit"

    def change(self, context: Any, obj: Any) -> None:
        ragdolls.reset_bone(obj, self.bone)


CLASSES = (
    RIGIDKIT_OT_make_ragdoll,
    RIGIDKIT_OT_remove_ragdoll,
    RIGIDKIT_OT_edit_limb,
    RIGIDKIT_OT_reset_limb,
)
