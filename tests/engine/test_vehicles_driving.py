"""Vehicles of both kinds against closed forms. All cases run side by side in one world."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from rigidkit.engine import Body, Cylinder, Material, World
from vehicle_rigs import HEIGHT, NO_LOSSES, RADIUS, WHEELBASE, G, lanes, tilt

SLOPES = (0.0, 0.2, -0.2)
SKID_SPEED, GRIP = 10.0, 0.8
SECONDS = 2.5

# Light and blunt, so that it nears its top speed in a second.
BRICK = {"mass": 250.0, "power": 15e3, "drag_coefficient": 0.9, "frontal_area": 10.0}
BRICK_TOP = np.roots([0.5 * 1.225 * 0.9 * 10, 0, 0.015 * 250 * G, -15e3]).real.max()


@pytest.fixture(scope="module", params=[False, True], ids=["rays", "joints"])
def cars(request):
    world, jointed = World(), request.param
    lane = lanes(world)

    def car(slope=0.0, material=None, width=18, **fields):
        return lane(slope=slope, material=material, size=(width, 600)).car(jointed, **fields)

    skid = {"speed": SKID_SPEED, "brake": 1, "brake_torque": 2e4, "grip": GRIP, **NO_LOSSES}
    cars = SimpleNamespace(
        skids={slope: car(slope, **skid) for slope in SLOPES},
        on_wet=car(material=Material(0.3), **skid),
        weak_brakes=car(speed=5, brake=0.5, brake_torque=3000, **NO_LOSSES),
        tops=[car(speed=BRICK_TOP * share, throttle=1, **BRICK) for share in (0.85, 1.15)],
        pulling=car(throttle=0.5, **NO_LOSSES),
        coasting=car(speed=5, drag_coefficient=0, rolling_resistance=0.1),
        reversing=car(speed=2, throttle=-1, reverse_speed=3),
        limited=car(speed=8, throttle=1, speed_limit=10),
        racing=car(speed=50, **NO_LOSSES),
        turning=car(speed=2, steering=0.5, **NO_LOSSES),
        heavy=car(mass=2040),
        on_hill=car(0.35, brake=1),
    )
    world.step(SECONDS)
    return cars


def travelled(car):
    return -car.lane.place_of(car.body)[1]


@pytest.mark.parametrize("slope", SLOPES)
def test_a_skid_takes_the_textbook_distance(cars, slope):
    expected = SKID_SPEED**2 / (2 * G * (GRIP * math.cos(slope) + math.sin(slope)))
    assert travelled(cars.skids[slope]) == pytest.approx(expected, rel=0.03)


def test_grip_goes_with_the_friction_of_the_ground(cars):
    expected = SKID_SPEED**2 / (2 * G * GRIP * 0.3 / 0.5)
    assert travelled(cars.on_wet) == pytest.approx(expected, rel=0.03)


def test_brakes_short_of_the_grip_give_their_torque_over_the_radius(cars):
    expected = 1500 * 5**2 / (2 * 1500 / RADIUS)
    assert travelled(cars.weak_brakes) == pytest.approx(expected, rel=0.03)


def test_top_speed_is_where_power_meets_drag_and_rolling_resistance(cars):
    assert [car.speed for car in cars.tops] == pytest.approx([BRICK_TOP] * 2, rel=0.03)


def test_the_drive_force_is_the_torque_over_the_radius(cars):
    assert cars.pulling.speed == pytest.approx(1000 / RADIUS / 1500 * SECONDS, rel=0.03)


def test_rolling_resistance_is_a_share_of_the_weight(cars):
    assert 5 - cars.coasting.speed == pytest.approx(0.1 * G * SECONDS, rel=0.03)


def test_the_limiters_hold_their_speeds(cars):
    assert (cars.limited.speed, cars.reversing.speed) == pytest.approx((10, -3), rel=0.01)


def test_nothing_slows_or_turns_a_fast_car_without_losses(cars):
    assert cars.racing.body.velocity == pytest.approx((0, -50, 0), abs=0.02)


def test_steering_left_follows_the_circle_of_its_geometry(cars):
    car = cars.turning
    curvature = car.body.angular_velocity[2] / car.speed
    assert curvature == pytest.approx(0.5 * math.tan(0.6) / WHEELBASE, rel=0.03)


def test_two_tonnes_stand_steady_as_built_and_sleep(cars):
    car = cars.heavy
    assert car.lane.place_of(car.body) == pytest.approx((0, 0, HEIGHT), abs=1e-3)
    assert [wheel.position[2] for wheel in car.wheels] == pytest.approx([RADIUS] * 4, abs=1e-3)
    assert tilt(car.body) < 1e-3 and car.body.asleep


def test_brakes_hold_on_a_hill(cars):
    assert abs(travelled(cars.on_hill)) < 0.02 and cars.on_hill.body.asleep


def test_the_guard_lets_two_fast_wheels_fly_side_by_side():
    world = World(gravity=(0, 0, 0))
    whirling = {"angular_velocity": (150, 0, 0), "rotation": (0, 1, 0, 1)}
    left, _ = (
        world.add(
            Body(Cylinder(0.35, 0.2), position=(x, 0, 0), velocity=(-1e-13 * x, 50, 0), **whirling)
        )
        for x in (0.5, -0.5)
    )
    world.step(1 / 60)
    assert left.position[1] == pytest.approx(50 / 60)
