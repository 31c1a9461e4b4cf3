"""Contacts, triggers and breaks as events."""

import math

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Fixed, Material, Sphere
from worlds import G, floor, settle, world_of

CUBE = Box((1, 1, 1))
SPACE = {"gravity": (0, 0, 0)}


def listening(*bodies, **settings):
    world, *handles = world_of(*bodies, **settings)
    world.report_contacts = True
    return world, *handles


def told(world, seconds):
    world.step(seconds)
    return [(event.kind, event.body, event.other) for event in world.events]


@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_hit_reports_its_whole_impulse_wherever_in_the_tick_it_falls(restitution):
    heights, rubber = 1 + np.arange(24) / 24 * 5 / 60, Material(restitution=restitution)
    balls = [
        Body(Sphere(0.2), mass=2, position=(i - 12, 1, z), velocity=(0, 0, -5), material=rubber)
        for i, z in enumerate(heights)
    ]
    world, ground, *balls = listening(floor(material=Material(restitution=1)), *balls, **SPACE)
    world.step(0.4)
    for ball, height in zip(balls, heights, strict=True):
        begin, *rest = [event for event in world.events if event.other is ball]
        assert (begin.kind, begin.body) == ("contact_begin", ground)
        assert begin.impulse == approx(2 * 5 * (1 + restitution), rel=0.02)
        assert begin.point == approx((ball.position[0], 1, 0), abs=0.01)
        assert begin.normal == approx((0, 0, 1))
        assert 0 <= begin.time - (height - 0.2) / 5 + 1e-9 <= 2 / 60 + 2e-9
        assert [event.kind for event in rest] == ["contact_end"] * (restitution > 0)


def test_a_near_miss_is_no_event():
    ball = Body(Sphere(0.2), position=(-3, 0, 0.205), velocity=(30, 0, 0))
    world, *_ = listening(floor(), ball, **SPACE)
    assert told(world, 0.2) == []


def test_sleep_ends_no_contact_and_waking_begins_none():
    world, ground, box = listening(floor(), Body(CUBE, position=(0, 0, 0.5)))
    assert told(world, 1) == [("contact_begin", ground, box)]
    assert box.asleep
    box.velocity = (0.5, 0, 0)
    assert told(world, 1.5) == []
    box.velocity = (0, 0, 4)
    assert told(world, 0.2) == [("contact_end", ground, box)]


def test_the_end_of_a_contact_tells_all_of_its_impulse():
    world, ground, box = listening(floor(), Body(CUBE, mass=3, position=(0, 0, 0.5)), sleep=False)
    world.step(0.5)
    world.remove(box)
    world.add(Body(CUBE, position=(0, 0, 9)))  # takes over its row
    assert told(world, 0) == [("contact_end", ground, box)]
    assert world.events[0].impulse == approx(3 * G * 0.5, rel=0.01)


def test_how_time_is_cut_up_changes_no_event():
    def run(steps):
        bouncy = Material(restitution=0.6, restitution_combine="maximum")
        bodies = [
            Body(Sphere(0.3), name=str(i), position=(i / 9, i % 2 / 9, 1 + i), material=bouncy)
            for i in range(5)
        ]
        zone = Body(CUBE, name="Zone", motion="static", trigger=True, position=(0, 0, 1))
        world, *_ = listening(floor(name="Floor"), zone, *bodies)
        return [
            (e.kind, e.time, e.body.name, e.other.name, e.impulse)
            for seconds in steps
            if world.step(seconds) >= 0
            for e in world.events
        ]

    whole = run([1.5])
    assert whole == run([0.01] * 150)
    for pair in {event[2:4] for event in whole}:
        opens = [event[0].endswith(("begin", "enter")) for event in whole if event[2:4] == pair]
        assert opens == [i % 2 == 0 for i in range(len(opens))]
    assert len({event[0] for event in whole}) == 4


def test_a_trigger_tells_who_enters_and_leaves():
    zone = Body(CUBE, motion="static", trigger=True)
    ball = Body(Sphere(0.1), position=(-2, 0, 0.3), velocity=(2, 0, 0))
    world, _, zone, ball = world_of(floor(), zone, ball, **SPACE)
    assert told(world, 2) == [("trigger_enter", zone, ball), ("trigger_leave", zone, ball)]
    assert [event.time for event in world.events] == approx([0.7, 1.3], abs=2.1 / 60)


def test_a_trigger_senses_sleepers_and_bodies_that_are_put_into_it():
    walker = Body(Sphere(0.2), motion="kinematic", position=(9, 0, 1))
    world, _, box, walker = world_of(floor(), Body(CUBE, position=(0, 0, 0.5)), walker)
    assert settle(world, 2)
    zone = world.add(Body(Box((4, 4, 4)), motion="static", trigger=True))
    assert told(world, 0.5) == [("trigger_enter", zone, box)]
    walker.position = (1.5, 0, 1)
    assert told(world, 0.5) == [("trigger_enter", zone, walker)]
    walker.position = (9, 0, 1)
    assert told(world, 0.5) == [("trigger_leave", zone, walker)]
    world.remove(zone)
    assert told(world, 0.1) == [("trigger_leave", zone, box)]


def test_a_break_is_an_event_and_lets_the_bodies_collide():
    world, ground, box = world_of(floor(), Body(CUBE, mass=10, position=(0, 0, 1)))
    weld = world.add(Fixed(box, ground, break_force=5 * G))
    assert told(world, 1) == [("joint_break", box, ground)]
    assert world.events[0].joint is weld
    assert world.events[0].time < math.sqrt(1 / G)
    assert box.position[2] == approx(0.5, abs=2e-3)
