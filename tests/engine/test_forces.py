"""Forces and impulses against Newton's laws; the cap on ticks; interpolation."""

import math

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Sphere
from worlds import GRIPPY, SLICK, G, floor, settle, turn, world_of

CUBE = Box((1, 1, 1))  # its moment is m / 6
SPACE = {"gravity": (0, 0, 0)}


def test_a_force_lasts_one_step():
    world, ball = world_of(Body(Sphere(0.5), mass=2), **SPACE)
    ball.apply_force((1, 0, 0))
    world.step(0.5)
    assert ball.velocity == approx((0.25, 0, 0), abs=1e-14)
    assert ball.position[0] == approx(0.5 * 0.5 * 0.5**2, rel=0.01)
    world.step(0.5)
    assert ball.velocity == approx((0.25, 0, 0), abs=1e-14)


@pytest.mark.parametrize("cap", [None, 2])
def test_any_steps_deliver_force_times_time(cap):
    world, cube = world_of(Body(CUBE, mass=3), **SPACE)
    random = np.random.default_rng(1)
    seconds, forces = random.choice([0, 0.003, 0.011, 0.04, 0.09], 30), random.normal(size=(30, 3))
    for time, force in zip(seconds, forces, strict=True):
        cube.apply_force(force)
        cube.apply_torque((0, 0, force[0]))
        assert world.step(time, cap) <= (cap or 6)
    world.step(1 / 60)
    impulse = seconds @ forces
    assert cube.velocity == approx(impulse / 3, abs=1e-12)
    assert cube.angular_velocity == approx((0, 0, impulse[0] / 0.5), abs=1e-12)


def test_impulses_at_a_point_and_with_locks():
    locks = {"lock_position": (True, False, False), "lock_rotation": (False, False, True)}
    world, free, locked, wall = world_of(
        Body(CUBE, mass=6),
        Body(CUBE, mass=6, position=(0, 0, 5), **locks),
        Body(CUBE, motion="kinematic", position=(0, 0, 9)),
        **SPACE,
    )
    for body in world.bodies:
        body.apply_impulse((6, 12, 0), np.add(body.position, (0.5, 0, 0)))
        body.apply_angular_impulse((2, 0, 0))
    assert free.velocity + free.angular_velocity == approx((1, 2, 0, 2, 0, 6))
    assert locked.velocity + locked.angular_velocity == approx((0, 2, 0, 2, 0, 0))
    assert wall.velocity == (0, 0, 0)


def test_forces_wake_bodies_and_work_against_friction():
    """With a friction of 1, a cube slips at its weight, and tips at half of it on its top edge."""
    cubes = [Body(CUBE, material=GRIPPY, position=(0, y, 0.5)) for y in (0, 3, 6, 9)]
    world, _, held, slides, stands, tips = world_of(floor(), *cubes)
    assert settle(world, 2)
    held.apply_force((0.9 * G, 0, 0), (0, 0, 0))
    slides.apply_force((1.5 * G, 0, 0), (0, 3, 0))
    stands.apply_force((0.45 * G, 0, 0), (0, 6, 1))
    tips.apply_force((0.6 * G, 0, 0), (0, 9, 1))
    world.step(0.6)
    assert not held.asleep
    assert held.position == approx((0, 0, 0.5), abs=1e-3)
    assert slides.velocity[0] == approx(0.5 * G * 0.6, rel=0.03)
    assert stands.position == approx((0, 6, 0.5), abs=1e-3)
    assert tips.position[2] > 0.55


def test_a_load_does_not_swallow_the_force_on_its_bearer():
    light = Body(CUBE, material=SLICK, position=(0, 0, 0.5))
    world, _, light, _ = world_of(floor(), light, Body(CUBE, mass=50, position=(0, 0, 1.5)))
    world.step(0.3)
    light.apply_force((1, 0, 0))
    world.step(0.2)
    assert light.velocity[0] == approx(0.2, rel=0.05)


def test_a_great_force_does_not_push_through_a_wall():
    wall = Body(Box((0.02, 5, 5)), motion="static", position=(1, 0, 0))
    world, _, ball = world_of(wall, Body(Sphere(0.1)), **SPACE)
    ball.apply_force((2e4, 0, 0))
    world.step(0.1)
    assert ball.position[0] == approx(0.89, abs=0.02)


def test_ticks_beyond_the_cap_are_skipped():
    world, *_ = world_of(tick_rate=10)
    assert [world.step(1.05, max_ticks=3), world.step(0.05)] == [3, 1]
    assert world.time == 0.4


def test_interpolated_poses_run_evenly_one_tick_behind():
    ball = Body(Sphere(1), velocity=(2, 0, 0), angular_velocity=(0, 0, 1))
    world, ball = world_of(ball, tick_rate=10, **SPACE)
    world.step(0.1)
    for time in np.arange(1, 9) * 0.03:
        world.step(0.03)
        positions, rotations = world.poses(interpolate=True)
        assert positions[0] == approx((2 * time, 0, 0))
        assert rotations[0] == approx(turn("z", math.degrees(time)))
    ball.position = (9, 9, 9)
    assert world.poses(interpolate=True)[0][0] == approx((9, 9, 9))
