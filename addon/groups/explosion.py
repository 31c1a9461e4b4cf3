"""`obj.rigidkit.explosion`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy


class RigidKitExplosionSettings(bpy.types.PropertyGroup):
    pass


CLASSES = (RigidKitExplosionSettings,)
