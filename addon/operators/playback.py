"""Operators that choose between physics and animation, for objects and for collections."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import EnumProperty

from ..editing.access import assign
from ..settings.inherited import PLAYBACKS
from .base import SelectionOperator, described
from .scenes import OnCollection


class RIGIDKIT_OT_set_playback(SelectionOperator):
    bl_idname = "rigidkit.set_playback"
    bl_label = "Set Playback"

    playback: EnumProperty(name="Playback", items=PLAYBACKS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(PLAYBACKS, properties.playback, ".\nFor all selected objects")

    def change(self, context: Any, obj: Any) -> None:
        assign(obj, playback=self.playback)


class RIGIDKIT_OT_set_collection_playback(OnCollection):
    bl_idname = "rigidkit.set_collection_playback"
    bl_label = "Collection Playback"
    bl_description = "Whether the game simulates this collection's bodies, or plays them"

    playback: EnumProperty(name="Playback", items=PLAYBACKS)

    def execute(self, context: Any) -> set[Any]:
        assign(context.collection, playback=self.playback)
        return {"FINISHED"}


CLASSES = (RIGIDKIT_OT_set_playback, RIGIDKIT_OT_set_collection_playback)
