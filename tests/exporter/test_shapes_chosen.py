"""The factory, where the artist chose the type of shape."""

import re
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import nnls
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Hull, Sphere, TriangleMesh
from rigidkit.engine.mass import mass_properties
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, fit
from surfaces import NO_FACES, flipped, joined, placed

seeds = st.integers(0, 2**32 - 1)
CONVEX = ["box", "sphere", "capsule", "cylinder", "cone", "hull"]
CUBE = surfaces.box(1, 1, 1)


def fitted(surface, shape, dynamic=False, **metrics):
    """The one collider, and the findings by their codes."""
    result = fit(surface, Request(shape, dynamic=dynamic), Metrics(**metrics))
    (collider,) = result.colliders
    return collider, {finding.code: finding for finding in result.findings}


def axis_of(collider):
    return Rotation.from_quat(collider.rotation).apply((0, 0, 1))


def corners_of(collider):
    """Those of a hull, or of the box round a primitive."""
    shape = collider.shape
    if isinstance(shape, Hull):
        return shape.points
    size = shape.size if isinstance(shape, Box) else (2 * shape.radius,) * 2 + (shape.height,)
    return Rotation.from_quat(collider.rotation).apply(CUBE.points * size) + collider.position


def millimetres(finding):
    return float(re.search(r"([\d.]+) mm", finding.message)[1])


@pytest.mark.parametrize(
    ("kind", "surface", "shape"),
    [
        ("box", CUBE, Box((1, 1, 1))),
        ("box", surfaces.box(0.1, 0.7, 2.3), Box((0.1, 0.7, 2.3))),
        ("box", surfaces.sphere(0.3), Box((0.6, 0.6, 0.6))),
        ("box", surfaces.cone(1, 1, sides=4), Box((2, 2, 1))),
        ("sphere", surfaces.sphere(0.3), Sphere(0.3)),
        ("sphere", CUBE, Sphere(0.5)),
        ("capsule", surfaces.capsule(0.25, 1.5), Capsule(0.25, 1.5)),
        ("capsule", surfaces.sphere(0.3), Capsule(0.3, 0)),
        ("cylinder", surfaces.cylinder(0.4, 0.1), Cylinder(0.4, 0.1)),
        ("cylinder", surfaces.cylinder(0.4, 2, sides=5), Cylinder(0.4, 2)),
        ("cylinder", surfaces.box(1.02, 1, 1), Cylinder(0.51, 1)),
        ("cone", surfaces.cone(0.05, 1, sides=7), Cone(0.05, 1)),
    ],
)
def test_numbers_are_tidy_wherever_the_origin_is(kind, surface, shape):
    collider, findings = fitted(placed(surface, offset=(0.1, -3, 0.5)), kind)
    assert collider == Collider(shape, (0.1, -3, 0.5))
    assert not findings


@pytest.mark.parametrize("axis", [*np.eye(3), *-np.eye(3)])
def test_round_shapes_follow_the_axis_that_they_were_modelled_on(axis):
    turn = Rotation.align_vectors([axis], [(0, 0, 1)])[0]
    capsule, _ = fitted(placed(surfaces.capsule(0.25, 1.5), turn), "capsule")
    wheel, _ = fitted(placed(surfaces.cylinder(0.5, 0.2), turn), "cylinder")
    cone, _ = fitted(placed(surfaces.cone(0.5, 1), turn), "cone")
    assert (capsule.shape, wheel.shape) == (Capsule(0.25, 1.5), Cylinder(0.5, 0.2))
    assert cone.shape == Cone(0.5, 1)
    assert_allclose([axis_of(capsule), axis_of(wheel)], [abs(axis)] * 2, atol=1e-8)
    assert_allclose(axis_of(cone), axis, atol=1e-8)


@given(seeds)
def test_a_turned_box_is_followed(seed):
    rng = np.random.default_rng(seed)
    turn = Rotation.from_rotvec(rng.normal(size=3) * 10 ** rng.uniform(-2.5, 0.5))
    mesh = placed(surfaces.box(*10 ** rng.uniform(-1.5, 1, 3)), turn, rng.uniform(-5, 5, 3))
    collider, findings = fitted(mesh, "box")
    gaps = np.linalg.norm(corners_of(collider)[:, None] - mesh.points, axis=2)
    assert gaps.min(axis=0).max() < 1e-4
    assert Rotation.from_quat(collider.rotation).magnitude() < np.radians(63)  # the least of 24
    assert not findings


