"""Vehicles on runs that are too long for the quick suite."""

import math

import numpy as np
import pytest

from rigidkit.engine import Body, Box, Hinge, Material, TriangleMesh, World
from vehicle_rigs import HEIGHT, NO_LOSSES, G, Lane, lanes, tilt

SIX_WHEELS = [(x, y) for y in (-1.6, 0.7, 1.6) for x in (0.8, -0.8)]
THREE_WHEELS = [(0, -1.5), (0.8, 1), (-0.8, 1)]
both_kinds = pytest.mark.parametrize("jointed", [False, True], ids=["rays", "joints"])


@both_kinds
def test_it_neither_tips_nor_spins_whatever_the_steering(jointed):
    world = World()
    world.add(Body(Box((9000, 9000, 2)), position=(0, 0, -1), motion="static"))
    builds = [{}, {"height": 1.0}, {"corners": SIX_WHEELS}, {"corners": THREE_WHEELS}]
    places = iter(range(-2000, 2000, 150))
    circling, weaving, braking = (
        [
            Lane(world, next(places), road=False).car(jointed, speed, steering=1, **build, **inputs)
            for build in builds
            for speed in speeds
        ]
        for speeds, inputs in (((10, 50), {"throttle": 1}), ((20,), {}), ((40,), {"brake": 0.6}))
    )
    for step in range(30):
        for car in weaving:
            car.steering = (-1) ** (step // 8)
        world.step(0.1)
        for car in circling + weaving + braking:
            assert tilt(car.body) < math.radians(10)
            assert car.speed > 0.98 * math.hypot(*car.body.velocity)
    for car in circling[:2]:  # half of what would tip it
        assert car.speed * car.body.angular_velocity[2] == pytest.approx(
            G * 0.8 / 0.6 / 2, rel=0.15
        )


@pytest.mark.parametrize(("jointed", "rate"), [(False, 30), (False, 240), (True, 30), (True, 120)])
def test_the_closed_forms_hold_at_other_tick_rates(jointed, rate):
    world = World(tick_rate=rate)
    lane, slopes = lanes(world), (0, 0.2, -0.2)
    skid = {"speed": 12, "brake": 1, "brake_torque": 2e4, **NO_LOSSES}
    cars = [lane(slope=slope).car(jointed, **skid) for slope in slopes]
    world.step(1.8)
    expected = [144 / (2 * G * (math.cos(slope) + math.sin(slope))) for slope in slopes]
    assert [-car.lane.place_of(car.body)[1] for car in cars] == pytest.approx(expected, rel=0.03)


def test_a_car_reaches_its_top_speed_from_rest():
    world = World(tick_rate=30)
    car = Lane(world, size=(50, 9000)).car(mass=1000, throttle=1)
    world.step(55)
    top = np.roots([0.5 * 1.225 * 0.35 * 2.2, 0, 0.015 * 1000 * G, -100e3]).real.max()
    assert car.speed == pytest.approx(top, rel=0.02)


@both_kinds
def test_brakes_do_not_creep_even_awake(jointed):
    world = World(sleep=False, tick_rate=30)
    lane = lanes(world)
    cars = [lane(slope=0.35).car(jointed, brake=1), lane(slope=0.2).car(jointed, brake=1)]
    world.add(cars[1].lane.body(Box((1, 2, 0.4)), (0, 0, 1.1), mass=1000, material=Material(2)))
    world.step(4)
    before = np.array([car.body.position for car in cars])
    world.step(4)
    assert np.array([car.body.position for car in cars]) == pytest.approx(before, abs=5e-4)


def test_a_car_tips_a_light_seesaw_and_comes_to_rest_on_it():
    world = World()
    lane = Lane(world)
    plank = world.add(lane.body(Box((3, 10, 0.1)), (0, 0, 0.7), mass=100))
    world.add(Hinge(plank, axis=(1, 0, 0)))
    lane.origin += (0, 2, 0.75)
    car = lane.car(brake=1)
    world.step(6)
    assert tilt(plank) == pytest.approx(math.asin(0.65 / 5), rel=0.03)
    assert car.body.asleep and plank.asleep


@both_kinds
def test_it_crosses_rolling_triangles(jointed):
    x, y = np.mgrid[-8:9, -70:6].astype(float)
    z = 0.15 * np.sin(x / 2) * np.sin(y / 3) * (y < -3)
    cell = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    row = x.shape[1]
    triangles = np.vstack([cell + np.array(own) for own in ((0, row, 1), (1, row, row + 1))])
    world = World()
    world.add(Body(TriangleMesh(np.dstack([x, y, z]).reshape(-1, 3), triangles), motion="static"))
    car = Lane(world, road=False).car(jointed, 15, throttle=1, speed_limit=15)
    for _ in range(30):
        world.step(0.1)
        assert abs(car.body.position[2] - HEIGHT) < 0.15 and tilt(car.body) < 0.2
    assert car.body.position[1] == pytest.approx(-45, rel=0.03)
