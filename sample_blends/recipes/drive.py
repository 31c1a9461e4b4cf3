"""A test track: a sports car on rays takes a ramp, and a truck on joints flattens the cones."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place, sea

FIELD = (62, 36)  # m within the barriers
STRAIGHT, BEND, LANE = 24, 11, 8  # m: the oval's straights, its radius, and its width
SEAM = 0.002  # m between two blocks, which would otherwise share a face
ON_AXLE = (0, 90, 0)  # lays a lathed piece's axis along X


def build() -> None:
    bpy.context.scene.frame_end = 240
    _ground()
    _obstacles()
    car = _sports_car((-15, -BEND - 1.6, 0), heading=90)
    car.throttle = 0.5
    truck = _truck((-7, -BEND + 4.6, 0), heading=90)
    truck.wheels, truck.throttle, truck.steering = "JOINTS", 0.35, 0.6
    pine = props.pine()
    for x, y in (
        (-29, 16),
        (-26, 17),
        (-28, -15),
        (28, 16),
        (25, 16.5),
        (29, -15),
        (9, 1),
        (12, 3),
    ):
        place("Scenery", "Pine", pine, (x, y, 0), 40 * x).scale = (1.5, 1.5, 1.5)
    sea(-0.8)
    light_and_frame(eye=(-24.5, -36, 14), target=(-3.8, -8.6, 0))
    bpy.context.view_layer.objects.active = car.id_data


def _ground() -> None:
    width, depth = FIELD
    place("Terrain", "Lawn", props.lawn(width + 2, depth + 2), (0, 0, -0.5)).rigidkit.shape = "BOX"
    for length, reach, heading in ((width, depth, 0), (depth, width, 90)):
        model, count = Model("Barrier"), round(length / 4)
        for index in range(count):
            along = ((index + 0.5) / count - 0.5) * length
            model.box(
                ("Red", "White")[index % 2], (length / count - SEAM, 0.8, 1.2), (along, 0, 0.6)
            )
        mesh = model.mesh()
        for side in (-reach / 2 - 0.4, reach / 2 + 0.4):
            at = (side, 0, 0) if heading else (0, side, 0)
            place("Terrain", "Barrier", mesh, at, heading).rigidkit.shape = "BOX"
    place("Scenery", "Track", _track(), (0, 0, 0.01))


def _track() -> Any:
    """Paint on the lawn, with a kerb on each side."""
    angles = [math.pi * step / 14 - math.pi / 2 for step in range(15)]
    ends = [(STRAIGHT / 2 * end, end, angle) for end in (1, -1) for angle in angles]
    edges = [BEND + offset for offset in (-LANE / 2 - 0.5, -LANE / 2, LANE / 2, LANE / 2 + 0.5)]
    model = Model("Track")
    for step, pair in enumerate(pairwise([*ends, ends[0]])):
        kerb = ("White", "Red")[step % 2 and pair[0][1] == pair[1][1]]
        for (inner, outer), colour in zip(pairwise(edges), (kerb, "Slate", kerb), strict=True):
            corners = [
                (x + end * radius * math.cos(angle), end * radius * math.sin(angle), 0)
                for x, end, angle in pair
                for radius in (inner, outer)
            ]
            model.add(corners, [(0, 1, 3, 2)], [colour])
    return model.mesh()


def _obstacles() -> None:
    lane = -BEND - 1.6
    wedge = [(x, y, z) for y in (-1.9, 1.9) for x, z in ((-3, 0), (3, 0), (3, 0.9))]
    faces = [(0, 2, 5, 3), (1, 4, 5, 2), (0, 1, 2), (3, 5, 4), (0, 3, 4, 1)]
    ramp = Model("Ramp").add(wedge, faces, ["Gold", *["Iron"] * 4]).mesh()
    place("Terrain", "Ramp", ramp, (-3, lane, 0)).rigidkit.shape = "HULL"
    crate = props.crate(0.9)
    for row in range(3):
        for column in range(3 - row):
            at = (8, lane + (column + row / 2 - 1) * 0.98, 0.45 + 0.9 * row)
            _light(place("Props", "Crate", crate, at), "BOX", density=25)
    profile = [(0, 0), (0.3, 0), (0.19, 0.3), (0.12, 0.5), (0, 0.8)]
    cone = Model("Cone").lathe(["Orange", "Orange", "White", "Orange"], profile).mesh()
    for x, y in ((-0.5, -5.2), (0.6, -3.6), (1.2, -1.8), (1.4, 0), (1.2, 1.8), (0.6, 3.6)):
        _light(place("Props", "Cone", cone, (x, y, 0)), "HULL", density=60)


def _light(item: Any, shape: str, density: float) -> None:
    item.rigidkit.shape, item.rigidkit.use_density, item.rigidkit.density = shape, True, density


def _sports_car(at: Point, heading: float) -> Any:
    body = Model("Sports Car")
    _loft(body, "Red", (-2.2, 0.72, 0.22, 0.42), (-1.3, 0.84, 0.18, 0.74), (2.1, 0.84, 0.22, 0.8))
    roof = (-0.1, 0.64, 0.7, 1.16), (0.7, 0.64, 0.7, 1.16)
    _loft(body, "Iron", (-0.9, 0.72, 0.7, 0.76), *roof, (1.6, 0.7, 0.7, 0.8))
    body.box("Red", (1.3, 0.84, 0.05), (0, 0.3, 1.17))
    body.box("White", (1.8, 0.36, 0.05), (0, 1.98, 1.06), (8, 0, 0))
    for side in (-0.52, 0.52):
        body.box("Iron", (0.06, 0.2, 0.28), (side, 1.95, 0.92))
        body.box("White", (0.3, 0.26, 0.04), (side, -1.98, 0.5), (19.6, 0, 0))
    hubs = [(x, y, 0.35) for y in (-1.3, 1.35) for x in (0.84, -0.84)]
    return _rig("Sports Car", body, _wheel(0.35, 0.28, "Gold"), hubs, at, heading, "SPORTS_CAR")


def _truck(at: Point, heading: float) -> Any:
    body = Model("Truck").box("Iron", (1.3, 6.6, 0.4), (0, 0, 0.85))
    body.box("Blue", (2.2, 1.8, 0.85), (0, -2.5, 1.525))
    body.box("Stone", (2.3, 0.2, 0.35), (0, -3.4, 0.9))
    _loft(body, "Ice", (-3.36, 1.04, 1.95, 1.97), (-3.1, 1.04, 1.95, 2.6), (-2.2, 1.04, 1.95, 2.6))
    body.box("Blue", (2.2, 0.6, 0.65), (0, -1.9, 2.275))
    body.box("Blue", (2.2, 1.56, 0.1), (0, -2.38, 2.65))
    body.box("White", (2.4, 4.7, 1.9), (0, 1.0, 2.1))
    body.box("Orange", (2.42, 4.72, 0.3), (0, 1.0, 1.8))
    for side in (-0.8, 0.8):
        body.box("Gold", (0.34, 0.06, 0.2), (side, -3.41, 1.35))
    hubs = [(x, y, 0.5) for y in (-2.4, 1.3, 2.45) for x in (0.98, -0.98)]
    return _rig("Truck", body, _wheel(0.5, 0.42, "Stone"), hubs, at, heading, "TRUCK")


def _loft(model: Model, colour: str, *sections: tuple[float, float, float, float]) -> None:
    """A block through some sections, each of y, half the width, the bottom and the top."""
    points = [
        (side * half, y, z)
        for y, half, low, high in sections
        for side, z in ((-1, low), (1, low), (1, high), (-1, high))
    ]
    last = len(points) - 4
    faces = [(0, 1, 2, 3), (last + 3, last + 2, last + 1, last)]
    faces += [
        (ring + a, ring + 4 + a, ring + 4 + b, ring + b)
        for ring in range(0, last, 4)
        for a, b in pairwise((0, 1, 2, 3, 0))
    ]
    model.add(points, faces, [colour] * len(faces))


def _wheel(radius: float, width: float, rim: str) -> Any:
    half = [(0, 0.4), (0.62, 0.4), (0.66, 0.5), (0.92, 0.5), (1, 0.36)]
    profile = [(r * radius, -z * width) for r, z in half]
    profile += [(r, -z) for r, z in reversed(profile)]
    bands = [rim, rim, "Iron", "Iron"]
    model = Model("Wheel").lathe([*bands, "Iron", *bands[::-1]], profile, 16, turn=ON_AXLE)
    for angle in (0, 90):  # spokes, which show that it spins
        model.box("Iron", (0.86 * width, 1.3 * radius, 0.14 * radius), turn=(angle, 0, 0))
    return model.mesh()


def _rig(
    name: str, body: Model, wheel: Any, hubs: list[Point], at: Point, heading: float, preset: str
) -> Any:
    """As an artist does it: select the chassis, and press two buttons. Returns its settings."""
    chassis = place("Vehicles", name, body.mesh(), at, heading)
    for hub in hubs:
        place("Vehicles", f"{name} Wheel", wheel, hub).parent = chassis
    bpy.context.view_layer.objects.active = chassis
    operators: Any = bpy.ops.rigidkit
    operators.rig_vehicle()
    operators.vehicle_preset(preset=preset)
    return chassis.rigidkit.controller.vehicle
