"""Animated bodies, against SciPy's interpolation and closed forms."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation, Slerp

from rigidkit.engine import Body, Box, Collider, Keyframes, Sphere, World
from worlds import GRIPPY, G, turn, world_of

DECK = Box((6, 6, 1))
UPRIGHT = (0, 0, 0, 1)


def slide(times, positions, **more):
    return Keyframes(times, positions, [UPRIGHT] * len(times), **more)


def animated(keys, shape=DECK, **more):
    return Body(shape, motion="kinematic", keyframes=keys, **more)


def test_random_tracks_are_followed_exactly():
    random, world = np.random.default_rng(3), World()
    world.step(0.3)  # keys count from when a body is added
    lopsided = [Collider(Box((1, 2, 3)), position=(1, 0, 2))]
    for index in range(12):
        count = random.integers(2, 7)
        poses = random.normal(size=(count, 7))[np.sort(random.integers(count, size=count))]
        times = np.cumsum(random.uniform(0.02, 0.3, count))
        keys = Keyframes(times, poses[:, :3], poses[:, 3:], loop=index % 2)
        world.add(animated(keys, lopsided))
    for tick in range(90):
        if tick == 40:
            world.remove(world.bodies[1])
        for body in world.bodies:
            keys = body.definition.keyframes
            times = keys.times.astype(float)
            since, span = max(tick / 60 - times[0], 0), times[-1] - times[0]
            time = min(times[0] + (since % span if keys.loop else since), times[-1])
            expected = [np.interp(time, times, axis) for axis in keys.positions.T]
            assert body.position == approx(expected, abs=1e-8)
            rotation = Slerp(times, Rotation.from_quat(keys.rotations))(time)
            assert (rotation.inv() * Rotation.from_quat(body.rotation)).magnitude() < 1e-7
        world.step(1 / 60)


def test_a_lift_and_a_turntable_carry_their_loads_which_sleep_in_the_pauses():
    lift = slide([1, 2], [(20, 0, 0), (20, 0, 0.5)])
    table = Keyframes([0, 1, 2], [(0, 0, 0)] * 3, [UPRIGHT, UPRIGHT, turn("z", 20)])
    decks = [animated(keys, material=GRIPPY) for keys in (lift, table)]
    boxes = [Body(Box((1, 1, 1)), material=GRIPPY, position=(x, 0, 1)) for x in (20, 1)]
    world, lift, table, raised, turned = world_of(*decks, *boxes)
    world.step(0.9)
    assert (raised.asleep, turned.asleep) == (True, True)
    world.step(0.6)
    assert lift.velocity == approx((0, 0, 0.5))
    assert table.angular_velocity == approx((0, 0, math.radians(20)))
    assert raised.position[2] == approx(1.25, abs=2e-3)
    assert turned.angular_velocity[2] == approx(math.radians(20), rel=0.01)
    world.step(1.7)
    angle = math.radians(20)
    assert turned.position == approx((math.cos(angle), math.sin(angle), 1), abs=5e-3)
    assert (raised.asleep, turned.asleep, lift.velocity) == (True, True, (0, 0, 0))
    assert len(world._simulation.awake) == 0


def test_the_jump_of_an_open_loop_is_no_motion():
    world, belt = world_of(animated(slide([0, 0.21], [(0, 0, 0), (0.21, 0, 0)], loop=True)))
    for _ in range(30):
        world.step(1 / 60)
        assert belt.velocity == approx((1, 0, 0))


def test_a_handover_throws_the_body_and_the_next_catches_it():
    release = 11 / 24  # between two ticks, and at the last key
    keys = slide([0, release], [(0, 0, 0), (3 * release, 0, 0)], handovers=[release, 1.5])
    world, ball = world_of(animated(keys, Sphere(0.1)))
    world.step(1)
    assert ball.motion == "dynamic"
    assert ball.velocity[0] == approx(3)
    assert ball.position[0] == approx(3)
    assert ball.velocity[2] == approx(-G * (1 - release), abs=G / 60)
    world.step(1)
    assert (ball.motion, ball.velocity) == ("kinematic", (0, 0, 0))
    assert ball.position == approx((3 * release, 0, 0))
    with pytest.raises(ValueError, match="keyframes"):
        ball.position = (0, 0, 0)


def test_a_body_that_is_let_go_lands_on_the_ground_that_it_passed_through():
    keys = slide([0, 0.5], [(0, 0, -2), (0, 0, 0.7)], handovers=[0.6])
    world, _, ball = world_of(Body(DECK, motion="static"), animated(keys, Sphere(0.1)))
    world.step(1.5)
    assert ball.position == approx((0, 0, 0.6), abs=1e-3)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: slide([0, 0], [(0, 0, 0)] * 2), "increase"),
        (lambda: slide([0, 1], [(0, 0, 0)]), "shape"),
        (lambda: slide([0], [(0, math.nan, 0)]), "finite"),
        (lambda: slide([0], [(0, 0, 0)], handovers=[2, 1]), "handovers"),
        (lambda: Body(DECK, name="Door", keyframes=slide([0], [(0, 0, 0)])), "'Door'.*handover"),
        (lambda: animated(slide([0], [(0, 0, 0)], handovers=[1]), mass=0), "mass"),
    ],
)
def test_bad_keyframes_are_refused(make, words):
    with pytest.raises(ValueError, match=words):
        make()
