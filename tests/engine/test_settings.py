"""What the world's settings do to sleep and to far bodies."""

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Sphere, World, WorldSettings
from worlds import GRIPPY, settle, world_of


def test_a_world_takes_every_setting():
    settings = WorldSettings((0, 1, 0), 50, False, 0.1, 2, 0.01, 0.3, 40, 2)
    assert World(**vars(settings), threads=2).settings == settings
    with pytest.raises(ValueError, match="threads"):
        World(threads=0)


@pytest.mark.parametrize("settings", [{"sleep_speed": 0.2}, {"length_scale": 10}])
def test_what_is_slower_than_the_sleep_speed_sleeps_after_the_sleep_time(settings):
    balls = [Body(Sphere(0.5), position=(0, v * 99, 0), velocity=(v, 0, 0)) for v in (0.19, 0.21)]
    world, slow, fast = world_of(*balls, gravity=(0, 0, 0), sleep_time=1, **settings)
    world.step(0.95)
    assert not slow.asleep
    world.step(0.2)
    assert (slow.asleep, fast.asleep) == (True, False)


def test_far_bodies_wait_with_their_velocity_until_the_viewer_comes():
    balls = [Body(Sphere(0.5), position=(x, 0, 0), velocity=(0, 1, 0)) for x in (0, 50, 100)]
    world, near, middle, far = world_of(*balls, gravity=(0, 0, 0), simulation_distance=20)
    world.viewer = (0, 0, 0)
    world.step(1)
    assert [ball.position[1] for ball in (near, middle, far)] == approx([1, 0, 0], abs=0.02)
    assert (far.waiting, far.asleep, far.velocity) == (True, False, (0, 1, 0))
    for x in range(0, 45, 5):
        world.viewer = (x, 0, 0)
        world.step(0.15)
        assert [ball.waiting for ball in world.bodies] == [x >= 20, x <= 30, True]
    world.viewer = None
    world.step(0.15)
    start = far.position[1]
    world.step(0.5)
    assert far.position[1] - start == approx(0.5)


def test_a_level_ten_kilometres_out_is_as_steady_as_one_at_zero():
    def run(offset):
        ground = Body(Box((9, 9, 1)), motion="static", material=GRIPPY, position=offset)
        dice = [
            Body(Box((0.1, 0.1, 0.1)), position=np.add(offset, (i % 2 / 99, 0, 0.56 + i * 0.11)))
            for i in range(6)
        ]
        world, *_ = world_of(ground, *dice)
        assert settle(world, 3)
        return world.poses()[0] - offset

    home = run((0, 0, 0))
    assert home[1:, 2] == approx(0.55 + np.arange(6) / 10, abs=1e-3)
    assert run((1e4, -1e4, 1e4)) == approx(home, abs=1e-4)


def test_a_spin_counts_by_the_speed_that_it_gives_the_body():
    """At 0.1 rad/s the tips of a 2 m rod move at 0.1 m/s, and its sides at under 0.002."""
    rod = Box((2, 0.02, 0.02))
    world, rolling, swinging, strict = world_of(
        Body(rod, angular_velocity=(0.1, 0, 0)),
        Body(rod, position=(0, 5, 0), angular_velocity=(0, 0, 0.1)),
        Body(rod, position=(0, 9, 0), angular_velocity=(0.1, 0, 0), sleep_spin=0.05),
        gravity=(0, 0, 0),
    )
    world.step(0.8)
    assert (rolling.asleep, swinging.asleep, strict.asleep) == (True, False, False)
