"""`obj.rigidkit.joint`: what RigidKit adds to a rigid body constraint."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
)

from ..callbacks import weakly
from .fields import amount, field

_TYPES = (
    ("AUTO", "From Constraint", "The type of Blender's constraint", 0),
    ("DISTANCE", "Distance", "A rod, a rope or a spring between two points", 1),
    ("CONE_TWIST", "Cone Twist", "A shoulder: Z stays in a cone, and twists about itself", 2),
    ("SUSPENSION", "Suspension", "Slides along Z on a spring, without turning", 3),
    ("WHEEL", "Wheel", "Spins about X, and may travel along Z and steer about it", 4),
    ("PATH", "Path", "Slides along a curve", 5),
)
_TURNINGS = (
    ("FOLLOW", "Follow", "Turn as the curve does, as a train would", 0),
    ("FIXED", "Fixed", "Do not turn, as a lift would", 1),
    ("FREE", "Free", "Swing freely, as on a zip line", 2),
)


def _is_curve(_: Any, obj: Any) -> bool:
    return bool(obj.type == "CURVE")


class RigidKitJointSettings(bpy.types.PropertyGroup):
    type: field(
        EnumProperty,
        "Joint",
        "A kind of joint that Blender lacks, for the game. Blender's playback keeps its own type",
        items=_TYPES,
    )
    to_world: field(
        BoolProperty, "To World", "Join the one object to the world. Blender ignores the constraint"
    )
    use_motor: field(BoolProperty, "Motor", "Drive the joint, or brake it at a speed of zero")
    motor_speed: field(
        FloatProperty, "Speed", "The speed that it drives at", default=1.0, unit="VELOCITY"
    )
    motor_force: amount("Force", "The most that the motor pushes with, in newtons", 1000.0)
    motor_spin: field(
        FloatProperty,
        "Spin",
        "The angle that it turns in a second, anticlockwise as seen from the tip of the axis",
        default=math.pi / 2,
        subtype="ANGLE",
        step=100,
    )
    motor_torque: amount("Torque", "The most that the motor turns with, in newton metres", 1000.0)
    use_break_force: field(BoolProperty, "Break Force", "Break at a force of its own")
    break_force: amount("Break Force", "Newtons, in place of Blender's threshold", 1000.0)
    use_break_torque: field(BoolProperty, "Break Torque", "Break at a torque of its own")
    break_torque: amount("Break Torque", "Newton metres, in place of Blender's threshold", 1000.0)
    swing: field(
        FloatVectorProperty,
        "Swing",
        "How far Z may lean, about X and about Y",
        size=2,
        default=(math.pi / 4, math.pi / 4),
        min=0.0,
        max=math.pi,
        subtype="XYZ",
        unit="ROTATION",
        step=100,
    )
    friction: amount("Friction", "The torque that it takes to turn it, in newton metres", 0.0)
    anchor: field(
        PointerProperty,
        "Anchor",
        "Marks the point on the second body. If empty, that is its origin",
        type=bpy.types.Object,
    )
    path: field(
        PointerProperty,
        "Path",
        "The curve to slide along, which moves with the first body",
        type=bpy.types.Object,
        poll=weakly(_is_curve),
    )
    turning: field(EnumProperty, "Turning", "How the body turns on its way", items=_TURNINGS)


CLASSES = (RigidKitJointSettings,)