@settings(max_examples=20)
@given(seeds, st.sampled_from(["cylinder", "cone", "capsule"]))
def test_a_turned_round_shape_is_followed(seed, kind):
    turn = Rotation.random(random_state=seed)
    height = np.random.default_rng(seed).uniform(0.8 if kind == "capsule" else 0.1, 3)
    collider, _ = fitted(placed(getattr(surfaces, kind)(0.5, height, 12), turn, (1, 2, 3)), kind)
    assert astuple(collider.shape) == pytest.approx((0.5, height), abs=1e-4)
    assert_allclose(collider.position, (1, 2, 3), atol=1e-4)
    assert abs(axis_of(collider) @ turn.apply((0, 0, 1))) == pytest.approx(1)


def test_a_sheared_box_becomes_its_hull():
    sheared = placed(placed(CUBE, Rotation.from_euler("z", 45, degrees=True)), scale=(2, 1, 1))
    collider, findings = fitted(sheared, "box")
    assert len(collider.shape.points) == 8
    assert ConvexHull(collider.shape.points).volume == pytest.approx(2)
    assert_allclose(np.ptp(collider.shape.points, axis=0), (8**0.5, 2**0.5, 1), rtol=1e-6)
    assert list(findings) == ["sheared-box"]


def test_a_tapered_box_stays_a_box():
    tapered = CUBE.points * np.where(CUBE.points[:, 2:] > 0, (0.8, 0.8, 1), 1)
    assert fitted(Surface(tapered, CUBE.triangles), "box") == (Collider(Box((1, 1, 1))), {})


@pytest.mark.parametrize("kind", ["box", "hull", "cylinder", "cone"])
@pytest.mark.parametrize("rotvec", [(0, 0, 0), (np.pi, 0, 0), (0, np.pi / 2, 0), (0.3, 0.5, 1)])
def test_a_plane_grows_away_from_its_front(kind, rotvec):
    turn = Rotation.from_rotvec(rotvec)
    collider, findings = fitted(placed(surfaces.grid(2, 3), turn), kind, dynamic=True)
    heights = corners_of(collider) @ turn.apply((0, 0, 1))
    assert (heights.min(), heights.max()) == pytest.approx((-0.02, 0), abs=1e-5)
    assert np.linalg.eigvalsh(mass_properties([collider]).inertia).min() > 0.1
    assert list(findings) == ["flat-mesh"]


def test_a_ball_stays_centred_on_a_flat_mesh():
    collider, _ = fitted(surfaces.grid(2), "sphere")
    assert collider == Collider(Sphere(1), (0, 0, -0.01))


def test_a_flat_hull_over_budget_keeps_a_level_top():
    collider, findings = fitted(surfaces.lathe([(1, 0), (0, 0)], sides=64), "hull")
    assert sorted(collider.shape.points[:, 2]) == pytest.approx([-0.01] * 16 + [0] * 16)
    sagitta = 1 - np.cos(np.pi / 16)
    assert millimetres(findings["hull-simplified"]) == pytest.approx(1000 * sagitta, rel=0.01)


@pytest.mark.parametrize(("budget", "severity"), [(4, "warning"), (12, "warning"), (150, "note")])
def test_a_cut_hull_reports_its_true_error(budget, severity):
    ball = surfaces.sphere(0.5, sides=24)
    collider, findings = fitted(ball, "hull", max_hull_vertices=budget)
    assert len(collider.shape.points) == budget
    # The nearest point of a hull is the best mix of its corners whose weights add up to one.
    mixes = np.vstack([collider.shape.points.T, np.full(budget, 1e3)])
    error = max(nnls(mixes, [*point, 1e3])[1] for point in ball.points)
    assert millimetres(findings["hull-simplified"]) == pytest.approx(1000 * error, rel=0.01)
    assert findings["hull-simplified"].severity == severity


def test_a_cube_of_separate_faces_is_welded():
    split = Surface(CUBE.points[CUBE.triangles.ravel()], np.arange(36).reshape(12, 3))
    for kind, codes in ("hull", []), ("mesh", ["mesh-cleaned"]):
        collider, findings = fitted(split, kind)
        assert (len(collider.shape.points), len(collider.shape.triangles)) == (8, 12)
        assert list(findings) == codes
    assert "28 doubled vertices" in findings["mesh-cleaned"].message


