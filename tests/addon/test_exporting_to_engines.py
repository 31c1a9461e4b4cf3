"""The formats of game engines, from Blender's own buttons."""

import pytest
import staging as s
from recording import draw

from rigidkit.exporter.targets.ownership import is_output


def yard():
    s.body(s.cube("Crate"), linear_damping=0.02)


def codes(bpy):
    from rigidkit.addon.checking.listing import listing

    return {finding.code for finding in listing(bpy.context.scene).rows}


def test_the_tab_lists_what_the_export_found_of_cloth(bpy, tmp_path):
    bpy.context.scene.frame_end = 3
    s.modifier(s.cube("Bag"), "CLOTH")
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "bag"))
    assert "Exported 0 bodies and 1 animation to bag.rk" in draw().text
    assert {"cloth-simulated", "cloth-clip"} <= codes(bpy)


@pytest.mark.parametrize(("form", "is_told"), [("JSON", True), ("GLTF", False)])
def test_animated_scenery_is_named_where_it_stands_still(bpy, tmp_path, form, is_told):
    bpy.context.scene.frame_end = 3
    s.keyed(s.cube("Fan"), "location", {1: (0, 0, 0), 3: (1, 0, 0)})
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "fan"), formats={form})
    assert ("actions-left-out" in codes(bpy)) == is_told


def test_each_format_writes_its_files_and_a_batch_knows_them(bpy, tmp_path):
    yard()
    bpy.ops.rigidkit.export(
        filepath=str(tmp_path / "yard.tscn"), formats={"GLTF", "GODOT", "UNREAL"}
    )
    files = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*.*")}
    assert files.keys() == {"yard.glb", "yard.tscn", "yard.godot.glb", "yard/Crate.fbx"}
    assert all(map(is_output, files.values()))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "RigidKit.glb"))
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "RigidKit.fbx"))
    assert not any(map(is_output, tmp_path.glob("RigidKit.*")))
    shown = draw().text
    assert "Exported 1 body to 4 files" in shown and "gltf-extras" in codes(bpy)


def test_the_button_spares_a_file_of_the_artists_beside_the_blend(bpy, tmp_path):
    yard()
    s.save(tmp_path / "yard.blend")
    bpy.context.scene.rigidkit.export_formats = {"BINARY", "GLTF"}
    (tmp_path / "yard.glb").write_bytes(b"theirs")
    with pytest.raises(RuntimeError, match="did not write"):
        bpy.ops.rigidkit.export()
    assert (tmp_path / "yard.glb").read_bytes() == b"theirs" and not (
        tmp_path / "yard.rkb"
    ).exists()
    (tmp_path / "yard.glb").unlink()
    for _ in range(2):
        assert bpy.ops.rigidkit.export() == {"FINISHED"}
