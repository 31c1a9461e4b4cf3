"""Work that fails half way, and what the panels say while it runs or after it."""

import threading
from types import SimpleNamespace

import pytest
import staging as s
from recording import Recorder, draw, select
from test_bake import exported_bytes, played, state, thrown


def fail_at(monkeypatch, module, name, count):
    """The function runs out of memory when it is called for the `count`th time."""
    real, calls = getattr(module, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == count:
            raise MemoryError
        return real(*arguments)

    monkeypatch.setattr(module, name, failing)


@pytest.mark.parametrize("earlier", ["none", "baked", "pushed down"])
def test_a_bake_that_fails_leaves_the_file_as_it_was(bpy, monkeypatch, earlier):
    from rigidkit.addon.baking import actions

    scene = s.assign(bpy.context.scene, frame_end=6)
    objects = [s.body(thrown("Rigid")), thrown("Keyed"), thrown("Plain", location=(0, 4, 0))]
    s.keyed(objects[1], "color", {1: (0, 0, 0, 1), 6: (1, 1, 1, 1)})
    scene.rigidbody_world.enabled = False
    authored = [state(obj) for obj in objects]
    if earlier != "none":
        bpy.ops.rigidkit.bake()
    if earlier == "pushed down":
        data = objects[2].animation_data
        data.nla_tracks.new().strips.new("Fall", 1, data.action)
        data.action = None

    def everything():
        poses = played(scene, objects).tolist()
        return poses, [state(obj) for obj in objects], bpy.data.actions.items(), exported_bytes()

    scene.gravity.z = -2  # so that the new keys differ
    before = everything()
    fail_at(monkeypatch, actions, "_fill", 15)  # among the third object's curves
    with pytest.raises(RuntimeError, match="MemoryError"):
        bpy.ops.rigidkit.bake()
    assert everything() == before
    bpy.ops.rigidkit.clear_bake()
    scene.frame_set(1)
    assert [state(obj) for obj in objects] == authored


def test_make_editable_that_fails_leaves_no_collider(bpy, monkeypatch):
    from rigidkit.addon.editable import children

    select(thrown("One"), thrown("Two"))
    before = {*bpy.data.objects, *bpy.data.meshes}
    fail_at(monkeypatch, children, "_object", 2)
    with pytest.raises(RuntimeError, match="MemoryError"):
        bpy.ops.rigidkit.make_editable()
    assert {*bpy.data.objects, *bpy.data.meshes} == before


def test_the_top_panel_names_the_work_and_the_buttons_say_why_they_wait(bpy, monkeypatch):
    from rigidkit.addon.background import Job, LongOperator

    crate, release = thrown("Crate"), threading.Event()
    monkeypatch.setattr(LongOperator, "running", Job(lambda _: release.wait(9), "Simulating"))
    assert "Simulating 0%" in draw(crate).text
    for name in ("bake", "settle", "export", "make_editable"):
        with pytest.raises(RuntimeError, match="RigidKit is busy"):
            getattr(bpy.ops.rigidkit, name)()
    release.set()


def test_a_preview_hides_the_progress_that_it_pauses(bpy, monkeypatch):
    crate = thrown("Crate")
    assert "Fitting colliders" in draw(crate, refresh=False).text
    monkeypatch.setattr("rigidkit.addon.preview.is_running", lambda: True)
    assert "Fitting colliders" not in draw(crate, refresh=False).text


def test_clear_bake_is_not_offered_for_a_deleted_object(bpy):
    from rigidkit.addon.baking.panel import RIGIDKIT_PT_bake

    def operators():
        layout = Recorder()
        RIGIDKIT_PT_bake.draw(SimpleNamespace(form=lambda: layout), bpy.context)
        return layout.operators

    bpy.context.scene.frame_end = 3
    crate = thrown("Crate")
    bpy.ops.rigidkit.bake()
    assert "rigidkit.clear_bake" in operators()
    bpy.data.objects.remove(crate)
    assert operators() == ["rigidkit.bake"]
