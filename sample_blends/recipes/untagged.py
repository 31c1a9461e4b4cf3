"""A yard with no physics at all, whose clutter is poised to tumble once it is marked as Props."""

from __future__ import annotations

import math
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place

FIXED, LOOSE = "Yard", "Clutter"  # neither is the name of a role
TOP = 2.4  # m: the terrace's height
RAMP = (-4.0, 0.8)  # m along X: from the terrace's edge to the grass
SLOPE = math.atan2(TOP, RAMP[1] - RAMP[0])
CRATE, SMALL_CRATE = 0.8, 0.55  # m


def build() -> None:
    _yard()
    _rolling()
    _stacked()
    light_and_frame(eye=(-7, -25, 14), target=(2.4, -1, 0.6))  # off centre, for the sidebar
    bpy.context.view_layer.update()
    for item in bpy.data.collections["Stage"].objects:
        item.hide_set(True)  # their guide lines would cross the yard
    for item in bpy.data.collections[LOOSE].objects:
        item.select_set(True)
    bpy.context.view_layer.objects.active = bpy.data.objects["Barrel"]


def _yard() -> None:
    place(FIXED, "Lawn", props.lawn(15, 10), (0, 0, -0.5))
    terrace = Model("Terrace").box("Stone", (2.8, 5.8, TOP - 0.2), (-0.1, 0, TOP / 2 - 0.1))
    terrace.box("Sand", (3, 6, 0.2), (0, 0, TOP - 0.1))
    place(FIXED, "Terrace", terrace.mesh(), (RAMP[0] - 1.5, 1.2, 0))
    place(FIXED, "Ramp", _ramp(), (sum(RAMP) / 2, 0, TOP / 2)).rotation_euler.y = SLOPE
    long, short = _fence(14.4), _fence(9.4)
    for y in (-4.7, 4.7):
        place(FIXED, "Fence", long, (0, y, 0))
    for x in (-7.2, 7.2):
        place(FIXED, "Fence", short, (x, 0, 0), 90)
    pine, rock = props.pine(), props.rock()
    for at, size in (((-5.8, 3, TOP), 0.8), ((-2.2, 3.5, 0), 1.1), ((5.8, 3.4, 0), 1)):
        place(FIXED, "Pine", pine, at, 50 * at[0]).scale = (size,) * 3
    for x, y, size in ((-5.6, -3.4, 1), (-4.5, -3.7, 0.55), (0.2, 3.6, 0.8)):
        place(FIXED, "Rock", rock, (x, y, 0.2 * size), 70 * x).scale = (size,) * 3


def _ramp() -> Any:
    """Its deck's top is the plane Z = 0."""
    length = TOP / math.sin(SLOPE)
    model = Model("Ramp").box("Plank", (length, 2.6, 0.12), (0, 0, -0.06))
    for y in (-1.35, 1.35):
        model.box("Timber", (length, 0.14, 0.36), (0, y, 0.02))
    return model.mesh()


def _fence(length: float) -> Any:
    model = Model("Fence")
    for z in (0.25, 0.55):
        model.box("White", (length, 0.06, 0.14), (0, 0, z))
    spans = round(length / 2.4)
    for post in range(spans + 1):
        model.box("Timber", (0.16, 0.16, 0.75), (length * (post / spans - 0.5), 0, 0.375))
    return model.mesh()


def _on_ramp(x: float, y: float, radius: float) -> Point:
    return x, y, (RAMP[1] - x) * math.tan(SLOPE) + (radius + 0.01) / math.cos(SLOPE)


def _rolling() -> None:
    red, blue = props.barrel("Red"), props.barrel("Blue")
    for mesh, x, y in ((red, -3.6, -0.6), (blue, -3.5, 0.6), (blue, -2.6, -0.5), (red, -2.4, 0.55)):
        place(LOOSE, "Barrel", mesh, _on_ramp(x, y, 0.35)).rotation_euler.x = math.pi / 2
    place(LOOSE, "Ball", props.ball(0.55), (-2.9, 0, 4))


def _stacked() -> None:
    """A wall of crates in the barrels' way, and a tower that leans too far."""
    small, crate = props.crate(SMALL_CRATE), props.crate(CRATE)
    for level, width in enumerate((4, 3, 2, 1)):
        for index in range(width):
            at = (2.2, 1.15 * SMALL_CRATE * (index - (width - 1) / 2), SMALL_CRATE * (level + 0.5))
            place(LOOSE, "Crate", small, at, 4 * index - 5 * level)
    for level in range(5):
        at = (5.6 - 0.24 * level, -2.4, CRATE * (level + 0.5))
        place(LOOSE, "Crate", crate, at, 12 * level)
    place(LOOSE, "Chest", props.chest(), (-1.2, -3.1, 0.34), 15)
