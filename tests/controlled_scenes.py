"""Scenes with controllers, for the tests of what other programs make of them."""

import math
from dataclasses import replace

from scipy.spatial.transform import Rotation

from gltf_exports import scene_of
from rigidkit import engine as rk
from rigidkit.engine import Body, Box, Collider, Sphere, Tire, Vehicle
from rigidkit.engine.controllers.vehicle.design import tire_material, with_joints

FLOOR = Body(Box((400, 400, 1)), name="Floor", motion="static", position=(0, 0, -0.5))
RADIUS, MASS, DROP = 0.35, 1200, 0.1
# The chassis' origin is on the ground between its wheels, and its front is -Y.
HUBS = {
    "FL": (0.8, -1.3, RADIUS),
    "FR": (-0.8, -1.3, RADIUS),
    "RL": (0.8, 1.3, RADIUS),
    "RR": (-0.8, 1.3, RADIUS),
}
ROLLED = (0, math.sqrt(0.5), 0, math.sqrt(0.5))  # as a cylinder is, to make it a wheel


def controlled(*things, **settings):
    def each(kind):
        return tuple(one for one in things if isinstance(one, kind))

    scene = scene_of(*each(Body), joints=each(rk.Joint), **settings)
    return replace(scene, controllers=each(rk.Controller))


def car(jointed=False, heading=0.0, nose=0.0, **settings):
    """It starts `DROP` above the floor. `nose` turns its front within its own frame.

    Its weight lies toward the front, so its springs differ.
    """
    turn, inner = Rotation.from_euler("z", heading), Rotation.from_euler("z", nose)
    shell = Collider(Box((1.3, 4, 0.6)), inner.apply((0, -0.3, 0.6)), inner.as_quat())
    chassis = Body([shell], name="Car", mass=MASS, position=(0, 0, DROP), rotation=turn.as_quat())
    wheel = {"shape": Sphere(RADIUS), "mass": 40, "material": tire_material(1)}
    wheel = wheel if jointed else {"shape": [], "motion": "kinematic"}
    wheels, tires = [], []
    for name, hub in HUBS.items():
        position = (turn * inner).apply(hub) + chassis.position
        rotation = (turn * inner * Rotation.from_quat(ROLLED)).as_quat()
        wheels.append(Body(**wheel, name=name, position=position, rotation=rotation))
        tires.append(Tire(RADIUS, inner.apply(hub), steers=name[0] == "F", body=name))
    vehicle, joints = Vehicle("Car", tires, forward=inner.apply((0, -1, 0)), **settings), []
    if jointed:
        vehicle, joints = with_joints(vehicle, chassis, [f"{name} joint" for name in HUBS])
    return controlled(FLOOR, chassis, *wheels, *joints, vehicle)


def lift():
    """It rises 1 m in a second, waits one, and carries a crate. So it is at 1 m from 2 to 3 s."""
    return controlled(
        Body(Box((2, 2, 0.2)), name="Lift", motion="kinematic"),
        Body(Box((0.5, 0.5, 0.5)), name="Crate", position=(0, 0, 0.35)),
        rk.PathFollower("Lift", [(0, 0, 0), (0, 0, 1)], speed=2, acceleration=4, pause=1),
    )


def floaters():
    """A balloon rises at g / 2. A dummy hangs from the world by a slider, and a weight from it."""
    ball, inertia = Sphere(0.1), ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    return controlled(
        Body(ball, name="Balloon", position=(5, 0, 0), gravity_scale=-0.5),
        Body([], name="Dummy", mass=3, inertia=inertia, gravity_scale=0),
        Body(ball, name="Weight", position=(0, 0, -1), gravity_scale=2),
        rk.Prismatic("Dummy", name="Rail"),
        rk.Fixed("Weight", "Dummy", name="Weld"),
    )


def walker():
    body = Body(rk.Capsule(0.3, 1.2), name="Hero", motion="kinematic", position=(0, 0, 1))
    return controlled(FLOOR, body, rk.Character("Hero", speed=3, slope_limit=0.5, step_height=0.2))
