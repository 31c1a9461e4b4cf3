"""What all additions share: their comings and goings, and the same bits however they are run."""

import numpy as np
import pytest

from lively_scene import lively_scene
from mixed_scene import fingerprint, state_of
from rigidkit.engine import Air, Body, Explosion, ForceField, Governor, Pin, Rope, Sphere, World
from rigidkit.exporter import load, save

TICKS = 40


@pytest.fixture(scope="module")
def expected():
    world = lively_scene().world()
    return fingerprint(world, TICKS), state_of(world)


def test_an_exported_file_gives_the_same_bits(expected, tmp_path):
    save(lively_scene(), tmp_path / "lively.rkb")
    assert fingerprint(load(tmp_path / "lively.rkb").world(), TICKS) == expected[0]


def test_going_back_from_an_emptied_world_gives_the_same_bits(expected):
    world = lively_scene().world()
    world.step(TICKS / 120)
    halfway, controllers = world.snapshot(), world.controllers
    assert world.fractures[0].broken
    for handle in (*world.bodies, *world.surroundings, *world.soft_bodies):
        if handle in world:
            world.remove(handle)
            world.step(1 / 60)
    assert not world.controllers
    assert not world._simulation.systems.running
    world.restore(halfway)
    assert world.controllers == controllers
    world.step(TICKS / 120)
    assert np.array_equal(state_of(world), expected[1])


@pytest.mark.parametrize(
    "push",
    [
        Air(wind=(5, 0, 0)),
        ForceField("wind", 20, rotation=(0, 1, 0, 1)),
        Explosion(position=(-1, 0, 0)),
    ],
    ids=lambda push: type(push).__name__,
)
def test_surroundings_wake_and_move_a_rope_in_a_world_with_no_bodies(push):
    world = World()
    rope = world.add(Rope([(0, 0, 1 - k / 5) for k in range(6)], pins=[Pin(0)], mass=0.1))
    world.step(0.75)
    assert rope.asleep
    world.add(push)
    world.step(0.15)
    assert rope.positions[-1, 0] > 0.01


def test_a_body_has_one_controller_and_coasts_without_it():
    world = World(gravity=(0, 0, 0))
    ball = world.add(Body(Sphere(0.5), name="Ball"))
    governor = world.add(Governor("Ball", target=(2, 0, 0), scale=1))
    assert ball.controller is governor and governor in world
    with pytest.raises(ValueError, match="has a controller already"):
        world.add(Governor(ball))
    world.step(0.1)
    world.remove(governor)
    ball.velocity = (0, 1, 0)
    world.step(0.1)
    assert ball.controller is None and ball.velocity == (0, 1, 0)
    with pytest.raises(ValueError, match="no longer in its world"):
        governor.target = (1, 0, 0)
    with pytest.raises(ValueError, match="no body is named 'Bal'; try 'Ball'"):
        world.add(Governor("Bal"))
