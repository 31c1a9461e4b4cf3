"""The pybullet example, in what the known scenes leave out. The answers are formulas."""

import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from native_files import write
from rigidkit import engine
from rigidkit.engine import Body, Box, Collider, Freedom, Hinge, Material, Motor, Sphere, Spring
from rigidkit.engine.mass import with_mass_properties
from rigidkit.exporter.scene import Scene, SceneBody

DEMO = Path(__file__).resolve().parents[2] / "examples" / "pybullet" / "load.py"
CUBE, LOCKED, G = Box((0.2, 0.2, 0.2)), Freedom(limit=(0, 0)), 9.81
FLOOR = Body(Box((20, 20, 1)), name="Floor", motion="static", position=(0, 0, -0.5))
A = Body(CUBE, name="A", mass=2)


def saved(folder, *things, **settings):
    bodies = (SceneBody(with_mass_properties(one)) for one in things if isinstance(one, Body))
    joints = (one for one in things if not isinstance(one, Body))
    scene = Scene(engine.WorldSettings(**settings), tuple(bodies), joints=tuple(joints))
    return write(scene, folder, "level", ["binary", "json"])


@pytest.fixture
def run(reader, tmp_path):
    def run(*things, seconds=3, warns=False, **settings):
        both = reader("pybullet").read(saved(tmp_path, *things, **settings), seconds)
        assert both[0].complaints == [] and both[0].bodies == both[1].bodies
        assert bool(both[0].warnings) == warns, both[0].warnings
        return both[0] if warns else both[0].bodies

    return run


def turned(state):
    return Rotation.from_quat(state.rotation).as_rotvec()


def near(expected, allowed=0.005):
    return pytest.approx(expected, abs=allowed)


def test_a_spring_sags_by_the_weight_over_its_stiffness(run):
    bodies = run(A, engine.Suspension("A", spring=Spring(100, 20, rest=0.05)))
    assert bodies["A"].position == near((0, 0, 0.05 - 2 * G / 100))


def test_a_spring_swings_with_its_period(run):
    half_period = math.pi * math.sqrt(2 / 50)
    bodies = run(A, engine.Suspension("A", spring=Spring(50)), seconds=half_period)
    assert bodies["A"].position[2] == near(-2 * (2 * G / 50), 0.03)


def test_a_servo_stops_at_its_target(run):
    assert turned(run(A, Hinge("A", motor=Motor(2, 50, target=-1)))["A"]) == near((0, 0, -1))


def test_a_motor_pushes_no_harder_than_it_may(run):
    rail = engine.Prismatic("A", axis=(1, 0, 0), motor=Motor(100, 3))
    assert run(A, rail, seconds=1)["A"].velocity == near((3 / 2, 0, 0), 0.01)


def test_a_joint_whose_base_is_what_moves_turns_it_the_other_way(run):
    bodies = run(A, FLOOR, Hinge("Floor", "A", position=(0, 0, 0), motor=Motor(0.5, 50)), seconds=1)
    assert turned(bodies["A"]) == near((0, 0, -0.5))


def test_a_generic_joint_turns_about_x_then_y_then_z(run):
    angles = 0.3, -0.5, 0.9
    servos = [Freedom(motor=Motor(2, 50, target=angle)) for angle in angles]
    bodies = run(A, engine.Generic("A", linear=[LOCKED] * 3, angular=servos))
    assert turned(bodies["A"]) == near(Rotation.from_euler("xyz", angles).as_rotvec())


def test_a_wheel_steers_its_axle(run):
    steer, spin = Freedom(motor=Motor(2, 50, target=0.5)), Freedom(motor=Motor(3, 50))
    bodies = run(A, engine.Wheel("A", steer=steer, spin=spin))
    assert bodies["A"].angular_velocity == near((3 * math.cos(0.5), 3 * math.sin(0.5), 0), 0.01)


def test_a_ball_joint_swings_with_a_pendulums_period(run):
    bob = Body(Sphere(0.02), name="Bob", position=(math.sin(0.1), 0, -math.cos(0.1)))
    bodies = run(bob, engine.Ball("Bob", position=(0, 0, 0)), seconds=math.pi / math.sqrt(G))
    assert bodies["Bob"].position == near((-math.sin(0.1), 0, -math.cos(0.1)))


def test_a_weld_holds_a_turned_body_out(run):
    arm = replace(A, position=(0.3, 0, 0), rotation=(0.6, 0, 0, 0.8))
    state = run(arm, engine.Fixed("A", position=(0, 0, 0)))["A"]
    assert state.position == near(arm.position) and state.rotation == near(arm.rotation, 0.01)


def test_a_hinge_that_closes_a_loop_holds(run):
    """Two planks, hinged to each other and each to the world, make a gable."""
    planks = [replace(A, name=name, position=(x, 0, 0.5)) for name, x in (("A", -0.5), ("B", 0.5))]
    ends = ("A", None, (-1, 0, 0)), ("A", "B", (0, 0, 1)), ("B", None, (1, 0, 0))
    bodies = run(*planks, *(Hinge(a, b, position=at, axis=(0, 1, 0)) for a, b, at in ends))
    assert [bodies[name].position for name in "AB"] == [near(p.position) for p in planks]


