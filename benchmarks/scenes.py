"""The scene library that the benchmarks and the tests share.

Each scene is made of the engine's own definitions, and the same on every call. Bodies have
Blender's default friction and damping, so that every engine is given the same problem.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rigidkit.engine import Body, Box, Hull, Material, Shape, Sphere, TriangleMesh
from rigidkit.engine.values import IDENTITY, Quaternion, Vector

Floats = NDArray[np.float64]

SURFACE = Material(friction=0.5, restitution=0.0)
# Blender states damping as the share of the velocity that is lost in a second.
LINEAR_DAMPING = -math.log(1 - 0.04)
ANGULAR_DAMPING = -math.log(1 - 0.1)

CUBE = Box((1, 1, 1))
TERRAIN_HALF_WIDTH = 25.0
TERRAIN_CELLS = 64  # along each side


@dataclass(frozen=True)
class Pivot:
    """A ball joint between two bodies, given by their indices, at a point of the world."""

    first: int
    second: int
    point: Vector


def level_floor(x: Floats, y: Floats) -> Floats:
    return np.zeros_like(x)


@dataclass(frozen=True)
class Setup:
    """A scene as it starts, and what is needed to judge how it ends."""

    bodies: tuple[Body, ...]
    seconds: float
    standing: bool = False  # every body ought to stay where it starts
    pivots: tuple[Pivot, ...] = ()
    floor: Callable[[Floats, Floats], Floats] = level_floor  # the ground's height at x, y


def fixed(shape: Shape, position: Vector) -> Body:
    return Body(shape, material=SURFACE, motion="static", position=position)


def loose(shape: Shape, position: Vector, rotation: Quaternion = IDENTITY, mass: float = 1) -> Body:
    return Body(
        shape,
        material=SURFACE,
        position=position,
        rotation=rotation,
        mass=mass,
        linear_damping=LINEAR_DAMPING,
        angular_damping=ANGULAR_DAMPING,
    )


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
    spots = _grid(random, counts, spacing=1.9, lowest=1.5, jitter=0.05)
    return Setup((GROUND, *(loose(CUBE, spot, _any_rotation(random)) for spot in spots)), seconds)


def ball_pit() -> Setup:
    """A thousand balls poured between four walls."""
    spots = _grid(np.random.default_rng(3), (10, 10, 10), spacing=1.15, lowest=1, jitter=0.05)
    walls = [fixed(Box((1, 14, 16)), (x, 0, 8)) for x in (-6.5, 6.5)]
    walls += [fixed(Box((14, 1, 16)), (0, y, 8)) for y in (-6.5, 6.5)]
    return Setup((GROUND, *walls, *(loose(Sphere(0.5), spot) for spot in spots)), seconds=8)


def rockfall() -> Setup:
    """Three hundred different hulls of 16 points, dropped in a bumpy bowl of 8,192 triangles."""
    random = np.random.default_rng(4)
    rocks = []
    for spot in _grid(random, (10, 10, 3), spacing=1.6, lowest=4, jitter=0.1):
        directions = random.normal(size=(16, 3))
        directions /= np.linalg.norm(directions, axis=1)[:, None]
        points = directions * random.uniform(0.4, 0.65, 3)
        rocks.append(loose(Hull(points - points.mean(axis=0)), spot, _any_rotation(random)))
    return Setup((fixed(_terrain(), (0, 0, 0)), *rocks), seconds=8, floor=terrain_floor)


def chain(ball_mass: float, links: int = 20) -> Setup:
    """Links of 1 kg and half a metre with a ball on the end, let go from the horizontal."""
    height = 15.0
    anchor = fixed(Box((0.1, 0.1, 0.1)), (-0.05, 0, height))
    bars = [loose(Box((0.4, 0.1, 0.1)), (0.5 * link + 0.25, 0, height)) for link in range(links)]
    ball = loose(Sphere(0.4), (0.5 * links + 0.45, 0, height), mass=ball_mass)
    pivots = tuple(Pivot(link, link + 1, (0.5 * link, 0, height)) for link in range(links + 1))
    return Setup((anchor, *bars, ball), seconds=10, pivots=pivots)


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
}


def terrain_floor(x: Floats, y: Floats) -> Floats:
    """The height of the terrain's triangles, which lie up to 2 cm off the bowl's curve."""
    cell = 2 * TERRAIN_HALF_WIDTH / TERRAIN_CELLS
    across, along = np.mod(x, cell) / cell, np.mod(y, cell) / cell
    west, south = x - across * cell, y - along * cell
    start, end = _bowl(west, south), _bowl(west + cell, south + cell)  # of the cell's diagonal
    corner = np.where(across > along, _bowl(west + cell, south), _bowl(west, south + cell))
    more, less = np.maximum(across, along), np.minimum(across, along)
    return start + more * (corner - start) + less * (end - corner)


def _bowl(x: Floats, y: Floats) -> Floats:
    return (x**2 + y**2) / 100 + 0.6 * np.sin(x / 2) * np.cos(0.4 * y)


def _terrain() -> TriangleMesh:
    side = TERRAIN_CELLS + 1
    y, x = np.indices((side, side)) * (2 * TERRAIN_HALF_WIDTH / TERRAIN_CELLS) - TERRAIN_HALF_WIDTH
    south_west = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1, 1)
    triangles = south_west + np.array([[0, 1, side + 1], [0, side + 1, side]])
    return TriangleMesh(np.dstack([x, y, _bowl(x, y)]).reshape(-1, 3), triangles.reshape(-1, 3))


def _grid(
    random: np.random.Generator,
    counts: tuple[int, int, int],
    spacing: float,
    lowest: float,
    jitter: float,
) -> list[Vector]:
    """Points of a shaken grid that is centred on the Z axis, layer by layer from below."""
    layer, row, place = np.indices(counts[::-1]).reshape(3, -1)
    steps = np.column_stack([place - (counts[0] - 1) / 2, row - (counts[1] - 1) / 2, layer])
    points = spacing * steps + random.uniform(-jitter, jitter, steps.shape)
    return [(x, y, z + lowest) for x, y, z in points.tolist()]


def _any_rotation(random: np.random.Generator) -> Quaternion:
    draw = random.normal(size=4)
    w, x, y, z = (draw / np.linalg.norm(draw)).tolist()
    return x, y, z, w
