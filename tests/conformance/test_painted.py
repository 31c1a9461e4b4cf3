"""The painted .glb beside Blender's stock export and its own playback, and in the validator."""

import numpy as np
import painting as p
import pytest
import staging as s


@pytest.fixture
def opened(bpy, shared):
    from rigidkit.addon.files import read_file

    return lambda name: p.paint(read_file(shared / "corpus" / "modern" / name))


def distance(points, cloud):
    from scipy.spatial import cKDTree

    return cKDTree(cloud.reshape(-1, 3)).query(points.reshape(-1, 3))[0]


def described(player, value):
    """A material with each texture's bytes in place of its index, and with glTF's defaults."""
    if not isinstance(value, dict):
        return value
    if "index" in value:
        return {**value, "index": player.image(value)}
    known = {key: described(player, inner) for key, inner in value.items()}
    if "pbrMetallicRoughness" in value:
        defaults = {"baseColorFactor": [1, 1, 1, 1], "metallicFactor": 1, "roughnessFactor": 1}
        known["pbrMetallicRoughness"] = defaults | known["pbrMetallicRoughness"]
    return known


@pytest.mark.parametrize(
    "name",
    [
        "gltf_io/00_extras.blend",
        "gltf_io/39_parenting_full_hierarchy.blend",
        "armory/navmesh.blend",
    ],
)
def test_the_materials_are_those_of_the_stock_export(bpy, opened, tmp_path, name):
    ours = opened(name)
    bpy.ops.wm.revert_mainfile(use_scripts=False)  # as Blender opens it: we leave it unevaluated
    bpy.context.scene.frame_set(bpy.context.scene.frame_start)
    options = {"use_active_scene": True, "export_animations": False, "export_current_frame": True}
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "stock.glb"), **options)
    stock = p.Player((tmp_path / "stock.glb").read_bytes())
    theirs = {each["name"]: described(stock, each) for each in stock.json["materials"]}
    told = " ".join(finding.message for finding in ours.findings)
    same = [each for each in ours.json["materials"] if f"'{each['name']}' uses" not in told]
    assert same and [described(ours, each) for each in same] == [theirs[m["name"]] for m in same]


def test_a_hierarchy_of_instances_stands_as_in_blender(bpy, opened):
    player = opened("gltf_io/39_parenting_full_hierarchy.blend")
    ours, blenders = player.triangles(), p.blenders_points(bpy.context.scene.frame_start)
    assert max(distance(ours, blenders).max(), distance(blenders, ours).max()) < 1e-4


def test_a_real_character_moves_as_in_blender(bpy, opened):
    player, scene = opened("armory/playground.blend"), bpy.context.scene
    bot = bpy.data.objects["Bot"]
    for frame in (scene.frame_start, 11, 23):
        scene.frame_set(frame)
        posed = bot.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = np.array([posed.matrix_world @ vertex.co for vertex in posed.data.vertices])
        seconds = (frame - scene.frame_start) / scene.render.fps
        gaps = distance(points, player.triangles(seconds))
        assert np.median(gaps) < 1e-4 and gaps.max() < 0.01  # some have more than four bones


def test_all_at_once_passes_the_validator_and_loads_in_godot(workshop, reader, tmp_path):
    def build():
        rig, skin = p.rigged(into=s.collection("Actors"), location=(0, 0, 3), scale=(-2, 2, 2))
        p.stash(rig)
        p.bend(rig, "Bow", "Lower", (0.6, 0, 0.8, 0))
        s.cube("Upper", parent=rig, parent_type="BONE", parent_bone="Upper")
        p.shape_key(skin, "Bulge", 1, (0, 0, 1), {1: 0, 10: 1})
        p.shape_key(skin, "Idle", 1, (0, 0, 0))
        p.textured(skin, p.png(tmp_path / "a.png"))
        tree = p.rigged("Tree", location=(9, 0, 0))[1]
        tree.data.color_attributes.new("Wind", "BYTE_COLOR", "CORNER")
        p.shape_key(s.cube("Flag", location=(0, 9, 0)), "Flap", 0, (1, 0, 0), {1: 0, 10: 1})
        s.keyed(s.cube("Pop", location=(0, -9, 0)), "scale", {1: (0, 0, 0), 10: (1, 2, 3)})

    export = workshop.export([workshop.author("all", build)], ["gltf", "godot"])["all"]
    for name, format in (("gltf_validator", "gltf"), ("godot", "godot")):
        assert reader(name).read([export.file(format)], 0)[0].complaints == []
