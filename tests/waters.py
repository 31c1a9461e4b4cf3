"""Seas, and things to float in them."""

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Collider, Water
from rigidkit.engine.mass import mass_properties


def pool(world, size=(400, 400, 40), top=(0, 0, 0), motion="static", body=None, **water):
    """Water whose surface's middle is at `top`."""
    position = np.subtract(top, (0, 0, size[2] / 2))
    basin = Body(Box(size), position=position, motion=motion, trigger=True, **(body or {}))
    return world.add(Water(world.add(basin), **water))


def thing(world, shape, density, position, **more):
    volume = mass_properties([Collider(shape)]).volume
    return world.add(Body(shape, mass=density * volume, position=position, **more))


def tilt(body):
    """Degrees between its own Z and the world's."""
    return np.degrees(
        np.arccos(np.clip(Rotation.from_quat(body.rotation).as_matrix()[2, 2], -1, 1))
    )


def tub(wall=0.05):
    """An open box of 2 x 2 x 1 m, whose origin is at its bottom."""
    far, inner = 1 - wall / 2, 2 - 2 * wall
    return [
        Collider(Box((inner, inner, wall)), (0, 0, wall / 2)),
        *(Collider(Box((wall, 2, 1)), (x, 0, 0.5)) for x in (-far, far)),
        *(Collider(Box((inner, wall, 1)), (0, y, 0.5)) for y in (-far, far)),
    ]
