"""The geometry of a fracture, judged by trimesh and SciPy."""

from itertools import combinations

import numpy as np
import pytest
import trimesh
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import surfaces as made
from hand_built import flat_mesh
from rigidkit.exporter.fracture.polygons import filled
from rigidkit.exporter.fracture.settings import Slices, Voronoi
from rigidkit.exporter.fracture.shards import shatter
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Surface

INNER = 1
CUBE = made.box(1, 1, 1)
PIPE = made.lathe([(0.4, 0), (0.5, 0), (0.5, 1), (0.4, 1), (0.4, 0)], 12)
HOLLOW = made.joined(CUBE, made.flipped(made.box(0.6, 0.6, 0.6)))
STEP = made.lathe([(0, 0), (1, 0), (1, 0.5), (0.5, 0.5), (0.5, 1), (0, 1)], 4)


def cut(surface, pattern, max_parts=32, **extras):
    slots = np.zeros(len(surface.triangles), np.int32)
    mesh = flat_mesh(surface.points, surface.triangles, slots=slots, **extras)
    return shatter(mesh, INNER, pattern, Metrics(max_parts=max_parts))


def meshes(result):
    return [
        trimesh.Trimesh(each.mesh.positions + np.array(each.center), each.mesh.triangles)
        for each in result.shards
    ]


def area(result, slot):
    pairs = zip(meshes(result), result.shards, strict=True)
    return sum(mesh.area_faces[each.mesh.slots == slot].sum() for mesh, each in pairs)


def without(surface, is_gone):
    middles = surface.points[surface.triangles].mean(axis=1)
    return Surface(surface.points, surface.triangles[~is_gone(*middles.T)])


def check_solid(result, volume):
    parts = meshes(result)
    assert all(part.is_volume for part in parts)
    assert sum(part.volume for part in parts) == pytest.approx(volume, rel=1e-4)
    for part, shard in zip(parts, result.shards, strict=True):
        assert shard.volume == pytest.approx(part.volume, rel=1e-4)
        facing = (part.face_normals * shard.mesh.normals[:, 0]).sum(axis=1)
        assert (facing[part.area_faces > 1e-6] > 0.99).all()  # so no triangle of a cap is folded


