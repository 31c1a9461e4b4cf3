"""`scene.rigidkit.air`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatVectorProperty

from ...engine import Air
from ..units import decimal, metres_per_unit, scaled_vector
from .fields import amount, field
from .stated import enabled

_FASTEST = 1e6  # beyond any wind, at any unit scale


class RigidKitAirSettings(bpy.types.PropertyGroup):
    enabled: field(BoolProperty, "Air", "Slow every body by its shape, and let the wind push it")
    density: amount("Density", "In kg/m³. At sea level it is 1.225", Air.density, precision=3)
    wind: field(
        FloatVectorProperty,
        "Wind",
        "The air's velocity, which is the same everywhere",
        subtype="VELOCITY",
        unit="VELOCITY",
        min=-_FASTEST,
        max=_FASTEST,
    )


def has_air(scene: Any) -> bool:
    return enabled(scene, "air") is not None


def read_air(scene: Any) -> Air | None:
    if not has_air(scene):
        return None
    group = scene.rigidkit.air
    return Air(decimal(group.density), scaled_vector(group.wind, metres_per_unit(scene)))


CLASSES = (RigidKitAirSettings,)
