"""Convex hulls, against counting and SciPy's Qhull."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine.hull import convex_hull, hull_faces

seeds = st.integers(0, 2**32 - 1)


def lattice(count):
    return np.array(list(itertools.product(np.linspace(-0.5, 0.5, count), repeat=3)))


def prism(sides, rings=2):
    angles = np.arange(sides) * 2 * np.pi / sides
    rims = [(np.cos(a), np.sin(a), z) for z in np.linspace(-1, 1, rings) for a in angles]
    return np.array([*rims, (0, 0, -1), (0, 0, 1)])


def misplaced(points, seed, distance):
    """Shuffled, turned, moved and rounded to float32."""
    rng = np.random.default_rng(seed)
    turned = Rotation.random(random_state=seed).apply(rng.permutation(points))
    return (turned + rng.uniform(-distance, distance, 3)).astype(np.float32)


def volume(points, triangles):
    points = np.asarray(points, np.float64)
    return np.linalg.det((points - points.mean(axis=0))[triangles]).sum() / 6


def assert_closed(faces):
    edges = Counter((face[i - 1], face[i]) for face in faces for i in range(len(face)))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())
    assert len({a for a, _ in edges}) - len(edges) // 2 + len(faces) == 2


@given(seeds, st.integers(4, 200))
def test_random_clouds_have_qhulls_corners_and_volume(seed, count):
    points = np.random.default_rng(seed).normal(size=(count, 3))
    triangles, expected = convex_hull(points), ConvexHull(points)
    assert_closed(triangles.tolist())
    assert set(triangles.ravel()) == set(expected.vertices)
    assert volume(points, triangles) == pytest.approx(expected.volume)


@given(seeds, st.integers(5, 60))
def test_duplicate_and_coplanar_lattice_points_are_never_corners(seed, count):
    drawn = np.random.default_rng(seed).integers(0, 4, (count, 3))
    points = np.vstack([drawn, np.eye(4, 3)])
    triangles, expected = convex_hull(points), ConvexHull(points)
    assert_closed(triangles.tolist())
    corners = points[np.unique(triangles)].tolist()
    assert sorted(corners) == sorted(points[expected.vertices].tolist())
    faces = hull_faces(points, triangles)
    assert_closed(faces)
    assert len(faces) == len(np.unique(expected.equations.round(9) + 0.0, axis=0))


@given(seeds, st.sampled_from([0, 10, 1000]), st.sampled_from([None, 8, 32]))
def test_a_rounded_subdivided_box_has_eight_corners_and_six_faces(seed, distance, budget):
    points = misplaced(lattice(5) * (1, 2, 3), seed, distance)
    triangles = convex_hull(points, budget)
    assert_closed(triangles.tolist())
    assert (len(np.unique(triangles)), len(triangles)) == (8, 12)
    assert volume(points, triangles) == pytest.approx(6, rel=1e-3)
    assert [len(face) for face in hull_faces(points, triangles)] == [4] * 6


@given(seeds, st.sampled_from([0, 10, 100]))
def test_a_rounded_cylinder_has_two_caps_and_its_sides(seed, distance):
    points = misplaced(prism(32, rings=3), seed, distance)
    faces = hull_faces(points, convex_hull(points))
    assert_closed(faces)
    assert sorted(map(len, faces)) == [4] * 32 + [32] * 2


@given(seeds, st.floats(-9, -2))
def test_nearly_flat_clouds_stay_closed_and_keep_their_outline(seed, exponent):
    cloud = np.random.default_rng(seed).uniform(-1, 1, (40, 3)) * (1, 1, 10**exponent)
    points = Rotation.random(random_state=seed).apply(cloud)
    triangles = convex_hull(points)
    assert_closed(triangles.tolist())
    assert_closed(hull_faces(points, triangles))
    outline = ConvexHull(cloud[np.unique(triangles), :2]).volume
    assert outline == pytest.approx(ConvexHull(cloud[:, :2]).volume, rel=1e-4)


@given(seeds, st.sampled_from([0, 100]))
def test_a_flat_grid_is_a_quad_with_two_sides(seed, distance):
    points = misplaced(lattice(4) * (2, 3, 0), seed, distance)
    triangles = convex_hull(points)
    front, back = hull_faces(points, triangles)
    assert_closed(triangles.tolist())
    assert_closed([front, back])
    assert len(front) == len(back) == 4
    a, b, c = points[triangles].transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(12, rel=1e-3)


@pytest.mark.parametrize("budget", [None, 12])
def test_plain_loops_and_numpy_give_the_same_hull(monkeypatch, budget):
    random = np.random.default_rng(7)
    clouds = [random.normal(size=(60, 3)), *(random.integers(0, 4, (8, 40, 3)) / 10)]
    hulls = []
    for few in (0, 10**9):
        monkeypatch.setattr("rigidkit.engine.quickhull.FEW_HEIGHTS", few)
        monkeypatch.setattr("rigidkit.engine.quickhull.FEW_RIVALS", few)
        monkeypatch.setattr("rigidkit.engine.quickhull.FEW_OWNED", few)
        hulls.append([convex_hull(cloud, budget).tolist() for cloud in clouds])
    assert hulls[0] == hulls[1]


def test_one_triangle_has_two_faces():
    triangles = convex_hull(np.eye(3))
    assert_closed(triangles.tolist())
    assert [sorted(face) for face in hull_faces(np.eye(3), triangles)] == [[0, 1, 2]] * 2


@pytest.mark.parametrize(("scale", "offset"), [(1e-30, 0), (1e30, 0), (1e-3, 1e6)])
def test_size_and_place_do_not_matter(scale, offset):
    points = lattice(3) * scale + offset
    triangles = convex_hull(points)
    assert len(triangles) == 12
    assert volume(points, triangles) / scale**3 == pytest.approx(1)


def test_a_budget_is_spent_evenly():
    points = np.random.default_rng(1).normal(size=(100_000, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    triangles = convex_hull(points, 32)
    assert_closed(triangles.tolist())
    assert len(np.unique(triangles)) == 32
    # The best 32 points reach 0.92 of the radius everywhere, and 32 random ones about 0.7.
    assert -ConvexHull(points[np.unique(triangles)]).equations[:, 3].max() > 0.84


@given(seeds, st.floats(-4, 0))
def test_a_slack_is_a_true_distance_even_off_a_thin_wedge(seed, exponent):
    points = np.random.default_rng(seed).normal(size=(40, 3)) * (1, 1, 10**exponent)
    corners = points[np.unique(convex_hull(points, slack=0.3))]
    mixes = np.vstack([corners.T, np.full(len(corners), 1e3)])
    assert max(nnls(mixes, [*point, 1e3], maxiter=1000)[1] for point in points) <= 0.3001


def test_a_slack_saves_corners():
    points = prism(64) * (1, 1, 0)
    assert len(np.unique(convex_hull(points, slack=1.01 * (1 - np.cos(np.pi / 8))))) == 8


def test_a_flat_hull_keeps_to_its_budget():
    points = prism(64) * (1, 1, 0)
    corners = points[np.unique(convex_hull(points, 8)), :2]
    assert ConvexHull(corners).volume == pytest.approx(2 * np.sqrt(2))  # a regular octagon


@pytest.mark.parametrize(
    ("points", "budget", "message"),
    [
        (np.outer(range(5), (0.1, 0.2, 0.3)), None, "one line"),
        (np.ones((5, 3)), None, "one line"),
        (np.ones((2, 3)), None, "at least 3"),
        (np.full((4, 3), np.nan), None, "finite"),
        (np.ones((4, 2)), None, "shape"),
        (lattice(2), 3, "at least 4"),
    ],
)
def test_what_has_no_hull_is_refused(points, budget, message):
    with pytest.raises(ValueError, match=message):
        convex_hull(points, budget)
