"""Play mode's steering, score and following view, which need no Blender."""

import importlib.util
import math
from dataclasses import replace

import numpy as np
import pytest

from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Character,
    Governor,
    Patrol,
    Sphere,
    Tire,
    Vehicle,
    WorldSettings,
)
from rigidkit.exporter.properties import Property
from rigidkit.exporter.scene import Scene, SceneBody

if importlib.util.find_spec("bpy") is None:  # the package around them imports it
    pytest.skip("there is no bpy wheel for this Python", allow_module_level=True)

pytestmark = pytest.mark.blender
UP, EAST = np.array([0.0, 0, 1]), (1.0, 0.0, 0.0)


def run_of(scene):
    from rigidkit.addon.preview.run import Run

    return Run(scene)


def playables_of(scene):
    from rigidkit.addon.preview import playables

    return playables.playables_of(scene)


def static(name, shape, position, role=None, **fields):
    return SceneBody(
        Body(shape, name=name, motion="static", position=position, **fields), role=role
    )


def actor(name="Hero", y=0, **fields):
    upright = (True, True, False)
    body = Body(Capsule(0.3, 1), name=name, position=(0, y, 0.8), lock_rotation=upright, **fields)
    return SceneBody(body, role="actor")


def level(*entries, controllers=()):
    ground = static("Ground", Box((400, 400, 1)), (0, 0, -0.5))
    return Scene(WorldSettings(tick_rate=30), (ground, *entries), controllers=tuple(controllers))


def car():
    chassis = SceneBody(Body(Box((1.8, 4, 0.6)), name="Car", position=(0, 0, 0.7), mass=1200))
    hubs = [(x, y, -0.35) for x in (-0.8, 0.8) for y in (-1.3, 1.3)]
    return chassis, Vehicle("Car", [Tire(0.35, hub, steers=hub[1] < 0) for hub in hubs])


def hold(run, seconds, body="Hero", **keys):
    """Returns the body's positions, tick by tick."""
    from rigidkit.addon.preview.steering import Steer

    seen = []
    for _ in range(round(seconds * 30)):
        run.advance(None, Steer(body, **keys))
        seen.append(run.world[body].position)
    return np.array(seen)


def seek(run, tick):
    while run.tick != tick:
        run.approach(tick)
    return run.moment()


def test_a_character_goes_where_the_view_looks_and_jumps_to_its_height():
    run = run_of(level(actor(motion="kinematic"), controllers=[Character("Hero", speed=3)]))
    for keys, velocity in (
        ({"ahead": 1}, (3, 0, 0)),
        ({"right": 1, "hurry": True}, (0, -6, 0)),
        ({"ahead": -1, "right": -1}, (-3 / math.sqrt(2), 3 / math.sqrt(2), 0)),
    ):
        path = hold(run, 0.5, facing=EAST, **keys)
        assert (path[-1] - path[-2]) * 30 == pytest.approx(velocity, abs=0.01)
    floor = hold(run, 0.2)[-1, 2]
    hold(run, 1 / 30, action=True)
    assert hold(run, 0.6)[:, 2].max() - floor == pytest.approx(1, rel=0.03)


def test_a_plain_actor_is_lent_a_governor_and_cannot_jump_from_the_air():
    run = run_of(level(actor(), actor("Other", 5)))
    hold(run, 1, ahead=1)
    assert run.world["Hero"].velocity == pytest.approx((0, math.sqrt(9.81 * 1.6), 0), abs=0.1)
    assert hold(run, 0.7, action=True)[:, 2].max() - 0.8 == pytest.approx(0.7 * 1.6, rel=0.05)
    hold(run, 0.1, "Other")
    assert [handle.body.name for handle in run.world.controllers] == ["Other"]


def test_a_guard_leaves_its_patrol_while_it_is_played_and_a_drone_flies():
    route = Patrol([(-50, 0, 0.8), (50, 0, 0.8)])
    guard = Governor("Hero", form="adaptive", axes=(True, True, False), route=route)
    drone = Governor("Drone", scale=1, speed=3)
    scene = level(actor(), actor("Drone", 5, gravity_scale=0), controllers=[guard, drone])
    assert list(playables_of(scene)) == ["Drone", "Hero"]
    run = run_of(scene)
    assert abs(hold(run, 0.3)[-1, 0]) < 1e-6
    assert hold(run, 1, "Drone", action=True)[-1, 2] == pytest.approx(0.8 + 3, abs=0.1)
    assert abs(run.world["Hero"].velocity[0]) == pytest.approx(2, rel=0.05)


def test_a_vehicle_ignores_the_view_turns_left_on_a_and_is_followed_from_behind():
    from rigidkit.addon.play.chase import Chase

    chassis, vehicle = car()
    scene = level(chassis, controllers=[vehicle])
    run, chase = run_of(scene), Chase(playables_of(scene)["Car"], UP)
    assert chase.facing == pytest.approx((0, -1, 0))
    x, y, _ = hold(run, 1, "Car", ahead=1, facing=EAST)[-1]
    assert abs(x) < 0.01 and y < -1
    assert hold(run, 0.7, "Car", ahead=1, right=-1)[-1, 0] > 0.3  # it faces -Y, so its left is +X
    for _ in range(15):
        hold(run, 0.1, "Car", ahead=1)
        chase.shot(run.moment(), 0.1, None)
    velocity = np.array(run.world["Car"].velocity)
    assert chase.facing @ velocity > 0.999 * np.linalg.norm(velocity) and velocity[0] > 1
    hold(run, 2.5, "Car", action=True)
    assert np.linalg.norm(run.world["Car"].velocity) < 0.01


