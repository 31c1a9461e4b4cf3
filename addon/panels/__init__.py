"""The RigidKit tab in the 3D view's sidebar."""

import bpy

from . import browsing, colliders, details, findings, joints, materials, objects, scenes, top

_PARTS = (top, findings, objects, colliders, materials, details, joints, scenes)
CLASSES = tuple(one for part in _PARTS for one in part.CLASSES)
_register, _unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    browsing.register()
    _register()


def unregister() -> None:
    _unregister()
    browsing.unregister()
