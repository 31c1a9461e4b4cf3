"""The bake of soft bodies and fractures, held against the meshes that Blender then evaluates."""

import breakage as b
import numpy as np
import pytest
import staging as s
from scipy.spatial import KDTree
from test_bake import exported_bytes


@pytest.fixture
def scene(bpy):
    bpy.context.scene.render.fps = 20
    return s.assign(bpy.context.scene, frame_start=3, frame_end=13)


def seen(scene, frame):
    """The triangles, (T, 3, 3) in the world, of each mesh that shows and has a size."""
    scene.frame_set(frame)
    graph, found = s.blender().context.evaluated_depsgraph_get(), {}
    for obj in (each for each in graph.objects if each.type == "MESH"):
        if (
            obj.original.visible_get()
            and not obj.hide_render
            and obj.matrix_world.median_scale > 0.1
        ):
            places = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
            found[obj.name] = places[[each.vertices[:] for each in obj.data.loop_triangles]]
    return found


@pytest.mark.parametrize("unit", [1, 0.01])
def test_pieces_take_over_from_their_whole(bpy, scene, unit):
    scene.unit_settings.scale_length, scene.gravity.z = unit, -9.81 / unit
    floor = b.floor()
    floor.location, floor.scale = floor.location / unit, floor.scale / unit
    b.brittle(unit=unit)
    world = s.exported().scene.world()
    bpy.ops.rigidkit.bake()

    pieces = [f"Jar/piece {number}" for number in (1, 2, 3, 4)]
    for frame in range(3, 14):
        meshes = seen(scene, frame)
        del meshes["Floor"]
        assert sorted(meshes) == (["Jar"] if world["Jar"].in_play else pieces)
        assert sum(map(b.volume, meshes.values())) * unit**3 == pytest.approx(1, rel=1e-3)
        for name in meshes:
            matrix, body = scene.objects[name].matrix_world, world[name]
            assert (matrix.translation * unit)[:] == pytest.approx(body.position, abs=1e-5)
            turn = np.roll(matrix.to_quaternion(), -1)
            assert abs(turn @ body.rotation) == pytest.approx(1, abs=1e-5)
        world.step(1 / 20)
    mesh = scene.objects[pieces[0]].data
    assert not world["Jar"].in_play and mesh.uv_layers.keys() == ["Label"]
    assert mesh.materials.keys() == ["Red", "Red inside Bake"] and not mesh.validate()
    assert {face.material_index for face in mesh.polygons} == {0, 1}


@pytest.mark.parametrize("tolerance", [0, 0.05])
def test_cloth_plays_as_shape_keys_within_the_tolerance_and_tears(bpy, scene, tolerance):
    b.sheet(location=(5, 0, 9), scale=(-2, 1, 1))
    b.hung(b.sheet("Swing", location=(0, 0, 9)))
    b.hung(b.sheet("Weak", location=(9, 0, 9)), strength=1e-3)
    world = s.exported().scene.world()
    bpy.ops.rigidkit.bake(tolerance=tolerance)

    slack = tolerance + 1e-4
    for frame in range(3, 14):
        meshes = seen(scene, frame)
        assert sorted(meshes) == ["Sheet Bake", "Swing Bake", "Weak Bake"]
        fall = 9.81 / 2 * ((frame - 3) / 20) ** 2
        assert meshes["Sheet Bake"][..., 2] == pytest.approx(9 - fall, abs=slack + 0.02)
        assert KDTree(meshes["Swing Bake"].reshape(-1, 3)).query(world.soft_bodies[1].positions)[
            0
        ] == pytest.approx(0, abs=slack)
        world.step(1 / 20)
    assert b.area(seen(scene, 3)["Weak Bake"]) == pytest.approx(1)
    assert b.area(meshes["Weak Bake"]) < 0.9
    mesh = scene.objects["Sheet Bake"].data
    assert (len(mesh.shape_keys.key_blocks) < 11) == bool(tolerance)
    assert mesh.materials.keys() == ["Green"] and len(mesh.vertices) == 16


