"""`scene.rigidkit.air`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy


class RigidKitAirSettings(bpy.types.PropertyGroup):
    pass


CLASSES = (RigidKitAirSettings,)
