"""Blender's cloth in the editor: its section of the tab, and the preview of a clip.

panel, fields, relay   the section, and how it edits settings without outdating a bake
reel                   a clip as the game plays it; no bpy
actors                 what moves with the cloth, recorded so that it can keep step
show                   all of those against a clock; no bpy
session, keeper        one preview, and what drives and ends it
status                 the bar and words under the picture
operators              buttons and keys
"""

from typing import Any

import bpy

from . import fields, keeper, operators, panel

_CLASSES: tuple[Any, ...] = (*operators.CLASSES, *panel.CLASSES)


def register() -> None:
    fields.register()
    for each in _CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    operators.dismiss()
    keeper.unregister()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
    fields.unregister()
