"""The scene library against the reference's scenes, and the game level."""

import importlib.util
from collections import Counter

import numpy as np
import pytest

from grading import Recording, grade
from rigidkit.engine import Box, Hull, Sphere
from scenes import SCENES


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
    assert list(SCENES) == [*reference.SCENES, "level"]


@pytest.mark.parametrize("name", [name for name in SCENES if name != "level"])
def test_a_scene_agrees_with_the_reference(reference, name):
    ours, theirs = SCENES[name](), reference.SCENES[name]()
    assert (ours.seconds, ours.standing) == (theirs.seconds, theirs.standing)
    joints = zip(ours.joint_ends(), ours.joints, strict=True)
    assert [(*ends, joint.position) for ends, joint in joints] == theirs.joints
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


@pytest.mark.parametrize("name", ["hulls300", "level"])
def test_the_terrains_floor_lies_on_its_triangles(name):
    setup = SCENES[name]()
    mesh = setup.bodies[0].shape
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(mesh.triangles))
    x, y, z = np.einsum("tc,tcx->xt", weights, mesh.points[mesh.triangles])
    np.testing.assert_allclose(setup.floor(x, y), z, atol=1e-5)


def test_the_level_holds_what_its_name_says_and_starts_with_nothing_in_overlap():
    level = SCENES["level"]()
    ground, *others = level.bodies
    kinds = Counter((body.motion, bool(body.name), len(body.colliders) > 1) for body in others)
    assert len(ground.shape.triangles) == 100_000
    assert kinds == {
        ("static", False, False): 5000,
        ("dynamic", False, False): 100,
        ("dynamic", False, True): 100,
        ("dynamic", True, False): 22,
    }
    assert len(level.joints) == 20
    poses = [(*b.position, *b.rotation) for b in level.bodies if b.motion == "dynamic"]
    start = grade(level, Recording.of_dynamic(level, np.array([poses, poses])))
    assert (start.lost, start.peak_overlap, start.joint_gap) == (0, 0, pytest.approx(0))
