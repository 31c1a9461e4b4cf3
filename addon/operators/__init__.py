"""The operators. They hold no logic: each calls what the commands and scripts call."""

import bpy

from ..editing import overrides
from . import (
    check,
    controls,
    export,
    fracture,
    objects,
    playback,
    properties,
    ragdoll,
    scenes,
    soft,
    vehicles,
    water,
    winds,
)

CLASSES = (
    *check.CLASSES,
    *controls.CLASSES,
    *export.CLASSES,
    *objects.CLASSES,
    *playback.CLASSES,
    *properties.CLASSES,
    *scenes.CLASSES,
    *water.CLASSES,
    *winds.CLASSES,
    *soft.CLASSES,
    *ragdoll.CLASSES,
    *fracture.CLASSES,
    *vehicles.CLASSES,
)


def register() -> None:
    for one in CLASSES:
        bpy.utils.register_class(one)
    bpy.types.TOPBAR_MT_file_export.append(export.draw_menu_entry)
    overrides.register()


def unregister() -> None:
    overrides.unregister()
    bpy.types.TOPBAR_MT_file_export.remove(export.draw_menu_entry)
    for one in reversed(CLASSES):
        bpy.utils.unregister_class(one)
