"""Controlled bodies with nobody at the keys: in the preview, a bake, Settle and playback."""

import numpy as np
import pytest
import staging as s

from rigidkit.exporter import load

WHEELS = [f"Wheel{i}" for i in range(4)]


def controlled(obj, kind, **settings):
    obj.rigidkit.controller.type = kind
    s.assign(getattr(obj.rigidkit.controller, kind.lower()), **settings)
    return obj


def level(lift=0.0):
    """A car, whose wheels are not its children, and a walker. Both set off along -Y."""
    bpy = s.blender()
    bpy.context.scene.frame_end, bpy.context.scene.render.fps = 11, 30
    s.cube("Ground", location=(0, 0, -0.5), scale=(60, 60, 1)).rigidkit.role = "TERRAIN"
    car = s.cube("Car", location=(0, 0, 0.8 + lift), scale=(1.5, 4, 0.5))
    controlled(car, "VEHICLE", throttle=1)
    for name, (x, y) in zip(WHEELS, [(-1, -1.3), (1, -1.3), (-1, 1.3), (1, 1.3)], strict=True):
        bpy.ops.mesh.primitive_cylinder_add(
            radius=0.4, depth=0.2, location=(x, y, 0.4 + lift), rotation=(0, np.pi / 2, 0)
        )
        controlled(s.assign(bpy.context.object, name=name), "WHEEL", chassis=car)
    walker = s.cube("Walker", location=(5, 0, 0.9), scale=(0.5, 0.5, 1.8))
    controlled(walker, "CHARACTER", target=(0, -3, 0))
    bpy.context.view_layer.update()
    return car


def test_the_preview_and_a_bake_show_the_same_walker_and_wheels(bpy):
    from rigidkit.addon import preview

    level()
    session = preview.start(bpy.context.scene, playing=False)
    session.wait()
    session.player.step(20)
    session.wait()
    previewed = s.shown()
    bpy.ops.rigidkit.bake()
    bpy.context.scene.frame_set(11)
    assert previewed["Walker"][1, 3] == pytest.approx(-1, abs=0.01)
    assert previewed["Wheel0"][1, 3] < -1.35
    for name, matrix in s.shown().items():
        assert matrix == pytest.approx(previewed[name], abs=1e-4), name


def test_a_settled_chassis_takes_its_wheels_and_stands_on_them(bpy):
    car = level(lift=0.3)
    for obj in bpy.context.scene.objects:
        obj.select_set(obj == car)
    bpy.ops.rigidkit.settle()
    heights = [bpy.data.objects[name].location.z for name in ("Car", *WHEELS)]
    assert heights == pytest.approx([0.8, 0.4, 0.4, 0.4, 0.4], abs=0.04)


def test_playback_takes_a_whole_vehicle_and_tells_of_what_it_drops(bpy, tmp_path):
    from rigidkit.exporter.pipeline import draft

    car = level()
    dog = controlled(s.cube("Dog", location=(-5, 0, 0.5)), "GOVERNOR", goal="FOLLOW", leader=car)
    bpy.context.scene.rigidkit.playback = "NODES"  # which does not mean what the game steers
    assert len(draft(s.read(), ()).scene.controllers) == 3
    car.rigidkit.playback = "NODES"
    told = {(each.code, each.object) for each in draft(s.read(), ()).late}
    assert told >= {("playback-controller", "Car"), ("playback-leader", dog.name)}
    s.save(tmp_path / "level.blend")
    bpy.ops.rigidkit.export()
    scene = load(tmp_path / "level.rkb")
    assert {each.name for each in scene.scenery if each.keyframes} == {"Car", *WHEELS}
    assert [handle.body.name for handle in scene.world().controllers] == ["Dog", "Walker"]
