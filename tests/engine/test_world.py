"""The world as programs use it: time, names, sleep, triggers and bad input."""

import math

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Hull, Sphere, TriangleMesh, World
from scenes import SCENES
from worlds import G, floor, grid, settle, solids, turn, world_of

CUBE = Box((1, 1, 1))


def test_the_rest_of_a_step_is_carried_over():
    world = World(tick_rate=10)
    assert [world.step(0.25) for _ in range(4)] == [2, 3, 2, 3]
    assert world.time == 1


def test_how_time_is_cut_up_changes_nothing():
    def run(steps):
        world, *_ = world_of(*SCENES["pile20"]().bodies)
        for seconds in steps:
            world.step(seconds)
            world.raycast((0, 0, 20), (0, 0, -1))
        return np.hstack(world.poses())

    assert np.array_equal(run([1.5]), run([0.01] * 150))


def test_bodies_are_found_by_name():
    world, crate = world_of(Body(CUBE, name="Crate"))
    assert world["Crate"] is crate
    with pytest.raises(KeyError, match="try 'Crate'"):
        world["crate"]
    with pytest.raises(ValueError, match="already has"):
        world.add(Body(CUBE, name="Crate"))


def test_a_body_can_join_a_running_world():
    world, _, first = world_of(floor(), Body(CUBE, position=(0, 0, 0.5)))
    assert settle(world, 2)
    second = world.add(Body(CUBE, position=(0, 0, 2)))
    assert settle(world, 5)
    assert (first.position[2], second.position[2]) == approx((0.5, 1.5), abs=2e-3)


def test_a_hit_wakes_the_whole_stack_and_no_other():
    stacks = [Body(CUBE, position=(x, 0, z)) for x in (0, 5) for z in (0.5, 1.5)]
    world, _, *boxes = world_of(floor(), *stacks)
    assert settle(world, 2)
    world.add(Body(Sphere(0.3), position=(-2, 0, 0.6), velocity=(10, 0, 0)))
    world.step(0.2)
    assert [box.asleep for box in boxes] == [False, False, True, True]


def test_a_body_that_starts_asleep_hangs_until_it_is_hit():
    hanging = Body(CUBE, position=(0, 0, 3), asleep=True)
    world, hanging, _ = world_of(hanging, Body(Sphere(0.2), position=(0, 0, 9)))
    world.step(0.9)
    assert hanging.position == (0, 0, 3)
    world.step(0.6)
    assert hanging.position[2] < 2


def test_a_body_that_never_sleeps_keeps_its_island_awake():
    bodies = Body(CUBE, position=(0, 0, 0.5)), Body(CUBE, position=(0, 0, 1.5), can_sleep=False)
    world, _, below, above = world_of(floor(), *bodies)
    world.step(2)
    assert not below.asleep
    assert not above.asleep


def test_taking_the_floor_away_wakes_what_lay_on_it():
    world, ground, box = world_of(floor(), Body(CUBE, position=(0, 0, 0.5)))
    assert settle(world, 2)
    ground.position = (0, 0, -1.5)
    assert settle(world, 5)
    assert box.position[2] == approx(-0.5, abs=1e-3)


def test_setting_a_velocity_wakes_a_body():
    world, _, box = world_of(floor(), Body(CUBE, position=(0, 0, 0.5)))
    assert settle(world, 2)
    box.velocity = (0, 0, G / 2)
    world.step(0.5)
    assert box.position[2] == approx(0.5 + G / 8, abs=1e-3)


def test_a_kinematic_body_that_starts_to_move_wakes_its_load():
    lift = Body(Box((4, 4, 1)), motion="kinematic")
    world, lift, box = world_of(lift, Body(CUBE, position=(0, 0, 1)))
    assert settle(world, 2)
    lift.velocity = (0, 0, 1)
    world.step(1)
    assert box.position[2] == approx(2, abs=2e-3)


@pytest.mark.parametrize("name", ["box", "sphere", "cylinder", "compound"])
def test_a_trigger_reports_and_does_not_push(name):
    zone = Body(solids()[name], motion="static", trigger=True)
    ball = Body(Sphere(0.1), position=(-2, 0, 0), velocity=(2, 0, 0))
    world, zone, ball = world_of(zone, ball, gravity=(0, 0, 0))
    inside = [zone.overlaps for _ in range(4) if world.step(0.5)]
    assert inside == [(), (ball,), (), ()]
    assert ball.velocity == (2, 0, 0)


def test_a_ghost_overlaps_a_mesh():
    ghost = Body(CUBE, position=(0.3, 0, 0.6), trigger=True, rotation=turn("z", 20))
    world, ground, ghost = world_of(Body(grid(4, 8), motion="static"), ghost)
    assert ghost.overlaps == ()
    world.step(0.3)
    assert ghost.overlaps == (ground,)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Sphere(0), "radius"),
        (lambda: Box((1, 1)), "3 values"),
        (lambda: Hull([(0, 0, math.nan)] * 4), "finite"),
        (lambda: TriangleMesh(np.eye(3), [(0, 1, 3)]), "index"),
        (lambda: Body(CUBE, name="Crate", mass=0), "'Crate'.*mass"),
        (lambda: Body(CUBE, name="Crate", position=(0, math.inf, 0)), "'Crate'.*position"),
        (lambda: Body(CUBE, rotation=(0, 0, 0, 0)), "rotation"),
        (lambda: Body(CUBE, motion="active"), "motion"),
        (lambda: World(tick_rate=0), "tick_rate"),
        (lambda: World().step(-1), "seconds"),
        (lambda: World().add(Body(Hull(np.arange(9).reshape(3, 3)), name="Rod")), "'Rod'"),
        (lambda: World().raycast((0, 0, 0), (0, 0, 0)), "direction"),
    ],
)
def test_bad_input_is_refused_by_name(make, words):
    with pytest.raises(ValueError, match=words):
        make()
