"""Scenes for what Godot is said to hold, each with what mechanics says of it after two seconds.

Answers are by "Body.quantity". "turn" is the body's rotation as an axis times an angle.
"""

import math
from dataclasses import dataclass

from gltf_exports import scene_of
from rigidkit import engine as rk
from rigidkit.engine import Body, Box, Collider, Freedom, Keyframes, Material, Motor, Sphere, Spring
from rigidkit.exporter.scene import Scene

SECONDS, G = 2.0, 9.8  # Godot's gravity
FALL = G * SECONDS * (SECONDS + 1 / 60) / 2  # in whole ticks
CUBE, BALL = Box((1, 1, 1)), Sphere(0.25)
X, Y, Z, ZERO = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)
UNTURNED, WEIGHTLESS = (0, 0, 0, 1), {"gravity": ZERO}
SQUARE = [(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)]
BARREL = [
    (math.cos(k * math.pi / 8), math.sin(k * math.pi / 8), z) for k in range(16) for z in (0, 2)
]
FLOOR = Body(Box((40, 40, 1)), name="Floor", motion="static", position=(0, 0, -0.5))


@dataclass(frozen=True)
class Case:
    scene: Scene
    answers: dict
    within: float = 0.03
    needs_jolt: bool = False
    overlaps: frozenset = frozenset()


def about_z(angle):
    return 0, 0, math.sin(angle / 2), math.cos(angle / 2)


def cube(name="A", **settings):
    return Body(CUBE, name=name, **settings)


def jointed(joint, *bodies, **world):
    return scene_of(*(bodies or [cube()]), joints=[joint], **world)


def keyed(name, times, positions, rotations=None, shape=CUBE, trigger=False, **options):
    rotations = rotations or [UNTURNED] * len(times)
    keys = Keyframes(times, positions, rotations, **options)
    start = {"position": positions[0], "rotation": rotations[0]}
    return Body(shape, name=name, motion="kinematic", keyframes=keys, trigger=trigger, **start)


def two_surfaces():
    """One mesh, icy on one side of its diagonal, with a crate sent along each."""
    mesh = rk.TriangleMesh(SQUARE, [(0, 1, 2), (0, 2, 3)], regions=[0, 1])
    collider = Collider(mesh, region_materials=[Material(0.0), Material(0.8)])
    return scene_of(
        Body([collider], name="Ground", motion="static"),
        cube("On ice", position=(1, -6, 0.5), velocity=(2, 0, 0)),
        cube("On stone", position=(-6, 6, 0.5), velocity=(2, 0, 0)),
    )


def dynamic_mesh():
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    hull = rk.Hull(corners)
    face_down = rk.TriangleMesh(SQUARE, [(2, 1, 0), (3, 2, 0)])
    return scene_of(
        Body(face_down, name="Ground", motion="static"),
        Body(rk.TriangleMesh(hull.points, hull.triangles), name="A", position=(3, -3, 0.52)),
    )


