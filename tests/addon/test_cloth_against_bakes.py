"""Cloth as the export reads it, against Blender's own bake."""

import shutil

import numpy as np
import pytest
import staging as s

FRAMES = 8
READING = ("cloth-simulated", "cloth-not-exported", "cloth-modifier-left-out")


@pytest.fixture(autouse=True)
def short_timeline(bpy):
    bpy.context.scene.frame_end = FRAMES


def flag(name="Flag", kind="CLOTH", side=4, **attributes):
    points = [(x / side, y / side, 0) for x in range(side + 1) for y in range(side + 1)]
    firsts = (x * (side + 1) + y for x in range(side) for y in range(side))
    mesh = s.blender().data.meshes.new(name)
    mesh.from_pydata(points, [], [(a, a + side + 1, a + side + 2, a + 1) for a in firsts])
    obj = s.add(name, mesh, **attributes)
    obj.vertex_groups.new(name="Pins").add(range(side + 1), 1, "REPLACE")
    modifier = s.modifier(obj, kind)
    modifier.point_cache.frame_end = FRAMES
    if kind == "CLOTH":
        s.assign(modifier.settings, vertex_group_mass="Pins", mass=0.5)
    else:
        s.assign(modifier.settings, vertex_group_goal="Pins", goal_default=1)
    return obj


def cache_of(obj):
    return next(one.point_cache for one in obj.modifiers if one.type in ("CLOTH", "SOFT_BODY"))


def bake(*objects):
    bpy = s.blender()
    for obj in objects:
        with bpy.context.temp_override(point_cache=cache_of(obj)):
            bpy.ops.ptcache.free_bake()
            bpy.ops.ptcache.bake(bake=True)


def blenders(obj, frames=range(1, FRAMES + 1)):
    """(F, V, 3), in the world, as Blender plays it."""
    bpy, rows = s.blender(), []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        seen = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        rows.append([seen.matrix_world @ vertex.co for vertex in seen.data.vertices])
    return np.array(rows)


def read():
    from rigidkit.addon.read.cloth.motion import with_cloth
    from rigidkit.addon.steps import finished

    return finished(with_cloth(s.blender().context.scene, s.read()))


def ours(source, name="Flag"):
    found = s.objects(source)[name].cloth_bake
    matrices = found.matrices[name]
    return found.positions @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]


def told(source):
    return {one.code: one.message for one in source.findings if one.code in READING}


def test_a_baked_flag_is_exported_within_a_millimetre_and_its_pins_stay(bpy, tmp_path):
    """Row 22 of cases.md."""
    from rigidkit.exporter import load

    obj = flag(side=10, location=(1, 2, 3))
    bpy.context.scene.frame_end, cache_of(obj).frame_end = 250, 30
    bake(obj)
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "flag"))
    (entry,) = load(tmp_path / "flag.rkb").scenery
    truth = blenders(obj, range(1, 31))
    played = np.array([entry.clip.sample(k / 24)[0] for k in range(30)]) + entry.position
    twins = np.linalg.norm(played[0, :, None] - truth[0], axis=2).argmin(axis=1)
    assert len(entry.clip.weights) == 30 and len(set(twins)) == 121
    assert np.linalg.norm(played - truth[:, twins], axis=2).max() <= 0.001
    assert not np.ptp(played[:, twins <= 10], axis=0).any() and np.ptp(truth[:, -1, 2]) > 0.5
    assert cache_of(obj).is_baked and not cache_of(obj).is_outdated


@pytest.mark.parametrize("kind", ["CLOTH", "SOFT_BODY"])
def test_what_is_not_baked_is_simulated_as_blender_would(bpy, kind):
    bpy.context.scene.gravity = (1, 0, -14)
    pole = s.keyed(s.add("Pole"), "location", {1: (0, 0, 0), FRAMES: (0, 0.3, 0)})
    obj = flag(kind=kind, parent=pole)
    s.modifier(obj, "SUBSURF")
    s.modifier(s.cube("Table", location=(1, 0.5, -0.62)), "COLLISION")
    s.modifier(s.cube("Off", location=(1, 0.5, -0.55), hide_viewport=True), "COLLISION")
    bpy.ops.object.effector_add(type="WIND", rotation=(1, 0, 0))
    bpy.context.object.field.strength = 40
    bpy.context.scene.frame_set(5)  # a jump, which stores a wrong frame
    pole.location.x = 7  # an edit that is not keyed
    names = [*bpy.data.objects.keys(), *bpy.data.scenes.keys()]

    source = read()
    assert [*bpy.data.objects.keys(), *bpy.data.scenes.keys()] == names
    assert (bpy.context.scene.frame_current, pole.location.x) == (5, 7)
    assert not cache_of(obj).is_baked and "not baked" in told(source)["cloth-simulated"]
    bake(obj)
    truth = blenders(obj)
    assert ours(source) == pytest.approx(truth, abs=1e-5) and np.ptp(truth[:, -1, 2]) > 0.05
    assert told(read()) == {}


@pytest.mark.parametrize("frame", [1, 5])  # on the first, Blender does not mark it as outdated
def test_a_stale_bake_and_a_short_one_are_simulated_again(bpy, frame):
    obj = flag()
    bake(obj)
    bpy.context.scene.frame_set(frame)
    s.assign(obj.rigidkit.cloth, use_range=True, frame_end=FRAMES + 3)
    longer = read()
    assert "lacks frames" in told(longer)["cloth-simulated"]
    obj.rigidkit.cloth.use_range = False
    obj.modifiers[0].settings.air_damping = 9
    bpy.context.view_layer.update()
    stale, before = read(), blenders(obj)
    assert "out of date" in told(stale)["cloth-simulated"]
    assert len(ours(longer)) == FRAMES + 3
    assert ours(longer)[:FRAMES] == pytest.approx(before, abs=1e-5)
    bake(obj)
    assert ours(stale) == pytest.approx(blenders(obj), abs=1e-5)
    assert np.abs(ours(stale) - before).max() > 0.005


