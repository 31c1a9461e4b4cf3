"""Every pair of shapes collides, and what is stacked stays."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from engines.rigidkit import simulate
from grading import grade
from rigidkit.engine import Body, Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Sphere, World
from scenes import SCENES
from worlds import CUBE_POINTS, all_solids, floor, grid, settle, turn, world_of

CUBE = Box((1, 1, 1))


def test_every_shape_stops_on_every_shape():
    world, tops = World(), {}
    guided = {"lock_position": (True, True, False), "lock_rotation": (True, True, True)}
    for place, ((lower, below), (upper, above)) in enumerate(
        product(all_solids().items(), repeat=2)
    ):
        world.add(Body(below, motion="static", position=(3 * place, 0, 0)))
        tops[lower, upper] = world.add(Body(above, position=(3 * place, 0, 1.5), **guided))
    world.step(1)
    assert {pair: top.position[2] for pair, top in tops.items()} == approx(
        dict.fromkeys(tops, 1.0), abs=2e-3
    )


@pytest.mark.parametrize("kind", ["box", "hull", "cylinder", "mesh"])
def test_tumbled_shapes_come_to_rest_on_a_side(kind):
    heights = {"sphere": [0.5], "capsule": [0.3], "cone": [0.5, 0.5 / 5**0.5]}
    bodies = [
        Body(shape, name=name, position=(3 * place - 10, 0.3, 1.5), rotation=turn("xy", (35, 20)))
        for place, (name, shape) in enumerate(all_solids().items())
    ]
    world, _, *handles = world_of(floor(kind), *[replace(b, angular_damping=2) for b in bodies])
    assert settle(world, 10)
    for body in handles:
        assert min(abs(body.position[2] - h) for h in heights.get(body.name, [0.5])) < 1e-3


@pytest.mark.parametrize("shape", [CUBE, Hull(CUBE_POINTS), Cylinder(0.5, 1)])
def test_a_stack_stands_and_sleeps(shape):
    stack = [Body(shape, position=(0.02 * (i % 3), 0.02 * (i % 2), 0.5 + i)) for i in range(8)]
    world, _, *handles = world_of(floor(), *stack)
    assert settle(world, 3)
    assert np.array([h.position for h in handles]) == approx(
        np.array([body.position for body in stack]), abs=3e-3
    )


def test_a_capsule_lies_across_two_rails():
    rails = [Body(Box((0.2, 4, 1)), motion="static", position=(x, 0, 0)) for x in (-0.6, 0.6)]
    log = Body(Capsule(0.2, 2), position=(0.1, 0, 1), rotation=turn("y", 88))
    world, _, _, log = world_of(*rails, log)
    assert settle(world, 3)
    assert log.position[2] == approx(0.7, abs=1e-3)


def test_uneven_multi_spheres_rest_on_their_spheres():
    club = MultiSphere([(0, 0, 0), (1, 0, 0)], [0.3, 0.1])
    pebble = MultiSphere([(0, 0, 0), (0.8, 0, 0), (0.3, 0.7, 0)], [0.3, 0.2, 0.1])
    bodies = [
        Body(shape, position=(0, y, 1), rotation=turn("xy", (20, 10)), angular_damping=5)
        for shape, y in ((club, -3), (pebble, 3))
    ]
    world, _, *handles = world_of(floor("mesh"), *bodies)
    assert settle(world, 5)
    for body in handles:
        shape = body.definition.shape
        heights = Rotation.from_quat(body.rotation).apply(shape.centers)[:, 2] + body.position[2]
        assert heights == approx(shape.radii, abs=1e-3)


def test_a_heavy_body_does_not_press_a_light_one_through_a_mesh():
    light = [Body(Cone(0.04, 0.1), position=(3 * k + 0.3, 0.2, 0.05), mass=0.05) for k in range(4)]
    heavy = [Body(CUBE, position=(3 * k + 0.3, 0.2, 0.7 + k), mass=2000) for k in range(4)]
    world, _, *handles = world_of(floor("mesh"), *light, *heavy)
    world.step(1.5)
    assert min(body.position[2] for body in handles) > -0.05


def test_a_ball_finds_the_bottom_of_a_concave_mesh():
    trough = Body(grid(8, 8, lambda x, y: np.abs(x)), motion="static")
    world, _, ball = world_of(trough, Body(Sphere(0.5), position=(2, 0.3, 4), angular_damping=1))
    assert settle(world, 10)
    assert ball.position == approx((0, 0.3, 0.5 * 2**0.5), abs=5e-3)


def test_a_box_over_the_edge_falls_and_one_within_stays():
    table = Body(Box((2, 6, 1)), motion="static", position=(-1, 0, -0.5))
    boxes = [Body(CUBE, position=(x, y, 0.5)) for x, y in ((-0.05, -2), (0.05, 2))]
    world, _, within, over = world_of(table, *boxes)
    world.step(2.5)
    assert within.position == approx((-0.05, -2, 0.5), abs=1e-3)
    assert over.position[2] < -1


def test_bodies_that_start_in_overlap_part_without_a_jump():
    world, _, box = world_of(floor(), Body(CUBE, position=(0, 0, 0.1)))
    heights = [box.position[2] for _ in range(60) if world.step(1 / 60)]
    assert max(heights) == approx(0.5, abs=1e-3)


def test_many_bodies_on_one():
    tray = Body(Box((7, 7, 0.2)), position=(0, 0, 0.1), mass=5)
    cubes = [
        Body(CUBE, position=(1.2 * x, 1.2 * y, 0.7)) for x, y in product(range(-2, 3), repeat=2)
    ]
    world, _, _, *handles = world_of(floor(), tray, *cubes)
    assert settle(world, 3)
    assert [cube.position[2] for cube in handles] == approx([0.7] * 25, abs=2e-3)


@pytest.mark.parametrize(
    ("group", "mask", "collides"), [(1, 2, True), (1, 1, False), (4, 2, False), (5, 6, True)]
)
def test_both_masks_must_agree(group, mask, collides):
    ball = Body(Sphere(0.5), position=(0, 0, 1), group=group, mask=mask)
    world, _, ball = world_of(floor(group=2, mask=3), ball)
    world.step(1)
    assert (ball.position[2] > 0) == collides


@pytest.mark.parametrize(("name", "drift"), [("col20", 0.03), ("heavy100", 0.01), ("pyr55", 0.01)])
def test_standing_scenes_stand(name, drift):
    setup = replace(SCENES[name](), seconds=4)
    assert grade(setup, simulate(setup)).drift < drift


@pytest.mark.parametrize(("name", "seconds"), [("pile20", 4), ("hulls300", 2), ("tunnel20", 3)])
def test_nothing_falls_through(name, seconds):
    setup = replace(SCENES[name](), seconds=seconds)
    assert grade(setup, simulate(setup)).lost == 0
