"""Reading changes nothing: not the data, the caches, the undo history or the disk."""

import pytest
import staging as s

pytestmark = pytest.mark.usefixtures("bpy")


def busy_scene(bpy):
    """Something for each of the reader's passes, played to frame 12."""
    ball = s.body(s.sphere("Ball"), mesh_source="BASE")
    s.modifier(ball, "DECIMATE", "physics", ratio=0.1, show_viewport=False)
    s.modifier(s.body(s.cube("Hidden", location=(5, 0, 0), hide_viewport=True)), "ARRAY")
    s.modifier(s.body(s.cube("Rough", location=(0, -9, 0))), "DECIMATE", "physics", ratio=0.9)
    s.modifier(s.cube("Off", s.collection("Off", hide_viewport=True)), "DECIMATE", "physics")
    s.modifier(s.cube("Flag", location=(9, 0, 0)), "CLOTH").point_cache.frame_end = 14
    mover = s.cube("Mover")
    for frame in (1, 30):
        mover.location.y, mover["charge"] = frame, float(frame)
        mover.keyframe_insert("location", frame=frame)
        mover.keyframe_insert('["charge"]', frame=frame)
    s.keyed(s.body(s.cube("Lift", parent=mover)), "rigid_body.kinematic", {1: True, 9: False})
    s.body(s.cube("Pin", parent=bpy.data.objects["Flag"], location=(0, 9, 0)), kinematic=True)
    bpy.ops.curve.primitive_nurbs_path_add()
    rail = s.constraint("Rail", "GENERIC", bpy.data.objects["Lift"], ball).rigidkit.joint
    s.assign(rail, type="PATH", path=bpy.context.object)
    s.constraint("Plain", "GENERIC", bpy.data.objects["Lift"], ball)
    ball.data.materials.append(bpy.data.materials.new("Paint"))
    bpy.context.view_layer.objects.active = ball
    parts = s.collection("Kit", linked=False)
    s.cube("Part", parts)
    s.instance("Copy", parts)
    s.scatter(s.points("Field", [(0, 0, 0)]), parts)
    bpy.context.scene.rigidbody_world.point_cache.frame_end = 14
    s.play(1, 12)


def caches(bpy):
    cloth = bpy.data.objects["Flag"].modifiers[0].point_cache
    return bpy.context.scene.rigidbody_world.point_cache, cloth


def state(bpy):
    """All that an artist could see, once Blender has caught up with whatever was tagged."""
    graph = bpy.context.evaluated_depsgraph_get()
    kinds = ("objects", "meshes", "scenes", "collections", "node_groups", "actions", "particles")
    blocks = [
        block for kind in (*kinds, "curves", "materials") for block in getattr(bpy.data, kind)
    ]
    flag = bpy.data.objects["Flag"].evaluated_get(graph)
    return {
        "blocks": [(block.name, block.users, list(block.keys())) for block in blocks],
        "ours": [
            b.is_property_set("rigidkit") for b in blocks if "rigidkit" in b.bl_rna.properties
        ],
        "objects": [
            (
                (obj.matrix_world.copy(), obj.location.copy(), obj.get("charge"), obj.mode),
                (obj.hide_viewport, obj.select_get(), obj.visible_get()),
                [modifier.show_viewport for modifier in obj.modifiers],
            )
            for obj in bpy.data.objects
        ],
        "collections": [(one.hide_viewport, len(one.objects)) for one in bpy.data.collections],
        "drawn": sorted(one.object.name for one in graph.object_instances),
        "cloth": [vertex.co.copy() for vertex in flag.data.vertices],
        "caches": [(one.is_baked, one.is_outdated, one.info) for one in caches(bpy)],
        "frame": bpy.context.scene.frame_current,
        "active": bpy.context.view_layer.objects.active,
        "dirty": bpy.data.is_dirty,
    }


@pytest.mark.parametrize("baked", [False, True])
def test_the_file_and_its_caches_stay_as_they_were(bpy, tmp_path, baked):
    busy_scene(bpy)
    if baked:
        bpy.ops.ptcache.bake_all(bake=True)
    bpy.context.scene.frame_set(6)
    at_six = state(bpy)
    bpy.context.scene.frame_set(12)
    s.save(tmp_path / "busy.blend")
    before = state(bpy)
    assert [cache[:2] for cache in before["caches"]] == [(baked, False)] * 2
    s.read()
    assert state(bpy) == before
    bpy.context.scene.frame_set(6)  # a jump, which only an intact cache can serve
    assert (state(bpy)["objects"], state(bpy)["cloth"]) == (at_six["objects"], at_six["cloth"])


@pytest.mark.parametrize("start", [1, 13])
def test_an_outdated_or_unfinished_cache_is_not_cleared_or_continued(bpy, start):
    busy_scene(bpy)
    bpy.context.scene.frame_start = start
    if start == 1:
        bpy.data.objects["Pin"].parent = None  # or the cloth is evaluated, as the manual says
        bpy.data.objects["Flag"].modifiers[0].settings.mass = 2
    before = state(bpy)
    assert s.place(s.objects()["Flag"]) == (9, 0, 0)
    assert state(bpy) == before


def test_edit_mode_keeps_the_caches_too(bpy):
    busy_scene(bpy)
    bpy.ops.object.mode_set(mode="EDIT")
    s.play(1, 12)
    before = state(bpy)
    assert len(s.objects()["Ball"].collision_mesh.triangles) == 96
    assert state(bpy) == before


def test_a_failure_half_way_leaves_nothing_behind(bpy, monkeypatch):
    from rigidkit.addon.read import meshes

    busy_scene(bpy)
    before = state(bpy)
    monkeypatch.setattr(meshes, "read_mesh", lambda mesh: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        s.read()
    assert state(bpy) == before


def test_undo_takes_back_the_artists_last_step(bpy):
    s.cube()
    for x in (1, 2):
        bpy.data.objects["Cube"].location.x = x
        bpy.ops.ed.undo_push(message="Move")
    s.read()
    bpy.ops.ed.undo()
    assert bpy.data.objects["Cube"].location.x == 1
    s.read()
    bpy.ops.ed.redo()
    assert (bpy.data.objects["Cube"].location.x, len(bpy.data.scenes)) == (2, 1)


def test_other_addons_handlers_do_not_run(bpy):
    s.cube()
    calls, handlers = [], bpy.app.handlers.frame_change_post
    handlers.append(lambda *_: calls.append(1))
    s.read()
    assert calls == []
    bpy.context.scene.frame_set(2)
    handlers.pop()
    assert calls == [1]


@pytest.mark.parametrize("frame", [2, 3, 12])
def test_nothing_is_written_beside_a_file_with_a_disk_cache(bpy, tmp_path, frame):
    from rigidkit.addon.files import read_file

    def listing():
        return {one: one.stat().st_mtime_ns for one in tmp_path.rglob("*")}

    busy_scene(bpy)
    path = s.save(tmp_path / "busy.blend")
    caches(bpy)[1].use_disk_cache = True
    s.play(1, frame)
    s.save(path)
    s.start_over()
    for cached in sorted(tmp_path.glob("blendcache_busy/*"))[1:]:
        cached.unlink()
    before = listing()
    assert any(one.suffix == ".bphys" for one in before)
    read_file(path)
    assert listing() == before
