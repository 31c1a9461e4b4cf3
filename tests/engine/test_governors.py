"""Governors against closed forms. Cases lie side by side, each in a lane of its own."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Follow, Governor, Material, Patrol, Sphere, World
from worlds import G, floor, speed, turn

LEVEL = (True, True, False)
MU = 0.4


def floating(world, mass=1.0, **governor):
    lane = 5 * len(world.bodies)
    body = world.add(Body(Sphere(0.1), mass=mass, position=(0, lane, 0), mask=0))
    return world.add(Governor(body, **governor))


def sliding(world, friction=MU, bounce=0.0, **governor):
    """An upright box of 10 kg on the floor, which must be the world's first body."""
    settings = {"position": (0, 2 * len(world.bodies), 0.5), "lock_rotation": (True, True, False)}
    material = Material(friction, bounce, restitution_combine="maximum")
    body = world.add(Body(Box((1, 1, 1)), mass=10, material=material, **settings))
    return world.add(Governor(body, axes=LEVEL, **governor))


def space(**settings):
    return World(gravity=(0, 0, 0), **settings)


def ground(**settings):
    world = World(**settings)
    world.add(floor(width=100))
    return world


def heading(body):
    return Rotation.from_quat(body.rotation).as_rotvec(degrees=True)[2]


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_each_form_follows_its_law_at_any_rate(rate):
    world, target = space(tick_rate=rate), np.array([2, -1, 0.5])
    whole = floating(world, 70, target=target, scale=1)
    plain = {s: floating(world, 3, target=target, scale=s) for s in (0, 0.1, 0.5)}
    servos = {k: floating(world, target=target, form="servo", gain=k) for k in (10, 20, 50, 5000)}
    limited = floating(world, 4, target=(3, 4, 0), max_force=10)
    world.step(1 / rate)
    assert whole.body.velocity == approx(target)
    world.step(0.1 - 1 / rate)
    for scale, governor in plain.items():
        assert governor.body.velocity == approx(target * (1 - (1 - scale) ** 6))
    for k, governor in servos.items():
        assert governor.body.velocity == approx(target * (1 - math.exp(-k * 0.1)))
    assert limited.body.velocity == approx(np.array([0.6, 0.8, 0]) * 10 / 4 * 0.1)
    for _ in range(3):
        world.step(0.2)
        assert max(governor.body.velocity[0] for governor in servos.values()) <= 2 + 1e-9
    assert [governor.body.velocity[0] for governor in servos.values()] == approx([2] * 4, rel=1e-3)


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_the_shortfall_under_a_load_is_the_same_at_any_rate(rate):
    world, target = ground(tick_rate=rate), (2, 0, 0)
    cases = [
        (sliding(world, target=target, scale=0.2), MU * G / 12),
        (sliding(world, target=target, scale=1), MU * G / 60),
        (sliding(world, target=target, form="servo", gain=200), MU * G * 10 / 200),
        (sliding(world, target=target, scale=0.2, form="adaptive"), 0),
        (sliding(world, target=target, form="adaptive", max_correction=1), None),
    ]
    world.step(0.7)
    for governor, shortfall in cases[:-1]:
        assert 2 - governor.body.velocity[0] == approx(shortfall, rel=0.01, abs=1e-3)
    response = (1 - 0.5 ** (60 / rate)) * rate
    assert 2 - cases[-1][0].body.velocity[0] == approx((MU * G - 1) / response, rel=0.01)


def test_gravity_acts_on_the_other_axes_and_the_adaptive_form_hovers():
    world = World()
    falls = floating(world, target=(1, 0, 5), axes=LEVEL)
    sinks, hovers = floating(world), floating(world, form="adaptive")
    damped = world.add(Body(Sphere(0.1), position=(9, 0, 0), linear_damping=2))
    world.add(Governor(damped, (2, 0, 0), form="adaptive"))
    world.step(1)
    assert falls.body.velocity == approx((1, 0, -G))
    assert sinks.body.velocity == approx((0, 0, -G / 30))
    assert hovers.body.velocity == approx((0, 0, 0), abs=1e-9)
    assert hovers.body.position[2] == approx(0, abs=0.01)
    assert damped.velocity == approx((2, 0, 0), abs=1e-6)


