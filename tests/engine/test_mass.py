"""Mass properties, against textbook formulas and numerical integration."""

import itertools
from math import pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine.definitions import Body, Collider
from rigidkit.engine.mass import mass_properties, with_mass_properties
from rigidkit.engine.shapes import (
    Box,
    Capsule,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)

seeds = st.integers(0, 2**32 - 1)
CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FACES = np.array([t for a, b, c, d in QUADS for t in ((a, b, c), (a, c, d))])
BRICK = np.diag([13, 10, 5]) / 12  # a box of 1 x 2 x 3


def of(shape, **placement):
    return mass_properties([Collider(shape, **placement)])


def assert_solid(result, volume, center, inertia, tolerance=1e-9):
    assert result.volume == pytest.approx(volume, rel=tolerance)
    assert_allclose(result.center, center, atol=tolerance)
    assert_allclose(result.inertia, inertia, atol=tolerance)


@pytest.mark.parametrize(
    ("shape", "half_height", "radius_at"),
    [
        (Sphere(0.7), 0.7, lambda z: np.sqrt(0.49 - z**2)),
        (Cylinder(0.3, 2), 1, lambda z: 0.3 + 0 * z),
        (Cone(0.6, 2), 1, lambda z: 0.3 * (1 - z)),
        (Capsule(0.4, 1.2), 1, lambda z: np.sqrt(0.16 - np.maximum(abs(z) - 0.6, 0) ** 2)),
        (Capsule(0.4, 0), 0.4, lambda z: np.sqrt(0.16 - z**2)),
    ],
)
def test_round_shapes_equal_a_stack_of_discs(shape, half_height, radius_at):
    z, step = np.linspace(-half_height, half_height, 20_001, retstep=True)
    z = z[1:] - step / 2
    r = radius_at(z)
    discs = pi * r**2 * step
    center = np.average(z, weights=discs)
    across = np.average(r**2 / 4 + (z - center) ** 2, weights=discs)
    along = np.average(r**2 / 2, weights=discs)
    assert_solid(of(shape), discs.sum(), (0, 0, center), np.diag([across, across, along]), 1e-7)


@pytest.mark.parametrize(
    "shape",
    [
        Box((1, 2, 3)),
        Hull(CUBE * (1, 2, 3)),
        TriangleMesh(CUBE * (1, 2, 3), FACES),
        TriangleMesh(CUBE * (1, 2, 3), FACES[:, ::-1]),
        TriangleMesh((CUBE * (1, 2, 3))[FACES.ravel()], np.arange(36).reshape(12, 3)),
    ],
    ids=["box", "hull", "mesh", "inside out", "unwelded"],
)
def test_a_turned_brick_in_every_form(shape):
    turn = Rotation.from_rotvec((0.3, -1.1, 0.7))
    result = of(shape, position=(4, 5, 6), rotation=tuple(3 * turn.as_quat()))
    assert_solid(result, 6, (4, 5, 6), turn.as_matrix() @ BRICK @ turn.as_matrix().T)


def test_a_pyramid_far_from_the_origin():
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (0, 0, 1)]) + 1e6
    across = 4 / 20 + 3 / 80
    inertia = np.diag([across, across, 4 / 10])
    assert_solid(of(Hull(corners)), 4 / 3, (1e6, 1e6, 1e6 + 0.25), inertia)


def test_a_cavity_is_subtracted():
    hollow = TriangleMesh(np.vstack([CUBE * 2, CUBE]), np.vstack([FACES, FACES[:, ::-1] + 8]))
    assert_solid(of(hollow), 7, (0, 0, 0), np.eye(3) * (8 * 4 / 6 - 1 / 6) / 7)


def test_unequal_parts_add_up_to_their_whole():
    quarter_turn = (0.5**0.5, 0, 0, 0.5**0.5)
    parts = [
        Collider(Box((1, 2, 0.5)), (0, 0, 1.25)),
        Collider(Box((1, 2.5, 2)), (0, 0, -0.25), quarter_turn),
    ]
    assert_solid(mass_properties(parts), 6, (0, 0, 0), BRICK)


@given(seeds)
def test_a_hull_cut_in_tetrahedra_is_the_same_solid(seed):
    points = np.random.default_rng(seed).normal(size=(9, 3)).astype(np.float32)
    qhull = ConvexHull(points)
    apex = qhull.vertices[0]
    parts = [Collider(Hull(points[[apex, *face]])) for face in qhull.simplices if apex not in face]
    whole = of(Hull(points))
    assert whole.volume == pytest.approx(qhull.volume)
    assert_solid(mass_properties(parts), whole.volume, whole.center, whole.inertia)


