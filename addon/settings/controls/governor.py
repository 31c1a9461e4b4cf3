"""`obj.rigidkit.controller.governor`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
)

from ....engine.values import ORIGIN, flags
from ....exporter.controls.governor import GovernorControl
from ...callbacks import weakly
from ...units import decimal, scaled, scaled_vector
from ..fields import amount, field, length, share
from .fields import curve_field, forward_field, read_forward

_GOALS = (
    ("VELOCITY", "Velocity", "Keep one velocity, until a player or the game sets another", 0),
    ("PATROL", "Patrol", "Go round a closed curve, or there and back on an open one", 1),
    ("FOLLOW", "Follow", "Go after another object, and stop short of it", 2),
)
_FORMS = (
    ("PLAIN", "Plain", "Remove a share of the error. Friction and slopes leave it a bit slow", 0),
    ("ADAPTIVE", "Adaptive", "Also make up for what friction, slopes and gravity take away", 1),
    ("SERVO", "Servo", "Push with a force in proportion to the error, whatever the mass", 2),
)


def _is_other(group: Any, obj: Any) -> bool:
    return bool(obj != group.id_data)


class RigidKitGovernorSettings(bpy.types.PropertyGroup):
    goal: field(EnumProperty, "Goal", "What chooses its velocity", items=_GOALS)
    target: field(
        FloatVectorProperty,
        "Velocity",
        "The velocity that it drives to, along the world's axes",
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    curve: curve_field("The curve to patrol, from its nearest place")
    leader: field(
        PointerProperty,
        "Leader",
        "The object to go after. One that is no body marks a place",
        type=bpy.types.Object,
        poll=weakly(_is_other),
    )
    distance: length("Distance", "How far from the leader it stops", 2.0, least=0.0)
    speed: field(
        FloatProperty,
        "Speed",
        "How fast it patrols, follows, or goes when it is played",
        default=2.0,
        min=0.0,
        unit="VELOCITY",
    )
    form: field(EnumProperty, "Form", "How it pushes", items=_FORMS, default="ADAPTIVE")
    scale: share("Response", "The share of the error in velocity that it removes in 1/60 s", 0.2)
    gain: amount("Gain", "Newtons for each metre a second of error", 20.0)
    max_correction: amount(
        "Correction", "The most that it makes up for, in m/s². Gravity takes 9.81", 15.0
    )
    use_max_force: field(BoolProperty, "Force Limit", "Limit how hard it can push")
    max_force: amount("Force Limit", "The most that it pushes with, in newtons", 1000.0)
    axes: field(
        BoolVectorProperty,
        "Axes",
        "The world's axes that it drives along. Leave Z to gravity, or tick it to fly",
        default=(True, True, False),
        subtype="XYZ",
    )
    use_turn: field(
        BoolProperty, "Face Its Way", "Stay upright, and turn to go ahead", default=True
    )
    turn_rate: field(
        FloatProperty,
        "Turn Rate",
        "The most that it turns in a second",
        default=math.tau,
        min=0.0,
        subtype="ANGLE",
        step=100,
    )
    forward: forward_field()


def read(group: Any, unit: float, name: Callable[[Any], str]) -> GovernorControl:
    goal: Any = group.goal.lower() or "velocity"  # an item from a later version reads as ""
    form: Any = group.form.lower() or "adaptive"
    guide = {"patrol": group.curve, "follow": group.leader}.get(goal)
    return GovernorControl(
        goal=goal,
        target=scaled_vector(group.target, unit) if goal == "velocity" else ORIGIN,
        guide=None if guide is None else name(guide),
        distance=scaled(group.distance, unit),
        speed=scaled(group.speed, unit),
        form=form,
        scale=decimal(group.scale),
        gain=decimal(group.gain),
        max_correction=decimal(group.max_correction),
        max_force=decimal(group.max_force) if group.use_max_force else None,
        axes=flags("axes", list(group.axes)),
        turn_rate=decimal(group.turn_rate) if group.use_turn else 0.0,
        forward=read_forward(group),
    )
