"""Cloth is read as Blender itself plays it, and the user's file stays as it was."""

import numpy as np
import pytest
import staging as s
from pytest import approx

LAST = 8


@pytest.fixture(autouse=True)
def short_timeline(bpy):
    bpy.context.scene.frame_end = LAST


def flag(bpy, kind="CLOTH", name="Flag", height=0):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, location=(0, 0, height))
    obj = bpy.context.object
    obj.name = name
    obj.vertex_groups.new(name="Pin").add(range(5), 1, "REPLACE")
    modifier = obj.modifiers.new("Sim", kind)
    modifier.point_cache.frame_end = LAST
    if kind == "CLOTH":
        modifier.settings.vertex_group_mass = "Pin"
    else:
        modifier.settings.vertex_group_goal = "Pin"
    return obj


def steps(bpy):
    from rigidkit.addon.read.cloth.motion import with_cloth

    return with_cloth(bpy.context.scene, s.read())


def read(bpy, name="Flag"):
    from rigidkit.addon.steps import finished

    source = finished(steps(bpy))
    bake = next(item for item in source.objects if item.name == name).cloth_bake
    return bake, {finding.code: finding for finding in source.findings}


def blenders(bpy, obj, first=1):
    frames = []
    for frame in range(first, LAST + 1):
        bpy.context.scene.frame_set(frame)
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        frames.append([vertex.co[:] for vertex in mesh.vertices])
    assert np.ptp(frames, axis=0).max() > 0.05
    return approx(np.array(frames), abs=1e-5)


def bake_all(bpy):
    bpy.ops.ptcache.bake_all(bake=True)


def census(bpy):
    bpy.context.view_layer.update()
    caches = [
        one.point_cache for obj in bpy.data.objects for one in obj.modifiers if one.name == "Sim"
    ]
    return (
        [len(getattr(bpy.data, kind)) for kind in ("objects", "scenes", "meshes", "collections")],
        [(cache.is_baked, cache.is_outdated, cache.info) for cache in caches],
        [
            (obj.location[:], [one.show_viewport for one in obj.modifiers])
            for obj in bpy.data.objects
        ],
        bpy.context.scene.frame_current,
    )


@pytest.mark.parametrize("kind", ["CLOTH", "SOFT_BODY"])
@pytest.mark.parametrize("baked", [False, True])
def test_wind_gravity_and_a_moving_collider(bpy, kind, baked):
    obj = flag(bpy, kind)
    bpy.context.scene.gravity = (1, 0, -14)
    bpy.ops.object.effector_add(type="WIND", rotation=(1, 0, 0))
    bpy.context.object.field.strength = 20
    box = s.keyed(s.cube("Box"), "location", {1: (0, 0.5, -0.7), LAST: (0, 0.5, -0.5)})
    box.modifiers.new("Collision", "COLLISION")
    if baked:
        bake_all(bpy)
    bpy.context.scene.frame_set(1)
    if not baked:
        box.location.x = 3  # changed, but not keyed
    before = census(bpy)
    bake, findings = read(bpy)
    assert census(bpy) == before
    assert ("cloth-simulated" in findings) != baked
    assert bake.positions == blenders(bpy, obj)
    assert bake.pins.tolist() == [1] * 5 + [0] * 20


def test_later_modifiers_are_left_out_without_spoiling_the_bake(bpy):
    obj = flag(bpy)
    smooth = s.modifier(obj, "SUBSURF")
    s.modifier(obj, "DECIMATE", "physics", ratio=0.5)
    bake_all(bpy)
    before = census(bpy)
    bake, _ = read(bpy)
    assert (len(bake.mesh.triangles), bake.pins.sum()) == (128, 9 + 9 / 2)
    assert len(bake.decimated.triangles) == approx(64, abs=1)
    obj.rigidkit.cloth.later_modifiers = False
    bare, _ = read(bpy)
    assert census(bpy) == before
    smooth.show_viewport = obj.modifiers["physics"].show_viewport = False
    assert bare.positions == blenders(bpy, obj)


