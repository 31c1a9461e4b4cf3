"""`obj.rigidkit.water`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

from ...exporter.assembly.roles import collection_role
from ...exporter.source import SourceObject
from ...exporter.surroundings.water_settings import DEFAULT_DEPTH, WaterSettings
from ..units import decimal, scaled, scaled_vector
from .fields import amount, field, length

WATERTIGHT = (
    ("AUTO", "Auto", "Watertight if it is hollow and would hold water as it stands", 0),
    ("YES", "Yes", "It floats as a boat does, by all that its convex hull encloses", 1),
    ("NO", "No", "Water gets in everywhere, and only its colliders displace any", 2),
)


class RigidKitWaterSettings(bpy.types.PropertyGroup):
    density: field(
        FloatProperty,
        "Density",
        "Kilograms per cubic metre: oil is about 900, water 1000 and lava 2700. What is lighter "
        "floats",
        default=WaterSettings.density,
        min=1e-3,
        max=1e9,
        step=1000,
        precision=0,
    )
    current: field(
        FloatVectorProperty, "Current", "How it flows, along its own axes", subtype="VELOCITY"
    )
    drag: amount("Drag", "How hard it brakes what moves in it: 1 is water, 20 is mud", 1.0)
    angular_drag: amount("Angular Drag", "How hard it brakes what turns in it: 1 is water", 1.0)
    use_depth: field(BoolProperty, "Own Depth", f"Otherwise it is {DEFAULT_DEPTH:g} metres deep")
    depth: length("Depth", "How far the water reaches under a mesh that is only its surface", 2.0)
    watertight: field(EnumProperty, "Watertight", "Whether it keeps water out", items=WATERTIGHT)


def read_water(game: Any, unit: float) -> WaterSettings | None:
    """From `obj.rigidkit`. None where nothing is set, so that an instancer's settings apply."""
    if not game.is_property_set("water"):
        return None
    group = game.water
    settings = WaterSettings(
        density=decimal(group.density),
        current=scaled_vector(group.current, unit),
        drag=decimal(group.drag),
        angular_drag=decimal(group.angular_drag),
        depth=scaled(group.depth, unit) if group.use_depth else None,
    )
    return None if settings == WaterSettings() else settings


def read_watertight(game: Any) -> bool | None:
    stated = game.water.watertight if game.is_property_set("water") else "AUTO"
    return {"YES": True, "NO": False}.get(stated)


def is_tide(item: SourceObject, obj: Any, layout: Any) -> bool:
    """Whether it is water that follows its keyframes, for which it needs no rigid body."""
    if not item.keyframed or item.rigid_body or item.game.control:
        return False
    roles = (collection_role(collection, {}) for collection in layout.collections_of(obj))
    return (item.game.role or next(filter(None, roles), None)) == "water"


CLASSES = (RigidKitWaterSettings,)
