"""Props for Unreal, as ufbx reads them, and as RigidKit reads them back."""

import struct
import zlib

import numpy as np
import pytest
import staging as s

from rigidkit.engine import Box, Capsule, Hull, Sphere
from rigidkit.exporter.targets.ownership import is_output

from .workshop import Workshop


def paint(obj, name, node_type=None, shader_type=None):
    """Gives `obj` a material, and returns the node that feeds its colour."""
    material = s.blender().data.materials.new(name)
    material.use_nodes = True
    obj.data.materials.append(material)
    tree = material.node_tree
    shader = tree.nodes.new(shader_type) if shader_type else tree.nodes["Principled BSDF"]
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs[0])
    shader.inputs[0].default_value = (1, 0.5, 0.25, 1)
    node = node_type and tree.nodes.new(node_type)
    if node:
        tree.links.new(node.outputs["Color"], shader.inputs[0])
    return node


def picture(name, color, path=None):
    image = s.blender().data.images.new(name, 2, 2)
    image.generated_color = color
    if path:
        image.filepath_raw, image.file_format = str(path), "PNG"
        image.save()
    return image


def first_pixel(png):
    start = png.index(b"IDAT")
    (size,) = struct.unpack(">I", png[start - 4 : start])
    return tuple(zlib.decompress(png[start + 4 : start + 4 + size])[1:4])


def build(folder):
    bpy = s.blender()
    crate = s.body(s.cube("Crate", location=(5, 6, 7), scale=(1, 2, 3)), collision_shape="BOX")
    crate.rotation_euler.z = 1
    paint(crate, "Wood")
    crate.data.materials.append(None)
    crate.data.polygons[0].material_index = 1
    ball = s.body(s.sphere("Ball"), collision_shape="SPHERE")
    ball.data.shade_smooth()
    s.body(s.cube("Pill", location=(9, 0, 0), scale=(1, 1, 4)), collision_shape="CAPSULE")
    s.body(s.cube("Drum", location=(0, 9, 0), scale=(2, 2, 1)), collision_shape="CYLINDER")

    images = {
        "Disk": picture("wood.png", (1, 0, 0, 1), folder / "a.png"),
        "Packed": picture("Wood", (0, 1, 0, 1), folder / "b.png"),
        "Generated": picture("Blue", (0, 0, 1, 1)),
        "Missing": picture("Gone", (1, 1, 1, 1), folder / "c.png"),
    }
    images["Packed"].pack()
    for name in ("b.png", "c.png"):
        (folder / name).unlink()
    for name, image in images.items():
        paint(s.sphere(name), name, "ShaderNodeTexImage").image = image
    paint(s.cube("Noisy"), "Marble", "ShaderNodeTexNoise")
    paint(s.cube("Matte"), "Clay", shader_type="ShaderNodeBsdfDiffuse")
    paint(s.sphere("Old"), "Old", "ShaderNodeTexImage", "ShaderNodeBsdfDiffuse").image = images[
        "Generated"
    ]
    lit = s.body(s.cube("Lit", scale=(-1, 1, 1)), collision_shape="BOX")
    for part in (lit, s.cube("Knob", parent=lit, location=(0, 0, 3), scale=(-1, 1, 1))):
        paint(part, "Front"), paint(part, "Back")
        part.data.polygons[0].material_index = part.data.polygons[3].material_index = 1
        part.data.uv_layers.new(name="Tiles")
        for loop, uv in zip(part.data.loops, part.data.uv_layers.new(name="Light").uv, strict=True):
            x, y, z = part.data.vertices[loop.vertex_index].co
            uv.vector = (x if part is not lit else -x, y + 3 * (z + part.location.z))
    s.keyed(s.cube("Bird", scale=(3, 1, 1)), "location", {1: (0, 0, 0), 9: (0, 0, 9)})
    node = paint(s.cube("Boxed", scale=(5, 1, 1)), "Boxed", "ShaderNodeTexImage")
    node.image, tree = images["Generated"], node.id_data
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Object"], node.inputs["Vector"])
    bpy.context.view_layer.update()


@pytest.fixture(scope="module")
def blend(workshop):
    return workshop.author("kit", lambda: build(workshop.folder))


@pytest.fixture(scope="module")
def export(workshop, blend):
    return workshop.export([blend], ["unreal"])["kit"]


