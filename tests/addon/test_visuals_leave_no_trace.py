"""Painting changes nothing, and nothing that the artist has set up or done since disturbs it."""

import sys

import painting as p
import pytest
import staging as s
from test_read_leaves_no_trace import busy_scene, state

pytestmark = pytest.mark.usefixtures("bpy")


def cast(tmp_path):
    rig, skin = p.rigged(location=(0, 20, 0))
    p.stash(rig)
    p.bend(rig, "Bow", "Lower", (0.6, 0, 0.8, 0))
    p.shape_key(skin, "Bulge", 1, (0, 0, 1), {1: 0, 12: 1})
    paint, _ = p.textured(skin, p.png(tmp_path / "a.png"), "Skin")
    s.blender().context.scene.frame_end = 14
    return rig, skin, paint


def test_the_file_stays_as_it_was_even_if_the_exporter_fails(bpy, tmp_path, monkeypatch):
    from io_scene_gltf2 import ExportGLTF2_Base

    rig, skin, paint = cast(tmp_path)
    s.keyed(paint, "roughness", {1: 0, 12: 1})
    busy_scene(bpy)

    def whole():
        poses = [bone.matrix.copy() for bone in rig.pose.bones]
        blocks = [(each.name, each.users) for each in (*bpy.data.images, *bpy.data.shape_keys)]
        values = skin.data.shape_keys.key_blocks[1].value, paint.roughness
        return state(bpy), poses, blocks, values, bpy.context, bpy.context.scene

    before, first = whole(), p.paint()
    assert whole() == before
    assert p.paint().data == first.data

    def picky(self, context):
        if any(obj.active_material == paint for obj in context.scene.objects):
            raise KeyError("no")
        return execute(self, context)

    execute = ExportGLTF2_Base.execute
    monkeypatch.setattr(ExportGLTF2_Base, "execute", picky)
    second = p.paint()
    assert whole() == before
    assert set(second.codes()) - set(first.codes()) == {("material-failed", "Arm")}
    assert sorted(each["name"] for each in second.json["materials"]) == ["Paint", "Skin"]


@pytest.mark.parametrize("edited", ["Arm", "ArmRig"])
def test_edit_mode_goes_on_and_makes_no_difference(bpy, tmp_path, edited):
    cast(tmp_path)
    expected = p.paint()
    obj = bpy.context.view_layer.objects.active = bpy.data.objects[edited]
    bpy.ops.object.mode_set(mode="EDIT")
    player = p.paint()
    assert obj.mode == "EDIT"
    for clip in expected.clips:
        assert p.gap(player.triangles(0.3, clip), expected.triangles(0.3, clip)) < 1e-5


def test_the_exporter_may_be_off_and_other_add_ons_have_no_say(bpy, tmp_path, monkeypatch):
    import addon_utils

    cast(tmp_path)
    expected, calls = p.paint().data, []
    monkeypatch.setattr(
        sys.modules["io_scene_fbx"], "glTF2_pre_export_callback", calls.append, False
    )
    addon_utils.disable("io_scene_gltf2", default_set=True)
    try:
        assert (p.paint().data, calls) == (expected, [])
        assert "io_scene_gltf2" not in bpy.context.preferences.addons
    finally:
        addon_utils.enable("io_scene_gltf2", default_set=True)


def test_objects_may_be_renamed_or_deleted_after_reading(bpy, tmp_path):
    rig, skin, paint = cast(tmp_path)
    source = s.read()
    expected = p.paint(source)
    skin.name, rig.name, paint.name = "Leg", "Arm", "Renamed"
    player = p.paint(source)
    assert p.gap(player.triangles(0.3), expected.triangles(0.3)) == 0 and player.json["images"]
    bpy.data.batch_remove([skin, rig, paint])
    player = p.paint(source)
    assert p.gap(player.triangles(), expected.triangles()) < 1e-5
    assert player.codes() == [("material-failed", "Arm")]
