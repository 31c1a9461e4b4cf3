"""The stack sample, knocked down, as animation: each reader against our engine on every frame."""

import json
import shutil
from pathlib import Path

import numpy as np
import painting
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from conftest import ROOT
from rigidkit.exporter.targets.godot.naming import node_name

from .readers import godot_project

FORMS, FRAMES, RATE, TOLERANCE = ("nodes", "skin"), 40, 20, 0.001  # a frame is three ticks


@pytest.fixture(scope="module")
def collapse(workshop):
    """The Export of each form; and by each moving body's name, its points and its poses, (F, 7)."""
    from rigidkit.addon.files import read_file
    from rigidkit.addon.read import read
    from rigidkit.exporter.pipeline import prepare

    bpy = workshop.bpy
    read_file(ROOT / "sample_blends" / "stack.blend")
    stage = bpy.context.scene
    stage.render.fps, stage.frame_end = RATE, stage.frame_start + FRAMES - 1
    bpy.data.objects["Ball"].rigid_body.mass = 400
    bpy.data.objects["Ball"].rigidkit.velocity = (-6, 10, 3)
    painting.rigged(location=(0, 9, 0))  # another skeleton, with an animation of its own
    paths = [workshop.folder / f"{form}.blend" for form in FORMS]
    for path in paths:
        bpy.data.collections["Castle"].rigidkit.playback = path.stem.upper()
        bpy.ops.wm.save_as_mainfile(filepath=str(path))

    scene = prepare(read(stage))[0]
    world, poses = scene.world(), []
    for _ in range(FRAMES):
        poses.append(np.hstack(world.poses()))
        world.step(1 / RATE)
    truth = {
        entry.name: (entry.visual.positions.astype(float), own)
        for entry, own in zip(scene.bodies, np.swapaxes(poses, 0, 1), strict=True)
        if entry.body.motion == "dynamic"
    }
    assert sum(np.ptp(own[:, :3], axis=0).max() > 0.5 for _, own in truth.values()) > 10
    return workshop.export(paths, ["gltf", "godot"]), truth


def placed(points, pose):
    return Rotation.from_quat(pose[3:]).apply(points) + pose[:3]


def activate(stage, animation):
    """The importer makes only a file's first animation active, and stashes the others."""
    for data in filter(None, (obj.animation_data for obj in stage.objects)):
        if track := data.nla_tracks.get(animation):
            data.action = track.strips[0].action
            if hasattr(data, "action_slot"):
                data.action_slot = track.strips[0].action_slot


def evaluated_points(bpy, objects):
    clouds = []
    for obj in (each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in objects):
        points, matrix = np.empty((len(obj.data.vertices), 3), "f"), np.array(obj.matrix_world)
        obj.data.vertices.foreach_get("co", points.ravel())
        clouds.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(clouds)


@pytest.mark.parametrize("form", FORMS)
def test_blenders_importer_plays_what_the_engine_simulated(collapse, bpy, form):
    exports, truth = collapse
    stage = bpy.context.scene
    stage.render.fps = RATE
    bpy.ops.import_scene.gltf(filepath=str(exports[form].file("gltf")))
    activate(stage, "Motion")
    skinned = [obj for obj in stage.objects if "Ball" in obj.vertex_groups]
    assert len(skinned) == (form == "skin")
    drawn = skinned or [stage.objects[name] for name in truth]
    assert {"Red", "Blue"} <= {slot.name for obj in drawn for slot in obj.material_slots}
    for frame in range(FRAMES):
        stage.frame_set(frame)
        theirs = evaluated_points(bpy, drawn)
        ours = np.concatenate([placed(points, own[frame]) for points, own in truth.values()])
        for a, b in ((ours, theirs), (theirs, ours)):
            assert cKDTree(a).query(b)[0].max() <= TOLERANCE, frame


def test_both_forms_pass_the_validator(collapse, reader):
    files = [export.file("gltf") for export in collapse[0].values()]
    assert [each.complaints for each in reader("gltf_validator").read(files, 0)] == [[], []]


def test_godot_plays_both_forms_with_no_physics(collapse, reader):
    reader("godot")
    exports, truth = collapse
    project, complaints = godot_project._imported(
        tuple(exports[f].file("godot") for f in FORMS), ()
    )
    assert complaints == []
    scenes = [f"res://{godot_project._folder(n)}/{form}.tscn" for n, form in enumerate(FORMS)]
    job = {"scenes": scenes, "times": [frame / RATE for frame in range(FRAMES)]}
    (project / "job.json").write_text(json.dumps(job), encoding="utf-8")
    script = shutil.copy(Path(godot_project.__file__).with_name("godot_playback.gd"), project)
    log = godot_project._godot(project, "--script", script)
    assert not godot_project.COMPLAINT.findall(log)

    nodes, skin = json.loads((project / "seen.json").read_text("utf-8"))
    assert nodes["counts"]["RigidBody3D"] == skin["counts"]["RigidBody3D"] == 0
    assert nodes["counts"]["MeshInstance3D"] - skin["counts"]["MeshInstance3D"] == len(truth) - 1
    skin["poses"]["bone Prize"] = skin["poses"]["bone Prize_bone"]  # it has a property, so a node
    for seen, prefix, spelt in ((nodes, "", str), (skin, "bone ", node_name)):
        gaps = [
            np.linalg.norm(placed(points, ours) - placed(points, np.array(theirs)), axis=1).max()
            for name, (points, own) in truth.items()
            for ours, theirs in zip(own, seen["poses"][prefix + spelt(name)], strict=True)
        ]
        assert max(gaps) <= TOLERANCE, prefix
