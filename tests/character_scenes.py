"""Characters side by side in one world, each in a lane of its own that runs along X."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Capsule, Character, Cylinder, Sphere, World
from worlds import grid

RADIUS = 0.3
SKIN = 0.01 * RADIUS  # the manual's gap between a character and everything
FIGURES = {
    "capsule": Capsule(RADIUS, 1.2),
    "cylinder": Cylinder(RADIUS, 1.8),
    "sphere": Sphere(RADIUS),
}
HALF_HEIGHTS = {"capsule": 0.9, "cylinder": 0.9, "sphere": RADIUS}
WIDTH = 30.0


def turned(axis, degrees):
    return tuple(Rotation.from_euler(axis, degrees, degrees=True).as_quat())


class Lane:
    """Places are given in the lane, whose floor is the plane z = 0."""

    def __init__(self, world, number, figure, floor="box"):
        self.world, self.figure, self.origin = world, figure, np.array([0, number * 2 * WIDTH, 0])
        if floor == "mesh":
            self.floor = self.add(grid(30, WIDTH), (0, 0, 0))
        elif floor == "box":
            self.floor = self.add(Box((WIDTH, WIDTH, 1)), (0, 0, -0.5))

    def add(self, shape, at, motion="static", **settings):
        return self.world.add(Body(shape, position=self.origin + at, motion=motion, **settings))

    def block(self, x, length, height, low=0.0, **settings):
        """Across the lane, from `x` on."""
        size = (length, WIDTH, height - low)
        return self.add(Box(size), (x + length / 2, 0, (low + height) / 2), **settings)

    def ramp(self, x, degrees, length=12.0):
        """It rises from the floor at `x`."""
        rotation = turned("y", -degrees)
        center = Rotation.from_quat(rotation).apply((length / 2, 0, -0.5)) + np.array([x, 0, 0])
        return self.add(Box((length, WIDTH, 1)), center, rotation=rotation)

    def walker(self, feet=(0, 0, 0), body=None, **settings):
        at = np.add(feet, (0, 0, HALF_HEIGHTS[self.figure] + SKIN))
        self.body = self.add(FIGURES[self.figure], at, "kinematic", **{"mass": 80, **(body or {})})
        self.character = self.world.add(Character(self.body, **settings))
        return self

    def where(self, body):
        return np.subtract(body.position, self.origin)

    @property
    def feet(self):
        return self.where(self.body) - (0, 0, HALF_HEIGHTS[self.figure] + SKIN)

    @property
    def speed(self):
        return math.hypot(*self.body.velocity)


class Lanes:
    def __init__(self, **settings):
        self.world, self._count = World(**settings), 0

    def new(self, figure="capsule", floor="box"):
        self._count += 1
        return Lane(self.world, self._count - 1, figure, floor)

    def each(self, floor="box"):
        return [self.new(figure, floor) for figure in FIGURES]

    def watch(self, seconds, measure):
        """What `measure` gives after each tick."""
        rate, seen = self.world.settings.tick_rate, []
        for _ in range(round(seconds * rate)):
            self.world.step(1 / rate)
            seen.append(measure())
        return np.array(seen)
