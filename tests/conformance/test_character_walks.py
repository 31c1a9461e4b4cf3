"""In seeded random walks, a character is never inside a wall or beyond one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import staging as s
import trimesh

from random_walks import distances, judge, surface_of, wander
from rigidkit.engine import Body, TriangleMesh, World
from rigidkit.engine.values import ALL_BITS
from worlds import floor

SAMPLES = Path(__file__).parents[2] / "sample_blends"


def open_places(world, surface, count, half_width, top, seed):
    """Where there is ground under the height `top`, and room for a character just above it."""
    random, feet = np.random.default_rng(seed), []
    for x, y in random.uniform(-half_width, half_width, (20 * count, 2)):
        if hit := world.raycast((x, y, top), (0, 0, -1)):
            feet.append(np.add(hit.point, (0, 0, 0.2)))
    axis = np.array(feet)[:, None] + np.outer(np.linspace(0.3, 1.5, 7), (0, 0, 1))
    return np.array(feet)[distances(surface, axis).min(axis=1) > 0.45][:count]


def check(surface, figures, places, least_met):
    depth, crossings = judge(surface, figures, places)
    assert depth < 0 and crossings == 0
    # The walks must have tried the walls, and not have stuck to the first.
    paces = np.linalg.norm(np.diff(places[..., :2], axis=0), axis=-1)
    assert (paces < 1e-6).any(axis=0).sum() >= least_met
    assert paces.sum(axis=0).min() > 3


def test_through_the_sample_level(bpy):
    """At 30 Hz, where a stride is as long as the radius. The props are pushed about."""
    bpy.ops.wm.open_mainfile(filepath=str(SAMPLES / "level.blend"))
    bodies = [replace(entry.body, mask=ALL_BITS) for entry in s.exported().scene.bodies]
    world = World(tick_rate=30)
    for body in bodies:
        world.add(body)
    surface = surface_of([body for body in bodies if body.motion == "static" and not body.trigger])
    feet = open_places(world, surface, 27, 7, 9, seed=1)
    check(surface, *wander(world, feet, 6, leash=7.5, seed=1), least_met=9)


def test_through_the_room(shared):
    """Its 63,720 triangles as they are. Its doors lead to a yard, which the judge does not see."""
    room = trimesh.load(shared / "corpus/props/godot/room.glb", force="mesh")
    room.vertices = room.vertices[:, [0, 2, 1]] * (1, -1, 1)  # from Y up to Z up
    world = World()
    world.add(Body(TriangleMesh(room.vertices, room.faces), motion="static"))
    feet = open_places(world, room, 9, 4.4, 2.5, seed=1)
    world.add(floor())
    check(room, *wander(world, feet, 7, leash=5, seed=1), least_met=6)
