"""`obj.rigidkit.controller.dummy`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ....exporter.controls.control import Control
from ....exporter.controls.dummy import AnimatedDummy, Dummy, HeldDummy
from ...units import decimal
from ..fields import field

_MOTIONS = (
    ("FREE", "Free", "Only its joints move it, as they do the cross of a universal joint", 0),
    ("HELD", "Held", "It stays where it is: a hook in the sky", 1),
    ("ANIMATED", "Animated", "It follows its keyframes, and pulls along what is joined to it", 2),
)
_CONTROLS = {"HELD": HeldDummy, "ANIMATED": AnimatedDummy}


class RigidKitDummySettings(bpy.types.PropertyGroup):
    motion: field(EnumProperty, "Motion", "What moves the dummy", items=_MOTIONS)
    use_mass: field(
        BoolProperty, "Own Mass", "Otherwise it has a tenth of the lightest body that it holds"
    )
    mass: field(
        FloatProperty,
        "Mass",
        "How hard it is to move. It still weighs nothing",
        default=1.0,
        min=1e-3,
        max=1e9,
        unit="MASS",
    )


def read(group: Any, unit: float, name: Callable[[Any], str]) -> Control | None:
    return _CONTROLS.get(group.motion, Dummy)(decimal(group.mass) if group.use_mass else None)
