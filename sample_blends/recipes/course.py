"""An obstacle course: a hero, a walker that is deflected, one on a turntable, and a puck."""

from __future__ import annotations

import math
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place, rigid, sea

LANE = -3.5  # the hero's Y
DECK = 1.0  # m: the height of the bridge


def build() -> None:
    place("Terrain", "Lawn", props.lawn(20, 13), (0, 0, -0.5))
    pine = props.pine()
    for x, y in ((-9, 5.4), (9, 5.5), (-2.2, 5.6)):
        place("Terrain", "Pine", pine, (x, y, 0), 40 * x).scale = (0.7,) * 3
    sea(-0.9)
    hero = _lane()
    _turntable()
    _rink()
    _bend()
    _playtests(hero)
    light_and_frame(eye=(4, -29, 16), target=(-0.2, -0.5, 0))
    bpy.context.scene.frame_end = 240
    for item in bpy.context.selected_objects:
        item.select_set(False)
    bpy.context.view_layer.objects.active = hero
    hero.select_set(True)


def _character(name: str, mesh: Any, at: Point, heading: float, **settings: Any) -> Any:
    actor = place("Actors", name, mesh, at, heading)
    actor.rigidkit.controller.type = "CHARACTER"
    for key, value in settings.items():
        setattr(actor.rigidkit.controller.character, key, value)
    return actor


def _block(name: str, colour: str, size: Point, at: Point, heading: float = 0) -> Any:
    """It stands on `at`."""
    x, y, z = at
    mesh = Model(name).box(colour, size).mesh()
    return place("Terrain", name, mesh, (x, y, z + size[2] / 2), heading)


def _wedge(name: str, colour: str, run: float, at: Point, heading: float) -> None:
    """It falls from the deck's height at `at` to the ground, along its X."""
    points = [(x, y, z) for y in (-1, 1) for x, z in ((0, 0), (run, 0), (0, DECK))]
    faces = [(0, 1, 2), (5, 4, 3), (0, 3, 4, 1), (1, 4, 5, 2), (2, 5, 3, 0)]
    place("Terrain", name, Model(name).add(points, faces, [colour] * 5).mesh(), at, heading)


def _lane() -> Any:
    """Up the stairs, over the bridge, down the ramp, and the crate to the wall."""
    for step in range(1, 5):
        colour = "Stone" if step % 2 else "White"
        _block("Stair", colour, (0.45, 2, DECK * step / 5), (-7.475 + 0.45 * step, LANE, 0))
    _block("Bridge", "Stone", (3.9, 2, DECK), (-3.5, LANE, 0))
    _wedge("Ramp", "Plank", 3, (-1.55, LANE, 0), 0)
    _wedge("Too Steep", "Red", 0.6, (-3.5, LANE - 1, 0), -90)
    _block("End Wall", "Slate", (0.5, 2.6, 1.6), (8.6, LANE, 0))
    crate = place("Props", "Crate", props.crate(0.9), (3.6, LANE, 0.45))
    crate.rigidkit.use_density, crate.rigidkit.density = True, 60
    coin = props.coin()
    for x in (-4.7, -3.5, -2.3):
        place("Collectibles", "Coin", coin, (x, LANE, DECK + 0.8))
    return _character("Hero", props.robot(), (-8.8, LANE, 0.8), 90, target=(2.5, 0, 0))


def _turntable() -> None:
    model = Model("Turntable").lathe(
        ["Iron", "Iron", "Gold", "White", "Red"],
        [(0, -0.1), (2, -0.1), (2, 0.1), (1.7, 0.1), (0.5, 0.1), (0, 0.1)],
        24,
    )
    table = rigid(place("Machines", "Turntable", model.mesh(), (-6, 2.2, 0.12)), "CYLINDER")
    table.rigid_body.kinematic = table.rigidkit.loop = True
    for frame, turn in ((1, 0), (241, 2 * math.tau)):
        table.rotation_euler.z = turn
        table.keyframe_insert("rotation_euler", index=2, frame=frame)
    for key in table.animation_data.action.fcurves[0].keyframe_points:
        key.interpolation = "LINEAR"
    table.rotation_euler.z = 0
    robot = bpy.data.meshes.get("Robot")
    _character("Rider", robot, (-4.8, 2.2, 1.02), 0, shape="CYLINDER")


def _rink() -> None:
    """With no acceleration and no absorption, the puck bounces for ever."""
    _block("Rink", "Ice", (4.4, 4.4, 0.04), (0.4, 2.2, 0))
    for x, y, heading in ((0, -2.3, 0), (0, 2.3, 0), (-2.3, 0, 90), (2.3, 0, 90)):
        length = 4.4 if heading else 4.8
        _block("Board", "White", (length, 0.2, 0.5), (0.4 + x, 2.2 + y, 0), heading)
    coasting = {"rule": "BOUNCE", "absorption": 0, "acceleration": 0, "use_turn": False}
    ball = props.ball(0.35)
    settings = {"shape": "SPHERE", "step_height": 0, "target": (2.6, 1.7, 0), **coasting}
    _character("Puck", ball, (0, 1.6, 0.39), 0, **settings)


def _bend() -> None:
    """The runner wants to go straight, and keeps its speed along each wall."""
    for x, y, heading in ((5.1, 3.4, -60), (8.1, 0.9, 50)):
        _block("Fence", "Timber", (3.2, 0.2, 1.1), (x + 0.6 * (heading < 0), y, 0), heading)
    _block("Gate", "Slate", (4, 0.3, 1.1), (6.4, -1.5, 0))
    _character("Runner", bpy.data.meshes["Robot"], (5.6, 5.6, 0.8), 0, target=(0, -1.2, 0))


def _playtests(hero: Any) -> None:
    """The hero can find a way on to the bridge, and left to itself it takes the last coin."""
    scene: Any = bpy.context.scene
    for kind, goal in (("WALKS", "Coin.001"), ("ENTERS", "Coin.002")):
        playtest = scene.rigidkit.playtests.add()
        playtest.kind, playtest.body, playtest.goal = kind, hero, bpy.data.objects[goal]
