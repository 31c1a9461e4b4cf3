"""The live model does only the work that an edit calls for, and none at the wrong time."""

import math
import threading

import pytest
from live_checks import assert_true_to, catch_up
from staging import add, body, collection, constraint, cube, instance, modifier, save


class Level:
    """Ground and three props, with a record of what has been read and fitted since `clear`."""

    def __init__(self, bpy, monkeypatch):
        from rigidkit.addon import live
        from rigidkit.addon.read.objects import ObjectReader
        from rigidkit.exporter.assembly.entries import Entries

        self.live, self.scene, self.update = live, bpy.context.scene, bpy.context.view_layer.update
        self.props = collection("Props")
        self.ground = cube("Ground", collection("Terrain"), scale=(20, 20, 1), location=(0, 0, -1))
        self.a, self.b, self.c = (
            cube(name, self.props, location=(2 * x, 0, 0)) for x, name in enumerate("ABC")
        )
        self.read, self.fitted = set(), set()
        read, make = ObjectReader.read, Entries.body

        def reading(reader, evaluated, **options):
            self.read.add(evaluated.name)
            return read(reader, evaluated, **options)

        def fitting(entries, plan, *rest):
            self.fitted.add(plan.root.name)
            return make(entries, plan, *rest)

        monkeypatch.setattr(ObjectReader, "read", reading)
        monkeypatch.setattr(Entries, "body", fitting)
        self.clear()

    def clear(self):
        self.model = self.live.refresh(self.scene)
        self.version = self.model.version
        self.read.clear()
        self.fitted.clear()

    def changes(self):
        return catch_up(self.scene).changes(self.version)


@pytest.fixture
def level(bpy, monkeypatch):
    return Level(bpy, monkeypatch)


def test_a_drag_lists_its_objects_once_and_still_hears_of_other_edits(level, monkeypatch):
    from rigidkit.addon.live import marks

    listed, sort = [], marks.Batch._sort
    monkeypatch.setattr(marks, "is_dragging", lambda: True)
    monkeypatch.setattr(marks.Batch, "_sort", lambda *given: listed.append(sort(*given)))
    for height in 1, 2, 3:
        listed.clear()
        level.a.location.z = height
        level.update()
        assert level.model.bodies["A"].body.position == pytest.approx((0, 0, height))
    assert not listed
    level.b.scale.x = 1.5
    level.update()
    assert level.changes().changed == {"B"} and level.read == {"B"}
    assert level.model.bodies["A"].body.position == pytest.approx((0, 0, 3))


def test_a_move_shows_at_once_with_children_joints_and_instances(level):
    kit = collection("Kit", linked=False)
    body(cube("Pot", kit, location=(1, 0, 0)))
    rig = add("Rig")
    level.a.parent = instance("Shelf", kit, parent=rig).parent
    cube("UBX_A_00", parent=level.a, hide_viewport=True)
    constraint("Hinge", "HINGE", level.a, level.b, at=(0, 2, 0)).parent = rig
    level.clear()
    rig.location.z, rig.rotation_euler.z = 3, math.pi / 2
    level.update()

    pot = level.model.bodies["Shelf/Pot"].body
    assert pot.position == pytest.approx((0, 1, 3), abs=1e-6)
    assert pot.rotation == pytest.approx((0, 0, 0.5**0.5, 0.5**0.5))
    assert level.model.joints[0].position == pytest.approx((-2, 0, 3), abs=1e-6)
    assert level.model.changes(level.version) == level.live.Changes(
        moved={"A", "Shelf/Pot"}, joints={"Hinge"}
    )
    assert not level.fitted
    catch_up(level.scene)
    assert not level.read
    assert_true_to(level.model, level.scene)


@pytest.mark.parametrize("rigid", [False, True])
def test_a_move_never_looks_at_the_rest_of_the_scene(level, monkeypatch, rigid):
    for obj in (level.a, level.b) if rigid else ():
        body(obj)
    level.clear()
    monkeypatch.setattr("rigidkit.addon.live.survey.Survey.take", None)
    monkeypatch.setattr("rigidkit.addon.live.state.Model.complete", None)
    level.b.location.y = 5
    assert level.changes() == level.live.Changes(moved={"B"})
    assert (level.read, level.model.error) == (set(), None)
    assert level.model.bodies["B"].body.position == (2, 5, 0)


