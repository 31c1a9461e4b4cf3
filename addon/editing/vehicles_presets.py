"""Kinds of vehicle, stated so that they suit a rig of any size and mass. It needs no Blender.

A model behaves like the real thing if its accelerations are the same, so its speeds and its times
go with the square root of its size (Froude's law).
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import Body, Vehicle
from ...engine.controllers.vehicle.design import frame_of
from ...engine.mass import mass_properties
from ...engine.values import Array
from ...exporter.wires.outlines import outline_of

SILHOUETTE = 0.85  # the share of its width times its height that a vehicle shows the air
HIGHEST_FREQUENCY = 6.0  # Hz: ten ticks to a bounce, at the usual rate
BUMP, DROOP = 0.3, 0.45  # of the wheels' radius


@dataclass(frozen=True)
class Preset:
    length: float  # m: the size that the rest is stated for
    density: float  # kg/m³ of the box round the chassis
    ballast: float  # the centre of mass, from the hubs' height (0) to the collider's centre (1)
    acceleration: float  # m/s² from a stand
    power: float  # W/kg
    speed_limit: float | None  # m/s
    braking: float  # m/s² that the brakes could give, if the tires held
    steer_angle: float  # degrees
    steer_time: float  # s
    frequency: float  # Hz
    damping_ratio: float
    grip: float
    rolling_resistance: float
    drag_coefficient: float


PRESETS = {
    "CAR": Preset(
        length=4.3, density=135, ballast=0.35, acceleration=4.5, power=75, speed_limit=None,
        braking=12, steer_angle=35, steer_time=0.25, frequency=1.6, damping_ratio=0.5,
        grip=1.0, rolling_resistance=0.015, drag_coefficient=0.35,
    ),
    "SPORTS_CAR": Preset(
        length=4.4, density=165, ballast=0.25, acceleration=8, power=200, speed_limit=None,
        braking=15, steer_angle=32, steer_time=0.2, frequency=2.1, damping_ratio=0.6,
        grip=1.2, rolling_resistance=0.015, drag_coefficient=0.32,
    ),
    "TRUCK": Preset(
        length=7.5, density=150, ballast=0.35, acceleration=3, power=30, speed_limit=25,
        braking=8, steer_angle=40, steer_time=0.5, frequency=1.5, damping_ratio=0.5,
        grip=0.85, rolling_resistance=0.008, drag_coefficient=0.75,
    ),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Build:
    """What a preset needs to know of a rig."""

    size: Array  # (3,): the chassis' length, width and height
    volume: float  # of its colliders
    hubs: Array  # (3,): the wheels' middle, in the chassis' frame
    rise: Array  # (3,): from there, straight up to the height of the colliders' centre
    radius: float  # the wheels' mean

    @classmethod
    def of(cls, vehicle: Vehicle, chassis: Body) -> Build:
        """`vehicle` is on rays."""
        axes, solid = frame_of(vehicle), mass_properties(chassis.colliders)
        hubs = np.mean([tire.position for tire in vehicle.tires], axis=0)
        rise = max((solid.center - hubs) @ axes[:, 2], 0) * axes[:, 2]
        size = np.ptp(outline_of(chassis.colliders) @ axes, axis=(0, 1))
        radius = float(np.mean([tire.radius for tire in vehicle.tires]))
        return cls(size, solid.volume, hubs, rise, radius)

    def mass(self, preset: Preset) -> float:
        """A floor pan alone stands for a vehicle that is at least as tall as its wheels."""
        length, width, height = self.size.tolist()
        return _figure(preset.density * length * width * max(height, 2 * self.radius))

    def center_of_mass(self, preset: Preset) -> Array:
        """Low, where an engine and a frame are, and so that the wheels carry alike."""
        return np.asarray(self.hubs + preset.ballast * self.rise)

    def settings(self, preset: Preset, mass: float, unit: float) -> dict[str, float | bool]:
        """For the vehicle's property group, where `unit` is the metres in one of Blender's."""
        length, width, height = self.size.tolist()
        pace = math.sqrt(length / preset.length)
        scaled = {
            "torque": preset.acceleration * mass * self.radius,
            "brake_torque": preset.braking * mass * self.radius,
            "power": preset.power * pace * mass / 1000,
            "speed_limit": (preset.speed_limit or 25) * pace / unit,
            "reverse_speed": Vehicle.reverse_speed * pace / unit,
            "steer_time": preset.steer_time * pace,
            "frequency": min(preset.frequency / pace, HIGHEST_FREQUENCY),
            "bump": BUMP * self.radius / unit,
            "droop": DROOP * self.radius / unit,
            "frontal_area": SILHOUETTE * width * (height + self.radius / 2) / unit**2,
        }
        plain = ("damping_ratio", "grip", "rolling_resistance", "drag_coefficient")
        return {
            **{name: _figure(value) for name, value in scaled.items()},
            **{name: getattr(preset, name) for name in plain},
            "steer_angle": math.radians(preset.steer_angle),
            "use_power": True,
            "use_speed_limit": preset.speed_limit is not None,
            "use_cornering": False,
        }


def _figure(value: float) -> float:
    """Two digits, as one would type: more would only pretend."""
    return float(f"{value:.2g}")
