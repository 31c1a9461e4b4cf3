"""The properties that several kinds of controller declare."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.props import EnumProperty, PointerProperty

from ....engine.values import Vector
from ...callbacks import weakly
from ..fields import field

_FRONTS = (
    ("NEG_Y", "-Y", "Its front is along its own -Y, as is usual in Blender", 0),
    ("POS_Y", "+Y", "Its front is along its own Y", 1),
    ("NEG_X", "-X", "Its front is along its own -X", 2),
    ("POS_X", "+X", "Its front is along its own X", 3),
    ("NEG_Z", "-Z", "Its front is along its own -Z", 4),
    ("POS_Z", "+Z", "Its front is along its own Z, as in many imported models", 5),
)


def forward_field() -> Any:
    return field(EnumProperty, "Front", "The object's axis that points ahead", items=_FRONTS)


def read_forward(group: Any) -> Vector:
    """The group's `forward`, in the object's coordinates."""
    sign, axis = (group.forward or "NEG_Y").split("_")
    x, y, z = ((1.0 if sign == "POS" else -1.0) if each == axis else 0.0 for each in "XYZ")
    return x, y, z


def curve_field(description: str) -> Any:
    """A group must call it `curve`, for the reader to find it."""
    return field(
        PointerProperty, "Curve", description, type=bpy.types.Object, poll=weakly(_is_curve)
    )


def _is_curve(_: Any, obj: Any) -> bool:
    return bool(obj.type == "CURVE")
