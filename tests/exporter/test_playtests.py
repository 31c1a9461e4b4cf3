"""Playtests on small levels. tests/conformance/test_playtest_walks.py has many more walks."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playtest_levels as p
from rigidkit.engine import Body, Sphere
from rigidkit.exporter.playtests.outcome import MOST_POINTS, trail_of
from rigidkit.exporter.playtests.statement import Playtest
from rigidkit.exporter.scene import Scene, SceneBody


def ball(name, position, **more):
    return Body(Sphere(0.1), name=name, position=position, **more)


def seconds(played):
    return float(re.search(r"after ([\d.]+) s", played.outcome)[1])


@pytest.fixture(scope="module")
def watched():
    """By a key for each playtest: its result and its finding."""
    bodies = [
        p.floor((-9, 9), (-9, 9)),
        p.block("Crate", (0, 1), (0, 1), (0.002, 1.002), "dynamic"),
        p.block("Hung", (2, 3), (0, 1), (0.5, 1.5), "dynamic"),
        p.block("Vase", (4, 4.2), (0, 0.2), (0, 0.2), "dynamic"),
        ball("Shot", (4.1, -1.5, 0.15), velocity=(0, 4, 0), gravity_scale=0, mass=5),
        ball("Top", (6, 0, 2), angular_velocity=(0, 0, 1), gravity_scale=0),
        ball("Stray", (20, 0, 0)),
        ball("Drop", (-3, 0, 3.1)),
        ball("Bullet", (-6, 0, 1), velocity=(0, 10, 0), gravity_scale=0),
        ball("Aloof", (-3, 0.3, 3.1), mask=1),
        p.block("Basket", (-3.5, -2.5), (-0.5, 0.5), (0, 1), trigger=True, group=2),
        p.block("Line", (-7, -5), (1.2, 1.25), (0, 2), trigger=True),
    ]
    tests = {name: Playtest("stays", name, seconds=1) for name in ("Crate", "Hung", "Vase", "Top")}
    tests |= {
        "loosely": Playtest("stays", "Hung", seconds=1, drift=0.6),
        "Stray": Playtest("stays", "Stray", seconds=5),
        "in time": Playtest("enters", "Drop", "Basket", 0.7),
        "late": Playtest("enters", "Drop", "Basket", 0.5),
        "never": Playtest("enters", "Crate", "Basket", 0.5),
        "through": Playtest("enters", "Bullet", "Line", 1),
        "unseen": Playtest("enters", "Aloof", "Basket", 1),
    }
    played, findings = p.run(Scene(bodies=tuple(map(SceneBody, bodies))), *tests.values())
    told = iter(findings)
    pairs = ((each, None if each.passed else next(told)) for each in played)
    return dict(zip(tests, pairs, strict=True))


def test_only_true_claims_pass(watched):
    passed = {key for key, (played, _) in watched.items() if played.passed}
    assert passed == {"Crate", "loosely", "in time", "through"}


def test_a_body_that_drops_fails_where_it_lands(watched):
    played, finding = watched["Hung"]
    assert (finding.code, finding.severity, finding.object) == ("playtest-failed", "error", "Hung")
    assert finding.position == played.trail[-1] == pytest.approx((2.5, 0.5, 0.5), abs=2e-3)
    assert 0 <= seconds(played) - math.sqrt(2 * 0.05 / 9.81) + 1 / 60 < 0.07
    assert "Hung stays put for 1 s" in finding.message and "moves by 50 cm" in finding.message


def test_a_body_that_is_knocked_away_names_what_hit_it(watched):
    assert watched["Vase"][1].others == ("Shot",)
    assert watched["Hung"][1].others == ()


def test_a_body_that_falls_for_ever_is_not_followed_far(watched):
    played, _ = watched["Stray"]
    assert "fallen out of the world" in played.outcome and -7 < played.trail[-1][2] < -5


def test_an_entry_has_the_time_of_a_free_fall(watched):
    """A trigger reports at the end of the first tick that begins with the body inside."""
    for key in ("in time", "late"):
        assert seconds(watched[key][0]) == pytest.approx(math.sqrt(2 * 2 / 9.81), abs=2 / 60)
    assert watched["late"][1].position[2] == pytest.approx(3.1 - 9.81 * 0.5**2 / 2, abs=0.05)


def test_a_miss_says_by_how_much_and_why(watched):
    assert "comes to rest outside Basket" in watched["never"][0].outcome
    assert "than 3 m" in watched["never"][0].outcome
    assert "collision layers" in watched["unseen"][0].outcome


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (Playtest("stays", None), "No body is chosen"),
        (Playtest("stays", "Gone"), "Gone is not in this scene"),
        (Playtest("stays", "Exit"), "Exit is no rigid body"),
        (Playtest("enters", "Hero"), "No trigger is chosen"),
        (Playtest("enters", "Hero", "Floor"), "Floor is no trigger"),
        (Playtest("walks", "Hero"), "No marker is chosen"),
        (Playtest("walks", "Hero", "Hero"), "its own goal"),
        (Playtest("walks", "Floor", "Exit"), "Floor is no actor"),
    ],
)
def test_what_cannot_be_run_is_told_once_and_never_passes(test, words):
    played, (finding,) = p.run(p.level([p.floor()], (2, 0, 0)), test, test)
    assert [each.passed for each in played] == [False, False]
    assert (finding.code, finding.severity) == ("playtest-incomplete", "warning")
    assert words in finding.message and finding.remedy


def test_a_character_that_cannot_walk_is_told_so():
    scene = p.level([p.floor()], (2, 0, 0))
    weightless = replace(scene, settings=replace(scene.settings, gravity=(0, 0, 0)))
    assert "no weight" in p.walked(weightless).outcome
    assert "cannot start" in p.walked(p.level([p.floor()], (2, 0, 0), acceleration=0)).outcome


def test_a_walk_finds_a_narrow_door_off_its_line():
    played = p.walked(p.level([p.floor(), *p.doorway(0.64, y=0.8)], (1.6, 0, 0)))
    x, y, _ = np.array(played.trail).T
    assert played.passed and np.interp(0.1, x, y) == pytest.approx(0.8, abs=0.02)


def test_a_walk_stops_at_the_one_step_that_is_too_high():
    steps, top = p.stairs([0.2, 0.38], y=(-0.5, 0.5))
    scene = p.level([p.floor((-1, 0), (-0.5, 0.5)), *steps], top, start=(-0.6, 0, 0))
    (played,), (finding,) = p.run(scene, Playtest("walks", "Hero", "Exit"))
    assert "38 cm high, 8 cm more than its Step Height" in played.outcome
    assert (finding.object, finding.others) == ("Hero", ("Step1",))
    assert finding.position[::2] == pytest.approx((0, 0.2), abs=0.02)


def test_a_walk_can_be_cancelled():
    def cancel(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        p.run(p.level([p.floor()], (2, 0, 0)), Playtest("walks", "Hero", "Exit"), progress=cancel)


@given(st.integers(1, 900))
def test_a_trail_is_short_and_keeps_its_ends(count):
    trail = trail_of(np.arange(count)[:, None] * np.ones(3))
    assert len(trail) <= MOST_POINTS and (trail[0], trail[-1]) == ((0, 0, 0), (count - 1,) * 3)
