"""The samples' and the corpus's cloth, exported whole and held against Blender's own playback."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from conftest import ROOT
from rigidkit.exporter.pipeline import prepare

TOLERANCE = 0.001 + 1e-5  # m, with float32's noise


def exported(path, last=None):
    import bpy

    from rigidkit.addon.files import add_cloth, read_file
    from rigidkit.addon.read import read

    read_file(path)
    bpy.context.scene.frame_end = last or bpy.context.scene.frame_end
    scene, findings = prepare(add_cloth(read(bpy.context.scene), None, lambda share: None))
    return {entry.name: entry for entry in scene.scenery if entry.clip}, findings


def played(entry):
    """(F, V, 3), in the world."""
    clip, turn = entry.clip, Rotation.from_quat(entry.rotation)
    times = np.arange(len(clip.weights)) / clip.frame_rate
    return np.array([turn.apply(clip.sample(time)[0]) + entry.position for time in times])


def blenders(bpy, names, last):
    """For each name, (F, V, 3): the world's vertices at frames 1 to `last`."""
    rows = {name: [] for name in names}
    for frame in range(1, last + 1):
        bpy.context.scene.frame_set(frame)
        for name in names:
            shown = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
            rows[name].append([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
    return {name: np.array(frames) for name, frames in rows.items()}


def gaps(ours, theirs):
    """(F, V), with the vertices matched on the first frame."""
    _, order = KDTree(theirs[0]).query(ours[0])
    return np.linalg.norm(ours - theirs[: len(ours), order], axis=2)


@pytest.mark.parametrize(("name", "parts"), [("Flag", 3), ("Cape", 2)])
def test_a_sample_loops_with_no_warning_and_keeps_its_pins(bpy, name, parts):
    entries, findings = exported(ROOT / "sample_blends" / f"{name.lower()}.blend")
    assert [one for one in findings if one.severity != "note"] == []
    clip, ours = entries[name].clip, played(entries[name])
    assert clip.loop and len(clip.visual.parts) == parts

    steps = np.linalg.norm(np.roll(ours, -1, axis=0) - ours, axis=2).mean(axis=1)
    assert steps.min() > 0.001, "it is lively, and no frame is repeated"
    assert steps[-1] <= 1.5 * np.median(steps)
    theirs = blenders(bpy, [name], clip.start_frame + len(ours))[name][clip.start_frame - 1 :]
    assert gaps(ours, theirs)[: len(ours) // 2].max() <= TOLERANCE, "before the blend"
    pins = [
        vertex.index
        for vertex in bpy.data.objects[name].data.vertices
        if bpy.data.objects[name].vertex_groups["Pins"].index in [g.group for g in vertex.groups]
    ]
    assert gaps(theirs[: len(ours), pins], ours).max() <= TOLERANCE
    if name == "Cape":
        assert entries[name].carrier == "Knight"
        assert len(ours) % 24 == 0 and clip.start_frame % 24 == 1, "in step with the walk"


@pytest.mark.parametrize(
    ("file", "names"), [("constraints", {"Cloth"}), ("softbody", {"Plane.001", "Torus"})]
)
def test_the_corpus_cloth_plays_as_in_blender(bpy, shared, file, names):
    entries, _ = exported(shared / "corpus/modern/armory" / f"physics_{file}.blend", last=40)
    assert set(entries) == names
    bpy.ops.wm.revert_mainfile(use_scripts=False)  # as Blender opens it: we leave it unevaluated
    for name, theirs in blenders(bpy, names, 40).items():
        ours = played(entries[name])
        assert len(ours) == 40 and np.ptp(theirs, axis=0).max() > 0.01
        assert gaps(ours, theirs).max() <= TOLERANCE, name


def test_the_benchmark_runs_small(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the benchmark needs Linux or macOS")
    command = [sys.executable, ROOT / "benchmarks/cloth.py", "--size", "0.05", "-o", "out.json"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=240)
    found = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    native = [one for one in found["exports"] if one["error"] is not None]
    assert [1000 * one["error"] <= one["tolerance"] for one in native] == [True, True]
    assert native[0]["size"] > native[1]["size"] and found["bake"] > 0
