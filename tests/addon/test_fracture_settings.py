"""Fracture in Blender: its settings, its panel, the live model, and Playback as glTF."""

import re

import painting as p
import pytest
import staging as s
from live_checks import assert_true_to, catch_up
from recording import draw, select

from rigidkit.exporter.fracture.settings import Slices

pytestmark = pytest.mark.usefixtures("bpy")


def halved(name, into, **attributes):
    crate = s.cube(name, into, **attributes)
    s.assign(crate.rigidkit.fracture, enabled=True, pattern="SLICES", slices=(2, 1, 1))
    crate.rigidkit.fracture.irregularity = 0
    return crate


def test_one_click_makes_the_selection_breakable_and_the_panel_says_what_breaks_it(bpy):
    crate, wall = s.cube("Crate", s.collection("Props")), s.cube("Wall", s.collection("Terrain"))
    crate.rigidkit.actor = False
    assert "Tick it" in draw(crate).text and not crate.rigidkit.is_property_set("fracture")
    select(crate, wall)
    assert bpy.ops.rigidkit.set_breakable() == {"FINISHED"}
    shown = draw(crate)
    assert "2,000 N s" in shown.text and re.search("A fall of 81[56] mm", shown.text)  # 4 m/s
    assert (
        "into 12 pieces" in shown.text and "count" in shown.fields and "slices" not in shown.fields
    )
    s.assign(wall.rigidkit.fracture, use_threshold=True, threshold=50)
    assert "A blow of 5 kg at 10 m/s" in draw(wall).text
    bpy.ops.rigidkit.set_breakable(breakable=False)
    assert s.exported().bodies["Wall"].fracture is None


def test_pieces_are_in_metres_and_the_threshold_in_newton_seconds_under_a_unit_scale(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.1
    crate = halved("Crate", s.collection("Props"))
    s.assign(crate.rigidkit.fracture, use_threshold=True, threshold=0.3)
    select(crate)
    bpy.ops.rigidkit.set_breakable()
    assert s.objects()["Crate"].game.fracture.pattern == Slices((2, 1, 1), 0)
    fracture = s.exported().bodies["Crate"].fracture
    assert (fracture.threshold, fracture.scatter) == (0.3, 1)
    assert fracture.pieces[1].position == pytest.approx((0.025, 0, 0))


def test_the_live_model_follows_the_settings_and_the_inner_material(bpy):
    scene, crate = bpy.context.scene, halved("Crate", s.collection("Props"))
    inner = crate.rigidkit.fracture.inner_material = bpy.data.materials.new("Sap")
    before = catch_up(scene).bodies["Crate"].fracture.pieces[0]
    crate.location.x = 4
    assert catch_up(scene).bodies["Crate"].fracture.pieces[0].visual == before.visual
    inner.name, crate.rigidkit.fracture.slices = "Pith", (3, 1, 1)
    crate.update_tag()
    assert len(catch_up(scene).bodies["Crate"].fracture.pieces) == 3
    inner.diffuse_color, inner.roughness = (1, 0, 0, 1), 0.1
    assert_true_to(catch_up(scene), scene)


@pytest.mark.parametrize("form", ["NODES", "SKIN"])
def test_a_played_break_has_the_real_materials_and_the_wholes_volume(bpy, tmp_path, form):
    s.assign(bpy.context.scene, frame_end=20).rigidkit.playback = form
    s.cube("Floor", s.collection("Terrain"), location=(0, 0, -0.5))
    crate = halved("Crate", s.collection("Props"), location=(0, 0, 2))
    p.textured(crate, p.png(tmp_path / "oak.png"), "Oak")
    crate.rigidkit.fracture.inner_material = bpy.data.materials.new("Sap")
    assert bpy.ops.rigidkit.export(filepath=str(tmp_path / "a.glb"), formats={"GLTF"})
    player = p.Player((tmp_path / "a.glb").read_bytes())
    materials = {each["name"]: each for each in player.json["materials"]}
    assert set(materials) == {"Oak", "Sap"}
    assert "baseColorTexture" in materials["Oak"]["pbrMetallicRoughness"]
    for seconds in (0, 0.75):
        assert p.volume(player.triangles(seconds)) == pytest.approx(1 + 1, rel=1e-3)
