"""The scene, simulated in the viewport.

grab, pinch          what the mouse does to a body, and to a soft one; no bpy
steering             what the keys do to a body, and `playables` to which; no bpy
playthrough, score   a world under that input, and its news and collectibles; no bpy
run, history, take   a playthrough that can go back, and its input, kept for a bake; no bpy
sights               what can be seen of it at one time; no bpy
player               a run on a thread, against the clock; no bpy
cast                 which object shows which body; no bpy
puppets              how Blender is made to draw it there, with bulk, bystanders and veil
bones                the same for a ragdoll's armature
doubles, figures     what no object can show, and `shading` how we draw it
session, keeper      one preview, and what drives and ends it
listening            what its operator holds of the window, as a clip's preview does too
the rest             keys, buttons and words
"""

from typing import Any

import bpy

from . import keeper, operators, panel
from .keeper import current, has_take, is_running, start, stop, take_of

__all__ = [
    "current",
    "has_take",
    "is_running",
    "register",
    "start",
    "stop",
    "take_of",
    "unregister",
]

_CLASSES: tuple[Any, ...] = (*operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    pointer: Any = bpy.props.PointerProperty  # the stubs say that it returns nothing
    manager: Any = bpy.types.WindowManager
    manager.rigidkit_preview = pointer(type=panel.RigidKitPreview)
    keeper.on_refresh[:] = [panel.refresh]


def unregister() -> None:
    operators.dismiss()
    keeper.unregister()
    manager: Any = bpy.types.WindowManager
    del manager.rigidkit_preview
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
