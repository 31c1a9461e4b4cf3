"""What must be set before each step: keyframes, scaled gravity, motors and springs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pybullet as bullet

from .scenes import (
    Data,
    Pose,
    gravity_of,
    motion_of,
)
from .trees import Link

STEP = 1 / 240  # s: pybullet's own, which its solver is tuned for


def _keyed_pose(keys: Data, seconds: float) -> Pose:
    at = np.interp(seconds, keys["times"], np.arange(len(keys["times"])))
    pair, share = [int(at), int(np.ceil(at))], at % 1
    start, end = np.reshape(keys["positions"], (-1, 3))[pair].astype(float)
    turns = np.reshape(keys["rotations"], (-1, 4))[pair].tolist()
    return start + share * (end - start), bullet.getQuaternionSlerp(*turns, share)


def follow(link: Link, keys: Data, seconds: float) -> None:
    """The velocity is what carries and pushes other bodies."""
    length = float(keys["times"][-1])
    now = seconds % length if keys.get("loop") and length else seconds
    back = bullet.invertTransform(*link.offset)
    poses = (bullet.multiplyTransforms(*_keyed_pose(keys, now + d), *back) for d in (0, STEP))
    (here, turn), (there, onward) = poses
    change = np.array(bullet.getDifferenceQuaternion(turn, onward))
    spin = 2 * change[:3] * np.sign(change[3]) / STEP
    bullet.resetBasePositionAndOrientation(link.id[0], here, turn)
    bullet.resetBaseVelocity(link.id[0], np.subtract(there, here) / STEP, spin)


def place(link: Link, pose: Pose) -> None:
    """Puts a body that is no tree's link at `pose`."""
    inertial = bullet.multiplyTransforms(*pose, *bullet.invertTransform(*link.offset))
    bullet.resetBasePositionAndOrientation(link.id[0], *inertial)


def lifts(scene: Data, links: Iterable[Link]) -> Iterator[tuple[Link, Any]]:
    """The forces that make up for `gravity_scale`, as pybullet pulls all bodies alike."""
    for link in links:
        if (excess := link.body.get("gravity_scale", 1) - 1) and motion_of(link.body) == "dynamic":
            yield link, gravity_of(scene) * excess * link.body.get("mass", 1)


def drive(link: Link) -> None:
    """A spring is a motor too, which heads for where the force would vanish: that is stable."""
    freedom = link.axis.freedom if link.axis else {}
    at, rate = bullet.getJointState(*link.id)[:2]
    if motor := freedom.get("motor"):
        speed, force = motor["speed"], motor["max_force"]
        if motor.get("target") is not None:
            speed = np.clip((motor["target"] - at) / STEP, -abs(speed), abs(speed))
    else:
        spring = freedom["spring"]
        pull = spring["stiffness"] * ((spring.get("rest") or 0) - at)
        drag = spring.get("damping", 0) + spring["stiffness"] * STEP
        speed, force = pull / drag if drag else 0, abs(pull - drag * rate)
    bullet.setJointMotorControl2(*link.id, bullet.VELOCITY_CONTROL, 0, speed, force)
