"""An obstacle course that runs by itself: joints, a motor, a spring, a lift and two surfaces."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import bpy

from . import props
from .modelling import Model, Point, material
from .staging import constrain, light_and_frame, place, rigid, sea

PARTS = "Machines"
ABOUT_Y = (90, 0, 0)  # turns a constraint's Z, which is a hinge's axis, onto -Y
LOOP = 144  # frames: six seconds


def build() -> None:
    scene: Any = bpy.context.scene
    scene.frame_end = LOOP
    lawn = rigid(place("Ground", "Lawn", props.lawn(19, 13), (0, 0, -0.5)), "BOX")
    scene.rigidbody_world.point_cache.frame_end = LOOP
    scene.rigidbody_world.solver_iterations = 40  # or the bridge stretches in Blender's playback
    _windmill(-6.6, 3.6)
    _bridge(1.2, 4)
    _lift(7, 4)
    _slide(-5.6, -1.2)
    _wrecking_ball(-0.3, -2)
    _spring_pad(lawn, 6.8, -2.2)
    pine, blooms = props.pine(), props.flowers("White")
    for x, y in ((-8.6, 5.8), (-3.9, 5.9), (8.8, 5.9)):
        place("Scenery", "Pine", pine, (x, y, 0), 40 * x)
    for x, y in ((-8.4, -5), (-2.6, -5.4), (-3, 1.6), (4.6, -5.2), (8.4, -4.6), (5, 1)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 40 * x)
    sea(-0.8)
    light_and_frame(eye=(7, -29, 14), target=(0, 0, 1))


def _part(name: str, mesh: Any, at: Point, shape: str, mass: float | None = None) -> Any:
    return rigid(place(PARTS, name, mesh, at), shape, mass)


def _windmill(x: float, y: float) -> None:
    """Blender's own motor, which holds nothing and so goes with a hinge."""
    walls = [(0, -2), (1.2, -2), (1.15, -1.5), (0.8, 1.6), (1.0, 1.6), (0, 2.9)]
    mill = Model("Mill").lathe(
        ["Slate", "Slate", "White", "Red", "Red"], walls, 8, turn=(0, 0, 22.5)
    )
    mill.box("Timber", (0.55, 0.2, 1), (0, -1.05, -1.5))
    tower = _part("Mill", mill.mesh(), (x, y, 2), "CONVEX_HULL")
    model = Model("Sails").rod("Iron", 0.2, 0.5, turn=ABOUT_Y)
    for angle in (20, 110, 200, 290):
        c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        model.box("Timber", (2.2, 0.1, 0.1), (1.1 * c, 0, 1.1 * s), (0, -angle, 0))
        model.box(
            "Plank", (1.6, 0.04, 0.5), (1.4 * c - 0.3 * s, 0, 1.4 * s + 0.3 * c), (0, -angle, 0)
        )
    hub = (x, y - 1.2, 3.3)
    sails = _part("Sails", model.mesh(), hub, "CONVEX_HULL", 40)
    constrain("Axle", "HINGE", tower, sails, hub, ABOUT_Y)
    motor = constrain("Drive", "MOTOR", tower, sails, hub, (0, 0, 90))
    motor.use_motor_ang, motor.motor_ang_target_velocity = True, 1.0
    motor.motor_ang_max_impulse = 400


def _bridge(x: float, y: float) -> None:
    """Hinged planks between two piers: a closed loop, which carries a barrel."""
    pier = Model("Pier").box("Stone", (1.4, 2, 2.2), (0, 0, -0.1))
    mesh = pier.box("Slate", (1.42, 2.02, 0.2), (0, 0, 1.1)).mesh()
    count, half, sag = 8, 2.4, 0.45
    pins = [
        (x + half * u, y, 2.32 - sag * (1 - u * u))
        for u in (2 * index / count - 1 for index in range(count + 1))
    ]
    plank = Model("Plank").box("Plank", (0.52, 1.4, 0.1))
    for side in (-0.6, 0.6):
        plank.box("Timber", (0.6, 0.08, 0.11), (0, side, 0))
    deck = plank.mesh()
    links = [_part("Pier", mesh, (x - half - 0.71, y, 1.2), "BOX")]
    for (x0, _, z0), (x1, _, z1) in pairwise(pins):
        links.append(_part("Plank", deck, ((x0 + x1) / 2, y, (z0 + z1) / 2), "BOX", 12))
        links[-1].rotation_euler.y = -math.atan2(z1 - z0, x1 - x0)
    links.append(_part("Pier", mesh, (x + half + 0.71, y, 1.2), "BOX"))
    for pin, (first, second) in zip(pins, pairwise(links), strict=True):
        constrain("Pin", "HINGE", first, second, pin, ABOUT_Y)
    _part("Barrel", props.barrel("Blue"), (x + 0.3, y, 2.42), "CYLINDER", 15)


