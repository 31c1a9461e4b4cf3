"""Meshes, materials and textures in the .glb, against the files and values that went in."""

import numpy as np
import painting as p
import pytest
import staging as s

pytestmark = pytest.mark.usefixtures("bpy")


def base_color(player, name="Cube", part=0):
    return player.material(name, part)["pbrMetallicRoughness"]["baseColorTexture"]


def test_entries_are_the_first_roots_and_look_as_in_blender(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.5
    crate = s.body(s.cube("Crate", location=(1, 2, 3), rotation_euler=(1, 2, 3), scale=(-1, 2, 3)))
    s.cube("Lid", parent=crate, location=(0, 0, 1))
    ball = s.body(s.cube("Ball", location=(9, 0, 0)))
    s.modifier(ball, "DECIMATE", "physics", ratio=0.3, show_viewport=False)
    kit = s.collection("Kit", linked=False)
    s.cube("Rock", kit)
    for x in (20, 30):
        s.instance(f"At {x}", kit, location=(x, 0, 0))
    s.add("Spawn")["team"] = 1
    player = p.paint()
    roots = [player.nodes[index] for index in player.json["scenes"][0]["nodes"]]
    assert [node["name"] for node in roots] == [entry.name for entry in player.scene.entries]
    assert not any({"scale", "extras", "children"} & node.keys() for node in roots)
    assert player.node("At 20/Rock")["mesh"] == player.node("At 30/Rock")["mesh"]
    p.assert_plays_as_blender(player, [1])
    assert p.volume(player.triangles()) == pytest.approx((6 + 6 + 1 + 2) / 8, rel=1e-4)
    assert (player.codes(), player.clips) == ([], {})


def test_a_helper_is_not_drawn_and_lights_are_named_as_left_out(bpy):
    s.cube("Wall")
    s.cube("UCX_Wall", scale=(3, 3, 3))
    s.add("Sun", bpy.data.lights.new("Sun", "SUN"))
    player = p.paint()
    assert p.volume(player.triangles()) == pytest.approx(1)
    assert player.codes() == [("lights-left-out", None)]


def test_images_arrive_whole_and_once_wherever_they_are_kept(bpy, tmp_path):
    files = [p.png(tmp_path / f"{n}.png", (n, 9, 9)) for n in range(4)]
    contents = [file.read_bytes() for file in files]
    p.textured(s.cube("Far"), files[2], "Paint")
    s.save(tmp_path / "library.blend")
    s.start_over()
    bpy.context.scene.collection.objects.link(s.link(tmp_path / "library.blend", "objects", "Far"))
    paint, _ = p.textured(s.cube("Disk"), files[0], "Paint")  # the linked one's namesake
    s.cube("Wide", scale=(2, 1, 1)).data.materials.append(paint)  # and it has no UV map
    p.textured(s.cube("Packed"), files[1], "Packed")[1].image.pack()
    p.textured(s.cube("Lost"), files[3], "Lost")
    files[1].unlink(), files[3].unlink()
    player = p.paint()
    shown = [player.image(base_color(player, name)) for name in ("Disk", "Packed", "Wide")]
    assert shown == [*contents[:2], contents[0]] and len(player.json["images"]) == 3
    (far := tmp_path / "far.png").write_bytes(player.image(base_color(player, "Far")))
    assert bpy.data.images.load(str(far)).pixels[:3] == pytest.approx(np.divide((2, 9, 9), 255))
    assert (player.attribute("Wide", "TEXCOORD_0") == (0, 1)).all()
    assert player.codes() == [("texture-unreadable", "Lost")]
    assert "3.png" in player.findings[0].message


def test_a_procedural_material_shows_its_viewport_values():
    marble, *_ = p.material(s.cube(), Base_Color="TexNoise", Metallic="TexVoronoi")
    s.assign(marble, diffuse_color=(0.5, 0.25, 0, 1), metallic=0.25)
    marble.node_tree.nodes.new("ShaderNodeTexWave")  # which feeds nothing
    player = p.paint()
    values = player.material("Cube")["pbrMetallicRoughness"]
    assert (values["baseColorFactor"], values["metallicFactor"]) == ([0.5, 0.25, 0, 1], 0.25)
    assert player.codes() == [("material-simplified", "Cube")]
    assert "lacks: Noise Texture, Voronoi Texture." in player.findings[0].message


def test_an_animated_material_is_as_at_the_start_wherever_the_playhead_is(bpy):
    tree = p.material(s.cube())[0].node_tree
    socket = tree.nodes["Principled BSDF"].inputs["Roughness"]
    s.keyed(tree, socket.path_from_id("default_value"), {1: 0.25, 9: 0.75})
    bpy.context.scene.frame_set(9)
    player = p.paint()
    material = player.material("Cube")
    assert (material["name"], material["pbrMetallicRoughness"]["roughnessFactor"]) == (
        "Paint",
        0.25,
    )
    assert (player.codes(), socket.default_value) == ([("animation-left-out", "Cube")], 0.75)


def test_a_material_gets_the_uv_map_and_the_colours_that_it_names(tmp_path):
    cube = s.cube()
    for name, value in (("Light", 0.25), ("Main", 0.125), ("Decal", 0.75)):
        cube.data.uv_layers.new(name=name).uv.foreach_set("vector", [value] * 48)
    cube.data.uv_layers["Main"].active_render = True
    for name, value in (("Wind", 0.25), ("Dirt", 0.5)):
        layer = cube.data.color_attributes.new(name, "FLOAT_COLOR", "POINT")
        layer.data.foreach_set("color", [value, 0, 0, 1] * 8)
    decal, node = p.textured(cube, p.png(tmp_path / "a.png"))
    uv_map = s.assign(decal.node_tree.nodes.new("ShaderNodeUVMap"), uv_map="Decal")
    decal.node_tree.links.new(uv_map.outputs[0], node.inputs[0])
    p.material(cube, "Dirty", Base_Color="VertexColor")[1].layer_name = "Dirt"
    cube.data.polygons[0].material_index = 1
    player = p.paint()
    chosen = f"TEXCOORD_{base_color(player)['texCoord']}"
    assert (player.attribute("Cube", chosen) == (0.75, 0.25)).all()
    assert (player.attribute("Cube", "TEXCOORD_0") == (0.125, 0.875)).all()
    assert (player.attribute("Cube", "COLOR_0") == 1).all()
    assert (player.attribute("Cube", "COLOR_0", 1) == (0.5, 0, 0, 1)).all()
    assert (player.attribute("Cube", "COLOR_1", 1) == (0.25, 0, 0, 1)).all()


def test_each_udim_tile_has_its_own_image(tmp_path):
    files = [p.png(tmp_path / f"skin.{1001 + n}.png", (200 * n, 0, 0)) for n in range(2)]
    cube = s.cube()
    image = p.textured(cube, files[0])[1].image
    image.source = "TILED"
    if len(image.tiles) < 2:
        image.tiles.new(1002)
    cube.data.uv_layers[0].uv.foreach_set("vector", [1.25, 0.5] * 4 + [0.75, 0.5] * 20)
    player = p.paint()
    assert [set(player.attribute("Cube", "TEXCOORD_0", n)[:, 0]) for n in (0, 1)] == [
        {0.75},
        {0.25},
    ]
    assert len({player.image(base_color(player, part=n)) for n in (0, 1)}) == 2


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.fbx", "a.obj"])
def test_a_mesh_file_keeps_its_textures(bpy, tmp_path, name):
    from rigidkit.addon.files import read_file

    file = p.png(tmp_path / "my paint.png")
    p.textured(s.cube(), file)
    path = tmp_path / name
    if name == "a.obj":
        bpy.ops.wm.obj_export(filepath=str(path), path_mode="RELATIVE")
    elif name == "a.fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), path_mode="STRIP")
    else:
        form = "GLB" if name == "a.glb" else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=str(path), export_format=form)
    player = p.paint(read_file(path))
    assert player.image(base_color(player, "a")) == file.read_bytes()
    assert player.codes() == []
    assert np.ptp(player.triangles(), axis=(0, 1)) == pytest.approx(1, abs=1e-5)


def test_a_textured_gltf_still_gives_its_factors_as_plain_values(bpy, tmp_path):
    import json

    from rigidkit.addon.files import read_file

    p.textured(
        s.keyed(s.cube(), "location", {1: (0, 0, 0), 9: (1, 0, 0)}), p.png(tmp_path / "a.png")
    )
    bpy.ops.export_scene.gltf(
        filepath=str(path := tmp_path / "a.gltf"), export_format="GLTF_SEPARATE"
    )
    document = json.loads(path.read_text())
    document["materials"][0]["pbrMetallicRoughness"] |= {
        "baseColorFactor": [0.5, 0.25, 0, 1],
        "metallicFactor": 0.25,
        "roughnessFactor": 0.75,
        "metallicRoughnessTexture": {"index": 0},
    }
    path.write_text(json.dumps(document))
    source = read_file(path)
    (plain,) = s.objects(source)["Cube"].materials
    assert s.codes(source) == [("animation-left-out", None)]
    assert (plain.color, plain.metallic, plain.roughness) == ((0.5, 0.25, 0, 1), 0.25, 0.75)
