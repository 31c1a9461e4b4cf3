"""The rigging sample does what it is there to show."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rigidkit.exporter.pipeline import draft, prepare

SAMPLE = Path(__file__).parents[2] / "sample_blends" / "rigging.blend"


def test_the_rigging_holds_flies_drapes_and_tears(bpy):
    from rigidkit.addon.files import read_file

    scene, findings = prepare(read_file(SAMPLE))
    assert not findings
    assert {entry.name: set(entry.holders.values()) for entry in scene.soft_bodies} == {
        "Banner": {"Pole"},
        "Canvas": {"Frame"},
        "Hoist": {"Crane", "Load"},
        "Sheet": set(),
    }
    world = scene.world()
    world.step(4)
    banner, canvas, hoist, sheet = world.soft_bodies
    assert np.ptp(banner.positions[:, 0]) > 1  # of its 1.8 m
    assert canvas.torn.any() and world["Cannonball"].position[2] == pytest.approx(0.25, abs=0.02)
    span = np.linalg.norm(hoist.positions[-1] - hoist.positions[0])
    assert span == pytest.approx(np.hypot(1.3, 1.84), rel=0.01)
    from_globe = np.linalg.norm(sheet.positions - world["Globe"].position, axis=1)
    assert 0.39 < from_globe.min() < 0.43 and sheet.positions[:, 2].max() > 1.39


def test_its_clips_are_valid_gltf_with_a_tear_in_them(bpy, reader, tmp_path):
    from rigidkit.addon.files import read_file
    from rigidkit.addon.visuals import BlenderPainter

    made = draft(replace(read_file(SAMPLE), frames=30), ["gltf"])
    (path := tmp_path / "rigging.glb").write_bytes(
        made.finish("rigging", BlenderPainter)[0][".glb"]
    )
    assert not reader("gltf_validator").read([path], 0)[0].complaints
    clip = next(entry.clip for entry in made.clipped.scenery if entry.name == "Canvas")
    corners = clip.sample(clip.duration)[0][clip.visual.triangles]
    assert 0 < (np.ptp(corners, axis=1).max(axis=1) < 0.002).sum() < len(corners) / 2
