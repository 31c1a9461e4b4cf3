"""From the three inputs to what each tyre should do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...maths import TINY, clamp, dot, unit
from ...values import Array
from .ground import Footing
from .records import BRAKE, STEERING, THROTTLE, Chassis, Tyres

# Throttle against the motion is a brake, down to this speed (m/s).
CRAWL = 0.5

# The limiter closes the gap to its speed in this time (s): quickly, yet stably in a long tick.
LIMITER_TIME = 0.1

# However wide the vehicle, an inner wheel stays this share of the turn's radius from its centre.
TIGHTEST = 0.1


@dataclass
class Demands:
    heading: Array  # (2, T): the cosine and sine of its steering angle
    speed: Array  # (T,) m/s: its vehicle's, forward over the ground
    drive: Array  # (T,) N, forward
    resistance: Array  # (T,) N against rolling either way: by the brake and the tyre itself


def ease_steering(chassis: Chassis, running: Array, tick: float) -> None:
    lacking = chassis.inputs[STEERING] - chassis.lock
    chassis.lock += clamp(lacking, chassis.steer_rate * tick) * running


def demands_of(tyres: Tyres, chassis: Chassis, footing: Footing) -> Demands:
    """`chassis` has a record for each tyre.

    Torque goes to the tyres by their loads, as through locking differentials and a brake balance.
    """
    speed = _summed(tyres, _shares(tyres, True) * dot(footing.velocity, footing.axes[:, 0]))
    throttle, rolling = chassis.inputs[THROTTLE], chassis.rolling * tyres.load
    driven = _shares(tyres, tyres.drives)
    along = speed * np.sign(throttle)
    opposed = along < -CRAWL
    pedal = np.abs(throttle)

    pull = driven * chassis.torque / tyres.radius
    limit = np.where(throttle < 0, chassis.speed_limits[1], chassis.speed_limits[0])
    holding = chassis.drag * speed * speed + _summed(tyres, rolling)
    limiter = np.maximum(holding + chassis.mass * (limit - along) / LIMITER_TIME, 0)
    full = _summed(tyres, pull)
    most = np.minimum(pedal * np.minimum(full, chassis.power / (np.abs(speed) + TINY)), limiter)
    pull *= np.where(opposed, pedal, most / (full + TINY))

    brake = np.maximum(chassis.inputs[BRAKE], pedal * opposed) * chassis.brake_torque
    resistance = rolling + brake * _shares(tyres, tyres.brakes) / tyres.radius + pull * opposed
    drive = np.copysign(pull, throttle) * ~opposed
    return Demands(_headings(tyres, chassis, speed), speed, drive, resistance)


def _headings(tyres: Tyres, chassis: Chassis, speed: Array) -> Array:
    """Ackermann's rule: all tyres roll about one centre. A path's curvature k costs k v²."""
    safe = chassis.cornering / (speed * speed + TINY) + chassis.understeer
    ahead, left = tyres.place * (chassis.lock * np.minimum(chassis.sharpest, safe))
    return unit(np.array([np.maximum(1 - left, TIGHTEST), ahead]))


def _shares(tyres: Tyres, chosen: Array | bool) -> Array:
    """(T,): each one's part of the load on its vehicle's `chosen` tyres. In the air, even parts."""
    load = (tyres.load + 1e-9) * chosen
    return load / (_summed(tyres, load) + TINY)


def _summed(tyres: Tyres, values: Array) -> Array:
    """(T,): the sum over the tyres of each one's vehicle."""
    return np.bincount(tyres.owner, values).take(tyres.owner)
