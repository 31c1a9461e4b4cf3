"""A vehicle's definition, its handle, its figures and its springs."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Hinge, Sphere, Tire, Vehicle, Wheel, World
from rigidkit.engine.controllers.vehicle import design, figures
from vehicle_rigs import G, Lane, lanes

TIRES = [Tire(0.3, (x, y, -0.3), steers=y < 0) for y in (-1.5, 1) for x in (-0.8, 0.8)]
CAR = Vehicle("Car", TIRES)
CHASSIS = Body(Box((1.6, 4, 0.5)), name="Car", position=(0, 0, 0.6), mass=1200)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Tire(0), "radius"),
        (lambda: Tire(1, travel=(0.1, 0.2)), "below zero"),
        (lambda: Tire(1, spring=5), "Spring"),
        (lambda: Tire(1, (1, 0, 0), joint="J"), "leave them unset"),
        (lambda: replace(CAR, tires=[]), "Vehicle of 'Car': tires"),
        (lambda: replace(CAR, tires=[Tire(1), Tire(1, joint="J")]), "every tire"),
        (lambda: replace(CAR, forward=(0, 1, 1)), "square"),
        (lambda: replace(CAR, steer_angle=35), "radians"),
        (lambda: replace(CAR, brake=-1), "brake must lie between 0 and 1"),
        (lambda: replace(CAR, power=math.nan), "power"),
    ],
)
def test_bad_values_are_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize(
    ("vehicle", "words"),
    [
        (replace(CAR, body="Ghost"), "must be dynamic"),
        (replace(CAR, body="Point"), "needs a shape"),
        (replace(CAR, tires=[Tire(1, body="Ball")]), "no colliders"),
        (replace(CAR, tires=[Tire(1, body="Ghost")] * 2), "share"),
        (replace(CAR, tires=[Tire(1, joint="Lost")]), "no joint 'Lost'"),
        (replace(CAR, tires=[Tire(1, joint="Hinge")]), "Wheel joint"),
        (replace(CAR, tires=[Tire(1, joint="Idler")]), "spin=Freedom"),
    ],
)
def test_a_world_refuses_what_does_not_suit(vehicle, words):
    world = World()
    world.add(CHASSIS)
    world.add(Body([], name="Ghost", motion="kinematic"))
    world.add(Body([], name="Point"))
    world.add(Body(Sphere(1), name="Ball"))
    world.add(Hinge("Ball", "Car", name="Hinge"))
    world.add(Wheel("Ball", "Car", name="Idler"))
    with pytest.raises(ValueError, match=words):
        world.add(vehicle)
    assert not world.controllers


def test_only_a_changed_input_wakes_it():
    world = World()
    world.add(replace(CHASSIS, asleep=True))
    car = world.add(CAR)
    car.throttle = 0
    assert car.body.asleep
    car.steering = -0.5
    assert not car.body.asleep and car.steering == -0.5
    with pytest.raises(ValueError, match="Vehicle of 'Car': throttle must lie between -1 and 1"):
        car.throttle = 2


def test_a_chassis_may_be_modelled_any_way_up():
    world, turn = World(), Rotation.random(random_state=3)
    Lane(world)
    inward = turn.inv().apply
    world.add(replace(CHASSIS, shape=Sphere(0.4), inertia=np.eye(3) * 900, rotation=turn.as_quat()))
    tires = [replace(tire, position=inward(tire.position)) for tire in TIRES]
    axes = {"forward": inward((0, -2, 0)), "up": inward((0, 0, 3))}
    car = world.add(replace(CAR, tires=tires, throttle=0.3, rolling_resistance=0, **axes))
    world.step(0.5)
    speed = 0.3 * 2000 / 0.3 / 1200 * 0.5
    assert car.body.position == pytest.approx((0, -speed * 0.25, 0.6), abs=5e-3)
    assert car.speed == pytest.approx(speed, rel=0.01)


def test_a_snapshot_replays_bit_for_bit_while_things_come_and_go():
    world = World()
    lane = lanes(world)
    gone, rays, joints = (lane().car(jointed, 5, throttle=1) for jointed in (True, False, True))
    world.step(2 / 60)
    snapshot, ends = world.snapshot(), []
    for steps in (1, 3):
        world.restore(snapshot)
        world.remove(gone.body, rays.wheels[0], world.joints[-1])  # which renumbers the joints
        rays.steering = joints.steering = 1
        for _ in range(steps):
            world.step(0.1 / steps)
        ends.append(np.hstack(world.poses()).tobytes())
    assert ends[0] == ends[1] and world.controllers == (rays, joints)
    assert rays.body.angular_velocity[2] > 0.05 and world.joints[0].value("steer") > 0.05


def test_without_its_controller_a_chassis_falls():
    world = World()
    car = Lane(world).car()
    world.step(1)
    assert car.body.asleep
    world.remove(car)
    world.step(0.1)
    assert car.body.velocity[2] == pytest.approx(-G * 0.1)


@pytest.mark.parametrize("seed", range(20))
def test_springs_carry_the_most_even_loads_that_balance(seed):
    random = np.random.default_rng(seed)
    places = random.normal(size=(2, random.integers(3, 9)))
    balance = np.vstack([np.ones(places.shape[1]), places])
    expected = np.linalg.lstsq(balance, [1, 0, 0], rcond=None)[0]
    assert design.weight_shares(*places) == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_tires_in_one_line_share_by_the_lever_rule():
    assert design.weight_shares(np.array([1.0, -3]), np.zeros(2)) == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("seed", range(10))
def test_the_figures_agree_with_numerical_answers(seed):
    mass, power, drag, rolling = np.random.default_rng(seed).uniform(
        (900, 3e4, 0.3, 0.006), (2000, 1e5, 0.9, 0.02)
    )
    car = replace(CAR, power=power, drag_coefficient=drag, rolling_resistance=rolling, grip=0.8)
    air = 0.5 * 1.225 * drag * 2.2
    top = np.roots([air, 0, rolling * mass * G, -power]).real.max()
    assert figures.top_speed(car, mass) == pytest.approx(top)
    assert figures.power_at(car, mass, top) == pytest.approx(power)
    distance = quad(lambda v: mass * v / (0.8 * mass * G + air * v * v), 0, top)[0]
    assert figures.stopping_distance(car, mass, top) == pytest.approx(distance)


def test_the_figures_at_their_limits():
    bare = replace(CAR, drag_coefficient=0, rolling_resistance=0)
    assert figures.top_speed(bare, 1000) == math.inf
    assert figures.top_speed(replace(CAR, speed_limit=12), 1000) == 12
    assert figures.top_speed(replace(CAR, torque=1), 1000) == 0
    weak = replace(CAR, torque=30, rolling_resistance=0)
    assert figures.top_speed(weak, 1000) == pytest.approx((100 / (0.6125 * 0.35 * 2.2)) ** 0.5)
    assert figures.stopping_distance(replace(bare, brake_torque=0), 1000, 5) == math.inf
    assert figures.stopping_distance(replace(bare, brake_torque=300), 1000, 5) == pytest.approx(
        12.5
    )
