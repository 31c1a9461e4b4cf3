"""Ropes hold their length against loads other than their own bodies' weight."""

import numpy as np
from pytest import approx

from rigidkit.engine import Body, Box, Capsule, Character, Pin, Rope, Sphere, Water, World


def tied(world, anchor, end, body):
    return world.add(Rope(np.linspace(anchor, end, 6), pins=[Pin(0), Pin(-1, body)], mass=0.5))


def test_a_mooring_holds_a_buoy_under_water():
    world = World(tick_rate=30)
    world.add(Water(world.add(Body(Box((9, 9, 9)), motion="static", trigger=True))))
    buoy = world.add(Body(Sphere(0.4), mass=10, position=(0, 0, 2.4)))
    rope = tied(world, (0, 0, 0), (0, 0, 2), buoy)
    world.step(0.7)
    assert buoy.position == approx((0, 0, 2.4), abs=0.02)
    assert rope.tensions[-1] == approx((1000 * 4 / 3 * np.pi * 0.4**3 - 10) * 9.81, 0.03)


def test_a_rope_holds_a_light_body_against_a_force():
    world = World(tick_rate=30)
    ball = world.add(Body(Sphere(0.1), mass=1, position=(0, 0, 0.9)))
    tied(world, (0, 0, 3), (0, 0, 1), ball)
    ball.apply_force((0, 0, -500))
    world.step(0.5)
    assert ball.position == approx((0, 0, 0.9), abs=0.02)


def test_a_character_walks_over_a_rope_bridge():
    world, middles = World(tick_rate=30), 0.25 + np.arange(4) / 2
    for x in (-1.1, 3.1):
        world.add(Body(Box((2, 2, 1)), motion="static", position=(x, 0, -0.47)))
    planks = [world.add(Body(Box((0.4, 1.2, 0.06)), mass=8, position=(x, 0, 0))) for x in middles]
    knots = [-0.1, *np.add.outer(middles, (-0.15, 0.15)).ravel(), 2.1]
    pins = [Pin((0, -1)), *(Pin((1 + 2 * n, 2 + 2 * n), each) for n, each in enumerate(planks))]
    for y in (-0.62, 0.62):
        world.add(Rope([(x, y, 0) for x in knots], pins=pins))
    body = world.add(Body(Capsule(0.3, 1.2), position=(-0.3, 0, 0.94), motion="kinematic", mass=80))
    world.add(Character(body)).target = (2, 0, 0)
    for _ in range(42):
        world.step(1 / 30)
        assert abs(body.position[2] - 0.93) < 0.08 and body.velocity[0] < 3
    assert body.position[0] > 2.1
