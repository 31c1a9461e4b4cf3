"""The preview in Blender, with no window: what it shows, and that the file loses nothing."""

import numpy as np
import pytest
import staging as s

from rigidkit.exporter import load

CHANNELS = (
    *("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_scale", "matrix_parent_inverse"),
    "matrix_world",
)
# In 30 ticks, under Blender's default damping: each slows the speed so far, then adds a parabola.
KEPT = 0.96 ** (1 / 60)
DROP = sum(KEPT * (1 - KEPT**tick) / (1 - KEPT) + 0.5 for tick in range(30)) / 60**2
FALL = np.array([0, 0, -9.81 * DROP])
TURN = sum(0.9 ** (tick / 60) for tick in range(1, 31)) / 60  # rad, from 1 rad/s


@pytest.fixture
def preview(bpy):
    from rigidkit.addon import preview

    yield preview
    preview.stop()


def played(preview, ticks=30):
    session = preview.start(s.blender().context.scene, playing=False)
    session.wait()
    session.player.step(ticks)
    session.wait()
    return session


def prop(obj, **settings):
    s.assign(obj.rigidkit, role="PROP", **settings)
    return obj


def channels():
    objects = s.blender().data.objects
    return {(o.name, key): np.array(getattr(o, key)).tobytes() for o in objects for key in CHANNELS}


def awkward():
    """Props that no round trip through a matrix would leave as they are."""
    prop(s.cube("Euler", location=(0, 0, 9), rotation_euler=(7, 2, 0.3), scale=(-1, 2, 3)))
    prop(s.cube("Quat", rotation_mode="QUATERNION", rotation_quaternion=(2, 0.3, 0, 1)))
    turned = s.cube("Axis", rotation_mode="AXIS_ANGLE", rotation_axis_angle=(9, 1, 2, 3))
    prop(s.assign(turned, location=(9, 0, 0), delta_location=(0, 1, 0), delta_scale=(1, 2, 1)))
    holder = s.add("Holder", location=(0, 20, 0), scale=(1, 3, 1))
    sheared = prop(s.cube("Sheared", parent=holder, rotation_euler=(0, 0, 0.7)))
    s.cube("Lid", parent=sheared, location=(0, 0, 1))
    s.add("Lamp", s.blender().data.lights.new("Lamp", "POINT"), parent=sheared, location=(0, 0, 3))
    s.blender().context.view_layer.update()


def assert_moved(before, names, shift=FALL):
    now = s.shown()
    assert now.keys() == before.keys()
    for name, matrix in before.items():
        expected = matrix.copy()
        expected[:3, 3] += shift if name in names else 0
        assert now[name] == pytest.approx(expected, abs=2e-5), name


def test_an_untouched_preview_gives_the_bits_of_the_exported_file(bpy, preview, tmp_path):
    s.body(s.cube("Ground", scale=(30, 30, 1)), type="PASSIVE")
    for i in range(4):
        prop(s.cube(f"Crate{i}", location=(0.3 * i, 0, 1.5 + 1.4 * i), rotation_euler=(0.2, i, 0)))
    s.save(tmp_path / "level.blend")
    session = played(preview, 70)
    bpy.ops.rigidkit.export()  # in mid-preview
    for name in ("level.rkb", "level.rk.json"):
        world = load(tmp_path / name).world()
        assert world["Crate1"].position == (0.3, 0, 2.9)
        world.step(70 / 60)
        assert world.poses()[0].tobytes() == session.moment.positions.tobytes()
        assert world.poses()[1].tobytes() == session.moment.rotations.tobytes()