def _lift(x: float, y: float) -> None:
    """A keyframed platform, which loops, under a load."""
    model = Model("Lift").box("Gold", (2.2, 2.2, 0.24)).box("Iron", (1.9, 1.9, 0.25))
    lift = _part("Lift", model.mesh(), (x, y, 0.15), "BOX")
    lift.rigid_body.kinematic = lift.rigidkit.loop = True
    for frame, z in ((61, 2.28), (85, 2.28), (LOOP + 1, 0.15), (1, 0.15)):
        lift.location.z = z
        lift.keyframe_insert("location", index=2, frame=frame)
    _part("Cargo", props.crate(1), (x, y, 0.775), "BOX", 30).rotation_euler.z = 0.3
    rails = Model("Rails").box("Red", (2.2, 0.2, 0.2), (0, 0, 3.3))
    for side in (-1, 1):
        rails.box("Iron", (0.16, 0.16, 3.2), (side, 0, 1.6))
    place("Scenery", "Rails", rails.mesh(), (x, y + 1.25, 0))


def _slide(x: float, y: float) -> None:
    """One mesh with two lanes. The crate on ice slides down, and the one on sand stays."""
    for name, friction in (("Ice", 0.03), ("Sand", 1.0)):
        surface = material(name).rigidkit
        surface.use_friction, surface.friction = True, friction
    run, rise, width = 3.6, 1.2, 1.5
    model = Model("Slide")
    for lane, colour in ((-width, "Ice"), (0, "Sand")):
        ends = [(-run / 2, 0), (run / 2, 0), (run / 2, rise)]
        points = [(side, along, z) for side in (lane, lane + width) for along, z in ends]
        outer = (0, 2, 1) if lane else (3, 4, 5)
        model.add(points, [(0, 3, 5, 2), (1, 2, 5, 4), outer], [colour, "Cliff", "Cliff"])
    _part("Slide", model.mesh(), (x, y, 0), "MESH")
    slope, crate = math.atan2(rise, run), props.crate(0.7)
    for name, side in (("Crate on ice", -width / 2), ("Crate on sand", width / 2)):
        at = (x + side, y + 1.1 - 0.35 * math.sin(slope), rise * 2.9 / run + 0.35 * math.cos(slope))
        _part(name, crate, at, "BOX", 10).rotation_euler.x = slope


def _wrecking_ball(x: float, y: float) -> None:
    """It swings into a target, whose weld breaks."""
    model = Model("Gantry").box("Orange", (0.3, 3, 0.3), (0, 0, 4))
    for side in (-1.35, 1.35):
        model.box("Orange", (0.26, 0.26, 3.85), (0, side, 1.925))
        model.box("Iron", (0.8, 0.6, 0.2), (0, side, 0.1))
    gantry = _part("Gantry", model.mesh(), (x, y, 0), "MESH")
    pivot, reach, angle = (x, y, 3.85), 2.6, math.radians(62)
    hanging = Model("Wrecker").lump("Iron", (1, 1, 1), detail=3).mesh()
    at = (x - reach * math.sin(angle), y, pivot[2] - reach * math.cos(angle))
    ball = _part("Wrecker", hanging, at, "SPHERE", 80)
    ball.rotation_euler.y = angle
    arm = Model("Arm").rod("Slate", 0.05, reach, (0, 0, reach / 2)).mesh()
    place(PARTS, "Arm", arm, (0, 0, 0)).parent = ball
    constrain("Swing", "HINGE", gantry, ball, pivot, ABOUT_Y)

    post = Model("Post").box("Timber", (0.2, 0.2, 0.6)).mesh()
    stand = _part("Post", post, (x + 1.2, y, 0.3), "BOX")
    rings = Model("Target")
    for step, colour in enumerate(("Red", "White", "Red")):
        rings.rod(colour, 0.7 - 0.24 * step, 0.16 + 0.01 * step)
    target = _part("Target", rings.mesh(), (x + 1.2, y, 1.3), "CYLINDER", 8)
    target.rotation_euler = (math.radians(90), 0, math.radians(55))
    weld = constrain("Weld", "FIXED", stand, target, (x + 1.2, y, 0.6))
    weld.use_breaking, weld.breaking_threshold = True, 3


def _spring_pad(ground: Any, x: float, y: float) -> None:
    """A pad that only moves up and down, and sinks 0.1 m under the crate that drops on it."""
    model = Model("Pad").rod("Violet", 0.95, 0.2).rod("White", 0.55, 0.21)
    pad = _part("Pad", model.mesh(), (x, y, 0.9), "CYLINDER", 10)
    coil = Model("Coil")
    for turn in range(4):
        coil.rod("Slate", 0.42, 0.08, (0, 0, -0.2 - 0.18 * turn), (7 * (-1) ** turn, 0, 0))
    place(PARTS, "Coil", coil.mesh(), (0, 0, 0)).parent = pad
    place("Scenery", "Socket", Model("Socket").rod("Iron", 0.6, 0.3).mesh(), (x, y, 0.15))
    spring = constrain("Spring", "GENERIC_SPRING", ground, pad, (x, y, 0.9))
    for axis in ("lin_x", "lin_y", "ang_x", "ang_y", "ang_z"):
        setattr(spring, f"use_limit_{axis}", True)
        setattr(spring, f"limit_{axis}_lower", 0)
        setattr(spring, f"limit_{axis}_upper", 0)
    spring.use_spring_z, spring.spring_stiffness_z, spring.spring_damping_z = True, 1962, 80
    _part("Jumper", props.crate(0.8), (x, y, 2.0), "BOX", 20)
