"""Play mode in Blender, with no window: who is played, what is shown, and baking the run."""

import time

import numpy as np
import pytest
import staging as s

from rigidkit.exporter.findings import RigidKitError


@pytest.fixture
def preview(bpy):
    from rigidkit.addon import preview

    yield preview
    preview.stop()


def with_role(obj, role):
    obj.rigidkit.role = role
    return obj


def level():
    """A hero who faces -Y, a coin on its way there, and one that is not."""
    with_role(s.cube("Ground", location=(0, 0, -0.5), scale=(40, 40, 1)), "TERRAIN")
    with_role(s.cube("Extra", location=(9, 0, 0.5)), "ACTOR")
    hero = with_role(s.cube("Hero", location=(0, 0, 0.5)), "ACTOR")
    s.cube("Hat", parent=hero, location=(0, 0, 0.6), scale=(0.2, 0.2, 0.2))
    for name, y in ("Coin", -1.2), ("Far", 5):
        with_role(s.cube(name, location=(0, y, 0.5), scale=(0.2, 0.3, 0.4)), "COLLECTIBLE")
    s.blender().context.view_layer.update()


def play(preview, active=None, space=None):
    from rigidkit.addon.play.pilot import Pilot

    bpy = s.blender()
    pilot = Pilot(active and bpy.data.objects[active], space)
    session = preview.start(bpy.context.scene, playing=False, pilot=pilot)
    session.wait()
    return session


def hold(session, ticks, *keys):
    session.pilot.keys.down = set(keys)
    session.pilot.send(session)
    session.player.step(ticks)
    session.wait()


def size(matrix):
    return np.linalg.norm(matrix[:3, :3])


def test_the_active_object_is_played_and_a_coin_vanishes_until_you_go_back(bpy, preview):
    level()
    before = s.shown()
    assert play(preview, "Ground").pilot.seat.hero.name == "Extra"
    session = play(preview, "Hat")
    hold(session, 30, "UP_ARROW")
    shown = s.shown()
    assert shown["Hero"][1, 3] < -1 and size(shown["Coin"]) < 1e-3
    assert shown["Far"] == pytest.approx(before["Far"])
    assert bpy.data.objects["Coin"].scale[:] == pytest.approx((0.2, 0.3, 0.4))
    hold(session, -29)
    assert s.shown()["Coin"] == pytest.approx(before["Coin"])
    hold(session, 29)
    preview.stop()
    assert all((matrix == before[name]).all() for name, matrix in s.shown().items())


def test_a_scene_with_nothing_to_steer_says_what_to_do(bpy, preview):
    with_role(s.cube("Crate"), "PROP")
    with pytest.raises(RigidKitError, match="role Actor"):
        play(preview)


def test_a_tap_between_two_ticks_still_jumps(bpy, preview):
    level()
    session = play(preview, "Hero")
    session.pilot.keys.down = {"SPACE"}
    session.pilot.send(session)
    hold(session, 10)
    assert s.shown()["Hero"][2, 3] > 0.9


def test_the_view_follows_but_neither_a_save_nor_the_end_keeps_it(bpy, preview, tmp_path):
    def views():
        areas = (area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D")
        return next(areas).spaces.active

    def pose():
        view = views().region_3d
        return *view.view_location, *view.view_rotation, view.view_distance, view.view_perspective

    level()
    views().region_3d.view_perspective, views().lock_cursor = "ORTHO", True
    own = pose()
    session = play(preview, "Extra", views())
    assert pose()[0] == pytest.approx(9) and pose()[-1] == "PERSP" and not views().lock_cursor
    s.save(tmp_path / "level.blend")
    assert pose() == own
    session.frame()
    assert pose() != own
    preview.stop()
    assert pose() == own and views().lock_cursor and views().overlay.show_relationship_lines


@pytest.mark.parametrize("tolerance", [0, 0.001])
def test_a_played_run_bakes_as_it_went_and_clears_again(bpy, preview, tolerance):
    level()
    lift = s.body(s.cube("Lift", location=(-9, 0, 0)), type="PASSIVE", kinematic=True)
    for frame in (40, 1):  # its keys go on past the timeline, where the game has none
        lift.location.z = frame
        lift.keyframe_insert("location", frame=frame)
    scene, before = bpy.context.scene, s.shown()
    scene.render.fps, scene.frame_end = 30, 10
    assert not bpy.ops.rigidkit.bake_run.poll()
    session, seen = play(preview, "Hero"), {1: before}
    for frame, keys in (5, "W"), (16, "W"), (21, "D"):
        hold(session, 2 * (frame - max(seen)), keys)
        seen[frame] = s.shown()
    if tolerance:
        preview.stop()
    assert bpy.ops.rigidkit.bake_run(tolerance=tolerance) == {"FINISHED"}
    assert size(seen[5]["Coin"]) > 0.5 > size(seen[16]["Coin"])
    for frame, matrices in seen.items():
        scene.frame_set(frame)
        for name, matrix in s.shown().items():
            assert matrix == pytest.approx(matrices[name], abs=1e-5 + 2 * tolerance), (frame, name)
    assert bpy.data.objects["Far"].animation_data is None
    assert bpy.ops.rigidkit.bake_run() == {"FINISHED"}  # the bake has not changed the physics

    bpy.ops.rigidkit.clear_bake()
    scene.frame_set(1)
    assert all((matrix == before[name]).all() for name, matrix in s.shown().items())
    bpy.data.objects["Extra"].location.x += 1
    with pytest.raises(RuntimeError, match="has changed since that run"):
        bpy.ops.rigidkit.bake_run()


def test_a_throw_in_a_plain_preview_can_be_baked(bpy, preview):
    level()
    bpy.context.scene.render.fps = 60
    session = preview.start(bpy.context.scene, playing=False)
    session.wait()
    player, down = session.player, (0.0, 0.0, -1.0)
    player.grab(((9.0, 0.0, 5.0), down))
    player.drag(((12.0, 0.0, 5.0), down), down)
    while player.end < 10 and player.error is None:
        time.sleep(0.01)
    player.seek(10)
    session.wait()
    thrown = s.shown()["Extra"]
    bpy.ops.rigidkit.bake_run()
    bpy.context.scene.frame_set(11)
    assert thrown[0, 3] > 10 and s.shown()["Extra"] == pytest.approx(thrown, abs=1e-5)
