"""The factory, where the choice of shape is left to it."""

import itertools
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Box, Capsule, Collider, Cylinder, Hull, Sphere, TriangleMesh
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, fit
from surfaces import box, convex, cup, cylinder, flipped, grid, joined, placed

GOLDEN = (1 + 5**0.5) / 2
D20 = convex([np.roll((0, a, b * GOLDEN), i) for a in (-1, 1) for b in (-1, 1) for i in range(3)])
BEVELLED_DIE = convex(
    [c * np.roll((1, 0.8, 0.8), i) for c in itertools.product((-1, 1), repeat=3) for i in range(3)]
)
BEAKER = surfaces.lathe([(0, 0), (0.4, 0), (0.5, 1), (0.45, 1), (0.36, 0.1), (0, 0.1)])
RAMP = convex([(x, y, 0) for x in (0, 8) for y in (0, 3)] + [(8, 0, 2), (8, 3, 2)])


def automatic(surface, metrics=None, **request):
    return fit(surface, Request(**request), metrics or Metrics())


def shape_of(surface, metrics=None, **request):
    (collider,) = automatic(surface, metrics, **request).colliders
    return collider.shape


def hills(size, height):
    return grid(size, 12, lambda x, y: height * np.sin(x * 9 / size) * np.cos(y * 7 / size))


def holed(surface, triangle):
    return Surface(surface.points, np.delete(surface.triangles, triangle, axis=0))


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0.05, 1, 5]), st.booleans())
def test_a_primitive_is_recognised_at_any_size_and_angle(seed, s, dynamic):
    mesh, expected = [
        (box(1, 1, 1), Box((s, s, s))),
        (surfaces.sphere(0.5), Sphere(s / 2)),
        (cylinder(0.5, 0.866), Cylinder(s / 2, 0.866 * s)),  # its three moments are equal
        (cylinder(0.01, 1), Cylinder(s / 100, s)),  # a box would be within tolerance too
        (surfaces.capsule(0.25, 1), Capsule(s / 4, s)),
    ][seed % 5]
    result = automatic(placed(mesh, Rotation.random(random_state=seed), scale=s), dynamic=dynamic)
    shape = result.colliders[0].shape
    assert type(shape) is type(expected)
    assert_allclose(astuple(shape), astuple(expected), rtol=0.005)
    assert not result.findings


@pytest.mark.parametrize(
    ("size", "dynamic", "expected", "reason"),
    [
        (0.5, True, Cylinder, "cylinder: small"),
        (0.6, True, Hull, "hull: medium"),
        (3.9, False, Hull, "hull: medium"),
        (4, False, TriangleMesh, "mesh: large"),
        (4, True, Hull, "hull: large"),
    ],
)
def test_a_concave_mesh_goes_by_its_size(size, dynamic, expected, reason):
    result = automatic(placed(BEAKER, scale=size), dynamic=dynamic)
    assert type(result.colliders[0].shape) is expected
    assert result.reason.startswith(reason)
    covers_the_hollow = expected is not TriangleMesh
    assert ("loose-fit" in [finding.code for finding in result.findings]) == covers_the_hollow


@pytest.mark.parametrize("rotvec", [(0, 0, 0), (0.4, 1, -0.7)])
@pytest.mark.parametrize("size", [1, 6])
def test_a_hull_that_is_a_primitive_becomes_that_primitive(size, rotvec):
    posts = itertools.product((-0.45, 0.45), (-0.45, 0.45), [0])
    crate = joined(box(0.8, 0.8, 0.8), *(placed(box(0.1, 0.1, 1), offset=at) for at in posts))
    for mesh, expected in (crate, Box((size,) * 3)), (cup(0.4, 1), Cylinder(0.4 * size, size)):
        result = automatic(placed(mesh, Rotation.from_rotvec(rotvec), scale=size), dynamic=True)
        shape = result.colliders[0].shape
        assert type(shape) is type(expected)
        assert_allclose(astuple(shape), astuple(expected), rtol=1e-5)
        assert [finding.code for finding in result.findings] == ["loose-fit"]


def test_the_metrics_move_the_classes():
    assert type(shape_of(BEAKER, Metrics(small=2))) is Cylinder
    assert type(shape_of(cup(0.5, 1), Metrics(large=1))) is TriangleMesh
    assert type(shape_of(BEVELLED_DIE, Metrics(tolerance=0.3))) is Box  # corners are 0.23 off
    assert type(shape_of(BEVELLED_DIE, Metrics(tolerance=0.2))) is Hull


