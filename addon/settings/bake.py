"""What a bake replaced on an object, as `obj.rigidkit.bake`: reading and Clear Bake go by it.

The group is set only while it is baked.
"""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .fields import field

TAG = "rigidkit_baked"  # the custom property that marks an action or an object that a bake made
FIRST_SLOT = -1  # for a bake from before Blender 4.4, whose actions gain one slot on loading


class RigidKitBake(bpy.types.PropertyGroup):
    action: field(PointerProperty, "Action", "The action before the bake", type=bpy.types.Action)
    slot: field(IntProperty, "Slot", "The handle of its slot", default=FIRST_SLOT)
    animated: field(BoolProperty, "Animated", "The rigid body's flag before the bake")
    active: field(BoolProperty, "Active", "Set only where the bake made the rigid body Passive")
    location: field(FloatVectorProperty, "Location", "The location before the bake")
    rotation_mode: field(StringProperty, "Mode", "The rotation mode before the bake", default="XYZ")
    rotation: field(FloatVectorProperty, "Rotation", "That mode's three or four values", size=4)
    scale: field(FloatVectorProperty, "Scale", "Set only where the bake keys the scale")
    hidden: field(BoolVectorProperty, "Hidden", "By the bake: in viewports, and in renders", size=2)
    bones: field(StringProperty, "Bones", "A ragdoll's keyed channels before the bake, as JSON")
    parent_inverse: field(
        FloatVectorProperty, "Parent Inverse", "By rows. Set only where the bake keys it", size=16
    )


CLASSES = (RigidKitBake,)
