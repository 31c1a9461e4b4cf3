"""A ragdoll's bones and skin in the preview and in a bake, as Blender itself evaluates them."""

import numpy as np
import pytest
import staging as s
from pytest import approx

from ragdoll_rigs import build, dog, skin_on_limbs, skin_shown
from rigidkit.exporter.pipeline import prepare

FRAMES = 9


@pytest.fixture(params=["plain", "with controls"])
def figure(bpy, request):
    """A dog that lands on its side, under a unit scale."""
    scene = bpy.context.scene
    scene.frame_end, scene.render.fps, scene.unit_settings.scale_length = FRAMES, 30, 2
    rig, skin = build(dog(), own=np.eye(3) * 4)
    rig.location.z, rig.rotation_euler.y, rig.rigidkit.velocity = 0.1, 0.9, (0, 0, -2)
    s.cube("Floor", s.collection("Terrain"), location=(0, 0, -0.5), scale=(9, 9, 1))
    if request.param == "with controls":
        bones = rig.pose.bones
        bones["hind.L"].rotation_mode, bones["fore.L"].bone.use_inherit_rotation = "ZXY", False
        for frame, angle in ((FRAMES, 1.0), (1, 0.3)):
            bones["hind.L"].rotation_euler.x = angle
            bones["hind.L"].keyframe_insert("rotation_euler", frame=frame)
        s.keyed(rig, "location", {1: (0, 0, 0.1), FRAMES: (3, 0, 0.1)})
        s.assign(bones["head"].constraints.new("DAMPED_TRACK"), target=s.add("Bone"), influence=0.1)
        bones["hind.R"].driver_add("rotation_quaternion", 1).driver.expression = "0.1"
    scene.frame_set(1)
    return rig, skin


def state(rig):
    bones, data = rig.pose.bones, rig.animation_data
    channels = [
        (b.location[:], b.rotation_quaternion[:], b.rotation_euler[:], b.scale[:]) for b in bones
    ]
    switches = [each.mute for bone in bones for each in bone.constraints]
    return channels, switches, data and (data.action, [each.mute for each in data.drivers])


def fallen(scene, seconds):
    world = scene.world()
    world.step(seconds + 1e-6)
    return world


def test_the_skin_follows_in_the_preview_and_the_file_keeps_its_pose(bpy, figure):
    from rigidkit.addon.preview.session import Session

    (rig, skin), layer = figure, bpy.context.view_layer
    before, start = state(rig), skin_shown(skin)
    session = Session(bpy.context.scene, layer, playing=False, speed=1)
    session.wait()
    session.player.seek(15)
    session.wait()
    layer.update()
    wanted = skin_on_limbs(skin, start * 2, fallen(session.scene, 0.25)) / 2
    assert np.abs(wanted - start).max() > 0.1
    assert skin_shown(skin) == approx(wanted, abs=1e-4)
    assert state(rig) == before
    session.close()
    assert skin_shown(skin) == approx(start, abs=1e-6)


def test_a_bake_plays_the_fall_hides_nothing_from_an_export_and_clears(bpy, figure):
    (rig, skin), timeline = figure, bpy.context.scene
    before, start, actions = state(rig), skin_shown(skin), set(bpy.data.actions)
    scene, _ = prepare(s.read())
    wanted = skin_on_limbs(skin, start * 2, fallen(scene, (FRAMES - 1) / 30)) / 2
    for tolerance in (0.02, 0):
        bpy.ops.rigidkit.bake(tolerance=tolerance)
        timeline.frame_set(FRAMES)
        assert skin_shown(skin) == approx(wanted, abs=tolerance + 1e-4)
    assert prepare(s.read())[0] == scene
    bpy.ops.rigidkit.clear_bake()
    timeline.frame_set(1)
    assert state(rig) == before and set(bpy.data.actions) == actions
    assert skin_shown(skin) == approx(start, abs=1e-6)