@pytest.mark.parametrize("unit", [1, 0.25])
def test_objects_fall_whole_and_every_channel_stays(bpy, preview, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    awkward()
    before, own = s.shown(), channels()
    gravity = s.read().gravity[2]
    played(preview)
    assert_moved(before, before.keys() - {"Holder"}, np.array([0, 0, gravity * DROP / unit]))
    assert channels() == own
    preview.stop()
    assert channels() == own
    assert all((matrix == before[name]).all() for name, matrix in s.shown().items())


def test_a_turning_body_is_drawn_and_evaluated_at_its_pose(bpy, preview):
    from mathutils import Matrix

    bpy.context.scene.use_gravity = False
    top = prop(s.cube("Top", location=(1, 2, 3), scale=(-2, 2, 2)), angular_velocity=(0, 0, 2))
    s.cube("Cap", parent=top, location=(0, 0, 0.5), scale=(0.5, 0.5, 0.5))
    before = s.shown()
    played(preview)
    about = Matrix.Translation((1, 2, 3))
    turn = np.array(about @ Matrix.Rotation(2 * TURN, 4, "Z") @ about.inverted())
    for name, matrix in s.shown().items():
        assert matrix == pytest.approx(turn @ before[name], abs=1e-4)
    copy = top.evaluated_get(bpy.context.evaluated_depsgraph_get())  # Blender lights it by these
    assert np.array(copy.matrix_basis) == pytest.approx(turn @ before["Top"], abs=1e-4)


def test_children_that_are_bodies_go_their_own_way(bpy, preview):
    cart = prop(s.cube("Cart"))
    s.body(s.cube("Post", parent=cart, location=(5, 0, 0)), type="PASSIVE")
    before = s.shown()
    played(preview)
    assert_moved(before, {"Cart"})


def test_keys_and_constraints_give_way_to_the_preview(bpy, preview):
    s.keyed(prop(s.cube("Keyed")), "location", {1: (0, 0, 0), 9: (0, 0, 8)})
    tied = prop(s.cube("Tied"))
    tied.constraints.new("COPY_LOCATION").target = s.add("Peg", location=(7, 0, 0))
    before = s.shown()
    bpy.context.scene.frame_set(5)
    bpy.data.objects["Keyed"].location.x = 2  # not keyed, so a change of frame would lose it
    later = s.shown()
    played(preview)
    assert_moved(before, {"Keyed", "Tied"})
    preview.stop()
    assert_moved(later, ())


@pytest.mark.parametrize("kind", ["linked", "override", "system override"])
def test_linked_objects_move(bpy, preview, tmp_path, kind):
    prop(s.cube("Far", location=(1, 2, 3), rotation_euler=(7, 0, 0), scale=(-1, 1, 1)))
    s.save(tmp_path / "library.blend")
    s.start_over()
    obj = s.link(tmp_path / "library.blend", "objects", "Far")
    bpy.context.scene.collection.objects.link(obj)
    if kind != "linked":
        obj = obj.override_create(remap_local_usages=True)
        obj.override_library.is_system_override = kind == "system override"
    s.add("Other", location=(1, 1, 1), scale=(2, 3, 4))  # after it, as Blender lists them
    prop(s.cube("Near", location=(9, 0, 0)))
    before, own = s.shown(), channels()
    played(preview)
    assert_moved(before, {"Far", "Near"})
    assert channels() == own
    preview.stop()
    assert_moved(before, ())
    assert channels() == own


def test_an_instance_of_one_body_moves_and_others_are_outlined(bpy, preview):
    from rigidkit.addon.preview import status

    one, two = s.collection("One", linked=False), s.collection("Two", linked=False)
    prop(s.cube("A", one, location=(0, 1, 0)))
    prop(s.cube("B", two))
    prop(s.cube("C", two, location=(0, 3, 0)))
    s.instance("Single", one, rotation_euler=(1, 0, 0))
    s.instance("Pair", two, location=(9, 0, 0))
    before = s.shown()
    session = played(preview)
    assert_moved(before, {"Single", "Single/A"})
    assert session.cast.outlined == {"Pair/B", "Pair/C"}
    assert status.warnings(session) == ["Only outlines move for 2 instanced bodies"]


@pytest.mark.parametrize("baked", [False, True])
def test_blenders_own_simulation_stays_as_it_was(bpy, preview, baked):
    s.body(s.cube("Crate"))
    prop(s.cube("Other", location=(5, 0, 0)))
    start, world = s.shown(), bpy.context.scene.rigidbody_world
    cache = s.assign(world.point_cache, frame_end=20)
    if baked:
        with bpy.context.temp_override(point_cache=cache):
            bpy.ops.ptcache.bake(bake=True)
    s.play(1, 20)
    last = s.shown()
    bpy.context.scene.frame_set(5)
    before, own = s.shown(), channels()
    assert played(preview).unlit == 1
    assert_moved(start, {"Crate", "Other"})
    preview.stop()
    assert_moved(before, ())
    assert channels() == own
    assert (world.enabled, cache.is_baked, cache.is_outdated) == (True, baked, False)
    bpy.context.scene.frame_set(20)
    assert_moved(last, ())


@pytest.mark.parametrize("copy", [False, True])  # autosave writes a copy, and tells no handler
def test_saving_stores_no_pose(bpy, preview, tmp_path, copy):
    awkward()
    own = channels()
    played(preview)
    s.save(tmp_path / "saved.blend", copy=copy)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"), use_scripts=False)
    assert not preview.is_running()
    bpy.context.view_layer.update()
    assert channels() == own


def test_an_undo_step_holds_no_pose(bpy, preview):
    awkward()
    before, own = s.shown(), channels()
    bpy.ops.ed.undo_push(message="Before")
    played(preview)
    bpy.ops.ed.undo_push(message="During")
    for step in (bpy.ops.ed.undo, bpy.ops.ed.redo):
        step()
        assert not preview.is_running()
        assert_moved(before, ())
        assert channels() == own


def test_it_goes_on_when_objects_are_deleted_edited_or_selected(bpy, preview):
    awkward()
    before, own = s.shown(), channels()
    session = played(preview, 10)
    bpy.data.objects.remove(bpy.data.objects["Axis"])
    bpy.data.objects["Quat"].location.x = 4
    bpy.data.objects["Euler"].select_set(True)
    session.player.seek(30)
    session.wait()
    del before["Axis"]
    assert_moved(before, before.keys() - {"Holder"})
    preview.stop()
    before["Quat"][0, 3] = 4
    assert_moved(before, ())
    assert {key for key, value in channels().items() if own[key] != value} == {
        ("Quat", "location"),
        ("Quat", "matrix_world"),
    }


def test_reset_takes_in_edits_and_otherwise_fits_nothing_again(bpy, preview):
    crate = prop(s.cube("Crate"))
    session = played(preview)
    bpy.ops.rigidkit.preview_control(action="RESET")
    session.wait()
    assert preview.current() is session and session.moment.tick == 0
    crate.location.z = 3
    bpy.context.view_layer.update()
    bpy.ops.rigidkit.preview_control(action="RESET")
    preview.current().wait()
    assert preview.current().moment.positions.tolist() == [[0, 0, 3]]


@pytest.mark.parametrize("ending", ["timeline", "scene", "disable"])
def test_what_ends_it_leaves_the_objects_at_home(bpy, preview, ending):
    import rigidkit

    awkward()
    before, own = s.shown(), channels()
    scene = bpy.context.scene
    played(preview)
    if ending == "disable":
        rigidkit.unregister()
        rigidkit.register()
    elif ending == "timeline":
        scene.frame_set(2)
    else:
        bpy.data.scenes.new("Other")
        bpy.data.scenes.remove(scene)
    assert preview.keeper.drive() is None and not preview.is_running()
    assert channels() == own
    if ending != "scene":
        assert_moved(before, ())


def test_an_object_in_edit_mode_moves_and_stays_in_it(bpy, preview):
    bpy.context.view_layer.objects.active = crate = prop(s.cube("Crate"))
    bpy.ops.object.mode_set(mode="EDIT")
    before = s.shown()
    played(preview)
    assert_moved(before, {"Crate"})
    preview.stop()
    assert_moved(before, ())
    assert crate.mode == "EDIT"


def test_other_add_ons_see_no_edit(bpy, preview):
    awkward()
    session, calls = played(preview, 1), []
    handlers = bpy.app.handlers.depsgraph_update_post
    handlers.append(handler := lambda *_: calls.append(1))
    try:
        for hurried in (False, True):
            session.player.step()
            session.player.wait()
            session.show(session.player.moment, hurried=hurried)
            bpy.context.view_layer.update()
    finally:
        handlers.remove(handler)
    assert not calls


def test_a_scene_that_cannot_be_exported_ends_it_with_that_error(bpy, preview, tmp_path):
    prop(s.cube())
    s.save(tmp_path / "level.blend")
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 9\n", encoding="utf-8")
    preview.start(bpy.context.scene).job.result.exception(30)
    assert preview.keeper.drive() is None and not preview.is_running()
    assert preview.keeper.take_failure().finding.code == "setting-invalid"


def test_an_empty_scene_says_what_to_do(bpy, preview):
    from rigidkit.addon.preview import status

    session = played(preview, 6)
    assert status.line(session).startswith("Paused  ·  0.10 s  ·  0 awake")
    assert status.warnings(session) == ["Nothing can move: give some objects the role Prop"]
