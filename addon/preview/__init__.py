"""The scene, simulated in the viewport.

run, history, grab   the world, its past and the hand that pulls at it; no bpy
player               a run on a thread, against the clock; no bpy
cast, puppets        which object shows which body, and how Blender is made to draw it there
session, keeper      one preview, and what drives and ends it
the rest             keys, buttons and words
"""

from typing import Any

import bpy

from . import keeper, operators, panel
from .keeper import current, is_running, start, stop

__all__ = ["current", "is_running", "register", "start", "stop", "unregister"]

_register, _unregister = bpy.utils.register_classes_factory((*operators.CLASSES, *panel.CLASSES))


def register() -> None:
    _register()
    manager: Any = bpy.types.WindowManager
    manager.rigidkit_preview = bpy.props.PointerProperty(type=panel.RigidKitPreview)
    keeper.on_refresh[:] = [panel.refresh]


def unregister() -> None:
    operators.dismiss()
    keeper.unregister()
    manager: Any = bpy.types.WindowManager
    del manager.rigidkit_preview
    _unregister()
