"""Mesh files as props: written by Blender's exporters or spelt out here, with known sizes."""

import json
import struct
from itertools import product

import numpy as np
import pytest
import staging as s

from rigidkit.engine import Box, Hull, TriangleMesh
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.meshfiles.kinds import Convention
from rigidkit.exporter.pipeline import prepare
from rigidkit.exporter.rotations import rotation_matrix

QUADS = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
CORNERS = list(product((0, 1), (0, 2), (0, 3)))
OBJ = "".join(f"v {x}.0 {y}.0 {z}.0\n" for x, y, z in CORNERS)
OBJ += "".join(f"f {a + 1} {b + 1} {c + 1} {d + 1}\n" for a, b, c, d in QUADS)
FORMS = ("a.glb", "a.gltf", "a.fbx", "a.obj", "a.ply", "a.stl", "text.ply", "text.stl")
NAMED = ("glb", "fbx", "obj")  # the formats that keep objects apart


def box(bpy, name, low, high, parent=None, origin=(0, 0, 0)):
    mesh = bpy.data.meshes.new(name)
    corners = np.array(list(product(*zip(low, high, strict=True)))) - origin
    mesh.from_pydata(corners.tolist(), [], QUADS)
    return add(bpy, name, mesh, parent, origin)


def add(bpy, name, data, parent=None, origin=(0, 0, 0)):
    item = bpy.data.objects.new(name, data)
    item.parent, item.location = parent, origin
    bpy.context.scene.collection.objects.link(item)
    return item


def write(bpy, path, **options):
    """With the exporter's own defaults. A file named "text" is not binary."""
    kind, file = path.suffix[1:], str(path)
    if kind in ("glb", "gltf"):
        form = "GLB" if kind == "glb" else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=file, export_format=form, **options)
    elif kind == "fbx":
        bpy.ops.export_scene.fbx(filepath=file, **options)
    else:
        options |= {"ascii_format": True} if path.stem == "text" else {}
        getattr(bpy.ops.wm, f"{kind}_export")(filepath=file, **options)
    return path


def opened(path, **convention):
    from rigidkit.addon.files import read_file

    scene, findings = prepare(read_file(path, convention=Convention(**convention)))
    return {entry.name: entry for entry in scene.bodies}, [each.code for each in findings]


def refusal(path):
    with pytest.raises(RigidKitError) as caught:
        opened(path)
    assert caught.value.path == str(path) and "Traceback" not in str(caught.value)
    return caught.value.finding


def spans(entry, low, high):
    points = entry.visual.positions @ rotation_matrix(entry.body.rotation).T + entry.body.position
    return np.allclose([points.min(axis=0), points.max(axis=0)], [low, high], atol=1e-4)


def shapes(entry):
    return [type(collider.shape) for collider in entry.body.colliders]


@pytest.mark.parametrize("name", FORMS)
def test_a_file_is_one_upright_dynamic_prop_of_its_own_size(bpy, tmp_path, name):
    box(bpy, "Cube", (0, 1, 0), (1, 3, 3), origin=(0.5, 1, 0))
    path = write(bpy, tmp_path / name)
    path = path.rename(tmp_path / f"Cräte 1{path.suffix.upper()}")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    bodies, codes = opened(path)
    assert list(bodies) == ["Cräte 1"] and codes == []
    prop = bodies["Cräte 1"]
    assert spans(prop, (0, 1, 0), (1, 3, 3)) and shapes(prop) == [Box]
    assert (prop.body.motion, prop.body.rotation) == ("dynamic", (0, 0, 0, 1))
    assert prop.body.mass == pytest.approx(6 * 500, rel=1e-4)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", FORMS)
