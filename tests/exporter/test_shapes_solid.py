"""What counts as inside a mesh, against boxes and formulas."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from rigidkit.engine.facets import triangle_distance
from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.measuring.solid import Solid
from rigidkit.exporter.shapes.measuring.winding import Winding
from surfaces import NO_FACES, box, cup, flipped, grid, joined, lathe, placed, sphere

SEEDS = st.integers(0, 2**32 - 1)
CUBE = box(1, 1, 1)
BIN = lathe([(0, 0), (1, 0), (1, 2)])  # of one sheet
TUBE = lathe([(1, -10), (1, 10)])
MIDDLE = [(0, 0, 1)]


def solid(surface, *args, **options):
    return Solid(clean(surface, keep_loose=False)[0], *args, **options)


def inside(shape, points):
    return shape.contains(np.array(points, float)).tolist()


def without_side(surface, axis, level):
    there = (surface.points[surface.triangles][..., axis] == level).all(axis=1)
    return Surface(surface.points, surface.triangles[~there])


def two_sided(surface):
    return joined(surface, flipped(surface))


def shuffled(surface, rng, share):
    flip = rng.random((len(surface.triangles), 1)) < share
    return Surface(surface.points, np.where(flip, surface.triangles[:, ::-1], surface.triangles))


@settings(max_examples=12)
@given(SEEDS, st.sampled_from([(1, 5), (40, 300), (300, 2500)]))
def test_distances_are_those_to_the_nearest_triangle(seed, counts):
    rng = np.random.default_rng(seed)
    soup = Surface(rng.random((60, 3)) ** 3, rng.integers(0, 60, (counts[0], 3)))
    points = rng.normal(0.3, 0.5, (counts[1], 3))
    corners = soup.points[soup.triangles].swapaxes(0, 1)
    expected = triangle_distance(points[:, None], *corners).min(axis=1)
    assert Solid(soup).distances(points) == pytest.approx(expected, abs=1e-6)
    rough = Solid(soup).distances(points, enough=0.2)
    assert np.maximum(rough, 0.2) == pytest.approx(np.maximum(expected, 0.2), abs=1e-6)


@settings(max_examples=30)
@given(SEEDS, st.booleans(), st.booleans())
def test_closed_boxes_are_solid_however_they_are_wound_and_joined(seed, on_grid, closes):
    rng = np.random.default_rng(seed)
    # On the grid they share faces, edges and corners; off it they pass through each other.
    centers = rng.integers(0, 2, (5, 3)) if on_grid else rng.random((5, 3)) * 1.5
    turn = Rotation.random(random_state=rng)
    boxes = joined(*(placed(CUBE, offset=center) for center in centers))
    mesh = solid(placed(shuffled(boxes, rng, 0.5), turn), closes_openings=closes)
    points = rng.uniform(-1, 2.5, (500, 3))
    expected = (np.abs(points[:, None] - centers) < 0.5).all(axis=2).any(axis=1)
    assert inside(mesh, turn.apply(points)) == expected.tolist()
    assert not mesh.closed_openings


def test_points_in_line_with_edges_and_corners_are_told_right():
    points = np.array(list(itertools.product((-1, -0.5, -0.25, 0, 0.25, 0.5, 1), repeat=3)))
    points = points[np.abs(points).max(axis=1) != 0.5]
    assert inside(solid(CUBE), points) == (np.abs(points).max(axis=1) < 0.5).tolist()


def test_a_sealed_cavity_is_solid_and_a_cup_is_not():
    assert inside(solid(joined(box(2, 2, 2), flipped(CUBE))), [(0, 0, 0)]) == [True]
    assert inside(solid(cup(1, 2)), [(0, 0, 1), (0.95, 0, 1)]) == [False, True]


def crate(width):
    """Six boards of that width round a cube of 1 m."""
    sizes = np.where(np.eye(3), 0.1, width)
    centers = np.eye(3) * 0.55
    boards = [
        (size, side * at) for size, at in zip(sizes, centers, strict=True) for side in (-1, 1)
    ]
    return joined(*(placed(box(*size), offset=center) for size, center in boards))


@settings(max_examples=8)
@given(SEEDS)
def test_boards_that_overlap_seal_a_crate_and_slats_do_not(seed):
    rng = np.random.default_rng(seed)
    turn, points = Rotation.random(random_state=rng), rng.uniform(-0.7, 0.7, (1000, 3))
    far_out = np.sort(np.abs(points), axis=1)
    expected = (far_out[:, 2] < 0.6) & (far_out[:, 1] < 0.54)
    assert inside(solid(placed(crate(1.08), turn)), turn.apply(points)) == expected.tolist()
    assert inside(solid(placed(crate(0.98), turn)), [(0, 0, 0)]) == [False]


def test_crossing_sheets_seal_however_they_face():
    sheets = [placed(grid(1.2), offset=(0, 0, z)) for z in (-0.5, 0.5)]
    walls = [Surface(np.roll(s.points, n, axis=1), s.triangles) for s in sheets for n in range(3)]
    assert inside(solid(joined(*walls)), [(0, 0, 0), (0.45, 0.45, 0.45)]) == [True, True]


def test_closed_boxes_that_overlap_along_a_shared_edge_are_solid():
    mesh = solid(joined(CUBE, placed(box(2, 2, 1), offset=(0.5, 0.5, 0))), closes_openings=False)
    assert inside(mesh, [(0, 0, 0), (1, 1, 0), (2, 2, 0)]) == [True, True, False]


@pytest.mark.parametrize(("axis", "level"), [(2, -0.5), (0, 0.5)])
def test_a_missing_bottom_or_back_is_closed(axis, level):
    shell = shuffled(without_side(CUBE, axis, level), np.random.default_rng(0), 0.4)
    points = np.outer([-0.9, 0, 1, 1.02, 2], np.eye(3)[axis] * level)
    assert inside(solid(shell), points) == [True, True, True, True, False]
    assert solid(shell).closed_openings
    assert not solid(shell).is_open_vessel
    assert not any(inside(solid(shell, closes_openings=False), points))


def test_a_tunnel_of_level_geometry_stays_open():
    assert inside(solid(TUBE), MIDDLE) == [True]
    assert inside(solid(TUBE, closes_openings=False), MIDDLE) == [False]


@pytest.mark.parametrize("waves", [0, 0.002])
def test_a_sheet_contains_nothing(waves):
    sheet = solid(grid(2, 8, lambda x, y: waves * np.sin(3 * x)))
    points = np.random.default_rng(0).uniform((-1, -1, 0.01), (1, 1, 0.1), (500, 3))
    assert not any(inside(sheet, np.vstack([points, -points])))
    assert not sheet.is_open_vessel


@pytest.mark.parametrize(("tilt", "hollow"), [(0, True), (20, True), (35, False), (180, False)])
@pytest.mark.parametrize("vessel", [BIN, flipped(BIN)])
def test_a_vessel_is_hollow_while_it_stands_upright(vessel, tilt, hollow):
    mesh = solid(vessel, (math.sin(math.radians(tilt)), 0, math.cos(math.radians(tilt))))
    assert inside(mesh, MIDDLE) == [not hollow]
    assert mesh.is_open_vessel == hollow
    assert mesh.closed_openings != hollow


@pytest.mark.parametrize(
    "cover",
    [
        placed(box(4, 4, 0.4), offset=(0, 0, 2.2)),  # a leg under a table
        placed(box(4, 4, 2), offset=(0, 0, 2)),  # a trunk that ends in its crown
        lathe([(0.99, 1.7), (0, 1.7)]),  # a barrel's sunken lid
    ],
)
def test_a_covered_mouth_makes_no_vessel(cover):
    mesh = solid(joined(BIN, cover))
    assert inside(mesh, [(0, 0, 0.5)]) == [True]
    assert not mesh.is_open_vessel


def test_what_lies_in_a_vessel_is_still_solid():
    stone = placed(without_side(CUBE, 2, -0.5), offset=(0, 0, 0.6))
    assert inside(solid(joined(BIN, stone)), [(0, 0, 0.6), (0.75, 0, 0.6)]) == [True, False]


def test_two_sided_faces_enclose_only_what_they_seal():
    assert inside(solid(two_sided(BIN), (0, 0, -1)), MIDDLE) == [False]
    assert inside(solid(two_sided(CUBE)), [(0, 0, 0)]) == [True]
    assert inside(solid(joined(BIN, BIN), (0, 0, -1)), MIDDLE) == [True]


def test_bare_vertices_have_distances_but_no_inside():
    mesh = solid(Surface(CUBE.points, NO_FACES))
    assert mesh.distances(np.zeros((1, 3))) == pytest.approx(0.75**0.5)
    assert inside(mesh, [(0, 0, 0)]) == [False]
    assert not mesh.closed_openings


def test_the_winding_number_on_a_tubes_axis():
    tube, heights = lathe([(1, -1), (1, 1)], sides=256), np.linspace(-6, 6, 49)
    expected = sum(h / np.hypot(h, 1) for h in (1 - heights, 1 + heights)) / 2
    numbers = Winding(tube.points, tube.triangles).numbers(np.outer(heights, (0, 0, 1)))
    assert numbers == pytest.approx(expected, abs=0.05)
    near_a_half = np.abs(expected - 0.5) < 0.15
    assert numbers[near_a_half] == pytest.approx(expected[near_a_half], abs=0.005)


def test_loose_triangles_with_gaps_between_them_still_enclose():
    corners = sphere(1).points[sphere(1).triangles]
    corners += 0.03 * (corners.mean(axis=1, keepdims=True) - corners)
    soup = Surface(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    points = np.random.default_rng(0).uniform(-1.2, 1.2, (400, 3))
    points = points[np.abs(np.linalg.norm(points, axis=1) - 1) > 0.03]
    assert inside(solid(soup), points) == (np.linalg.norm(points, axis=1) < 1).tolist()
