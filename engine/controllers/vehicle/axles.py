"""Jointed tires: the vehicle sets their joints' motors, and real contacts do the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...collision.pieces import pieces_of
from ...joints.angles import arctangent
from ...joints.jointset import JointSet
from ...joints.rows import Part
from ...maths import (
    clamp,
    compose,
    cross,
    dot,
    gather,
    matrix_of,
    quaternion_of,
    rotate,
    rows_where,
    unit,
    unrotate,
)
from ...table import put
from ...values import Array
from .driver import Demands
from .ground import Footing
from .records import Chassis, JointTires

if TYPE_CHECKING:
    from ...simulation import Simulation

# Traction control and anti-lock brakes: a rim may be faster or slower than the road by this share,
# and by what this acceleration (m/s²) adds in a tick. That is its full grip, and it still steers.
SLIP = 0.04
SLIP_ACCELERATION = 25.0

# The steering's servo: quicker (rad/s) than the eased input, and strong enough to turn the wheel
# against the force at its rim that would give the vehicle this acceleration (m/s²).
STEER_SPEED = 20.0
STEER_STRENGTH = 50.0

# A wheel that spins by more than this (rad) in a tick is trued. Wobble grows from about 1.3 on.
FAST_TURN = 0.8

_COORDINATES = np.array([[5], [3]], np.int64)  # a Wheel's steer and spin (joints/layout.py)


def find_motors(tires: JointTires, joints: JointSet) -> None:
    """Look up the rows of the joints and their motors, which change when joints come or go."""
    tires.joint = np.array([handle._row for handle in tires.handle], np.int64)
    rows = joints.rows
    motors = rows_where(rows.part == Part.MOTOR)
    table = np.full((6, len(joints) + 1), -1, np.int64)  # the last column answers for joint -1
    table[rows.coordinate.take(motors), rows.joint.take(motors)] = motors
    tires.motors = table[_COORDINATES, tires.joint]


def weigh(tires: JointTires, footing: Footing, joints: JointSet) -> None:
    """Take each tire's load from what its joint carried."""
    carried = -dot(gather(joints.state.load[:3], tires.joint), footing.axes[:, 2])
    tires.load = np.maximum(carried + tires.weight, 0)


def steer(tires: JointTires, chassis: Chassis, demands: Demands, joints: JointSet) -> None:
    angle = arctangent(demands.heading[1], demands.heading[0]) * tires.senses[0]
    haste, torque = np.full_like(angle, STEER_SPEED), STEER_STRENGTH * chassis.mass * tires.radius
    _set(joints, tires.motors[0], [angle, -haste, haste, -torque, torque])


def turn(
    tires: JointTires, footing: Footing, demands: Demands, joints: JointSet, tick: float
) -> None:
    """One motor is drive, brake and rolling resistance. It aims a little off the road's speed."""
    ahead, aside, _ = unrotate(footing.axes, footing.velocity)
    road = ahead * demands.heading[0] + aside * demands.heading[1]
    slip = SLIP * np.abs(road) + SLIP_ACCELERATION * tick
    spare = np.abs(demands.drive) - demands.resistance
    lead = np.where(spare > 0, np.copysign(slip, demands.drive), -clamp(road, slip))
    spin, torque = (road + lead) / tires.radius * tires.senses[1], np.abs(spare) * tires.radius
    # It pushes one way only, unless it holds the wheel still.
    way = lead * tires.senses[1] * (spin != 0)
    _set(joints, tires.motors[1], [0 * spin, spin, spin, -torque * (way <= 0), torque * (way >= 0)])


def true_up(tires: JointTires, simulation: Simulation) -> None:
    """Set fast wheels square on their axles again, and their spin along them.

    A joint is measured once in a tick, which is too seldom for a wheel that makes a good part of a
    turn in it: the least wobble would grow until the wheel tore off.
    """
    bodies, joints = simulation.bodies, simulation.joints
    held = rows_where(holding(tires, joints))
    wheel = joints.ends[0].take(tires.joint.take(held))
    turn = gather(bodies.spin, wheel) * simulation.tick_length
    fast = held[(dot(turn, turn) > FAST_TURN * FAST_TURN) & bodies.awake.take(wheel)]
    if not len(fast):
        return
    frames, servo = joints.frames.take(tires.joint.take(fast)), tires.motors[0].take(fast)
    (wheel, base), axes = frames.ends, frames.poses(bodies).frame
    angle = joints.rows.terms[0].take(servo) * (servo >= 0)
    axle = rotate(matrix_of(quaternion_of(axes[:, 2, 1] * angle)), axes[:, 0, 1])
    mended = compose(quaternion_of(cross(axes[:, 0, 0], axle)), gather(bodies.rotation, wheel))
    bodies.place(wheel, bodies.origins(wheel), unit(mended))
    carried = gather(bodies.spin, base)
    put(bodies.spin, wheel, carried + axle * dot(gather(bodies.spin, wheel) - carried, axle))
    simulation.pieces.follow(bodies, pieces_of(bodies, wheel))


def holding(tires: JointTires, joints: JointSet) -> Array:
    """(T,) bool: those whose joint has neither broken nor been removed."""
    return np.append(joints.intact, False).take(tires.joint)


def release(tires: JointTires, joints: JointSet) -> None:
    """Let the wheels roll freely. Their steering stays as it is."""
    _set(joints, tires.motors[1], [np.zeros(len(tires))] * 5)


def _set(joints: JointSet, motors: Array, terms: list[Array]) -> None:
    """`terms` are the first five of `Terms`."""
    present = motors >= 0
    joints.rows.terms[:5, motors[present]] = np.array(terms)[:, present]
