"""The factory, where the choice of shape is left to it."""

import itertools
import re
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
    World,
)
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, fit
from surfaces import box, convex, cup, cylinder, flipped, grid, joined, placed, table

GOLDEN = (1 + 5**0.5) / 2
D20 = convex([np.roll((0, a, b * GOLDEN), i) for a in (-1, 1) for b in (-1, 1) for i in range(3)])
BEVELLED_DIE = convex(
    [c * np.roll((1, 0.8, 0.8), i) for c in itertools.product((-1, 1), repeat=3) for i in range(3)]
)
RAMP = convex([(x, y, 0) for x in (0, 8) for y in (0, 3)] + [(8, 0, 2), (8, 3, 2)])
TURN = Rotation.from_rotvec((0.4, 1, -0.7))


def automatic(surface, metrics=None, **request):
    return fit(surface, Request(**request), metrics or Metrics())


def shape_of(surface, metrics=None, **request):
    (collider,) = automatic(surface, metrics, **request).colliders
    return collider.shape


def kinds(result):
    return [type(collider.shape) for collider in result.colliders]


def codes(result):
    return [finding.code for finding in result.findings]


def depth_below(result, origin):
    """How far a ray from `origin` gets downward, by the engine; infinite from inside a shape."""
    world = World()
    world.add(Body(result.colliders, motion="static"))
    hit = world.raycast(origin, (0, 0, -1))
    return hit.distance if hit else np.inf


def hills(size, height, cells=12):
    return grid(size, cells, lambda x, y: height * np.sin(x * 9 / size) * np.cos(y * 7 / size))


def holed(surface, triangle):
    return Surface(surface.points, np.delete(surface.triangles, triangle, axis=0))


def without_face(surface, normal):
    heights = surface.points[surface.triangles] @ np.array(normal, float)
    return holed(surface, np.flatnonzero(heights.min(axis=1) > heights.max() - 1e-9))


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0.05, 1, 5]), st.booleans())
def test_a_primitive_is_recognised_at_any_size_and_angle(seed, s, dynamic):
    mesh, expected = [
        (box(1, 1, 1), Box((s, s, s))),
        (surfaces.sphere(0.5), Sphere(s / 2)),
        (cylinder(0.5, 0.866), Cylinder(s / 2, 0.866 * s)),  # its three moments are equal
        (cylinder(0.01, 1), Cylinder(s / 100, s)),  # a capsule would be within tolerance too
        (surfaces.capsule(0.25, 1), Capsule(s / 4, s)),
        (surfaces.cone(0.3, 1), Cone(0.3 * s, s)),
    ][seed % 6]
    result = automatic(placed(mesh, Rotation.random(random_state=seed), scale=s), dynamic=dynamic)
    (collider,) = result.colliders
    assert type(collider.shape) is type(expected)
    assert_allclose(astuple(collider.shape), astuple(expected), rtol=0.005)
    assert not result.findings


def test_the_error_of_a_cylinder_is_the_sagitta_of_its_sides():
    result = automatic(cylinder(0.5, 1, sides=32), dynamic=True)
    assert result.error.worst == pytest.approx(0.5 * (1 - np.cos(np.pi / 32)), rel=0.02)
    assert result.reason == "cylinder, 2.4 mm: medium, convex, dynamic"


def test_a_club_is_a_multi_sphere():
    ends = placed(surfaces.sphere(0.3), offset=(0, 0, 1)), surfaces.sphere(0.1)
    assert type(shape_of(convex(joined(*ends).points), dynamic=True)) is MultiSphere


@pytest.mark.parametrize("dynamic", [True, False])
def test_a_table_is_five_boxes_however_it_is_turned(dynamic):
    for turn in None, TURN:
        result = automatic(placed(table(), turn), dynamic=dynamic)
        sizes = sorted(sorted(collider.shape.size) for collider in result.colliders)
        assert_allclose(sizes[0], (0.04, 0.8, 1.6), atol=0.002)
        assert_allclose(sizes[1:], [(0.06, 0.06, 0.73)] * 4, atol=0.021)  # a leg may enter the top
        motion = "dynamic" if dynamic else "static"
        assert re.fullmatch(rf"5 boxes, [01](\.\d)? mm: medium, concave, {motion}", result.reason)
        assert not result.findings


