"""Real props are cut, and the sample is run to its end."""

from pathlib import Path

import numpy as np
import pytest
import trimesh

from rigidkit.exporter.fracture.settings import Voronoi
from rigidkit.exporter.fracture.shards import shatter
from rigidkit.exporter.pipeline import prepare
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.source import SourceMesh

SAMPLE = Path(__file__).parents[2] / "sample_blends" / "smash.blend"


def is_closed(mesh):
    """Parts of a prop may share an edge, so it need only be run as often one way as the other."""
    return sorted(mesh.edges.tolist()) == sorted(mesh.edges[:, ::-1].tolist())


def test_the_corpus_props_break_into_closed_pieces(shared):
    watertight = 0
    for path in sorted((shared / "corpus" / "props").glob("k*/*")):
        loaded = trimesh.load(path, force="mesh", process=False, skip_materials=True)
        whole = trimesh.Trimesh(loaded.vertices, loaded.faces)
        normals, slots = whole.face_normals[:, None].repeat(3, 1), np.zeros(len(whole.faces), int)
        mesh = SourceMesh(whole.vertices, whole.faces, normals, slots=slots)
        shards = shatter(mesh, 1, Voronoi(8), Metrics(), up=(0, 1, 0)).shards
        parts = [trimesh.Trimesh(each.mesh.positions, each.mesh.triangles) for each in shards]
        assert len(parts) >= 6, path
        assert all(is_closed(part) and part.volume > 0 for part in parts), path
        if whole.is_watertight:
            watertight += 1
            assert all(part.is_watertight for part in parts), path
            assert sum(part.volume for part in parts) == pytest.approx(whole.volume, rel=1e-4), path
    assert watertight >= 2


def test_in_the_sample_all_that_is_hit_breaks_and_the_debris_sleeps(bpy):
    from rigidkit.addon.read import read

    bpy.ops.wm.open_mainfile(filepath=str(SAMPLE))
    scene, findings = prepare(read(bpy.context.scene))
    assert {finding.severity for finding in findings} <= {"note"}
    world = scene.world()
    world.step(8)
    broken = {event.body.name for event in world.events if event.kind == "fracture"}
    assert broken == {"Wall", "Pane", "Column", "Vase", "Crate"}
    debris = [world[each.name] for each in scene.pieces if world[each.name].in_play]
    assert all(each.asleep and each.position[2] > 0 for each in debris)
