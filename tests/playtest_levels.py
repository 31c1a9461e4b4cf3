"""Small levels for playtests. The hero is 0.6 m wide and 1.8 m tall, and the floor is at zero."""

import math
from dataclasses import replace

import numpy as np

from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Character,
    Hinge,
    Hull,
    TriangleMesh,
    WorldSettings,
)
from rigidkit.exporter.checks.subject import Subject
from rigidkit.exporter.playtests.playing import play
from rigidkit.exporter.playtests.statement import Playtest
from rigidkit.exporter.scene import Placement, Scene, SceneBody
from rigidkit.exporter.settings import Settings
from rigidkit.exporter.source import Source

FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def block(name, x, y, z, motion="static", **more):
    """Each of x, y and z is the range that it spans."""
    low, high = np.array([x, y, z], float).T
    return Body(Box(high - low), name=name, position=(low + high) / 2, motion=motion, **more)


def as_mesh(body):
    if body.motion != "static" or body.trigger or not isinstance(body.colliders[0].shape, Box):
        return body
    half = np.array(body.colliders[0].shape.size) / 2
    points = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * half
    triangles = [each for a, b, c, d in FACES for each in ((a, b, c), (a, c, d))]
    return replace(body, shape=TriangleMesh(points, triangles))


def floor(x=(-2, 3), y=(-1.5, 1.5), name="Floor"):
    return block(name, x, y, (-0.5, 0))


def doorway(width, y=0.0, height=2.2, x=0.0, thickness=0.2):
    """A wall across the whole floor, with one opening."""
    across, left, right = (x, x + thickness), y + width / 2, y - width / 2
    return [
        block("Left", across, (left, 9), (0, 3)),
        block("Right", across, (-9, right), (0, 3)),
        block("Lintel", across, (right, left), (height, 3)),
    ]


def door(limit=None, y=0.0, mass=25):
    """For a doorway 1 m wide. Returns the leaf and its hinge."""
    leaf = block("Door", (0.08, 0.12), (y - 0.47, y + 0.47), (0.02, 2.1), "dynamic", mass=mass)
    return leaf, Hinge("Door", position=(0.1, y + 0.47, 1), limit=limit)


def ramp(degrees, height=1.2, y=(-3, 3)):
    """It rises from x = 0 to a deck."""
    run = height / math.tan(math.radians(degrees))
    points = [(x, side, z) for side in y for x, z in ((0, 0), (run, 0), (run, height))]
    deck = block("Deck", (run, run + 3), y, (0, height))
    return [Body(Hull(points), name="Ramp", motion="static"), deck], (run + 1.5, 0, height)


def stairs(rises, tread=0.3, y=(-3, 3)):
    tops = np.cumsum(rises).tolist()
    end = tread * len(tops) + 2
    steps = [block(f"Step{k}", (tread * k, end), y, (0, top)) for k, top in enumerate(tops)]
    return steps, (end - 0.7, sum(y) / 2, tops[-1])


def level(bodies, goal, start=(-1.2, 0, 0), joints=(), shape=None, turn=0.0, **character):
    """`turn` turns all of it about Z, by radians."""
    centre = np.add(start, (0, 0, 0.905))
    hero = Body(
        shape or Capsule(0.3, 1.2), name="Hero", motion="kinematic", position=centre, mass=80
    )
    cosine, sine = math.cos(turn), math.sin(turn)
    rotation = (0, 0, math.sin(turn / 2), math.cos(turn / 2))

    def turned(point):
        x, y, z = point
        return cosine * x - sine * y, sine * x + cosine * y, z

    bodies = [replace(b, position=turned(b.position), rotation=rotation) for b in (hero, *bodies)]
    return Scene(
        WorldSettings(),
        tuple(map(SceneBody, bodies)),
        markers=(Placement("Exit", turned(goal)),),
        joints=tuple(replace(j, position=turned(j.position), rotation=rotation) for j in joints),
        controllers=(Character("Hero", **character),),
    )


def run(scene, *tests, progress=lambda share: None):
    """The results and the findings."""
    return play(Subject(scene, Settings(), Source(playtests=tests)), progress)


def walked(scene, goal="Exit", **more):
    (played,), findings = run(scene, Playtest("walks", "Hero", goal, **more))
    assert len(findings) == (not played.passed)
    return played
