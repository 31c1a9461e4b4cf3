"""Hulls by gift wrapping, against SciPy's Qhull."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine.facets import area_vectors, is_closed
from rigidkit.exporter.shapes.convex.wrapping import hull_of, wrapped

pytestmark = pytest.mark.filterwarnings("error")


def cloud(rng):
    points = rng.normal(size=(rng.integers(20, 300), 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points *= rng.uniform(0.9, 1, (len(points), 1)) * rng.uniform(0.3, 1, 3)
    return (points + rng.normal(size=3)) * 10 ** rng.uniform(-3, 3)


def volume(hull):
    corners = (hull.points - hull.points[0])[hull.triangles]
    return (corners[:, 0] * area_vectors(corners)).sum() / 3


def test_random_points_get_the_triangles_of_qhull():
    for seed in range(20):
        points = cloud(np.random.default_rng(seed))
        expected = {frozenset(row) for row in ConvexHull(points).simplices}
        triangles = wrapped(points, len(points))
        assert {frozenset(row) for row in triangles} == expected
        assert len(triangles) == len(expected)


@pytest.mark.parametrize("body", [surfaces.cylinder(1, 2, 24), surfaces.sphere(1, 12)])
def test_points_in_faces_and_edges_are_no_corners(body):
    corners = body.points[ConvexHull(body.points).vertices]
    faces = corners[ConvexHull(corners).simplices[::9]]
    points = np.vstack([corners, faces.mean(axis=1), faces[:, :2].mean(axis=1), corners[:3]])
    for turn in Rotation.identity(), *Rotation.random(3, random_state=0):
        hull = hull_of(turn.apply(points).astype(np.float32).astype(float))
        assert len(hull.points) == len(corners)
        assert is_closed(hull.points, hull.triangles)
        assert volume(hull) == pytest.approx(ConvexHull(corners).volume, rel=1e-5)


def test_a_budget_and_a_flat_ring_are_left_to_quickhull():
    points = surfaces.sphere(1, 12).points
    assert len(hull_of(points, 20).points) == 20
    angles = np.arange(40) * np.pi / 20
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    assert wrapped(ring, 40) is None
    assert len(hull_of(ring).triangles) == 2 * 38


@pytest.mark.parametrize("count", [14, 20, 40])
def test_a_budget_of_nearly_all_corners_is_kept(count):
    points = np.random.default_rng(count).normal(size=(count, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for budget in range(count - 3, count + 1):
        assert len(hull_of(points, budget).points) == budget
