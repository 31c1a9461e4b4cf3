"""`obj.rigidkit.controller.character`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

from ....engine.controllers.character.definition import STEEPEST
from ....exporter.controls.character import CharacterControl
from ...units import decimal, scaled, scaled_vector
from ..fields import amount, field, length, share
from .fields import forward_field, read_forward

_SHAPES = (
    ("CAPSULE", "Capsule", "Rolls smoothly over the edges of steps", 0),
    ("CYLINDER", "Cylinder", "Stands level to the very brink of a ledge", 1),
    ("SPHERE", "Sphere", "As wide as it is tall", 2),
)
_RULES = (
    ("STOP", "Stop", "Halt where it touches an obstacle", 0),
    ("DEFLECT", "Deflect", "Go along an obstacle, and keep its speed", 1),
    ("BOUNCE", "Bounce", "Rebound from an obstacle", 2),
)


def _measure(name: str, description: str, default: float, **more: Any) -> Any:
    return field(FloatProperty, name, description, default=default, min=0.0, **more)


class RigidKitCharacterSettings(bpy.types.PropertyGroup):
    shape: field(EnumProperty, "Shape", "Its collider, which is fitted upright", items=_SHAPES)
    target: field(
        FloatVectorProperty,
        "Start Walk",
        "The velocity that it walks at until a player or the game sets another, in the world",
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    speed: _measure("Speed", "How fast it walks when it is played", 4.0, unit="VELOCITY")
    acceleration: _measure(
        "Acceleration", "How fast it starts and stops. At zero it coasts", 30.0, unit="ACCELERATION"
    )
    air_control: share("Air Control", "The share of its acceleration that it has in the air", 0.3)
    use_turn: field(BoolProperty, "Face Its Way", "Turn to go ahead", default=True)
    turn_rate: _measure(
        "Turn Rate", "The most that it turns in a second", 4 * math.pi, subtype="ANGLE", step=100
    )
    forward: forward_field()
    rule: field(
        EnumProperty, "At Obstacles", "What it does at a wall", items=_RULES, default="DEFLECT"
    )
    absorption: share("Absorption", "The share of the speed into a wall that a bounce takes", 0.5)
    step_height: length("Step Height", "The highest step that it walks up or down", 0.3, least=0.0)
    slope_limit: _measure(
        "Slope Limit",
        "The steepest ground that it stands on",
        math.pi / 4,
        max=STEEPEST,
        subtype="ANGLE",
        step=100,
    )
    jump_height: length("Jump Height", "How high a jump takes its feet", 1.0, least=0.0)
    gravity_scale: amount(
        "Gravity", "Times the scene's. More makes a jump of the same height quicker", 1.0
    )
    push_force: amount("Push Force", "The most that it pushes a body with, in newtons", 500.0)


def read(group: Any, unit: float, name: Callable[[Any], str]) -> CharacterControl:
    shape: Any = (group.shape or "CAPSULE").lower()
    rule: Any = (group.rule or "DEFLECT").lower()
    return CharacterControl(
        shape=shape,
        gravity_scale=decimal(group.gravity_scale),
        target=scaled_vector(group.target, unit),
        speed=scaled(group.speed, unit),
        acceleration=scaled(group.acceleration, unit),
        air_control=decimal(group.air_control),
        forward=read_forward(group),
        turn_rate=decimal(group.turn_rate) if group.use_turn else 0.0,
        rule=rule,
        absorption=decimal(group.absorption),
        step_height=scaled(group.step_height, unit),
        slope_limit=min(decimal(group.slope_limit), STEEPEST),
        jump_height=scaled(group.jump_height, unit),
        push_force=decimal(group.push_force),
    )