@pytest.mark.parametrize("rotvec", [(0, 0, 0), (0.4, 1, -0.7)])
@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (cylinder(1, 0.8, sides=6), Box),
        (cylinder(0.1, 4, sides=8), Box),
        (BEVELLED_DIE, Box),
        (D20, Box),
        (joined(cup(1, 2), placed(box(0.8, 0.2, 1), offset=(1.4, 0, 1))), Box),
        (cylinder(1, 0.1, sides=12), Cylinder),
        (surfaces.sphere(1, sides=16), Sphere),
    ],
    ids=["nut", "pencil", "die", "d20", "mug", "coin", "ball"],
)
def test_a_small_thing_rolls_only_if_its_mesh_would(mesh, expected, rotvec):
    small = placed(mesh, Rotation.from_rotvec(rotvec), scale=0.02)
    assert type(shape_of(small, Metrics(tolerance=0.05), dynamic=True)) is expected


def test_a_large_convex_mesh_is_a_hull_if_the_budget_allows():
    assert shape_of(RAMP) == Hull(RAMP.points)
    egg = placed(surfaces.sphere(3, sides=16), scale=(1, 1.5, 2))
    assert type(shape_of(egg)) is TriangleMesh
    assert type(shape_of(egg, Metrics(max_hull_vertices=200))) is Hull


@pytest.mark.parametrize("rotvec", [(0, 0, 0), (0.2, 0.1, 0.5)])
def test_a_plane_is_a_box_under_its_top(rotvec):
    turn = Rotation.from_rotvec(rotvec)
    (collider,) = automatic(placed(grid(100, 4), turn)).colliders
    assert collider.shape.size == pytest.approx((100, 100, 0.05), abs=1e-4)
    assert_allclose(collider.position, turn.apply((0, 0, -0.025)), atol=1e-4)


@pytest.mark.parametrize(
    ("mesh", "role"),
    [
        (hills(50, 3), None),
        (hills(50, 0.02), None),
        (hills(3, 0.2), None),
        (grid(50, 8, lambda x, y: -(x * x + y * y) / 500), None),
        (holed(grid(100, 100), 7777), None),
        (surfaces.lathe([(0, -1), (9, -1), (9, 0), (0.1, 0), (0.1, -0.5), (0, -0.5)], 4), None),
        (surfaces.lathe([(0.1, -0.02), (9, -0.02), (9, 0), (0.1, 0), (0.1, -0.02)], 4), None),
        (flipped(box(3, 3, 2.5)), None),
        (holed(box(9, 9, 9), 0), None),
        (cup(0.2, 0.1), "terrain"),
    ],
    ids=["hills", "bumps", "tile", "dome", "trap", "pit", "drain", "room", "hangar", "terrain"],
)
def test_what_is_walked_on_or_in_keeps_its_triangles(mesh, role):
    shape = shape_of(mesh, role=role)
    assert_allclose(shape.points[shape.triangles], mesh.points[mesh.triangles], atol=1e-5)


@pytest.mark.parametrize("role", ["trigger", "water"])
def test_volumes_always_have_an_inside(role):
    assert type(shape_of(placed(BEAKER, scale=5), role=role)) is Hull
    assert shape_of(flipped(box(9, 9, 2)), role=role) == Box((9, 9, 2))


def test_an_actor_is_a_capsule_on_its_feet():
    trunk = placed(cylinder(0.3, 1.8), offset=(0, 0, 0.9))
    arms = placed(box(1.8, 0.1, 0.1), offset=(0, 0, 1.4))
    standing = Collider(Capsule(0.3, 1.2), (0, 0, 0.9))
    assert automatic(trunk, role="actor").colliders == (standing,)
    assert automatic(joined(trunk, arms), role="actor").colliders == (standing,)
    assert shape_of(box(2, 1, 0.6), role="actor") == Capsule(0.3, 0)


def test_an_actor_stands_along_the_worlds_up():
    y_up = placed(cylinder(0.3, 1.8), Rotation.from_euler("x", -90, degrees=True))
    (collider,) = automatic(y_up, role="actor", up=(0, 1, 0)).colliders
    assert collider.shape == Capsule(0.3, 1.2)
    assert_allclose(Rotation.from_quat(collider.rotation).apply((0, 0, 1)), (0, 1, 0), atol=1e-8)


def test_a_collectible_is_a_box_or_a_sphere():
    assert shape_of(cylinder(0.5, 0.1), role="collectible") == Box((1, 1, 0.1))
    assert type(shape_of(D20, role="collectible")) is Sphere
    assert type(shape_of(D20, role="collectible", dynamic=True)) is Box


@pytest.mark.parametrize(
    ("request_", "continuous"),
    [
        ({"speed": 19.9}, False),
        ({"speed": 20}, True),
        ({"role": "projectile"}, True),
        ({"shape": "hull", "speed": 50}, True),
    ],
)
def test_what_is_fast_is_continuous(request_, continuous):
    result = automatic(box(1, 1, 1), dynamic=True, **request_)
    assert result.continuous == ("continuous" in result.reason) == continuous