@pytest.mark.parametrize("rate", [30, 60])
def test_ten_seconds_against_a_wall_leave_no_jitter_and_no_wind_up(rate):
    world = ground(tick_rate=rate)
    cases = [
        (2, 0.5, 0),
        (2, 1, 0),
        (2, 0.05, 0),
        (0.5, 0.2, 0),
        (0.5, 1, 0),
        (30, 1, 0),
        (5, 1, 1),
    ]
    governors = [
        sliding(world, bounce=0.5 * bounces, target=(pace, 0, 0), scale=scale, form="adaptive")
        for pace, scale, bounces in cases
    ]
    wall = world.add(Body(Box((0.05, 60, 3)), motion="static", position=(0.625, 0, 1.5)))
    world.step(9.9)
    for _ in range(3):
        world.step(1 / rate)
        for governor in governors:
            assert governor.body.position[0] == approx(0.1, abs=0.002)
            assert speed(governor.body) < 0.01
    world.remove(wall)
    shares = []
    for _ in range(round(1.3 * rate)):
        world.step(1 / rate)
        shares.append([each.body.velocity[0] / each.target[0] for each in governors])
    assert np.max(shares) < 1.1
    assert shares[-1] == approx([1] * len(cases), rel=0.03)


def test_a_force_limit_decides_what_it_can_push():
    world = ground()
    weak, strong = (sliding(world, target=(1, 0, 0), max_force=force) for force in (110, 130))
    crates = [
        world.add(Body(Box((1, 1, 1)), mass=20, material=Material(MU), position=(1, y, 0.5)))
        for y in (2, 4)
    ]
    world.step(1)
    assert crates[0].position[0] == approx(1, abs=0.005)
    assert speed(weak.body) < 1e-3
    assert strong.body.velocity[0] == approx(130 / 30 - MU * G, rel=0.03)


@pytest.mark.parametrize("rate", [30, 240])
def test_it_turns_to_its_target_at_its_rate_and_does_not_swing_past(rate):
    world = ground(tick_rate=rate)
    left = sliding(world, target=(1, 0, 0), turn_rate=math.radians(180))
    right = sliding(world, target=(1, 0, 0), turn_rate=math.radians(360), forward=(0, 2, 0))
    weak = sliding(world, 0, target=(1, 0, 0), turn_rate=20, max_force=40)
    fixed = sliding(world, target=(1, 0, 0))
    world.step(0.3)
    assert heading(left.body) == approx(54, abs=5)  # it takes a tick or two to start
    for _ in range(8):
        world.step(0.1)
        assert max(heading(left.body), -heading(right.body), heading(weak.body)) < 92
    angles = [heading(each.body) for each in (left, right, weak, fixed)]
    assert angles == approx([90, -90, 90, 0], abs=2.5)


def test_patrols_go_round_a_loop_and_to_and_fro_on_a_line():
    world = ground()
    ring = [(3 * math.cos(a), 2 + 3 * math.sin(a) - 3, 0) for a in np.arange(12) * math.tau / 12]
    loop = sliding(world, form="adaptive", route=Patrol(ring, closed=True, smooth=True), speed=3)
    line = sliding(world, route=Patrol([(-2, 4, 0), (2, 4, 0)]), speed=3)
    stray = sliding(world, form="adaptive", route=Patrol([(-9, 8, 0), (9, 8, 0)]))
    places = []
    for _ in range(90):
        world.step(1 / 30)
        places.append([each.body.position for each in (loop, line, stray)])
    (x, y, _), (along, across, _), _ = np.transpose(places, (1, 2, 0))
    assert np.hypot(x, y + 1) == approx(3, rel=0.02)
    assert np.unwrap(np.arctan2(y + 1, x))[-1] - math.pi / 2 == approx(3, rel=0.03)  # v t / r
    assert along.argmax() < along.argmin() < 89
    assert (along.max(), along.min()) == approx((2, -2), abs=0.15)
    assert across == approx(4, abs=0.01)
    assert stray.body.position[1] == approx(8, abs=0.01)
    assert stray.body.velocity == approx((2, 0, 0), abs=0.02)