@pytest.mark.parametrize("turn", [None, TURN])
def test_small_things_get_one_shape_unless_compound_is_chosen(turn):
    toy = placed(table(), turn, scale=0.31)  # 0.496 m long, and more than 0.5 m on a slant
    result = automatic(toy, dynamic=True)
    assert (kinds(result), codes(result)) == ([Hull], ["loose-fit"])
    assert result.reason.endswith("small, concave, dynamic")
    assert kinds(automatic(toy, dynamic=True, shape="compound")) == [Box] * 5
    assert kinds(automatic(toy, Metrics(small=0.49), dynamic=True)) == [Box] * 5


def test_a_budget_that_beats_the_tolerance_is_reported_with_the_error():
    result = automatic(table(), Metrics(max_parts=2), dynamic=True)
    assert len(result.colliders) <= 2 and result.error.bulge > 0.2
    (finding,) = result.findings
    assert (finding.code, finding.severity) == ("budget-reached", "warning")
    assert f"{1000 * result.error.worst:.3g} mm" in finding.message
    assert "max_parts (now 2)" in finding.remedy and "rigidkit.toml" in finding.remedy


@pytest.mark.parametrize(
    ("request_", "is_mesh"),
    [
        ({}, True),
        ({"shape": "mesh"}, True),
        ({"shape": "compound"}, False),
        ({"shape": "mesh", "dynamic": True}, False),
        ({"shape": "mesh", "animated": True}, False),
        ({"animated": True}, False),
        ({"role": "trigger"}, False),
        ({"role": "water"}, False),
    ],
)
def test_only_what_is_static_and_solid_goes_on_to_a_triangle_mesh(request_, is_mesh):
    result = automatic(table(), Metrics(max_parts=3), **request_)
    assert (TriangleMesh in kinds(result)) == is_mesh
    assert ("budget-reached" in codes(result)) != is_mesh


def test_the_tolerance_decides_between_a_box_and_a_hull():
    assert type(shape_of(BEVELLED_DIE, Metrics(tolerance=0.3))) is Box  # corners are 0.23 off
    assert type(shape_of(BEVELLED_DIE, Metrics(tolerance=0.01))) is Hull


@pytest.mark.parametrize("turn", [None, TURN])
@pytest.mark.parametrize(
    ("mesh", "rolls"),
    [
        (cylinder(1, 0.8, sides=6), False),
        (cylinder(0.1, 4, sides=8), False),
        (BEVELLED_DIE, False),
        (D20, False),
        (joined(cup(1, 2), placed(box(0.8, 0.2, 1), offset=(1.4, 0, 1))), False),
        (cylinder(1, 0.1, sides=12), True),
        (surfaces.sphere(1, sides=16), True),
    ],
    ids=["nut", "pencil", "die", "d20", "mug", "coin", "ball"],
)
def test_a_small_thing_rolls_only_if_its_mesh_would(mesh, rolls, turn):
    shape = shape_of(placed(mesh, turn, scale=0.02), Metrics(tolerance=0.05), dynamic=True)
    assert isinstance(shape, Box | Hull) != rolls


def test_a_large_wall_is_a_box_even_if_it_is_built_of_bricks():
    assert automatic(box(8, 0.2, 3)).reason == "box, 0 mm: large, convex, static"
    places = itertools.product(np.arange(-4, 4, 0.4) + 0.2, [0], np.arange(-1.5, 1.5, 0.2) + 0.1)
    bricks = joined(*(placed(box(0.39, 0.2, 0.19), offset=place) for place in places))
    assert shape_of(bricks).size == pytest.approx((7.99, 0.2, 2.99), abs=1e-5)


def test_a_large_convex_mesh_is_a_hull():
    assert shape_of(RAMP) == Hull(RAMP.points)


@pytest.mark.parametrize("rotvec", [(0, 0, 0), (0.2, 0.1, 0.5)])
def test_a_plane_is_a_box_under_its_top(rotvec):
    turn = Rotation.from_rotvec(rotvec)
    (collider,) = automatic(placed(grid(100, 4), turn), Metrics(tolerance=0.01)).colliders
    assert collider.shape.size == pytest.approx((100, 100, 0.05), abs=1e-4)
    assert_allclose(collider.position, turn.apply((0, 0, -0.025)), atol=1e-4)


PIT = surfaces.lathe([(0, -1), (9, -1), (9, 0), (0.1, 0), (0.1, -0.5), (0, -0.5)], 4)
DRAIN = surfaces.lathe([(0.1, -0.02), (9, -0.02), (9, 0), (0.1, 0), (0.1, -0.02)], 4)
HUT = joined(box(3, 3, 3), flipped(box(2.8, 2.8, 2.8)))


