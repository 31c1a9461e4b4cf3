"""The preview's clock, history and grab, which need no Blender."""

import importlib.util
import math
import threading
import time

import numpy as np
import pytest

from rigidkit.engine import Ball, Body, Box, Fixed, Hinge, Sphere, WorldSettings
from rigidkit.exporter.scene import Scene, SceneBody

if importlib.util.find_spec("bpy") is None:  # the package around them imports it
    pytest.skip("there is no bpy wheel for this Python", allow_module_level=True)

pytestmark = pytest.mark.blender
DOWN = (0.0, 0.0, -1.0)
GROUND = Body(Box((200, 200, 1)), name="Ground", motion="static", position=(0, 0, -0.5))


@pytest.fixture
def runs(monkeypatch):
    from rigidkit.addon.preview import run

    monkeypatch.setattr(run, "CHECKPOINT_WORK", 0.002)
    return run


@pytest.fixture
def players():
    from rigidkit.addon.preview.player import Player

    made = []

    def make(scene, **options):
        made.append(Player(scene, **options))
        assert made[-1].wait(30)
        return made[-1]

    yield make
    for player in made:
        player.close()


def scene_of(*bodies, joints=(), **settings):
    return Scene(WorldSettings(**settings), tuple(map(SceneBody, bodies)), joints=tuple(joints))


def pile():
    boxes = [
        Body(Box((1, 1, 1)), name=f"{i}", position=(0.4 * i, 0, 1 + 1.2 * i)) for i in range(4)
    ]
    return scene_of(GROUND, *boxes)


def towards(pull, target):
    return type(pull)(pull.body, pull.grip, tuple(map(float, target)))


def bits(moment):
    return moment.positions.tobytes() + moment.rotations.tobytes()


def seek(run, tick):
    while run.tick != tick:
        run.approach(tick)
    return run.moment()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_the_past_plays_again_to_the_same_bits_throws_included(runs):
    run, seen, pull = runs.Run(pile()), {}, None
    for tick in range(70):
        if tick == 20:
            pull = towards(run.pick((0.2, 0, 20), DOWN), (4, 1, 5))
            held = pull.body
        run.advance(pull if tick < 40 else None)
        seen[run.tick] = bits(run.moment())
    assert run.world[held].position[0] > 3
    for tick in (30, 5, 69, 21, 41, 40):
        assert bits(seek(run, tick)) == seen[tick]
    assert run.end == 70


def test_a_grab_in_the_past_replaces_what_came_after(runs):
    run = runs.Run(scene_of(Body(Sphere(0.5), name="Ball"), gravity=(0, 0, 0)))
    pull = run.pick((0, 0, 5), DOWN)
    for _ in range(40):
        run.advance(towards(pull, (5, 0, 0.5)))
    seek(run, 0)
    run.advance(towards(pull, (-5, 0, 0.5)))
    assert run.end == 1
    assert seek(run, 30).positions[0, 0] < -1


def test_history_stays_within_its_memory_and_still_reaches_every_tick(runs, monkeypatch):
    monkeypatch.setattr(runs, "CHECKPOINT_WORK", 0)
    limit = 8 * runs.Run(pile()).history.size
    run, world = runs.Run(pile(), most_bytes=limit), pile().world()
    seek(run, 80)
    assert 0 < run.history.size <= limit
    assert 2 < len(run.history.checkpoints) <= 8
    world.step(33 / 60)
    assert seek(run, 33).positions.tobytes() == world.poses()[0].tobytes()


@pytest.mark.parametrize("mass", [1e-3, 1, 1e5])
def test_any_mass_hangs_still_from_the_point_that_was_clicked(runs, mass):
    run = runs.Run(
        scene_of(GROUND, Body(Box((1, 1, 1)), name="B", position=(0, 0, 0.5), mass=mass))
    )
    pull = run.pick((0.4, 0.3, 9), DOWN)
    assert pull.grip == pytest.approx((0.4, 0.3, 0.5))
    for _ in range(200):
        run.advance(towards(pull, (2, 0, 3)))
    assert run.moment().grab[0] == pytest.approx((2, 0, 3), abs=0.01)
    assert run.world["B"].position == pytest.approx((2, 0, 3 - math.hypot(0.4, 0.3, 0.5)), abs=0.05)


def test_a_thrown_body_keeps_the_speed_of_the_hand(runs):
    run = runs.Run(scene_of(Body(Sphere(0.5), name="Ball", mass=80), gravity=(0, 0, 0)))
    pull = run.pick((5, 0, 0), (-1, 0, 0))
    for tick in range(30):
        run.advance(towards(pull, (0.5 + 8 * tick / 60, 0, 0)))
    seek(run, 40)
    assert run.world["Ball"].velocity == pytest.approx((8, 0, 0), abs=0.1)
    assert not run.world.joints


