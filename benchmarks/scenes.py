"""The scene library that the benchmarks and the tests share.

Each scene is made of the engine's own definitions, and the same on every call.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from level import game_level
from rigidkit.engine import Ball, Box, Hull, Sphere
from setups import Floats, Setup, Terrain, any_rotation, fixed, loose, shaken_grid


def _bowl(x: Floats, y: Floats) -> Floats:
    return (x**2 + y**2) / 100 + 0.6 * np.sin(x / 2) * np.cos(0.4 * y)


BOWL = Terrain(_bowl, cell=50 / 64, cells=(64, 64))
CUBE = Box((1, 1, 1))
GROUND = fixed(Box((200, 200, 2)), (0, 0, -1))


def column(count: int) -> Setup:
    """Cubes, each up to 1 cm off the axis: a perfect column would stand by symmetry alone."""
    offsets = np.random.default_rng(1).uniform(-0.01, 0.01, (count, 2))
    cubes = [loose(CUBE, (x, y, level + 0.5)) for level, (x, y) in enumerate(offsets)]
    return Setup((GROUND, *cubes), seconds=10, standing=True)


def heavy_on_light(ratio: float) -> Setup:
    """A cube on top of one that is `ratio` times lighter."""
    cubes = loose(CUBE, (0, 0, 0.5)), loose(CUBE, (0.01, 0.02, 1.5), mass=ratio)
    return Setup((GROUND, *cubes), seconds=10, standing=True)


def pyramid(base: int) -> Setup:
    """A triangle of cubes, one deep, with 5 cm between neighbours."""
    cubes = [
        loose(CUBE, (1.05 * (place - (width - 1) / 2), 0, level + 0.5))
        for level, width in enumerate(range(base, 0, -1))
        for place in range(width)
    ]
    return Setup((GROUND, *cubes), seconds=10, standing=True)


def wall(width: int, courses: int) -> Setup:
    """Bricks in running bond. Each course is laid from its ends towards its middle."""
    brick = Box((1, 1, 0.5))
    places = np.arange(width) - width / 2
    places = places[np.argsort(-np.abs(places), kind="stable")]
    bricks = [
        loose(brick, (1.02 * (place + 0.5 * (course % 2)), 0, 0.25 + 0.5 * course))
        for course in range(courses)
        for place in places
    ]
    return Setup((GROUND, *bricks), seconds=5, standing=True)


def pile(counts: tuple[int, int, int], seconds: float) -> Setup:
    """A block of cubes, each turned at random, that falls into a heap."""
    random = np.random.default_rng(2)
    spots = shaken_grid(random, counts, spacing=1.9, lowest=1.5, jitter=0.05)
    return Setup((GROUND, *(loose(CUBE, spot, any_rotation(random)) for spot in spots)), seconds)


def pile_of(count: int) -> Setup:
    """The lowest `count` cubes of the least cubic pile that has them: `pile1000` for 1,000."""
    side = math.ceil(round(count ** (1 / 3), 9))
    whole = pile((side, side, side), seconds=8)
    return replace(whole, bodies=whole.bodies[: 1 + count])


def ball_pit() -> Setup:
    """A thousand balls poured between four walls."""
    spots = shaken_grid(np.random.default_rng(3), (10, 10, 10), spacing=1.15, lowest=1, jitter=0.05)
    walls = [fixed(Box((1, 14, 16)), (x, 0, 8)) for x in (-6.5, 6.5)]
    walls += [fixed(Box((14, 1, 16)), (0, y, 8)) for y in (-6.5, 6.5)]
    return Setup((GROUND, *walls, *(loose(Sphere(0.5), spot) for spot in spots)), seconds=8)


def rockfall() -> Setup:
    """Three hundred different hulls of 16 points, dropped in a bumpy bowl of 8,192 triangles."""
    random = np.random.default_rng(4)
    rocks = []
    for spot in shaken_grid(random, (10, 10, 3), spacing=1.6, lowest=4, jitter=0.1):
        directions = random.normal(size=(16, 3))
        directions /= np.linalg.norm(directions, axis=1)[:, None]
        points = directions * random.uniform(0.4, 0.65, 3)
        rocks.append(loose(Hull(points - points.mean(axis=0)), spot, any_rotation(random)))
    return Setup((fixed(BOWL.mesh(), (0, 0, 0)), *rocks), seconds=8, floor=BOWL.floor)


def chain(ball_mass: float, links: int = 20) -> Setup:
    """Links of 1 kg and half a metre with a ball on the end, let go from the horizontal."""
    height = 15.0
    anchor = fixed(Box((0.1, 0.1, 0.1)), (-0.05, 0, height), name="0")
    bar = Box((0.4, 0.1, 0.1))
    bars = [loose(bar, (0.5 * k + 0.25, 0, height), name=str(k + 1)) for k in range(links)]
    ball = loose(Sphere(0.4), (0.5 * links + 0.45, 0, height), mass=ball_mass, name=str(links + 1))
    joints = [Ball(str(k + 1), str(k), position=(0.5 * k, 0, height)) for k in range(links + 1)]
    return Setup((anchor, *bars, ball), seconds=10, joints=tuple(joints))


def hail(height: float) -> Setup:
    """Twenty balls 10 cm wide fall on a plate 2 cm thick, each at another phase of the step."""
    plate = fixed(Box((40, 40, 0.02)), (0, 0, -0.01))
    balls = [loose(Sphere(0.05), (0.5 * ball - 5, 0, height + 0.021 * ball)) for ball in range(20)]
    damped_fall = math.sqrt(height / 4.5)  # seconds
    return Setup((plate, *balls), seconds=math.floor(damped_fall) + 2)


SCENES: dict[str, Callable[[], Setup]] = {
    "box1": partial(column, 1),
    "col10": partial(column, 10),
    "col20": partial(column, 20),
    "heavy100": partial(heavy_on_light, 100),
    "heavy1000": partial(heavy_on_light, 1000),
    "pyr55": partial(pyramid, 10),
    "pyr210": partial(pyramid, 20),
    "wall1000": partial(wall, 50, 20),
    "pile20": partial(pile, (2, 2, 5), 8),
    "pile200": partial(pile, (5, 5, 8), 8),
    "pile1000": partial(pile, (10, 10, 10), 8),
    "pile5000": partial(pile, (25, 25, 8), 4),
    "pile10000": partial(pile, (40, 50, 5), 3),
    "spheres1000": ball_pit,
    "hulls300": rockfall,
    "chain1": partial(chain, 1),
    "chain100": partial(chain, 100),
    "tunnel5": partial(hail, 5),
    "tunnel20": partial(hail, 20),
    "tunnel150": partial(hail, 150),
    "level": game_level,
}
