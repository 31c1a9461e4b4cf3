"""Compounds of meshes whose right parts are known, judged with Qhull's planes."""

import itertools
import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Capsule, Cylinder, Hull, Sphere
from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.decomposition import decompose
from rigidkit.exporter.shapes.measuring.solid import Solid
from surfaces import box, cup, cylinder, flipped, grid, joined, lathe, placed, sphere, table


def compound(surface, tolerance, max_parts=32, max_vertices=32, **options):
    solid = Solid(clean(surface, keep_loose=False)[0])
    return decompose(solid, tolerance, max_parts, max_vertices, **options)


def corners(collider):
    shape = collider.shape
    match shape:
        case Box():
            points = box(*shape.size).points
        case Cylinder():
            points = cylinder(shape.radius, shape.height, 96).points
        case Sphere() | Capsule():
            ball, rise = sphere(shape.radius).points, getattr(shape, "height", 0) / 2
            points = np.vstack([ball - (0, 0, rise), ball - (0, 0, -rise)])
        case Hull():
            points = shape.points.astype(float)
    return Rotation.from_quat(collider.rotation).apply(points) + collider.position


def heights(result, points):
    """How far each point is over the planes of the nearest part; below zero, it is inside."""
    planes = [ConvexHull(corners(collider)).equations for collider in result.colliders]
    return np.min([(points @ p[:, :3].T + p[:, 3]).max(axis=1) for p in planes], axis=0)


def box_sizes(result):
    return sorted(sorted(collider.shape.size) for collider in result.colliders)


