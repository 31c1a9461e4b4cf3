"""What a vehicle can do on level ground of the default material, in closed form.

`mass` is the whole vehicle's, in kg, and `gravity` is in m/s².
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from .definition import Tire, Vehicle

AIR_DENSITY = 1.225  # kg/m³: the standard atmosphere at sea level


def drag_factor(vehicle: Vehicle) -> float:
    """kg/m: the air's force over the square of the speed."""
    return AIR_DENSITY * vehicle.drag_coefficient * vehicle.frontal_area / 2


def power_at(vehicle: Vehicle, mass: float, speed: float, gravity: float = 9.81) -> float:
    """W: what it takes to hold `speed` against the air and rolling resistance."""
    rolling = vehicle.rolling_resistance * mass * gravity
    return (drag_factor(vehicle) * speed * speed + rolling) * speed


def top_speed(vehicle: Vehicle, mass: float, gravity: float = 9.81) -> float:
    """m/s: the least that its torque, grip, power and limiter allow. Infinite if none binds."""
    weight, drag = mass * gravity, drag_factor(vehicle)
    driven = [tire for tire in vehicle.tires if tire.drives]
    rolling = vehicle.rolling_resistance * weight
    spare = _force(vehicle, driven, vehicle.torque, weight) - rolling
    if spare <= 0 or vehicle.power == 0:
        return 0.0
    speeds = [math.sqrt(spare / drag) if drag else math.inf]
    if vehicle.speed_limit is not None:
        speeds.append(vehicle.speed_limit)
    if vehicle.power is not None:
        speeds.append(_speed_for(vehicle.power, drag, rolling))
    return min(speeds)


def stopping_distance(vehicle: Vehicle, mass: float, speed: float, gravity: float = 9.81) -> float:
    """m, from `speed` with the brakes full on. Infinite if nothing stops it.

    With a steady force F and the air's c v², it is m / 2c x ln(1 + c v² / F).
    """
    weight, drag = mass * gravity, drag_factor(vehicle)
    braked = [tire for tire in vehicle.tires if tire.brakes]
    force = _force(vehicle, braked, vehicle.brake_torque, weight)
    force = min(force + vehicle.rolling_resistance * weight, vehicle.grip * weight)
    if not force:
        return math.inf if speed else 0.0
    if not drag:
        return mass * speed * speed / (2 * force)
    return mass / (2 * drag) * math.log1p(drag * speed * speed / force)


def _force(vehicle: Vehicle, tires: Sequence[Tire], torque: float, weight: float) -> float:
    """N: what `torque` gives on those `tires`, if all of the vehicle's carry alike."""
    if not tires:
        return 0.0
    asked = sum(torque / len(tires) / tire.radius for tire in tires)
    return min(asked, vehicle.grip * weight * len(tires) / len(vehicle.tires))


def _speed_for(power: float, drag: float, rolling: float) -> float:
    """The root of drag v³ + rolling v = power, by the hyperbolic form of Cardano's formula."""
    if not drag:
        return power / rolling if rolling else math.inf
    if not rolling:
        return math.cbrt(power / drag)
    scale = 2 * math.sqrt(rolling / (3 * drag))
    return scale * math.sinh(math.asinh(3 * power / (rolling * scale)) / 3)
