"""`inspect` and `simulate` on joints, animated bodies, surfaces and world settings."""

import json
import math
import re

import pytest
from command_runs import run

from rigidkit.cli.phrases import joint_in_words
from rigidkit.engine import (
    Body,
    Box,
    Collider,
    Keyframes,
    Material,
    MultiSphere,
    Sphere,
    TriangleMesh,
    WorldSettings,
)
from rigidkit.engine.joints import definitions as joints
from rigidkit.engine.joints.parts import FREE, LOCKED, Freedom, Motor, Spring
from rigidkit.exporter import Scene, save
from rigidkit.exporter.scene import SceneBody

UPRIGHT = (0, 0, 0, 1)
QUARTER = math.pi / 2


def saved(folder, bodies, **more):
    save(Scene(bodies=tuple(map(SceneBody, bodies)), **more), folder / "scene.rkb")
    return folder / "scene.rkb"


def cells(text):
    return [re.split(" {2,}", line) for line in text.splitlines()]


@pytest.fixture
def workshop(tmp_path):
    square = TriangleMesh(
        [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)], [0, 1]
    )
    rubber = Material(1, 0.75, restitution_combine="maximum")
    keys = Keyframes([0, 2], [(0, 0, 0), (0, 0, 4)], [UPRIGHT] * 2, loop=True, handovers=[1.5])
    bodies = [
        Body(
            [Collider(square, region_materials=[Material(), rubber])], name="Mat", motion="static"
        ),
        Body(MultiSphere([(0, 0, 0), (0, 0, 1)], [0.5, 0.25]), name="Pear", material=rubber),
        Body(Box((1, 1, 1)), name="Lift", motion="kinematic", keyframes=keys, mass=40),
    ]
    hinge = joints.Hinge("Pear", name="Stalk", limit=(0, QUARTER), break_force=200)
    return saved(tmp_path, bodies, joints=(hinge,), settings=WorldSettings(sleep_time=2))


def test_inspect_lists_joints_keyframes_surfaces_and_settings(workshop):
    lines = cells(run("inspect", workshop).stdout)
    assert lines[0][0].endswith("3 bodies (1 dynamic, 1 kinematic, 1 static), 1 joint")
    for expected in (
        ["World: sleep time 2"],
        ["Mat", "static", "-", "mesh, 2 triangles, 2 surfaces"],
        ["Pear", "dynamic", "1 kg", "multi-sphere, 2 spheres"],
        ["Lift", "kinematic", "40 kg", "box, 1 x 1 x 1 m"],
        ["Lift", "2 keys to 2 s, looped, handed over at 1.5 s"],
        ["Stalk", "hinge", "Pear", "(world)", "0 to 90 deg; breaks at 200 N"],
        ["friction 1, restitution 0.75, restitution combine maximum", "Mat, Pear"],
    ):
        assert expected in lines


def test_inspect_gives_them_as_json(workshop):
    report = json.loads(run("inspect", workshop, "--json").stdout)
    mat, pear, lift = report["bodies"]
    (joint,) = report["joints"]
    assert (joint["type"], joint["body"], joint["base"]) == ("hinge", "Pear", None)
    assert joint["limit"] == [0, QUARTER]
    assert [material["friction"] for material in mat["materials"]] == [0.5, 1]
    assert (pear["shapes"][0]["radii"], pear["keyframes"]) == ([0.5, 0.25], None)
    assert lift["keyframes"] == {"keys": 2, "end": 2, "loop": True, "handovers": [1.5]}
    assert report["world"]["sleep_time"] == 2


@pytest.mark.parametrize(
    ("joint", "words"),
    [
        (joints.Fixed("A", break_force=5, break_torque=0), "breaks at 5 N or 0 N m"),
        (joints.Hinge("A", motor=Motor(-math.tau, 1)), "motor at -360 deg/s"),
        (joints.Prismatic("A", motor=Motor(2, 1, target=0)), "motor to 0 m at 2 m/s"),
        (joints.Distance("A", "B", limit=(0, 3), spring=Spring(50)), "0 to 3 m, spring of 50 N/m"),
        (joints.Cylindrical("A", turn=Freedom(spring=Spring(2))), "turn spring of 2 N m/rad"),
        (joints.ConeTwist("A", twist=(0, QUARTER)), "swing 45 x 45 deg; twist 0 to 90 deg"),
        (joints.Wheel("A", "B"), "travel locked; steer locked"),
        (joints.Generic("A", linear=(LOCKED, FREE, LOCKED)), "slide XZ locked"),
    ],
)
def test_a_joints_settings_have_their_units(joint, words):
    assert joint_in_words(joint) == words