def test_moving_the_ground_away_makes_a_fall_fast(level):
    level.ground.location.z = -40  # 28 m/s
    assert level.changes().changed == {"A", "B", "C"}
    assert level.model.bodies["A"].body.continuous
    assert not level.read


@pytest.mark.parametrize(
    "edit",
    [
        "b.scale.x = 2",
        "b.data.vertices[0].co.x = -0.6",
        "modifier(b, 'ARRAY')",
        "b.rigid_body.mass = 7",
        "b.rigidkit.ghost = True; b.update_tag()",
        "b.lock_location[0] = True",
        "b.hide_render = True",
    ],
)
def test_an_edit_reads_and_fits_only_its_object(level, edit):
    body(level.a), body(level.b)
    level.clear()
    exec(edit, {"b": level.b, "modifier": modifier})
    assert level.changes() == level.live.Changes(changed={"B"})
    assert level.read == level.fitted == {"B"}


def test_adding_renaming_and_deleting_leave_the_others_alone(bpy, level):
    body(level.a)
    level.clear()
    cube("D", level.props)
    level.b.name = "E"
    bpy.data.objects.remove(level.c)
    assert level.changes() == level.live.Changes(changed={"D", "E"}, removed={"B", "C"})
    assert level.read == level.fitted == {"D", "E"}
    assert level.model.counts == {"dynamic": 3, "static": 1}


def test_a_collection_renamed_straight_after_a_move_gives_its_role(level):
    level.a.location.z = 1
    level.update()
    level.props.name = "Triggers"
    assert level.changes().changed == {"A", "B", "C"}
    assert level.model.bodies["C"].body.trigger


def test_refresh_finds_a_scripts_edit_of_a_disabled_mesh(level):
    level.b.hide_viewport = True
    level.clear()
    for vertex in level.b.data.vertices:
        vertex.co.x *= 3
    assert level.live.refresh(level.scene).bodies["B"].body.colliders[0].shape.size == (3, 1, 1)


def test_edit_mode_is_followed_and_left_as_it_is(bpy, level):
    bpy.context.view_layer.objects.active = level.b
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    level.clear()
    bpy.ops.transform.resize(value=(2, 1, 1))
    assert level.changes() == level.live.Changes(changed={"B"})
    assert level.model.bodies["B"].body.colliders[0].shape.size == (2, 1, 1)
    assert (level.read, level.b.mode) == ({"B"}, "EDIT")
    bpy.ops.object.mode_set(mode="OBJECT")


def test_undo_refits_only_what_it_changed(bpy, level):
    bpy.ops.ed.undo_push(message="Before")
    level.b.scale.x = 2
    bpy.ops.ed.undo_push(message="After")
    level.clear()
    bpy.ops.ed.undo()
    level.scene = bpy.context.scene
    assert level.changes() == level.live.Changes(changed={"B"})
    assert level.fitted == {"B"}
    assert level.model.bodies["B"].body.colliders[0].shape.size == (1, 1, 1)


def test_selecting_and_playing_cost_nothing(level, monkeypatch):
    body(level.a)
    level.clear()
    monkeypatch.setattr("rigidkit.addon.live.survey.Survey.take", None)
    level.b.select_set(True)
    level.update()
    for frame in range(2, 6):
        level.scene.frame_set(frame)
    level.scene.frame_current = 6
    assert level.changes() == level.live.Changes()
    assert level.a.matrix_world.translation.z < 0 == level.model.bodies["A"].body.position[2]
    assert (level.read, level.model.error) == (set(), None)


def test_objects_and_bodies_find_each_other(level):
    lid = cube("Lid", level.props, parent=level.a)
    kit = collection("Kit", linked=False)
    cube("Pot", kit)
    shelf = instance("Shelf", kit, level.props)
    level.clear()
    assert level.model.body_of(lid) is level.model.bodies["A"]
    assert level.model.body_of(shelf) is None
    assert [entry.name for entry in level.model.bodies_of(shelf)] == ["Shelf/Pot"]
    assert [level.model.object_for(name) for name in ("Shelf/Pot", "Lid", "X")] == [
        shelf,
        lid,
        None,
    ]


def test_each_object_has_a_finding_of_its_own(level):
    for index in range(9):
        body(cube(f"M{index}"), use_margin=True)
    level.clear()
    named = [one.object for one in level.model.findings if one.code == "margin-ignored"]
    assert named == [f"M{index}" for index in range(9)]