def test_a_chain_may_be_longer_than_a_tree(run):
    names = [None, *map(str, range(130))]
    beads = [replace(A, name=names[i + 1], position=(0, 0, -0.3 * i - 0.15)) for i in range(130)]
    pins = [
        Hinge(names[i + 1], names[i], position=(0, 0, -0.3 * i), axis=(0, 1, 0)) for i in range(130)
    ]
    assert run(*beads, *pins, seconds=0.3)["129"].position == near(beads[-1].position, 0.02)


def test_a_keyframed_lift_carries_a_crate_up_and_along(run):
    keys = engine.Keyframes([0, 2], [(0, 0, -0.2), (0.4, 0, 0.4)], [(0, 0, 0, 1)] * 2)
    lift = Body(Box((2, 2, 0.2)), name="Lift", motion="kinematic", keyframes=keys)
    bodies = run(replace(lift, position=(0, 0, -0.2)), A)
    assert bodies["Lift"].position == near((0.4, 0, 0.4))
    assert bodies["A"].position == near((0.4, 0, 0.6), 0.02)


def test_looping_keyframes_start_again(run):
    quarter = Rotation.from_euler("z", 1).as_quat()
    keys = engine.Keyframes([0, 2], [(0, 0, 0), (2, 0, 0)], [(0, 0, 0, 1), quarter], loop=True)
    state = run(replace(A, motion="kinematic", keyframes=keys))["A"]
    assert state.position == near((1, 0, 0), 0.01) and turned(state) == near((0, 0, 0.5))
    assert state.angular_velocity == near((0, 0, 0.5))


def test_a_kinematic_body_keeps_its_velocity(run):
    assert run(replace(A, motion="kinematic", velocity=(1, 0, 0)))["A"].position == near((3, 0, 0))


def test_damping_decays_by_its_exponential(run):
    moving = replace(A, velocity=(8, 0, 0), linear_damping=0.5)
    assert run(moving, gravity=(0, 0, 0))["A"].velocity == near((8 * math.exp(-1.5), 0, 0))


def test_a_compound_has_all_its_parts(run):
    """It stands on the last of forty."""
    parts = [Collider(Box((1, 1, 0.02)), position=(0, 0, -0.02 * i)) for i in range(40)]
    bodies = run(FLOOR, Body(parts, name="Stack", position=(0, 0, 1)), seconds=1)
    assert bodies["Stack"].position == near((0, 0, 0.02 * 39.5))


def test_an_upright_body_slides_where_it_would_topple(run):
    tall = Body(Box((0.1, 0.1, 2)), name="Tall", position=(0, 0, 1), velocity=(2, 0, 0))
    state = run(FLOOR, replace(tall, lock_rotation=(True, True, False)))["Tall"]
    assert state.position[0] == pytest.approx(2**2 / (2 * 0.25 * G), rel=0.05)
    assert state.position[2] == near(1) and turned(state)[:2] == near((0, 0))


@pytest.mark.parametrize(
    ("things", "word"),
    [
        ([replace(A, lock_position=(True, False, False))], "locks"),
        ([replace(A, lock_rotation=(True, False, False))], "one axis"),
        ([replace(A, asleep=True)], "asleep"),
        ([replace(A, continuous=True)], "Continuous"),
        ([replace(A, material=Material(friction_combine="minimum"))], "multiply"),
        ([replace(A, material=Material(rolling_friction=0.1))], "rolling"),
        ([Body([Collider(CUBE), Collider(CUBE, material=Material(1))], name="A")], "first"),
        ([A, engine.Fixed("A", name="A", break_force=5)], "break"),
        ([A, engine.ConeTwist("A", name="A", swing=0.5)], "cone-twist"),
        ([A, engine.Distance("A", name="A", base_position=(0, 0, 1))], "lacks"),
        ([replace(A, velocity=(1, 0, 0)), Hinge("A")], "starts still"),
    ],
)
def test_what_pybullet_cannot_hold_is_named(run, things, word):
    (warning,) = run(*things, seconds=0.01, warns=True).warnings
    assert word in warning and "'A'" in warning


def demo(*arguments):
    """With RigidKit and Blender made impossible to import."""
    code = (
        "import runpy, sys; sys.modules.update(rigidkit=None, bpy=None); sys.argv.pop(0);"
        f"sys.path.insert(0, {str(DEMO.parent)!r});"
        "runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    command = [sys.executable, "-c", code, DEMO, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)


def test_the_demo_prints_where_bodies_end_up(reader, tmp_path):
    reader("pybullet")
    binary, _ = saved(tmp_path, FLOOR, replace(A, position=(1, 2, 0.3)))
    name, *position = demo(binary, "--seconds", "2").stdout.split()
    assert name == '"A"' and np.array(position, float) == near((1, 2, 0.1))


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda data: data[:-20], "damaged"),
        (lambda data: data[:12], "damaged"),
        (lambda data: data.replace(b"Floor", b"Flour"), "damaged"),
        (lambda data: b"[]", "no RigidKit scene"),
        (lambda data: b'{"format": "rigidkit", "version": 2}', "newer loader"),
    ],
)
def test_the_demo_refuses_a_bad_file_in_a_sentence(reader, tmp_path, spoil, word):
    reader("pybullet")
    binary, _ = saved(tmp_path, FLOOR)
    binary.write_bytes(spoil(binary.read_bytes()))
    done = demo(binary, "--seconds", "0")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert str(binary) in done.stderr and word in done.stderr
