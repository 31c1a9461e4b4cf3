"""Ray-cast vehicles and what they stand on, carry and show."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Collider, Material, Tire, TriangleMesh, Vehicle, World
from vehicle_rigs import CORNERS, HEIGHT, NO_LOSSES, RADIUS, TRACK, WHEELBASE, G, Lane, lanes

SAG = G / (math.tau * 1.6) ** 2  # of a spring of 1.6 Hz under its load


def painted_road(lane):
    """Two triangles of ice, whose collider's own material would grip."""
    corners = [(-9, -99, 0), (9, -99, 0), (9, 99, 0), (-9, 99, 0)]
    mesh = TriangleMesh(corners, [(0, 1, 2), (0, 2, 3)], regions=[1, 1])
    road = Collider(mesh, region_materials=[Material(), Material(0.05)])
    lane.world.add(lane.body([road], (0, 0, 0), motion="static"))
    return lane


@pytest.fixture(scope="module")
def yard():
    world = World()
    lane, yard = lanes(world), SimpleNamespace()

    def add(at, size, place, **fields):
        return world.add(at.body(Box(size), place, **fields))

    yard.laden = lane().car()
    yard.cargo = add(yard.laden.lane, (1, 1, 1), (0, 0, HEIGHT + 0.8), mass=750)
    ice = lane(material=Material(0))
    yard.raft = add(ice, (6, 40, 0.2), (0, 0, 0.1), mass=3000)
    ice.origin += (0, 0, 0.2)
    yard.on_raft = ice.car(throttle=0.3, **NO_LOSSES)
    yard.on_ice = painted_road(lane(road=False)).car(speed=10, brake=1, **NO_LOSSES)
    yard.dropped = lane().car()
    yard.dropped.body.position = np.add(yard.dropped.body.position, (0, 0, 1.5))
    yard.among_ghosts = lane().car()
    for ghostly in ({"trigger": True}, {"mask": 2}):
        add(yard.among_ghosts.lane, (4, 6, 0.1), (0, 0, 0.05), motion="static", **ghostly)
    yard.rolling = lane().car(speed=1, **NO_LOSSES)
    yard.steered = lane().car(steering=1, brake=1)

    yard.lifted, yard.undermined, yard.nudged = (lane(road=n == 2).car(brake=1) for n in range(3))
    yard.lift = add(yard.lifted.lane, (6, 9, 1), (0, 0, -0.5), motion="kinematic")
    floor = add(yard.undermined.lane, (6, 9, 1), (0, 0, -0.5), motion="static")
    world.step(1.5)
    yard.slept = [car.body.asleep for car in (yard.lifted, yard.undermined, yard.nudged)]
    yard.lift.velocity = (0.3, 0.3, 0.5)
    world.remove(floor)
    yard.nudged.body.apply_force((1, 0, 0))
    yard.lowest = HEIGHT
    for _ in range(90):
        world.step(1 / 60)
        yard.lowest = min(yard.lowest, yard.nudged.body.position[2])
    return yard


def test_cargo_presses_the_springs_by_its_weight_and_sleeps_with_the_car(yard):
    assert HEIGHT - yard.laden.body.position[2] == pytest.approx(SAG * 750 / 1500, rel=0.03)
    assert yard.laden.body.asleep and yard.cargo.asleep
    assert yard.laden.wheels[0].position[2] == pytest.approx(RADIUS, abs=1e-3)


def test_loose_ground_gets_the_reaction(yard):
    impulse = 0.3 * 2000 / RADIUS * 3
    momenta = 1500 * yard.on_raft.body.velocity[1], 3000 * yard.raft.velocity[1]
    assert momenta == pytest.approx((-impulse, impulse), rel=0.01)


def test_a_tire_feels_the_material_of_the_triangle_under_it(yard):
    assert 10 - yard.on_ice.speed == pytest.approx(0.1 * G * 3, rel=0.03)


def test_a_dropped_car_settles_at_its_ride_height(yard):
    assert yard.dropped.body.position[2] == pytest.approx(HEIGHT, abs=2e-3)


def test_rays_pass_through_what_the_chassis_would(yard):
    assert yard.among_ghosts.body.position[2] == pytest.approx(HEIGHT, abs=1e-4)


def test_a_sleeping_car_wakes_when_its_ground_moves_or_goes(yard):
    assert all(yard.slept)
    assert yard.lifted.body.velocity == pytest.approx(yard.lift.velocity, abs=2e-3)
    assert yard.undermined.body.velocity[2] == pytest.approx(-G * 1.5, rel=0.03)


def test_a_car_that_is_woken_within_a_tick_does_not_drop(yard):
    assert yard.lowest > HEIGHT - 2e-3


def test_a_shown_wheel_rolls_without_slipping(yard):
    wheel = yard.rolling.wheels[3]
    place = np.add((*CORNERS[3], RADIUS), (0, -3, 0))
    assert yard.rolling.lane.place_of(wheel) == pytest.approx(place, abs=1e-3)
    error = Rotation.from_quat(wheel.rotation) * Rotation.from_rotvec((-3 / RADIUS, 0, 0))
    assert error.magnitude() < 1e-3


def test_steered_wheels_keep_ackermanns_rule(yard):
    inner, outer, *rear = (
        Rotation.from_quat(w.rotation).as_rotvec()[2] for w in yard.steered.wheels
    )
    cotangents = 1 / np.tan([inner, outer])
    assert np.diff(cotangents) == pytest.approx(TRACK / WHEELBASE, rel=1e-3)
    assert cotangents.mean() == pytest.approx(1 / math.tan(0.6), rel=1e-3)
    assert rear == pytest.approx([0, 0], abs=1e-4)


def test_interpolated_wheels_stay_with_their_chassis():
    world = World()
    Lane(world).car(speed=20, **NO_LOSSES)
    world.step(2.25 / 60)
    _, chassis, front_left, *_ = world.poses(interpolate=True)[0]
    assert chassis[1] == pytest.approx(-20 * 1.25 / 60)
    assert front_left - chassis == pytest.approx((*CORNERS[0], RADIUS - HEIGHT), abs=1e-6)


def test_a_shown_wheel_turns_about_its_hub_wherever_its_origin_is():
    world, lying = World(), Rotation.from_euler("xyz", (0.3, 1.0, -2.0))
    lane = Lane(world)
    chassis = world.add(lane.body(Box((1, 3, 0.4)), (0, 0, RADIUS), mass=900, velocity=(0, -2, 0)))
    hub, arm = np.array([*CORNERS[0], RADIUS]), np.array([0.1, 0.2, 0.3])
    wheel = world.add(Body([], motion="kinematic", position=hub + arm, rotation=lying.as_quat()))
    tires = [
        Tire(RADIUS, (*place, 0), body=None if n else wheel) for n, place in enumerate(CORNERS)
    ]
    world.add(Vehicle(chassis, tires, **NO_LOSSES))
    world.step(0.25)
    rolled = Rotation.from_rotvec((0.5 / RADIUS, 0, 0))
    assert wheel.position == pytest.approx(hub - (0, 0.5, 0) + rolled.apply(arm), abs=1e-4)
    assert (Rotation.from_quat(wheel.rotation) * (rolled * lying).inv()).magnitude() < 1e-4
