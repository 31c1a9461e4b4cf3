"""A collider's error, against formulas and dense sampling."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from rigidkit.engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)
from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.measuring.measure import bulges, measure
from rigidkit.exporter.shapes.measuring.solid import Solid
from rigidkit.exporter.shapes.request import FitError
from surfaces import (
    NO_FACES,
    box,
    cone,
    convex,
    cup,
    cylinder,
    flipped,
    grid,
    joined,
    lathe,
    placed,
)

SEEDS = st.integers(0, 2**32 - 1)
CUBE = box(1, 1, 1)
SAGITTA = 1 - math.cos(math.pi / 32)
TABLE = [((2, 1, 0.1), (0, 0, 0.75))] + [
    ((0.1, 0.1, 0.7), (x, y, 0.35)) for x in (-0.9, 0.9) for y in (-0.4, 0.4)
]
PEBBLE = MultiSphere(list(itertools.product((-0.5, 0.5), repeat=3)), [0.25] * 8)


def solid(surface, **options):
    return Solid(clean(surface, keep_loose=False)[0], **options)


def error(surface, *shapes, **options):
    colliders = [shape if isinstance(shape, Collider) else Collider(shape) for shape in shapes]
    return measure(solid(surface), colliders, **options)


def boxes_as_mesh(parts):
    return joined(*(placed(box(*size), offset=center) for size, center in parts))


def boxes_as_colliders(parts, turn):
    return [Collider(Box(size), turn.apply(center), turn.as_quat()) for size, center in parts]


KNOWN = [
    (CUBE, Box((1, 1, 1)), 0, 0),
    (CUBE, Hull(CUBE.points), 0, 0),
    (CUBE, Box((2, 2, 2)), 0.75**0.5, 0),
    (CUBE, Box((0.5, 0.5, 1.2)), 0.1, 0.125**0.5),
    (CUBE, Sphere(0.6), 0.1, 0.75**0.5 - 0.6),
    (CUBE, Capsule(0.5, 1), 0.5, 0.5**0.5 - 0.5),
    (CUBE, Cylinder(0.6, 0.8), 0.1, math.hypot(0.5**0.5 - 0.6, 0.1)),
    (CUBE, Cone(1, 1), 0.5, 0.5),
    (box(1.5, 1.5, 1.5), PEBBLE, 0, 0.25 * (3**0.5 - 1)),
    (box(1.2, 1.2, 1.2), PEBBLE, 0.15, 0),
    (box(0.2, 0.2, 1.7), PEBBLE, 0.4 * 2**0.5 + 0.25, 0.1),
    (cylinder(1, 2), Cylinder(1, 2), SAGITTA, 0),
    (cone(1, 2), Cone(1, 2), SAGITTA, 0),
    (grid(2, 3), Box((2, 2, 0.02)), 0.01, 0),
    (grid(2, 3), Hull(grid(1).points), 0, 0.5**0.5),
]


@pytest.mark.parametrize("alone", [True, False], ids=["short cut", "search"])
@pytest.mark.parametrize(("mesh", "shape", "bulge", "sink"), KNOWN)
def test_one_shape_against_its_formula(mesh, shape, bulge, sink, alone):
    turn, offset = Rotation.random(random_state=3), (5, -2, 1)
    collider = Collider(shape, offset, turn.as_quat())
    speck = Collider(Sphere(1e-9), offset)  # with a second part, no short cut applies
    found = error(placed(mesh, turn, offset), *([collider] if alone else [collider, speck]))
    assert (found.bulge, found.sink) == pytest.approx((bulge, sink), rel=0.01, abs=0)


def test_rounding_does_not_hide_that_a_mesh_is_convex_nor_that_it_is_dented():
    turn, offset = Rotation.random(random_state=4), (3, 1, 2)
    assert solid(placed(convex(cylinder(1, 2).points), turn, offset)).convex_planes
    dented = lathe([(0, -1), (1, -1), (1, 1), (0, 0.999)])
    assert solid(placed(dented, turn, offset)).convex_planes is None


def test_a_tapered_capsule_is_measured_on_its_cone():
    shape = MultiSphere([(0, 0, 0), (0, 0, 2)], [1.5, 0.5])  # its side leans by 30 degrees
    point = Surface(np.array([(2.0, 0, 2)]), NO_FACES)
    assert error(point, shape).sink == pytest.approx(3**0.5 + 1 - 1.5)


def test_a_table_of_five_boxes_has_no_error():
    turn = Rotation.random(random_state=5)
    assert error(placed(boxes_as_mesh(TABLE), turn), *boxes_as_colliders(TABLE, turn)) == FitError()


def test_a_missing_leg_is_a_sink_at_its_foot():
    found = error(boxes_as_mesh(TABLE), *boxes_as_colliders(TABLE[:-1], Rotation.identity()))
    assert (found.bulge, found.sink) == pytest.approx((0, 0.7), abs=1e-6)
    assert found.where == pytest.approx((0.9, 0.4, 0), abs=0.051)


def test_a_gap_between_parts_is_found_though_it_holds_no_vertex():
    ends = [Collider(Box((4, 1, 1)), (-3, 0, 0)), Collider(Box((5.6, 1, 1)), (2.2, 0, 0))]
    assert error(box(10, 1, 1), *ends).sink == pytest.approx(0.2, rel=0.01)


def test_seams_do_not_count():
    plates = [Collider(Box((0.5, 1, 1)), (x, 0, 0)) for x in (-0.25, 0.25)]
    # With a triangle missing, nothing is inside; the seam would be 0.5 m off, the gap is less.
    holed = Solid(Surface(CUBE.points, CUBE.triangles[1:]), closes_openings=False)
    assert measure(holed, plates).bulge == pytest.approx(1 - 0.5**0.5, rel=0.01)


def test_a_lid_on_a_cup_bulges_over_its_middle():
    found = error(cup(1, 2), Collider(Cylinder(1, 2), (0, 0, 1)))
    assert found.bulge == pytest.approx(0.9 * (1 - SAGITTA), rel=0.01)
    assert found.where == pytest.approx((0, 0, 2), abs=0.02)


def test_a_missing_bottom_may_be_closed_but_a_mouth_may_not():
    shell = lathe([(1, -1), (1, 1), (0, 1)])
    assert error(shell, Cylinder(1, 2)).bulge == pytest.approx(SAGITTA, rel=0.02)
    bin_ = placed(flipped(shell), scale=(1, 1, -1))
    assert error(bin_, Cylinder(1, 2)).bulge == pytest.approx(1, rel=0.01)


@settings(max_examples=3)
@given(SEEDS)
def test_a_manhole_in_a_large_floor_is_found(seed):
    rng = np.random.default_rng(seed)
    floor, cell = grid(60, 100), 2 * (100 * rng.integers(1, 99) + rng.integers(1, 99))
    holed = Surface(floor.points, np.delete(floor.triangles, [cell, cell + 1], axis=0))
    assert error(holed, Box((60, 60, 0.02))).bulge == pytest.approx(0.3, rel=0.02)
    whole = TriangleMesh(grid(60).points, grid(60).triangles)
    assert error(holed, whole).bulge == pytest.approx(0.3, rel=0.02)
    assert error(grid(60), TriangleMesh(holed.points, holed.triangles)).sink == pytest.approx(
        0.3, rel=0.02
    )


def test_a_shaft_through_a_closed_slab_is_found():
    slab = lathe([(0.3, -0.25), (100, -0.25), (100, 0.25), (0.3, 0.25), (0.3, -0.25)], sides=48)
    lid = Hull(np.vstack([slab.points, (31, 17, 0.2501)]))
    assert error(slab, lid).bulge == pytest.approx(0.3, rel=0.02)


def test_a_triangle_mesh_is_measured_inside_the_solid_too():
    half = TriangleMesh(CUBE.points / 2, CUBE.triangles)
    found = error(CUBE, half)
    assert (found.bulge, found.sink) == pytest.approx((0.25, 0.75**0.5 / 2), rel=0.01)
    assert error(CUBE, TriangleMesh(CUBE.points, CUBE.triangles)) == FitError()


def outside(points, parts):
    """Each point's signed distance from the nearest of the boxes."""
    sizes, centers = np.array(parts).swapaxes(0, 1)
    gaps = np.abs(points[:, None] - centers) - sizes / 2
    return (np.linalg.norm(gaps.clip(0), axis=2) + gaps.max(axis=2).clip(max=0)).min(axis=1)


