"""Path followers, against the equations of constant acceleration and the geometry of circles."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.engine import Ball, Body, Box, Keyframes, Material, PathFollower, Sphere, World

LINE = [(0, 0, 0), (10, 0, 0)]
RADIUS = 5


def on_ring(angle, radius=RADIUS, z=0):
    return radius * math.cos(angle), radius * math.sin(angle), z


RING = {"points": [on_ring(math.tau * k / 48) for k in range(48)], "closed": True, "smooth": True}


def kinematic(world, position=(0, 0, 0), shape=(), **more):
    return world.add(Body(shape, motion="kinematic", position=position, **more))


def follower(world, points=LINE, at=None, **settings):
    return world.add(PathFollower(kinematic(world, at or points[0]), points, **settings))


def run_of_ten_metres(time):
    """At 2 m/s and 1 m/s²: 2 s to gather speed, 3 s of cruising, 2 s to brake."""
    time = min(max(time, 0), 7)
    if time < 2:
        return time**2 / 2
    return 2 * time - 2 if time < 5 else 10 - (7 - time) ** 2 / 2


@pytest.mark.parametrize("rate", [2, 30])
def test_it_keeps_to_the_equations_at_any_tick_rate(rate):
    world, eased = World(tick_rate=rate), {"speed": 2, "acceleration": 1}
    run = run_of_ten_metres
    cases = {
        follower(world, repeat="once", **eased): run,
        follower(world, pause=0.7, **eased): lambda t: run(t % 15.4 - 0.7) - run(t % 15.4 - 8.4),
        follower(world, at=LINE[1], pause=1, **eased): lambda t: 10 - run(t - 1) + run(t - 9),
        follower(world, at=(4, 0, 0), speed=-3): lambda t: abs((14 - 3 * t) % 20 - 10),
        follower(world, speed=1.37, repeat="loop"): lambda t: 1.37 * t % 10,
        follower(world, repeat="loop", pause=1.1, **eased): lambda t: run(t % 8.1 - 1.1) % 10,
        # Too short to reach its speed: half the way gaining, half braking.
        follower(world, speed=99, acceleration=0.4, repeat="once"): lambda t: (
            0.2 * t**2 if t < 5 else 10 - 0.2 * max(10 - t, 0) ** 2
        ),
    }
    for _ in range(32):
        world.step(0.5)
        for path, formula in cases.items():
            assert path.body.position == pytest.approx((formula(world.time), 0, 0), abs=1e-9)
            assert path.distance == pytest.approx(formula(world.time), abs=1e-9)


def test_the_jump_of_a_loop_is_no_motion():
    world = World(tick_rate=10)
    path = follower(world, speed=7, repeat="loop")
    for _ in range(35):
        world.step(0.1)
        assert path.body.velocity == pytest.approx((7, 0, 0))


def test_turning_and_offsets_on_a_circle():
    world, tilt = World(tick_rate=10), Rotation.from_euler("xy", (0.3, 0.5))
    paths = {
        (turning, wheelbase): world.add(
            PathFollower(
                kinematic(world, (6, 0, 1), rotation=tilt.as_quat(), center_of_mass=(1, 2, 3)),
                **RING,
                speed=5,
                turning=turning,
                wheelbase=wheelbase,
            )
        )
        for turning, wheelbase in (("fixed", 0), ("level", 0), ("follow", 0), ("follow", 3))
    }
    for _ in range(7):
        world.step(1)
        for (turning, _), path in paths.items():
            turn = Rotation.from_euler("z", 0 if turning == "fixed" else world.time)
            place = np.add(on_ring(world.time), turn.apply((1, 0, 1)))
            assert path.body.position == pytest.approx(place, abs=2e-4)
            assert (Rotation.from_quat(path.body.rotation).inv() * turn * tilt).magnitude() < 1e-4
    assert path.length == pytest.approx(math.tau * RADIUS, rel=1e-6)
    assert path.distance == pytest.approx(35 - math.tau * RADIUS, abs=1e-4)


def test_a_slope_tilts_only_what_follows_and_bogies_round_a_corner():
    world = World(tick_rate=4)
    hill, corner = [*LINE, (20, 0, 10)], [*LINE, (10, 10, 0)]
    level, tilted = (follower(world, hill, speed=6, turning=how) for how in ("level", "follow"))
    wagon = follower(world, corner, at=(2, 0, 0), speed=4, turning="level", wheelbase=2)
    world.step(2)
    turns = [Rotation.from_quat(p.body.rotation).as_rotvec() for p in (level, tilted, wagon)]
    expected = [(0, 0, 0), (0, -math.pi / 4, 0), (0, 0, math.pi / 4)]
    np.testing.assert_allclose(turns, expected, atol=1e-6)
    assert wagon.body.position == pytest.approx((9.5, 0.5, 0))  # between (9, 0) and (10, 1)


@pytest.mark.parametrize("wheelbase", [0, 1])
def test_a_vertical_loop_turns_it_upside_down(wheelbase):
    world = World(tick_rate=8)
    angles = np.linspace(0, math.tau, 48, endpoint=False)
    points = [(math.sin(a), 0, 1 - math.cos(a)) for a in angles]
    settings = {"closed": True, "smooth": True, "turning": "follow", "wheelbase": wheelbase}
    path = follower(world, points, speed=math.pi / 2, **settings)
    for _ in range(16):
        world.step(0.25)
        angle = world.time * math.pi / 2
        up = Rotation.from_quat(path.body.rotation).apply((0, 0, 1))
        assert up == pytest.approx((-math.sin(angle), 0, math.cos(angle)), abs=1e-4)


def test_wagons_keep_their_spacing_and_stay_on_the_track():
    world = World(tick_rate=4)
    wagons = [kinematic(world, (x, 0, 0), name=f"at {x}") for x in (1, 4)]
    train = follower(world, at=(3, 0, 0), speed=2, acceleration=2, wagons=["at 1", wagons[1]])
    places = []
    for _ in range(40):
        world.step(0.25)
        places.append([body.position[0] for body in (wagons[0], train.body, wagons[1])])
    np.testing.assert_allclose(np.diff(places), [(2, 1)] * 40)
    assert (np.min(places), np.max(places)) == pytest.approx((0, 10))
    assert world.controllers == (train,) and wagons[0].controller is train

    world.remove(wagons[0])
    world.step(1)
    assert wagons[1].position[0] - train.body.position[0] == pytest.approx(1)
    world.remove(train.body)
    assert (wagons[1].velocity, wagons[1].controller) == ((0, 0, 0), None)


def test_it_carries_cargo_and_lets_it_sleep_at_the_stop():
    world, deck = World(), {"shape": Box((3, 3, 0.2)), "material": Material(1)}
    eased = {"speed": 2, "acceleration": 2, "pause": 0.8}
    lift = kinematic(world, (0, 0, 0), **deck)
    truck = kinematic(world, on_ring(0), **deck)
    world.add(PathFollower(lift, [(0, 0, 0), (0, 0, -3)], repeat="once", **eased))
    train = world.add(PathFollower(truck, **RING, turning="level", **eased))
    crates = [world.add(Body(Box((1, 1, 1)), position=(x, 0, 0.6))) for x in (0, RADIUS + 0.5)]
    world.step(0.75)
    assert all(crate.asleep for crate in crates)
    world.step(3.5)
    assert crates[0].position == pytest.approx((0, 0, -2.4), abs=2e-3) and crates[0].asleep
    angle = (1 + 2 * (4.25 - 1.8)) / RADIUS
    assert train.distance == pytest.approx(angle * RADIUS)
    assert crates[1].position == pytest.approx(on_ring(angle, RADIUS + 0.5, 0.6), abs=0.01)


def test_cargo_holds_under_friction_and_slides_beyond():
    world, lags = World(), {1: (0, 1e-4), 2: (0, 0.007), 4: ((4 - 0.25 * 9.81) / 2, 0.02)}
    pairs = {}
    for rate in lags:
        deck = kinematic(world, (0, 5 * rate, 0), Box((9, 3, 0.2)))
        world.add(PathFollower(deck, [(0, 0, 0), (99, 0, 0)], speed=50, acceleration=rate))
        pairs[rate] = deck, world.add(Body(Box((1, 1, 1)), position=(0, 5 * rate, 0.6)))
    world.step(1)
    for rate, (deck, crate) in pairs.items():
        lag, slack = lags[rate]
        assert deck.position[0] - crate.position[0] == pytest.approx(lag, abs=slack)


def test_a_program_calls_stops_and_moves_a_lift():
    world = World(tick_rate=4)
    lift = follower(world, speed=0, acceleration=1, repeat="once")

    def after(seconds, **changes):
        for name, value in changes.items():
            setattr(lift, name, value)
        world.step(seconds)
        return pytest.approx(lift.body.position[0])

    assert after(1) == 0
    assert after(3, speed=2) == 4
    assert after(5, speed=0) == 6  # v² / 2a farther
    assert after(9, speed=2) == 10
    assert after(2, speed=-2) == 8
    assert after(2, speed=2) == 6  # it brakes before it turns round
    assert after(0, distance=3) == 3
    assert after(2) == 5
    assert after(0.5, distance=9.5) == 9.875  # slowed to 1 m/s, to stop in time
    with pytest.raises(ValueError, match="distance must lie between 0 and 10, not 11"):
        lift.distance = 11


@pytest.mark.parametrize("seed", range(3))
def test_restating_its_speed_changes_nothing(seed):
    chance, world = np.random.default_rng(seed), World(tick_rate=3)
    pairs = []
    for curve in ({"points": LINE, "at": (chance.uniform(1, 9), 0, 0)}, RING):
        for repeat in ("once", "loop", "back_and_forth"):
            settings = {
                "speed": chance.uniform(3, 9) * chance.choice([-1, 1]),
                "acceleration": chance.choice([None, chance.uniform(1, 9)]),
                "pause": chance.choice([0, 0.9]),
            }
            pairs.append([follower(world, **curve, repeat=repeat, **settings) for _ in "ab"])
    for _ in range(45):
        world.step(1 / 3)
        for left_alone, told in pairs:
            told.speed = told.speed
            assert told.body.position == pytest.approx(left_alone.body.position, abs=1e-6)


def test_any_orders_keep_it_on_the_track_and_within_its_acceleration():
    chance, world = np.random.default_rng(1), World(tick_rate=5)
    settings = {"acceleration": 3, "pause": 0.3}
    paths = [follower(world, repeat=how, **settings) for how in ("once", "back_and_forth", "loop")]
    states = []
    for _ in range(300):
        if chance.random() < 0.15:
            for path in paths:
                path.speed = chance.choice([0, chance.uniform(-12, 12)], p=[0.1, 0.9])
        world.step(0.2)
        states.append([(path.body.position[0], path.body.velocity[0]) for path in paths])
    place, velocity = np.array(states).T
    assert -1e-6 < place.min() < 0.1 and 9.9 < place.max() < 10 + 1e-6
    assert np.abs(np.diff(velocity)).max() / 0.2 == pytest.approx(3)


def test_a_snapshot_and_any_cut_of_time_give_the_same_bits():
    world = World()
    first = follower(world)
    path = follower(world, **RING, speed=9, acceleration=30, pause=0.2, turning="follow")
    world.step(0.1)
    snapshot, ends = world.snapshot(), []
    for cuts in (1, 7):
        world.restore(snapshot)
        world.remove(first)
        path.speed = -4
        for _ in range(cuts):
            world.step(0.51 / cuts)
        ends.append((path.body.position, path.body.rotation, first.body.position))
    assert ends[0] == ends[1]
    assert first.body.position == pytest.approx((0.1, 0, 0))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"points": LINE[:1]}, "two places at least"),
        ({"points": [*LINE, LINE[1]]}, "point 1 is the same as the next"),
        ({"speed": math.nan}, "speed must lie between"),
        ({"speed": -1e6}, "speed must be at most 10000 m/s"),
        ({"acceleration": 0}, "acceleration must lie between"),
        ({"pause": -1}, "pause must lie between"),
        ({"repeat": "twice"}, "repeat must be once, loop or back_and_forth"),
        ({"turning": True}, "turning must be fixed, level or follow"),
        ({"wagons": "Crate"}, "wagons must be a list"),
        ({"wagons": ["Lift"]}, "must differ"),
        ({"wagons": ["Crates"]}, "no body is named 'Crates'"),
        ({"wagons": ["Crate"]}, "'Crate'> must be kinematic"),
        ({"wagons": ["Keyed"]}, "with no keyframes"),
        ({"wagons": ["Taken"]}, "has a controller already"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    world = World()
    lift = kinematic(world, name="Lift")
    world.add(Body(Sphere(1), name="Crate"))
    kinematic(world, name="Keyed", keyframes=Keyframes([0], [(0, 0, 0)], [(0, 0, 0, 1)]))
    world.add(PathFollower(kinematic(world, name="Taken"), LINE))
    with pytest.raises(ValueError, match=message):
        world.add(PathFollower("Lift", **{"points": LINE, **settings}))
    assert lift.controller is None


def test_its_body_cannot_be_set_until_it_is_let_go():
    world = World()
    path = follower(world)
    with pytest.raises(ValueError, match="cannot be set while <PathFollower> moves it"):
        path.body.position = (1, 2, 3)
    world.remove(path)
    path.body.position = (1, 2, 3)
    assert path.body.position == (1, 2, 3)


def test_gravity_scale_scales_the_fall_and_the_weight():
    world, scales = World(), (0, 0.5, -1, 3)
    free = [world.add(Body([], gravity_scale=scale)) for scale in scales]
    hung = [world.add(Body([], mass=2, gravity_scale=scale)) for scale in scales]
    joints = [world.add(Ball(body)) for body in hung]
    world.add(Body(Box((9, 9, 1)), motion="static", position=(0, 0, 2)))
    balloon = world.add(Body(Sphere(0.5), gravity_scale=-20))
    world.step(0.4)
    assert [body.position[2] for body in free] == pytest.approx([-0.7848 * s for s in scales])
    weights = [math.hypot(*joint.force) for joint in joints]
    assert weights == pytest.approx([2 * 9.81 * abs(scale) for scale in scales], rel=1e-4)
    assert balloon.position == pytest.approx((0, 0, 1), abs=1e-3)
