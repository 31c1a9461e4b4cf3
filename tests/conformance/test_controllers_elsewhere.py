"""Controllers in the programs that read our exports. The answers are formulas."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest

import gltf_exports
import godot_exports
from conftest import ROOT
from controlled_scenes import DROP, HUBS, MASS, RADIUS, car, controlled, floaters, lift, walker
from native_files import write
from rigidkit.engine import Body, PathFollower, WorldSettings
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.known import TARGETS

from .readers import godot_project

SECONDS, LONG, G, QUARTER = 2.5, 11, 9.81, math.pi / 2
SCENES = {
    "rays": car(),
    "askew": car(heading=-QUARTER, nose=QUARTER),  # in the world it is the same car
    "joints": car(jointed=True),
    "lift": lift(),
    "floaters": floaters(),
    "walker": walker(),
}
SIMULATORS = ("godot", "godot_jolt", "gltf_havok", "rapier", "pybullet")
WHEELS = 4 * 40 * 7 / 5  # kg: a ball counts for 7/5 of its mass, as it must also be spun up
ENGINES = ("GodotPhysics3D", "Jolt Physics")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """By format, one for each of the SCENES."""
    folder = tmp_path_factory.mktemp("controlled")
    for name, scene in SCENES.items():
        (folder / f"{name}.glb").write_bytes(gltf_exports.export(scene)[0])
    return {
        "godot": tuple(godot_exports.save(scene, folder, name) for name, scene in SCENES.items()),
        "gltf": [folder / f"{name}.glb" for name in SCENES],
        "binary": [write(scene, folder, name, ["binary"])[0] for name, scene in SCENES.items()],
    }


@pytest.fixture(scope="module", params=SIMULATORS)
def simulator(request):
    return request.param


@pytest.fixture(scope="module")
def readings(simulator, reader, files):
    module = reader(simulator)
    read = dict(zip(SCENES, module.read(files[module.FORMAT], SECONDS), strict=True))
    assert [complaint for each in read.values() for complaint in each.complaints] == []
    return read


@pytest.mark.parametrize("name", ["rays", "askew", "joints"])
def test_a_car_that_is_dropped_stands_as_it_was_built(simulator, readings, name):
    if (simulator, name) == ("godot", "joints"):  # Godot Physics has no springs
        told = adapt(SCENES[name], TARGETS["godot"], Metrics())[1]
        assert ("godot-springs", "warning") in {(one.code, one.severity) for one in told}
        return
    chassis = readings[name].bodies["Car"]
    assert chassis.position == pytest.approx((0, 0, 0), abs=0.02)
    assert abs(np.dot(chassis.rotation, SCENES[name].bodies[1].rotation)) > math.cos(0.005)
    for wheel in HUBS.keys() & readings[name].bodies.keys():
        assert readings[name].bodies[wheel].position == pytest.approx(HUBS[wheel], abs=0.025)


def test_a_lift_keeps_its_timetable_and_carries_its_load(simulator, readings):
    if simulator == "pybullet":
        assert "path" in "".join(readings["lift"].warnings)
        return
    assert readings["lift"].bodies["Lift"].position == pytest.approx((0, 0, 1), abs=0.005)
    assert readings["lift"].bodies["Crate"].position == pytest.approx((0, 0, 1.35), abs=0.02)


def test_gravity_is_scaled_and_a_dummy_has_mass_but_no_weight(readings):
    fall, bodies = G * SECONDS**2 / 2, readings["floaters"].bodies
    assert bodies["Balloon"].position[2] == pytest.approx(0.5 * fall, rel=0.02)
    assert bodies["Weight"].position[2] + 1 == pytest.approx(-2 * fall / (1 + 3), rel=0.02)


def test_the_gltf_files_are_valid(reader, files):
    for checker in ("gltf_validator", "gltf_schemas"):
        assert not [
            one.complaints for one in reader(checker).read(files["gltf"], 0) if one.complaints
        ]


def test_godot_has_its_own_classes_and_draws_each_wheel_on_the_ground(reader, files):
    reader("godot")
    runs = dict(zip(SCENES, godot_project.run(files["godot"], SECONDS, ENGINES[1]), strict=True))
    assert runs["walker"][0]["tree"]["Hero"] == "CharacterBody3D"
    for seen, _ in (runs["rays"], runs["askew"]):
        assert seen["tree"]["Car"] == "VehicleBody3D"
        for name, hub in HUBS.items():
            (path,) = (path for path in seen["tree"] if path.endswith(f"/{name}"))
            assert seen["tree"][path.rpartition("/")[0]] == "VehicleWheel3D"
            assert godot_project.ours(seen["places"][path]) == pytest.approx(hub, abs=0.003)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_manuals_scripts_drive_and_walk_in_godot(reader, files, engine):
    reader("godot")
    page = (ROOT / "docs" / "godot.md").read_text("utf-8")
    walking, driving, jointed = re.findall(r"```gdscript\n(extends .*?)```", page, re.DOTALL)
    scenes = dict(zip(SCENES, files["godot"], strict=True))

    def job(scene, node, script, *keys):
        return {
            "scene": scenes[scene],
            "node": node,
            "script": script,
            "keys": keys,
            "settle": 90,
            "ticks": 120,
        }

    jobs = [
        job("rays", "Car", driving, "ui_up"),
        job("askew", "Car", driving, "ui_up"),
        job("rays", "Car", driving, "ui_up", "ui_left"),
        job("walker", "Hero", walking, "ui_right", "ui_accept"),
        job("joints", "Car", jointed, "ui_up"),
        job("joints", "Car", jointed, "ui_up", "ui_left"),
    ]
    seen, complaints = godot_project.drive(files["godot"], jobs, engine)
    assert complaints == []
    ahead, askew, left, walked, rolled, veered = (
        godot_project.ours(each["position"]) for each in seen
    )
    run = 2000 / RADIUS / MASS * 2**2 / 2  # torque / radius / mass, for two seconds
    assert ahead == pytest.approx((0, -run, 0), abs=0.03 * run)
    assert askew == pytest.approx((0, -run, 0), abs=0.03 * run)
    assert left[0] > 2 and left[1] < -2 and abs(left[2]) < DROP
    assert walked[0] == pytest.approx(3 * 2, rel=0.03)
    assert seen[3]["highest"] == pytest.approx(0.9 + 1, abs=0.05)
    if "Jolt" in engine:
        assert rolled == pytest.approx((0, -run * MASS / (MASS + WHEELS), 0), abs=0.04 * run)
        assert veered[0] > 1 and veered[1] < -2


def trains():
    """One for each kind of curve, of timetable and of turning, with its other settings drawn."""
    track = [(0, 0, 0), (4, 0, 0), (6, 3, 1), (3, 6, 1), (-1, 3, 0)]
    drawn = {"speed": [4, -3], "acceleration": [None, 2], "pause": [0, 0.4], "wheelbase": [0, 1]}
    kinds = (False, True), ("once", "loop", "back_and_forth"), ("fixed", "level", "follow")
    rng, things = np.random.default_rng(8), []
    for number, kind in enumerate(itertools.product(*kinds)):
        ride = {key: values[rng.integers(2)] for key, values in drawn.items()}
        ride |= dict(zip(("closed", "repeat", "turning"), kind, strict=True))
        train, wagon = f"Train {number}", f"Wagon {number}"
        things += [
            Body([], name=train, motion="kinematic", position=(3, 0, 0.5)),
            Body([], name=wagon, motion="kinematic", position=(1.5, 0, 0.5)),
            PathFollower(train, track, smooth=True, wagons=[wagon], **ride),
        ]
    return controlled(*things)


@pytest.fixture(scope="module")
def driven(reader, tmp_path_factory):
    """The bodies of each scene after the LONG run in Rapier."""
    scenes = {
        "trains": trains(),
        "top speed": car(throttle=1, power=20e3, drag_coefficient=20, rolling_resistance=0),
    }
    for jointed in (False, True):
        weak = {"jointed": jointed, "throttle": 1, "torque": 700, "drag_coefficient": 0}
        scenes[f"ahead {jointed}"] = car(**weak)
        scenes[f"askew {jointed}"] = car(**weak, heading=-QUARTER, nose=QUARTER)
        scenes[f"left {jointed}"] = car(**weak, steering=0.5)
    folder = tmp_path_factory.mktemp("driven")
    paths = [write(scene, folder, name, ["json"])[0] for name, scene in scenes.items()]
    readings = reader("rapier").read(paths, LONG)
    assert [complaint for each in readings for complaint in each.complaints] == []
    return {name: each.bodies for name, each in zip(scenes, readings, strict=True)}


@pytest.mark.parametrize("jointed", [False, True])
def test_a_car_drives_and_steers_in_rapier(driven, jointed):
    ahead, askew, left = (driven[f"{way} {jointed}"]["Car"] for way in ("ahead", "askew", "left"))
    speed = LONG * (700 / RADIUS - 0.015 * MASS * G) / (MASS + jointed * WHEELS)
    assert ahead.velocity == pytest.approx((0, -speed, 0), abs=0.03 * speed)
    assert askew.velocity == pytest.approx((0, -speed, 0), abs=0.03 * speed)
    assert left.angular_velocity[2] > 0.1 and abs(left.position[2]) < DROP


def test_power_meets_drag_at_the_top_speed_in_rapier(driven):
    chassis, wheel = (driven["top speed"][name] for name in ("Car", "FL"))
    top = (20e3 / (1.225 * 20 * 2.2 / 2)) ** (1 / 3)
    assert chassis.velocity[1] == pytest.approx(-top, rel=0.02)
    assert wheel.position[1] == pytest.approx(chassis.position[1] - 1.3, abs=0.01)


def test_trains_end_in_rapier_where_they_do_in_our_engine(driven):
    """After up to 44 m. The loader cuts a curve into straight pieces, and the engine does not."""
    world = replace(trains(), settings=WorldSettings(tick_rate=4)).world()
    world.step(LONG)
    for name, state in driven["trains"].items():
        assert math.dist(state.position, world[name].position) < 0.05, name
        assert abs(np.dot(state.rotation, world[name].rotation)) > math.cos(0.02), name
