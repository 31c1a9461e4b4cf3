"""The keyframes that stand in for a path follower, played beside the follower itself."""

import math
from dataclasses import replace

import pytest

from rigidkit.engine import Body, PathFollower, World, WorldSettings
from rigidkit.exporter.controls.path_keys import sampled
from rigidkit.exporter.scene import Scene, SceneBody

LINE = {"points": [(0, 0, 0), (6, 0, 0)]}
ANGLES = [math.tau * k / 24 for k in range(24)]
RING = {
    "points": [(math.sin(a), 1 - math.cos(a), 0) for a in ANGLES],
    "closed": True,
    "smooth": True,
    "turning": "follow",
}
EASED = {"speed": 3, "acceleration": 4}


def side_by_side(start=0, **settings):
    """A world with the train and with its keyed twin, and the caveats."""
    bodies = [
        Body([], name=name, motion="kinematic", position=(start + x, 0, 0.5))
        for name, x in (("Engine", 0), ("Wagon", 0.5))
    ]
    follower = PathFollower("Engine", wagons=["Wagon"], **settings)
    keys = sampled(follower, Scene(WorldSettings(), tuple(map(SceneBody, bodies))))
    world = World(tick_rate=3)
    pairs = [
        (world.add(body), world.add(replace(body, name="", keyframes=keys.keyframes[body.name])))
        for body in bodies
    ]
    world.add(follower)
    return world, pairs, keys


@pytest.mark.parametrize(
    "settings",
    [
        {**LINE, **EASED, "pause": 0.4},
        {**LINE, **EASED, "repeat": "once", "start": 2},
        {**LINE, "speed": 0},
        {**RING, "speed": -2},
        {**RING, **EASED, "pause": 0.4},
        {**RING, **EASED, "repeat": "back_and_forth"},
    ],
)
def test_the_keys_go_where_the_follower_goes(settings):
    world, pairs, keys = side_by_side(**settings)
    assert keys.caveats == ()
    for _ in range(11):
        world.step(1)
        for body, twin in pairs:
            assert twin.position == pytest.approx(body.position, abs=3e-3)
            assert abs(sum(map(math.prod, zip(twin.rotation, body.rotation, strict=True)))) > 0.9999


def test_a_first_run_unlike_the_others_is_left_out_and_said_to_be():
    world, pairs, keys = side_by_side(start=2, **LINE, **EASED)
    assert "under way from the start" in keys.caveats[0]
    period = 2 * (5.5 / 3 + 3 / 4)
    wagon = keys.keyframes["Wagon"]
    assert wagon.loop and wagon.times[-1] == pytest.approx(period)
    assert wagon.positions[-1] == pytest.approx((2.5, 0, 0.5))
    world.step(0.34)
    assert pairs[0][1].position[0] == pytest.approx(2 + 3 / 3)


def test_a_jump_is_said_to_be_a_rush():
    assert "rushes" in side_by_side(**LINE, repeat="loop")[2].caveats[0]
