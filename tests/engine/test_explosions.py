"""Explosions, against their impulse times the area that faces them."""

import math

import numpy as np
import pytest

from rigidkit.engine import Body, Box, Explosion, Fracture, Sphere, TriangleMesh, World
from rigidkit.engine.surroundings.explosions.system import blast_at

CUBE = Box((1, 1, 1))
TICK = 1 / 60


def space():
    return World(gravity=(0, 0, 0))


def crate(world, position, shape=CUBE, mass=100, **more):
    return world.add(Body(shape, position=position, mass=mass, asleep=True, **more))


def test_momentum_is_the_impulse_times_the_area_and_the_falloff():
    world = space()
    cube, ball = crate(world, (50.5, 0, 0)), crate(world, (0, -50, 0), Sphere(0.5))
    feather, far = crate(world, (0, 0, 50.5), mass=1e-3), crate(world, (-101, 0, 0))
    world.add(Explosion(400, 100, falloff=2, max_speed=20))
    world.step(TICK)
    assert cube.velocity == pytest.approx((1, 0, 0), abs=0.001)
    assert cube.angular_velocity == pytest.approx((0, 0, 0), abs=1e-9)
    assert ball.velocity == pytest.approx((0, -math.pi / 4, 0), abs=0.03)
    assert feather.velocity == pytest.approx((0, 0, 5), abs=0.01)
    assert far.asleep


def test_a_small_blast_finds_the_middle_of_a_large_wall():
    """At a distance of 1, a ring of radius r takes 2 pi r dr / (1 + r²) along the normal."""
    world = space()
    wall = crate(world, (0, 0, 1.5), Box((40, 30, 1)))
    world.add(Explosion(100, 2, falloff=0))
    world.step(TICK)
    assert wall.velocity[2] == pytest.approx(2 * math.pi * math.log(2), rel=0.03)


@pytest.mark.parametrize("cover", [True, False])
def test_a_wall_shields_what_is_behind_it(cover):
    world = space()
    world.add(Body(Box((0.1, 10, 10)), position=(20, 5, 0), motion="static"))
    hidden, half = crate(world, (40, 3, 0)), crate(world, (40, 0, 0))
    world.add(Explosion(100, 100, falloff=0, cover=cover))
    world.step(TICK)
    assert hidden.asleep == cover
    assert half.velocity[0] == pytest.approx(0.5 if cover else 1, rel=0.01)
    assert (half.angular_velocity[2] > 0.1) == cover


def test_one_that_lies_on_a_floor_reaches_what_stands_on_it_and_nothing_under_it():
    world = World()
    sheet = TriangleMesh([(-50, -50, 0), (50, -50, 0), (0, 50, 0)], [(0, 1, 2)])
    world.add(Body(sheet, motion="static"))
    above, below = crate(world, (2, 0, 0.5)), crate(world, (2, 0, -2))
    world.add(Explosion())
    world.step(TICK)
    assert above.velocity[0] > 5
    assert below.asleep


def test_it_goes_off_at_its_time_or_on_demand_and_says_so():
    world = space()
    grenade = world.add(Body(Sphere(0.1), velocity=(2, 0, 0), linear_damping=0))
    timed = world.add(Explosion(time=0.5, body=grenade, position=(0, 0, 0)))
    mine = world.add(Explosion(time=None, position=(0, 0, 90)))
    world.step(0.49)
    assert not timed.spent
    world.step(0.1)
    (event,) = world.events
    assert (event.kind, event.time, event.body) == ("explosion", 0.5, grenade)
    assert event.point == pytest.approx((1, 0, 0))
    assert timed.spent
    assert not mine.spent
    mine.detonate()
    world.step(0.1)
    assert [event.point for event in world.events] == [(0, 0, 90)]


@pytest.mark.parametrize("motion", ["static", "dynamic"])
@pytest.mark.parametrize(("threshold", "breaks"), [(95, True), (105, False)])
def test_a_blast_above_its_threshold_breaks_a_body_and_throws_the_pieces(motion, threshold, breaks):
    world = space()
    whole = world.add(Body(CUBE, position=(50, 0, 0), mass=10, motion=motion))
    halves = [Body(Box((1, 0.5, 1)), position=(0, y, 0), mass=5) for y in (-0.25, 0.25)]
    fracture = world.add(Fracture(whole, halves, threshold))
    world.add(Explosion(100, 100, falloff=0))
    world.step(TICK)
    assert fracture.broken == breaks
    if breaks:
        assert [each.velocity[0] for each in fracture.pieces] == pytest.approx([10, 10], rel=0.01)


def test_a_barrel_bursts_from_within_and_its_blast_reaches_particles():
    world = space()
    barrel = crate(world, (0, 0, 0), mass=10)
    halves = [Body(Box((1, 0.5, 1)), position=(0, y, 0), mass=5) for y in (-0.25, 0.25)]
    fracture = world.add(Fracture(barrel, halves, 50))
    explosion = world.add(Explosion(100, 4, body=barrel))
    world.step(TICK)
    left, right = (piece.velocity[1] for piece in fracture.pieces)
    assert -left == pytest.approx(right)
    assert right > 5
    assert explosion.spent
    points, areas = np.array([[2.0, 0, 0], [0, 0, 3], [9, 0, 0]]).T, np.array([0.1, 5, 5])
    gained = blast_at(world._current(), world._queries, points, areas)
    assert pytest.approx(np.array([[5, 0, 0], [0, 0, 25 / 4], [0, 0, 0]])) == gained.T
    world.step(TICK)
    assert blast_at(world._current(), world._queries, points, areas) is None


def test_bad_values_are_named():
    with pytest.raises(ValueError, match="Explosion 'Mine': radius must lie between"):
        Explosion(radius=0, name="Mine")