def test_a_modifier_whose_topology_changes_is_left_out(bpy):
    obj = flag(bpy)
    s.modifier(obj, "SUBSURF")
    fickle = s.modifier(obj, "DECIMATE", "Fewer", ratio=0.4)
    bake, findings = read(bpy)
    assert "'Fewer'" in findings["cloth-modifier-left-out"].message
    obj.modifiers.remove(fickle)
    assert bake.positions == blenders(bpy, obj)


@pytest.mark.parametrize("name", ["", "Named"])
@pytest.mark.parametrize(("kept", "kind"), [(LAST, "baked"), (3, "short"), (0, "missing")])
def test_disk_caches_are_never_written(bpy, tmp_path, name, kept, kind):
    from rigidkit.addon.read.cloth.motion import cache_state

    def listing():
        return {one: one.stat().st_mtime_ns for one in tmp_path.rglob("*")}

    obj = flag(bpy)
    expected = blenders(bpy, obj)
    s.save(tmp_path / "flag.blend")
    obj.modifiers[0].point_cache.use_disk_cache = True
    obj.modifiers[0].point_cache.name = name
    bake_all(bpy)
    for file in sorted(tmp_path.glob("blendcache_flag/*"))[kept:]:
        file.unlink()
    before = listing()
    assert cache_state(obj).kind == kind
    assert read(bpy)[0].positions == expected
    assert listing() == before


def test_cloth_on_cloth_with_a_lead_in(bpy):
    upper, lower = flag(bpy), flag(bpy, name="Net", height=-0.2)
    lower.vertex_groups[0].add(range(20, 25), 1, "REPLACE")
    lower.modifiers.new("Collision", "COLLISION")
    upper.modifiers[0].point_cache.frame_start = -2
    before = census(bpy)
    bake, _ = read(bpy)
    assert census(bpy) == before
    assert (bake.start, bake.first) == (-2, 1)
    assert bake.positions == blenders(bpy, upper, -2)


def test_a_simulation_is_remembered_until_something_changes(bpy):
    obj = flag(bpy)
    first = read(bpy)[0].positions
    obj.hide_viewport = True
    assert read(bpy)[0].positions is first
    obj.hide_viewport = False
    obj.modifiers[0].settings.air_damping = 8
    assert read(bpy)[0].positions == blenders(bpy, obj) != first


def test_stopping_half_way_leaves_nothing(bpy):
    flag(bpy).modifiers[0].settings.mass = 0.123
    before, running = census(bpy), steps(bpy)
    while next(running) < 0.5:
        pass
    running.close()
    assert census(bpy) == before


def test_an_instance_of_a_cloth_on_a_cycling_parent(bpy):
    from rigidkit.addon.read.curves import played_by

    obj = flag(bpy)
    obj.parent = s.keyed(s.cube("Pole"), "location", {1: (0, 0, 0), 3: (1, 0, 0), 5: (0, 0, 0)})
    for curve in played_by(obj.parent.animation_data):
        curve.modifiers.new("CYCLES")
    kit = s.collection("Kit", linked=False)
    kit.objects.link(obj)
    s.instance("Copy", kit).location.y = 7
    bake, _ = read(bpy, "Copy/Flag")
    assert bake.period == 4
    assert bake.matrices["Copy/Flag"][[0, 6], :3, 3] == approx(np.array([(0, 7, 0), (1, 7, 0)]))
    assert bake.positions == blenders(bpy, obj)


@pytest.mark.parametrize(("first", "last", "empty"), [(5, 2, True), (-9, -2, True), (3, 3, False)])
def test_a_range_with_no_simulated_frame_is_a_warning(bpy, first, last, empty):
    s.assign(flag(bpy).rigidkit.cloth, use_range=True, frame_start=first, frame_end=last)
    assert ("cloth-range-empty" in read(bpy)[1]) == empty


def test_a_second_simulation_on_one_object_is_said_to_be_left_out(bpy):
    obj = flag(bpy)
    assert "simulation-not-exported" not in read(bpy)[1]
    obj.modifiers.new("Wobble", "SOFT_BODY")
    (second,) = obj.modifiers[1:]
    assert f"'{second.name}'" in read(bpy)[1]["simulation-not-exported"].message
