"""Which of Godot's classes stands for each body."""

from __future__ import annotations

from enum import Enum

from ....engine import Body, Character
from ...scene import Scene
from ..controllers import ray_tires


class Kind(Enum):
    """Each value is how OMI_physics_body asks the importer for that class."""

    STATIC = "static"  # StaticBody3D
    ANIMATABLE = "kinematic"  # AnimatableBody3D
    RIGID = "dynamic"  # RigidBody3D
    AREA = "trigger"  # Area3D
    CHARACTER = "character"  # CharacterBody3D
    VEHICLE = "vehicle"  # VehicleBody3D
    WHEEL = ""  # no body: what is seen of a VehicleWheel3D


def kinds_of(scene: Scene) -> list[Kind]:
    jointed = {end for joint in scene.joints for end in (joint.body, joint.base)}
    controlled: dict[object, Kind] = {
        each.body: Kind.CHARACTER for each in scene.controllers if isinstance(each, Character)
    }
    for vehicle, tire in ray_tires(scene):
        controlled[vehicle.body] = Kind.VEHICLE
        if tire.body not in jointed:
            controlled[tire.body] = Kind.WHEEL
    return [
        controlled.get(entry.name) or _kind(entry.body, entry.name in jointed)
        for entry in scene.bodies
    ]


def drifts(body: Body) -> bool:
    """It keeps its velocity, whatever it hits. Only a RigidBody3D moves by its velocity."""
    moves = any(body.velocity) or any(body.angular_velocity)
    return body.motion == "kinematic" and body.keyframes is None and moves


def release_time(body: Body) -> float | None:
    """When a body that starts on its keyframes is first left to physics."""
    keys = body.keyframes
    return keys.handovers[0] if keys and keys.handovers and body.motion == "kinematic" else None


def is_pushed(body: Body) -> bool:
    """By gravity and contacts, now or later."""
    return body.motion == "dynamic" or release_time(body) is not None


def _kind(body: Body, jointed: bool) -> Kind:
    """An Area3D neither falls nor takes a joint. A trigger that must is a body that carries one."""
    if is_pushed(body) or drifts(body):
        return Kind.RIGID
    if body.trigger and not jointed:
        return Kind.AREA
    return Kind.STATIC if body.motion == "static" else Kind.ANIMATABLE
