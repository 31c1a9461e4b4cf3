"""What the targets and the format make of controllers. tests/conformance runs the results."""

import json
from dataclasses import replace

import numpy as np
import pytest
from format_examples import FROZEN, version_1
from scipy.spatial.transform import Rotation

import gltf_exports
import godot_exports
from controlled_scenes import HUBS, RADIUS, car, controlled, floaters, lift, walker
from rigidkit.engine import Body, Governor, PathFollower, Patrol, Sphere
from rigidkit.exporter import RigidKitError
from rigidkit.exporter.formats.files import decode, encode
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.glb import Glb
from rigidkit.exporter.targets.known import TARGETS

PHYSICS = "KHR_physics_rigid_bodies"


def guard():
    route = Patrol([(1, 2, 3), (4, 5, 6)])
    governor = Governor("Guard", axes=(True, True, False), route=route)
    return controlled(Body(Sphere(1), name="Guard"), governor)


def gltf_nodes(scene):
    nodes = Glb(gltf_exports.export(scene)[0]).nodes
    return nodes, {node["name"]: node for node in nodes}


@pytest.mark.parametrize("name", TARGETS)
def test_no_controller_goes_unreported(name):
    scenes = {"governor": guard(), "character": walker(), "vehicle": car()}
    scenes |= {"jointed-vehicle": car(jointed=True), "path-follower": lift()}
    for key, scene in scenes.items():
        told = {(one.code, one.object) for one in adapt(scene, TARGETS[name], Metrics())[1]}
        own = f"{name}-{key}", scene.controllers[0].body
        assert (("unreal-controllers", None) if name == "unreal" else own) in told


def test_settings_go_along_in_full_and_y_up():
    data = gltf_nodes(guard())[1]["Guard"]["extensions"][PHYSICS]["extras"]["controller"]
    assert (data["type"], data["speed"], data["max_force"]) == ("governor", 2, None)
    assert (data["axes"], data["forward"]) == ([True, False, True], [0, 0, 1])
    assert data["route"]["type"] == "patrol"
    assert data["route"]["points"] == [[1, 3, -2], [4, 6, -5]]
    text = godot_exports.export(guard())[0][".tscn"].decode()
    assert '"points": [Vector3(1, 3, -2), Vector3(4, 6, -5)]' in text


def test_in_gltf_a_ray_cast_wheel_is_a_child_that_stays_in_its_place():
    scene = car(heading=1.0, nose=0.5)
    nodes, named = gltf_nodes(scene)
    chassis = named["Car"]
    for wheel in (entry for entry in scene.bodies if entry.name in HUBS):
        node = named[wheel.name]
        assert nodes.index(node) in chassis["children"] and "extensions" not in node
        x, z, y = Rotation.from_quat(chassis["rotation"]).apply(node["translation"])
        assert (x, -y, z + chassis["translation"][1]) == pytest.approx(wheel.position)
    assert chassis["extensions"][PHYSICS]["motion"]["centerOfMass"][1] == pytest.approx(0.6)


@pytest.mark.parametrize("name", ["gltf", "godot"])
def test_jointed_wheels_are_held_straight_and_share_the_starting_brake(name):
    scene = car(jointed=True, brake=0.5, brake_torque=800, rolling_resistance=0.01)
    front, _, rear, _ = adapt(scene, TARGETS[name], Metrics())[0].joints
    if name == "gltf":
        assert front.steer.motor.target == 0 and front.steer.motor.max_force > 1000
    else:
        assert front.steer.limit == (0, 0)
    assert rear.steer.limit == (0, 0)
    assert rear.spin.motor.max_force == pytest.approx((400 + 0.01 * 1200 * 9.81 * RADIUS) / 4)


def test_a_lift_becomes_a_loop_of_keys_and_a_difference_is_told():
    adapted, findings = adapt(lift(), TARGETS["gltf"], Metrics())
    keys = adapted.bodies[0].body.keyframes
    heights = np.interp([0.5, 1.5, 2.5, 3.5], keys.times, keys.positions[:, 2])
    assert keys.loop and heights == pytest.approx([0, 0.5, 1, 0.5], abs=0.002)
    assert "path-keys-differ" not in {one.code for one in findings}
    belt = replace(
        lift(), controllers=(PathFollower("Lift", [(0, 0, 0), (5, 0, 0)], repeat="loop"),)
    )
    told = {(one.code, one.object) for one in adapt(belt, TARGETS["gltf"], Metrics())[1]}
    assert ("path-keys-differ", "Lift") in told


def test_a_bodys_scale_multiplies_the_scenes_own_gravity():
    scene = floaters()
    scene = replace(scene, settings=replace(scene.settings, gravity=(0, 0, -9.81 / 2)))
    assert (
        gltf_nodes(scene)[1]["Balloon"]["extensions"][PHYSICS]["motion"]["gravityFactor"] == -0.25
    )
    assert "gravity_scale = -0.25" in godot_exports.export(scene)[0][".tscn"].decode()


def test_an_origin_far_from_the_centre_of_mass_is_a_warning_for_godot():
    floor, chassis, *wheels = (near := car()).bodies
    moved = replace(chassis, body=replace(chassis.body, center_of_mass=(0, 3, 4)))
    far = replace(near, bodies=(floor, moved, *wheels))
    told = [{one.code: one.message for one in godot_exports.export(s)[1]} for s in (near, far)]
    assert "godot-vehicle-origin" not in told[0] and "5 m" in told[1]["godot-vehicle-origin"]


def test_a_character_takes_its_slope_limit_and_its_snap_to_godot():
    text = godot_exports.export(walker())[0][".tscn"].decode()
    hero = text[text.index('[node name="Hero"') :]
    assert "floor_max_angle = 0.5\n" in hero and "floor_snap_length = 0.2\n" in hero
    assert "physics_material_override" not in hero


@pytest.mark.parametrize(
    ("index", "change", "owner", "words"),
    [
        (0, {"body": "Ground"}, "Ground", "must be dynamic"),
        (0, {"body": "Nobody"}, "Nobody", 'no body is named "Nobody"'),
        (1, {"body": "Guard", "route": None}, "Guard", "controller"),
        (2, {"body": "Axle"}, "Axle", "kinematic"),
        (3, {"tires": [{"radius": 1, "body": "Ground"}]}, "Car", "kinematic"),
        (4, {"tires": [{"radius": 1, "joint": "Hob"}]}, "Truck", 'no joint is named "Hob"'),
        (4, {"tires": [{"radius": 1, "joint": "Weld"}]}, "Truck", "Wheel"),
        (5, {"wagons": ["Coin"]}, "Train", "no keyframes"),
    ],
)
def test_a_file_whose_controller_cannot_run_is_refused(index, change, owner, words):
    document = json.loads((FROZEN / "version_1.rk.json").read_text("utf-8"))
    document["controllers"][index] |= change
    with pytest.raises(RigidKitError) as caught:
        decode(json.dumps(document).encode())
    finding = caught.value.finding
    assert (finding.code, finding.object) == ("file-invalid", owner)
    assert f"controllers[{index}]" in finding.message and words in finding.message


def test_such_a_scene_is_not_saved_either():
    with pytest.raises(RigidKitError, match="must be dynamic") as caught:
        encode(replace(version_1(), controllers=(Governor("Ground"),)), ["json"])
    assert caught.value.finding.code == "scene-unstorable"
