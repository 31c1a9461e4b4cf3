"""`obj.rigidkit.body`: a rigid body for an object that is no mesh, which Blender gives none."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty

from ...exporter.source import RigidBody
from ..units import decimal
from .fields import amount, field, share
from .stated import stated

_TYPES = (
    ("NONE", "None", "It has no rigid body", 0),
    ("ACTIVE", "Active", "It is simulated", 1),
    ("PASSIVE", "Passive", "It stays where it is", 2),
)
_SHAPES = (
    ("SPHERE", "Sphere", "Of the empty's size, or with Bounds off, of the Radius", 0),
    ("BOX", "Box", "That of an empty which is displayed as a cube", 1),
    ("COMPOUND", "Parts", "Only the shapes of the parts under it", 2),
)
_LOST = "The share of its {} that a second takes away"


class RigidKitBodySettings(bpy.types.PropertyGroup):
    """Named as in Blender's own."""

    type: field(EnumProperty, "Rigid Body", "Blender has these only for meshes", items=_TYPES)
    collision_shape: field(EnumProperty, "Shape", "What it collides with", items=_SHAPES)
    mass: field(FloatProperty, "Mass", "Kilograms", default=1.0, min=1e-3, max=1e9)
    friction: amount("Friction", "Resistance while sliding", RigidBody.friction, soft_max=1.0)
    restitution: share("Bounciness", "The share of the speed that a bounce gives back", 0.0)
    linear_damping: share("Damping", _LOST.format("speed"), RigidBody.linear_damping)
    angular_damping: share("Spin Damping", _LOST.format("spin"), RigidBody.angular_damping)


CLASSES = (RigidKitBodySettings,)
NUMBERS = ("mass", "friction", "restitution", "linear_damping", "angular_damping")


def read_body(obj: Any) -> RigidBody | None:
    given = stated(obj, "body")
    if obj.type == "MESH" or given is None or given.type in ("NONE", ""):
        return None
    numbers: Any = {name: decimal(getattr(given, name)) for name in NUMBERS}
    shape: Any = given.collision_shape.lower() or "sphere"
    return RigidBody(active=given.type == "ACTIVE", shape=shape, **numbers)


def store_body(obj: Any, body: RigidBody) -> None:
    given = obj.rigidkit.body
    given.type, given.collision_shape = "ACTIVE" if body.active else "PASSIVE", body.shape.upper()
    for name in NUMBERS:
        setattr(given, name, getattr(body, name))
