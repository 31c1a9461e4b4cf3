"""Walks whose outcome follows from the level's measures and the character's."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

import playtest_levels as p
from rigidkit.engine import Cylinder, Keyframes
from rigidkit.exporter.playtests import scouting

BEYOND = (1.6, 0, 0)
ROOM = p.floor((-1.8, 2), (-1, 1))


@pytest.mark.parametrize("seed", range(3))
def test_narrow_ways_are_found_at_any_angle(seed):
    random = np.random.default_rng(seed)
    y, turn = random.uniform(-0.6, 0.6), random.uniform(0, math.tau)
    bodies, goal = (
        (p.doorway(random.uniform(0.62, 0.7), y), BEYOND),
        p.stairs(random.uniform(0.15, 0.29, 4), y=(y - 0.4, y + 0.4)),
        p.ramp(random.uniform(38, 44), y=(y - 0.4, y + 0.4)),
    )[seed]
    bodies = [p.as_mesh(body) if seed % 2 else body for body in (ROOM, *bodies)]
    shape = Cylinder(0.3, 1.8) if seed == 2 else None
    assert p.walked(p.level(bodies, goal, shape=shape, turn=turn)).passed


@pytest.mark.parametrize(
    ("bodies", "goal", "words", "x"),
    [
        (p.doorway(0.5, 0.6), BEYOND, "between Left and Right is 50 cm wide", -0.17),
        (p.doorway(1, height=1.5), BEYOND, "1.5 m of headroom under Lintel", -0.3),
        (*p.ramp(55), "Ramp slopes by 55°", -0.3 * math.tan(math.radians(27.5))),
        ([p.block("Wall", (0, 0.1), (-9, 9), (0, 3))], (0.2, 0, 0), "Wall is in the way", -0.3),
        ([p.floor((3.5, 5), name="Far")], (4.5, 0, 0), "falls off Floor", 2.3),
        ([p.block("Post", (0, 1), (-1, 1), (0, 3.9))], (0.5, 0, 4), "4 m above its feet", -0.3),
    ],
    ids=["gap", "headroom", "slope", "wall", "pit", "aloft"],
)
def test_a_failure_says_why_and_where(bodies, goal, words, x):
    played = p.walked(p.level([ROOM, *bodies], goal))
    assert not played.passed and words in played.outcome
    assert played.trail[-1][0] == pytest.approx(x, abs=0.07)


def test_a_hinged_door_is_pushed_open_unless_it_opens_the_other_way():
    def through(limit):
        leaf, hinge = p.door(limit)
        return p.walked(p.level([ROOM, *p.doorway(1), leaf], BEYOND, joints=[hinge]))

    assert through((0, 1.6)).passed
    assert "Door does not give way" in through((-1.6, 0)).outcome


def test_it_waits_for_a_sliding_door():
    gate = p.block("Gate", (-0.1, 0), (-0.6, 0.6), (0, 2), "kinematic")
    places = [gate.position, gate.position, np.add(gate.position, (0, 0, 2.5))]
    gate = replace(gate, keyframes=Keyframes([0, 2.9, 3], places, [gate.rotation] * 3))
    played = p.walked(p.level([ROOM, *p.doorway(1), gate], BEYOND))
    assert played.passed and float(re.search(r"after ([\d.]+) s", played.outcome)[1]) > 3


def test_it_goes_away_from_a_goal_overhead_to_find_the_stairs():
    steps, _ = p.stairs([0.275] * 8, y=(0, 1))
    landing = p.block("Landing", (2.1, 3), (-1, 0), (2.1, 2.2))
    balcony = p.block("Balcony", (-1.8, 2.1), (-1, -0.1), (2.1, 2.2))
    played = p.walked(p.level([ROOM, *steps, landing, balcony], (-1, -0.5, 2.2), (-1, -0.5, 0)))
    assert played.passed and played.trail[-1][2] == pytest.approx(2.2, abs=0.01)


def test_a_time_limit_is_held_against_the_straight_way():
    scene = p.level([ROOM], BEYOND, speed=2)
    # It has 2.8 m to go, less its radius and its reach, and loses v / 2a in starting.
    exact = 2 / 2 + 2 / 60
    assert p.walked(scene, seconds=exact + 0.05).passed
    assert "arrives only after" in p.walked(scene, seconds=exact - 0.05).outcome


def test_it_walks_through_what_it_does_not_collide_with_and_into_a_trigger():
    curtain = p.block("Curtain", (0, 0.1), (-9, 9), (0, 3), mask=2)
    zone = p.block("Zone", (1, 2), (-1, 1), (0, 2), trigger=True)
    played = p.walked(p.level([ROOM, curtain, zone], BEYOND), "Zone")
    assert played.passed and played.trail[-1][0] == pytest.approx(0.7 + 2 / 60, abs=2.1 / 60)


def test_a_body_that_a_character_pushes_away_names_it():
    crate = p.block("Crate", (-0.7, -0.1), (-0.3, 0.3), (0, 0.6), "dynamic", mass=10)
    scene = p.level([ROOM, crate], BEYOND, target=(1, 0, 0))
    _, (finding,) = p.run(scene, p.Playtest("stays", "Crate", seconds=0.6))
    assert finding.others == ("Hero",)


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(scouting, "MOST_PLACES", 5)
    assert "too large to search" in p.walked(p.level([ROOM], (0, 0, 4))).outcome
