"""Ropes and cloth on bodies, in runs that are too long or too many for the quick suite."""

import math

import numpy as np
import pytest

from drapery import LYING, Judge, drape_all, obstacles, pierced, rope, sheet
from rigidkit.engine import Body, Box, Capsule, Cylinder, Pin, Sphere, World
from worlds import GRIPPY, G, floor, world_of


@pytest.mark.parametrize(
    ("rate", "settings"),
    [
        (60, {"velocity": (0, 0, -10)}),
        (30, {"velocity": (2, 1, -4)}),
        (240, {"side": 6, "velocity": (0, 0, -2)}),
    ],
)
def test_cloth_passes_through_no_shape_however_it_lands(rate, settings):
    world = World(tick_rate=rate)
    assert pierced(world, drape_all(world, **settings), 0.4, 1 / 10) == {}


def test_a_rope_passes_through_no_shape():
    world, judges = World(), {}
    for place, (name, colliders) in enumerate(obstacles().items()):
        body = world.add(Body(colliders, position=(4 * place, 0, 0), motion="static"))
        ends = [(4 * place + x, 0.01, 0.6) for x in (-0.93, 1.07)]
        judges[name] = Judge(world.add(rope(ends, 11, velocity=(0, 0, -6))), body)
    assert pierced(world, judges, 0.8, 1 / 15) == {}


def test_every_shape_that_falls_into_a_net_stays_there():
    world, judges = World(), {}
    for place, (name, colliders) in enumerate(obstacles().items()):
        if name in ("sphere", "marble", "box's corner", "capsule", "cylinder", "cone", "hull"):
            upside_down = {"position": (4 * place, 0, 0.8), "rotation": (1, 0, 0, 0)}
            body = world.add(Body(colliders, mass=3, **upside_down))
            rim = [n for n in range(81) if n // 9 in (0, 8) or n % 9 in (0, 8)]
            net = sheet((4 * place, 0.03, 0), width=2, pins=[Pin(rim)])
            judges[name] = Judge(world.add(net), body)
    assert pierced(world, judges, 1.2, 0.1) == {}
    assert min(judge.body.position[2] for judge in judges.values()) > -0.5


def test_a_rope_on_a_beam_holds_as_the_capstan_equation_says():
    """Half a turn holds a load up to exp(pi mu) times the other: 2.57 times, here."""
    world, heavy = World(), []
    arc = [(0.11 * math.cos(a), 0.11 * math.sin(a)) for a in np.linspace(math.pi, 0, 13)]
    for y, ratio in (0, 2.2), (3, 3.2):
        beam = Cylinder(0.1, 1)
        world.add(Body(beam, position=(0, y, 0), rotation=LYING, motion="static", material=GRIPPY))
        loads = [
            world.add(Body(Sphere(0.05), mass=mass, position=(x, y, -1)))
            for x, mass in ((-0.11, 5), (0.11, 5 * ratio))
        ]
        line = [(x, y, z) for x, z in [(-0.11, -1), *arc, (0.11, -1)]]
        pins = [Pin(0, loads[0]), Pin(-1, loads[1])]
        world.add(rope(line, 48, mass=0.1, friction=0.3, pins=pins))
        heavy.append(loads[1])
    world.step(0.5)
    before = [load.position[2] for load in heavy]
    world.step(0.4)
    assert heavy[0].position[2] == pytest.approx(before[0], abs=0.01)
    assert heavy[1].position[2] < before[1] - 0.1


def test_a_light_rope_over_a_smooth_beam_is_atwoods_machine():
    world, _ = world_of(Body(Cylinder(0.1, 1), rotation=LYING, motion="static"))
    light, heavy = (
        world.add(Body(Sphere(0.05), mass=mass, position=(x, 0, -1), linear_damping=0))
        for x, mass in ((-0.11, 5), (0.11, 7.5))
    )
    arc = [(0.11 * math.cos(a), 0, 0.11 * math.sin(a)) for a in np.linspace(math.pi, 0, 13)]
    line, pins = [(-0.11, 0, -1), *arc, (0.11, 0, -1)], [Pin(0, light), Pin(-1, heavy)]
    world.add(rope(line, 48, mass=0.1, friction=0, pins=pins))
    world.step(0.6)
    gained = 0.6 * G * 2.5 / 12.6
    assert (light.velocity[2], heavy.velocity[2]) == pytest.approx((gained, -gained), rel=0.12)


def test_cloth_and_the_loose_crate_under_it_fall_asleep():
    crate = Body(Box((0.5, 0.5, 0.5)), mass=10, position=(0, 0, 0.25))
    world, _, crate, cloth = world_of(
        floor(), crate, sheet((0, 0, 0.6), side=9, width=0.9, damping=4)
    )
    world.step(4)
    assert (crate.asleep, cloth.asleep, Judge(cloth, crate)()) == (True, True, 0)
    assert crate.position == pytest.approx((0, 0, 0.25), abs=2e-3)


def test_a_pole_that_walks_through_a_curtain_parts_it():
    pole = Capsule(0.03, 1)
    pole = Body(pole, position=(0.02, -0.4, -0.6), motion="kinematic", velocity=(0, 3, 0))
    curtain = sheet((0, 0, 0), degrees=(-90, 0, 0), pins=[Pin(range(9))])
    world, pole, curtain = world_of(pole, curtain)
    assert pierced(world, {"pole": Judge(curtain, pole)}, 0.8, 1 / 30) == {}


def test_a_snapshot_in_mid_fall_replays_the_same_bits():
    world = World()
    cloths = [judge.soft for judge in drape_all(world, side=6, velocity=(1, 0, -6)).values()]
    world.step(0.1)
    snapshot, ends = world.snapshot(), []
    for _ in range(2):
        world.step(0.2)
        ends.append(np.vstack([cloth.positions for cloth in cloths]))
        world.restore(snapshot)
    assert np.array_equal(*ends)
