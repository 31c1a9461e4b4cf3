"""From the three inputs to what each tire should do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...maths import TINY, clamp, dot, unit
from ...values import Array
from .ground import Footing
from .records import BRAKE, STEERING, THROTTLE, Chassis, Tires

# Throttle against the motion is a brake, down to this speed (m/s).
CRAWL = 0.5

# The limiter closes the gap to its speed in this time (s): quickly, yet stably in a long tick.
LIMITER_TIME = 0.1

# A tire that carries less than this share of the vehicle hands its drive on to the others.
LIFTING = 0.04

# The steering that makes up for understeer is all taken back once a vehicle turns harder than it
# should by this share, as it does when a rear tire lets go.
OVERSTEER = 0.2

# However wide the vehicle, an inner wheel stays this share of the turn's radius from its centre.
TIGHTEST = 0.1


@dataclass
class Demands:
    heading: Array  # (2, T): the cosine and sine of its steering angle
    drive: Array  # (T,) N, forward
    resistance: Array  # (T,) N against rolling either way: by the brake and the tire itself


def ease_steering(chassis: Chassis, tick: float) -> None:
    lacking = chassis.inputs[STEERING] - chassis.lock
    chassis.lock += clamp(lacking, chassis.steer_rate * tick) * chassis.served


def demands_of(tires: Tires, chassis: Chassis, footing: Footing) -> Demands:
    """`chassis` has a record for each tire.

    The brakes are balanced by load, so all tires reach their grip together. The drive is shared
    evenly, as more on the outer tires would turn a vehicle into its bend.
    """
    loads = tires.load + 1e-9  # in the air, all count alike
    speed = _summed(tires, _shares(tires, loads) * dot(footing.velocity, footing.axes[:, 0]))
    throttle, rolling = chassis.inputs[THROTTLE], chassis.rolling * tires.load
    driven = _shares(tires, np.minimum(loads, LIFTING * _summed(tires, loads)) * tires.drives)
    along = speed * np.sign(throttle)
    opposed = along < -CRAWL
    pedal = np.abs(throttle)

    pull = driven * chassis.torque / tires.radius
    limit = np.where(throttle < 0, chassis.speed_limits[1], chassis.speed_limits[0])
    holding = chassis.drag * speed * speed + _summed(tires, rolling)
    limiter = np.maximum(holding + chassis.mass * (limit - along) / LIMITER_TIME, 0)
    full = _summed(tires, pull)
    most = np.minimum(pedal * np.minimum(full, chassis.power / (np.abs(speed) + TINY)), limiter)
    pull *= np.where(opposed, pedal, most / (full + TINY))

    brake = np.maximum(chassis.inputs[BRAKE], pedal * opposed) * chassis.brake_torque
    brake *= _shares(tires, loads * tires.brakes) / tires.radius
    drive = np.copysign(pull, throttle) * ~opposed
    heading = _headings(tires, chassis, speed, footing.yaw)
    return Demands(heading, drive, rolling + brake + pull * opposed)


def note_drift(tires: Tires, footing: Footing, vehicles: Chassis) -> None:
    """In the air a vehicle keeps the last, so that its speed does not leap as it jumps."""
    shares = _shares(tires, tires.load * (footing.ground >= 0))
    drift = np.array([_summed(tires, shares * each) for each in footing.ground_velocity])
    carried = _summed(tires, shares) > 0
    vehicles.drift[:, tires.owner[carried]] = drift[:, carried]


def _headings(tires: Tires, chassis: Chassis, speed: Array, yaw: Array) -> Array:
    """Ackermann's rule: all tires roll about one centre. A path's curvature k costs k v²."""
    excess = np.abs(speed * yaw) / (chassis.cornering + TINY) - 1
    slip = chassis.understeer * np.clip(1 - excess / OVERSTEER, 0, 1)
    safe = chassis.cornering / (speed * speed + TINY) + slip
    ahead, left = tires.place * (chassis.lock * np.minimum(chassis.sharpest, safe))
    return unit(np.array([np.maximum(1 - left, TIGHTEST), ahead]))


def _shares(tires: Tires, claims: Array) -> Array:
    """(T,): each one's part of all the `claims` of its vehicle's tires."""
    return claims / (_summed(tires, claims) + TINY)


def _summed(tires: Tires, values: Array) -> Array:
    """(T,): the sum over the tires of each one's vehicle."""
    return np.bincount(tires.owner, values).take(tires.owner)
