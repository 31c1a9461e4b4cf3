"""Simulations that are kept: as keyframes, or as the poses in which things settle.

bake, settle          each one's steps: read, simulate on any thread, write
filming, recording    a Scene at each frame, and which objects are to show that
things, easing,       what Settle drops and onto what, its way out of overlaps, and the fall
dropping
targets, hindrances   the objects to write to, and those that would not show it
surroundings,         from world poses to transform channels
channels, rotations
reduction, actions    keys: which are needed, writing them and clearing them
writing               a recording, onto the objects that can take it
bones                 a ragdoll's keys
rubble, morphing      new objects for pieces, and for soft bodies
making, meshes        adding those, and removing them
replacing             a bake that fails leaves the earlier one

`settings.bake` is what a bake stores, and `read.baked` how reading sees through it.
"""

from typing import Any

import bpy
from bpy.props import PointerProperty

from ..settings.fields import field
from . import operators, panel

_CLASSES = (*operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    owner: Any = bpy.types.WindowManager
    owner.rigidkit_bake = field(
        PointerProperty, "Bake", "Options of the next bake", type=panel.RigidKitBakeOptions
    )


def unregister() -> None:
    owner: Any = bpy.types.WindowManager
    del owner.rigidkit_bake
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
