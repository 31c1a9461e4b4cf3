"""`obj.rigidkit.controller.wheel`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty

from ....exporter.controls.wheel import BARE_RADIUS, WheelControl
from ...callbacks import weakly
from ...units import scaled
from ..fields import field, length


def _is_other(group: Any, obj: Any) -> bool:
    return bool(obj != group.id_data)


class RigidKitWheelSettings(bpy.types.PropertyGroup):
    chassis: field(
        PointerProperty,
        "Chassis",
        "The vehicle that it carries. If empty, the body that it is parented to",
        type=bpy.types.Object,
        poll=weakly(_is_other),
    )
    steers: field(BoolProperty, "Steers", "Turn with the steering")
    drives: field(BoolProperty, "Drives", "Take a share of the torque", default=True)
    brakes: field(BoolProperty, "Brakes", "Take a share of the brake torque", default=True)
    use_radius: field(BoolProperty, "Use Radius", "Overrule the radius of the mesh")
    radius: length("Radius", "From the hub to the ground. Scale does not affect it", BARE_RADIUS)


def read(group: Any, unit: float, name: Callable[[Any], str]) -> WheelControl:
    return WheelControl(
        chassis=None if group.chassis is None else name(group.chassis),
        steers=group.steers,
        drives=group.drives,
        brakes=group.brakes,
        radius=scaled(group.radius, unit) if group.use_radius else None,
    )