def test_degenerate_and_duplicate_triangles_are_removed():
    points = np.vstack([CUBE.points, CUBE.points[:2].mean(axis=0)])
    extra = [(0, 0, 1), (0, 8, 1), CUBE.triangles[3], CUBE.triangles[5, ::-1], CUBE.triangles[3]]
    collider, findings = fitted(Surface(points, np.vstack([CUBE.triangles, extra])), "mesh")
    assert collider.shape == TriangleMesh(CUBE.points, CUBE.triangles)
    assert "2 degenerate triangles removed, 3 duplicate" in findings["mesh-cleaned"].message


def test_loose_vertices_count_only_for_a_chosen_convex_shape():
    mesh = Surface(np.vstack([CUBE.points, (0, 0, 2.5)]), CUBE.triangles)
    assert fitted(mesh, "box") == (Collider(Box((1, 1, 3)), (0, 0, 1)), {})
    collider, findings = fitted(mesh, None)
    assert (collider, list(findings)) == (Collider(Box((1, 1, 1))), ["loose-vertices"])


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e30])
def test_unusable_vertices_are_left_out(bad):
    mesh = joined(Surface(np.array([(bad, 0, 0)] * 3), np.array([(0, 1, 2)])), CUBE)
    collider, findings = fitted(mesh, "mesh")
    assert collider.shape == TriangleMesh(CUBE.points, CUBE.triangles)
    assert "3 vertices" in findings["bad-vertices"].message


def test_a_mesh_without_faces_becomes_a_hull():
    collider, findings = fitted(Surface(CUBE.points, NO_FACES), "mesh")
    assert (collider.shape, list(findings)) == (Hull(CUBE.points), ["no-faces"])


@pytest.mark.parametrize("kind", [*CONVEX, "mesh", None])
@pytest.mark.parametrize("scale", [(2, 0, 0), (0, 0, 0)], ids=["line", "point"])
def test_a_collapsed_mesh_still_gets_a_solid(kind, scale):
    collider, findings = fitted(placed(CUBE, offset=(1, 2, 3), scale=scale), kind)
    solid = mass_properties([collider])
    assert solid.volume > 0
    assert_allclose(solid.center[1:], (2, 3), atol=0.003)
    assert findings["collapsed-mesh"].severity == "warning"


@pytest.mark.parametrize("points", [np.empty((0, 3)), np.full((2, 3), np.nan)])
def test_an_empty_mesh_gets_no_collider(points):
    result = fit(Surface(points, NO_FACES), Request("box"), Metrics())
    assert result.colliders == ()
    assert result.findings[-1].code == "empty-mesh"


def test_a_dynamic_mesh_that_is_convex_needs_no_compound():
    collider, findings = fitted(flipped(CUBE), "mesh", dynamic=True)
    assert (collider.shape, list(findings)) == (Box((1, 1, 1)), ["moving-mesh"])


@settings(max_examples=100)
@example(248, "box")  # a sliver hardly thicker than rounding
@given(seeds, st.sampled_from([*CONVEX, "mesh", None]))
def test_any_soup_of_any_proportions_gives_a_sound_collider_near_it(seed, kind):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 12)
    soup = Surface(rng.integers(-2, 3, (count, 3)) / 4, rng.integers(0, count, (count - 1, 3)))
    scale = 10 ** rng.uniform(-3, 3) * 10 ** (rng.uniform(-8, 0, 3) * rng.integers(0, 2, 3))
    turn = Rotation.random(random_state=seed) if rng.random() < 0.5 else None
    mesh = placed(soup, turn, rng.normal(size=3) * 10 ** rng.uniform(-3, 4), scale)
    result = fit(mesh, Request(kind, dynamic=rng.random() < 0.3), Metrics(max_parts=3))
    assert np.isfinite(result.error.worst) and result.colliders
    solid = mass_properties(result.colliders)
    assert solid.volume > 0
    assert np.linalg.eigvalsh(solid.inertia).min() > 0
    assert np.linalg.norm(solid.center - mesh.points.mean(axis=0)) < 2 * scale.max() + 0.2
