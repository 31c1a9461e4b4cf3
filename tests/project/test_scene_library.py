"""The scene library against the reference's scenes, and Blender's side of the benchmark."""

import importlib.util
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from conftest import ROOT
from grading import Grade
from report import Result, table
from rigidkit.engine import Box, Hull, Sphere
from scenes import SCENES, terrain_floor


@pytest.fixture(scope="module")
def reference(shared):
    spec = importlib.util.spec_from_file_location(
        "blender_baseline", shared / "reference" / "blender_baseline.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def in_reference_terms(shape):
    if isinstance(shape, Box):
        return "box", np.array(shape.size) / 2
    if isinstance(shape, Sphere):
        return "sphere", shape.radius
    if isinstance(shape, Hull):
        return "hull", shape.points
    return "mesh", shape.points[shape.triangles]


def test_the_library_has_the_references_scenes(reference):
    assert list(SCENES) == list(reference.SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_agrees_with_the_reference(reference, name):
    ours, theirs = SCENES[name](), reference.SCENES[name]()
    assert (ours.seconds, ours.standing) == (theirs.seconds, theirs.standing)
    assert [(pivot.first, pivot.second, pivot.point) for pivot in ours.pivots] == theirs.joints
    np.testing.assert_allclose(
        [(*b.position, *b.rotation, b.mass * (b.motion == "dynamic")) for b in ours.bodies],
        [(*b.pos, *b.quat[1:], b.quat[0], b.mass) for b in theirs.bodies],
        atol=1e-12,
    )
    for body, other in zip(ours.bodies, theirs.bodies, strict=True):
        kind, size = in_reference_terms(body.shape)
        expected = other.size[0][np.array(other.size[1])] if kind == "mesh" else other.size
        assert kind == other.shape
        assert np.abs(np.subtract(size, expected)).max() < 1e-6


def test_the_terrains_floor_lies_on_its_triangles():
    mesh = SCENES["hulls300"]().bodies[0].shape
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(mesh.triangles))
    x, y, z = np.einsum("tc,tcx->xt", weights, mesh.points[mesh.triangles])
    np.testing.assert_allclose(terrain_floor(x, y), z, atol=1e-5)


def test_the_table_gives_speed_against_blender_and_says_what_cannot_run():
    grade = Grade(2, 0.0461, 0.003, 0.25, None, None, None)
    results = [
        Result("pile", "blender", 3.0, grade),
        Result("pile", "rigidkit", 1.2, grade),
        Result("chain", "rigidkit", refusal="it has no joints"),
    ]
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in table(results).splitlines()]
    assert rows[3] == ["pile", "rigidkit", "1.200", "2.50x", "2", "46.1", "3.0", "", "", "0.250"]
    assert rows[4][:3] == ["chain", "rigidkit", "cannot run: it has no joints"]
    assert len({len(row) for row in rows}) == 1


def test_blender_is_given_its_own_defaults(bpy):
    from engines import blender

    recording = blender.simulate(replace(SCENES["box1"](), seconds=0.25))
    scene = bpy.context.scene
    world, cube = scene.rigidbody_world, scene.objects["Body 1"].rigid_body
    assert (world.substeps_per_frame, world.solver_iterations, scene.render.fps) == (10, 10, 24)
    assert (cube.friction, cube.linear_damping, cube.angular_damping) == pytest.approx(
        (0.5, 0.04, 0.1)
    )
    assert not cube.use_deactivation
    assert recording.positions[:, 1, 2] == pytest.approx([0.5] * 6, abs=1e-3)


@pytest.mark.blender
def test_the_command_runs_both_engines_and_prints_only_json():
    command = [sys.executable, ROOT / "benchmarks" / "run.py", "tunnel5", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    blender, ours = json.loads(done.stdout)["results"]
    assert (blender["engine"], ours["engine"]) == ("blender", "rigidkit")
    assert ours["speed"] == pytest.approx(blender["cost"] / ours["cost"])
    assert ours["grade"]["lost"] == 0
