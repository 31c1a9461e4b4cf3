"""`inspect` and `simulate` on joints, animated bodies, surfaces and world settings."""

import json
import math
import re

import pytest
from command_runs import run

from rigidkit.cli.descriptions.phrases import joint_in_words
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
        ["Mat", "static", "-", "mesh, 2 triangles, 2 surfaces", "-", "-"],
        ["Pear", "dynamic", "1 kg", "multi-sphere, 2 spheres", "-", "-"],
        ["Lift", "kinematic", "40 kg", "box, 1 x 1 x 1 m", "-", "-"],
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


def test_simulate_says_which_joints_broke_and_spares_what_hangs(tmp_path):
    places = {"Heavy": (0, 0, 0), "Bob": (6, 0, 0), "Charm": (6, 1, 0)}
    bodies = [Body(Sphere(0.1), name=name, position=at, mass=2) for name, at in places.items()]
    links = (
        joints.Fixed("Heavy", name="Thread", break_force=10),  # half of its weight
        joints.Ball("Bob", name="Rod", position=(3, 0.5, 0), break_force=1000),
        joints.Fixed("Charm", "Bob"),
    )
    path = saved(tmp_path, bodies, joints=links)
    report = json.loads(run("simulate", path, "--seconds", 0.5, "--json").stdout)
    assert all(body["position"][2] < -1 and body["velocity"][2] < 0 for body in report["bodies"])
    assert [body["fell"] for body in report["bodies"]] == [True, False, False]
    thread, *others = report["joints"]
    assert 0 < thread["broke_at"] <= 2 / 60 and [j["broke_at"] for j in others] == [None, None]
    last_line = run("simulate", path, "--seconds", 0.1).stdout.splitlines()[-1]
    assert re.fullmatch(r"1 of 3 joints broke: Thread at 0.0\d s", last_line)


def test_a_lifts_load_has_not_fallen_but_what_is_let_go_has(tmp_path):
    down = Keyframes([0, 4], [(0, 0, 0), (0, 0, -4)], [UPRIGHT] * 2)
    let_go = Keyframes([0], [(9, 0, 0)], [UPRIGHT], handovers=[0.1])
    bodies = [
        Body(Box((2, 2, 0.2)), name="Lift", motion="kinematic", keyframes=down),
        Body(Box((0.2, 0.2, 0.2)), name="Load", position=(0, 0, 0.2)),
        Body(Sphere(0.1), name="Drop", motion="kinematic", keyframes=let_go, position=(9, 0, 0)),
    ]
    report = json.loads(run("simulate", saved(tmp_path, bodies), "--seconds", 1, "--json").stdout)
    lift, load, drop = report["bodies"]
    assert (lift["position"][2], load["position"][2]) == pytest.approx((-1, -0.8), abs=0.02)
    assert (load["fell"], drop["fell"], drop["motion"]) == (False, True, "dynamic")
