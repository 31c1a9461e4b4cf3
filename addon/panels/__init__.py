"""The RigidKit tab in the 3D view's sidebar."""

from . import export, joints, materials, objects, scenes

CLASSES = (*export.CLASSES, *objects.CLASSES, *joints.CLASSES, *materials.CLASSES, *scenes.CLASSES)
