"""Path bodies with their cargo: a train, a lift, and a hoist whose load hangs from a dummy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import constrain, light_and_frame, place, rigid, sea

MOVERS = "Paths"
ABOUT_X, ABOUT_Y = (0, 90, 0), (90, 0, 0)  # turns that put Z on these axes
STRAIGHT, BEND = 4.5, 5.0  # m: half of each straight of the oval, and the radius of its ends
DECK = 0.72  # m: the top of a wagon


def build() -> None:
    scene: Any = bpy.context.scene
    scene.frame_end = 600
    rigid(place("Ground", "Lawn", props.lawn(24, 16), (0, 0, -0.5)), "BOX")
    scene.rigidbody_world.point_cache.frame_end = scene.frame_end
    _train(_track())
    _lift(-3.5, 0.6)
    _hoist((1.0, 1.2, 4.0), (7.0, -0.6, 4.0))
    platform = (
        Model("Platform").box("Stone", (8, 1.3, 0.4)).box("Gold", (8, 0.15, 0.41), (0, 0.5, 0))
    )
    rigid(place("Ground", "Platform", platform.mesh(), (0, -BEND - 1.6, 0.2)), "BOX")
    pine, blooms = props.pine(), props.flowers("White")
    for x, y in ((-10.6, 6.6), (-8.6, 7), (10.4, 6.4), (-10.6, -6.2), (3, 7)):
        place("Scenery", "Pine", pine, (x, y, 0), 40 * x)
    for x, y in ((-7, -1.5), (-1, -2.6), (6.4, -6.8), (10.4, -5), (2, 3)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 40 * x)
    sea(-0.8)
    light_and_frame(eye=(10, -33, 19), target=(0, -0.3, 0.3))


def _controlled(item: Any, kind: str, **settings: Any) -> Any:
    item.rigidkit.controller.type = kind
    for name, value in settings.items():
        setattr(getattr(item.rigidkit.controller, kind.lower()), name, value)
    return item


def _line(name: str, points: Sequence[Point]) -> Any:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    return place("Curves", name, curve, (0, 0, 0))


def _track() -> Any:
    """An oval of Bézier arcs, and the rails that show it."""
    curve = bpy.data.curves.new("Track", "CURVE")
    curve.dimensions, curve.resolution_u = "3D", 8
    spline = curve.splines.new("BEZIER")
    spline.use_cyclic_u = True
    spline.bezier_points.add(5)
    handle = 0.5523 * BEND  # which makes a quarter of a circle
    for point, quarter, side in zip(
        spline.bezier_points, (-1, 0, 1, 1, 2, 3), (1, 1, 1, -1, -1, -1), strict=True
    ):
        c, s = math.cos(quarter * math.pi / 2), math.sin(quarter * math.pi / 2)
        x, y = side * STRAIGHT + BEND * c, BEND * s
        point.co = x, y, 0
        point.handle_left = x + handle * s, y - handle * c, 0
        point.handle_right = x - handle * s, y + handle * c, 0

    half = Model("Rails")
    for step in range(10):
        _sleeper(half, (STRAIGHT * (step - 4.5) / 5, -BEND), 0, STRAIGHT / 5, 0)
    for heading in range(5, 180, 10):
        x, y = math.sin(math.radians(heading)), -math.cos(math.radians(heading))
        _sleeper(half, (STRAIGHT + BEND * x, BEND * y), heading, 0.88, 1 / BEND)
    rails = half.mesh()
    for heading in (0, 180):
        place("Scenery", "Rails", rails, (0, 0, 0), heading)
    return place("Curves", "Track", curve, (0, 0, 0))


def _sleeper(model: Model, at: Point, heading: float, pitch: float, curvature: float) -> None:
    """With a length of both rails."""
    (x, y), turn = at, (0, 0, heading)
    c, s = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    model.box("Timber", (0.3, 1.5, 0.06), (x, y, 0.03), turn)
    for left in (-0.5, 0.5):
        size = pitch * (1 - left * curvature), 0.09, 0.08
        model.box("Slate", size, (x - left * s, y + left * c, 0.1), turn)


def _chassis(name: str, colour: str) -> Model:
    model = Model(name).box(colour, (2.2, 1.3, 0.2), (0, 0, DECK - 0.1))
    for x in (-0.7, 0.7):
        model.rod("Iron", 0.22, 1.2, (x, 0, 0.36), ABOUT_Y)
    return model.box("Iron", (2.5, 0.16, 0.1), (0, 0, 0.5))


def _train(track: Any) -> None:
    """It waits at the platform after each lap. Only friction holds its cargo."""
    model = _chassis("Locomotive", "Iron").rod("Red", 0.42, 1.3, (0.35, 0, 1.14), ABOUT_X)
    model.box("Red", (0.8, 1.1, 1.1), (-0.65, 0, 1.27)).box(
        "Ice", (0.5, 1.12, 0.35), (-0.65, 0, 1.5)
    )
    model.box("Iron", (1, 1.3, 0.1), (-0.65, 0, 1.87)).rod("Gold", 0.14, 0.5, (0.7, 0, 1.75))
    engine = place(MOVERS, "Locomotive", model.mesh(), (3.2, -BEND, 0))
    engine.rigidkit.shape = "BOX"
    settings = {"speed": 3, "acceleration": 1, "pause": 1.5, "turning": "FOLLOW", "wheelbase": 1.4}
    _controlled(engine, "PATH", curve=track, **settings)
    loads = (("Blue", props.crate(0.9), "BOX"), ("Orange", props.barrel("Violet"), "CYLINDER"))
    for number, (colour, mesh, shape) in enumerate(loads, start=1):
        x = 3.2 - 2.6 * number
        wagon = place(MOVERS, f"Wagon {number}", _chassis("Wagon", colour).mesh(), (x, -BEND, 0))
        _controlled(wagon, "PATH", leader=engine).rigidkit.shape = "BOX"
        rigid(wagon, "BOX").rigid_body.friction = 1  # or its freight creeps outward in the bends
        bottom = min(vertex.co.z for vertex in mesh.vertices)
        rigid(place("Cargo", f"Freight {number}", mesh, (x, -BEND, DECK - bottom)), shape, 40)


def _lift(x: float, y: float) -> None:
    """It goes up and down beside a tower, and waits at both ends."""
    tower = Model("Tower").box("Stone", (2, 2.4, 3.3), (0, 0, -0.1))
    tower.box("Slate", (2.02, 2.42, 0.2), (0, 0, 1.65))
    for side in (-0.7, 0.7):
        tower.box("Iron", (0.04, 0.16, 3.5), (1.02, side, 0))
    rigid(place("Ground", "Tower", tower.mesh(), (x - 2.1, y, 1.75)), "BOX")
    model = Model("Lift").box("Gold", (2, 2, 0.2)).box("Iron", (1.7, 1.7, 0.204))
    lift = rigid(place(MOVERS, "Lift", model.mesh(), (x, y, 0.12)), "BOX")
    shaft = _line("Shaft", [(x, y, 0.12), (x, y, 3.4)])
    _controlled(lift, "PATH", curve=shaft, speed=1.5, acceleration=1.5, pause=1)
    rigid(place("Cargo", "Crate", props.crate(1), (x, y, 0.722), 17), "BOX", 30)


def _hoist(start: Point, end: Point) -> None:
    """A trolley on a beam. Two hinges with a dummy between let its load swing but not spin."""
    heading = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    span, middle = math.dist(start, end) + 1, [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    gantry = Model("Gantry").box("Orange", (span + 0.3, 0.24, 0.24), (0, 0, 0.25))
    for side in (-span / 2, span / 2):
        gantry.box("Orange", (0.2, 0.2, start[2] + 0.13), (side, 0, 0.065 - start[2] / 2))
    place("Scenery", "Gantry", gantry.mesh(), middle, heading)

    at = [a + (b - a) * 0.3 for a, b in zip(start, end, strict=True)]
    stop = [a + (b - a) * 0.8 for a, b in zip(start, end, strict=True)]
    trolley = place(MOVERS, "Trolley", Model("Trolley").box("Iron", (0.7, 0.4, 0.3)).mesh(), at)
    trolley.rotation_euler.z = math.radians(heading)
    _controlled(rigid(trolley, "BOX"), "PATH", curve=_line("Beam", [at, stop]), speed=0.8, pause=1)

    pivot = at[0], at[1], at[2] - 0.3
    model = Model("Cross").rod("Gold", 0.06, 0.4, turn=ABOUT_X).rod("Gold", 0.06, 0.4, turn=ABOUT_Y)
    cross = _controlled(place(MOVERS, "Cross", model.mesh(), pivot), "DUMMY")
    load = rigid(place("Cargo", "Load", props.crate(0.9), (at[0], at[1], 1.5)), "BOX", 200)
    load.rigid_body.linear_damping = 0.3
    rod = Model("Rod").rod("Slate", 0.035, pivot[2] - 1.95, (0, 0, (pivot[2] - 1.05) / 2))
    place("Cargo", "Rod", rod.mesh(), (0, 0, 0)).parent = load
    constrain("Upper pin", "HINGE", trolley, cross, pivot, ABOUT_X)
    constrain("Lower pin", "HINGE", cross, load, pivot, ABOUT_Y)
