"""Vehicles and their tires, as arrays. `building.py` makes them."""

from __future__ import annotations

from dataclasses import dataclass

from ...table import Table
from ...values import Array

THROTTLE, BRAKE, STEERING = range(3)  # the rows of `Chassis.inputs`


@dataclass
class Chassis(Table):
    """V vehicles."""

    body: Array  # (V,) in `Bodies`
    frame: Array  # (3, 3, V): forward, left and up in the body's frame, as columns
    mass: Array  # (V,) kg, with its jointed wheels
    torque: Array  # (V,) N m
    power: Array  # (V,) W
    speed_limits: Array  # (2, V) m/s: forward and backward
    brake_torque: Array  # (V,) N m
    sharpest: Array  # (V,) 1/m: the curvature of its path at full lock
    steer_rate: Array  # (V,) full locks a second
    cornering: Array  # (V,) m/s²
    understeer: Array  # (V,) 1/m of steering that the tires' slip takes up in such a corner
    friction: Array  # (V,): that of its tires' material
    rolling: Array  # (V,) Cr
    drag: Array  # (V,) kg/m

    inputs: Array  # (3, V)
    lock: Array  # (V,) -1 to 1: how far the steering has followed its input
    served: Array  # (V,) bool: it was dynamic and awake when this tick began
    drift: Array  # (3, V) m/s: the velocity of the ground that last carried it
    support: Array  # (6, V) N and N m: what its ray-cast tires last gave it


@dataclass
class Tires(Table):
    """What T tires of either kind have. Those of one vehicle follow one another."""

    owner: Array  # (T,) in `Chassis`
    hub: Array  # (3, T) m from the chassis' centre of mass, on its axes, at no offset
    radius: Array  # (T,) m
    travel: Array  # (2, T) m: the least and the greatest offset
    # (2, T) m: ahead of the point that the vehicle turns about, or zero unless it steers; and left
    place: Array
    drives: Array  # (T,) bool
    brakes: Array  # (T,) bool

    load: Array  # (T,) N, with which it last pressed on the ground
    ground: Array  # (T,) the body that it pressed on, or -1


@dataclass
class RayTires(Tires):
    """Their *rows* act along the tire's heading, across it, and along the ground's normal."""

    carried: Array  # (T,) kg
    spring: Array  # (3, T): stiffness, damping and rest
    relaxation: Array  # (T,) m: see `tread.py`
    shown: Array  # (T,) the body that shows it, or -1
    shown_arm: Array  # (3, T) m: that body's centre from the hub, on the chassis' axes, unturned
    shown_rotation: Array  # (4, T): and its rotation against the chassis then

    force: Array  # (3, T) N in each row, in the last tick
    damped: Array  # (T,) N: the damper's part of the last of those
    stretch: Array  # (2, T) m by which the tread is pulled along and across
    expected: Array  # (3, T) m/s: the speeds that the rows were solved to have by now
    unforeseen: Array  # (3, T) m/s that a tick has lately added to those
    plane: Array  # (4, T): the ground's normal, and its height along that when the tick ends
    offset: Array  # (T,) m
    angles: Array  # (2, T) rad of steer and spin
    spin: Array  # (T,) rad/s


@dataclass
class JointTires(Tires):
    handle: Array  # (T,) object: the joint's
    weight: Array  # (T,) N: the wheel's own
    senses: Array  # (2, T) ±1: whether the joint's steer is to the left, and its spin forward
    joint: Array  # (T,) in `JointSet`, or -1 once it is removed
    motors: Array  # (2, T) in `JointRows`: those of steer and spin, or -1
