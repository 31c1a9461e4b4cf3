"""Simplified triangle meshes, against formulas and a distance worked out by brute force."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.exporter.shapes import Surface
from rigidkit.exporter.shapes.cleaning import clean
from rigidkit.exporter.shapes.simplification import simplify
from surfaces import box, cup, flipped, grid, joined, lathe, placed, sphere


def sound(surface):
    return clean(surface, keep_loose=False)[0]


def hills(x, y):
    return 0.4 * np.sin(x) * np.cos(0.7 * y) + 0.1 * np.sin(2.3 * x + 1.7 * y)


def areas(surface):
    a, b, c = surface.points[surface.triangles.T]
    return np.cross(b - a, c - a) / 2


def edge_counts(surface):
    pairs = np.sort(surface.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    return Counter(map(tuple, pairs.tolist()))


def length_of_edges(surface, faces):
    """Of all those that lie on so many faces."""
    ends = surface.points[[edge for edge, n in edge_counts(surface).items() if n == faces]]
    return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum() if len(ends) else 0


def euler(surface):
    return len(surface.points) - len(edge_counts(surface)) + len(surface.triangles)


def farthest(source, target, samples=600):
    """From random points of edges and faces, to every triangle's plane and three edges."""
    random = np.random.default_rng(0)
    weights = random.dirichlet([0.3] * 3, samples)
    corners = source.points[source.triangles[random.integers(len(source.triangles), size=samples)]]
    points = np.einsum("ni,nij->nj", weights, corners)[:, None]
    normals = areas(target) / np.linalg.norm(areas(target), axis=1)[:, None]
    a, b, c = target.points[target.triangles.T]
    nearest, above = np.inf, True
    for start, edge in (a, b - a), (b, c - b), (c, a - c):
        offsets = points - start
        share = np.clip((offsets * edge).sum(axis=2) / (edge * edge).sum(axis=1), 0, 1)
        nearest = np.minimum(nearest, np.linalg.norm(offsets - share[..., None] * edge, axis=2))
        above &= (offsets * np.cross(normals, edge)).sum(axis=2) >= 0
    return np.where(above, np.abs((offsets * normals).sum(axis=2)), nearest).min(axis=1).max()


def subdivided(surface, times):
    corners = surface.points[surface.triangles]
    for _ in range(times):
        six = np.concatenate([corners, (corners + corners[:, [1, 2, 0]]) / 2], axis=1)
        corners = six[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3, 3)
    return sound(Surface(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))


def test_a_mesh_that_can_lose_nothing_comes_back_as_it_is():
    for surface in box(1, 2, 3), grid(1), Surface(np.eye(3), np.empty((0, 3), np.int64)):
        result = simplify(surface, tolerance=0.01)
        assert result.surface is surface
        assert result.error.worst == 0


@pytest.mark.parametrize("tolerance", [0, 0.2])
def test_flat_faces_cost_nothing_and_keep_their_corners(tolerance):
    turn = Rotation.from_rotvec((0.3, 0.5, 0.7))
    result = simplify(placed(subdivided(box(1, 2, 3), 3), turn, (5, 0, 0)), tolerance=tolerance)
    assert len(result.surface.triangles) == 12
    assert np.linalg.norm(areas(result.surface), axis=1).sum() == pytest.approx(22, rel=1e-6)
    assert result.error.worst < 1e-5


def test_the_tolerance_holds_far_from_the_origin():
    far = sound(placed(grid(10, 16, lambda x, y: hills(x, y) / 20), offset=(10_000, 0, 0)))
    result = simplify(far, tolerance=0.003)
    assert farthest(far, result.surface) <= 1.03 * result.error.sink
    assert result.error.worst <= 0.003


def test_any_tolerance_leaves_a_solid():
    assert len(simplify(sound(sphere(1, 12)), tolerance=np.inf).surface.triangles) == 4


def test_a_sphere_is_off_by_its_faces_distance_from_the_centre():
    result = simplify(sound(sphere(1, 64)), tolerance=0.03)
    sag = 1 - farthest(Surface(np.zeros((1, 3)), np.zeros((1, 3), int)), result.surface, 1)
    assert 0.025 < result.error.worst <= 0.03
    assert result.error.worst == pytest.approx(sag, abs=0.004)
    # Equilateral triangles that sag by e have 3 sqrt(3) e / 2 of area: 161 would cover it.
    assert len(result.surface.triangles) < 2 * 161


