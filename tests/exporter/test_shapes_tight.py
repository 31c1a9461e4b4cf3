"""Tight primitives, against closed forms and SciPy's optimiser."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize, nnls
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Box, Capsule, Cone, Cylinder, MultiSphere
from rigidkit.exporter.shapes.convex.fitting import tightest
from rigidkit.exporter.shapes.convex.optima import least_ball, linear_optimum
from rigidkit.exporter.shapes.convex.parts import matches, primitive_for
from rigidkit.exporter.shapes.convex.primitives import KINDS
from rigidkit.exporter.shapes.convex.thickening import envelope_of

pytestmark = pytest.mark.filterwarnings("error")

seeds = st.integers(0, 2**32 - 1)
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
BALL = surfaces.sphere(1, 24).points
DIRECTIONS = Rotation.random(2000, random_state=0).apply((0, 0, 1))


def turned(points, seed, offset=(1, -2, 3)):
    moved = Rotation.random(random_state=seed).apply(points) + offset
    return moved.astype(np.float32).astype(float)


def rock(seed, count=30):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(count, 3)) * 10 ** rng.uniform(-0.5, 0.5, 3)


def round_spheres(*spheres):
    """A mesh's vertices round spheres that are given as (x, y, z, radius)."""
    return np.vstack([BALL * radius + center for *center, radius in spheres])


def recognised(points, share=0.02):
    return primitive_for(points, share * np.linalg.norm(envelope_of(points).extents))


@settings(max_examples=30)
@given(seeds)
def test_a_linear_programme_has_highs_optimum(seed):
    rng = np.random.default_rng(seed)
    cost, rows, limits = rng.normal(size=7), rng.normal(size=(90, 7)), rng.uniform(0, 1, 90)
    cost[:4] = 0
    x = linear_optimum(cost, rows, limits, 0.3)
    assert (rows @ x - limits).max() < 1e-8
    assert cost @ x == pytest.approx(linprog(cost, rows, limits, bounds=(-0.3, 0.3)).fun, abs=1e-5)


@given(seeds, st.sampled_from([2, 3]), st.booleans())
def test_the_least_ball_is_centred_among_the_points_that_it_touches(seed, size, on_lattice):
    points = (np.rint(rock(seed)) if on_lattice else rock(seed))[:, :size]
    center, radius = least_ball(points)
    distances = np.linalg.norm(points - center, axis=1)
    touching = points[distances >= radius * (1 - 1e-5)]
    assert distances.max() == pytest.approx(radius)
    assert nnls(np.vstack([touching.T, np.ones(len(touching))]), [*center, 1])[1] < 1e-6


@settings(max_examples=35)
@given(seeds, st.sampled_from(KINDS[:5]), st.sampled_from([12, 16, 32]))
def test_any_primitive_turned_and_scaled_is_recognised_as_itself(seed, kind, sides):
    rng = np.random.default_rng(seed)
    radius = 10 ** rng.uniform(-1.5, 0.7)
    height = radius * 10 ** rng.uniform(-1.3, 2)
    if kind == "box":
        half = np.sort(radius * 10 ** rng.uniform(-1.5, 1, 3))
        mesh = surfaces.box(*2 * half)
    elif kind == "sphere":
        half, mesh = [radius] * 3, surfaces.sphere(radius, sides)
    else:
        half = [radius, radius, height / 2 + (radius if kind == "capsule" else 0)]
        mesh = getattr(surfaces, kind)(radius, height, sides)
    shape = recognised(turned(mesh.points, seed))
    assert shape.kind == kind
    assert_allclose(np.sort(shape.half) if kind == "box" else shape.half, half, rtol=2e-3)
    assert_allclose(shape.center, (1, -2, 3), atol=2e-3 * max(half))


@pytest.mark.parametrize("seed", range(3))
def test_blenders_icosphere_of_80_faces_is_a_sphere(seed):
    edges = [a + b for a, b in itertools.combinations(DIE, 2) if a @ b > 0]
    points = np.vstack([DIE, edges])
    shape = recognised(turned(points / np.linalg.norm(points, axis=1, keepdims=True), seed))
    assert (shape.kind, shape.half[0]) == ("sphere", pytest.approx(1, rel=0.005))