def test_a_frame_between_two_ticks_shows_no_piece_on_its_way_from_the_start(bpy, scene):
    scene.render.fps, scene.frame_end = 200, 33
    b.floor()
    b.brittle()
    bpy.ops.rigidkit.bake()
    tops = [max(m[..., 2].max() for m in seen(scene, f).values()) for f in range(3, 34)]
    assert "Jar" not in seen(scene, 33) and np.diff(tops).max() < 0.02


def test_the_authored_scene_outlasts_two_bakes_and_comes_back(bpy, scene, tmp_path):
    from rigidkit.addon import preview

    b.floor()
    b.brittle()
    b.hung(b.sheet(location=(5, 0, 9)))
    b.hung(b.sheet("Unseen", location=(9, 0, 9), hide_viewport=True))
    export, census = exported_bytes(), b.census()
    bpy.ops.rigidkit.bake()
    baked = b.census()[0]
    scene.frame_set(12)
    bpy.ops.rigidkit.bake(tolerance=0.01)
    assert b.census()[0][:5] == baked[:5]
    s.reopen(tmp_path / "baked.blend")
    assert exported_bytes() == export

    session = preview.start(bpy.context.scene, playing=False)
    session.wait()
    large = {name for name, matrix in s.shown().items() if np.linalg.det(matrix) > 0.1}
    assert large == {"Floor", "Jar"} and len(session.figures) == 1
    bpy.ops.rigidkit.clear_bake()
    assert b.census() == census and exported_bytes() == export


def test_a_bake_that_fails_leaves_the_earlier_objects(bpy, scene, monkeypatch):
    from rigidkit.addon.baking import actions
    from rigidkit.addon.baking.bake import Bake

    b.floor()
    b.brittle()
    b.sheet(location=(5, 0, 9))
    bpy.ops.rigidkit.bake()
    census, bake = b.census(), Bake.of(scene)
    monkeypatch.setattr(actions, "untangle", lambda objects: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bake.write(bake.simulate())
    assert b.census() == census


def test_an_untagged_double_is_kept_and_an_instanced_cloth_is_reported(bpy, scene):
    from rigidkit.addon.baking.operators import last_outcome

    kit = s.collection("Kit", linked=False)
    b.sheet("Flag", kit)
    s.instance("Camp", kit)
    b.sheet(location=(5, 0, 9))
    bpy.ops.rigidkit.bake()
    assert s.codes(last_outcome(scene)) == [("bake-skipped", "Camp")]
    del scene.objects["Sheet Bake"]["rigidkit_baked"]
    bpy.ops.rigidkit.clear_bake()
    assert seen(scene, 13)["Sheet Bake"][..., 2] == pytest.approx(9 - 9.81 / 8, abs=0.02)
    assert "Sheet Bake" in s.objects()


def test_a_run_is_outdated_by_a_change_to_what_breaks_or_explodes(bpy):
    from rigidkit.addon.preview.take import Take

    jar, sheet, bomb = b.brittle(), b.sheet(), b.bomb(1, 3)
    edits = (jar.rigidkit.fracture, "threshold"), (sheet.rigidkit.soft, "drag")
    for group, name in (*edits, (bomb.rigidkit.explosion, "time")):
        take = Take(s.exported().scene, {}, 1)
        assert take.suits(s.exported().scene)
        setattr(group, name, 2)
        assert not take.suits(s.exported().scene)


def test_a_body_under_a_whole_does_not_vanish_with_it(bpy, scene):
    b.floor()
    b.solid("Child", parent=b.brittle(), location=(5, 0, 8))
    bpy.ops.rigidkit.bake()
    child = seen(scene, 13)["Child"]
    assert b.volume(child) == pytest.approx(1, rel=1e-3)
    assert child.mean(axis=(0, 1)) == pytest.approx((5, 0, 9 - 9.81 / 8), abs=0.03)
