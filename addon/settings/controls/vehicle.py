"""`obj.rigidkit.controller.vehicle`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import math
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ....exporter.controls.vehicle import VehicleControl
from ...units import decimal, scaled
from ..fields import amount, field, length, share
from .fields import forward_field, read_forward

WHEELS = (
    ("RAYS", "Rays", "Each wheel feels the ground with a ray: cheap, and steady at any speed", 0),
    (
        "JOINTS",
        "Joints",
        "Each wheel is a body on a joint, which rolls over things and hits them",
        1,
    ),
)
KILOWATT = 1000.0  # W

_CAR = VehicleControl()


def _measured(name: str, description: str, default: float, unit: str) -> Any:
    return field(FloatProperty, name, description, default=default, min=0.0, unit=unit)


def _input(name: str, description: str) -> Any:
    return field(FloatProperty, name, description, min=-1.0, max=1.0, subtype="FACTOR")


def _torque(name: str, wheels: str, default: float) -> Any:
    description = (
        f"Newton metres at all {wheels} wheels together. The force is this over the radius"
    )
    return amount(name, description, default, step=1000, precision=1)


class RigidKitVehicleSettings(bpy.types.PropertyGroup):
    wheels: field(EnumProperty, "Wheels", "How the wheels meet the ground", items=WHEELS)
    forward: forward_field()

    torque: _torque("Torque", "driven", _CAR.torque)
    use_power: field(BoolProperty, "Power Limit", "Let the drive weaken with speed", default=True)
    power: amount("Power Limit", "The most kilowatts at the wheels", 100.0, step=100, precision=1)
    use_speed_limit: field(BoolProperty, "Speed Limit", "Cut the drive out at some speed")
    speed_limit: _measured("Speed Limit", "Where the drive cuts out", 25.0, "VELOCITY")
    reverse_speed: _measured("Reverse", "The top speed backward", _CAR.reverse_speed, "VELOCITY")
    brake_torque: _torque("Brakes", "braked", _CAR.brake_torque)

    steer_angle: field(
        FloatProperty,
        "Lock",
        "How far the wheels steer at a crawl",
        default=_CAR.steer_angle,
        min=0.0,
        max=math.radians(85),
        subtype="ANGLE",
    )
    steer_time: _measured("Time", "From straight to full lock", _CAR.steer_time, "TIME_ABSOLUTE")
    use_cornering: field(
        BoolProperty, "Cornering", "Overrule the limit that keeps it from sliding and tipping"
    )
    cornering: _measured(
        "Cornering", "At speed, full lock turns no harder than this", 8.0, "ACCELERATION"
    )

    frequency: field(
        FloatProperty,
        "Frequency",
        "Bounces a second: 1.2 for a soft ride, 2.5 for a racing car",
        default=_CAR.frequency,
        min=0.1,
        max=100.0,
        soft_max=5.0,
    )
    damping_ratio: amount(
        "Damping", "At 0 it bounces on, and from 1 not at all", _CAR.damping_ratio, soft_max=2.0
    )
    bump: length("Travel Up", "How far a wheel may rise", _CAR.travel[1], least=0.0)
    droop: length("Travel Down", "How far a wheel may hang", -_CAR.travel[0], least=0.0)

    grip: amount("Grip", "The tires' friction on plain ground", _CAR.grip, soft_max=3.0)
    rolling_resistance: amount(
        "Rolling Resistance",
        "Cr, the force against rolling over the weight: 0.015 for a car, 0.008 for a truck",
        _CAR.rolling_resistance,
        step=0.1,
        precision=3,
    )
    drag_coefficient: amount(
        "Drag", "Cd: 0.29 to 0.4 for a sports car, 0.6 to 0.9 for a truck", _CAR.drag_coefficient
    )
    frontal_area: _measured("Frontal Area", "What the air meets", _CAR.frontal_area, "AREA")

    throttle: _input("Throttle", "With nobody at the keys. Below zero it reverses")
    brake: share("Brake", "With nobody at the keys", 0.0)
    steering: _input("Steering", "With nobody at the keys. Above zero it turns left")


def read(group: Any, unit: float, name: Callable[[Any], str]) -> VehicleControl:
    return VehicleControl(
        jointed=group.wheels == "JOINTS",
        front=read_forward(group),
        frequency=decimal(group.frequency),
        damping_ratio=decimal(group.damping_ratio),
        travel=(scaled(-group.droop, unit), scaled(group.bump, unit)),
        torque=decimal(group.torque),
        power=scaled(group.power, KILOWATT) if group.use_power else None,
        speed_limit=scaled(group.speed_limit, unit) if group.use_speed_limit else None,
        reverse_speed=scaled(group.reverse_speed, unit),
        brake_torque=decimal(group.brake_torque),
        steer_angle=decimal(group.steer_angle),
        steer_time=decimal(group.steer_time),
        cornering=scaled(group.cornering, unit) if group.use_cornering else None,
        grip=decimal(group.grip),
        rolling_resistance=decimal(group.rolling_resistance),
        drag_coefficient=decimal(group.drag_coefficient),
        frontal_area=scaled(group.frontal_area, unit * unit),
        throttle=decimal(group.throttle),
        brake=decimal(group.brake),
        steering=decimal(group.steering),
    )
