"""Recover, on small old files."""

import numpy as np
import pytest
import staging as s
from recording import draw
from recovering import assert_alike, exported, opened, recover, save

import old_blends as o
from old_blends import RIGID, OldFile, Timer, box

pytestmark = pytest.mark.usefixtures("bpy")


def small(version=(279, 0), **crate):
    old = OldFile(version)
    cube = old.mesh("Cube", *box(), materials=[old.material("Ice", friction=0.1, reflect=0.25)])
    old.object("Floor", cube, size=(9, 9, 1))
    return old, cube, old.object("Crate", cube, RIGID, "box", loc=(0, 0, 2), mass=3, **crate)


def everything(version):
    old, cube, crate = small(version, locks="xZ", formfactor=0.8, col_group=6, col_mask=5)
    values = {"on": True, "hp": -5, "speed": 1.5, "say": "hi", "age": Timer(2)}
    old.object("Ball", cube, o.DYNAMIC | o.NEVER_SLEEPS, None, values, loc=(2, 0, 2), inertia=0.3)
    old.object("Gate", cube, o.SENSOR, "box", loc=(4, 0, 2))
    old.object("Hero", cube, o.CHARACTER, "capsule", loc=(6, 0, 2))
    old.object("Bare", None, RIGID, "box", loc=(8, 0, 2), mass=7)
    old.object("Fern", cube, o.NO_COLLISION, None, {"kind": 1}, loc=(10, 0, 2))
    old.object("Shot", cube, RIGID, "hull", loc=(12, 0, 2), lay=2)
    old.object("Pit", old.mesh("Pit", *box(), solid=[True] * 5 + [False]), loc=(14, 0, 2))
    cart = old.object("Cart", cube, RIGID | o.COMPOUND, "box", loc=(0, 3, 2))
    old.object("Load", cube, o.STATIC | o.COMPOUND, "cone", parent=cart, loc=(0, 0, 1))
    old.object("Feeler", cube, o.SENSOR, "sphere", parent=cart, loc=(1, 0, 0))
    sheet = old.mesh("Sheet", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2, 3)])
    for name, holder, pivot in (("Flag", cart, (1, 1, 0)), ("Sail", None, (0, 0, 0))):
        old.joint(old.object(name, sheet, o.SOFT, loc=(0, 6, 4), soft={}), holder, "ball", pivot)
    arm = old.object("Arm", cube, RIGID, "box", loc=(3, 3, 2), size=(1, 2, 3), rot=(0.3, 0, 0.5))
    limits = {0: (-1, 0.5), 3: (-0.2, 0.6), 4: (-0.3, 0.3), 5: (-0.1, 0.4)}
    for kind in o.JOINTS:
        target = None if kind == "ball" else crate
        old.joint(arm, target, kind, (0.1, 0.2, 0.3), (0.4, 0, 0.7), limits, name=kind)
    old.scene(gravity=4, ticrate=90)
    return old


@pytest.mark.parametrize("version", [(249, 2), (279, 0)])
def test_a_recovered_file_exports_what_the_old_one_does(tmp_path, capfd, version):
    path = everything(version).save(tmp_path / "old.blend")
    direct = exported(path)
    assert len(direct["joints"]) == 5 and len(direct["soft_bodies"]) == 2
    recover()
    assert_alike(direct, exported(save(tmp_path / "new.blend")))
    assert "Dependency cycle" not in "".join(capfd.readouterr())


def test_a_game_is_previewed_alike_before_and_after(tmp_path):
    objects = opened(everything((279, 0)).save(tmp_path / "old.blend"))
    old = s.previewed(10)
    assert not any(obj.rigid_body or obj.is_property_set("rigidkit") for obj in objects)
    assert old["Ball"][2, 3] == pytest.approx(2 - 4 * (10 / 90) ** 2 / 2, abs=0.003)
    recover()
    new = s.previewed(10)
    for name, matrix in old.items():
        assert np.allclose(matrix, new[name], atol=1e-3), name


def test_no_button_hides_an_unrecovered_game_behind_one_rigid_body(bpy, tmp_path):
    from rigidkit.addon.editing.bodies import Refused, set_motion, weigh

    floor = opened(small()[0].save(tmp_path / "old.blend"))["Floor"]
    scene = bpy.context.scene
    with pytest.raises(Refused, match="Recover first"):
        set_motion(scene, floor, "kinematic", None)
    with pytest.raises(Refused, match="Recover first"):
        weigh(scene, floor, None, by_density=False)
    assert floor.rigid_body is None
    recover()
    set_motion(scene, floor, "kinematic", None)
    assert floor.rigid_body.kinematic


def test_it_all_becomes_blenders_own_where_blender_has_it(bpy, tmp_path):
    objects = opened(everything((279, 0)).save(tmp_path / "old.blend"))
    recover()
    crate, ball, scene = objects["Crate"], objects["Ball"], bpy.context.scene
    body = crate.rigid_body
    assert (body.type, body.collision_shape, body.mass) == ("ACTIVE", "BOX", 3)
    assert (body.friction, body.restitution) == pytest.approx((0.1, 0.25))
    assert crate.lock_location[:] + crate.lock_rotation[:] == (1, 0, 0, 0, 0, 1)
    assert objects["Floor"].rigid_body.type == "PASSIVE" and objects["Fern"].rigid_body is None
    values = [ball[name] for name in ("on", "hp", "speed", "say", "age")]
    assert list(map(repr, values)) == ["True", "-5", "1.5", "'hi'", "2.0"]
    assert ball.rigidkit.timers.keys() == ["age"] and objects["Shot"].rigidkit.template
    hinge = objects["Arm hinge"].rigid_body_constraint
    assert (hinge.type, hinge.object1, hinge.object2) == ("HINGE", objects["Arm"], crate)
    assert scene.gravity[:] == (0, 0, -4) and scene.rigidkit.tick_rate == 90

    count, crate.rigid_body.mass = len(objects), 8
    assert bpy.ops.rigidkit.recover() == {"CANCELLED"}
    assert (len(objects), crate.rigid_body.mass) == (count, 8)


