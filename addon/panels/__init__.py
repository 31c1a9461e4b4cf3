"""The RigidKit tab in the 3D view's sidebar."""

from . import export, objects, scenes

CLASSES = (*export.CLASSES, *objects.CLASSES, *scenes.CLASSES)