def test_a_file_that_is_cut_short_empty_or_wrong_is_refused(bpy, tmp_path, name):
    box(bpy, "Cube", (0, 0, 0), (1, 2, 3))
    path = write(bpy, tmp_path / name)
    whole = path.read_bytes()
    # An OBJ states no length, so only a cut within a line shows.
    cuts = [whole.rindex(b"\nf") + 9] if name == "a.obj" else [len(whole) * n // 5 for n in (1, 4)]
    for cut in (0, *cuts):
        path.write_bytes(whole[:cut])
        assert refusal(path).code == "file-truncated", cut
    for other in (b"<html>Not found</html>\n", b"\x89PNG\r\n\x1a\n\0" + bytes(range(256))):
        path.write_bytes(other)
        assert refusal(path).code == "file-wrong-kind"
    path.write_bytes(b"version https://git-lfs")
    assert "git lfs pull" in refusal(path).remedy


def test_an_fbx_says_that_its_animation_is_left_out(bpy, tmp_path):
    from rigidkit.addon.files import read_file

    cube = s.cube()
    still = write(bpy, tmp_path / "still.fbx")
    s.keyed(cube, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    moving = write(bpy, tmp_path / "moving.fbx")
    assert s.codes(read_file(still)) == []
    assert s.codes(read_file(moving)) == [("animation-left-out", None)]


def test_an_fbx_in_centimetres_with_z_up_needs_no_flag(bpy, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.01
    box(bpy, "Cube", (0, 0, 0), (100, 200, 300))
    bodies, _ = opened(write(bpy, tmp_path / "a.fbx", axis_up="Z", axis_forward="Y"))
    assert spans(bodies["a"], (0, 0, 0), (1, 2, 3))


def test_the_up_axis_and_the_unit_can_be_given(bpy, tmp_path):
    (path := tmp_path / "a.obj").write_text(OBJ)
    assert spans(opened(path)[0]["a"], (0, -3, 0), (1, 0, 2))
    assert spans(opened(path, up="z", unit="in")[0]["a"], (0, 0, 0), (0.0254, 0.0508, 0.0762))


def test_millimetres_read_as_metres_get_a_warning(bpy, tmp_path):
    box(bpy, "Cube", (0, 0, 0), (40, 60, 80))
    path = write(bpy, tmp_path / "a.stl")
    assert opened(path)[1] == ["unit-suspect", "large-prop"]
    assert opened(path, unit="m")[1] == ["large-prop"]
    assert spans(opened(path, unit="mm", up="y")[0]["a"], (0, -0.08, 0), (0.04, 0, 0.06))


@pytest.mark.parametrize("kind", NAMED)
def test_meshes_are_joined_and_cameras_lights_and_coarse_levels_are_not(bpy, tmp_path, kind):
    box(bpy, "a", (0, 0, 0), (1, 1, 1))
    box(bpy, "Lid_LOD0", (0, 0, 1), (1, 1, 2))
    box(bpy, "Lid_LOD1", (0, 0, 1), (1, 1, 9))
    add(bpy, "Camera", bpy.data.cameras.new("Camera"), origin=(9, 9, 9))
    add(bpy, "Sun", bpy.data.lights.new("Sun", "SUN"), origin=(-9, 9, 9))
    options = {"export_cameras": True, "export_lights": True} if kind == "glb" else {}
    bodies, codes = opened(write(bpy, tmp_path / f"a.{kind}", **options))
    assert list(bodies) == ["a"] and "meshes-left-out" in codes
    assert spans(bodies["a"], (0, 0, 0), (1, 1, 2)) and len(bodies["a"].visual.triangles) == 24
    assert bodies["a"].body.mass == pytest.approx(2 * 500, rel=0.02)


@pytest.mark.parametrize("kind", NAMED)
def test_a_pack_gives_a_body_for_each_prop_with_its_named_colliders(bpy, tmp_path, kind):
    pack = add(bpy, "Everything", None)
    box(bpy, "Crate", (2, 0, 0), (3, 1, 1), pack, origin=(2.5, 0.5, 0))
    box(bpy, "Lid", (2, 0, 1), (3, 1, 1.1), pack)
    box(bpy, "Post", (5, 0, 0), (5.2, 0.2, 2), pack, origin=(5.1, 0.1, 0))
    box(bpy, "UCX_Post_00", (5, 0, 0), (5.2, 0.2, 1), pack)
    bodies, codes = opened(write(bpy, tmp_path / f"pack.{kind}"))
    assert list(bodies) == ["Crate", "Post"] and "pack-split" in codes
    assert spans(bodies["Crate"], (2, 0, 0), (3, 1, 1.1))
    assert bodies["Crate"].body.position == pytest.approx((2.5, 0.5, 0), abs=1e-5)
    assert shapes(bodies["Post"]) == [Hull]
    assert bodies["Post"].body.mass == pytest.approx(0.2 * 0.2 * 500, rel=1e-3)


@pytest.mark.parametrize("kind", NAMED)
def test_unreals_names_give_the_props_colliders(bpy, tmp_path, kind):
    box(bpy, "Crate", (0, 0, 0), (1, 1, 3))
    box(bpy, "UBX_Crate_00", (0, 0, 0), (1, 1, 1))
    box(bpy, "UCX_Crate_01", (0, 0, 2), (1, 1, 4))
    bodies, codes = opened(write(bpy, tmp_path / f"Crate.{kind}"))
    assert list(bodies) == ["Crate"] and codes == []
    assert shapes(bodies["Crate"]) == [Box, Hull] and bodies["Crate"].body.motion == "dynamic"
    assert spans(bodies["Crate"], (0, 0, 0), (1, 1, 3))


def test_godots_names_decide_alone(bpy, tmp_path):
    for x, name in enumerate(("Floor-col", "Crate-rigid", "Fern")):
        box(bpy, name, (2 * x, 0, 0), (2 * x + 1, 1, 1))
    bodies, codes = opened(write(bpy, tmp_path / "level.glb"))
    motions = {name: entry.body.motion for name, entry in bodies.items()}
    assert motions == {"Crate-rigid": "dynamic", "Floor-col": "static"}
    assert shapes(bodies["Floor-col"]) == [TriangleMesh] and "named-colliders-only" in codes


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_a_skinned_and_animated_mesh_is_read_at_rest_without_bone_shapes(bpy, tmp_path, kind):
    rig = bpy.context.view_layer.objects.active = add(bpy, "Rig", bpy.data.armatures.new("Rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 0, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    skin = box(bpy, "Skin", (0, 0, 0), (0.2, 0.3, 1), rig)
    skin.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    skin.modifiers.new("Rig", "ARMATURE").object = rig
    for frame, x in ((0, 5), (2, 5), (4, 0)):
        rig.pose.bones["Bone"].location.x = x
        rig.pose.bones["Bone"].keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_end = 4
    bpy.context.scene.frame_set(4)
    bodies, _ = opened(write(bpy, tmp_path / f"hero.{kind}"))
    assert spans(bodies["hero"], (0, 0, 0), (0.2, 0.3, 1)) and shapes(bodies["hero"]) == [Box]


def test_a_lone_objects_properties_are_the_props(bpy, tmp_path):
    box(bpy, "Cube", (0, 0, 0), (1, 1, 1))["health"] = 3
    bodies, _ = opened(write(bpy, tmp_path / "a.glb", export_extras=True))
    assert bodies["a"].properties["health"].value == 3


def test_rigidkit_toml_and_the_names_of_files_and_folders_give_roles(bpy, tmp_path):
    (tmp_path / "rigidkit.toml").write_text('[roles]\nterrain = ["wall*"]\n[world]\ntick_rate = 30')
    (tmp_path / "Collectibles").mkdir()
    roles = {"wall_a.obj": "terrain", "Collectibles/key.obj": "collectible", "b.obj": "prop"}
    for name, role in roles.items():
        (tmp_path / name).write_text(OBJ)
        (entry,) = opened(tmp_path / name)[0].values()
        assert (entry.role, entry.body.motion == "dynamic") == (role, role == "prop")
    box(bpy, "Wall", (0, 0, 0), (1, 1, 1))
    box(bpy, "UBX_Wall", (0, 0, 0), (1, 1, 2))
    bpy.data.objects.remove(bpy.data.objects["b"])
    (wall,) = opened(write(bpy, tmp_path / "wall.glb"))[0].values()
    assert wall.body.motion == "static" and max(wall.body.colliders[0].shape.size) == 2


def test_a_large_mesh_with_no_role_is_said_to_be_dynamic(bpy, tmp_path):
    for name in ("wall.obj", "Props/wall.obj", "Terrain/wall.obj"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(OBJ.replace(" 3.0", " 6.0"))
        assert ("large-prop" in opened(tmp_path / name)[1]) == (name == "wall.obj")
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nlarge = 7")
    assert "large-prop" not in opened(tmp_path / "wall.obj")[1]


def test_an_objs_materials_and_textures_are_found_or_missed(bpy, tmp_path):
    (path := tmp_path / "a.obj").write_text(f"mtllib art\\my paint.mtl\nusemtl Red\n{OBJ}")
    assert opened(path)[1] == ["materials-missing"]
    (tmp_path / "art").mkdir()
    (tmp_path / "art/my paint.mtl").write_text("newmtl Red\nKd 1 0 0\nmap_Ks maps/shine.png\n")
    bodies, codes = opened(path)
    assert bodies["a"].visual.parts[0].material.color == (1, 0, 0, 1)
    assert codes == ["texture-missing"]
    (tmp_path / "art/maps").mkdir()
    (tmp_path / "art/maps/shine.png").touch()
    assert opened(path)[1] == []


def test_what_a_gltf_names_is_found_or_missed(bpy, tmp_path):
    box(bpy, "Cube", (0, 0, 0), (1, 1, 1))
    path = write(bpy, tmp_path / "my crate.gltf")
    document = json.loads(path.read_text()) | {"images": [{"uri": "my%20paint.png"}]}
    path.write_text(json.dumps(document), "utf-8-sig")
    assert opened(path)[1] == ["texture-missing"]
    path.write_text(json.dumps(document | {"accessors": []}))
    assert refusal(path).code == "file-damaged"
    (tmp_path / "my crate.bin").write_bytes(b"short")
    assert refusal(path).code == "file-truncated"
    (tmp_path / "my crate.bin").unlink()
    assert refusal(path).code == "buffer-missing" and "my crate.bin" in refusal(path).message


def test_only_a_gltfs_default_scene_is_read_and_only_known_extensions(bpy, tmp_path):
    box(bpy, "Cube", (0, 0, 0), (1, 1, 1))
    path = write(bpy, tmp_path / "a.gltf")
    document = json.loads(path.read_text())
    nodes = [{"mesh": 0}, {"mesh": 0, "translation": [0, 9, 0]}]
    scenes = {"nodes": nodes, "scenes": [{"nodes": [0]}, {"nodes": [1]}], "scene": 1}
    path.write_text(json.dumps(document | scenes))
    bodies, codes = opened(path)
    assert spans(bodies["a"], (0, 0, 9), (1, 1, 10)) and codes == ["meshes-left-out"]
    unknown = dict.fromkeys(("extensionsUsed", "extensionsRequired"), ("ACME_mesh",))
    path.write_text(json.dumps(document | unknown))
    assert refusal(path).code == "file-unsupported"


@pytest.mark.parametrize(
    "data",
    [
        OBJ.encode("utf-8-sig"),
        OBJ.encode("utf-16"),
        OBJ.replace("\n", "\r").encode(),
        OBJ.replace(" ", "\t").replace("\n", " \r\n  ").encode(),
        OBJ.replace("f 1 2", "f 1 \\\n2").strip().encode(),
    ],
    ids=["mark", "utf-16", "cr", "tabs", "continued"],
)
def test_an_obj_reads_the_same_however_it_was_saved(bpy, tmp_path, data):
    (path := tmp_path / "a.obj").write_bytes(data)
    bodies, codes = opened(path, up="z")
    assert spans(bodies["a"], (0, 0, 0), (1, 2, 3)) and codes == []


def test_what_blender_would_misread_in_an_obj_is_reported(bpy, tmp_path):
    (path := tmp_path / "a.obj").write_text(OBJ.replace("3.0", "3,5"))
    assert 'line 2, "v 0.0 0.0 3,5"' in refusal(path).message
    path.write_text(OBJ + "f 1 2 99\n")
    assert "faces-dropped" in opened(path)[1]
    path.write_text(OBJ[: OBJ.index("f")])
    assert refusal(path).code == "no-mesh"


def test_a_binary_stl_may_start_like_text_and_be_padded(bpy, tmp_path):
    facets = [
        struct.pack("<12fH", 0, 0, 0, *CORNERS[a], *CORNERS[b], *CORNERS[c], 0)
        for p, q, r, s in QUADS
        for a, b, c in ((p, q, r), (p, r, s))
    ]
    data = b"solid part".ljust(80) + struct.pack("<I", 12) + b"".join(facets) + b"\r\n"
    (path := tmp_path / "a.stl").write_bytes(data)
    assert spans(opened(path)[0]["a"], (0, 0, 0), (1, 2, 3))


def test_each_file_of_the_corpus_is_one_prop(bpy, shared):
    from rigidkit.addon.files import read_file

    paths = sorted((shared / "corpus/props").glob("*/*"))
    assert paths
    for path in paths:
        roots = [item.name for item in read_file(path).objects if item.game.role]
        assert roots == [path.stem]
