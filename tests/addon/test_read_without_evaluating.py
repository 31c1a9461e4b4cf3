"""What is read with no dependency graph is what Blender's own evaluation gives."""

import numpy as np
import pytest
import staging as s

from rigidkit.exporter.findings import RigidKitError

pytestmark = pytest.mark.usefixtures("bpy")

MODES = ("XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE")
CHANNELS = ("location", "scale", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")
DELTAS = ("delta_location", "delta_scale", "delta_rotation_euler", "delta_rotation_quaternion")


def read_file(*arguments):
    from rigidkit.addon.files import read_file

    return read_file(*arguments)


def lifted(obj, _):
    obj.shape_key_add()
    key = obj.shape_key_add()
    key.data[0].co.z, key.value = 3, 1


def keyed_vertex(obj, _):
    for frame in (1, 9):
        obj.data.vertices[0].co.x = frame
        obj.data.keyframe_insert("vertices[0].co", frame=frame)


TWISTS = (
    lambda obj, other: None,
    lambda obj, other: s.body(obj),
    lambda obj, other: setattr(obj, "parent", other),
    lambda obj, other: setattr(obj.constraints.new("COPY_LOCATION"), "target", other),
    lambda obj, other: s.modifier(obj, "MIRROR", mirror_object=other),
    lambda obj, other: s.keyed(obj, "location", {1: (1, 2, 3), 9: (0, 0, 0)}),
    lifted,
    keyed_vertex,
)


def test_every_pose_and_mesh_is_blenders(bpy, tmp_path):
    from rigidkit.addon.read.bare import bare_among

    random, made = np.random.default_rng(0), [s.cube("First")]
    for number in range(8 * len(TWISTS)):
        obj = s.cube(f"Thing {number}", rotation_mode=random.choice(MODES))
        for name in (*CHANNELS, *DELTAS):
            setattr(obj, name, random.uniform(-2, 2, len(getattr(obj, name))))
        TWISTS[number % len(TWISTS)](obj, made[random.integers(len(made))])
        made.append(obj)
    assert len(bare_among(made)) == 1 + 8 * 2
    bpy.context.scene.rigidbody_world.enabled = False
    bpy.context.scene.frame_set(1)
    copies = [obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) for obj in made]
    expected = {
        one.name: (np.array(one.matrix_world).tolist(), [list(v.co) for v in one.data.vertices])
        for one in copies
    }
    bpy.context.scene.frame_set(9)
    for source in (s.read(), read_file(s.save(tmp_path / "level.blend"))):
        found = {
            one.name: (one.matrix.tolist(), one.mesh.positions.tolist()) for one in source.objects
        }
        assert found == expected


def test_a_keyed_material_is_read_at_the_start_frame(bpy):
    paint = bpy.data.materials.new("Paint")
    if paint.node_tree is None:
        paint.use_nodes = True
    socket = paint.node_tree.nodes["Principled BSDF"].inputs["Roughness"]
    s.keyed(socket, "default_value", {1: 0.25, 9: 0.75})
    s.cube().data.materials.append(paint)
    bpy.context.scene.frame_set(9)
    assert s.read().objects[0].materials[0].roughness == 0.25


def test_an_empty_slot_of_the_object_shows_the_material_of_the_mesh(bpy):
    obj = s.cube()
    obj.data.materials.append(bpy.data.materials.new("Paint"))
    obj.material_slots[0].link = "OBJECT"
    [shown] = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).material_slots
    assert s.read().objects[0].materials[0].name == shown.material.name == "Paint"


def test_each_file_is_read_in_the_view_layer_that_it_was_saved_with(bpy, tmp_path):
    s.cube(into=s.collection("Props"))
    second = bpy.context.scene.view_layers.new("Second")
    second.layer_collection.children["Props"].exclude = True
    shown = s.save(tmp_path / "shown.blend")
    bpy.context.window.view_layer = second
    excluded = s.save(tmp_path / "excluded.blend")
    found = [read_file(path).objects[0].visible for path in (shown, excluded, shown)]
    assert found == [True, False, True]


def test_opening_evaluates_nothing_and_keeps_the_scene_and_its_layer(bpy, tmp_path):
    s.body(s.cube())
    bpy.context.window.view_layer = bpy.context.scene.view_layers.new("Second")
    bpy.data.scenes.new("Another")
    read_file(s.save(tmp_path / "level.blend"))
    assert bpy.data.scenes.keys() == ["Another", "Scene"]
    assert (bpy.context.scene.name, bpy.context.view_layer.name) == ("Scene", "Second")
    assert bpy.context.view_layer.depsgraph is None


def test_a_refused_file_leaves_the_open_one_as_it_was(bpy, tmp_path):
    s.cube()
    bpy.context.window.view_layer = bpy.context.scene.view_layers.new("Second")
    path = s.save(tmp_path / "level.blend")
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(RigidKitError):
        read_file(path)
    assert (bpy.data.scenes.keys(), bpy.context.scene.objects.keys()) == (["Scene"], ["Cube"])
    assert bpy.context.view_layer.name == "Second"


def test_broken_drivers_are_found_in_a_file_that_was_never_evaluated(bpy, tmp_path):
    s.cube("Divided").driver_add("location", 0).driver.expression = "1 / (frame - frame)"
    s.cube("Astray").driver_add("location", 0).data_path = "nowhere"
    s.cube("Sound").driver_add("location", 0).driver.expression = "frame"
    shaped = s.cube("Shaped")
    shaped.shape_key_add()
    shaped.shape_key_add().driver_add("value").driver.expression = "1 / (frame - frame)"
    codes = s.codes(read_file(s.save(tmp_path / "level.blend")))
    assert sorted(codes) == [("driver-not-run", name) for name in ("Astray", "Divided", "Shaped")]


def test_a_stand_in_has_the_pose_of_an_object_that_was_never_evaluated(bpy, tmp_path):
    sheet = s.body(s.cube("Sheet", location=(5, 0, 0)))
    s.modifier(sheet, "MIRROR", mirror_object=s.add("Middle"))
    sheet.rigidkit.soft.type = "CLOTH"
    web = s.objects(read_file(s.save(tmp_path / "level.blend")))["Sheet"].web
    assert (web.positions[:, 0].min(), web.positions[:, 0].max()) == (-10.5, 0.5)
