"""A scene with every shape, a mesh and joints. As a script, it prints a hash of its run.

It is made with Python's random numbers and plain arithmetic, so every NumPy starts alike.
"""

import hashlib
import math
from dataclasses import replace
from random import Random

import numpy as np

from rigidkit.engine import (
    Ball,
    Body,
    Box,
    ConeTwist,
    Cylindrical,
    Distance,
    Fixed,
    Freedom,
    Generic,
    Hinge,
    Hull,
    Material,
    Motor,
    MultiSphere,
    Path,
    Prismatic,
    Spring,
    Suspension,
    Wheel,
    WorldSettings,
)
from rigidkit.exporter.scene import Scene, SceneBody
from worlds import grid, solids

SURFACES = (
    Material(),
    Material(0.3, 0.6, restitution_combine="maximum"),
    Material(0.4, static_friction=0.8, rolling_friction=0.05, friction_combine="average"),
)


def mixed_scene():
    random = Random(7)

    def draw(count, reach):
        return tuple(random.uniform(-reach, reach) for _ in range(count))

    shapes = [
        *solids().values(),
        Hull([draw(3, 0.5) for _ in range(20)]),
        MultiSphere([draw(3, 0.3) for _ in range(3)], [0.2, 0.3, 0.15]),
    ]
    bodies = [
        Body(grid(16, 24, lambda x, y: (x * x + y * y) / 32), name="Bowl", motion="static"),
        Body(Box((0.3, 4, 1)), name="Paddle", motion="kinematic", angular_velocity=(0, 0, 0.3)),
    ]
    for number in range(48):
        shape, quaternion = shapes[number % len(shapes)], draw(4, 1)
        body = Body(
            shape,
            name=f"Body {number}",
            position=(
                1.8 * (number % 4) - 2.7,
                1.8 * (number // 4 % 4) - 2.7,
                1.5 + 1.8 * (number // 16),
            ),
            rotation=tuple(part / math.hypot(*quaternion) for part in quaternion),
            velocity=draw(3, 2),
            angular_velocity=draw(3, 5),
            mass=random.uniform(1, 20),
            angular_damping=0.1,
            continuous=number % 7 == 0,
        )
        bodies.append(
            body if isinstance(shape, list) else replace(body, material=SURFACES[number % 3])
        )
    return Scene(WorldSettings(), tuple(map(SceneBody, bodies)), joints=_joints())


def _joints():
    def pair(number):
        return {"body": f"Body {number}", "base": f"Body {number + 1}"}

    spring = Spring(stiffness=300, damping=10)
    track = [(-3, -2.7, 5), (0, -4, 4), (3, -2.7, 3)]
    joints = (
        Fixed(**pair(0), break_force=300),
        Ball(**pair(2), friction=0.5),
        Hinge(**pair(4), limit=(-0.5, 0.7)),
        Hinge(**pair(5), axis=(1, 0, 0), motor=Motor(2, max_force=50)),
        Prismatic(**pair(8), limit=(-0.2, 0.3)),
        Cylindrical(**pair(10), slide=Freedom(limit=(-0.3, 0.3))),
        Distance(**pair(16), limit=(0, 2)),
        ConeTwist(**pair(18), swing=(0.4, 0.8), twist=(-0.3, 0.3)),
        Generic(
            **pair(20),
            linear=(Freedom(limit=(0, 0)),) * 3,
            angular=(Freedom(limit=(-0.4, 0.4)),) * 3,
        ),
        Suspension(**pair(22), spring=spring),
        Wheel(**pair(24), travel=Freedom(spring=spring)),
        Path("Body 32", points=track, smooth=True),
    )
    return tuple(replace(joint, name=f"Joint {number}") for number, joint in enumerate(joints))


def state_of(world):
    """Every pose, and then every particle's position."""
    arrays = np.hstack(world.poses()), *(soft.positions for soft in world.soft_bodies)
    return np.concatenate([array.ravel() for array in arrays])


def fingerprint(world, ticks=120):
    """A hash of the state after every tick."""
    digest = hashlib.sha256()
    for _ in range(ticks):
        world.step(1 / world.settings.tick_rate)
        state = state_of(world)
        assert np.isfinite(state).all()
        digest.update(state.tobytes())
    return digest.hexdigest()


if __name__ == "__main__":
    print(fingerprint(mixed_scene().world()))
