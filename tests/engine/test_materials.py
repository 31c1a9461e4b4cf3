"""Surfaces do what their coefficients say."""

import math

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Collider, Cylinder, Material, Sphere, TriangleMesh, World
from worlds import GRIPPY, G, floor, grid, settle, slope, turn, world_of

SLAB = Box((1, 1, 0.2))


def test_combine_modes():
    """A ground of 0.8 under bodies of 0.4. The later of the two modes decides."""
    expected = {
        ("multiply", "multiply"): 0.32,
        ("multiply", "average"): 0.6,
        ("minimum", "average"): 0.4,
        ("minimum", "maximum"): 0.8,
    }
    world, sliders, balls = World(), {}, {}
    for lane, modes in enumerate(expected):
        ground, own = (
            Material(value, value, friction_combine=mode, restitution_combine=mode)
            for value, mode in zip((0.8, 0.4), modes, strict=True)
        )
        world.add(
            Body(Box((20, 3, 1)), material=ground, motion="static", position=(0, 4 * lane, -0.5))
        )
        slab = Body(SLAB, material=own, position=(0, 4 * lane, 0.1), velocity=(5, 0, 0))
        ball = Body(Sphere(0.1), material=own, position=(-5, 4 * lane, 0.11), velocity=(0, 0, -10))
        sliders[modes], balls[modes] = world.add(slab), world.add(ball)
    world.step(1 / 60)
    assert {modes: ball.velocity[2] / 10 for modes, ball in balls.items()} == approx(
        expected, abs=0.01
    )
    world.step(29 / 60)
    slowing = {modes: (5 - slab.velocity[0]) / 0.5 / G for modes, slab in sliders.items()}
    assert slowing == approx(expected, abs=0.01)


def test_static_friction_holds_what_sliding_friction_cannot_stop():
    sticky = Material(0.3, static_friction=0.6)
    slabs = [
        Body(SLAB, material=sticky, position=(0, y, 0.1), velocity=(y / 2, 0, 0)) for y in (0, 2)
    ]
    world, _, resting, pushed = world_of(floor(), *slabs, gravity=slope(25), sleep=False)
    world.step(1)
    angle = math.radians(25)
    assert resting.position[0] == approx(0, abs=1e-3)
    assert pushed.velocity[0] == approx(1 + G * (math.sin(angle) - 0.3 * math.cos(angle)), rel=0.02)


@pytest.mark.parametrize(("shape", "share"), [(Sphere(0.25), 2 / 5), (Cylinder(0.25, 1), 1 / 2)])
def test_rolling_friction_is_a_share_of_the_load(shape, share):
    roller = Body(
        shape,
        material=Material(1, rolling_friction=0.1),
        position=(0, 0, 0.25),
        rotation=turn("x", 90),
        velocity=(2, 0, 0),
        angular_velocity=(0, 8, 0),
    )
    world, _, roller = world_of(floor(), roller)
    assert settle(world, 5)
    assert roller.position[0] == approx(2**2 / (2 * 0.1 * G / (1 + share)), rel=0.02)


def test_rolling_friction_holds_a_ball_on_a_gentle_slope_and_stops_its_spin():
    ball = Body(
        Sphere(0.25),
        material=Material(1, rolling_friction=0.1),
        position=(0, 0, 0.25),
        angular_velocity=(0, 0, 3),
    )
    world, _, ball = world_of(floor(), ball, gravity=slope(4))
    assert settle(world, 3)
    assert ball.position[:2] == approx((0, 0), abs=5e-3)


def test_each_region_of_a_mesh_has_its_own_friction():
    mesh = grid(10, 20)
    beyond = mesh.points[mesh.triangles].mean(axis=1)[:, 0] > 0
    painted = TriangleMesh(mesh.points, mesh.triangles, beyond.astype(np.int32))
    ground = Collider(painted, region_materials=[Material(friction=0), Material(friction=0.5)])
    puck = Body(
        Box((0.1, 0.1, 0.04)), material=GRIPPY, position=(-3, 0.5, 0.02), velocity=(5, 0, 0)
    )
    world, _, puck = world_of(Body([ground], motion="static"), puck)
    world.step(0.5)
    assert puck.velocity[0] == approx(5, rel=1e-3)
    assert settle(world, 3)
    assert puck.position[0] == approx(5**2 / (2 * 0.5 * G), abs=0.1)


def test_overlap_within_the_tolerance_is_left_and_the_rest_corrected_by_its_share():
    sunk = Body(Sphere(0.5), position=(0, 0, 0.45))
    world, _, ball = world_of(floor(), sunk, penetration_tolerance=0.01, penetration_correction=0.2)
    world.step(1 / 60)
    assert 0.45 + 0.1 * 0.04 < ball.position[2] <= 0.45 + 0.2 * 0.04
    world.step(1)
    assert 0.48 <= ball.position[2] <= 0.49
