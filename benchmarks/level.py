"""A game level: hills, scattered scenery, and props and ragdolls that fall among it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from ragdoll import ragdoll
from rigidkit.engine import Body, Box, Capsule, Collider, Cylinder, Hull, Shape, Sphere
from rigidkit.engine.values import Vector
from setups import Floats, Setup, Terrain, any_rotation, fixed, loose, shaken_grid

DENSITY = 500.0  # kg/m³, as the Props role has
CLEARANCE = 4.0  # m: what starts this far above the ground is clear of all scenery


def _hills(x: Floats, y: Floats) -> Floats:
    return 2 * np.sin(x / 13) * np.cos(y / 17) + 0.25 * np.sin(x / 2.3 + 1) * np.sin(y / 1.9)


HILLS = Terrain(_hills, cell=0.8, cells=(250, 200))  # 100,000 triangles on 200 m by 160 m


def game_level() -> Setup:
    """200 props and 2 ragdolls fall on 100,000 triangles and 5,000 static colliders."""
    random = np.random.default_rng(5)
    bodies = [fixed(HILLS.mesh(), (0, 0, 0)), *_scenery(random), *_props(random)]
    joints = []
    for name, x in (("First", -3), ("Second", 3)):
        turn = Rotation.from_quat(any_rotation(random))
        parts, links = ragdoll(name, _over_ground((x, 0, CLEARANCE + 5)), turn)
        bodies += parts
        joints += links
    return Setup(tuple(bodies), seconds=8, joints=tuple(joints), floor=HILLS.floor)


def _scenery(random: np.random.Generator) -> list[Body]:
    """Copies of 24 shapes, turned about Z and set a little into the ground.

    Of ten, four are boxes, three are rocks, two are pillars or trunks, and one is a ball.
    """
    sizes = (1, 1, 1), (0.6, 0.6, 0.6), (2, 0.3, 1.5), (1.8, 0.5, 0.5), (1.5, 1.5, 0.4), (1, 0.6, 2)
    kinds: list[list[tuple[Shape, float]]] = [  # each shape with the height of its centre
        [(Box(size), 0.4 * size[2]) for size in sizes],
        [(_rock(random, 24, random.uniform(0.4, 0.9, 3)), 0.2) for _ in range(12)],
        [(Cylinder(0.3, 2.4), 1), (Cylinder(0.4, 1), 0.4), (Capsule(0.2, 2.2), 1)],
        [(Sphere(radius), 0.5 * radius) for radius in (0.3, 0.5, 0.7)],
    ]
    row, column = np.indices((50, 100)).reshape(2, -1)
    xs = 1.96 * (column - 49.5) + random.uniform(-0.6, 0.6, len(row))
    ys = 3.1 * (row - 24.5) + random.uniform(-1.1, 1.1, len(row))
    bodies = []
    for x, y, z in zip(xs, ys, HILLS.floor(xs, ys), strict=True):
        kind = kinds[random.choice(len(kinds), p=(0.4, 0.3, 0.2, 0.1))]
        shape, height = kind[random.integers(len(kind))]
        half = random.uniform(0, math.pi)
        bodies.append(fixed(shape, (x, y, z + height), (0, 0, math.sin(half), math.cos(half))))
    return bodies


def _props(random: np.random.Generator) -> list[Body]:
    """A hundred hulls of 10 kinds and a hundred compounds of 4, in two layers over 18 m by 18 m."""
    rocks = [_rock(random, 16, random.uniform(0.25, 0.55, 3)) for _ in range(10)]
    hulls = [loose(rock, (0, 0, 0), mass=DENSITY * _volume(rock)) for rock in rocks]
    compounds = [_balanced(parts) for parts in (_table(), _chair(), _dumbbell(), _anvil(random))]
    spots = shaken_grid(random, (10, 10, 2), spacing=1.9, lowest=CLEARANCE, jitter=0.05)
    props = []
    for number, spot in zip(random.permutation(len(spots)), spots, strict=True):
        kinds = hulls if number % 2 else compounds
        model = kinds[number // 2 % len(kinds)]
        props.append(replace(model, position=_over_ground(spot), rotation=any_rotation(random)))
    return props


def _over_ground(spot: Vector) -> Vector:
    x, y, z = spot
    return x, y, z + float(HILLS.floor(np.array(x), np.array(y)))


def _rock(random: np.random.Generator, points: int, radii: Floats) -> Hull:
    """Points of an ellipsoid, about the centroid of their hull."""
    directions = random.normal(size=(points, 3))
    cloud = directions / np.linalg.norm(directions, axis=1)[:, None] * radii
    cloud -= cloud.mean(axis=0)
    faces = cloud[ConvexHull(cloud).simplices]
    return Hull(cloud - np.average(faces.sum(axis=1) / 4, 0, np.abs(np.linalg.det(faces))))


def _table() -> list[Collider]:
    leg = Box((0.08, 0.08, 0.66))
    legs = [Collider(leg, (x, y, -0.37)) for x in (-0.5, 0.5) for y in (-0.3, 0.3)]
    return [Collider(Box((1.2, 0.8, 0.08))), *legs]


def _chair() -> list[Collider]:
    sides = [Collider(Box((0.06, 0.5, 0.42)), (x, 0, -0.24)) for x in (-0.22, 0.22)]
    return [
        Collider(Box((0.5, 0.5, 0.06))),
        Collider(Box((0.5, 0.06, 0.5)), (0, 0.22, 0.28)),
        *sides,
    ]


def _dumbbell() -> list[Collider]:
    along_x = tuple(Rotation.from_euler("y", 90, degrees=True).as_quat())
    ends = [Collider(Sphere(0.2), (x, 0, 0)) for x in (-0.45, 0.45)]
    return [Collider(Capsule(0.06, 0.5), rotation=along_x), *ends]


def _anvil(random: np.random.Generator) -> list[Collider]:
    """Three hulls, as a convex decomposition gives them."""
    parts = ((0.5, 0.2, 0.15), 0.25), ((0.15, 0.15, 0.25), 0), ((0.35, 0.3, 0.12), -0.25)
    return [Collider(_rock(random, 12, np.array(radii)), (0, 0, z)) for radii, z in parts]


def _balanced(parts: list[Collider]) -> Body:
    """A compound whose origin is its centre of mass, as Blender takes it to be."""
    volumes = [_volume(part.shape) for part in parts]
    centre = np.average([part.position for part in parts], 0, volumes)
    moved = [replace(part, position=part.position - centre) for part in parts]
    return loose(moved, (0, 0, 0), mass=DENSITY * sum(volumes))


def _volume(shape: Shape) -> float:
    if isinstance(shape, Box):
        return math.prod(shape.size)
    if isinstance(shape, Hull):
        return float(ConvexHull(shape.points).volume)
    assert isinstance(shape, Sphere | Capsule)
    straight = shape.height if isinstance(shape, Capsule) else 0
    return math.pi * shape.radius**2 * (straight + 4 / 3 * shape.radius)
