"""A sample with more than rigid bodies is baked and cleared, and its export never changes."""

from pathlib import Path

import pytest

from rigidkit.exporter.formats import encode
from rigidkit.exporter.pipeline import prepare

SAMPLES = Path(__file__).parents[2] / "sample_blends"


@pytest.mark.parametrize("name", ["rigging", "smash", "tumble"])
def test_a_baked_sample_exports_as_before(bpy, name):
    from rigidkit.addon.baking.operators import last_outcome
    from rigidkit.addon.read import read

    def export():
        prepared, findings = prepare(read(scene))
        return encode(prepared, ["binary"]), findings

    def blocks():
        kinds = "objects", "meshes", "materials", "actions", "collections"
        return [getattr(bpy.data, kind).keys() for kind in kinds]

    bpy.ops.wm.open_mainfile(filepath=str(SAMPLES / f"{name}.blend"), use_scripts=False)
    scene = bpy.context.scene
    scene.frame_end = scene.frame_start + 30
    before, authored = export(), blocks()
    bpy.ops.rigidkit.bake(tolerance=0.002)
    scene.frame_set(scene.frame_end)
    assert not last_outcome(scene).findings and blocks() != authored
    assert export() == before
    bpy.ops.rigidkit.clear_bake()
    assert blocks() == authored
