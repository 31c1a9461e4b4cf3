"""The distance between surfaces, against formulas and dense sampling."""

import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from rigidkit.exporter.shapes import Surface, deviation
from surfaces import NO_FACES, box, grid, placed, sphere

CUBE = box(1, 1, 1)
NOTHING = Surface(np.empty((0, 3)), NO_FACES)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (CUBE, box(2, 2, 2), 3**0.5 / 2),
        (CUBE, placed(grid(1), offset=(0, 0, 0.5)), 1),
        (grid(2, 1), grid(2, 7), 0),
        (CUBE, Surface(CUBE.points, NO_FACES), 0.5**0.5),  # from the middle of a face
        (CUBE, Surface(np.vstack([CUBE.points, (np.nan, 0, 0), (9, 9, 9)]), CUBE.triangles), 0),
        (CUBE, NOTHING, math.inf),
        (NOTHING, NOTHING, 0),
    ],
)
def test_known_distances_both_ways(a, b, expected):
    assert deviation(a, b) == pytest.approx(expected, rel=0.005, abs=1e-9)
    assert deviation(b, a) == pytest.approx(expected, rel=0.005, abs=1e-9)


def test_a_hole_is_found_though_no_vertex_shows_it():
    whole = grid(20, 20)
    holed = Surface(whole.points, np.delete(whole.triangles, 333, axis=0))
    inradius = 1 - 0.5**0.5
    assert deviation(grid(20), holed) == pytest.approx(inradius, rel=0.02)


@settings(max_examples=15)
@given(st.integers(0, 2**32 - 1))
def test_soups_agree_with_dense_samples(seed):
    rng = np.random.default_rng(seed)
    soups = [Surface(rng.random((12, 3)), rng.integers(0, 12, (n, 3))) for n in (3, 11)]
    steps = 60
    weights = np.array([(i, j, steps - i - j) for i in range(61) for j in range(61 - i)]) / steps
    a, b = ((weights @ soup.points[soup.triangles]).reshape(-1, 3) for soup in soups)
    sampled = max(KDTree(a).query(b)[0].max(), KDTree(b).query(a)[0].max())
    assert deviation(*soups) == pytest.approx(sampled, abs=1 / steps)


def test_a_dense_mesh_is_measured_in_bounded_memory():
    dense = sphere(1, sides=320)
    assert len(dense.triangles) > 100_000
    tracemalloc.start()
    result = deviation(dense, box(2, 2, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result == pytest.approx(3**0.5 - 1, rel=1e-3)
    assert peak < 150e6
