"""Longer runs in water: tick rates, hydrostatic stability, controllers, and the sample."""

import math

import numpy as np
import pytest
from pytest import approx

from conftest import ROOT
from rigidkit.engine import Body, Box, Capsule, Character, Cone, Cylinder, Distance, Sphere, World
from rigidkit.exporter.pipeline import prepare
from vehicle_rigs import Lane
from waters import pool, thing, tilt


def test_a_plunge_is_alike_at_30_and_240_ticks_a_second():
    def depths(rate):
        world = World(tick_rate=rate)
        pool(world, current=(1, 0, 0))
        ball = thing(world, Sphere(0.5), 400, (0, 0, 2))
        return np.array([(world.step(0.1), *ball.position)[1:] for _ in range(30)])

    assert depths(30) == approx(depths(240), abs=0.1)


def test_a_small_bob_has_the_period_of_its_draught():
    world = World(sleep=False)
    pool(world, drag=0)
    slab = thing(world, Box((4, 4, 1)), 500, (0, 0, 0.05))
    heights = np.array([(world.step(1 / 60), slab.position[2])[1] for _ in range(300)])
    crossings = np.flatnonzero(np.diff(np.sign(heights)))
    assert 2 * np.diff(crossings).mean() / 60 == approx(math.tau * math.sqrt(0.5 / 9.81), rel=0.01)


def test_a_beam_is_stable_just_where_its_metacentre_says():
    """Upright while width² > 6 s (1 - s) height², where s is the density ratio."""
    world = World(tick_rate=30, sleep=False)
    pool(world)
    wide, narrow = (
        thing(world, Box((8, share * math.sqrt(1.5), 1)), 500, (0, 9 * k, 0))
        for k, share in enumerate((1.03, 0.97))
    )
    for beam in wide, narrow:
        beam.angular_velocity = (0.1, 0, 0)
    world.step(60)
    loll = math.atan(math.sqrt(2 * (1 / 0.97**2 - 1)))  # where a wall-sided hull comes to rest
    assert (tilt(wide), tilt(narrow)) == approx((0, math.degrees(loll)), abs=0.7)


def test_needles_boards_and_blocks_that_are_thrown_in_all_come_to_rest():
    """From 3 mm to 3 m along each axis, and from foam to nearly water."""
    chance, world = np.random.default_rng(30), World(tick_rate=30)
    pool(world, (4000, 4000, 400))
    for k in range(80):
        x, y, z = 10 ** chance.uniform(-2.5, 0.5, 3)
        shape = [Box((x, y, z)), Capsule(x / 2, y), Cylinder(x / 2, y), Cone(x, y)][k % 4]
        throw = {"rotation": chance.normal(size=4), "angular_velocity": 6 * chance.normal(size=3)}
        place = 40 * (k % 9), 40 * (k // 9), chance.uniform(-1, 3)
        thing(world, shape, 10 ** chance.uniform(0.7, 2.95), place, **throw)
    world.step(25)
    assert [body.definition.shape for body in world.bodies[1:] if not body.asleep] == []


def test_on_a_slope_a_raft_lies_along_it_and_a_ball_lies_still():
    world = World()
    pool(world, (40, 40, 4), (0, 0, 2), body={"rotation": (0, math.tan(0.1), 0, 1)})
    ball, raft = (
        thing(world, Sphere(0.4), 400, (0, 0, 2)),
        thing(world, Box((2, 2, 0.5)), 400, (0, 5, 2)),
    )
    world.step(5)
    assert ball.asleep and tilt(raft) == approx(math.degrees(0.2), abs=0.3)


@pytest.mark.parametrize("rate", [30, 120])
def test_a_light_buoy_pulls_its_mooring_with_its_whole_lift(rate):
    world = World(tick_rate=rate)
    pool(world, drag=10)
    buoy = thing(world, Box((1, 1, 1)), 20, (0, 0, -3))
    weight = thing(world, Box((1, 1, 1)), 1980, (0, 0, -6))
    world.add(Distance(buoy, weight))
    world.step(4)
    assert buoy.velocity[2] == approx(0, abs=0.01)  # together they are as dense as the water


def test_a_character_weighs_a_raft_down_and_does_not_float_itself():
    world = World()
    pool(world, size=(40, 40, 4))
    world.add(Body(Box((40, 40, 1)), position=(0, 0, -4.5), motion="static"))
    raft = thing(world, Box((2, 2, 0.4)), 100, (0, 0, 0.16))
    rider, diver = (
        world.add(Body(Capsule(0.3, 1.2), position=(x, 0, 1.27), motion="kinematic", mass=80))
        for x in (0, 9)
    )
    for body in rider, diver:
        world.add(Character(body))
    world.step(4)
    assert 0.2 - raft.position[2] == approx((160 + 80) / 4000, rel=0.03)
    assert diver.position[2] == approx(-3.1, abs=0.03)


def test_a_car_floats_by_its_chassis():
    world = World()
    pool(world)
    car = Lane(world, road=False).car(mass=1500)
    world.step(6)
    assert 0.3 - car.body.position[2] == approx(1.5 / (1.7 * 4.2), rel=0.03)


def test_all_in_the_harbour_do_as_their_densities_say(bpy):
    from rigidkit.addon.files import read_file

    scene, findings = prepare(read_file(ROOT / "sample_blends" / "harbour.blend"))
    assert [(each.code, each.object) for each in findings] == [("watertight", "Boat")]
    world = scene.world()
    world.step(16)
    harbour = next(each for each in world.surroundings if each.body.name == "Harbour")
    for names in ("Boat", "Cargo"), ("Crate",), ("Crate.001",), ("Ball",), ("Buoy",):
        mass = sum(world[name].definition.mass for name in names)
        assert 1000 * harbour.displaced_by(names[0]) == approx(mass, rel=0.02)
    assert world["Crate.002"].position[2] == approx(-2.4 + 0.45, abs=0.01)
    assert tilt(world["Post"]) == approx(90, abs=2)
    assert tilt(world["Buoy"]) < 3 and tilt(world["Boat"]) < 5
    assert world["Duck.002"].position[0] > 7
    assert world["Raft"].position[2] == approx(0.1, abs=0.05)