def test_a_spike_goes_only_if_the_tolerance_covers_its_height():
    spike = grid(4, 8, lambda x, y: 0.1 * ((x == 0.5) & (y == 1)))
    assert simplify(spike, tolerance=0.05).surface.points[:, 2].max() == 0.1
    result = simplify(spike, tolerance=0.2)
    assert len(result.surface.triangles) == 2
    assert result.error.sink == pytest.approx(0.1)
    assert result.error.where == pytest.approx((0.5, 1, 0.1))


def test_a_budget_is_met_and_its_error_is_told():
    terrain = sound(grid(10, 50, hills))
    result = simplify(terrain, tolerance=0.001, max_triangles=1000)
    assert len(result.surface.triangles) in (999, 1000)
    seen = max(farthest(terrain, result.surface, 300), farthest(result.surface, terrain, 50))
    assert 0.001 < seen <= 1.03 * result.error.worst < 2 * seen


def test_a_budget_that_the_tolerance_meets_changes_nothing():
    ball = sound(sphere(1))
    free, bound = (simplify(ball, tolerance=0.05, max_triangles=n) for n in (None, 500))
    assert np.array_equal(free.surface.triangles, bound.surface.triangles)


def test_no_budget_removes_a_part_or_closes_a_handle():
    ring = [(2 + np.cos(a), np.sin(a)) for a in np.arange(13) % 12 * np.pi / 6]
    parts = sound(joined(lathe(ring, 16), placed(sphere(0.2, 12), offset=(9, 0, 0))))
    result = simplify(parts, tolerance=0, max_triangles=1).surface
    assert len(result.triangles) < 40
    assert euler(result) == 0 + 2
    assert set(edge_counts(result).values()) == {2}
    assert (result.points[:, 0] > 8).sum() == 4


def test_terrain_keeps_its_border_faces_up_and_has_few_slivers():
    tile = sound(grid(10, 30, hills))
    result = simplify(tile, tolerance=0.05).surface
    assert len(result.triangles) < len(tile.triangles) / 3
    rims = [s.points[np.abs(s.points[:, :2]).max(axis=1) == 5] for s in (tile, result)]
    assert np.array_equal(*rims)
    assert areas(result)[:, 2].min() > 0
    assert areas(result)[:, 2].sum() == pytest.approx(100)
    corners = result.points[result.triangles]
    longest = np.linalg.norm(corners - corners[:, [1, 2, 0]], axis=2).max(axis=1)
    assert (2 * np.linalg.norm(areas(result), axis=1) / longest**2 < 0.05).mean() < 0.02


def test_rough_ground_gets_no_overhang_and_no_lip_at_its_border():
    bumps = np.random.default_rng(1).normal(0, 0.02, (41, 41))
    rough = grid(10, 40, lambda x, y: np.sin(x) * np.cos(y) + bumps)
    assert areas(simplify(rough, tolerance=0.05).surface)[:, 2].min() > 1e-3


@pytest.mark.parametrize("angles", [(0, 0, 0), (1, 2, 3)])
def test_a_level_clearing_stays_level(angles):
    turn = Rotation.from_rotvec(angles)
    dish = grid(12, 36, lambda x, y: 0.05 * np.maximum(np.hypot(x, y) - 3, 0) ** 2)
    result = simplify(placed(dish, turn), tolerance=0.05, up=tuple(turn.apply((0, 0, 1)))).surface
    assert len(result.triangles) < len(dish.triangles) / 6
    result = placed(result, turn.inv())
    level = np.abs(result.points[result.triangles, 2]).max(axis=1) < 1e-5
    assert areas(result)[level, 2].sum() > np.pi * 2.7**2


def test_a_budget_outranks_level_floors():
    assert len(simplify(box(1, 2, 3), tolerance=0.01, max_triangles=8).surface.triangles) == 8


def test_a_hole_smaller_than_the_tolerance_stays():
    floor = grid(8, 16)
    centers = floor.points[floor.triangles].mean(axis=1)
    holed = sound(Surface(floor.points, floor.triangles[np.abs(centers).max(axis=1) > 0.5]))
    result = simplify(holed, tolerance=2).surface
    assert len(result.triangles) == 8
    assert areas(result)[:, 2].sum() == pytest.approx(63)


def test_each_region_keeps_its_ground():
    terrain = sound(grid(10, 20, hills))
    x, y, _ = terrain.points[terrain.triangles].mean(axis=1).T
    regions = np.where(np.maximum(abs(x - 1), abs(y)) < 2, 7, x < -3)
    result = simplify(terrain, tolerance=0.3, regions=regions)
    assert len(result.regions) == len(result.surface.triangles) < 300
    ground = np.bincount(result.regions, areas(result.surface)[:, 2])
    assert ground[[0, 1, 7]] == pytest.approx((64, 20, 16))


