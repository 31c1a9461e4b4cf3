"""Scenes for the tests of the formats."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from rigidkit.engine import (
    Air,
    Body,
    Box,
    Capsule,
    Character,
    Cloth,
    Collider,
    Cone,
    Cylinder,
    Explosion,
    Falloff,
    Follow,
    ForceField,
    Governor,
    Hull,
    Keyframes,
    Material,
    MultiSphere,
    Particles,
    PathFollower,
    Patrol,
    Pin,
    Rope,
    Sphere,
    Tire,
    TriangleMesh,
    Vehicle,
    Water,
    WorldSettings,
)
from rigidkit.engine.joints import definitions as joints
from rigidkit.engine.joints.parts import Freedom, Motor, Spring
from rigidkit.exporter.clip import Clip
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.ragdoll.bones import Bone
from rigidkit.exporter.scene import Placement, Scene, SceneBody, SceneFracture
from rigidkit.exporter.shapes import FitError
from rigidkit.exporter.soft.entry import SceneSoftBody, Surface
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


def every_controller():
    """With their bodies, and the joint of a wheel."""
    ball, track = Sphere(0.5), [(0, 0, 0), (4, 0, 0), (4, 4, 1)]
    bodies = [Body(ball, name=name) for name in ("Guard", "Car", "Truck", "Axle")]
    bodies += [Body(ball, name=name, motion="kinematic") for name in ("Hero", "Train", "Wagon")]
    bodies += [Body([], name="Rim", motion="kinematic")]
    bodies += [Body([], name="Drone", gravity_scale=0, inertia=np.eye(3).tolist())]
    curve, ahead = {"closed": True, "smooth": True}, {"forward": (1, 0, 0)}
    drive = {"form": "servo", "gain": 30, "max_correction": 9, "max_force": 80, "speed": 3}
    turns = {"axes": (True, True, False), "turn_rate": 2, **ahead}
    walk = {"target": (0, 1, 0), "speed": 5, "acceleration": 20, "air_control": 1, "turn_rate": 3}
    meet = {"rule": "bounce", "absorption": 0.25, "step_height": 0.5, "slope_limit": 0.5}
    ride = {"speed": -2, "acceleration": 1, "repeat": "once", "pause": 3, "turning": "level"}
    duties = {"steers": True, "drives": False, "brakes": False}
    ray = Tire(0.25, (1, 0, 0), **duties, travel=(-1, 0.5), spring=Spring(90, 9, -0.1), body="Rim")
    motor = {"torque": 50, "power": None, "speed_limit": 9, "reverse_speed": 2, "brake_torque": 70}
    steering = {"steer_angle": 0.5, "steer_time": 1, "cornering": 4, "up": (0, 1, 0), **ahead}
    losses = {"grip": 0.75, "rolling_resistance": 0.01, "drag_coefficient": 0.8, "frontal_area": 6}
    inputs = {"throttle": -0.5, "brake": 0.25, "steering": 1}
    controllers = (
        Governor("Guard", (1, 2, 0), 0.25, **drive, **turns, route=Patrol(track, **curve)),
        Governor("Drone", route=Follow("Guard", 1.5, point=(0, 0, 2))),
        Character("Hero", **walk, **meet, **ahead, jump_height=2, push_force=100),
        Vehicle("Car", [ray], **motor, **steering, **losses, **inputs),
        Vehicle("Truck", [Tire(0.5, joint="Hub")]),
        PathFollower("Train", track, **curve, **ride, wheelbase=0.5, wagons=["Wagon"]),
    )
    hub = joints.Wheel("Axle", "Truck", name="Hub", spin=Freedom(motor=Motor(0, 0)))
    return map(SceneBody, bodies), hub, controllers


def every_surrounding(keys):
    reach = {"falloff": Falloff(2, 0.5, 9, 3), "radial_falloff": Falloff(1)}
    form = {"shape": "line", "side": "front", "volume": "tube", "rotation": (0.6, 0, 0, 0.8)}
    law = {"drag": 1, "even_drag": 2, "noise": 0.5, "seed": 7, "inverse_square": True, "inflow": 3}
    course = {"size": 4, "world_pattern": True, "strengths": [(0, 1), (2, 5)], "loop": True}
    aboard = {"body": "Guard", "position": (0, 0, 1)}
    blast = {"time": None, "falloff": 2, "max_speed": 9, "cover": False}
    return (
        Water("Coin", density=1025, current=(1, 0, 0), drag=2, angular_drag=3),
        Air(density=1, wind=(0, 3, 0)),
        ForceField("vortex", -2, name="Whirl", **aboard, **reach, **form, **law, **course),
        ForceField("wind", name="Gust", keyframes=keys),
        Explosion(impulse=500, radius=3, name="Mine", **aboard, **blast),
    )


def every_soft_body(quad):
    stuff = {"mass": 2, "radius": 0.02, "stiffness": 500, "max_stretch": 0.25, "strength": 900}
    stuff |= {"velocity": (0, 0, 1), "damping": 1, "drag": 2, "gravity_scale": 0.5, "friction": 1}
    stuff |= {"group": 2, "mask": 5, "can_sleep": False, "pins": [Pin(0), Pin([-1], "Guard")]}
    stuff |= {"enabled": False}
    bend = {"bend_stiffness": 0.5, "max_bend": 1}
    points, numbers = quad.positions, np.arange(4, dtype=np.int32)
    look = Surface(quad, numbers, numbers // 2), {"wet": Property("bool", True)}, "Trap"
    return (
        SceneSoftBody(Rope(points, name="Line", length=3, **stuff, **bend), *look),
        SceneSoftBody(Cloth(points, quad.triangles, name="Sail", **stuff, **bend), *look),
        SceneSoftBody(Particles(points, [(0, 1), (1, 3)], name="Beads", **stuff), *look),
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
    controlled, hub, controllers = every_controller()
    shards = [Body(Hull(TETRAHEDRON), name=f"Urn/{x}", position=(x, 0, 0)) for x in (-1, 0)]
    urn = SceneBody(
        Body(Sphere(1), name="Urn", watertight=True),
        fracture=SceneFracture(
            tuple(SceneBody(shard, quad) for shard in shards), 12.5, scatter=0.75
        ),
        bone=Bone("Rig", "Hip", (0, 0, 0.5), (0.6, 0, 0, 0.8), ("Belt",)),
    )
    return Scene(
        WorldSettings((0, 0, -1.62), 120, False, 0.1, 2, 0.005, 0.25, 300, 10),
        bodies=(
            SceneBody(
                cart, quad, properties, "prop", True, "compound: as authored", cart_error, flutter
            ),
            SceneBody(Body(ground, name="Ground", motion="static", mass=0)),
            SceneBody(coin),
            *controlled,
            urn,
            SceneBody(Body(Sphere(1), name="Dart", enabled=False), spawns_with="Trap"),
        ),
        scenery=(replace(banner, clip=flutter, keyframes=sway, carrier=cart.name),),
        markers=(
            Placement("Spawn", (4.0, 0.0, 0.0), properties={"team": Property("int", 2)}),
            Placement("Trap", enabled=False),
            Placement("Muzzle", enabled=False, spawns_with="Trap"),
        ),
        joints=(*every_joint(cart.name, "Ground"), hub),
        controllers=controllers,
        surroundings=every_surrounding(sway),
        soft_bodies=every_soft_body(quad),
    )