def treasure_hunt():
    hero = replace(actor(), properties={"clock": Property("timer", 10.0)})
    rival = actor("Rival", 9)
    coins = (
        static(f"Coin{y}", Sphere(0.2), (0, y, 0.8), "collectible", trigger=True) for y in (1, 9)
    )
    gate = static("Gate", Box((2, 0.2, 2)), (0, 2, 1), "trigger", trigger=True)
    return level(hero, rival, *coins, gate)


def test_a_plain_actor_is_told_how_to_climb_stairs_and_a_character_is_not():
    from rigidkit.addon.play.hud import about

    plain = level(actor())
    walker = level(actor(motion="kinematic"), controllers=[Character("Hero")])
    for scene in (plain, walker):
        lines = about(playables_of(scene)["Hero"], run_of(scene).moment())
        assert any("Character" in text for text, _ in lines) == (scene is plain)


def test_a_hero_who_has_fallen_past_the_ground_is_told_how_to_start_again():
    from rigidkit.addon.play.hud import about
    from rigidkit.addon.play.pilot import Seat

    scene = level(actor(y=205))  # beyond the rim
    run, seat = run_of(scene), Seat(scene, ["Hero"])
    seat._underside.result.result(timeout=30)
    passes = math.sqrt(2 * (1.6 + 1) / 9.81)  # s: when its top has fallen to the ground's underside
    for time, has_fallen in ((passes - 0.1, False), (passes + 0.1, True)):
        moment = seek(run, round(time * 30))
        assert seat.has_fallen(moment) == has_fallen
    assert "press R" in about(seat.hero, moment, has_fallen=True)[0][0]


def test_only_the_hero_collects_and_going_back_repeats_the_run_to_the_bit(monkeypatch):
    from rigidkit.addon.baking.filming import rushes_of
    from rigidkit.addon.play.hud import Board
    from rigidkit.addon.preview import status

    monkeypatch.setattr("rigidkit.addon.preview.run.CHECKPOINT_WORK", 0.01)
    scene = treasure_hunt()
    run, board = run_of(scene), Board(scene)
    hold(run, 1, ahead=1)
    end = run.moment()
    news = ["Hero left Gate", "Hero entered Gate", "Hero collected Coin1"]
    assert [text for text, _ in status.news(end)] == news
    assert board.count(end) == "Collected 1 of 2"
    assert [text for text, _ in board.timers(end, "Hero")] == ["Hero: clock 11.0 s"]

    assert not seek(run, 1).score.collected
    hold(run, 29 / 30, facing=EAST)  # no key is down, so the past plays again
    again = run.moment()
    assert again.positions.tobytes() == end.positions.tobytes() and again.score == end.score
    take = run.take()
    rushes = rushes_of(scene, take, [1], take.frames(30), 30, lambda share: None)
    positions, gone = rushes.poses[1][0], rushes.gone_from
    assert positions[-1].tobytes() == end.positions[1].tobytes()
    assert list(gone) == [3] and positions[gone[3], 1] == pytest.approx(1 - 0.5, abs=0.25)

    seek(run, 1)
    hold(run, 0.3, ahead=-1)
    assert run.end == 10 and not run.moment().score.collected


def test_a_run_that_was_only_watched_is_no_take():
    run = run_of(treasure_hunt())
    hold(run, 0.1, hurry=True)
    assert run.take() is None


def test_the_view_stays_inside_a_room_however_it_is_turned():
    from rigidkit.addon.play.chase import Chase
    from rigidkit.addon.play.walls import Walls

    low, high = np.array([-1.0, -2, 0]), np.array([4.0, 0.6, 2.5])
    sides = [
        static(f"{axis}{sign}", Box(np.where(normal, 0.1, 20)), normal * (end + sign * 0.05))
        for axis, normal in enumerate(np.eye(3))
        for sign, end in ((-1, low), (1, high))
    ]
    scene = Scene(bodies=(actor(), *sides))
    chase, walls, moment = (
        Chase(playables_of(scene)["Hero"], UP),
        Walls(scene),
        run_of(scene).moment(),
    )
    chance, distances = np.random.default_rng(8), []
    for _ in range(60):
        chase.orbit(*chance.uniform(-1, 1, 2))
        pivot, axes, distance = chase.shot(moment, 9, walls)
        eye = pivot + distance * axes[:, 2]
        assert (eye > low + 0.02).all() and (eye < high - 0.02).all()
        assert axes[2, 0] == pytest.approx(0) and np.linalg.det(axes) == pytest.approx(1)
        distances.append(distance)
    assert max(distances) > 3  # where there is room, it is used