def test_a_wall_stays_joined_to_its_floor():
    wall = Surface(grid(4, 8).points[:, [0, 2, 1]] + (0, 0, 2), grid(4, 8).triangles)
    result = simplify(sound(joined(grid(4, 8), wall)), tolerance=0.1).surface
    assert len(result.triangles) == 6
    assert length_of_edges(result, 3) == 4


def test_a_sheet_with_two_sides_keeps_its_outline():
    a, b = grid(4, 4), placed(grid(4, 4), Rotation.from_euler("z", 90, degrees=True))
    sides = joined(a, flipped(Surface(b.points.round(), b.triangles)))
    x, y, _ = sides.points[sides.triangles].mean(axis=1).T
    corner = sound(Surface(sides.points, sides.triangles[(x < 0) | (y < 0)]))
    result = simplify(corner, tolerance=0.01).surface
    assert max(farthest(result, corner), farthest(corner, result)) < 1e-9


def untidy(random):
    """Overlapping parts, dented, with faces missing and flipped, and fins."""
    kinds = [sphere(1, 12), cup(1, 1), grid(3, 9, hills), subdivided(box(1, 2, 0.05), 2)]
    chosen = [kinds[i] for i in random.choice(len(kinds), 2, replace=False)]
    turns = Rotation.random(2, random)
    whole = joined(*map(placed, chosen, turns, random.normal(0, 0.5, (2, 3))))
    dents = random.normal(0, 0.04, whole.points.shape) * (
        random.random((len(whole.points), 1)) < 0.3
    )
    faces = whole.triangles[random.random(len(whole.triangles)) > 0.02]
    faces = np.where(random.random((len(faces), 1)) < 0.2, faces[:, ::-1], faces)
    fins = np.column_stack([faces[:3, :2], random.integers(len(whole.points), size=3)])
    return sound(Surface(whole.points + dents, np.vstack([faces, fins])))


@pytest.mark.parametrize("seed", range(8))
def test_any_mesh_stays_within_the_tolerance_and_keeps_its_topology(seed):
    random = np.random.default_rng(seed)
    full, tolerance = untidy(random), random.uniform(0.03, 0.3)
    before = full.points.copy(), full.triangles.copy()
    result = simplify(full, tolerance=tolerance)
    small = result.surface
    assert len(small.triangles) < len(full.triangles)
    assert result.error.worst <= tolerance
    assert farthest(small, full) <= 1.03 * result.error.bulge
    assert farthest(full, small) <= 1.03 * result.error.sink
    assert euler(small) == euler(full)
    assert len(sound(small).triangles) == len(small.triangles)  # none doubled, none without area
    for faces in 1, 3:
        assert length_of_edges(small, faces) == pytest.approx(length_of_edges(full, faces))
    assert all(map(np.array_equal, before, (full.points, full.triangles)))


@pytest.mark.parametrize("seed", [2, 14, 36])
def test_a_budget_holds_when_collapses_have_been_taken_back(seed):
    random = np.random.default_rng(seed)
    full, tolerance = untidy(random), random.uniform(0.03, 0.3)
    budget = len(simplify(full, tolerance=tolerance).surface.triangles) - 1
    result = simplify(full, tolerance=tolerance, max_triangles=budget)
    assert len(result.surface.triangles) <= budget
    assert euler(result.surface) == euler(full)
    assert farthest(full, result.surface) <= 1.03 * result.error.sink


def test_the_result_turns_with_the_mesh():
    terrain, turn = sound(grid(10, 20, hills)), Rotation.from_rotvec((1, 2, 3))
    plain = simplify(terrain, tolerance=0.1).surface
    turned = simplify(placed(terrain, turn), tolerance=0.1).surface
    assert np.array_equal(plain.triangles, turned.triangles)
    assert turn.apply(plain.points) == pytest.approx(turned.points, abs=1e-5)


def test_progress_rises_to_one_and_can_cancel():
    ball, shares = sound(sphere(1)), []
    simplify(ball, tolerance=0.02, max_triangles=100, progress=shares.append)
    assert len(shares) > 5
    assert shares == sorted(shares)
    assert shares[0] >= 0 and shares[-1] == 1

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        simplify(ball, tolerance=0.02, progress=cancel)