@pytest.fixture(scope="module")
def nodes(export, reader):
    files = reader("unreal").dump(sorted(export.file("unreal").iterdir()))
    assert [file["warnings"] for file in files if file["warnings"]] == []
    return {name: node for file in files for name, node in file["nodes"].items()}


def test_a_prop_lies_at_the_origin_in_centimetres(nodes):
    half = 100 * np.max(s.CORNERS) * np.array([1, 2, 3])
    for name in ("Crate", "UBX_Crate_00"):
        assert nodes[name]["matrix"] == pytest.approx(np.eye(4, 3))
        assert np.abs(nodes[name]["points"]) == pytest.approx(np.tile(half, (8, 1)))


def test_hard_edges_and_normals_are_kept(nodes):
    assert sorted(nodes["Crate"]["smooth_edges"]).count(False) >= 12
    assert np.abs(nodes["Crate"]["normals"]).max(axis=1) == pytest.approx(1, abs=1e-4)
    ball = nodes["Ball"]
    assert all(ball["smooth_edges"])  # at its UV seam too
    assert len(ball["points"]) == 482
    assert ball["normals"] == pytest.approx(
        ball["points"][ball["triangles"].ravel()] / 100, abs=0.02
    )
    assert np.ptp(ball["uvs"], axis=0) == pytest.approx([1, 1], abs=1e-5)


def test_a_lightmap_follows_its_corners_through_joining_and_mirroring(nodes):
    lit = nodes["Lit"]
    x, y, z = lit["points"][lit["triangles"].ravel()].T / 100
    assert len(lit["uv_sets"]) == 2
    assert lit["uv_sets"][1] == pytest.approx(np.column_stack([x, y + 3 * z]), abs=1e-5)


def test_faces_keep_their_materials_and_bare_ones_get_a_slot(nodes):
    crate = nodes["Crate"]
    used = [crate["materials"][slot]["name"] for slot in crate["slots"]]
    assert (used.count("Wood"), used.count("Default")) == (10, 2)
    for name, material in (("Crate", "Wood"), ("Matte", "Clay")):
        found = nodes[name]["materials"][0]
        assert (found["name"], found["color"]) == (material, (1, 0.5, 0.25))


@pytest.mark.parametrize(
    ("name", "file", "pixel"),
    [
        ("Disk", "wood.png", (255, 0, 0)),
        ("Packed", "Wood_2.png", (0, 255, 0)),
        ("Generated", "Blue.png", (0, 0, 255)),
        ("Old", "Blue.png", (0, 0, 255)),
    ],
)
def test_textures_are_inside_the_file(nodes, name, file, pixel):
    found, content = nodes[name]["materials"][0]["textures"]["DiffuseColor"]
    assert (found, first_pixel(content)) == (file, pixel)


def test_what_is_lost_is_told(export):
    told = {(each["code"], each["object"]) for each in export.findings}
    assert {pair for pair in told if pair[0] in ("unreal-material", "unreal-texture-missing")} == {
        ("unreal-material", "Noisy"),
        ("unreal-material", "Boxed"),
        ("unreal-texture-missing", "Missing"),
    }
    assert ("unreal-still", "Bird") in told


def test_another_run_gives_the_same_bytes_and_none_names_this_machine(workshop, blend, export):
    again = Workshop(workshop.bpy, workshop.folder / "again").export([blend], ["unreal"])["kit"]
    for path in export.file("unreal").iterdir():
        assert path.read_bytes() == (again.file("unreal") / path.name).read_bytes()
        assert workshop.folder.name.encode() not in path.read_bytes()
        assert is_output(path)


def test_rigidkit_reads_its_own_colliders_back(workshop, export):
    kinds = {"Crate": Box, "Ball": Sphere, "Pill": Capsule, "Drum": Hull}
    back = workshop.export([export.file("unreal") / f"{name}.fbx" for name in kinds], ["binary"])
    before = {entry.name: entry.body.colliders[0].shape for entry in export.scene().bodies}
    for name, kind in kinds.items():
        ((collider,),) = (entry.body.colliders for entry in back[name].scene().bodies)
        assert isinstance(collider.shape, kind)
        if kind is not Hull:
            found, expected = (
                np.hstack([*vars(x).values()]) for x in (collider.shape, before[name])
            )
            assert found == pytest.approx(expected, rel=1e-3)
