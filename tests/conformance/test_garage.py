"""Vehicles that were rigged in Blender, driven for longer than the README's tests have time for."""

import numpy as np
import pytest

from conftest import ROOT
from rigidkit.exporter import load
from rigidkit.exporter.pipeline import prepare

SAMPLE = ROOT / "sample_blends" / "drive.blend"


@pytest.fixture
def sample(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(SAMPLE))
    return bpy


def test_the_exported_car_takes_the_ramp_and_the_truck_the_cones(sample, tmp_path):
    sample.ops.rigidkit.export(filepath=str(tmp_path / "drive"))
    scene = load(tmp_path / "drive.rkb")
    world = scene.world()
    world.step(3)
    assert world["Sports Car"].position[2] > 0.5  # beyond the ramp's lip, in the air
    world.step(4)
    moved = {
        entry.name.partition(".")[0]
        for entry in scene.bodies
        if np.linalg.norm(np.subtract(world[entry.name].position, entry.position)) > 0.5
    }
    assert {"Crate", "Cone", "Truck", "Sports Car Wheel"} <= moved
    for name in ("Sports Car", "Truck"):
        assert abs(world[name].position[2]) < 0.1
        assert np.hypot(*world[name].rotation[:2]) < 0.05  # on its wheels


def test_baked_wheels_stay_on_their_chassis_and_roll_without_slip(sample):
    scene, objects = sample.context.scene, sample.data.objects
    car, wheel = objects["Sports Car"], objects["Sports Car Wheel"]
    hub, start = wheel.location.copy(), wheel.matrix_world.copy()
    scene.frame_end = 12
    sample.ops.rigidkit.bake()
    scene.frame_set(12)
    assert (car.matrix_world.inverted() @ wheel.matrix_world.translation - hub).length < 0.05
    way = (wheel.matrix_world.translation - start.translation).length
    turn = start.to_quaternion().rotation_difference(wheel.matrix_world.to_quaternion())
    assert way > 0.3 and turn.angle * 0.35 == pytest.approx(way, rel=0.1)


def test_a_jeep_from_the_corpus_is_rigged_by_its_chassis_and_drives_on_its_track(bpy, shared):
    from rigidkit.addon.read import read

    path = shared / "corpus/modern/armory/race_track.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
    jeep = bpy.data.objects["Jeep"]
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == jeep)
    bpy.ops.rigidkit.rig_vehicle()
    world = prepare(read(bpy.context.scene))[0].world()
    world["Jeep"].controller.throttle = 1
    world.step(1)
    # A second at the preset's 4.5 m/s², toward the model's -Y, which is the world's X.
    assert world["Jeep"].velocity == pytest.approx((4.5, 0, 0), abs=0.3)
