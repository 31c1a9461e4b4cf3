"""The RigidKit tab in the 3D view's sidebar."""

import bpy

from . import (
    browsing,
    colliders,
    controls,
    details,
    findings,
    fracture,
    joints,
    materials,
    objects,
    playback,
    ragdoll,
    scenes,
    soft,
    spot,
    top,
    water,
    winds,
)

_PARTS = (
    top,
    findings,
    objects,
    colliders,
    materials,
    details,
    playback,
    controls,
    joints,
    water,
    soft,
    ragdoll,
    fracture,
    scenes,
    winds,  # after the Scene section, which holds its Air
)
CLASSES = tuple(one for part in _PARTS for one in part.CLASSES)


def register() -> None:
    browsing.register()
    spot.register()
    for one in CLASSES:
        bpy.utils.register_class(one)


def unregister() -> None:
    for one in reversed(CLASSES):
        bpy.utils.unregister_class(one)
    spot.unregister()
    browsing.unregister()
