"""`obj.rigidkit.soft`: the object as a rope, a cloth or particles. `read/soft.py` reads it."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...exporter.soft.settings import SoftSettings
from ..callbacks import weakly
from .fields import amount, field, length, share
from .stated import stated

TYPES = (
    ("NONE", "None", "It keeps its shape", 0),
    ("ROPE", "Rope", "A rope along each spline of a curve, or each chain of edges", 1),
    ("CLOTH", "Cloth", "Cloth of its faces, which the game can simulate", 2),
    ("PARTICLES", "Particles", "A particle at each vertex, and a spring along each edge", 3),
)
OBJECT_TYPES = frozenset({"MESH", "CURVE"})

_HOLDS = (
    ("AUTO", "Automatic", "The body that it touches, else its parent, else the world", 0),
    ("WORLD", "World", "It stays where it is", 1),
    ("PARENT", "Parent", "The nearest body among its parents", 2),
    ("BODY", "Body", "A body of your choice, however far off", 3),
)
_ENDS = (*_HOLDS, ("FREE", "Free", "Nothing holds it", 4))
_LEAST = 1e-4  # the engine takes no zero for a limit, a mass or a stiffness


def _is_other(group: Any, obj: Any) -> bool:
    return bool(obj != group.id_data)


def _holder(description: str) -> Any:
    kind = bpy.types.Object
    return field(PointerProperty, "Body", description, type=kind, poll=weakly(_is_other))


def _positive(name: str, description: str, default: float, **more: Any) -> Any:
    return field(FloatProperty, name, description, default=default, min=_LEAST, max=1e9, **more)


class RigidKitSoftSettings(bpy.types.PropertyGroup):
    type: field(EnumProperty, "Soft Body", "What it is simulated as", items=TYPES)
    radius: length("Radius", "Of the rope, or of each particle", SoftSettings.radius)
    thickness: length("Thickness", "It keeps half of this from what it touches", 0.02)
    use_mass: field(BoolProperty, "Use Mass", "Choose its mass, which else goes by its size")
    mass: _positive("Mass", "Kilograms in all", 1.0)
    use_segments: field(BoolProperty, "Use Segments", "Choose how many links the rope has")
    segments: field(IntProperty, "Segments", "More bend more finely", default=24, min=1, max=2000)
    slack: amount("Slack", "The share by which it is longer than it is drawn", 0.0, soft_max=1.0)

    pin_group: field(StringProperty, "Pin Group", "The vertex group whose vertices are held")
    pin_to: field(EnumProperty, "Pin To", "What holds the pin group", items=_HOLDS)
    pin_body: _holder("What holds the pin group")
    start_to: field(EnumProperty, "Start", "What holds its first point", items=_ENDS)
    start_body: _holder("What holds its first point")
    end_to: field(EnumProperty, "End", "What holds its last point", items=_ENDS)
    end_body: _holder("What holds its last point")

    use_stiffness: field(BoolProperty, "Elastic", "Let it stretch")
    stiffness: _positive(
        "Stiffness", "The newtons that double its length; for cloth, to each metre of width", 1000.0
    )
    spring: _positive("Springs", "Newtons for each metre by which a spring is stretched", 100.0)
    use_max_stretch: field(BoolProperty, "Stretch Limit", "Stop its stretching at some length")
    max_stretch: _positive("Stretch Limit", "The share of its length that it may gain", 0.5)
    bend_stiffness: share("Bending", "How it resists being bent", SoftSettings.bend_stiffness)
    use_max_bend: field(BoolProperty, "Bend Limit", "Keep it from bending sharply")
    max_bend: field(
        FloatProperty,
        "Bend Limit",
        "The most that one link turns from the last",
        default=math.pi / 4,
        min=_LEAST,
        max=math.pi,
        subtype="ANGLE",
    )
    use_strength: field(BoolProperty, "Tears", "Let it tear")
    strength: _positive(
        "Strength", "The newtons that tear it; for cloth, to each metre of width", 1000.0
    )

    damping: amount("Damping", "How fast its motion dies down, in 1/s", SoftSettings.damping)
    drag: amount("Drag", "How air and water take hold of it", SoftSettings.drag)
    friction: amount("Friction", "It is multiplied by that of a body", SoftSettings.friction)
    gravity_scale: field(FloatProperty, "Gravity", "A factor on the scene's", default=1.0)


CLASSES = (RigidKitSoftSettings,)


def group_of(obj: Any) -> Any:
    """Its settings if it is a soft body, or else None."""
    group = stated(obj, "soft") if obj is not None and obj.type in OBJECT_TYPES else None
    return group if group and group.type not in ("NONE", "") else None


def has_round_bevel(obj: Any) -> bool:
    """Then Blender has a setting for a rope's radius already."""
    return bool(obj.type == "CURVE" and obj.data.bevel_mode == "ROUND" and obj.data.bevel_depth > 0)