def test_a_tetrahedrons_least_box_is_the_cube_that_touches_no_face():
    tetrahedron = turned(CORNERS[CORNERS.prod(axis=1) > 0], 1)
    assert_allclose(envelope_of(tetrahedron).extents, 2, rtol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_a_wedge_gets_the_box_on_its_legs(seed):
    wedge = CORNERS[CORNERS[:, 0] + CORNERS[:, 2] <= 0] * (2, 0.5, 1.5)
    assert_allclose(envelope_of(turned(wedge, seed)).extents, (4, 3, 1), rtol=1e-5)


@pytest.mark.parametrize(
    ("kind", "points", "half"),
    [
        ("sphere", CORNERS, [3**0.5] * 3),
        ("cylinder", CORNERS * (1, 1, 5), (2**0.5, 2**0.5, 5)),
        ("cylinder", CORNERS * (3, 4, 0.1), (5, 5, 0.1)),
        # The least cone round a cylinder has 3/2 of its radius and three times its height.
        ("cone", surfaces.cylinder(1, 2).points, (1.5, 1.5, 3)),
        # Round a ball it has the root of two times the radius, and is four radii high.
        ("cone", surfaces.sphere(1, 48).points, (2**0.5, 2**0.5, 2)),
    ],
)
def test_known_least_shapes(kind, points, half):
    shape = tightest(kind, envelope_of(turned(points, 2)))
    assert_allclose(shape.half, half, rtol=0.03 if kind == "cone" else 1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_no_search_over_turns_finds_a_smaller_box(seed):
    points = rock(seed)

    def volume(rotvec):
        return np.ptp(points @ Rotation.from_rotvec(rotvec).as_matrix(), axis=0).prod()

    starts = sorted(Rotation.random(300, random_state=0).as_rotvec(), key=volume)[:4]
    least = min(minimize(volume, start, method="Nelder-Mead").fun for start in starts)
    assert envelope_of(points).extents.prod() < 1.01 * least


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(5))
def test_a_fit_holds_the_mesh_and_turns_with_it(kind, seed):
    points = turned(rock(seed), 100, 0)
    turn = Rotation.random(random_state=seed)
    shape = tightest(kind, envelope_of(points))
    other = tightest(kind, envelope_of(turn.apply(points)))
    reach = shape.support(DIRECTIONS)
    assert (reach - (points @ DIRECTIONS.T).max(axis=0)).min() > -1e-4
    assert_allclose(other.support(turn.apply(DIRECTIONS)), reach, atol=0.02 * shape.half.max())


@pytest.mark.parametrize(
    ("kind", "mesh", "shape"),
    [
        ("box", surfaces.cylinder(0.5, 2), Box((1, 1, 2))),
        ("box", surfaces.sphere(0.5), Box((1, 1, 1))),
        ("cylinder", surfaces.cylinder(0.5, 2), Cylinder(0.5, 2)),
        ("capsule", surfaces.capsule(0.25, 1.5), Capsule(0.25, 1.5)),
        ("cone", surfaces.cone(0.5, 1), Cone(0.5, 1)),
    ],
)
def test_an_aligned_fit_wins_a_near_tie(kind, mesh, shape):
    envelope = envelope_of(surfaces.placed(mesh, offset=(0.1, -3, 0.5)).points)
    collider = tightest(kind, envelope).collider(envelope.noise)
    assert (collider.shape, collider.position) == (shape, (0.1, -3, 0.5))
    assert collider.rotation == (0, 0, 0, 1)


def test_a_box_that_is_turned_a_little_is_no_tie():
    points = Rotation.from_euler("z", 0.2, degrees=True).apply(CORNERS)
    assert_allclose(tightest("box", envelope_of(points)).half, 1, rtol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_boxs_error_is_its_farthest_corner_from_the_hull(seed):
    points = rock(seed, 12)
    box = tightest("box", envelope := envelope_of(points))
    mixes = np.vstack([points.T, np.full(len(points), 1e4)])
    corners = box.center + (CORNERS * box.half) @ box.axes
    true = max(nnls(mixes, [*corner, 1e4])[1] for corner in corners)
    assert 0.95 * true < box.error(envelope) < 1.001 * true


@pytest.mark.parametrize(
    "spheres",
    [
        [(0, 0, 0, 1), (0, 0, 3, 0.5)],
        [(0, 0, 0, 1), (0, 0, 1, 0.6)],
        [(0, 0, -2, 0.4), (0, 0, 0, 1), (0, 0, 2, 0.4)],
        [(x, 2 * y, 0, 0.6) for x, y, _ in CORNERS[::2]],
        [(x, 2 * y, 0.7 * z, 0.6) for x, y, z in CORNERS],
    ],
    ids=["tapered capsule", "egg", "spindle", "lozenge", "rounded box"],
)
def test_a_hull_of_spheres_is_recognised(spheres):
    shape = recognised(turned(round_spheres(*spheres), 5), share=0.01)
    collider = shape.collider(1e-6)
    assert isinstance(collider.shape, MultiSphere)
    centers = (
        Rotation.from_quat(collider.rotation).apply(collider.shape.centers) + collider.position
    )
    expected = np.array(spheres)
    nearest = np.linalg.norm(centers[:, None] - turned(expected[:, :3], 5), axis=2).argmin(axis=0)
    assert len(centers) == len(spheres)
    assert_allclose(centers[nearest], turned(expected[:, :3], 5), atol=0.03)
    assert_allclose(np.array(collider.shape.radii)[nearest], expected[:, 3], atol=0.03)


CHAMFERED = np.vstack([CORNERS * np.roll((1, 0.6, 0.6), shift) for shift in range(3)])
GOLDEN = (1 + 5**0.5) / 2
DIE = np.vstack([np.roll(CORNERS[:4] * (0, 1, GOLDEN), shift, axis=1) for shift in range(3)])


@pytest.mark.parametrize(
    "points",
    [
        CORNERS,
        CHAMFERED,
        DIE,
        surfaces.cylinder(1, 0.8, sides=6).points,
        surfaces.cylinder(1, 9, sides=8).points,
        surfaces.cone(1, 2, sides=8).points,
        surfaces.capsule(1, 2, sides=8).points,
        np.vstack([surfaces.cylinder(1, 2).points, [(1.5, 0, -0.5), (1.5, 0, 0.5)]]),
        np.minimum(surfaces.cylinder(1, 3).points, (0.8, 9, 9)),
    ],
    ids=["cube", "chamfered", "die", "nut", "pencil", "pyramid", "gem", "mug", "flatted shaft"],
)
def test_what_would_not_roll_gets_only_a_box_at_any_tolerance(points):
    assert [shape.kind for shape in matches(envelope_of(turned(points, 3)), 100)] == ["box"]


def test_what_can_stand_on_its_end_gets_no_round_end():
    barrel = surfaces.lathe([(0, -1), (0.7, -1), (1, -0.4), (1, 0.4), (0.7, 1), (0, 1)])
    kinds = {shape.kind for shape in matches(envelope_of(turned(barrel.points, 3)), 100)}
    assert kinds == {"box", "cylinder"}


@pytest.mark.parametrize("stretch", [1, 1.4])
def test_a_round_pot_keeps_its_small_foot(stretch):
    angles = np.linspace(0.3, np.pi, 14)  # the foot dips 4.5 %, less than an icosphere's facets
    pot = surfaces.lathe(np.column_stack([np.sin(angles), -np.cos(angles)]), sides=24).points
    kinds = {shape.kind for shape in matches(envelope_of(turned(pot * (1, 1, stretch), 3)), 100)}
    assert kinds <= {"box", "cylinder"}


@settings(max_examples=20)
@given(seeds)
def test_any_points_of_any_proportions_get_sound_fits(seed):
    rng = np.random.default_rng(seed)
    scale = 10 ** rng.uniform(-3, 3) * 10 ** (rng.uniform(-8, 0, 3) * rng.integers(0, 2, 3))
    points = rng.integers(-2, 3, (rng.integers(1, 30), 3)) * scale
    points = turned(points, seed, rng.normal(size=3) * 10 ** rng.uniform(-3, 3))
    envelope = envelope_of(points)
    for kind in KINDS:
        shape = tightest(kind, envelope)
        shape.collider(envelope.noise)  # the engine refuses sizes that are not positive
        short = (points @ DIRECTIONS.T).max(axis=0) - shape.support(DIRECTIONS)
        assert short.max() < 1e-3 * envelope.extents[0] + 10 * envelope.noise
