"""`obj.rigidkit.controller.path`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty

from ....exporter.controls.control import Control
from ....exporter.controls.path import PathControl, WagonControl
from ...callbacks import weakly
from ...units import decimal, scaled
from ..fields import field, length
from .fields import curve_field

_REPEATS = (
    ("AUTO", "Automatic", "Loop on a cyclic curve, and go back and forth on any other", 0),
    ("ONCE", "Once", "Go to the end, or once round a cyclic curve, and stay there", 1),
    ("LOOP", "Loop", "Go round and round. From the end of an open curve, jump to its start", 2),
    ("BACK_AND_FORTH", "Back and Forth", "Reverse at each end", 3),
)
_TURNINGS = (
    ("FIXED", "None", "Keep its rotation, as a lift does", 0),
    ("LEVEL", "Level", "Turn with the curve's bends but not with its slopes, as a gondola does", 1),
    ("FOLLOW", "Follow", "Turn and tilt with the curve, as a train does", 2),
)


def _is_another_path_body(group: Any, obj: Any) -> bool:
    from . import type_of  # which imports this module

    return bool(obj != group.id_data and type_of(obj) == "PATH")


class RigidKitPathSettings(bpy.types.PropertyGroup):
    curve: curve_field("To follow. The body starts at its nearest place, and keeps its offset")
    leader: field(
        PointerProperty,
        "Pulled By",
        "Be a wagon of this path body: take its curve and settings, and keep the distance from it",
        type=bpy.types.Object,
        poll=weakly(_is_another_path_body),
    )
    speed: field(
        FloatProperty,
        "Speed",
        "Along the curve. A negative speed sets off towards its first point",
        default=1.0,
        soft_min=-100.0,
        soft_max=100.0,
        unit="VELOCITY",
    )
    use_acceleration: field(
        BoolProperty, "Ease", "Start and stop gently, so that cargo stays in place", default=True
    )
    acceleration: field(
        FloatProperty,
        "Acceleration",
        "How quickly it gathers speed, and brakes",
        default=1.0,
        min=1e-3,
        max=1e9,
        unit="ACCELERATION",
    )
    repeat: field(EnumProperty, "Repeat", "What it does at the end of its run", items=_REPEATS)
    pause: field(
        FloatProperty,
        "Pause",
        "How long it waits before each run. In a loop it waits where it was placed",
        min=0.0,
        max=1e9,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
    )
    turning: field(EnumProperty, "Turning", "How it turns on its way", items=_TURNINGS)
    wheelbase: length(
        "Wheelbase",
        "Keep two points this far apart on the curve, as a wagon's axles are. It rounds corners",
        default=0.0,
        least=0.0,
    )


def read(group: Any, unit: float, name: Callable[[Any], str]) -> Control | None:
    if group.leader:
        return WagonControl(name(group.leader))
    repeat: Any = None if group.repeat in ("AUTO", "") else group.repeat.lower()
    turning: Any = group.turning.lower() or "fixed"  # an item from a later RigidKit reads as ""
    return PathControl(
        curve=name(group.curve) if group.curve else None,
        speed=scaled(group.speed, unit),
        acceleration=scaled(group.acceleration, unit) if group.use_acceleration else None,
        repeat=repeat,
        pause=decimal(group.pause),
        turning=turning,
        wheelbase=0.0 if turning == "fixed" else scaled(group.wheelbase, unit),
    )
