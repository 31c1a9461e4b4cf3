"""Cloth in the .glb, played by glTF's specification."""

from dataclasses import replace

import draping as d
import numpy as np
import painting as p
import pytest
import staging as s

import waving
from rigidkit.exporter.pipeline import draft
from rigidkit.exporter.targets import morphs, poses
from rigidkit.exporter.targets.unreal.channels import uv_channels

CLOSE = 0.001 + 2e-5  # the default tolerance, and float32's share


def exported(format="gltf"):
    from rigidkit.addon.files import add_cloth
    from rigidkit.addon.visuals import BlenderPainter

    made = draft(add_cloth(s.read(), None, lambda _: None), [format])
    files, findings = made.finish("level", BlenderPainter)
    return p.Player(files[".glb" if format == "gltf" else ".godot.glb"], made.scene, findings)


def assert_shows_all_that_blender_does(player, frames, first=1):
    for frame in range(1, frames + 1):
        blenders = p.blenders_points(frame)
        if frame >= first:
            assert p.gap(player.triangles((frame - first) / 24), blenders) < CLOSE, frame


def test_it_has_its_own_materials_and_uv_maps_and_weights_that_no_reader_clamps(bpy, tmp_path):
    flag = d.simulated(d.sheet("Flag", 10, scale=(-2, 1, 1)))
    flag.data.materials.pop()
    p.textured(flag, p.png(tmp_path / "a.png"))
    for polygon in flag.data.polygons[:5]:
        polygon.material_index = 1
    flag.data.uv_layers.new(name="Light")
    player = exported()
    assert_shows_all_that_blender_does(player, 10)
    texture = player.material("Flag", 1)["pbrMetallicRoughness"]["baseColorTexture"]
    assert player.image(texture) == (tmp_path / "a.png").read_bytes()
    assert set(player.primitives("Flag")[1]) == {"attributes", "indices", "material", "targets"}
    assert "TEXCOORD_1" in player.primitives("Flag")[1]["attributes"]
    weights = player.array(player.clips["Flag"]["samplers"][0]["output"])
    assert (weights.min(), weights.max()) == (0, 1)


def test_unreal_gets_the_further_uv_maps_of_a_simplified_cloth(bpy):
    flag = d.simulated(
        d.sheet("Flag", 3, scale=(-1, 1, 1)), use_max_triangles=True, max_triangles=40
    )
    for name, scale in (("First", 1), ("Light", 0.5)):
        for uv, loop in zip(flag.data.uv_layers.new(name=name).uv, flag.data.loops, strict=True):
            uv.vector = flag.data.vertices[loop.vertex_index].co.xy * scale
    first, light = uv_channels(exported().scene.scenery[0])
    assert len(first) <= 3 * 40 and np.allclose(light, first / 2) and first.max() == 1


def test_the_wearer_skips_the_lead_in_too(bpy):
    d.worn(14, 8, lead_in="FRAMES", lead_in_frames=3)
    assert_shows_all_that_blender_does(exported(), 14, first=4)


def test_the_wearer_of_a_loop_loops_in_whole_cycles(bpy):
    d.worn(21, 6, loop="BEST")
    player = exported()
    assert list(player.clips) == ["All", "Sway", "Cape_loop"]
    assert player.clips["Sway"]["extras"]["rigidkit"]["loop"]
    every, sway, cape = (round(24 * player.length(name)) for name in player.clips)
    assert every == sway >= 20 and sway % cape == cape % 6 == 0
    for frame in range(every + 1):
        together = player.triangles(frame / 24, "All")
        assert np.abs(together - player.triangles(frame % cape / 24)).max() < 1e-5


def test_godot_is_warned_of_a_loop_that_is_shorter_than_the_wearers(bpy):
    d.worn(21, 6, loop="BEST")
    s.keyed(s.cube("Mill"), "location", {1: (9, 0, 0), 21: (9, 1, 0)}).rigidkit.loop = True
    assert ("godot-loop-pauses", None) in exported("godot").codes()


def test_two_cloths_that_disagree_about_their_wearer_are_told(bpy):
    rig = d.worn(8, 4, lead_in="FRAMES", lead_in_frames=3).parent
    d.simulated(d.sheet("Skirt", 8, parent=rig))
    assert ("cloth-out-of-step", "Skirt") in exported().codes()


def test_a_clip_that_would_play_ahead_of_a_collider_is_told(bpy):
    cape = d.worn(6, 4, lead_in="FRAMES", lead_in_frames=2)
    s.modifier(bpy.data.objects["Arm"], "COLLISION")
    assert ("cloth-ahead", "Cape") not in exported().codes()
    s.modifier(s.keyed(s.cube("Ball"), "location", {1: (4, 2, 3), 6: (2, 2, 3)}), "COLLISION")
    assert ("cloth-ahead", "Cape") in exported().codes()
    cape.rigidkit.cloth.lead_in, cape.modifiers[-1].point_cache.frame_start = "NONE", -2
    assert ("cloth-ahead", "Cape") not in exported().codes()


def test_cloth_on_a_body_is_its_child(bpy):
    cart = s.body(s.cube("Cart", rotation_euler=(0, 0.3, 1)), kinematic=True)
    s.keyed(cart, "location", {1: (1, 0, 0), 8: (1, 2, 0)})
    banner = d.simulated(d.sheet("Banner", 8, parent=cart, location=(0, 0, 2)))
    s.keyed(banner, "rotation_euler", {1: (0, 0, 0.2), 8: (0, 0, 0.7)})
    player = exported()
    assert player.nodes.index(player.node("Banner")) in player.node("Cart")["children"]
    assert_shows_all_that_blender_does(player, 8)


def rebuilt(clip):
    """(F, 2, V, 3) twice: positions and normals as a viewer mixes them, and as they should be."""
    chosen = poses.poses_of(clip)
    true = np.array([clip.sample(frame / 24) for frame in range(len(clip.weights))], float)
    return true[0] + np.tensordot(chosen.weights, true[list(chosen.frames)] - true[0], 1), true


@pytest.mark.parametrize("seed", range(4))
def test_a_few_frames_give_all_positions_and_nearly_all_normals(seed):
    clip = waving.played(waving.flag(9, 80, seed=seed, wind=2, tolerance=0.02))[0].clip
    mixed, true = rebuilt(clip)
    assert len(poses.poses_of(clip).frames) < 60
    assert np.abs(mixed[:, 0] - true[:, 0]).max() < 1e-5
    misses = np.linalg.norm(mixed[:, 1] - true[:, 1], axis=2)
    assert np.sqrt((misses**2).mean(axis=1)).max() < np.radians(3.2)


def test_a_still_cloth_needs_no_target():
    still = waving.cloth(waving.flag(4, 1).cloth_bake.positions.repeat(5, axis=0))
    assert poses.poses_of(waving.played(still)[0].clip).frames == ()


def test_the_limit_on_targets_is_told(bpy, monkeypatch):
    from rigidkit.addon.visuals import BlenderPainter

    for module in (poses, morphs):
        monkeypatch.setattr(module, "MOST_TARGETS", 2)
    flag = waving.flag(9, 40, seed=77, wind=3, tolerance=0.2)
    source = replace(s.read(), objects=(replace(flag, material_uids=(0, 0)),))
    findings = draft(source, ["gltf"]).finish("level", BlenderPainter)[1]
    assert {"morphs-many", "morphs-shading"} <= {finding.code for finding in findings}
