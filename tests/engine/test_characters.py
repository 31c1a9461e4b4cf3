"""A character at walls, steps, slopes, jumps and platforms, against closed forms."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from character_scenes import RADIUS, SKIN, Lanes, turned
from rigidkit.engine import Box, Cylinder, PathFollower, TriangleMesh
from worlds import G, grid

NEAR = 1.5 * SKIN


def test_the_three_rules_at_a_wall():
    lanes, wish = Lanes(), np.array([3.0, 1.0, 0.0])
    rules = {rule: lanes.each("mesh") for rule in ("stop", "deflect", "bounce")}
    for rule, group in rules.items():
        for lane in group:
            lane.add(grid(20, 10), (1, 0, 0), rotation=turned("y", 90))
            coasts = {"acceleration": 0, "absorption": 0.25} if rule == "bounce" else {}
            lane.walker(target=wish, rule=rule, **coasts)
    speeds = lanes.watch(0.7, lambda: [lane.speed for lane in rules["deflect"]])

    reach = 1 - RADIUS - SKIN
    assert speeds[15:] == approx(math.hypot(3, 1), rel=1e-3)  # over every seam, too
    for lane in rules["deflect"]:
        assert lane.feet[[0, 2]] == approx((reach, 0), abs=NEAR)
    for lane in rules["stop"]:
        assert lane.feet == approx((reach, reach / 3, 0), abs=NEAR)
        assert lane.speed == 0
    for lane in rules["bounce"]:
        assert lane.body.velocity == approx((-3 * 0.75, 1, 0), abs=1e-3)
        assert lane.feet[0] == approx(reach - 2.25 * (0.7 - reach / 3), abs=NEAR)


def test_nothing_trembles_in_a_corner():
    lanes, caught = Lanes(), []
    for half_angle in (15, 45, 80):
        for rule in ("deflect", "bounce"):
            for lane in lanes.each():
                for side in (-1, 1):
                    rotation = turned("z", side * half_angle)
                    center = Rotation.from_quat(rotation).apply((0, -side * 0.5, 1.5))
                    lane.add(Box((12, 1, 3)), center, rotation=rotation)
                rest = -(RADIUS + SKIN) / math.sin(math.radians(half_angle))
                lane.walker((rest - 0.4, 0.05, 0), target=(4, 0, 0), rule=rule)
                caught.append((lane, rule, rest))
    lanes.world.step(0.8)
    places = lanes.watch(0.1, lambda: [lane.feet for lane, *_ in caught])
    for (lane, rule, rest), path in zip(caught, places.swapaxes(0, 1), strict=True):
        assert np.ptp(path, axis=0).max() < 1e-6, (lane.figure, rule, rest)
        assert lane.feet == approx((rest, 0, 0), abs=3 * SKIN)


@pytest.mark.parametrize("rate", [30, 240])
def test_steps_slopes_and_jumps_at_any_rate(rate):
    lanes, walk = Lanes(tick_rate=rate), {"target": (3, 0, 0), "step_height": 0.35}
    low, high, down, gentle, steep, jumpers, under = (lanes.each() for _ in range(7))
    for lane in low:
        lane.block(0.5, 9, 0.34), lane.walker(**walk)
    for lane in high:
        lane.block(0.5, 9, 0.37), lane.walker(**walk)
    for lane in down:
        lane.block(-1, 1.3, 0.34), lane.walker((0, 0, 0.34), **walk)
    for lane in gentle:
        lane.ramp(0.4, 44), lane.walker(**walk)
    for lane in steep:
        lane.ramp(0.4, 47), lane.walker(**walk)
    for lane in jumpers:
        lane.walker(jump_height=0.3).character.jump()
    for lane in under:
        head = 2 * (lane.walker().where(lane.body)[2])
        lane.block(-1, 2, 5, low=head + 0.2), lane.character.jump()

    def measure():
        grounded = all(lane.character.grounded for lane in low + high + down + gentle + steep)
        return [grounded, *[lane.feet[2] for lane in jumpers + under]]

    seen = lanes.watch(0.5, measure)
    assert seen[:, 0].all()
    assert seen[:, 1:].max(axis=0) == approx([0.3] * 3 + [0.2] * 3, abs=NEAR)
    assert (seen[:, 1] > NEAR).sum() / rate == approx(2 * math.sqrt(2 * 0.3 / G), abs=1.1 / 30)
    for lane in low:
        assert lane.feet[2] == approx(0.34, abs=NEAR) and lane.feet[0] > 1.35
    for lane in high:
        assert lane.feet == approx((0.5 - RADIUS - SKIN, 0, 0), abs=NEAR)
    for lane in down + jumpers + under + steep:
        assert lane.feet[2] == approx(0, abs=NEAR) and lane.character.platform is lane.floor
    for lane in gentle:
        slope = math.radians(44)
        assert lane.body.velocity == approx((3 * math.cos(slope), 0, 3 * math.sin(slope)), abs=1e-3)


def test_it_stands_on_a_slope_and_slides_down_a_steep_one():
    lanes = Lanes()
    standing, sliding, wedged = (lanes.each(floor=None) for _ in range(3))
    for group, degrees in ((standing, 30), (sliding, 60)):
        for lane in group:
            lane.ramp(-4, degrees, 20)
            lane.walker((0, 0, (4 + RADIUS) * math.tan(math.radians(degrees))))
    for lane in wedged:
        lane.ramp(0, 60), lane.ramp(0, 120)
        lane.walker((0.1, 0, 1.6))
    places = lanes.watch(0.8, lambda: [lane.feet for lane in standing])
    assert np.ptp(places[-20:], axis=0).max() == 0
    for lane in sliding:
        assert not lane.character.grounded
        assert lane.speed == approx(G * math.sin(math.radians(60)) * 0.8, rel=0.03)
    assert all(lane.character.grounded for lane in standing + wedged)  # so it can jump out


def test_platforms_carry_and_turn_it():
    lanes, rides = Lanes(), []
    for velocity in ((2, 1, 0), (0, 0, 3), (0, 0, -8)):
        for lane in lanes.each(floor=None):
            platform = lane.add(Box((2, 2, 0.2)), (0, 0, -0.1), "kinematic")
            rides.append((lane.walker(), platform, velocity))
    table, train, leaper = lanes.new(floor=None), lanes.new(floor=None), lanes.new(floor=None)
    disc = table.add(Cylinder(3, 0.2), (0, 0, -0.1), "kinematic", angular_velocity=(0, 0, 2))
    wagon = train.add(Box((2, 2, 0.2)), (0, 0, -0.1), "kinematic")
    lanes.world.add(
        PathFollower(wagon, [wagon.position, np.add(wagon.position, (9, 0, 0))], speed=3)
    )
    raft = leaper.add(Box((1, 1, 0.2)), (0, 0, -0.1), "kinematic", velocity=(4, 0, 0))
    table.walker((2, 0, 0)), train.walker(), leaper.walker(jump_height=0.5)
    lanes.world.step(0.2)  # those that stand still are idle by now

    leaper.character.jump()
    for _, platform, velocity in rides:
        platform.velocity = velocity
    assert lanes.watch(0.8, lambda: [lane.character.grounded for lane, *_ in rides]).all()
    for lane, platform, velocity in rides:
        assert lane.feet == approx(np.multiply(velocity, 0.8), abs=1e-6)
        assert lane.body.velocity == approx(velocity) and lane.character.platform is platform
    assert table.feet == approx((2 * math.cos(2), 2 * math.sin(2), 0), abs=NEAR)
    assert Rotation.from_quat(table.body.rotation).as_rotvec() == approx((0, 0, 2), abs=1e-3)
    assert table.character.platform is disc
    assert train.feet == approx((3, 0, 0), abs=NEAR)
    assert leaper.feet == approx((4, 0, 0), abs=NEAR) and leaper.character.platform is raft


def test_it_turns_and_gains_speed_at_its_rates():
    lanes = Lanes()
    walker, about, flier = lanes.new().walker(acceleration=4, turn_rate=2), lanes.new(), lanes.new()
    about.walker(target=(0, 1, 0))
    flier.walker((0, 0, 2), body={"gravity_scale": 0}, target=(1, 0, 2))
    walker.character.target = (5, 0, 9)
    lanes.world.step(0.5)
    assert walker.body.velocity == approx((2, 0, 0))
    assert walker.body.angular_velocity == approx((0, 0, 2))
    assert Rotation.from_quat(walker.body.rotation).as_rotvec() == approx((0, 0, 1))
    assert Rotation.from_quat(about.body.rotation).apply((0, -1, 0)) == approx((0, 1, 0), abs=1e-6)
    assert flier.feet == approx((0.5, 0, 3))


def test_up_is_against_gravity():
    lanes = Lanes(gravity=(-G, 0, 0))
    lane = lanes.new("sphere", floor=None)
    lane.block(-2, 1, 20, low=-20)
    lane.walker(target=(0, 0, 2))
    lanes.world.step(0.5)
    assert lane.feet == approx((RADIUS + SKIN - 1, 0, 1), abs=NEAR) and lane.character.grounded


def stairs(rise, run, count, bevel=0.0):
    """One mesh: a floor, a flight from x = 0.5 on, and a landing."""
    profile = [(-5, 0)]
    for step in range(count):
        x, top = 0.5 + step * run, (step + 1) * rise
        profile += [(x, top - rise), (x, top - bevel), (x + 0.8 * bevel, top)]
    points = [(x, y, z) for x, z in [*profile, (9, count * rise)] for y in (-9, 9)]
    first = np.arange(0, len(points) - 2, 2)[:, None, None]
    return TriangleMesh(points, (first + np.array([(0, 2, 1), (1, 2, 3)])).reshape(-1, 3))


def test_it_keeps_to_stairs_and_to_rough_ground():
    lanes, walks = Lanes(tick_rate=30), []
    flight, bevelled = stairs(0.2, 0.25, 5), stairs(0.25, 0.3, 4, bevel=0.04)
    for mesh, start, target, end in (
        (flight, (0, 0, 0), (3, 0, 0), 1),
        (flight, (0, 0, 0), (3, 4, 0), 1),
        (bevelled, (0, 0, 0), (3, 0, 0), 1),
        (flight, (2, 0, 1), (-3, 0, 0), 0),
    ):
        for lane in lanes.each(floor=None):
            lane.add(mesh, (0, 0, 0))
            walks.append((lane.walker(start, target=target), end))
    hills, rovers = grid(20, 10, lambda x, y: 0.3 * np.sin(x) * np.sin(1.3 * y)), []
    for lane in lanes.each(floor=None):
        lane.add(hills, (0, 0, 0))
        rovers.append(lane.walker(target=(4, 3, 0)))
    everyone = [lane for lane, _ in walks] + rovers
    seen = lanes.watch(0.8, lambda: [(lane.character.grounded, lane.speed) for lane in everyone])
    assert seen[..., 0].all()
    assert seen[2:, -3:, 1] == approx(5, rel=0.05)  # no edge trips it; a crest shortens a stride
    for lane, end in walks:
        assert lane.feet[2] == approx(end, abs=NEAR)