@pytest.mark.parametrize(
    ("mesh", "request_", "origin", "depth"),
    [
        (holed(grid(100, 100), 7777), {}, (38.3, -11.3, 1), np.inf),
        (PIT, {}, (0, 0, 1), 1.5),
        (DRAIN, {}, (0, 0, 1), np.inf),
        (flipped(box(3, 3, 2.5)), {}, (0, 0, 0), 1.25),
        (flipped(box(3, 3, 2.5)), {"animated": True}, (0, 0, 0), 1.25),
        (HUT, {}, (0, 0, 0), 1.4),
        (without_face(box(9, 9, 9), (1, 0, 0)), {}, (0, 0, 0), 4.5),
        (without_face(without_face(box(3, 2, 2), (1, 0, 0)), (-1, 0, 0)), {}, (0, 0, 0), 1),
        (cup(0.2, 0.1), {"role": "terrain"}, (0, 0, 1), 0.98),
    ],
    ids=["trap", "pit", "drain", "room", "lift", "hut", "hangar", "tunnel", "terrain"],
)
def test_what_is_walked_on_or_in_stays_open(mesh, request_, origin, depth):
    assert depth_below(automatic(mesh, **request_), origin) == pytest.approx(depth, abs=0.05)


def test_ground_is_simplified_within_the_tolerance():
    result = automatic(hills(50, 1, cells=50))
    assert result.reason.endswith("large, a sheet, static")
    assert 100 < result.triangle_count < 2500 and 0 < result.error.worst <= 0.05
    for x, y in (3, 4), (-17, 9), (20, -21):
        height = np.sin(x * 9 / 50) * np.cos(y * 7 / 50)
        assert depth_below(result, (x, y, 5)) == pytest.approx(5 - height, abs=0.055)


def test_a_chosen_mesh_is_simplified_only_on_request():
    ground = hills(50, 1, cells=30)
    assert automatic(ground, shape="mesh").triangle_count == 1800
    assert automatic(ground, shape="mesh", simplify=True).error.worst > 0
    budget = Metrics(max_triangles=300)
    result = automatic(ground, budget, shape="mesh")
    assert 270 <= result.triangle_count <= 300 and codes(result) == ["budget-reached"]
    assert automatic(ground, budget, shape="mesh", simplify=False).triangle_count == 1800


def test_a_missing_face_of_a_prop_is_closed_but_the_mouth_of_a_vessel_is_not():
    crate = automatic(without_face(box(1, 1, 1), (0, 0, -1)), dynamic=True)
    assert (kinds(crate), codes(crate)) == ([Box], ["opening-closed"])
    for up in (0, 0, 1), (1, 0, 0):  # it stays one when it lies on its side
        tub = automatic(without_face(box(1, 1, 1), (0, 0, 1)), dynamic=True, up=up)
        assert codes(tub) == ["open-vessel"]
        assert depth_below(tub, (0, 0, 1)) == pytest.approx(1.5, abs=0.04)


@pytest.mark.parametrize("role", ["trigger", "water"])
def test_volumes_always_have_an_inside(role):
    assert shape_of(flipped(box(9, 9, 2)), role=role) == Box((9, 9, 2))
    assert type(shape_of(hills(30, 0.2), role=role)) is Hull


def test_a_collectible_is_one_shape_at_any_size():
    assert shape_of(cup(0.5, 1), role="collectible") == Cylinder(0.5, 1)
    assert type(shape_of(table(), role="collectible")) is Hull


def test_an_actor_is_round_and_on_its_feet():
    trunk = placed(cylinder(0.3, 1.8), offset=(0, 0, 0.9))
    figure = joined(trunk, placed(box(1.8, 0.1, 0.1), offset=(0, 0, 1.4)))
    capsule, post = (
        Collider(shape, (0, 0, 0.9)) for shape in (Capsule(0.3, 1.2), Cylinder(0.3, 1.8))
    )
    assert automatic(figure, role="actor").colliders == (capsule,)
    assert automatic(trunk, role="actor").colliders == (post,)
    assert automatic(figure, role="actor", shape="cylinder").colliders == (post,)
    assert shape_of(figure, role="actor", shape="sphere") == Sphere(0.9)
    assert shape_of(surfaces.sphere(0.4), role="actor") == Sphere(0.4)


def test_an_actor_stands_along_the_worlds_up():
    y_up = placed(surfaces.capsule(0.3, 1.2), Rotation.from_euler("x", -90, degrees=True))
    (collider,) = automatic(y_up, role="actor", up=(0, 1, 0)).colliders
    assert astuple(collider.shape) == pytest.approx((0.3, 1.2))
    assert_allclose(Rotation.from_quat(collider.rotation).apply((0, 0, 1)), (0, 1, 0), atol=1e-8)