def test_a_light_link_lifts_the_heavy_chain_that_it_is_part_of(runs):
    masses = [0.5, 2, 10, 40]
    links = [
        Body(Sphere(0.2), name=f"{i}", position=(0.5 * i, 0, 0.2), mass=mass)
        for i, mass in enumerate(masses)
    ]
    joints = [Ball(f"{i}", f"{i + 1}", position=(0.5 * i + 0.25, 0, 0.2)) for i in range(3)]
    run = runs.Run(scene_of(GROUND, *links, joints=joints))
    pull = run.pick((0, 0, 9), DOWN)
    for _ in range(150):
        run.advance(towards(pull, (0, 0, 4)))
    moment = run.moment()
    assert moment.grab[0] == pytest.approx((0, 0, 4), abs=0.05)
    assert np.linalg.norm(np.diff(moment.positions[1:], axis=0), axis=1).max() < 0.52
    assert moment.positions[4, 2] > 2


def test_a_door_pulled_out_of_reach_stays_on_its_hinge(runs):
    door = Body(Box((1, 0.1, 2)), name="Door", position=(0.5, 0, 1), mass=20)
    run = runs.Run(scene_of(door, joints=[Hinge("Door", position=(0, 0, 1))]))
    pull = run.pick((0.9, -5, 1), (0, 1, 0))
    for _ in range(90):
        run.advance(towards(pull, (0, 30, 1)))
    assert run.world["Door"].position == pytest.approx((0, 0.5, 1), abs=0.05)
    assert np.abs(run.moment().velocities).max() < 0.1


def test_only_a_dynamic_body_can_be_picked(runs):
    run = runs.Run(pile())
    assert run.pick((50, 0, 9), DOWN) is None
    assert run.pick((500, 0, 9), DOWN) is None


def test_a_moment_tells_of_sleep_contacts_and_broken_joints(runs):
    box = Body(Box((1, 1, 1)), name="Box", position=(0, 0, 0.6))
    run = runs.Run(scene_of(GROUND, box, joints=[Fixed("Box", name="Weld", break_force=1)]))
    run.watches_contacts = True
    assert (run.moment().awake, run.moment().broken) == (1, set())
    moment = seek(run, 80)
    assert (moment.awake, moment.asleep.tolist(), moment.broken) == (0, [False, True], {"Weld"})
    assert moment.contacts[0] == pytest.approx(np.zeros((1, 3)), abs=1e-3)
    assert not seek(run, 0).broken


def test_the_player_steps_seeks_and_resets(players):
    player = players(scene_of(Body(Sphere(1), name="Ball")), playing=False)
    for order, tick, end in (lambda: player.step(30), 30, 30), (lambda: player.step(-12), 18, 30):
        order()
        assert player.wait(30)
        assert (player.moment.tick, player.end) == (tick, end)
        assert player.moment.positions[0, 2] == pytest.approx(-9.81 * (tick / 60) ** 2 / 2)
    player.reset()
    assert player.wait(30)
    assert (player.moment.tick, player.end, player.playing) == (0, 0, False)


def test_it_never_runs_ahead_of_the_clock(players):
    player = players(scene_of(Body(Sphere(1), name="Ball")), playing=False)
    player.set_speed(0.5)
    start = time.perf_counter()
    player.play()
    until(lambda: player.moment.tick >= 10)
    assert time.perf_counter() - start >= 9 / 60 / 0.5


def test_dragging_keeps_the_depth_of_the_point_and_plays(players):
    player = players(scene_of(Body(Sphere(1), name="Ball"), gravity=(0, 0, 0)), playing=False)
    player.grab(((0, 0, 11), DOWN))
    player.drag(((0, 0, 11), (0.6, 0, -0.8)), (0, 0, 1))
    assert player.wait(30) and player.playing
    assert player.pull.target == pytest.approx((7.5, 0, 1))
    player.push((0.6, 0, -0.8), 0.1)
    assert player.wait(30)
    assert player.pull.target == pytest.approx((8.25, 0, 0))


def test_no_order_waits_for_a_slow_tick_and_slowness_is_told(players, runs, monkeypatch):
    gate, inside, advance = threading.Event(), threading.Event(), runs.Run.advance

    def slow(*arguments):
        inside.set()
        gate.wait(30)
        time.sleep(0.1)
        return advance(*arguments)

    monkeypatch.setattr(runs.Run, "advance", slow)
    player = players(pile())
    assert inside.wait(30)
    player.grab(((50, 0, 9), DOWN))
    player.release()
    player.set_speed(1)
    assert player.shown().tick == 0  # all of which returned while the tick is held up
    gate.set()
    until(lambda: player.is_slowed)
    assert player.pace <= 1 / 6


def test_slow_motion_shows_poses_between_ticks(runs):
    from rigidkit.addon.preview.player import between

    ball = Body(Sphere(1), name="Ball", velocity=(6, 0, 0), angular_velocity=(0, 0, 6))
    run = runs.Run(scene_of(ball, gravity=(0, 0, 0)))
    half = between(run.moment(), seek(run, 1), 0.5)
    assert half.positions[0] == pytest.approx((0.05, 0, 0))
    assert half.rotations[0] == pytest.approx((0, 0, math.sin(0.025), math.cos(0.025)))