BODIES = {
    "less gravity": Case(
        scene_of(cube(), gravity=(0, 0, -9.81 / 4)), {"A.position": (0, 0, -FALL / 4)}, 0.1
    ),
    "sideways gravity": Case(
        scene_of(cube(mass=7), gravity=(1, 2, 0)), {"A.velocity": (2, 4, 0)}, 0.04
    ),
    "damping": Case(
        scene_of(
            cube(velocity=(1, 2, 3), angular_velocity=(0, 2, 0), linear_damping=0.5),
            cube(
                "B", position=(9, 0, 0), velocity=X, angular_velocity=(0, 2, 0), angular_damping=0.5
            ),
            **WEIGHTLESS,
        ),
        {
            "A.velocity": tuple(speed / math.e for speed in (1, 2, 3)),
            "A.angular_velocity": (0, 2, 0),
            "B.velocity": X,
            "B.angular_velocity": (0, 2 / math.e, 0),
        },
    ),
    "locks": Case(
        scene_of(
            cube(
                angular_velocity=(0, 0.5, 1),
                lock_position=(False, True, False),
                lock_rotation=(False, False, True),
            ),
            gravity=(0, 1, -1),
        ),
        {"A.velocity": (0, 0, -2), "A.turn": Y},
    ),
    "asleep": Case(scene_of(cube(asleep=True)), {"A.position": ZERO}),
    "woken by a touch": Case(
        scene_of(
            cube(asleep=True),
            Body(BALL, name="B", position=(-1.25, 0, 0), velocity=X),
            **WEIGHTLESS,
        ),
        {"A.velocity": (0.5, 0, 0)},
    ),
    "never sleeping": Case(
        scene_of(cube(velocity=(0.02, 0, 0), can_sleep=False), **WEIGHTLESS),
        {"A.position": (0.04, 0, 0)},
        0.002,
    ),
    "continuous": Case(
        scene_of(
            Body(Box((0.1, 9, 9)), name="Wall", motion="static", position=(5.5, 0, 0)),
            Body(BALL, name="A", velocity=(120, 0, 0), continuous=True),
            **WEIGHTLESS,
        ),
        {"A.position": (5.2, 0, 0)},
    ),
    "two surfaces": Case(
        two_surfaces(),
        {"On ice.position": (5, -6, 0.5), "On stone.position": (-6 + 4 / (2 * 0.4 * G), 6, 0.5)},
        0.04,
    ),
    "a mesh on the back of a mesh": Case(dynamic_mesh(), {"A.position": (3, -3, 0.5)}),
    "a faceted barrel stands still": Case(
        scene_of(FLOOR, Body(rk.Hull(BARREL), name="A", position=(0, 0, 0.05))),
        {"A.position": ZERO, "A.angular_velocity": ZERO},
        0.015,
    ),
    "drifting": Case(
        scene_of(
            cube(motion="kinematic", velocity=X),
            Body(BALL, name="Wall", motion="static", position=(1, 0.5, 0)),
            Body(BALL, name="B", position=(1.5, -0.2, 0), mass=50),
            **WEIGHTLESS,
        ),
        {"A.position": (2, 0, 0), "B.position": (2.75, -0.2, 0)},
        0.06,
    ),
    "a lift": Case(
        scene_of(
            keyed("Lift", [0, 1.5], [ZERO, (0, 0, 0.6)], [UNTURNED, about_z(0.3)]),
            Body(Box((0.5, 0.5, 0.5)), name="Cargo", position=(0, 0, 0.75)),
        ),
        {"Lift.position": (0, 0, 0.6), "Lift.turn": (0, 0, 0.3), "Cargo.position": (0, 0, 1.35)},
    ),
    "a wagon that waits": Case(
        scene_of(
            keyed("Wagon", [0, 1, 2], [ZERO, ZERO, (0.2, 0, 0)]),
            Body(Box((0.5, 0.5, 0.5)), name="Cargo", position=(0, 0, 0.75)),
        ),
        {"Cargo.position": (0.2, 0, 0.75)},
    ),
    "a loop that starts late": Case(
        scene_of(keyed("A", [0.5, 1, 1.5], [ZERO, (0, 0.25, 0), ZERO], loop=True)),
        {"A.position": (0, 0.25, 0)},
    ),
    "a handover": Case(
        scene_of(
            keyed("A", [0, 2], [ZERO, (2, 0, 0)], [UNTURNED, about_z(0.6)], handovers=[1]),
            gravity=(0, 0, -0.981),
        ),
        {"A.position": (2, 0, -0.49), "A.velocity": (1, 0, -0.98), "A.turn": (0, 0, 0.6)},
        0.05,
    ),
    "moving triggers": Case(
        scene_of(
            cube("Falling", trigger=True, position=(0, 0, 2)),
            keyed("Sweeping", [0, 1], [(-3, 0, 0), (3, 0, 0)], trigger=True),
            cube(lock_position=(True, True, True)),
        ),
        {"Falling.position": (0, 0, 2 - FALL), "Sweeping.position": (3, 0, 0)},
        0.35,
        overlaps=frozenset({("Falling", "A"), ("Sweeping", "A")}),
    ),
}

