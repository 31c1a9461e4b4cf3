"""Putting the bodies that show ray-cast wheels where those wheels are."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...maths import compose, dot, gather, matrix_of, quaternion_of, rotate, unit
from ...table import put
from ...turns import turn_between
from ...values import Array
from .ground import STEEPEST
from .records import Chassis, RayTires

if TYPE_CHECKING:
    from ...simulation import Simulation

DROOP_SPEED = 3.0  # m/s at which a wheel that has left the ground is seen to drop


def show(tires: RayTires, rows: Array, chassis: Chassis, simulation: Simulation) -> None:
    """Pose the bodies of the tires at `rows`, now that their chassis have moved."""
    bodies, owner = simulation.bodies, tires.owner.take(rows)
    own, frame = chassis.body.take(owner), gather(chassis.frame, owner)
    axes = gather(bodies.axes, own)
    hub = gather(bodies.center, own) + rotate(axes, gather(tires.hub, rows))
    up = rotate(axes, frame[:, 2])
    offset = _offsets(tires, rows, hub, up, simulation.tick_length)
    tires.offset[rows] = offset = np.where(chassis.served.take(owner), offset, tires.offset[rows])

    steer, spin = gather(tires.angles, rows)
    turned = compose(_about(frame[:, 2], steer), _about(frame[:, 1], spin))
    turned = unit(compose(gather(bodies.rotation, own), turned))
    center = hub + up * offset + rotate(matrix_of(turned), gather(tires.shown_arm, rows))
    rotation = unit(compose(turned, gather(tires.shown_rotation, rows)))

    shown = tires.shown.take(rows)
    shift: Array = center - gather(bodies.center, shown)
    step = np.concatenate([shift, turn_between(gather(bodies.rotation, shown), rotation)])
    stepped, steps = simulation.last_step
    simulation.last_step = np.concatenate([stepped, shown]), np.hstack([steps, step])
    put(bodies.center, shown, center)
    put(bodies.rotation, shown, rotation)
    put(bodies.axes, shown, matrix_of(rotation))


def _offsets(tires: RayTires, rows: Array, hub: Array, up: Array, tick: float) -> Array:
    """Each wheel rests on the plane that its ray found, if it can reach it."""
    plane, (lowest, highest) = gather(tires.plane, rows), gather(tires.travel, rows)
    sunk = plane[3] + tires.radius.take(rows) - dot(plane[:3], hub)
    resting = sunk / np.maximum(dot(plane[:3], up), STEEPEST)
    dropped = np.maximum(tires.offset.take(rows) - DROOP_SPEED * tick, lowest)
    return np.minimum(np.maximum(resting, dropped), highest)


def _about(axis: Array, angle: Array) -> Array:
    return quaternion_of(axis * angle)
