"""Floating, sinking, drifting and sleeping. Most cases lie side by side in one sea."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Sphere, World
from waters import pool, thing, tilt, tub

SLAB = Box((3, 3, 1))
RATIOS = (0.05, 0.3, 0.6, 0.9)


@pytest.fixture(scope="module")
def sea():
    world = World(tick_rate=30)
    pool(world)
    pool(world, top=(0, 500, 0), size=(400, 400, 400), current=(1.5, 0, 0))
    pool(world, top=(0, -500, 0), density=13000, drag=50, angular_drag=50)
    hull = {"mass": 1600, "center_of_mass": (0, 0, 0.1)}  # its walls alone displace 570 kg
    cases = SimpleNamespace(
        world=world,
        slabs=[thing(world, SLAB, 1000 * r, (10 * k, 0, 0.6)) for k, r in enumerate(RATIOS)],
        tall=thing(world, Box((0.5, 0.5, 2)), 500, (0, 10, 0)),
        boat=world.add(Body(tub(), position=(10, 10, 0), watertight=True, **hull)),
        wreck=world.add(Body(tub(), position=(20, 10, 0), **hull)),
        raft=thing(world, SLAB, 20, (30, 10, 0.4)),
        load=world.add(Body(Box((1, 1, 0.4)), position=(30, 10, 1.1), mass=3420)),
        leaf=thing(world, Box((1, 1, 0.01)), 50, (0, 20, 1)),
        rod=thing(world, Box((0.03, 0.05, 2.3)), 360, (40, 20, 1), angular_velocity=(5, 3, 40)),
        balloon=thing(world, Sphere(0.2), 2, (10, 20, -3)),
        weightless=thing(world, SLAB, 10, (20, 20, -3), gravity_scale=0),
        apart=thing(world, SLAB, 10, (30, 20, 0), mask=2),
        drifter=thing(world, SLAB, 500, (0, 500, 0)),
        stone=thing(world, Box((1, 1, 1)), 3000, (0, 520, -2)),
        mired=thing(world, SLAB, 1300, (0, -500, 1)),
    )
    world.step(14)
    return cases


def test_a_boxs_draught_is_its_density_ratio(sea):
    assert [0.5 - slab.position[2] for slab in sea.slabs] == approx(RATIOS, rel=0.015)
    assert all(slab.asleep and tilt(slab) < 0.1 for slab in sea.slabs)


def test_a_tall_box_capsizes_though_it_starts_upright(sea):
    assert tilt(sea.tall) == approx(90, abs=2)


def test_a_boat_floats_by_its_hull_and_sinks_without(sea):
    assert sea.boat.position[2] == approx(-1600 / 4000, rel=0.015)
    assert sea.wreck.position[2] < -10


def test_a_light_raft_lies_as_deep_as_its_load_asks(sea):
    assert 0.5 - sea.raft.position[2] == approx((180 + 3420) / 9000, rel=0.015)
    assert sea.raft.asleep and sea.load.asleep


def test_very_light_bodies_and_strong_drag_come_to_rest(sea):
    assert sea.leaf.asleep and sea.leaf.position[2] == approx(0.0045, abs=5e-4)
    assert sea.balloon.asleep and sea.balloon.position[2] == approx(0.19, abs=0.005)
    assert sea.mired.asleep and 0.5 - sea.mired.position[2] == approx(0.1, abs=0.02)


def test_a_whirling_rod_is_braked_and_never_driven(sea):
    assert sea.rod.asleep and tilt(sea.rod) == approx(90, abs=1)


def test_water_passes_over_the_weightless_and_other_layers(sea):
    assert sea.weightless.position == approx((20, 20, -3))
    assert sea.apart.position[2] == approx(-9.81 * 14**2 / 2, rel=0.05)


def test_a_current_carries_and_a_stone_sinks_at_its_terminal_velocity(sea):
    assert sea.drifter.velocity == approx((1.5, 0, 0), abs=0.02)
    # (3000 - 1000) g = 1000 (0.3 v + v² / 2), for a cubic metre with a face of a square metre
    assert sea.stone.velocity == approx((1.5, 0, 0.3 - math.sqrt(0.09 + 4 * 9.81)), rel=0.01)


def moored(**water):
    world = World()
    sea = pool(world, **water)
    slab = thing(world, SLAB, 400, (0, 0, 0.1))
    world.step(0.8)
    assert slab.asleep
    return world, sea, slab


def test_a_sleeper_that_is_brushed_does_not_drop():
    world, _, slab = moored()
    world.add(Body(Sphere(0.05), mass=0.01, position=(0, 0, 0.7)))
    speeds = [(world.step(1 / 60), abs(slab.velocity[2]), slab.asleep)[1:] for _ in range(12)]
    assert not speeds[-1][1]
    assert max(speeds)[0] < 1e-3  # a tick's fall would be 0.16 m/s


def test_water_that_rises_however_slowly_lifts_a_sleeper():
    world, sea, slab = moored(motion="kinematic")
    sea.body.velocity = (0, 0, 0.01)
    world.step(2)
    assert slab.position[2] == approx(0.12, abs=0.002)


def test_a_new_current_wakes_and_water_that_goes_drops():
    world, sea, slab = moored()
    sea.current = (0, 2, 0)
    world.step(0.2)
    assert slab.velocity[1] > 0.2 and sea.current == (0, 2, 0)

    world, sea, slab = moored()
    world.remove(sea.body)
    world.step(0.5)
    assert slab.velocity[2] == approx(-9.81 / 2) and world.surroundings == ()


def test_a_newcomer_in_a_sleepers_row_is_borne_as_itself():
    world, sea, slab = moored()
    world.remove(slab)
    ball = thing(world, Sphere(0.5), 500, (0, 0, 5))
    world.step(0.5)
    assert ball.velocity[2] == approx(-9.81 / 2)
    ball.position = (0, 0, -5)
    assert sea.displaced_by(ball) == approx(math.pi / 6)


def test_a_snapshot_replays_bit_for_bit_however_time_is_cut():
    world, _, _ = moored(size=(6, 6, 2))
    thing(world, Sphere(0.4), 300, (2.8, 0, 0.3))
    thing(world, Box((1, 1, 1)), 300, (1, 0, 1.6))
    world.step(0.1)
    saved = world.snapshot()
    world.step(0.5)
    first = np.hstack(world.poses())
    world.restore(saved)
    for _ in range(20):
        world.step(0.025)
        world.surroundings[0].displaced_by(world.bodies[1])
    assert np.array_equal(np.hstack(world.poses()), first)
