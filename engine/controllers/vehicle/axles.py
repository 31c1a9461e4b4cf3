"""Jointed tyres: the vehicle sets their joints' motors, and real contacts do the rest."""

from __future__ import annotations

import numpy as np

from ...joints.angles import arctangent
from ...joints.jointset import JointSet
from ...joints.rows import Part
from ...maths import dot, gather, rows_where
from ...values import Array
from .driver import Demands
from .ground import Footing
from .records import Chassis, JointTyres

# A driven wheel's rim may outrun the road by this share, and this many m/s: traction control.
SLIP = 0.1
SLIP_SPEED = 1.5

# The steering's servo: quicker (rad/s) than the eased input, and strong enough to turn the wheel
# against this many times the vehicle's weight at the rim.
STEER_SPEED = 20.0
STEER_STRENGTH = 50.0

_COORDINATES = np.array([[5], [3]], np.int64)  # a Wheel's steer and spin (joints/layout.py)


def find_motors(tyres: JointTyres, joints: JointSet) -> None:
    """Look up the rows of the joints and their motors, which change when joints come or go."""
    tyres.joint = np.array([handle._row for handle in tyres.handle], np.int64)
    rows = joints.rows
    motors = rows_where(rows.part == Part.MOTOR)
    table = np.full((6, len(joints) + 1), -1, np.int64)  # the last column answers for joint -1
    table[rows.coordinate.take(motors), rows.joint.take(motors)] = motors
    tyres.motors = table[_COORDINATES, tyres.joint]


def weigh(tyres: JointTyres, footing: Footing, joints: JointSet) -> None:
    """Take each tyre's load from what its joint carried."""
    carried = -dot(gather(joints.state.load[:3], tyres.joint), footing.axes[:, 2])
    tyres.load = np.maximum(carried + tyres.weight, 0)


def actuate(tyres: JointTyres, chassis: Chassis, demands: Demands, joints: JointSet) -> None:
    """A motor that is told to stand still is the brake, and the rolling resistance."""
    spare = np.abs(demands.drive) - demands.resistance
    rim = np.sign(demands.drive) * (np.abs(demands.speed) * (1 + SLIP) + SLIP_SPEED) * (spare > 0)
    spin = rim / tyres.radius * tyres.senses[1]
    torque = np.abs(spare) * tyres.radius
    _set(joints, tyres.motors[1], [0 * spin, spin, spin, -torque, torque])

    angle = arctangent(demands.heading[1], demands.heading[0]) * tyres.senses[0]
    haste, torque = np.full_like(angle, STEER_SPEED), STEER_STRENGTH * chassis.mass * tyres.radius
    _set(joints, tyres.motors[0], [angle, -haste, haste, -torque, torque])


def release(tyres: JointTyres, joints: JointSet) -> None:
    """Let the wheels roll freely. Their steering stays as it is."""
    _set(joints, tyres.motors[1], [np.zeros(len(tyres))] * 5)


def _set(joints: JointSet, motors: Array, terms: list[Array]) -> None:
    """`terms` are the first five of `Terms`."""
    present = motors >= 0
    joints.rows.terms[:5, motors[present]] = np.array(terms)[:, present]