def test_the_notice_follows_the_file_from_found_to_saved(bpy, tmp_path):
    path = small(bricks=2)[0].save(tmp_path / "old.blend")
    before = path.read_bytes()
    opened(path)
    shown = draw()
    assert shown.text.startswith("Game engine data found") and "Press Auto" not in shown.text
    assert shown.operators[0] == "rigidkit.recover" and "would erase" in shown.text
    recover()
    shown = draw()
    assert "2 bodies" in shown.text and "2 logic bricks" in shown.text
    assert "would erase" in shown.text and "rigidkit.recover" not in shown.operators
    new = save(shown.buttons[0].filepath)
    assert new == str(tmp_path / "old_recovered.blend") and path.read_bytes() == before
    assert draw().operators[0] == "rigidkit.auto"


@pytest.mark.parametrize(("name", "words"), [("old", "has erased"), ("copy", "not saved with")])
def test_a_save_that_came_too_early_loses_nothing_yet(tmp_path, name, words):
    objects = opened(small()[0].save(tmp_path / "old.blend"))
    save(tmp_path / f"{name}.blend")
    assert words in draw().text
    recover()
    assert objects["Crate"].rigid_body.mass == 3


def test_a_file_that_is_no_game_is_left_alone(bpy, tmp_path):
    s.cube("Plain")
    save(tmp_path / "modern.blend")
    assert "Game engine" not in draw().text
    with pytest.raises(RuntimeError, match="no game engine settings"):
        bpy.ops.rigidkit.recover()
    old = OldFile()
    old.object("Statue", old.mesh("Cube", *box()))
    objects = opened(old.save(tmp_path / "render.blend"))
    assert "Game engine" not in draw().text
    recover()  # which can still be asked for
    assert objects["Statue"].rigid_body.type == "PASSIVE"


def test_what_the_artist_did_meanwhile(bpy, tmp_path):
    """RigidKit's settings stay, and rigid bodies give way, as the notice says."""
    objects = opened(small(properties={"hp": 1.5, "rigidkit": 2})[0].save(tmp_path / "old.blend"))
    crate, scene = objects["Crate"], bpy.context.scene
    s.body(crate, mass=50, use_deactivation=True)
    crate["hp"], crate["mine"], crate.rigidkit.ghost = 1, 4, True
    scene.rigidkit.tick_rate, scene.unit_settings.system = 30, "METRIC"
    scene.unit_settings.scale_length = 0.5
    s.body(floor := objects["Floor"], mass=50).hide_viewport = True
    assert "They replace the rigid bodies" in draw(crate).text
    bpy.ops.object.mode_set(mode="EDIT")
    assert {"recover-property-renamed", "game-unit-ignored"} <= set(recover())
    assert crate.rigid_body.mass == 3 and not crate.rigid_body.use_deactivation
    assert (crate["hp"], crate["mine"], crate["game_rigidkit"]) == (1.5, 4, 2)
    assert floor.rigid_body.type == "PASSIVE" and floor.hide_viewport
    assert crate.rigidkit.ghost and scene.rigidkit.tick_rate == 30
    assert scene.unit_settings.scale_length == 1 and bpy.context.mode == "OBJECT"


def test_every_scene_is_recovered(bpy, tmp_path):
    old, cube, crate = small()
    old.joint(crate, None, "ball")
    shy = old.object("Shy", cube, RIGID, "box", loc=(3, 0, 2), lay=2)
    old.scene("Earth")
    old.scene("Moon", [crate, shy, old.object("Rover", cube, RIGID, mass=9)], lay=3, gravity=1.5)
    objects = opened(old.save(tmp_path / "old.blend"))
    assert "recover-scenes-differ" in recover()
    moon = bpy.data.scenes["Moon"]
    assert sorted(moon.rigidbody_world.collection.objects.keys()) == ["Crate", "Rover", "Shy"]
    assert moon.rigidbody_world.constraints.objects.keys() == ["Crate Joint"]
    assert moon.gravity.z == -1.5 and objects["Rover"].rigid_body.mass == 9
    assert objects["Shy"].rigidkit.template


def test_a_level_and_its_library_are_recovered_one_by_one(bpy, tmp_path):
    props, cube, _ = small()
    lamp = props.object("Lamp", cube, RIGID, "cone", {"lit": True}, mass=2)
    props.joint(lamp, None, "hinge")
    props.group("Hung", [lamp])
    spare = props.object("Spare", cube, RIGID, lay=2)
    props.group("Spares", [spare])
    props.scene(objects=[spare])  # so the lamp is in no scene
    library = props.save(tmp_path / "props.blend")
    level = small()[0]
    level.object("Hook", dup_group=level.linked("//props.blend", b"GR", "Hung"), loc=(5, 0, 0))
    level.object("Bin", dup_group=level.linked("//props.blend", b"GR", "Spares"), loc=(0, 5, 0))
    direct = exported(level.save(tmp_path / "level.blend"))
    assert len(direct["bodies"]) == 4 and len(direct["joints"]) == 1

    assert "recover-linked" in recover()
    assert_alike(direct, exported(new := save(tmp_path / "new.blend")))
    opened(library)
    recover()
    assert bpy.data.scenes.keys() == ["Scene"]
    save(library)
    assert_alike(direct, exported(new))
