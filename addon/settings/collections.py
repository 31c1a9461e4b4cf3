"""`collection.rigidkit`: what its objects inherit."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import EnumProperty

from .fields import field
from .inherited import ROLES, playback_field


class RigidKitCollectionSettings(bpy.types.PropertyGroup):
    role: field(
        EnumProperty,
        "Role",
        "The role of the objects in this collection and in those inside it",
        items=(("AUTO", "From Name", "Terrain, Props, Actors and so on give roles", 0), *ROLES),
    )
    playback: playback_field()
