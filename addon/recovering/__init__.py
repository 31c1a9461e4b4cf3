"""Recover: an old game's settings, stored as today's. `addon.legacy` says what they are.

watch      whether the open file is such a game, and what saving has done to it
storing    values of the Source, as Blender's and RigidKit's settings
objects    one object, with its joints
recovery   the whole file
remarks    what could not be stored as it was
operator   the button
notice     the box at the top of the tab, and the sign in the 3D view's header
"""

import bpy

from . import notice, operator, watch

_CLASSES = (*operator.CLASSES, *notice.CLASSES)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.VIEW3D_MT_editor_menus.append(notice.draw_sign)
    watch.register()


def unregister() -> None:
    watch.unregister()
    bpy.types.VIEW3D_MT_editor_menus.remove(notice.draw_sign)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