@pytest.mark.parametrize(
    "shape", [Hull(CUBE * (2, 2, 0)), TriangleMesh(CUBE * (2, 2, 0), FACES[-2:])]
)
def test_what_is_flat_is_a_board(shape):
    across = (4 + 0.02**2) / 12
    assert_solid(of(shape), 4 * 0.02, (0, 0, 0), np.diag([across, across, 8 / 12]))


def test_an_open_box_is_its_five_walls():
    result = of(TriangleMesh(CUBE, FACES[:-2]))
    assert_allclose(result.center, (0, 0, -0.1), atol=1e-12)
    assert result.inertia[2, 2] == pytest.approx((4 / 3 + 1 / 6) / 5, rel=1e-3)


def test_parts_wound_against_each_other_are_not_subtracted():
    points = np.vstack([CUBE * 2, CUBE + np.array([10, 0, 0])])
    result = of(TriangleMesh(points, np.vstack([FACES, FACES[:, ::-1] + 8])))
    assert_allclose(result.center, (2, 0, 0))  # areas of 24 and 6
    assert np.linalg.eigvalsh(result.inertia).min() > 0


@pytest.mark.parametrize("colliders", [[], [Collider(TriangleMesh(np.zeros((3, 3)), [(0, 1, 2)]))]])
def test_nothing_turns_like_a_ball(colliders):
    assert_solid(mass_properties(colliders), 0, (0, 0, 0), np.eye(3) * 0.4 * 0.5**2)


@given(seeds, st.integers(1, 3))
def test_inertia_is_symmetric_and_positive_even_for_needles(seed, count):
    rng = np.random.default_rng(seed)
    parts = [
        Collider(Box(tuple(10 ** rng.uniform(-9, 3, 3))), rotation=tuple(rng.normal(size=4)))
        for _ in range(count)
    ]
    inertia = np.array(with_mass_properties(Body(parts)).inertia)
    assert (inertia == inertia.T).all()
    assert np.linalg.eigvalsh(inertia).min() > 0


def test_a_body_gets_what_it_lacks_and_keeps_what_it_states():
    parts = [Collider(Box((1, 2, 3)), (0, 0, 1.5))]
    body = with_mass_properties(Body(parts, mass=12))
    assert body.center_of_mass == (0, 0, 1.5)
    assert_allclose(body.inertia, BRICK * 12)
    assert with_mass_properties(body) == body

    ballasted = with_mass_properties(Body(parts, mass=12, center_of_mass=(0, 0, 0)))
    assert (ballasted.center_of_mass, ballasted.inertia) == ((0, 0, 0), body.inertia)
    stated = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    assert with_mass_properties(Body(parts, inertia=stated)).inertia == stated
    wall = with_mass_properties(Body(parts, motion="static"))
    assert (wall.center_of_mass, wall.inertia) == ((0, 0, 1.5), None)


def test_two_spheres_of_one_size_are_a_capsule():
    along = Rotation.from_euler("y", 90, degrees=True).as_quat()
    capsule = of(Capsule(0.4, 1.2), position=(0.6, 0, 1), rotation=along)
    pair = MultiSphere([(0, 0, 1), (1.2, 0, 1), (0.1, 0, 1)], [0.4, 0.4, 0.1])
    assert_solid(of(pair), capsule.volume, capsule.center, capsule.inertia, 1e-12)


def test_a_rounded_box_has_steiners_volume():
    volume = 6 + 22 * 0.5 + 6 * pi * 0.5**2 + 4 / 3 * pi * 0.5**3
    assert of(MultiSphere(CUBE * (1, 2, 3), [0.5] * 8)).volume == pytest.approx(volume, rel=1e-3)


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_multi_spheres_equal_the_hull_of_many_points_on_them(count):
    random = np.random.default_rng(count)
    centers, radii = random.normal(size=(count, 3)) / 2, random.uniform(0.2, 0.8, count)
    z = np.linspace(-1, 1, 40_001)[1::2]
    angle, ring = np.arange(len(z)) * pi * (3 - 5**0.5), np.sqrt(1 - z * z)
    directions = np.column_stack([ring * np.cos(angle), ring * np.sin(angle), z])
    outer = (directions @ centers.T + radii).argmax(axis=1)
    points = centers[outer] + directions * radii[outer, None]
    middle, hull = points.mean(axis=0), ConvexHull(points)
    corners = points[hull.simplices] - middle
    shares, sums = abs(np.linalg.det(corners)) / 6 / hull.volume, corners.sum(axis=1)
    center = shares @ sums / 4
    second = np.einsum("t,tvi,tvj->ij", shares, corners, corners) + (shares * sums.T) @ sums
    spread = second / 20 - np.outer(center, center)
    found = of(MultiSphere(centers, radii))
    assert found.volume == pytest.approx(hull.volume, rel=1e-3)
    assert_allclose(found.center, middle + center, atol=3e-4)
    assert_allclose(found.inertia, np.eye(3) * spread.trace() - spread, atol=1e-3 * spread.trace())
