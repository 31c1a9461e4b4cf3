"""Ropes and cloth for tests, and a scene with a little of everything that they do.

Run as a script, it prints the scene's hash, to compare one NumPy with another.
"""

import hashlib

import numpy as np

from rigidkit.engine import Air, Body, Box, Cloth, Particles, Pin, Rope, Sphere, World


def line(start, end, count=21):
    return np.linspace(start, end, count)


def sheet(count, size=1.0, at=(0, 0, 0), upright=False):
    """The points and triangles of a square. Its rows run along X, and follow on along Y or Z."""
    steps = np.linspace(-size / 2, size / 2, count)
    x, y = (each.ravel() for each in np.meshgrid(steps, steps))
    points = np.column_stack([x, 0 * x, y] if upright else [x, y, 0 * x]) + at
    a = (np.arange(count - 1)[:, None] * count + np.arange(count - 1)).ravel()
    b, c, d = a + 1, a + count + 1, a + count
    return points, np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


def lengths(soft, points=None):
    """Of its links: now, or between these points."""
    first, second = (soft.positions if points is None else points)[soft.definition.links.T]
    return np.linalg.norm(first - second, axis=1)


def strains(soft):
    return lengths(soft) / lengths(soft, soft.definition.points) - 1


def hang(world, mass, top=(0, 0, 0), direction=(0, 0, -1), count=21, **more):
    """A ball on 2 m of rope that weighs 1 kg. Returns both."""
    top, direction = np.array(top, float), np.array(direction, float)
    ball = world.add(Body(Sphere(0.1), position=top + 2.1 * direction, mass=mass))
    points = line(top, top + 2 * direction, count)
    return world.add(Rope(points, pins=[Pin(0), Pin(-1, ball)], **more)), ball


def busy_world():
    world = World()
    world.add(Air(wind=(4, 1, 0)))
    world.add(Body(Box((1, 1, 1)), motion="static", position=(6, 0, -0.6)))
    hang(world, 20, direction=(1, 0, 0), strength=30)
    hang(world, 5, top=(0, 2, 0), direction=(0.6, 0, -0.8), stiffness=200, max_stretch=0.1)
    world.add(Cloth(*sheet(6, at=(3, 0, 0), upright=True), pins=[Pin([0, 30])], mass=0.2))
    world.add(Cloth(*sheet(7, 1.5, at=(6, 0, 0)), bend_stiffness=0.5))
    springs = [[0, 1], [1, 2], [0, 2]]
    world.add(Particles([[9, 0, 0], [9.3, 0, 0], [9, 0.3, 0]], springs, pins=[Pin(0)]))
    return world


def digest(world):
    arrays = [*world.poses()]
    for soft in world.soft_bodies:
        arrays += [soft.positions, soft.velocities, soft.tensions, soft.torn]
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()


if __name__ == "__main__":
    busy = busy_world()
    busy.step(2)
    print(digest(busy))