@pytest.mark.parametrize("kind", ["CLOTH", "SOFT_BODY"])
def test_a_disk_cache_is_read_and_never_written(bpy, tmp_path, kind):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    obj = flag(kind=kind)
    s.save(tmp_path / "flag.blend")
    s.assign(cache_of(obj), name="Named", use_disk_cache=True)
    bake(obj)
    truth = blenders(obj)
    s.save(tmp_path / "flag.blend")
    before, source = files(), read()
    assert ours(source) == pytest.approx(truth, abs=1e-5) and told(source) == {}
    s.assign(obj.rigidkit.cloth, use_range=True, frame_end=FRAMES + 1)
    assert ours(read())[:FRAMES] == pytest.approx(truth, abs=1e-5) and files() == before

    shutil.rmtree(tmp_path / "blendcache_flag")
    for _ in range(2):  # while the file is open, and opened anew
        before, source = files(), read()
        assert "files are missing" in told(source)["cloth-simulated"]
        assert ours(source)[:FRAMES] == pytest.approx(truth, abs=1e-5) and files() == before
        s.reopen(tmp_path / "flag.blend")


def test_frames_before_the_timeline_are_simulated_and_left_out(bpy):
    obj = flag()
    cache_of(obj).frame_start = -3
    found = s.objects(source := read())["Flag"].cloth_bake
    assert (found.start, found.first) == (-3, 1)
    truth = blenders(obj, range(-3, FRAMES + 1))
    assert ours(source) == pytest.approx(truth, abs=1e-5)
    bake(obj)  # which has no frame 0, and shows another in its place
    assert told(source := read()) == {} and ours(source) == pytest.approx(truth, abs=0.006)
    assert ours(source)[4:] == pytest.approx(truth[4:], abs=1e-5)
    s.assign(obj.rigidkit.cloth, use_range=True, frame_start=-2, frame_end=FRAMES)
    assert ours(read()) == pytest.approx(truth, abs=1e-5)


def test_later_modifiers_are_the_artists_choice_and_the_bake_survives():
    obj = flag()
    subdivision = s.modifier(obj, "SUBSURF", levels=1)
    bake(obj)
    fine = s.objects(read())["Flag"].cloth_bake
    assert fine.positions.shape == (FRAMES, 81, 3) and fine.pins.max() > 0.8 > fine.pins.mean()
    obj.rigidkit.cloth.later_modifiers = False
    coarse = read()
    assert subdivision.show_viewport and told(coarse) == {}
    subdivision.show_viewport = False
    assert ours(coarse) == pytest.approx(blenders(obj), abs=1e-5)


def test_modifiers_that_change_the_topology_give_one_topology():
    """Row 24 of cases.md."""
    s.modifier(flag("Decimated"), "DECIMATE", "physics", ratio=0.5)
    s.modifier(flag("Built", location=(0, 3, 0)), "BUILD", frame_duration=FRAMES)
    broken = flag("Broken", location=(0, 6, 0))
    s.modifier(broken, "BUILD", frame_duration=FRAMES)
    broken.modifiers.move(1, 0)
    found = s.objects(source := read())
    assert found["Decimated"].cloth_bake.positions.shape == (FRAMES, 25, 3)
    assert 14 <= len(found["Decimated"].cloth_bake.decimated.triangles) <= 17
    assert ours(source, "Built") - (0, 3, 0) == pytest.approx(ours(source, "Decimated"), abs=1e-3)
    assert found["Broken"].cloth_bake is None
    codes = {("cloth-modifier-left-out", "Built"), ("cloth-not-exported", "Broken")}
    assert codes <= set(s.codes(source))


def test_cloth_lands_on_other_cloth(bpy):
    under = flag("Under", location=(0, 0, -0.1))
    under.vertex_groups[0].add(range(25), 1, "REPLACE")
    s.modifier(under, "COLLISION")
    s.assign(under.collision, use_culling=False)
    under.rigidkit.cloth.export = False
    obj = flag()
    obj.modifiers[0].collision_settings.collection = layers = s.collection("Layers")
    layers.objects.link(under)
    source = read()
    assert not cache_of(under).is_baked and s.objects(source)["Under"].cloth_bake is None
    bpy.ops.ptcache.bake_all(bake=True)
    assert ours(source) == pytest.approx(blenders(obj), abs=1e-5) and ours(source).min() > -0.12


def test_each_instance_plays_in_its_own_place_in_metres(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.5
    obj = flag(into=(kit := s.collection("Kit")))
    s.instance("Far", kit, location=(10, 0, 0), scale=(2, 2, 2))
    bake(obj)
    source, truth = read(), blenders(obj)
    assert ours(source) == pytest.approx(truth / 2, abs=1e-5)
    assert ours(source, "Far/Flag") == pytest.approx(np.add(truth, (5, 0, 0)), abs=1e-5)


def test_a_bake_of_a_mesh_that_has_other_vertices_now_is_not_read(bpy):
    obj = flag()
    bake(obj)
    s.modifier(obj, "SUBSURF", levels=1)
    obj.modifiers.move(1, 0)
    bpy.context.scene.frame_set(1)
    assert "out of date" in told(source := read())["cloth-simulated"]
    bake(obj)
    assert ours(source) == pytest.approx(blenders(obj), abs=1e-5)
