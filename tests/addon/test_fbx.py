"""FBX files from the open file, which stays as it was. tests/conformance reads them with ufbx."""

import pytest
import staging as s
from test_read_leaves_no_trace import busy_scene, state

from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.targets.unreal.props import models_of
from rigidkit.exporter.targets.unreal.records import Document

pytestmark = pytest.mark.usefixtures("bpy")


def painted(scene=None):
    from rigidkit.addon.visuals.fbx import paint_fbx

    models, findings = models_of(scene or s.exported().scene, []), []
    files = paint_fbx(models, findings)
    return {model.name: data for model, data in zip(models, files, strict=True)}, findings


def names(data, kind, folder):
    """As Blender's own parser finds them."""
    from io_scene_fbx import parse_fbx

    (folder / "read.fbx").write_bytes(data)
    root, _ = parse_fbx.parse(str(folder / "read.fbx"))
    (objects,) = (each for each in root.elems if each.id == b"Objects")
    return [each.props[1].split(b"\0")[0].decode() for each in objects.elems if each.id == kind]


def test_names_are_exact_though_blender_has_them_or_would_cut_them(tmp_path):
    long = "L" * 63
    s.body(s.cube("Crate"), collision_shape="BOX")
    s.cube("UCX_Crate_00")
    s.body(s.cube(long, scale=(1, 2, 3)), collision_shape="BOX")
    files, _ = painted()
    assert names(files["Crate"], b"Model", tmp_path) == ["Crate", "UCX_Crate_00"]
    assert names(files[long], b"Model", tmp_path) == [long, f"UBX_{long}_00"]


def test_a_file_does_not_depend_on_those_before_it(bpy):
    s.body(s.cube("Crate"), collision_shape="BOX")
    alone, _ = painted()
    ball = s.body(s.sphere("Ball"), collision_shape="SPHERE")
    ball.data.materials.append(bpy.data.materials.new("Paint"))
    ball.data.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT")
    assert painted()[0]["Crate"] == alone["Crate"]


def test_records_give_back_blenders_own_file(bpy, tmp_path):
    s.cube()
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "own.fbx"))
    data = (tmp_path / "own.fbx").read_bytes()
    assert Document(data).encode() == data


def test_painting_leaves_no_trace_even_if_it_fails(bpy, monkeypatch):
    busy_scene(bpy)
    scene, before = s.exported().scene, state(bpy)
    assert "Ball" in painted(scene)[0]
    assert state(bpy) == before

    monkeypatch.setattr("io_scene_fbx.encode_bin.write", lambda *_: 1 / 0)
    with pytest.raises(RigidKitError, match="FBX exporter failed on it: ZeroDivisionError"):
        painted(scene)
    assert state(bpy) == before


def test_edit_mode_stays_and_the_exporter_may_be_switched_off(bpy):
    import addon_utils

    ball = s.sphere("Ball")
    addon_utils.disable("io_scene_fbx")
    try:
        bpy.ops.object.mode_set(mode="EDIT")
        assert list(painted()[0]) == ["Ball"]
        assert ball.mode == "EDIT"
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        addon_utils.enable("io_scene_fbx")
