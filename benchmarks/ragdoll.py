"""A person of eleven parts: 1.8 m tall and 70 kg."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Capsule, ConeTwist, Hinge, Joint, Sphere
from rigidkit.engine.values import Vector
from setups import loose

UPRIGHT = Rotation.identity()
Z_TO_X = Rotation.from_euler("y", 90, degrees=True)


def ragdoll(name: str, feet: Vector, turn: Rotation = UPRIGHT) -> tuple[list[Body], list[Joint]]:
    """It stands on `feet` with its arms out and faces -Y, before it is turned about that point.

    Each joint's axis is the Z of its frame.
    """

    def placed(point: Vector, frame: Rotation) -> dict[str, tuple[float, ...]]:
        position = np.add(feet, turn.apply(point))
        return {"position": tuple(position), "rotation": tuple((turn * frame).as_quat())}

    bodies: list[Body] = []
    joints: list[Joint] = []

    def part(
        label: str,
        shape: Box | Capsule | Sphere,
        mass: float,
        at: Vector,
        frame: Rotation = UPRIGHT,
    ) -> str:
        bodies.append(loose(shape, mass=mass, name=f"{name} {label}", **placed(at, frame)))
        return bodies[-1].name

    def socket(
        body: str, base: str, swing: float, twist: float, at: Vector, frame: Rotation = UPRIGHT
    ) -> None:
        swing, twist = math.radians(swing), math.radians(twist)
        joints.append(
            ConeTwist(body, base, swing=swing, twist=(-twist, twist), **placed(at, frame))
        )

    def hinge(body: str, base: str, least: float, most: float, at: Vector, frame: Rotation) -> None:
        limit = math.radians(least), math.radians(most)
        joints.append(Hinge(body, base, limit=limit, **placed(at, frame)))

    pelvis = part("pelvis", Box((0.32, 0.2, 0.2)), 12, (0, 0, 1.0))
    chest = part("chest", Box((0.36, 0.22, 0.38)), 22, (0, 0, 1.32))
    socket(chest, pelvis, 30, 25, (0, 0, 1.11))
    socket(part("head", Sphere(0.11), 5, (0, 0, 1.68)), chest, 40, 50, (0, 0, 1.54))
    for side, x in (("left", 1), ("right", -1)):
        arm = part(f"{side} arm", Capsule(0.05, 0.18), 2.2, (0.35 * x, 0, 1.44), Z_TO_X)
        forearm = part(f"{side} forearm", Capsule(0.04, 0.3), 1.8, (0.69 * x, 0, 1.44), Z_TO_X)
        thigh = part(f"{side} thigh", Capsule(0.075, 0.26), 7.5, (0.1 * x, 0, 0.68))
        shin = part(f"{side} shin", Capsule(0.055, 0.35), 4, (0.1 * x, 0, 0.23))
        socket(arm, chest, 80, 45, (0.2 * x, 0, 1.44), Z_TO_X)
        hinge(forearm, arm, *sorted((0, -140 * x)), (0.495 * x, 0, 1.44), UPRIGHT)
        socket(thigh, pelvis, 60, 20, (0.1 * x, 0, 0.9))
        hinge(shin, thigh, 0, 130, (0.1 * x, 0, 0.467), Z_TO_X)
    return bodies, joints