def carved(filled, steps=(1, 1, 1)):
    """The one welded skin of the cells that `filled`, (X, Y, Z), marks. Steps may be lists."""
    filled = np.pad(np.array(filled, bool), 1)
    quads = []
    for axis, cell in itertools.product(range(3), np.ndindex(*np.subtract(filled.shape, 1))):
        along, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        if filled[cell] != filled[tuple(cell + along)]:
            base = cell + along - 1
            quad = [base, base + u, base + u + v, base + v]
            quads.append(quad if filled[cell] else quad[::-1])
    sizes = [np.broadcast_to(step, n - 2) for step, n in zip(steps, filled.shape, strict=True)]
    edges = [np.concatenate([[0], np.cumsum(size)]) for size in sizes]
    cells = np.reshape(quads, (-1, 3))
    points = np.column_stack([edges[axis][cells[:, axis]] for axis in range(3)])
    ids = np.arange(len(points)).reshape(-1, 4)
    return Surface(points.astype(float), ids[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def welded_table():
    """Its legs are flush with the corners of the top, and all is one skin."""
    filled = np.zeros((3, 3, 2), bool)
    filled[:, :, 1] = filled[::2, ::2] = True
    return carved(filled, ([0.08, 1.4, 0.08], [0.08, 0.7, 0.08], [0.7, 0.05]))


def torus(ring, tube, sides=32, rings=12):
    arc = np.linspace(0, 2 * np.pi, rings + 1)
    return lathe([(ring + tube * math.cos(a), tube * math.sin(a)) for a in arc], sides)


def from_ring(points, ring):
    return np.hypot(np.hypot(points[:, 0], points[:, 1]) - ring, points[:, 2])


def skin(result, count=400):
    """Points on the parts' faces."""
    weights = np.random.default_rng(0).dirichlet([1, 1, 1], count)
    hulls = [ConvexHull(corners(collider)) for collider in result.colliders]
    return np.vstack([(weights @ hull.points[hull.simplices]).reshape(-1, 3) for hull in hulls])


@pytest.mark.parametrize("seed", range(3))
def test_a_table_in_one_skin_is_five_exact_boxes_however_it_is_turned(seed):
    turn = Rotation.random(random_state=seed)
    result = compound(placed(welded_table(), turn, (3, -1, 2)), 0.035)
    expected = [[0.05, 0.86, 1.56]] + [[0.08, 0.08, 0.7]] * 4
    assert box_sizes(result) == pytest.approx(np.array(expected), abs=1e-4)
    assert result.error.worst < 1e-4


def test_legs_that_run_into_the_top_and_faults_in_the_faces_change_nothing():
    top = placed(box(1.6, 0.8, 0.04), offset=(0, 0, 0.73))
    legs = [
        placed(box(0.06, 0.06, 0.73), offset=(x, y, 0.365))
        for x, y in itertools.product((-0.7, 0.7), (-0.3, 0.3))
    ]
    ends = legs[1].points[legs[1].triangles][:, :, 2].min(axis=1) > 0.7
    open_leg = Surface(legs[1].points, legs[1].triangles[~ends])
    result = compound(joined(top, top, flipped(legs[0]), open_leg, *legs[2:]), 0.035)
    assert [type(collider.shape) for collider in result.colliders] == [Box] * 5
    assert result.error.worst < 1e-5


def test_a_tolerance_far_under_the_samples_still_finds_the_exact_parts():
    result = compound(table(), 1e-4)
    assert box_sizes(result) == pytest.approx(
        np.array([[0.04, 0.8, 1.6]] + [[0.06, 0.06, 0.71]] * 4), abs=1e-5
    )


def test_a_flight_of_stairs_is_a_box_a_step():
    filled = np.tril(np.ones((6, 6)))[:, None]
    result = compound(carved(filled, (0.3, 1.2, 0.18)), 0.02)
    assert [type(collider.shape) for collider in result.colliders] == [Box] * 6
    assert result.error.worst < 1e-5


def test_beams_that_cross_stay_whole():
    filled = np.zeros((3, 3, 3), bool)
    filled[1, 1, :] = filled[1, :, 1] = filled[:, 1, 1] = True
    result = compound(carved(filled, [[1, 0.2, 1]] * 3), 0.02)
    assert box_sizes(result) == pytest.approx(np.array([[0.2, 0.2, 2.2]] * 3), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_random_blocks_are_covered_and_the_air_between_them_is_not(seed):
    rng = np.random.default_rng(seed)
    filled = rng.random((4, 3, 2)) < 0.55
    turn = Rotation.random(random_state=seed)
    result = compound(placed(carved(filled), turn), 0.1)
    spots = rng.uniform(0.15, 0.85, (50, 1, 3)) + np.array(list(np.ndindex(*filled.shape)))
    inside = heights(result, turn.apply(spots.reshape(-1, 3))).reshape(50, -1) <= 0
    assert not inside[:, ~filled.ravel()].any()
    assert inside[:, filled.ravel()].mean() > 0.98
    assert len(result.colliders) <= filled.sum() * 0.7
    assert result.error.worst <= 0.1


def test_a_ring_takes_about_the_parts_that_its_chords_need():
    ring, tube, tolerance = 1.0, 0.2, 0.05
    surface = torus(ring, tube, 64)
    result = compound(surface, tolerance)
    # A chord of the inner circle stands r (1 - cos(pi / n)) off it.
    least = math.pi / math.acos(1 - tolerance / (ring - tube))
    assert len(result.colliders) <= 1.6 * least
    assert from_ring(skin(result), ring).max() <= tube + tolerance
    assert heights(result, surface.points).max() <= tolerance


def test_a_cup_stays_hollow_and_keeps_its_wall():
    result = compound(cup(0.05, 0.1), 0.003)
    rng = np.random.default_rng(0)
    angles, ups = rng.uniform(0, 2 * np.pi, 2000), rng.uniform(0.01, 0.095, 2000)
    round_about = np.column_stack([np.cos(angles), np.sin(angles), 0 * ups])
    rise = np.outer(ups, (0, 0, 1))
    assert (heights(result, round_about * rng.uniform(0, 0.041, (2000, 1)) + rise) > 0).all()
    assert heights(result, round_about * 0.0475 + rise).max() <= 0.003


def test_a_sealed_cavity_costs_nothing():
    filled = np.ones((3, 3, 3), bool)
    filled[1, 1, 1] = False
    bracket = placed(box(3, 1, 1), offset=(4, 1.5, 1.5))
    result = compound(joined(carved(filled), bracket), 0.05)
    assert len(result.colliders) == 2
    assert heights(result, np.array([[1.5, 1.5, 1.5]]))[0] < 0


def test_a_missing_bottom_is_closed_flat():
    whole = carved(np.tril(np.ones((3, 3)))[:, None])
    sides = whole.points[whole.triangles][:, :, 2].max(axis=1) > 0
    result = compound(Surface(whole.points, whole.triangles[sides]), 0.08)
    assert len(result.colliders) == 3
    assert skin(result)[:, 2].min() == pytest.approx(0, abs=1e-5)
    assert heights(result, np.array([[2.5, 0.5, 0.5], [1.5, 0.5, 1.5]])).max() < 0


def test_a_sheet_gets_parts_with_some_thickness():
    def fold(x, y):
        return 0.8 * np.abs(x)

    result = compound(grid(2, 4, fold), 0.04)
    assert len(result.colliders) == 2
    assert all(ConvexHull(corners(collider)).volume > 1e-3 for collider in result.colliders)
    assert result.error.worst <= 0.02


def test_too_few_parts_come_as_close_as_they_can_or_not_at_all():
    ring, tube = 1.0, 0.2
    surface = torus(ring, tube)
    assert compound(surface, 0.01, max_parts=6, may_exceed=False) is None
    result = compound(surface, 0.01, max_parts=6)
    assert len(result.colliders) <= 6
    reached = from_ring(skin(result), ring).max() - tube
    assert result.error.bulge == pytest.approx(reached, abs=0.01)
    assert reached <= 1.7 * (ring - tube) * (1 - math.cos(math.pi / 6))


def test_one_part_is_a_budget_too():
    result = compound(table(), 0.03, max_parts=1)
    assert len(result.colliders) == 1
    assert result.error.bulge > 0.2


def test_hulls_that_are_too_round_for_their_vertices_are_halved():
    lump = placed(sphere(1, 16), scale=(1, 0.7, 0.45))
    surface = joined(lump, placed(box(1, 0.1, 0.1), offset=(1.4, 0, 0)))
    result = compound(surface, 0.06, max_vertices=12)
    assert all(len(c.shape.points) <= 12 for c in result.colliders if isinstance(c.shape, Hull))
    assert heights(result, surface.points).max() <= 0.06


def test_the_result_is_the_same_each_time_and_turns_with_the_mesh():
    surface = joined(torus(1.0, 0.2, 24, 8), placed(box(2.5, 0.3, 0.2), offset=(0.9, 0.1, 0.25)))
    first = compound(surface, 0.07)
    assert compound(surface, 0.07) == first
    turn = Rotation.random(random_state=1)
    turned = compound(placed(surface, turn), 0.07)
    assert len(turned.colliders) == len(first.colliders)
    for before, after in zip(first.colliders, turned.colliders, strict=True):
        assert ConvexHull(corners(after)).volume == pytest.approx(
            ConvexHull(corners(before)).volume, rel=0.05
        )


def test_progress_rises_and_can_cancel():
    shares = []
    compound(table(), 0.03, progress=shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compound(table(), 0.03, progress=cancel)


def test_a_wall_of_more_bricks_than_parts_is_taken_as_a_whole():
    places = [(0.41 * x, 0, 0.21 * z) for x in range(5) for z in range(4)]
    wall = joined(*(placed(box(0.4, 0.2, 0.2), offset=place) for place in places))
    result = compound(wall, 0.03, max_parts=2)
    assert len(result.colliders) <= 2
    assert result.error.worst <= 0.03
    assert heights(result, wall.points).max() <= 0.03
