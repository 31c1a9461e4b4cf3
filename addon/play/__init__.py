"""Play mode: a preview in which the keys steer one body, and the view follows it.

keys, chase, walls   what is held down, where the view goes, and what is in its way; no bpy
viewport             borrowing a 3D view, and giving it back
pilot                all of these, as a preview's session sees them
controls, hud        events in, and words out
operator             the button

What steering does to the world, and the score, are in `preview`, which keeps them by tick.
"""

import bpy

from . import operator, viewport


def register() -> None:
    bpy.utils.register_class(operator.RIGIDKIT_OT_play)


def unregister() -> None:
    viewport.unregister()
    bpy.utils.unregister_class(operator.RIGIDKIT_OT_play)