def dense_skin(parts):
    steps = np.linspace(-0.5, 0.5, 41)
    cube = np.array(list(itertools.product(steps, repeat=3)))
    cube = cube[np.abs(cube).max(axis=1) == 0.5]
    return np.vstack([cube * size + center for size, center in parts])


@settings(max_examples=8)
@given(SEEDS)
def test_random_boxes_agree_with_dense_samples(seed):
    rng = np.random.default_rng(seed)
    turn = Rotation.random(random_state=rng)
    mesh = np.stack([rng.uniform(0.2, 1, (4, 3)), rng.uniform(-0.4, 0.4, (4, 3))], axis=1)
    parts = mesh + rng.uniform(-0.08, 0.08, mesh.shape)
    found = error(placed(boxes_as_mesh(mesh), turn), *boxes_as_colliders(parts, turn))
    skin = dense_skin(parts)
    bulge = outside(skin[outside(skin, parts) > -1e-9], mesh).max()
    sink = outside(dense_skin(mesh), parts).max()
    assert bulge * 0.99 <= found.bulge <= bulge + 0.02
    assert sink * 0.99 <= found.sink <= sink + 0.02


def test_a_limit_never_changes_the_verdict():
    mesh, lid = cup(1, 2), Collider(Cylinder(1, 2), (0, 0, 1))
    assert 0.1 < error(mesh, lid, limit=0.1).worst <= 0.9
    assert error(mesh, lid, limit=0.95) == error(mesh, lid)


def test_bulges_are_listed_highest_first():
    knobs = [Collider(Sphere(0.3), (0.5, 0, 0)), Collider(Sphere(0.2), (-0.5, 0, 0))]
    parts, cube = [Collider(Box((1, 1, 1))), *knobs], solid(CUBE)
    peaks = bulges(cube, parts, 0.15)
    assert peaks[0] == pytest.approx((0.8, 0, 0), abs=0.05)
    assert peaks[:, 0].min() == pytest.approx(-0.7, abs=0.02)
    assert np.abs(peaks[:, 0]).min() > 0.65
    assert bulges(cube, parts, 0.25)[:, 0].min() > 0.75
    assert bulges(cube, parts, 0.31).shape == (0, 3)


def test_without_colliders_all_of_the_mesh_sticks_out():
    assert error(CUBE).sink == math.inf
