"""The operators. They hold no logic: each calls what the commands and scripts call."""

import bpy

from . import export, objects, properties, scenes

CLASSES = (*export.CLASSES, *objects.CLASSES, *properties.CLASSES, *scenes.CLASSES)
_register, _unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    _register()
    bpy.types.TOPBAR_MT_file_export.append(export.draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(export.draw_menu_entry)
    _unregister()