SLANT = 2 * math.sqrt(0.5)
JOINTS = {
    "a heavy weld": Case(
        jointed(rk.Fixed("A", position=(-0.5, 0, 0)), cube(mass=5000)),
        {"A.position": ZERO, "A.turn": ZERO},
    ),
    "ball": Case(
        jointed(rk.Ball("A", position=(0, 1, 1)), cube(linear_damping=5)),
        {"A.position": (0, 1, 1 - SLANT)},
        0.1,
    ),
    "a hinge whose base moves": Case(
        jointed(rk.Hinge(None, "A", position=ZERO, axis=Y, motor=Motor(0.5, 50))),
        {"A.turn": (0, -1, 0)},
    ),
    "piston": Case(
        jointed(
            rk.Cylindrical("A", slide=Freedom((-0.4, 2)), turn=Freedom((-1, 0.3))),
            cube(angular_velocity=(0, 0, 0.3)),
        ),
        {"A.position": (0, 0, -0.4), "A.turn": (0, 0, 0.3)},
        0.06,
    ),
    "rod": Case(
        jointed(rk.Distance("A", base_position=(0, 1, 1)), cube(linear_damping=5)),
        {"A.position": (0, 1, 1 - SLANT)},
        0.1,
    ),
    "rope": Case(
        jointed(rk.Distance("A", base_position=(0, 0, 1), limit=(0, 1.5)), cube(linear_damping=2)),
        {"A.position": (0, 0, -0.5)},
    ),
    "cone": Case(
        jointed(
            rk.ConeTwist("A", position=(-1, 0, 0), axis=X, swing=0.5, twist=(-0.2, 0.2)),
            cube(linear_damping=3),
        ),
        {"A.turn": (0, 0.5, 0)},
        0.07,
    ),
    "an uneven cone": Case(
        jointed(
            rk.ConeTwist("A", position=(0, 0, -1), swing=(0.2, 0.6)),
            cube(linear_damping=3),
            gravity=(9, 0, 0),
        ),
        {"A.turn": (0, 0.6, 0)},
    ),
    "jointed bodies that collide": Case(
        jointed(
            rk.Prismatic("A", "Floor", limit=(-2, 0), collide=True),
            FLOOR,
            cube(position=(0, 0, 0.6)),
        ),
        {"A.position": (0, 0, 0.5)},
    ),
    "jointed bodies that do not": Case(
        jointed(
            rk.Distance("A", "Floor", base_position=Z, limit=(0, 1)),
            FLOOR,
            cube(position=(0, 0, 0.6)),
        ),
        {"A.position": ZERO},
    ),
    "suspension": Case(
        jointed(rk.Suspension("A", spring=Spring(200, 60, rest=0.3)), cube(mass=10)),
        {"A.position": (0, 0, 0.3 - 10 * G / 200)},
        needs_jolt=True,
    ),
    "a sprung hinge": Case(
        jointed(rk.Hinge("A", axis=X, spring=Spring(9, 2, rest=0.7))),
        {"A.turn": (0.7, 0, 0)},
        needs_jolt=True,
    ),
    "servo": Case(
        jointed(rk.Hinge("A", axis=Y, motor=Motor(2, 10, target=-0.8))),
        {"A.turn": (0, -0.8, 0)},
        needs_jolt=True,
    ),
    "a weak slide motor": Case(
        jointed(rk.Prismatic("A", axis=Y, motor=Motor(-9, 3)), cube(mass=2)),
        {"A.velocity": (0, -3, 0)},
        needs_jolt=True,
    ),
    "a weak hinge motor, on the inertia": Case(
        jointed(
            rk.Hinge("A", motor=Motor(9, 1)), cube(inertia=((1, 0, 0), (0, 1.5, 0), (0, 0, 2)))
        ),
        {"A.angular_velocity": Z},
        needs_jolt=True,
    ),
    "wheel": Case(
        jointed(rk.Wheel("A", travel=Freedom((-0.2, 0.1)), spin=Freedom(motor=Motor(1, 20)))),
        {"A.position": (0, 0, -0.2), "A.angular_velocity": X},
        needs_jolt=True,
    ),
}

CASES = BODIES | JOINTS