def test_a_follower_keeps_its_distance_and_stops_when_its_leader_goes():
    world = ground()
    leader = sliding(world, target=(1, 0, 0), form="adaptive")
    follower = sliding(world, route=Follow(leader.body, 1.5), form="adaptive", speed=3)
    homing = sliding(world, route=Follow(None, 0, point=(-2, 6, 9)))
    tilted = world.add(Body([], motion="static", position=(0, 12, 0), rotation=turn("z", 90)))
    beside = sliding(world, route=Follow(tilted, 1, point=(-2, -3, 0)))
    world.step(2.5)
    assert math.dist(follower.body.position, leader.body.position) == approx(1.5, rel=0.01)
    assert homing.body.position == approx((-2, 6, 0.5), abs=0.03)
    assert beside.body.position == approx((2, 10, 0.5), abs=0.03)
    assert homing.body.asleep
    world.remove(leader.body)
    world.add(Body(Box((1, 1, 1)), position=(20, 20, 0.5)))  # takes the leader's row
    world.step(0.3)
    assert (follower.route, follower.target) == (None, (0, 0, 0))
    assert speed(follower.body) < 0.02
    assert world.controllers == (follower, homing, beside)


def test_a_parked_body_sleeps_and_a_target_wakes_it():
    world, route = ground(), Patrol([(-9, 4, 0), (9, 4, 0)])
    plain = sliding(world, target=(2, 0, 0))
    adaptive = sliding(world, route=route, form="adaptive", turn_rate=6)
    world.step(0.3)
    plain.target = adaptive.target = (0, 0, 0)
    assert adaptive.route is None
    world.step(2.5)
    assert plain.body.asleep
    assert adaptive.body.asleep
    plain.target, adaptive.route, adaptive.speed = (-2, 0, 0), route, 1
    world.step(0.3)
    assert plain.body.velocity[0] == approx(-2 + MU * G / 30, rel=0.01)
    assert adaptive.body.velocity[0] == approx(1, rel=0.01)


def test_it_waits_beyond_the_simulation_distance():
    world = space(simulation_distance=10)
    governor = floating(world, target=(1, 0, 0))
    world.viewer = (50, 0, 0)
    world.step(0.2)
    assert governor.body.waiting
    world.viewer = (0, 0, 0)
    world.step(0.5)
    assert governor.body.velocity == approx((1, 0, 0))


def test_a_snapshot_and_any_cut_of_time_give_the_same_bits():
    world = ground()
    guard = sliding(world, route=Patrol([(0, 2, 0), (1, 2, 0)]), form="adaptive", turn_rate=5)
    sliding(world, route=Follow(guard.body, 1.2), form="servo", gain=300, turn_rate=5)
    world.step(0.2)
    snapshot = world.snapshot()
    world.step(0.5)
    first = np.hstack(world.poses())
    world.remove(guard.body)
    world.restore(snapshot)
    for seconds in (0.013, 0.287, 0.2):
        world.step(seconds)
    assert np.array_equal(np.hstack(world.poses()), first)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"scale": 1.5}, "Governor of 'Ball': scale must lie between 0 and 1"),
        ({"target": (1, 2)}, "target must have 3 values"),
        ({"form": "pid"}, "plain, adaptive or servo"),
        ({"max_force": -1}, "max_force must lie between 0"),
        ({"forward": (0, 0, 0)}, "forward must not be zero"),
        ({"route": [(0, 0, 0)]}, "a Patrol, a Follow or None"),
        ({"route": Follow("Ball")}, "cannot follow itself"),
        ({"route": Follow("Wal")}, "no body is named 'Wal'; try 'Wall'"),
        ({"body": "Wall"}, "must be dynamic, not static"),
    ],
)
def test_bad_values_are_refused(settings, words):
    world = World()
    world.add(Body(Sphere(1), name="Ball"))
    world.add(Body(Sphere(1), name="Wall", motion="static"))
    with pytest.raises(ValueError, match=words):
        world.add(Governor(**{"body": "Ball", **settings}))
    assert world.controllers == ()
