"""Bodies that nothing holds follow the parabola, whatever else goes on in their world."""

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Ball, Body, Fixed, Sphere
from worlds import G, floor, world_of

TICK = 1 / 60
UNDAMPED = {"linear_damping": 0, "angular_damping": 0}


def ball(*position, **settings):
    return Body(Sphere(0.5), position=position, mass=1, **UNDAMPED, **settings)


@pytest.mark.parametrize("company", ["none", "contact", "joint"])
def test_a_thrown_body_follows_the_parabola(company):
    others = {
        "none": [],
        "contact": [floor(), ball(0, 5, 0.5)],
        "joint": [ball(1, 5, 5, name="Bob"), Ball("Bob", position=(0, 5, 5))],
    }[company]
    world, thrown, *_ = world_of(ball(0, 0, 30, velocity=(3, 0, 4)), *others, sleep=False)
    world.step(2)
    assert thrown.position == approx((6, 0, 38 - 2 * G), abs=1e-9)
    assert thrown.velocity == approx((3, 0, 4 - 2 * G), abs=1e-9)


def test_so_does_a_body_whose_joint_broke_among_sound_ones():
    bodies = [ball(2 * k, 0, 30, name=str(k)) for k in range(8)]
    joints = [Fixed(str(k), break_force=G * (2 if k else 0.5)) for k in range(8)]
    world, dropped, *_ = world_of(*bodies, *joints)
    world.step(TICK)
    height, speed = dropped.position[2], dropped.velocity[2]
    world.step(1)
    assert dropped.position[2] == approx(height + speed - G / 2, abs=1e-6)


def test_a_landing_gives_no_jolt():
    """Drops that arrive at all phases of a tick gain G until they touch, and then lie still."""
    drops = [ball(2 * k - 10, 0, 1.5 + 0.007 * k) for k in range(11)]
    world, *_ = world_of(*drops, floor(), sleep=False)
    heights = []
    for _ in range(60):
        world.step(TICK)
        heights.append(world.poses()[0][:11, 2] - 0.5)
    heights, times = np.array(heights), TICK * np.arange(1, 61)[:, None]
    expected = np.maximum(1 + 0.007 * np.arange(11) - G * times**2 / 2, 0)
    assert heights == approx(expected, abs=1e-3)
