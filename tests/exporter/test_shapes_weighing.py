"""The mass of overlapping colliders, against shapes that they add up to."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Collider, Cone, Cylinder, Hull, Sphere
from rigidkit.exporter.shapes.measuring.weighing import union_mass


def box_inertia(*sides):
    squares = np.square(sides)
    return np.diag(squares.sum() - squares) / 12


def slices(turn, *spans):
    """Lengths of a bar that is 1 m by 2 m across."""
    return [
        Collider(Box((end - start, 1, 2)), turn.apply(((start + end) / 2, 0, 0)), turn.as_quat())
        for start, end in spans
    ]


def test_parts_that_only_touch_are_weighed_exactly():
    turn = Rotation.random(random_state=1)
    mass = union_mass(slices(turn, (0, 1), (1, 3)))
    assert mass.volume == pytest.approx(6, rel=1e-12)
    expected = turn.as_matrix() @ box_inertia(3, 1, 2) @ turn.as_matrix().T
    assert mass.inertia == pytest.approx(expected, abs=1e-12)


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1))
def test_overlapping_slices_weigh_as_the_bar(seed):
    rng = np.random.default_rng(seed)
    turn, (a, b, c) = Rotation.random(random_state=rng), np.sort(rng.uniform(0.1, 2.9, 3))
    mass = union_mass(slices(turn, (0, b), (a, c), (b, 3), (a, 3)))
    assert mass.volume == pytest.approx(6, rel=0.01)
    assert mass.center == pytest.approx(turn.apply((1.5, 0, 0)), abs=0.01)
    expected = turn.as_matrix() @ box_inertia(3, 1, 2) @ turn.as_matrix().T
    assert mass.inertia == pytest.approx(expected, abs=0.01)


def test_two_balls_lose_their_lens():
    mass = union_mass([Collider(Sphere(1)), Collider(Sphere(1), (1, 0, 0))])
    assert mass.volume == pytest.approx(8 / 3 * math.pi - 5 / 12 * math.pi, rel=0.005)
    assert mass.center == pytest.approx((0.5, 0, 0), abs=0.005)


def test_a_buried_part_adds_nothing():
    mass = union_mass([Collider(Cone(0.9, 1)), Collider(Box((2, 2, 2))), Collider(Cylinder(1, 1))])
    assert mass.volume == pytest.approx(8)
    assert mass.inertia == pytest.approx(box_inertia(2, 2, 2))


def test_a_flat_hull_keeps_the_weight_of_a_sheet():
    sheet = Collider(Hull([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]))
    assert union_mass([Collider(Box((1, 1, 1))), sheet]).volume == pytest.approx(1.01)
