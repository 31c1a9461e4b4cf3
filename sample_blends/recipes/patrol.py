"""A yard where everything goes by a governor: two patrols, a flier, followers and a sweeper."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place, sea

WELL = (-2.5, 0.5)
ROUND = 3.4  # m: the radius of the guard's way about the well


def build() -> None:
    _yard()
    guard = _guard()
    _ducks(guard)
    _sentry()
    _drone()
    _sweeper()
    light_and_frame(eye=(6, -27, 15), target=(0, -0.6, 0.3))
    bpy.context.scene.frame_end = 360
    bpy.context.view_layer.objects.active = guard
    guard.select_set(True)


def _yard() -> None:
    place("Terrain", "Lawn", props.lawn(18, 14), (0, 0, -0.5))
    place("Terrain", "Rampart", Model("Rampart").box("Stone", (15, 1.8, 1.4)).mesh(), (0, 6, 0.7))
    merlon = Model("Merlon").box("Slate", (0.9, 0.3, 0.6)).mesh()
    for step in range(9):
        place("Terrain", "Merlon", merlon, (1.75 * (step - 4), 6.75, 1.7))
    well = Model("Well").lathe(
        ["Stone", "Stone", "Slate", "Stone", "Sea"],
        [(0, 0), (1.3, 0), (1.3, 0.7), (1.05, 0.7), (1.05, 0.66), (0, 0.66)],
        16,
    )
    place("Terrain", "Well", well.mesh(), (*WELL, 0))
    pine = props.pine()
    for x, y in ((-7.8, 3.4), (-7.6, -5.4), (7.8, 3.6)):
        place("Terrain", "Pine", pine, (x, y, 0), 40 * x).scale = (0.8,) * 3
    path = Model("Path").lathe("Sand", [(ROUND + 0.6, 0.01), (ROUND - 0.6, 0.01)], 32)
    place("Scenery", "Path", path.mesh(), (*WELL, 0))
    sea(-0.9)


def _curve(name: str, points: Sequence[Point], closed: bool) -> Any:
    curve: Any = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.resolution_u = "3D", 4
    spline = curve.splines.new("BEZIER")
    spline.bezier_points.add(len(points) - 1)
    for knot, point in zip(spline.bezier_points, points, strict=True):
        knot.co = point
        knot.handle_left_type = knot.handle_right_type = "AUTO"
    spline.use_cyclic_u = closed
    return place("Routes", name, curve, (0, 0, 0.05))  # clear of the ground, to be seen


def _governed(name: str, mesh: Any, at: Point, heading: float, **settings: Any) -> Any:
    actor = place("Actors", name, mesh, at, heading)
    actor.rigidkit.use_density, actor.rigidkit.density = True, 120
    actor.rigidkit.controller.type = "GOVERNOR"
    for key, value in settings.items():
        setattr(actor.rigidkit.controller.governor, key, value)
    return actor


def _on_round(degrees: float, z: float) -> Point:
    angle = math.radians(degrees)
    return WELL[0] + ROUND * math.cos(angle), WELL[1] + ROUND * math.sin(angle), z


def _guard() -> Any:
    curve = _curve("Round", [_on_round(45 * step, 0) for step in range(8)], closed=True)
    return _governed("Guard", props.robot(), _on_round(-45, 0.8), 135, goal="PATROL", curve=curve)


def _ducks(leader: Any) -> None:
    """Each follows the one ahead."""
    model = Model("Duck").lump("Gold", (0.46, 0.56, 0.4), (0, 0.03, -0.1))
    model.lump("Gold", (0.3,) * 3, (0, -0.12, 0.16)).box(
        "Orange", (0.13, 0.12, 0.04), (0, -0.29, 0.13)
    )
    for side in (-1, 1):
        model.box("Iron", (0.04,) * 3, (0.08 * side, -0.235, 0.21))
    duck = model.mesh()
    for step in range(1, 4):
        angle = -45 - 19 * step
        follow = {"goal": "FOLLOW", "leader": leader, "distance": 1.1, "speed": 3}
        leader = _governed("Duck", duck, _on_round(angle, 0.3), angle + 180, **follow)


def _sentry() -> None:
    curve = _curve("Beat", [(-6.5, 5.8, 1.4), (6.5, 5.8, 1.4)], closed=False)
    beat = {"goal": "PATROL", "curve": curve, "speed": 1.5, "turn_rate": math.pi}
    _governed("Sentry", bpy.data.meshes["Robot"], (2, 5.8, 2.2), 90, form="PLAIN", **beat)


def _drone() -> None:
    """It governs Z too, and the adaptive form carries its weight."""
    model = Model("Drone").lump("Blue", (0.6, 0.7, 0.36)).box("Sea", (0.3, 0.1, 0.1), (0, -0.32, 0))
    for x in (-0.42, 0.42):
        for y in (-0.42, 0.42):
            model.rod("White", 0.24, 0.03, (x, y, 0.1))
    for turn in (45, -45):
        model.box("Iron", (1.2, 0.07, 0.06), (0, 0, 0.055), (0, 0, turn))
    points = [(4, -2, 3), (5, 2, 4.2), (0, 2.5, 3), (-5, 1, 4.4), (-3, -3.5, 2.8), (1, -4, 4)]
    flight = {"goal": "PATROL", "curve": _curve("Flight", points, closed=True), "speed": 3}
    drone = _governed("Drone", model.mesh(), points[0], 150, axes=(True, True, True), **flight)
    drone.rigidkit.shape = "BOX"


def _sweeper() -> None:
    """A servo with a force limit: it labours when it meets the crates."""
    model = Model("Sweeper").box("Red", (1.2, 1.1, 0.5), (0, 0.05, 0.05))
    model.box("Iron", (1.3, 1.2, 0.25), (0, 0.05, -0.225)).box(
        "Gold", (1.3, 0.1, 0.7), (0, -0.6, 0)
    )
    model.box("White", (0.6, 0.5, 0.06), (0, 0.2, 0.32))
    curve = _curve("Lane", [(4.6, 3.4, 0), (4.6, -3.8, 0)], closed=False)
    servo = {"form": "SERVO", "gain": 1500, "use_max_force": True, "max_force": 900}
    lane = {"goal": "PATROL", "curve": curve, "speed": 1.6, "turn_rate": math.pi}
    sweeper = _governed("Sweeper", model.mesh(), (4.6, 3, 0.35), 0, **lane, **servo)
    sweeper.rigidkit.shape = "BOX"
    crate = props.crate(0.7)
    for x, y, z in ((4.2, -0.5, 0.35), (5, -0.6, 0.35), (4.6, -0.55, 1.05)):
        box = place("Props", "Crate", crate, (x, y, z), 9 * y + 20 * z)
        box.rigidkit.use_density, box.rigidkit.density = True, 120
