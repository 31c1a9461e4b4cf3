"""The draping benchmark's judges and its verdict."""

import numpy as np
import pytest

import surfaces
from drape import Mesh, Run, report, stretches
from piercing import piercing_edges


@pytest.mark.parametrize(("height", "edges"), [(0.51, 0), (0.49, 4)])
def test_a_spike_through_the_middle_of_a_face_is_counted(height, edges):
    spike, face = surfaces.cone(0.1, 1, 4), np.array([(-1, -1, 0), (2, -1, 0), (-1, 2, 0.0)])
    face[:, 2] = height
    assert piercing_edges(face, np.array([(0, 1, 2)]), spike.points, spike.triangles) == edges


def test_stretch_is_that_of_the_sides_of_the_squares():
    square = surfaces.grid(1)
    found = stretches(Mesh(square.points, square.triangles), square.points[None] * (1.1, 1, 1))
    assert sorted(found[0]) == pytest.approx([0, 0, 0.1, 0.1])


@pytest.mark.parametrize(("cost", "verdict"), [(0.19, "5.3x | yes"), (0.21, "4.8x | **no**")])
def test_the_verdict_is_against_five_times_blender(cost, verdict):
    runs = tuple(Run(seconds, 0.1, 0.01, 0, 0, stays=True) for seconds in (1, cost))
    assert f"| ball | {verdict} |" in report({"ball": runs})
