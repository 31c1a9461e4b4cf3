"""A character from its panel to the Scene and through a file, and the sample course."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import staging as s
from pytest import approx
from recording import draw
from scipy.spatial.transform import Rotation

from rigidkit.engine import Capsule, Character, Cylinder, Sphere
from rigidkit.exporter import load, save
from rigidkit.exporter.findings import RigidKitError

pytestmark = pytest.mark.usefixtures("bpy")

COURSE = Path(__file__).parents[2] / "sample_blends" / "course.blend"


def character(obj=None, **settings):
    obj = obj or s.cube("Hero", scale=(0.6, 0.6, 1.8))
    obj.rigidkit.controller.type = "CHARACTER"
    s.assign(obj.rigidkit.controller.character, **settings)
    return obj


def bodies(result):
    return {entry.name: entry.body for entry in result.scene.bodies}


def axis_of(body):
    turn = Rotation.from_quat(body.rotation) * Rotation.from_quat(body.colliders[0].rotation)
    return np.abs(turn.apply((0, 0, 1)))


def test_every_setting_reaches_the_file_in_metres(bpy, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.5
    plain = {"air_control": 0.6, "turn_rate": 2, "absorption": 0.25, "slope_limit": 0.5}
    lengths = {"speed": 6, "acceleration": 8, "step_height": 1, "jump_height": 3}
    other = {"target": (2, 4, 0), "rule": "BOUNCE", "forward": "POS_X", "gravity_scale": 2}
    character(**plain, **lengths, **other, push_force=70)
    result = s.exported()
    halved = {name: value / 2 for name, value in lengths.items()}
    expected = {"target": (1, 2, 0), "rule": "bounce", "forward": (1, 0, 0), "push_force": 70}
    assert result.scene.controllers == (Character("Hero", **plain, **halved, **expected),)
    body = bodies(result)["Hero"]
    assert (body.motion, body.mass, body.gravity_scale) == ("kinematic", 80, 2)
    assert not result.findings
    save(result.scene, tmp_path / "hero.rk.json")
    assert load(tmp_path / "hero.rk.json").controllers == result.scene.controllers


def test_the_panels_defaults_are_the_engines():
    character()
    (made,) = s.exported().scene.controllers
    for name, value in vars(Character("Hero")).items():
        assert getattr(made, name) == approx(value)


def test_the_chosen_shape_stands_upright_however_the_mesh_was_modelled():
    lying = {"scale": (0.6, 1.8, 0.6), "rotation_euler": (math.pi / 2, 0, 0.3)}
    for x, shape in enumerate(("CAPSULE", "CYLINDER", "SPHERE")):
        character(s.cube(shape, location=(3 * x, 0, 0), **lying), shape=shape, forward="POS_Z")
    s.body(character(s.cube("Log", location=(0, 5, 0), scale=(3, 1, 1))), mass=55)
    result = s.exported()
    found = bodies(result)
    shapes = [found[name].colliders[0].shape for name in ("CAPSULE", "CYLINDER", "SPHERE")]
    assert [type(shape) for shape in shapes] == [Capsule, Cylinder, Sphere]
    sizes = [value for shape in shapes for value in vars(shape).values()]
    assert sizes == approx([0.3, 1.2, 0.3, 1.8, 0.9], abs=0.13)  # a turned box is a little wider
    for name in ("CAPSULE", "CYLINDER", "Log"):
        assert axis_of(found[name]) == approx((0, 0, 1), abs=1e-5)
    assert found["Log"].mass == 55
    assert len(result.scene.world().controllers) == 4
    assert not [finding for finding in result.findings if finding.severity != "note"]


def test_what_a_character_cannot_use_is_replaced_and_named():
    s.assign(character().rigidkit, ghost=True, shape="BOX")
    boxed = character(s.cube("Boxed", location=(4, 0, 0)))
    s.cube("UBX_Boxed", parent=boxed, scale=(0.5, 0.4, 2), location=(0, 0, 0.5))
    character(s.add("Spawn", location=(8, 0, 0)))
    result = s.exported()
    codes = {(each.object, each.code) for each in result.findings if "character" in each.code}
    assert codes == {
        ("Hero", "character-overrules"),
        ("Boxed", "character-reshaped"),
        ("Spawn", "character-shapeless"),
    }
    found = bodies(result)
    assert not found["Hero"].trigger and isinstance(found["Hero"].colliders[0].shape, Capsule)
    for name, sizes, z in (("Boxed", [0.25, 1.5], 0.5), ("Spawn", [0.3, 1.2], 0.9)):
        (collider,) = found[name].colliders
        assert [collider.shape.radius, collider.shape.height] == approx(sizes)
        assert collider.position == approx((0, 0, z))
    assert len(result.scene.world().controllers) == 3


def test_a_front_that_points_up_is_an_error():
    character(forward="POS_Z")
    with pytest.raises(RigidKitError, match=r"Hero.*points up or down"):
        s.exported()


def test_the_panel_shows_what_applies_and_the_length_of_a_jump():
    hero = character(jump_height=1.25, speed=5)
    shown = draw(hero)
    assert "absorption" not in shown.fields and "turn_rate" in shown.fields
    assert "5.05 m in 1.01 s" in shown.text  # t = 2 sqrt(2 h / g)
    character(hero, rule="BOUNCE", use_turn=False)
    fields = draw(hero).fields
    assert "absorption" in fields and "turn_rate" not in fields


def test_the_sample_course_is_clean_and_its_hero_gets_over_the_bridge(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(COURSE))
    result = s.exported()
    assert not [finding for finding in result.findings if finding.severity != "note"]
    world = replace(result.scene, settings=replace(result.scene.settings, tick_rate=20)).world()
    world.step(2.5)
    assert world["Hero"].controller.platform.name == "Bridge"
    assert world["Rider"].position[:2] == approx((-7.2, 2.2), abs=0.02)  # half a turn
    assert math.hypot(*world["Puck"].velocity) == approx(math.hypot(2.6, 1.7))
    assert math.hypot(*world["Runner"].velocity) == approx(1.2, rel=1e-3)
    assert world["Runner"].velocity[0] > 0.5