def test_a_pause_ignores_poses_that_are_put_back(level):
    with level.live.paused():
        level.a.location.z = 9
        level.update()
        assert level.model.version == level.version
        level.a.location.z, level.b.scale.z = 0, 2
        level.update()
    assert level.changes() == level.live.Changes(changed={"B"})
    assert level.fitted == {"B"}


def test_an_error_is_shown_until_it_is_mended(bpy, level, tmp_path):
    save(tmp_path / "level.blend")
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = -1\n")
    level.clear()
    assert "small" in level.model.error.message
    assert len(level.model.bodies) == 4
    (tmp_path / "rigidkit.toml").write_text("[roles]\ntrigger = ['Props']\n")
    level.clear()
    assert level.model.error is None
    assert level.model.bodies["A"].body.trigger


def test_a_body_that_is_refused_is_not_tried_again_until_it_is_edited(level):
    level.b.rigidkit.velocity = (float("inf"), 0, 0)
    level.clear()
    assert (level.model.error.code, level.model.error.object) == ("body-invalid", "B")
    level.live.refresh(level.scene)
    assert not level.fitted
    level.b.rigidkit.velocity = (1, 0, 0)
    assert_true_to(level.live.refresh(level.scene), level.scene)


def test_a_fault_of_ours_is_an_error_and_not_an_exception(level, monkeypatch, capsys):
    with monkeypatch.context() as broken:
        broken.setattr("rigidkit.addon.live.marks.Batch.mark", None)
        level.a.location.z = 2
        level.update()
    assert level.model.error.code == "internal-error"
    assert "TypeError" in capsys.readouterr().err
    level.b.location.z = 2
    assert_true_to(catch_up(level.scene), level.scene)


def test_bodies_arrive_one_by_one_and_an_edit_cancels_the_rest(level, monkeypatch):
    from rigidkit.addon.live import keeper
    from rigidkit.exporter.assembly.entries import Entries

    reached, release, make = threading.Event(), threading.Event(), Entries.body

    def slow(entries, plan, *rest):
        if plan.root.name == "B" and not reached.is_set():
            reached.set()
            release.wait(20)
        return make(entries, plan, *rest)

    monkeypatch.setattr(Entries, "body", slow)
    monkeypatch.setattr(keeper, "QUIET_SECONDS", 0)
    level.a.scale.x = level.b.scale.x = level.c.scale.x = 2
    level.update()
    while not reached.wait(0.01):
        keeper.tick()
    keeper.tick()
    assert level.model.changes(level.version).changed == {"A"}
    assert 0 < level.model.progress < 1
    level.c.scale.x = 3
    level.update()
    release.set()
    assert catch_up(level.scene).bodies["C"].body.colliders[0].shape.size == (3, 1, 1)
    assert level.model.progress is None


def test_looking_does_no_work_and_loading_forgets_all(bpy):
    from rigidkit.addon import live

    cube("A", collection("Props"))
    model = live.model(bpy.context.scene)
    assert (model.is_ready, model.bodies) == (False, {})
    assert not bpy.app.timers.is_registered(live.keeper.tick)
    version = live.refresh(bpy.context.scene).version
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assert live.refresh(bpy.context.scene).changes(version) is None


def test_a_collection_is_read_alone_with_the_roles_around_it(bpy, level, tmp_path):
    from rigidkit.addon import exporting
    from rigidkit.exporter import load

    inner = collection("Barrels", level.props)
    cube("Barrel", inner, location=(0, 0, 4))
    body(level.a)
    bpy.context.view_layer.layer_collection.children["Props"].children[0].exclude = True
    export = exporting.export_of(level.scene, str(tmp_path / "one.rkb"), collection=inner)
    files = export.write(export.prepare()).files
    assert sorted(file.name for file in files) == ["one.rk.json", "one.rkb"]
    (barrel,) = load(tmp_path / "one.rkb").bodies
    assert (barrel.name, barrel.role, barrel.body.position) == ("Barrel", "prop", (0, 0, 4))
    assert barrel.visual is not None


def test_a_panels_look_at_the_settings_is_no_edit(bpy):
    """It stores the empty group. Taken for an edit, that has the whole level surveyed again."""
    from rigidkit.addon.live.survey import settings_of

    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    before = settings_of(obj)
    assert obj.rigidkit.soft is not None and obj.rigidkit.body is not None
    assert obj.is_property_set("rigidkit")
    assert settings_of(obj) == before
