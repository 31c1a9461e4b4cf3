"""The RigidKit tab in the 3D view's sidebar."""

import bpy

from . import export, joints, materials, objects, scenes

CLASSES = (*export.CLASSES, *objects.CLASSES, *joints.CLASSES, *materials.CLASSES, *scenes.CLASSES)
register, unregister = bpy.utils.register_classes_factory(CLASSES)
