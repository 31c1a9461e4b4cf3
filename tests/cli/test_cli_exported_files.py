"""`inspect` and `simulate` on exported files, wrong usage, and the terminal."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from command_runs import finish, run, start
from scipy.spatial.transform import Rotation

import rigidkit
from rigidkit.cli.reports import finding_lines
from rigidkit.cli.terminal import table
from rigidkit.engine import Body, Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Sphere
from rigidkit.exporter import Finding, Scene, load, save
from rigidkit.exporter.checks.trial.falling import Underside
from rigidkit.exporter.scene import Placement, SceneBody
from rigidkit.exporter.shapes.request import FitError

DOWN = (0, 0, -9.81)


@pytest.fixture
def level(tmp_path):
    legs = [Collider(Box((0.1, 0.1, 1)), (x, 0, 0)) for x in (-1, 1)]
    bodies = (
        SceneBody(Body(Box((4, 4, 1)), name="Floor", motion="static", position=(0, 0, -0.5))),
        SceneBody(
            Body(Box((1, 1, 1)), name="Crate", mass=1500, position=(0, 0, 0.6)),
            reason="fits well",
            error=FitError(0.003),
        ),
        SceneBody(Body(Capsule(0.25, 1.5), name="Stray", mass=0.25, position=(9, 0, 1))),
        SceneBody(Body(legs, name="Gate", motion="static", trigger=True, position=(0, 9, -99))),
    )
    save(Scene(bodies=bodies, markers=(Placement("Spawn"),)), tmp_path / "level.rkb")
    return tmp_path / "level.rkb"


def test_inspect_prints_a_table(level):
    result = run("inspect", level)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        f"{level}: 4 bodies (2 dynamic, 2 static)",
        "",
        "Body   Motion               Mass  Shape                          Bulge  Sink  Why",
        "Floor  static                  -  box, 4 x 4 x 1 m                   -     -",
        "Crate  dynamic          1,500 kg  box, 1 x 1 x 1 m                3 mm  0 mm  fits well",
        "Stray  dynamic           0.25 kg  capsule, 0.5 m wide, 2 m long      -     -",
        "Gate   static, trigger         -  2 boxes                            -     -",
        "",
        "Markers: Spawn",
    ]


def test_inspect_as_json(level):
    report = json.loads(run("inspect", "--json", level).stdout)
    assert (report["ok"], report["findings"], report["markers"]) == (True, [], ["Spawn"])
    assert report["bodies"][2]["shapes"] == [{"type": "capsule", "radius": 0.25, "height": 1.5}]


def test_simulate_says_who_sleeps_and_who_fell(level):
    result = run("simulate", level, "--seconds", 2)
    assert result.returncode == 0
    assert re.search(
        r"^Crate +0\.000 +0\.000 +0\.(500|499) +0\.10\d m +asleep$", result.stdout, re.M
    )
    assert result.stdout.endswith("1 of 2 dynamic bodies asleep.\n1 fell out of the world: Stray\n")


@pytest.mark.parametrize("seconds", [0, 0.35, 0.51])
def test_simulate_gives_the_very_poses_of_one_step(level, seconds):
    report = json.loads(run("simulate", level, "--seconds", seconds, "--json").stdout)
    world = load(level).world()
    world.step(seconds)
    assert report["seconds"] == pytest.approx(int(seconds * 60 + 1e-6) / 60)
    assert [tuple(body["position"]) for body in report["bodies"]] == [
        body.position for body in world.bodies
    ]
    assert report["bodies"][2]["velocity"][2] == pytest.approx(-9.81 * report["seconds"], rel=1e-4)


@pytest.mark.parametrize("command", ["inspect", "simulate"])
def test_an_exported_file_needs_no_blender(level, tmp_path, command):
    (tmp_path / "bpy.py").write_text(f"open({str(tmp_path / 'imported')!r}, 'w')")
    brief = ["--seconds", 0.1] if command == "simulate" else []
    result = finish(start(command, level, *brief, env={"PYTHONPATH": str(tmp_path)}))
    assert result.returncode == 0 and "Crate" in result.stdout
    assert not (tmp_path / "imported").exists()


CIRCLE = np.exp(2j * np.pi * np.arange(720) / 720)
RIM = np.column_stack([CIRCLE.real, CIRCLE.imag, np.full(720, -1.5)])
CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-1, 1) for z in (-1.5, 1.5)])


@pytest.mark.parametrize(
    ("shape", "points", "radius"),
    [
        (Box((1, 2, 3)), CORNERS, 0),
        (Hull(CORNERS), CORNERS, 0),
        (Sphere(2), [[0, 0, 0]], 2),
        (Capsule(1, 3), [[0, 0, 1.5], [0, 0, -1.5]], 1),
        (MultiSphere(CORNERS, [0.3] * 8), CORNERS, 0.3),
        (Cylinder(1, 3), np.vstack([RIM, -RIM]), 0),
        (Cone(1, 3), np.vstack([RIM, [0, 0, 1.5]]), 0),
    ],
)
def test_a_body_has_fallen_once_it_is_below_the_grounds_lowest_point(shape, points, radius):
    pebble, upright = Body(Sphere(0.1)), (0, 0, 0, 1)
    for seed in range(5):
        inner, outer = Rotation.random(2, np.random.default_rng(seed))
        lowest = outer.apply(inner.apply(points) + np.array([1, 2, 3]))[:, 2].min() + 7 - radius
        collider = Collider(shape, (1, 2, 3), inner.as_quat())
        ground = Body([collider], motion="static", position=(0, 0, 7), rotation=outer.as_quat())
        underside = Underside([ground, pebble], DOWN)
        assert underside.has_lost(pebble, (0, 0, lowest - 0.101), upright, DOWN)
        assert not underside.has_lost(pebble, (0, 0, lowest - 0.099), upright, DOWN)
        assert not underside.has_lost(pebble, (0, 0, lowest - 9), upright, (0, 0, 1))


def test_nothing_falls_without_gravity():
    pebble = Body(Sphere(0.1))
    assert not Underside([pebble], (0, 0, 0)).has_lost(pebble, (0, 0, -99), (0, 0, 0, 1), DOWN)


def test_a_bad_file_fails_with_one_message_and_still_gives_json(level):
    level.write_bytes(level.read_bytes()[:100])
    result = run("simulate", level, "--json")
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: {level}: The file is cut short")
    report = json.loads(result.stdout)
    assert (report["ok"], report["findings"][0]["code"]) == (False, "file-truncated")


@pytest.mark.parametrize(
    ("name", "words"),
    [("", "a folder"), ("gone.rkb", "Cannot read"), ("gone.blend", "Cannot read")],
)
def test_what_is_no_file_fails(tmp_path, name, words):
    result = run("inspect", tmp_path / name)
    assert result.returncode == 1 and words in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "usage: rigidkit"),
        (["exprot", "a.blend"], 'Did you mean "export"?'),
        (["export"], "PATH"),
        (["export", ""], "The path is empty"),
        (["export", "a.blend", "--fromat", "json"], 'Did you mean "--format"?'),
        (["export", "a.blend", "--format", "json,binray"], 'Did you mean "binary"?'),
        (["export", "a.blend", "--jobs", "0"], "at least 1"),
        (["--json", "inspect", "a.rkb"], "The command comes first"),
        (["inspect", "a.rkb", "b.rkb"], "takes one file"),
        (["inspect", "a.rkb", "--auto"], "only to a .blend"),
        (["simulate", "a.rkb", "--seconds", "nan"], "from 0 to"),
        (["simulate", "a.rkb", "--seconds", "-1"], "from 0 to"),
    ],
)
def test_wrong_usage_gives_status_2(arguments, words):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_version_and_help():
    assert run("--version").stdout == f"rigidkit {rigidkit.__version__}\n"
    result = run("export", "--help")
    assert result.returncode == 0 and "--jobs" in result.stdout


def test_the_manual_gives_every_option_and_no_other():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    names = ("export", "inspect", "simulate", "check", "diff")
    helps = [run("--help").stdout, *(run(name, "--help").stdout for name in names)]
    offered = {flag for text in helps for flag in re.findall(r"(?<=[ [])--[a-z-]+[a-z]", text)}
    documented = set(re.findall(r"--[a-z][a-z-]+", manual))
    assert documented - {"--background", "--command"} == offered - {"--help"}


def test_a_fault_of_ours_shows_its_traceback_only_on_request(level, monkeypatch):
    monkeypatch.setattr("rigidkit.cli.inspection.open_scene", lambda *_: 1 / 0)
    result = run("inspect", level)
    assert result.returncode == 1 and "ZeroDivisionError" in result.stderr
    assert "Traceback" not in result.stderr
    assert "Traceback" in run("inspect", level, "--verbose").stderr


def test_control_characters_in_names_stay_text(tmp_path):
    name = "a\x1b[2J\r\nb\x9b\u202e\udce9"
    save(Scene(bodies=(SceneBody(Body(Sphere(1), name=name)),)), tmp_path / "a.rkb")
    assert r"a\x1b[2J\r\nb\x9b\u202e\udce9  dynamic" in run("inspect", tmp_path / "a.rkb").stdout
    as_json = run("inspect", tmp_path / "a.rkb", "--json").stdout
    assert as_json.isascii() and json.loads(as_json)["bodies"][0]["name"] == name
    assert r"a\x1b[2J" in run("inspect", tmp_path / "a\x1b[2J.rkb").stderr


def test_a_terminal_that_lacks_a_letter_gets_an_escape(tmp_path):
    save(Scene(markers=(Placement("車"),)), tmp_path / "a.rkb")
    result = finish(start("inspect", tmp_path / "a.rkb", env={"PYTHONIOENCODING": "ascii"}))
    assert r"Markers: \u8eca" in result.stdout


def test_columns_line_up_under_wide_letters():
    assert table([("車輪", "1"), ("e\u0301", "2")]) == ["車輪  1", "e\u0301     2"]


def test_a_closed_pipe_is_no_error(level):
    reading, writing = os.pipe()
    os.close(reading)
    result = finish(start("inspect", level, stdout=writing))
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_result_that_cannot_be_printed_is_an_error(level):
    with open("/dev/full", "w") as full:
        result = finish(start("inspect", level, stdout=full))
    assert result.returncode == 1 and "Cannot print the result" in result.stderr


def test_findings_come_gravest_first_and_long_lists_are_cut():
    notes = [Finding("thin", "note", f"N{i}", f"It is {i} mm.", "Thicken it.") for i in range(7)]
    warnings = [Finding("flat", "warning", name, "It is flat.", "Extrude it.") for name in "AB"]
    lines = finding_lines(notes + warnings, verbose=False)
    assert lines[:3] == [
        "warning: A, B: It is flat.",
        "  Extrude it. [flat]",
        "note: N0: It is 0 mm.",
    ]
    assert lines[-2:] == [
        "  Thicken it. [thin]",
        "  And 2 more of this kind, which --verbose lists.",
    ]
    assert "note: N6: It is 6 mm." in finding_lines(notes, verbose=True)
