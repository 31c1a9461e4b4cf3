"""Animated bodies: their keyframes against Blender's own poses, and what they do to others."""

import math

import numpy as np
import pytest
import staging as s
from pytest import approx
from scipy.spatial.transform import Rotation, Slerp

from native_files import write
from rigidkit.exporter import load

pytestmark = pytest.mark.usefixtures("bpy")


def animated(name, into=None, **attributes):
    return s.body(s.cube(name, into, **attributes), kinematic=True, collision_shape="BOX")


def pose_at(keys, time):
    times = keys.times.astype(float)
    time = min(time, times[-1])
    position = [np.interp(time, times, column) for column in keys.positions.T]
    return position, Slerp(times, Rotation.from_quat(keys.rotations))(time)


def bone_parent(bpy, child):
    rig = s.add("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Arm").tail = (0, 2, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Arm"].rotation_mode = "XYZ"
    s.keyed(rig, 'pose.bones["Arm"].rotation_euler', {1: (0, 0, 0), 20: (1, 0, 2)})
    s.assign(child, parent=rig, parent_type="BONE", parent_bone="Arm")


def test_keyframes_give_blenders_pose_at_every_frame_whatever_moves_the_body(bpy):
    scene = s.assign(bpy.context.scene, frame_start=3, frame_end=24)
    s.assign(scene.render, fps=30, fps_base=1.001)
    leader = s.keyed(s.add("Leader"), "location", {1: (0, 0, 0), 20: (3, 1, 2)})
    s.keyed(leader, "rotation_euler", {1: (0, 0, 0), 20: (0, 1, 9)})
    s.keyed(animated("Keyed", scale=(2, 1, 0.5)), "rotation_euler", {5: (0, 0, 0), 20: (7, 1, 0)})
    animated("Driven").driver_add("location", 2).driver.expression = "sin(frame / 3)"
    animated("Constrained").constraints.new("COPY_LOCATION").target = leader
    animated("Child", parent=leader, location=(2, 0, 0))
    bone_parent(bpy, animated("On a bone"))
    kit = s.collection("Kit", instance_offset=(1, 0, 0))
    s.keyed(animated("Lift", kit), "location", {1: (0, 0, 0), 24: (0, 0, 4)})
    animated("Rider", kit, location=(0, 3, 0))
    s.instance("Still", kit, location=(9, 0, 0), scale=(-2, 2, 2))
    s.instance("Moving", kit, parent=leader)
    scene.frame_set(11)
    result = s.exported()
    assert [one.code for one in result.findings if one.severity != "note"] == []
    assert {name for name in result.bodies if result[name].keyframes is None} == {
        "Rider",
        "Still/Rider",
    }

    scene.rigidbody_world.enabled = False
    for frame in range(3, 25):
        scene.frame_set(frame)
        shown = s.shown()
        first = shown if frame == 3 else first  # noqa: F821
        for name in result.bodies.keys() - {"Rider", "Still/Rider"}:
            position, rotation = pose_at(result[name].keyframes, (frame - 3) * 1.001 / 30)
            turned = rotation * Rotation.from_quat(result[name].rotation).inv()
            assert position == approx(shown[name][:3, 3], abs=1e-4), (name, frame)
            assert turned.as_matrix() @ first[name][:3, :3] == approx(shown[name][:3, :3], abs=1e-4)


def test_hidden_and_scattered_bodies_move_too_in_metres(bpy):
    bpy.context.scene.frame_end = 13
    bpy.context.scene.unit_settings.scale_length = 0.5
    hidden = animated("Hidden", hide_viewport=True)
    s.keyed(hidden, "location", {1: (0, 0, 0), 13: (4, 0, 0)})
    field = s.points("Field", [(0, 0, 0), (0, 6, 0)])
    s.scatter(s.keyed(field, "location", {1: (0, 0, 0), 13: (0, 0, 2)}), animated("Raft"))
    result = s.exported()
    ends = {name: result[name].keyframes for name in result.bodies if name != "Raft"}
    assert sorted(tuple(keys.positions[-1]) for keys in ends.values()) == [
        (0, 0, 1),
        (0, 3, 1),
        (2, 0, 0),
    ]
    assert {float(keys.times[-1]) for keys in ends.values()} == {0.5}


def test_even_motion_needs_few_keys(bpy):
    animated("Belt").driver_add("location", 0).driver.expression = "min(frame, 101) / 10"
    animated("Fan").driver_add("rotation_euler", 2).driver.expression = "frame / 10"
    result = s.exported()
    assert result["Belt"].keyframes.times == approx([0, 100 / 24, 249 / 24])
    assert 24.9 / math.pi < len(result["Fan"].keyframes.times) - 1 < 30  # under half a turn each


def test_a_loop_takes_one_frame_from_the_last_to_the_first(bpy):
    bpy.context.scene.frame_end = 12
    wheel, ramp = animated("Wheel"), animated("Ramp")
    wheel.driver_add("rotation_euler", 2).driver.expression = "frame * pi / 6"
    ramp.driver_add("location", 0).driver.expression = "frame"
    wheel.rigidkit.loop = ramp.rigidkit.loop = True
    result = s.exported()
    keys = result["Wheel"].keyframes
    assert keys.loop and keys.times[-1] == 0.5
    assert pose_at(keys, 11.5 / 24)[1].as_rotvec() == approx([0, 0, math.pi / 12], abs=1e-5)
    assert result.finding("loop-jumps").object == "Ramp"


def test_what_keyframes_cannot_say_is_reported(bpy):
    bpy.context.scene.frame_end = 12
    s.keyed(animated("Grows"), "scale", {1: (1, 1, 1), 9: (1, 1, 2)})
    s.keyed(s.body(s.cube("Stops")), "rigid_body.enabled", {1: True, 6: False})
    s.keyed(s.body(s.cube("Diets")), "rigid_body.mass", {1: 5, 6: 1})
    s.keyed(s.body(s.cube("Passive"), type="PASSIVE"), "location", {1: (0, 0, 0), 6: (1, 0, 0)})
    animated("Hat", parent=s.body(s.cube("Head")))
    cart = s.body(s.cube("Cart"), collision_shape="COMPOUND")
    s.keyed(animated("Lid", parent=cart), "location", {1: (0, 0, 0), 6: (1, 0, 0)})
    s.keyed(animated("Pushed"), "location", {1: (0, 0, 0), 6: (1, 0, 0)}).rigidkit.velocity.x = 1
    s.body(s.cube("Waves"), type="PASSIVE", collision_shape="MESH", use_deform=True)
    result = s.exported()
    assert {(one.code, one.object) for one in result.findings} == {
        ("scale-animated", "Grows"),
        ("stop-ignored", "Stops"),
        ("setting-keyframed", "Diets"),
        ("keyframes-unused", "Passive"),
        ("parent-simulated", "Hat"),
        ("keyframes-unused", "Lid"),
        ("velocity-unused", "Pushed"),
        ("deforming-ignored", "Waves"),
    }
    assert (result["Stops"].motion, result["Stops"].keyframes) == ("dynamic", None)


def test_a_scene_with_no_animated_body_is_not_played(bpy, monkeypatch):
    from rigidkit.addon.read import playback

    s.keyed(s.cube("Cloud"), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    crate = s.body(s.cube("Crate"))
    monkeypatch.setattr(playback, "played", lambda *_, **__: 1 / 0)
    assert "Crate" in s.objects()
    crate.rigid_body.kinematic = True
    with pytest.raises(ZeroDivisionError):
        s.read()


def test_a_platform_and_handovers_end_as_in_blender_and_replay_from_a_file(bpy, tmp_path):
    bpy.context.scene.frame_end = 37
    deck = animated("Deck")
    deck.data.transform(np.diag([3, 3, 0.2, 1]).tolist())  # Blender flings a scaled one's load
    s.keyed(deck, "location", {1: (0, 0, 0), 37: (1, 0.3, 0.8)})
    s.keyed(deck, "rotation_euler", {1: (0, 0, 0), 37: (0, 0, 0.5)}).rigid_body.friction = 1
    s.body(s.cube("Load", location=(0.5, 0, 0.6)), collision_shape="BOX", friction=1)
    for frame, y in ((13, 10), (20, 20)):  # between two of our ticks, and on one
        thrown = s.keyed(animated(f"Thrown {frame}"), "rigid_body.kinematic", {1: 1, frame: 0})
        thrown.location.y = y
        thrown.driver_add("location", 0).driver.expression = f"min(frame, {frame - 1}) / 8"
        thrown.driver_add("rotation_euler", 1).driver.expression = "frame / 20"
    s.keyed(s.body(s.cube("Dropped", location=(0, 30, 0))), "rigid_body.enabled", {1: 0, 22: 1})
    caught = s.keyed(s.body(s.cube("Caught")), "rigid_body.kinematic", {1: 0, 20: 1})
    s.keyed(caught, "location", {1: (0, 40, 0), 37: (2, 40, 0)})
    scene = s.exported().scene
    worlds = [scene.world(), *(load(file).world() for file in write(scene, tmp_path, "moves"))]
    for world in worlds:
        world.step(1.5)
    s.play(1, 37)
    for name, matrix in s.shown().items():
        body, theirs = worlds[0][name], bpy.data.objects[name].matrix_world.to_quaternion()
        fallen = max(0, -matrix[2, 3])  # the two integrate a fall in steps of different lengths
        assert math.dist(body.position, matrix[:3, 3]) < 0.02 + 0.03 * fallen, name
        turned = Rotation.from_quat(body.rotation).inv() * Rotation.from_quat(np.roll(theirs, -1))
        assert turned.magnitude() < 0.02, name
    assert len({b"".join(part.tobytes() for part in world.poses()) for world in worlds}) == 1
