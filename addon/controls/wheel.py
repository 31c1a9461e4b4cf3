"""`obj.rigidkit.controller.wheel`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from typing import Any

import bpy

from ...exporter.controls.control import Control


class RigidKitWheelSettings(bpy.types.PropertyGroup):
    pass


def read(group: Any, unit: float, name: Callable[[Any], str]) -> Control | None:
    return None
