"""Every engine of the benchmark is given the same problem: each is held to the same formulas."""

import importlib
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Capsule, Collider, ConeTwist, Cylinder, Hinge, Hull, Sphere
from scenes import CUBE, GROUND, SCENES
from setups import LINEAR_DAMPING, Setup, fixed, loose
from worlds import CUBE_POINTS, G, turn

SECONDS = 2
SLOPE = math.radians(20)
STOOL = [
    Collider(Box((1, 1, 0.2)), (0, 0, 0.2)),
    Collider(Hull(CUBE_POINTS * (0.2, 1, 0.4)), (-0.4, 0, -0.1)),
    Collider(Capsule(0.1, 0.8), (0.4, 0, -0.2), turn("x", 90)),
]
RESTING = {  # a shape, and the height of its origin
    "sphere": (Sphere(0.3), 0.3),
    "cylinder": (Cylinder(0.5, 0.6), 0.3),
    "hull": (Hull(CUBE_POINTS * 0.8), 0.4),
    "compound": (STOOL, 0.3),
}


def exercises():
    normal = np.array([math.sin(SLOPE), 0, math.cos(SLOPE)])
    ramp, bar = np.array([0, 20, 20]), Box((1, 0.1, 0.1))
    bodies = [
        GROUND,
        loose(CUBE, (0, -20, 100), name="faller"),
        fixed(Box((20, 4, 1)), ramp, turn("y", 20)),
        loose(Box((1, 1, 0.2)), ramp + 0.6 * normal, turn("y", 20), name="slider"),
        *(loose(s, (3 * k, 0, z + 0.05), name=n) for k, (n, (s, z)) in enumerate(RESTING.items())),
        fixed(CUBE, (-1, 0, 10), name="post"),
        loose(bar, (0.5, 0, 10), name="hinged"),
        loose(bar, (0.5, 2, 10), name="socketed"),
    ]
    joints = (  # weight turns both bars about +Y
        Hinge("hinged", "post", position=(0, 0, 10), rotation=turn("x", -90), limit=(-0.9, 0.3)),
        ConeTwist("socketed", "post", position=(0, 2, 10), rotation=turn("y", 90), swing=0.5),
    )
    return Setup(tuple(bodies), SECONDS, joints=joints)


@pytest.fixture(
    scope="module",
    params=[pytest.param("blender", marks=pytest.mark.blender), "rigidkit", "pybullet", "rapier"],
)
def run(request):
    """The engine's name, and each named body's positions and rotations."""
    try:
        engine = importlib.import_module(f"engines.{request.param}")
    except ImportError as error:
        pytest.skip(f"{request.param} is absent: {error}")
    setup = exercises()
    recording = engine.simulate(setup)
    assert 0 < recording.start_seconds < recording.cpu_seconds
    tracks = zip(
        recording.positions.swapaxes(0, 1), recording.rotations.swapaxes(0, 1), strict=True
    )
    return request.param, dict(zip([body.name for body in setup.bodies], tracks, strict=True))


def last_speed(positions):
    return np.linalg.norm(positions[-1] - positions[-3]) * 12


def damped_speed(acceleration):
    """At the last frame but one."""
    return acceleration / LINEAR_DAMPING * (1 - math.exp(-LINEAR_DAMPING * (SECONDS - 1 / 24)))


def test_gravity_and_damping_are_the_same(run):
    assert last_speed(run[1]["faller"][0]) == approx(damped_speed(G), rel=0.003)


def test_two_frictions_of_a_half_give_a_quarter(run):
    acceleration = G * (math.sin(SLOPE) - 0.25 * math.cos(SLOPE))
    assert last_speed(run[1]["slider"][0]) == approx(damped_speed(acceleration), rel=0.03)


def test_shapes_have_their_sizes_and_places(run):
    heights = {name: run[1][name][0][-1, 2] for name in RESTING}
    assert heights == approx({name: height for name, (_, height) in RESTING.items()}, abs=3e-3)


def test_joints_have_their_axes_and_limits(run):
    engine, tracks = run
    for name, limit in (("hinged", 0.3), ("socketed", 0.5)):
        positions, rotations = tracks[name]
        assert np.hypot(positions[:, 0], positions[:, 2] - 10) == approx([0.5] * 48, abs=0.01)
        if engine != "pybullet":  # it has no limits
            assert Rotation.from_quat(rotations[-1]).as_rotvec() == approx((0, limit, 0), abs=0.02)


def test_blender_is_given_its_own_defaults(bpy):
    from engines import blender

    recording = blender.simulate(replace(SCENES["box1"](), seconds=0.25))
    scene = bpy.context.scene
    world, cube = scene.rigidbody_world, scene.objects["Body 1"].rigid_body
    assert (world.substeps_per_frame, world.solver_iterations, scene.render.fps) == (10, 10, 24)
    assert (cube.friction, cube.linear_damping, cube.angular_damping) == approx((0.5, 0.04, 0.1))
    assert not cube.use_deactivation
    assert recording.positions[:, 1, 2] == approx([0.5] * 6, abs=1e-3)
