"""Scenes for the tests of the formats."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    Keyframes,
    Material,
    MultiSphere,
    Sphere,
    TriangleMesh,
    WorldSettings,
)
from rigidkit.engine.joints import definitions as joints
from rigidkit.engine.joints.parts import Freedom, Motor, Spring
from rigidkit.exporter.clip import Clip
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Placement, Scene, SceneBody
from rigidkit.exporter.shapes import FitError
from rigidkit.exporter.visual import Visual, VisualMaterial, VisualPart

FROZEN = Path(__file__).parent / "frozen"
DOCS = Path(__file__).parents[2] / "docs"
TETRAHEDRON = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0.1]]

# The keys that are fixed for good, with a hull whose indices are not a closed surface.
CORE = """{
  "format": "rigidkit", "version": 1,
  "world": {"gravity": [0, 0, -9.81], "tick_rate": 60, "sleep": true},
  "meshes": [{"positions": [0, 0, 0, 2, 0, 0, 0, 2, 0], "indices": [0, 1, 2]}],
  "shapes": [{"type": "box", "size": [1, 2, 3]}, {"type": "hull", "mesh": 0}],
  "materials": [{"friction": 0.25, "restitution": 0}],
  "bodies": [{
    "name": "Chest", "motion": "dynamic", "position": [0, 0, 4], "rotation": [0, 0, 0, 1],
    "mass": 8, "center_of_mass": [0, 0, 1], "trigger": false, "continuous": false, "visual": 0,
    "colliders": [{"shape": 0, "material": 0, "position": [0, 0, 1], "rotation": [0, 0, 0, 1]}],
    "properties": {"gold": {"type": "int", "value": 7}}
  }],
  "joints": []
}"""


def floats(rows):
    return np.array(rows, np.float32)


def array_of(kind, *values):
    return Property("array", tuple(Property(kind, value) for value in values))


def every_joint(body, base):
    parts = {"limit": (0.25, 2), "motor": Motor(-1.5, 40, 1), "spring": Spring(900, 12, 0.5)}
    busy, along = Freedom(**parts), {"axis": (0, 1, 0)}
    frames = {"position": (1, 2, 3), "base_position": (1, 2, 4)}
    turns = {"rotation": (0.6, 0, 0, 0.8), "base_rotation": (0, 0.6, 0, 0.8)}
    track = [(0, 0, 0), (4, 0, 0), (4, 4, 1)]
    return (
        joints.Fixed(body, base, name="Weld", collide=True, break_force=500, **frames, **turns),
        joints.Ball(None, body, name="Coin", position=(0, 0, 1), friction=0.1, break_torque=7),
        joints.Hinge(body, **along, **parts),
        joints.Prismatic(body, base, **along, **parts),
        joints.Suspension(body, base, **along, **parts),
        joints.Cylindrical(body, base, **along, slide=busy, turn=Freedom((0, 1))),
        joints.Distance(body, base, **parts),
        joints.ConeTwist(body, base, **along, swing=(0.5, 1), twist=(-1, 0.5), friction=2),
        joints.Generic(body, base, linear=(busy, Freedom(), busy), angular=(Freedom((0, 0)),) * 3),
        joints.Wheel(body, base, **along, axle=(0, 0, 1), travel=busy, steer=busy, spin=busy),
        joints.Path(body, points=track, closed=True, smooth=True, turning="follow", **parts),
    )


def version_1():
    """What the frozen files hold: every key of the first release, away from its default."""
    quad = Visual(
        floats([[0, 0, 0], [1.1, 0, 0], [1.1, 1 / 3, 0], [0, 1 / 3, -0.0]]),
        np.array([[0, 1, 2], [0, 2, 3]], np.int32),
        normals=floats([[0, 0, 1]] * 4),
        uvs=floats([[0, 0], [1, 0], [1, 1], [0, 1]]),
        colors=floats([[1, 0.2, 0, 1]] * 4),
        parts=(
            VisualPart(VisualMaterial("Brass", (0.9, 0.6, 0.2, 0.5), 1.0, 0.3), 0, 1),
            VisualPart(None, 1, 1),
        ),
    )
    rubber = Material(
        0.9,
        0.8,
        static_friction=1.1,
        rolling_friction=0.02,
        friction_combine="average",
        restitution_combine="maximum",
    )
    cart = Body(
        [
            Collider(Box((2, 1, 0.5)), (0, 0, 0.5)),
            Collider(Cylinder(0.3, 0.1), (1, 0, 0), (0.6, 0, 0, 0.8), rubber),
            Collider(Cylinder(0.3, 0.1), (-1, 0, 0), (0.6, 0, 0, 0.8), rubber),
            Collider(Capsule(0.1, 0)),
            Collider(Cone(0.2, 0.4)),
            Collider(Hull(TETRAHEDRON)),
            Collider(MultiSphere([(0, 0, 0), (0, 0.5, 0)], [0.2, 0.1])),
        ],
        name='Cart "é" 車',
        position=(1, 2, 0.1 + 0.2),
        rotation=(0, 0, 0.6, 0.8),
        velocity=(3, 0, 0),
        angular_velocity=(0, 0, 1e-9),
        mass=40.5,
        center_of_mass=(0, 0, 0.4),
        inertia=((4, 0.5, 0), (0.5, 5, 0), (0, 0, 6)),
        linear_damping=0.04,
        angular_damping=0.1,
        lock_position=(False, True, False),
        lock_rotation=(True, False, False),
        continuous=True,
        group=1 << 31,
        mask=6,
        ray_mask=0,
        can_sleep=False,
        asleep=True,
        sleep_speed=0.4,
        sleep_spin=0.0,
    )
    properties = {
        "open": Property("bool", True),
        "health": Property("int", -3),
        "speed": Property("float", 2.0),
        "label": Property("string", "two\nlines"),
        "age": Property("timer", 1.5),
        "path": array_of("float", 0.0, 1.5),
        "nothing": Property("array", ()),
        "mixed": Property("array", (Property("int", 1), array_of("string", "a"))),
        "loot": Property("group", {"gold": Property("int", 5)}),
        "target": Property("reference", Reference("object", "Spawn")),
        "owner": Property("reference", None),
    }
    corners = [[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0]]
    halves = TriangleMesh(corners, [[0, 1, 2], [0, 2, 3]], regions=[1, 0])
    ground = [Collider(halves, region_materials=(rubber, Material(0.05)))]
    turns = [(0, 0, 0, 1), (0, 0, 0.6, 0.8)]
    keys = Keyframes([0, 1 / 3], [(0, 0, 0), (0, 0, 0.1)], turns, loop=True, handovers=[2.5])
    coin = Body(Sphere(0.5), name="Coin", motion="kinematic", trigger=True, keyframes=keys)
    flutter = Clip(
        quad,
        24.0,
        targets=np.array([[[0, 0, 0], [0, 0, 32767], [5, 0, -32768]], [[0, 1, 0]] * 3], np.int16),
        weights=floats([[0, 0], [1e-5, 0], [-1e-5, 1 / 3]]),
        points=np.array([0, 1, 2, 0], np.int32),
        smoothing=np.array([0, 1, 1, 2], np.int32),
        loop=True,
        start_frame=-10,
        error=0.0009,
        seam=0.02,
    )
    sway = Keyframes([0, 2], [(0, 5, 2), (0, 6, 2)], turns)
    banner = Placement("Banner", (0.0, 5.0, 2.0), (0.0, 1.0, 0.0, 0.0), quad)
    cart_error = FitError(0.004, 0.0015, (0.5, 0.0, 0.25))
    return Scene(
        WorldSettings((0, 0, -1.62), 120, False, 0.1, 2, 0.005, 0.25, 300, 10),
        bodies=(
            SceneBody(
                cart, quad, properties, "prop", True, "compound: as authored", cart_error, flutter
            ),
            SceneBody(Body(ground, name="Ground", motion="static", mass=0)),
            SceneBody(coin),
        ),
        scenery=(replace(banner, clip=flutter, keyframes=sway, carrier=cart.name),),
        markers=(Placement("Spawn", (4.0, 0.0, 0.0), properties={"team": Property("int", 2)}),),
        joints=every_joint(cart.name, "Ground"),
    )
