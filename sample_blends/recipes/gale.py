"""A windy yard: a fan that sweeps to and fro, a whirlwind, and a barrel that blows up."""

from __future__ import annotations

import math
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place, rigid, sea
from .tailoring import blow

FRAMES = 192
UP = (0, 0, 1)


def build() -> None:
    scene: Any = bpy.context.scene
    scene.frame_end = FRAMES
    scene.rigidkit.air.enabled = True
    _yard()
    fan((-6.8, -3.4, 0))
    whirlwind((-3.4, 2.4, 0))
    barrel = powder_keg((4.2, 0.6, 0), seconds=2.5)
    light_and_frame(eye=(3, -27, 13), target=(0, -0.4, 1))
    bpy.context.view_layer.objects.active = barrel
    barrel.select_set(True)


def fan(at: Point) -> Any:
    """It blows beach balls along X. Its Wind is its child, and so turns as it is keyed."""
    model = Model("Fan").rod("Iron", 0.45, 0.12, (0, 0, 0.06)).rod("Iron", 0.07, 0.7, (0, 0, 0.4))
    ring = [(0.62, -0.15), (0.7, -0.15), (0.7, 0.15), (0.62, 0.15), (0.62, -0.15)]
    model.lathe("Blue", ring, 16, (0.2, 0, 0.85), (0, 90, 0))
    model.rod("Blue", 0.16, 0.5, (0.05, 0, 0.85), (0, 90, 0))
    for angle in (15, 75, 135):
        model.box("White", (0.03, 0.2, 1.16), (0.24, 0, 0.85), (angle, 0, 0))
    stand = rigid(place("Machines", "Fan", model.mesh(), at), "BOX")
    stand.rigid_body.kinematic = stand.rigidkit.loop = True
    for quarter, degrees in enumerate((-12, 12, -12, 12, -12)):
        stand.rotation_euler.z = math.radians(degrees)
        stand.keyframe_insert("rotation_euler", index=2, frame=1 + quarter * FRAMES // 4)
    cone = {"falloff_type": "CONE", "use_radial_max": True, "radial_max": 28}
    reach = {"falloff_power": 0.6, "use_max_distance": True, "distance_max": 7}
    wind = blow("WIND", (0.2, 0, 0.85), (1, 0, 0), strength=70, flow=0.3, **cone, **reach)
    wind.name, wind.parent, wind.field.z_direction = "Draught", stand, "POSITIVE"
    ball = props.ball(0.35)
    for x, y in ((1.8, 0), (2.5, 0.6), (2.7, -0.5), (3.5, 0.1)):
        rigid(place("Props", "Ball", ball, _beside(at, x, y, 0.35), 50 * x), "SPHERE", 0.3)
    return stand


def whirlwind(at: Point) -> None:
    """A Vortex spins leaves about, an updraught carries them, and Turbulence tosses them."""
    tube = {"falloff_type": "TUBE", "use_radial_max": True, "radial_max": 3.2}
    blow("VORTEX", at, UP, shape="PLANE", strength=3, **tube)
    lift = {"use_max_distance": True, "distance_max": 6, "falloff_power": 0.5}
    blow("WIND", at, UP, strength=130, flow=0, **tube, **lift).name = "Updraught"
    blow("TURBULENCE", at, UP, strength=130, size=2, **tube)
    colours = "Gold", "Orange", "Red"
    leaves = [Model("Leaf").box(colour, (0.42, 0.3, 0.04)).mesh() for colour in colours]
    for step in range(12):
        angle, radius = 2.4 * step, 0.9 + 0.1 * step
        spot = _beside(at, radius * math.cos(angle), radius * math.sin(angle), 0.02)
        leaf = place("Props", "Leaf", leaves[step % 3], spot, 47 * step)
        rigid(leaf, "BOX", 0.22 + 0.01 * step)


def powder_keg(at: Point, seconds: float) -> Any:
    """It throws the crates around it, but not the one that a wall shields."""
    barrel = place("Props", "Keg", props.barrel(), _beside(at, 0, 0, 0.45))
    explosion = barrel.rigidkit.explosion
    explosion.enabled, explosion.time, explosion.impulse, explosion.radius = True, seconds, 900, 4
    wall = Model("Wall").box("Stone", (2.4, 0.3, 1.3)).mesh()
    place("Terrain", "Wall", wall, _beside(at, -1.5, 0, 0.65), 90)
    crate = props.crate(0.7)
    spots = [(-2.3, -0.3, 0), (1.3, 0.2, 0), (1.3, 0.2, 1), (1.1, -1.1, 0)]
    spots += [(-0.4, 1.3, 0), (0.4, 1.3, 0), (0, 1.3, 1)]
    for number, (x, y, level) in enumerate(spots):
        name = "Crate" if number else "Sheltered"
        box = place("Props", name, crate, _beside(at, x, y, 0.35 + 0.7 * level), 12 * level)
        box.rigidkit.use_density, box.rigidkit.density, box.rigidkit.shape = True, 130, "BOX"
    return barrel


def _yard() -> None:
    place("Terrain", "Lawn", props.lawn(18, 14), (0, 0, -0.5))
    for length, (x, y), heading in ((17.6, (0, 6.65), 0), (13, (8.65, 0), 90)):
        hedge = Model("Hedge").box("Pine", (length, 0.3, 1)).mesh()
        for side in (-1, 1):
            place("Terrain", "Hedge", hedge, (side * x, side * y, 0.5), heading)
    pine = props.pine()
    for x, y in ((-7.4, 5.4), (7.4, -5.2)):
        place("Scenery", "Pine", pine, (x, y, 0), 40 * x).scale = (0.8,) * 3
    sea(-0.9)


def _beside(at: Point, x: float, y: float, z: float) -> Point:
    return at[0] + x, at[1] + y, at[2] + z
