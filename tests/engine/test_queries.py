"""Casts and overlaps, against closed forms and SciPy's hulls."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Capsule, Hull, MultiSphere, Sphere, World
from worlds import floor, grid, solids, turn, world_of

DOWN = (0, 0, -1)
PROBES = {name: shape for name, shape in solids().items() if name != "mesh"}
PROBES["multi-sphere"] = MultiSphere([(0, 0, -0.2), (0, 0, 0.4)], [0.3, 0.1])


def static(shape, **more):
    return Body(shape, motion="static", **more)


@pytest.mark.parametrize("ground", ["box", "hull", "cylinder", "mesh"])
def test_every_shape_is_stopped_by_every_ground(ground):
    world, ground = world_of(floor(ground))
    for shape in PROBES.values():
        hit = world.shapecast(shape, (0.3, 0.2, 3), (3, 0, -4), rotation=turn("z", 25))
        assert hit.body is ground
        assert hit.distance == approx(2.5 / 0.8, abs=1e-4)
        assert hit.normal == approx((0, 0, 1), abs=5e-3)
        assert hit.point[2] == approx(0, abs=1e-4)
        assert world.shapecast(shape, (0, 0, 3), DOWN, 2.49) is None
        assert world.overlap_many(shape, [(0, 0, 0.49), (0, 0, 0.51)]) == [(ground,), ()]


@pytest.mark.parametrize("seed", range(4))
def test_hulls_meet_where_a_ray_meets_their_minkowski_difference(seed):
    random = np.random.default_rng(seed)
    a, b = (Hull(random.normal(size=(12, 3))) for _ in range(2))
    turns = Rotation.random(2, random_state=seed)
    world, body = world_of(static(a, rotation=turns[0].as_quat()))
    a_points, b_points = (
        t.apply(h.points.astype(float)) for t, h in zip(turns, (a, b), strict=True)
    )
    planes = ConvexHull((a_points[:, None] - b_points).reshape(-1, 3)).equations
    origins = random.normal(size=(200, 3)) * 3
    directions = random.normal(size=(200, 3)) * 2 - origins
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    height, climb = origins @ planes[:, :3].T + planes[:, 3], directions @ planes[:, :3].T
    enter = np.where(climb < 0, -height / climb, -np.inf).max(axis=1)
    leave = np.where(climb > 0, -height / climb, np.inf).min(axis=1)
    inside = height.max(axis=1) < 0
    expected = np.where((enter <= leave) & (enter > 0), enter, np.inf)

    hits = world.shapecast_many(b, origins, directions, rotations=turns[1].as_quat())
    assert hits.distances[~inside] == approx(expected[~inside], abs=1e-4)
    found = world.overlap_many(b, origins, rotations=turns[1].as_quat())
    assert found == [(body,) * flag for flag in inside.tolist()]


def test_a_ball_that_is_cast_past_a_ball():
    world, _ = world_of(static(Sphere(0.7)))
    aside = np.array([0, 0.5, 0.99, 1.01])
    hits = world.shapecast_many(Sphere(0.3), [(-5, y, 0) for y in aside], (1, 0, 0))
    assert hits.distances[:3] == approx(5 - np.sqrt(1 - aside[:3] ** 2), abs=1e-4)
    assert hits.points[:3] == approx(0.7 * hits.normals[:3], abs=1e-6)
    assert (hits[3], hits.bodies[3], hits.distances[3]) == (None, None, math.inf)


@pytest.mark.parametrize("ground", ["box", "mesh"])
def test_a_shape_on_the_ground_can_slide_and_rise_but_not_sink(ground):
    world, _ = world_of(floor(ground))
    for shape in PROBES["box"], PROBES["capsule"]:
        hits = world.shapecast_many(shape, [(0, 0, 0.5)] * 3, [(1, 0.3, 0), (0, 0, 1), DOWN], 5)
        assert hits.distances.tolist() == [math.inf, math.inf, 0]


def test_a_batch_of_rays_samples_a_slope():
    world, _ = world_of(static(grid(8, 8, lambda x, y: x / 2)))
    origins = np.random.default_rng(0).uniform(-3.9, 3.9, (300, 3)) + np.array([0, 0, 9])
    hits = world.raycast_many(origins, DOWN)
    assert hits.points == approx(np.column_stack([origins[:, :2], origins[:, 0] / 2]))
    assert len(world.raycast_many([], DOWN)) == len(world.overlap_many(Sphere(1), [])) == 0


def test_rays_meet_a_multi_sphere_as_they_meet_the_same_capsule():
    random = np.random.default_rng(0)
    origins = random.normal(size=(300, 3))
    directions = random.normal(size=(300, 3)) / 2 - origins
    shapes = Capsule(0.5, 1), MultiSphere([(0, 0, -0.5), (0, 0, 0.5), (0, 0, 0)], [0.5, 0.5, 0.2])
    exact, found = (world_of(static(s))[0].raycast_many(origins, directions) for s in shapes)
    assert found.distances == approx(exact.distances, abs=1e-4)
    assert found.normals == approx(exact.normals, abs=2e-3, nan_ok=True)


def test_a_ray_meets_the_flank_of_a_tapered_capsule():
    world, _ = world_of(static(MultiSphere([(0, 0, 0), (0, 0, 1)], [0.8, 0.2])))
    hit = world.raycast((5, 0, 0.7), (-1, 0, 0))  # the flank is 0.8 x + 0.6 z = 0.8
    assert hit.point == approx((0.475, 0, 0.7), abs=1e-5)
    assert hit.normal == approx((0.8, 0, 0.6), abs=1e-3)


def test_masks_and_triggers_choose_what_is_seen():
    slab = Box((4, 4, 0.2))
    world, zone, glass, wall = world_of(
        static(slab, position=(0, 0, 2), trigger=True),
        static(slab, position=(0, 0, 1), ray_mask=1),
        static(slab, ray_mask=2),
    )
    for more, seen in ({}, glass), ({"mask": 2}, wall), ({"triggers": True}, zone):
        assert world.raycast_many([(0, 0, 5)], DOWN, **more).bodies == (seen,)
        assert world.shapecast(Sphere(0.1), (0, 0, 5), DOWN, **more).body is seen
    assert world.overlap(Sphere(3), (0, 0, 0)) == (glass, wall)
    assert world.overlap(Sphere(3), (0, 0, 0), mask=2, triggers=True) == (zone, wall)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda w: w.raycast_many([(0, 0, math.nan)], DOWN), "origin.*finite"),
        (lambda w: w.raycast_many([(0, 0, 0)] * 2, [DOWN] * 3), r"direction.*\(2, 3\)"),
        (lambda w: w.raycast((0, 0, 0), DOWN, math.nan), "max_distance"),
        (lambda w: w.shapecast(grid(1, 1), (0, 0, 0), DOWN), "convex"),
        (lambda w: w.overlap("ball", (0, 0, 0)), "shape"),
    ],
)
def test_bad_questions_are_refused(ask, words):
    with pytest.raises(ValueError, match=words):
        ask(World())


def test_an_empty_world_answers():
    world = World()
    assert world.shapecast(Sphere(1), (0, 0, 0), DOWN) is world.raycast((0, 0, 0), DOWN) is None
    assert world.overlap(Sphere(1), (0, 0, 0)) == ()
