"""Playback in Blender: its settings, its panel, and the .glb by glTF's specification alone."""

import numpy as np
import painting as p
import pytest
import staging as s
from recording import draw, select
from scipy.spatial.transform import Rotation

pytestmark = pytest.mark.usefixtures("bpy")


def exported(folder):
    assert s.blender().ops.rigidkit.export(filepath=str(folder / "a.glb"), formats={"GLTF"})
    return p.Player((folder / "a.glb").read_bytes())


def simulated(scene, seconds):
    """All triangles, (T, 3, 3), where the engine has them."""
    world, found = scene.world(), []
    world.step(seconds)
    for entry in scene.entries:
        position, rotation = world.pose(entry.name)
        points = Rotation.from_quat(rotation).apply(entry.visual.positions.astype(float))
        found.append((points + position)[entry.visual.triangles])
    return np.concatenate(found)


@pytest.mark.parametrize("form", ["NODES", "SKIN"])
def test_mirrored_joined_instanced_and_thrown_pieces_play_as_simulated(bpy, tmp_path, form):
    stage, props = bpy.context.scene, s.collection("Props")
    stage.frame_end, stage.render.fps, stage.rigidkit.playback = 13, 30, form
    odd = s.cube("Odd", props, scale=(-1, 0.5, 2), rotation_euler=(0.3, 0.2, 1))
    odd.rigidkit.angular_velocity = (2, 0, 5)
    p.material(s.cube("Handle", parent=odd, location=(0, 3, 0)), "Brass")
    kit = s.collection("Kit", linked=False)
    s.cube("Brick", kit)
    s.instance("Wall", kit, props, location=(9, 0, 0))
    thrown = s.body(s.cube("Thrown", location=(0, 9, 0)))
    s.keyed(thrown, "location", {1: (0, 9, 0), 7: (2, 9, 0), 13: (2, 9, 9)})
    s.keyed(thrown, "rigid_body.kinematic", {1: True, 5: False})

    player, scene = exported(tmp_path), s.exported().scene
    for frame in range(0, 13, 3):
        played, true = player.triangles(frame / 30), simulated(scene, frame / 30)
        assert p.gap(played, true.reshape(-1, 3)) <= 0.001
        assert p.volume(played) == pytest.approx(p.volume(true), rel=0.01)  # none is inside out
    assert [each["name"] for each in player.json["materials"]] == ["Brass"]
    assert "KHR_physics_rigid_bodies" not in str(player.nodes)
    if form == "SKIN":
        (mesh,), (skin,) = player.json["meshes"], player.json["skins"]
        assert len(mesh["primitives"]) == 2 and len(skin["joints"]) == len(scene.bodies) == 3


def test_a_skin_keeps_properties_and_tells_of_shape_keys(bpy, tmp_path):
    from rigidkit.addon.checking.listing import listing

    s.assign(bpy.context.scene, frame_end=5).rigidkit.playback = "SKIN"
    gem = s.body(s.cube("Gem"))
    gem["value"] = 500
    p.shape_key(gem, "Dent", 1, (0, 0, 1))
    node = exported(tmp_path).node("Gem")
    assert node["extras"]["value"] == 500 and "mesh" not in node
    listed = {finding.code for finding in listing(bpy.context.scene).rows}
    assert {"playback-stiffened", "playback-unfinished"} <= listed


def test_the_settings_are_stored_by_fixed_numbers_and_read_in_metres(bpy, tmp_path):
    stage, group = bpy.context.scene, s.collection("Props")
    s.cube(into=group).rigidkit.playback, group.rigidkit.playback = "PHYSICS", "SKIN"
    stage.unit_settings.scale_length, stage.frame_start, stage.frame_end = 0.01, 11, 40
    s.assign(stage.rigidkit, playback="NODES", playback_tolerance=0.5)
    items = stage.rigidkit.bl_rna.properties["playback"].enum_items
    assert [item.value for item in items] == [0, 1, 2, 3]
    assert items.keys() == ["AUTO", "PHYSICS", "NODES", "SKIN"]
    s.save(tmp_path / "a.blend")
    s.reopen(tmp_path / "a.blend")
    source = s.read()
    (item,), layer = source.objects, source.settings
    assert (item.game.playback, item.collections[0].playback) == ("physics", "skin")
    assert (layer.playback, layer.playback_tolerance, source.frames) == ("nodes", 0.005, 30)


def test_the_panel_sets_a_selection_or_its_collection_and_says_what_follows(bpy):
    props = s.collection("Props")
    first, second = s.cube("A", props), s.cube("B", props, location=(5, 0, 0))
    assert "The game simulates it" in draw(first).text
    with bpy.context.temp_override(collection=props):
        bpy.ops.rigidkit.set_collection_playback(playback="SKIN")
    assert "a bone of one mesh" in draw(first).text
    select(first)
    bpy.ops.rigidkit.set_playback(playback="NODES")
    assert "Their settings differ" in draw(first, second).text
    bpy.ops.rigidkit.set_playback(playback="NODES")
    assert "Nodes" in draw(second, first).pressed
    assert "rigidkit.set_playback" not in draw(s.body(s.cube("Floor"), type="PASSIVE")).operators


def test_a_skin_with_too_many_bones_is_refused_and_writes_nothing(bpy, tmp_path, monkeypatch):
    monkeypatch.setattr("rigidkit.addon.visuals.rubble._MOST_BONES", 2)
    bpy.context.scene.frame_end, bpy.context.scene.rigidkit.playback = 3, "SKIN"
    *_, last = (s.body(s.cube(location=(3 * x, 0, 0))) for x in range(3))
    with pytest.raises(RuntimeError, match="2 pieces at most, not 3"):
        exported(tmp_path)
    assert not list(tmp_path.iterdir())
    last.rigidkit.playback = "NODES"  # the remedy
    assert len(exported(tmp_path).json["skins"][0]["joints"]) == 2
