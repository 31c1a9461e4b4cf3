"""Hulls cut to a budget or a slack, against SciPy's Qhull and least squares."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import nnls
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine.hull import convex_hull
from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.convex.hulls import budget_hull, straddling
from rigidkit.exporter.shapes.convex.thickening import envelop

pytestmark = pytest.mark.filterwarnings("error")

seeds = st.integers(0, 2**32 - 1)
BALL = surfaces.sphere(1, 24).points
# Its base is small and has a soft rim, so its corners are never the farthest out.
VASE = surfaces.lathe([(0, 0), (0.3, 0), (0.55, 0.03), (0.9, 0.3), (1, 0.8), (0.6, 2), (0, 2.2)])


def envelope(points, up=(0, 0, 1)):
    return envelop(Surface(points, surfaces.NO_FACES), up)[0]


def farthest(points, corners):
    """The nearest point of a hull is the best mix of its corners whose weights add up to one."""
    mixes = np.vstack([corners.T, np.full(len(corners), 1e4)])
    return max(nnls(mixes, [*point, 1e4], maxiter=1000)[1] for point in points)


def pebble(seed, count=150):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True) * rng.uniform(0.3, 1, 3)


@pytest.mark.parametrize("budget", [6, 12, 32])
def test_exchanges_beat_farthest_first_and_report_their_true_error(budget):
    gains = []
    for seed in range(3):
        points = pebble(seed)
        hull, sink = budget_hull(envelope(points), budget)
        assert len(hull.points) <= budget
        assert sink == pytest.approx(farthest(points, hull.points), rel=1e-3)
        gains.append(sink / farthest(points, points[np.unique(convex_hull(points, budget))]))
    assert max(gains) <= 1.001
    assert np.mean(gains) < 0.95


def test_twelve_corners_of_a_ball_come_near_the_icosahedron():
    _, sink = budget_hull(envelope(BALL), 12)
    assert 1 - 0.7947 - 0.02 < sink < 1.3 * (1 - 0.7947)  # its inner radius


@settings(max_examples=15)
@given(seeds, st.floats(0.03, 0.3))
def test_a_slack_is_kept_with_few_corners(seed, slack):
    points = pebble(seed, 100)
    hull, sink = budget_hull(envelope(points), 100, slack)
    assert farthest(points, hull.points) == pytest.approx(sink, abs=1e-4)
    assert sink <= slack
    # The best N corners of a unit ball leave it 2.4 / N, and farthest first takes twice as many.
    assert len(hull.points) <= 4.8 / slack


def test_points_in_a_flat_face_do_not_count_as_outside():
    lattice = np.stack(np.meshgrid(*[np.linspace(-1, 1, 7)] * 3), axis=-1).reshape(-1, 3)
    points = Rotation.from_rotvec((0.3, 0.5, 1)).apply(lattice)
    hull, sink = budget_hull(envelope(points), 32, slack=0.01)
    assert (len(hull.points), sink) == (8, 0)


@pytest.mark.parametrize(("budget", "slack"), [(10, 0), (16, 0), (32, 0), (32, 0.2)])
def test_a_flat_base_stays_flat_and_in_place(budget, slack):
    vase = envelope(VASE.points)
    hull, _ = budget_hull(vase, budget, slack)
    for points in hull.points, straddling(vase, hull).points:
        assert len(points) <= budget
        assert points[:, 2].min() == pytest.approx(0, abs=1e-7)
        base = ConvexHull(points[points[:, 2] < 1e-7, :2])
        assert base.equations[:, 2].max() < 0  # the vase's axis passes through it


@pytest.mark.parametrize("points", [BALL, surfaces.cylinder(1, 2, 64).points])
def test_straddling_splits_the_error_both_ways(points):
    hull, sink = budget_hull(body := envelope(points), 32)
    moved = straddling(body, hull).points
    assert max(farthest(points, moved), farthest(moved, points)) < 0.62 * sink


@pytest.mark.parametrize("slack", [0, 0.1])
@pytest.mark.parametrize("points", [pebble(0), BALL * (1, 1, 2), surfaces.cylinder(1, 2).points])
def test_a_cut_hull_turns_with_the_mesh(points, slack):
    turn = Rotation.random(random_state=1)
    hull, _ = budget_hull(envelope(points), 24, slack)
    moved = turn.apply(points).astype(np.float32).astype(float)
    other, _ = budget_hull(envelope(moved, turn.apply((0, 0, 1))), 24, slack)
    assert_allclose(turn.apply(hull.points).sum(axis=0), other.points.sum(axis=0), atol=1e-5)


@settings(max_examples=35)
@given(seeds)
def test_any_points_of_any_proportions_get_a_solid_hull_within_the_budget(seed):
    rng = np.random.default_rng(seed)
    scale = 10 ** rng.uniform(-3, 3) * 10 ** (rng.uniform(-8, 0, 3) * rng.integers(0, 2, 3))
    points = rng.integers(-3, 4, (rng.integers(1, 60), 3)) * scale
    turn = Rotation.random(random_state=seed) if rng.random() < 0.5 else None
    body = envelope(surfaces.placed(Surface(points, surfaces.NO_FACES), turn).points)
    budget, slack = int(rng.integers(4, 20)), rng.choice([0, 0.1, 10]) * scale.max()
    hull, _ = budget_hull(body, budget, slack)
    for corners in hull.points, straddling(body, hull).points:
        assert 4 <= len(corners) <= budget
        assert np.linalg.matrix_rank(corners - corners[0]) == 3


@pytest.mark.parametrize("budget", [4, 6, 9, 28])
def test_a_tiny_budget_or_one_of_nearly_all_corners_does_no_worse_than_farthest_first(budget):
    for seed in range(3):
        points = pebble(seed, 30)
        grown = points[np.unique(convex_hull(points, budget))]
        assert budget_hull(envelope(points), budget)[1] <= 1.001 * farthest(points, grown)


@pytest.mark.parametrize(("sides", "budget"), [(24, 16), (32, 16), (32, 32)])
def test_a_drum_does_not_stall_short_of_evenly_spaced_corners(sides, budget):
    points = surfaces.cylinder(1, 2, sides).points
    hull, _ = budget_hull(envelope(points), budget)
    assert farthest(points, hull.points) <= 1.01 * (1 - np.cos(np.pi / (budget / 2)))
