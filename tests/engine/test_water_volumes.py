"""What a body displaces, and where that lifts it, against formulas and Qhull."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit import engine as e
from rigidkit.engine.surroundings.water.floats import float_of
from rigidkit.engine.surroundings.water.immersion import immerse
from waters import pool, tub

ON_SIDE = Rotation.from_euler("x", 90, degrees=True).as_quat()


def displaced(shape, position, waters=({},), **body):
    world = e.World()
    handles = [pool(world, **water) for water in waters]
    held = world.add(e.Body(shape, position=position, **body))
    return [handle.displaced_by(held) for handle in handles]


@pytest.mark.parametrize("seed", range(12))
def test_a_cut_hull_has_qhulls_volume_centroid_and_waterplane(seed):
    chance = np.random.default_rng(seed)
    shape = e.Hull(chance.normal(size=(14, 3)) + chance.normal(size=3))
    points, axes = shape.points.astype(float), Rotation.random(random_state=seed).as_matrix()
    normal, anchor = axes[2], points.mean(axis=0) + 0.3 * axes[2] * chance.normal()
    height = (points - anchor) @ normal
    low, high = points[height < 0] - anchor, points[height > 0] - anchor
    cuts = np.array([a - (b - a) * (a @ normal) / ((b - a) @ normal) for a in low for b in high])
    wet = ConvexHull(np.vstack([low, cuts]))
    inner = wet.points.mean(axis=0)
    cones = wet.points[wet.simplices] - inner
    centroid = inner + np.average(cones.sum(axis=1) / 4, 0, np.abs(np.linalg.det(cones)))

    under = immerse(float_of((e.Collider(shape),), False), normal[:, None], anchor[:, None])
    assert under.volume[0] == approx(wet.volume)
    assert under.centroid[:, 0] == approx(centroid)
    assert under.waterplane[3, 3, 0] == approx(ConvexHull(cuts @ axes[:2].T).volume)


def test_a_waterplane_has_a_rectangles_moments():
    box = float_of((e.Collider(e.Box((2, 3, 1))),), False)
    plane = immerse(box, np.array([[0], [0], [1.0]]), np.array([[-1], [0], [0.1]])).waterplane
    expected = [[6 * (4 / 12 + 1), 0, 0, 6], [0, 6 * 9 / 12, 0, 0], [0] * 4, [6, 0, 0, 6]]
    assert plane[..., 0] == approx(np.array(expected))


@pytest.mark.parametrize("depth", [0.1, 0.3, 0.5, 0.8])
def test_round_shapes_are_within_a_per_cent_of_their_volume(depth):
    r, at = 0.5, (0, 0, 0.5 - depth)
    cap = math.pi * depth**2 * (3 * r - depth) / 3
    segment = r * r * math.acos(1 - depth / r) - (r - depth) * math.sqrt(depth * (2 * r - depth))
    ball, disc = 4 / 3 * math.pi * r**3, math.pi * r * r
    turned = Rotation.random(random_state=3).as_quat()
    cases = [
        (e.Sphere(r), turned, cap, ball),
        (e.Cylinder(r, 1), (0, 0, 0, 1), disc * depth, disc),
        (e.Cylinder(r, 2), ON_SIDE, 2 * segment, 2 * disc),
        (e.Capsule(r, 2), ON_SIDE, 2 * segment + cap, 2 * disc + ball),
        (
            e.MultiSphere([(0, 0, -1), (0, 0, 1)], [r, r]),
            ON_SIDE,
            2 * segment + cap,
            2 * disc + ball,
        ),
        (e.Cone(r, 1), (0, 0, 0, 1), disc / 3 * (1 - (1 - depth) ** 3), disc / 3),
    ]
    for shape, rotation, expected, whole in cases:
        assert displaced(shape, at, rotation=rotation) == approx([expected], abs=0.01 * whole)
        assert displaced(shape, (0, 0, -9), rotation=rotation) == approx([whole], rel=2e-3)


def test_meshes_displace_what_they_weigh_by():
    cube = e.Hull([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
    square = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)]
    for triangles in cube.triangles, cube.triangles[:, ::-1]:
        assert displaced(e.TriangleMesh(cube.points, triangles), (0, 0, -0.3)) == approx([0.3])
    for sheet in e.Hull(square), e.TriangleMesh(square, [(0, 1, 2), (0, 2, 3)]):
        assert displaced(sheet, (0, 0, -1)) == approx([4 * 0.02])


def test_overlapping_parts_count_once():
    cross = [e.Collider(e.Box((3, 1, 1))), e.Collider(e.Box((1, 3, 1)))]
    assert displaced(cross, (0, 0, 0.2)) == approx([5 * 0.3], rel=0.01)
    assert displaced([cross[0]] * 3, (0, 0, -5)) == approx([3])
    # The worst kind: parts that overlap by half, one above the other.
    tower = [e.Collider(e.Box((1, 1, 1)), (0, 0, z)) for z in (0.5, 1)]
    for depth in 0.25, 0.5, 0.75, 1, 1.5:
        assert displaced(tower, (0, 0, -depth)) == approx([depth], abs=0.09 * 1.5)


def test_a_watertight_body_displaces_its_hull():
    assert displaced(tub(), (0, 0, -0.5), watertight=True) == approx([2])
    assert displaced(tub(), (0, 0, -0.5)) == approx([2 - 1.9**2 * 0.45])


@pytest.mark.parametrize("inside", [0, 0.2, 0.5, 0.7, 1])
def test_only_what_is_within_the_banks_counts(inside):
    basin, cube = {"size": (4, 4, 2)}, e.Box((1, 1, 1))
    error = 0.08 if 0 < inside < 1 else 1e-9  # one that merely touches a bank loses nothing
    assert displaced(cube, (2.5 - inside, 0, -1), [basin]) == approx([inside], abs=error)
    assert displaced(cube, (0, 0, -2.5 + inside), [basin]) == approx([inside], abs=error)


def test_waters_that_meet_or_overlap_share_a_body():
    cube, left = e.Box((1, 1, 1)), {"size": (4, 4, 4), "top": (-2, 0, 0)}
    for x in 2, 1, -2:
        shares = displaced(cube, (-0.1, 0, 0.1), [left, {"size": (4, 4, 4), "top": (x, 0, 0)}])
        assert sum(shares) == (approx(0.4) if x > 0 else approx(0.4 * 0.6, abs=0.4 * 0.08))
    oil, brine = displaced(cube, (0, 0, -2), [{"density": 800}, {"top": (0, 0, -2.2)}])
    assert (oil, brine) == approx((0.7, 0.3), abs=0.05)


def test_depth_follows_a_tilted_surface_and_ends_at_the_banks():
    world, turn = e.World(), Rotation.from_euler("y", 0.2).as_quat()
    river = pool(world, (10, 2, 2), (0, 0, 1), body={"rotation": turn})
    assert river.depth_at((2, 0, 0)) == approx(1 - 2 * math.sin(0.2))
    assert [river.depth_at(p) for p in ((0, 1.1, 0), (0, 0, 1.1), (0, 0, -1.1))] == [None] * 3


@pytest.mark.parametrize(
    ("body", "water", "words"),
    [
        ({"trigger": False}, {}, "must be a trigger"),
        ({"shape": e.TriangleMesh(np.eye(3), [(0, 1, 2)])}, {}, "with an inside"),
        ({"shape": []}, {}, "with an inside"),
        ({}, {"density": 0}, "density must lie"),
        ({}, {"drag": -1}, "drag must lie"),
        ({}, {"current": (1, math.nan, 0)}, "current must lie"),
    ],
)
def test_bad_water_is_refused_by_name(body, water, words):
    world = e.World()
    world.add(e.Body(**{"shape": e.Sphere(1), "trigger": True, "name": "Pond", **body}))
    with pytest.raises(ValueError, match=f"Water in 'Pond': .*{words}"):
        world.add(e.Water("Pond", **water))
    assert world.surroundings == ()
