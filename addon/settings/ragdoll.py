"""`obj.rigidkit.ragdoll`, on an armature, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty

from ...exporter.ragdoll.rig import BoneSettings, Limits, RagdollSettings
from ..units import decimal
from .fields import amount, field, share
from .stated import enabled

_LIMBS = (
    ("AUTO", "Auto", "Let its size and its skin decide", 0),
    ("OWN", "Own", "It starts a limb, with a body and a joint", 1),
    ("MERGED", "Merged", "It is a part of the limb above it", 2),
)
_JOINTS = (
    ("AUTO", "Auto", "Choose the joint and its limits by the limb's place in the body", 0),
    ("CONE", "Cone", "It swings within a cone, and twists, as a shoulder does", 1),
    ("HINGE", "Hinge", "It bends one way, as a knee does", 2),
    ("FIXED", "Fixed", "It keeps its start pose against the limb above it", 3),
)
_SKINS = (
    ("LIMBS", "On Limbs", "Export it in stiff parts, which fall with the limbs in any engine", 0),
    ("WHOLE", "Whole", "Export it as a skinned mesh, for a game that poses its bones", 1),
)
_LIMITS, _SETTINGS = Limits(), RagdollSettings()


def _angle(name: str, description: str, default: float, least: float = 0.0) -> Any:
    more = {"min": least, "max": math.pi, "subtype": "ANGLE", "step": 100}
    return field(FloatProperty, name, description, default=default, **more)


def _factor(name: str, description: str) -> Any:
    return field(FloatProperty, name, description, default=1.0, min=0.01, max=100, soft_max=4)


class RigidKitBoneSettings(bpy.types.PropertyGroup):
    """Its `name` is its bone's."""

    limb: field(EnumProperty, "Limb", "Whether the bone starts a limb", items=_LIMBS)
    thickness: _factor("Thickness", "Times the radius that was fitted to the skin")
    weight: _factor("Weight", "Times the share of the mass that its volume gives it")
    joint: field(EnumProperty, "Joint", "How it hangs from the limb above it", items=_JOINTS)
    swing: _angle("Swing", "Half of the cone's width, the way that it bends", _LIMITS.swing[0])
    sideways: _angle("Sideways", "Half of the cone's width, across that", _LIMITS.swing[1])
    twist: _angle("Twist", "How far it turns about itself, each way", _LIMITS.twist)
    bend_min: _angle("Bend Min", "The least bend, from the rest pose", _LIMITS.bend[0], -math.pi)
    bend_max: _angle("Max", "The greatest bend, from the rest pose", _LIMITS.bend[1], -math.pi)
    roll: _angle("Roll", "Turns the way that it bends about the limb", 0.0, -math.pi)


class RigidKitRagdollSettings(bpy.types.PropertyGroup):
    enabled: field(BoolProperty, "Ragdoll", "Simulate and export the armature as a ragdoll")
    use_mass: field(BoolProperty, "Mass", "State its mass. Otherwise it weighs as much as water")
    mass: field(
        FloatProperty, "Mass", "Of all limbs, in kilograms", default=70.0, min=0.001, max=1e9
    )
    stiffness: share(
        "Stiffness",
        "Friction in the joints. At 0 it is limp, and at 1 a limb can be held out level",
        _SETTINGS.stiffness,
    )
    friction: amount("Friction", "Of its limbs, against what they touch", _SETTINGS.friction)
    asleep: field(BoolProperty, "Start Asleep", "Hold the pose until something touches it")
    flip: field(BoolProperty, "Flip Front", "Tick this if its knees bend the wrong way")
    skin: field(EnumProperty, "Skin", "How its meshes are exported", items=_SKINS)
    bones: field(
        CollectionProperty,
        "Bones",
        "Those that have settings of their own",
        type=RigidKitBoneSettings,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    shown: field(StringProperty, "Bone", "The one whose settings the panel shows")


def group_of(obj: Any) -> Any:
    """The settings of an armature that is a ragdoll, or None."""
    return enabled(obj, "ragdoll") if obj is not None and obj.type == "ARMATURE" else None


def read(group: Any) -> RagdollSettings:
    return RagdollSettings(
        mass=decimal(group.mass) if group.use_mass else None,
        stiffness=decimal(group.stiffness),
        friction=decimal(group.friction),
        asleep=group.asleep,
        flip=group.flip,
        cuts_skin=group.skin != "WHOLE",
        bones=tuple(map(_read_bone, group.bones)) if group.is_property_set("bones") else (),
    )


def _read_bone(group: Any) -> BoneSettings:
    kind: Any = group.joint.lower() or "auto"  # an item from a later version reads as ""
    least, most = sorted((decimal(group.bend_min), decimal(group.bend_max)))
    swing = decimal(group.swing), decimal(group.sideways)
    limits = Limits(kind, swing, decimal(group.twist), (least, most), decimal(group.roll))
    return BoneSettings(
        group.name,
        is_limb={"OWN": True, "MERGED": False}.get(group.limb),
        limits=None if kind == "auto" else limits,
        thickness=decimal(group.thickness),
        weight=decimal(group.weight),
    )


CLASSES = (RigidKitBoneSettings, RigidKitRagdollSettings)
