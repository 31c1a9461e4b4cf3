"""The JavaScript loader's clips and moving scenery, against the motion that was baked."""

from pathlib import Path

import numpy as np
import pytest

import waving
from native_files import write
from rigidkit.engine import Body, Keyframes, Sphere, WorldSettings
from rigidkit.exporter.scene import Placement, Scene, SceneBody

from .readers.node import run_node

FRAMES = 12


@pytest.mark.parametrize("form", ["json", "binary"])
def test_three_js_draws_the_bake_and_carries_it_along(reader, tmp_path, form):
    item = waving.flag(6, FRAMES)
    clip = waving.played(item)[0].clip
    cart = Body(
        Sphere(1), name="Cart", motion="kinematic", velocity=(2, 0, 0), angular_velocity=(0, 0, 1)
    )
    keys = Keyframes([0, 0.3], [(1, 0, 0), (1, 0, 3)], [(0, 0, 0, 1), (0.6, 0, 0, 0.8)], loop=True)
    flag = Placement(
        "Flag", (1, 0, 0), visual=clip.visual, clip=clip, keyframes=keys, carrier="Cart"
    )
    scene = Scene(WorldSettings(tick_rate=2 * waving.FRAME_RATE), (SceneBody(cart),), (flag,))
    (file,) = write(scene, tmp_path, "flag", [form])

    rapier = reader("rapier")
    script = Path(rapier.__file__).with_name("rapier_clips.mjs")
    world = scene.world()
    for tick, seen in enumerate(run_node(script, {"file": file, "ticks": 3 * FRAMES}), 1):
        world.step(1 / scene.settings.tick_rate)
        positions, normals = clip.sample(world.time)
        assert seen["positions"] == pytest.approx(positions.ravel().tolist(), abs=1e-5)
        assert seen["normals"] == pytest.approx(normals.ravel().tolist(), abs=1e-4)
        position, rotation = world.pose("Flag")
        assert seen["position"] == pytest.approx(position, abs=1e-3)
        assert abs(np.dot(seen["rotation"], rotation)) == pytest.approx(1, abs=1e-6)
        if tick % 2 == 0:
            baked = item.cloth_bake.positions[min(tick // 2, FRAMES - 1)]
            drawn = np.reshape(seen["positions"], (-1, 1, 3))
            assert np.linalg.norm(drawn - baked, axis=2).min(axis=0).max() <= 0.001
    assert tick == 3 * FRAMES
