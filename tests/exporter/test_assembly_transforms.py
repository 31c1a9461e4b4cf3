"""Any matrix becomes a pose, and what is left of it is baked into shapes and visuals."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from hand_built import (
    CUBE,
    box_mesh,
    build,
    collider_points,
    enclosed_volume,
    matrix,
    span,
    thing,
    to_world,
)
from rigidkit.engine import Box
from rigidkit.exporter.assembly import colliders
from rigidkit.exporter.assembly.frames import split
from rigidkit.exporter.rotations import quaternion, rotation_matrix
from rigidkit.exporter.source import RigidBody

HULL, BOX = RigidBody(), RigidBody(shape="box")

places = st.tuples(*[st.floats(-100, 100)] * 3)
turns = st.tuples(*[st.floats(-180, 180) | st.sampled_from([0, 90, 180])] * 3)
sizes = st.tuples(*[st.floats(0.2, 5)] * 3)
scales = st.tuples(*[st.floats(0.2, 5) | st.floats(-5, -0.2)] * 3)
sheared = st.builds(np.matmul, *[st.builds(matrix, places, turns, scales)] * 2)


@given(turns)
def test_quaternions_agree_with_scipy(turn):
    rotation = Rotation.from_euler("xyz", turn, degrees=True)
    assert abs(rotation.as_quat() @ quaternion(rotation.as_matrix())) == pytest.approx(1)
    assert rotation_matrix(rotation.as_quat() * 3) == pytest.approx(rotation.as_matrix())


@given(places, turns, sizes)
def test_a_plain_transform_gives_back_its_rotation_and_scale(at, turn, scale):
    frame = split(matrix(at, turn, scale))
    assert frame.position == pytest.approx(at, rel=1e-6, abs=1e-30)
    expected = Rotation.from_euler("xyz", turn, degrees=True).as_matrix()
    assert frame.axes == pytest.approx(expected, abs=1e-6)
    assert frame.residue == pytest.approx(np.diag(scale), rel=2e-6, abs=0)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, -2, 1), (3, 1, -1), (-1, -1, -1)])
def test_a_mirror_keeps_the_identity_rotation(scale):
    frame = split(matrix(scale=scale))
    assert frame.rotation == (0, 0, 0, 1)
    assert frame.residue.tolist() == np.diag(scale).tolist()


@given(sheared)
def test_shapes_and_visuals_end_where_the_matrix_puts_the_mesh(transform):
    mesh = box_mesh((1, 2, 3), center=(1, 0, 0.5))
    entry = build(thing("A", matrix=transform, mesh=mesh, rigid_body=HULL)).bodies["A"]
    expected = span(mesh.positions @ transform[:3, :3].T + transform[:3, 3])
    visual = entry.visual
    assert span(collider_points(entry.body)) == pytest.approx(expected, abs=1e-3)
    assert span(to_world(entry.body, visual.positions)) == pytest.approx(expected, abs=1e-3)

    volume = 6 * abs(np.linalg.det(transform))
    assert enclosed_volume(visual.positions, visual.triangles) == pytest.approx(volume, rel=1e-3)
    a, b, c = visual.positions.astype(float)[visual.triangles].transpose(1, 0, 2)
    faces = np.cross(b - a, c - a)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    assert visual.normals[visual.triangles[:, 0]] == pytest.approx(faces, abs=1e-3)


def test_float32_noise_does_not_reach_the_scene():
    result = build(thing("A", (0.1, 0.2, 0.3), (10, 20, 30), (0.1, 0.7, 3), rigid_body=BOX))
    assert result["A"].position == (0.1, 0.2, 0.3)
    assert result.shapes("A") == [Box((0.1, 0.7, 3))]


def test_instances_share_one_fit_and_one_visual_wherever_they_stand(monkeypatch):
    fits, real_fit = [], colliders.fit
    monkeypatch.setattr(colliders, "fit", lambda *a, **k: fits.append(a) or real_fit(*a, **k))
    random, objects = np.random.default_rng(1), []
    for i in range(100):
        root = matrix(random.uniform(-900, 900, 3), random.uniform(0, 360, 3), [np.pi / 3] * 3)
        lid = (root @ matrix((0.123, 0, 0.71), (17, 5, 40))).astype(np.float32).astype(float)
        objects.append(thing(f"Crate{i}", matrix=root, inside=["Props"]))
        objects.append(thing(f"Lid{i}", matrix=lid, parent=f"Crate{i}"))
    bodies = build(*objects, auto=True).scene.bodies
    assert len(bodies) == 100
    assert len(fits) == 1
    assert len({id(each.visual) for each in bodies}) == 1


def test_scales_that_truly_differ_are_kept_apart():
    result = build(thing("A", rigid_body=BOX), thing("B", scale=(1.0001, 1, 1), rigid_body=BOX))
    assert result.shapes("A") == [Box((1, 1, 1))]
    assert result.shapes("B")[0].size == pytest.approx((1.0001, 1, 1), rel=1e-6)


@pytest.mark.parametrize("scale", [(1, 1, 0), (0, 1, 0), (0, 0, 0)])
@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "hull", "mesh"])
def test_a_zero_scale_is_reported_and_the_body_kept(scale, shape):
    result = build(thing("A", (1, 2, 3), (0, 0, 30), scale, rigid_body=RigidBody(shape=shape)))
    assert result.finding("zero-scale").object == "A"
    visual = result.bodies["A"].visual
    transform = matrix((1, 2, 3), (0, 0, 30), scale)
    expected = span(CUBE.positions @ transform[:3, :3].T + (1, 2, 3))
    assert span(to_world(result["A"], visual.positions)) == pytest.approx(expected, abs=1e-5)
    assert np.linalg.norm(visual.normals, axis=1) == pytest.approx(1)


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30])
def test_a_broken_matrix_is_reported_and_its_sound_part_kept(bad):
    no_scale, no_x = matrix((1, 2, 3), scale=(2, 2, 2)), matrix((1, 2, 3), scale=(2, 2, 2))
    no_scale[1, 1] = no_x[0, 3] = bad
    result = build(
        thing("A", matrix=no_scale, rigid_body=BOX), thing("B", matrix=no_x, rigid_body=BOX)
    )
    assert [(each.code, each.object) for each in result.findings] == [
        ("broken-transform", "A"),
        ("broken-transform", "B"),
    ]
    assert (result["A"].position, result.shapes("A")) == ((1, 2, 3), [Box((1, 1, 1))])
    assert (result["B"].position, result.shapes("B")) == ((0, 2, 3), [Box((2, 2, 2))])
