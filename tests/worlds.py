"""Small worlds for the engine's tests."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    Material,
    MultiSphere,
    Sphere,
    TriangleMesh,
    World,
)

G = 9.81
CUBE_POINTS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
GRIPPY = Material(friction=1.0)
SLICK = Material(friction=0.0)


def grid(cells, width, height=lambda x, y: 0 * x):
    """A square mesh about the origin, of two triangles a cell."""
    x, y = np.meshgrid(*[np.linspace(-width / 2, width / 2, cells + 1)] * 2)
    corner = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1, 1)
    triangles = corner + np.array([[0, 1, cells + 2], [0, cells + 2, cells + 1]])
    return TriangleMesh(np.dstack([x, y, height(x, y)]).reshape(-1, 3), triangles.reshape(-1, 3))


def floor(kind="box", material=GRIPPY, width=40.0, **settings):
    """Static ground whose top is the plane z = 0."""
    shape = {
        "box": lambda: Box((width, width, 1)),
        "hull": lambda: Hull(CUBE_POINTS * (width, width, 1)),
        "cylinder": lambda: Cylinder(width / 2, 1),
        "mesh": lambda: grid(20, width),
    }[kind]()
    position = (0, 0, 0 if kind == "mesh" else -0.5)
    return Body(shape, material=material, motion="static", position=position, **settings)


def solids():
    """One shape of each kind. Each reaches 0.5 m below its origin and 0.5 m above."""
    cube = Hull(CUBE_POINTS)
    halves = [Collider(Box((1, 1, 0.5)), position=(0, 0, z)) for z in (-0.25, 0.25)]
    return {
        "sphere": Sphere(0.5),
        "capsule": Capsule(0.3, 0.4),
        "box": Box((1, 1, 1)),
        "cylinder": Cylinder(0.5, 1),
        "cone": Cone(0.5, 1),
        "hull": cube,
        "compound": halves,
        "mesh": TriangleMesh(cube.points, cube.triangles),
    }


def all_solids():
    return solids() | {"multisphere": MultiSphere(CUBE_POINTS * 0.6, [0.2] * 8)}


def world_of(*bodies, **settings):
    """A world, followed by the handles of `bodies`."""
    world = World(**settings)
    return world, *[world.add(body) for body in bodies]


def turn(axis, degrees):
    return tuple(Rotation.from_euler(axis, degrees, degrees=True).as_quat())


def slope(degrees):
    """The gravity under which level ground is a slope that falls toward +X."""
    return G * math.sin(math.radians(degrees)), 0, -G * math.cos(math.radians(degrees))


def speed(body):
    return math.hypot(*body.velocity)


def settle(world, seconds):
    """Run until every dynamic body sleeps. Returns whether they did in time."""
    dynamic = [body for body in world.bodies if body.definition.motion == "dynamic"]
    while world.time < seconds and not all(body.asleep for body in dynamic):
        world.step(0.25)
    return all(body.asleep for body in dynamic)