@pytest.mark.parametrize(
    ("surface", "pattern"),
    [
        (CUBE, Voronoi(12)),
        (made.placed(CUBE, offset=(300, 0, 0)), Voronoi(4)),
        (made.placed(CUBE, scale=1e-3), Voronoi(4)),
        (PIPE, Slices((1, 1, 3), 1.0)),  # caps with holes
        (HOLLOW, Voronoi(4)),
        (STEP, Slices((2, 2, 2), 0.0)),  # cuts through vertices, along edges and in faces
    ],
)
def test_pieces_are_closed_and_add_up_to_the_whole(surface, pattern):
    whole, result = trimesh.Trimesh(surface.points, surface.triangles), cut(surface, pattern)
    assert len(result.shards) == pattern.count
    check_solid(result, whole.volume)
    assert area(result, 0) == pytest.approx(whole.area, rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_random_stars_break_into_solids(seed):
    ball = trimesh.creation.icosphere(1)
    points = ball.vertices * np.random.default_rng(seed).uniform(0.3, 1, (len(ball.vertices), 1))
    result = cut(Surface(points, ball.faces), Voronoi(3, seed))
    check_solid(result, trimesh.Trimesh(points, ball.faces).volume)


def test_even_slices_are_equal_boxes():
    result = cut(made.box(3, 2, 1), Slices((3, 1, 2), 0.0))
    centers = [(x, 0, z) for x in (-1, 0, 1) for z in (-0.25, 0.25)]
    assert np.array([each.center for each in result.shards]) == pytest.approx(np.array(centers))
    assert [each.volume for each in result.shards] == pytest.approx([1] * 6)
    assert result.shards[0].inertia == pytest.approx(np.diag([4.25, 1.25, 5]) / 12, abs=1e-6)


def test_the_seed_alone_decides():
    one, again, other = (cut(CUBE, Voronoi(3, seed)).shards for seed in (1, 1, 2))
    assert [e.mesh.positions.tobytes() for e in one] == [e.mesh.positions.tobytes() for e in again]
    assert [each.center for each in one] != [each.center for each in other]


def test_islands_are_pieces_but_parts_that_touch_stay_together():
    result = cut(made.table(), Slices((1, 1, 2), 0.0))
    leg = 0.06**2
    expected = [leg * 0.375] * 4 + [1.6 * 0.8 * 0.04 + 4 * leg * 0.335]
    assert sorted(each.volume for each in result.shards) == pytest.approx(expected, rel=1e-4)


def test_a_crumb_stays_on_its_neighbour_with_no_wall_between():
    result = cut(made.cone(1, 1, 8), Slices((1, 1, 6), 0.0))  # the tip is 1/216 of it
    assert (len(result.shards), result.crumbs) == (5, 1)
    check_solid(result, 2 * np.sqrt(2) / 3)
    assert meshes(result)[-1].is_convex


def test_the_hulls_of_a_cups_pieces_neither_overlap_nor_fill_it():
    cup = made.lathe([(0, 0), (0.5, 0), (0.5, 1), (0.45, 1), (0.45, 0.05), (0, 0.05)], 10)
    planes = [
        [ConvexHull(hull.points + np.array(each.center)).equations for hull in each.hulls]
        for each in cut(cup, Voronoi(4), max_parts=3).shards
    ]

    def largest_ball_in(*hulls):
        rows = np.vstack(hulls)
        sides = np.column_stack([rows[:, :3], np.ones(len(rows))])
        return -linprog([0, 0, 0, -1], sides, -rows[:, 3], bounds=(None, None)).fun

    pairs = ((a, b) for one, other in combinations(planes, 2) for a in one for b in other)
    assert max(largest_ball_in(a, b) for a, b in pairs) < 1e-5
    assert all((hull @ (0, 0, 0.6, 1)).max() > 0 for piece in planes for hull in piece)


@pytest.mark.parametrize(
    ("surface", "volume", "lidded", "sheets"),
    [
        (without(CUBE, lambda x, y, z: z < -0.49), 1, 1, 0),
        (without(PIPE, lambda x, y, z: z < 0.01), 3 * (0.5**2 - 0.4**2), 1, 0),  # a lid with a hole
        (made.flipped(CUBE), 1, 0, 0),
        (Surface(CUBE.points, np.vstack([CUBE.triangles[:1, ::-1], CUBE.triangles[1:]])), 1, 0, 0),
        (made.grid(2, 2), 2 * 2 * 0.02, 0, 1),
    ],
)
def test_a_faulty_mesh_is_made_solid(surface, volume, lidded, sheets):
    result = cut(surface, Voronoi(3))
    check_solid(result, volume)
    assert (result.repairs.lidded, result.repairs.sheets) == (lidded, sheets)


def test_a_cup_of_one_sheet_stays_hollow():
    result = cut(without(CUBE, lambda x, y, z: z > 0.49), Slices((2, 1, 1), 0.0))
    assert result.repairs.sheets == 1
    assert 0 < sum(part.volume for part in meshes(result)) < 5 * result.repairs.thickness


def test_the_outside_keeps_its_maps_and_the_inside_is_mapped_in_metres():
    corners = CUBE.points[CUBE.triangles].astype(np.float32)
    skew, tint = np.array([(1, 2, 3), (0, -1, 2)]).T, np.ones((12, 3, 4), np.float32)
    tint[..., :3] = corners + 0.5
    maps = {"First": corners @ skew, "Second": corners[..., :2]}
    for shard in cut(CUBE, Voronoi(3), uv_maps=maps, color_maps={"Tint": tint}).shards:
        mesh, outer = shard.mesh, shard.mesh.slots != INNER
        places = mesh.positions[mesh.triangles] + np.array(shard.center)
        assert mesh.uvs[outer] == pytest.approx(places[outer] @ skew, abs=1e-5)
        assert mesh.uv_maps["Second"][outer] == pytest.approx(places[outer, :, :2], abs=1e-5)
        assert mesh.colors[outer, :, :3] == pytest.approx(places[outer] + 0.5, abs=1e-5)
        (u, v), (s, t) = (mesh.uvs[~outer, 1:] - mesh.uvs[~outer, :1]).transpose(1, 2, 0)
        assert (u * t - v * s) / 2 == pytest.approx(trimesh.triangles.area(places[~outer]), 1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_any_set_of_tiles_is_filled_exactly_once(seed):
    """They make holes, islands in holes, straight runs, and outlines that touch at corners."""
    tiles = np.argwhere(np.random.default_rng(seed).random((9, 9)) < 0.72)
    corners = (10 * tiles[:, :1] + tiles[:, 1:] + (0, 10, 11, 1)).tolist()
    sides = {(ring[k - 1], ring[k]) for ring in corners for k in range(4)}
    outline = np.array(sorted(side for side in sides if side[::-1] not in sides))
    points = np.array([(x, y, 0.0) for x in range(10) for y in range(10)])
    triangles = points[filled(points, outline, np.array([0, 0, 1.0]), 1e-6)]
    areas = trimesh.triangles.cross(triangles)[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == len(tiles)
