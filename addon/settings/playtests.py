"""`scene.rigidkit.playtests`, and how they are read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty

from ...exporter.playtests.statement import USUAL_DRIFT, USUAL_REACH, USUAL_SECONDS, Playtest
from ..units import decimal, scaled
from .fields import field, length
from .stated import stated

KINDS = (
    ("STAYS", "Stays Put", "The body stays where it starts", 0),
    ("ENTERS", "Enters Trigger", "The body enters a trigger in time, with nobody playing", 1),
    ("WALKS", "Can Walk To", "The actor can walk from where it starts to a marker", 2),
)


class RigidKitPlaytest(bpy.types.PropertyGroup):
    enabled: field(BoolProperty, "Enabled", "Run it with every check", default=True)
    kind: field(EnumProperty, "Test", "What must be true of the body", items=KINDS)
    body: field(PointerProperty, "Body", "The object to test", type=bpy.types.Object)
    goal: field(PointerProperty, "Goal", "Where it must get to", type=bpy.types.Object)
    seconds: field(
        FloatProperty,
        "Time",
        "How long it must stay, or how soon it must arrive",
        default=USUAL_SECONDS,
        min=0.01,
        max=3600.0,
        soft_max=120.0,
        step=50,
        unit="TIME_ABSOLUTE",
    )
    use_time_limit: field(BoolProperty, "Time Limit", "Fail a walk that takes too long")
    drift: length("Within", "How far any point of the body may move", USUAL_DRIFT)
    reach: length("Within", "How near to the goal the actor's side must come", USUAL_REACH)


def stored_playtests(scene: Any) -> Any:
    return stated(scene, "playtests") or ()


def read_playtest(item: Any, unit: float, names: Mapping[Any, str]) -> Playtest:
    """A length that was never set is its default in metres, whatever the unit scale."""
    kind: Any = item.kind.lower() or "stays"  # an item from a later version reads as ""
    return Playtest(
        kind,
        names.get(item.body),
        None if kind == "stays" else names.get(item.goal),
        decimal(item.seconds) if kind != "walks" or item.use_time_limit else None,
        scaled(item.drift, unit) if item.is_property_set("drift") else USUAL_DRIFT,
        scaled(item.reach, unit) if item.is_property_set("reach") else USUAL_REACH,
    )


def read_playtests(scene: Any, unit: float, names: Mapping[Any, str]) -> tuple[Playtest, ...]:
    enabled = (item for item in stored_playtests(scene) if item.enabled)
    return tuple(read_playtest(item, unit, names) for item in enabled)


CLASSES = (RigidKitPlaytest,)
