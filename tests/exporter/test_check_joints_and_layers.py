"""Joints that cannot hold as they start, and bodies that meet nothing."""

import math
from dataclasses import replace

import pytest
from rest_levels import blamed, box, floor, level, link

from rigidkit.engine import Ball, Path
from rigidkit.exporter.checks.joints import broken_joints
from rigidkit.exporter.checks.layers import lonely_bodies
from rigidkit.exporter.constraints import ConstraintAxis
from rigidkit.exporter.fixes import JoinLayer

POST, DOOR = box("Post", at=(4, 0, 1), active=False), box("Door", (1, 0.1, 2), 30, (5, 0, 1))
EDGE, FREE = (4.5, 0, 1), ConstraintAxis()
DRIVEN = {"angular": (ConstraintAxis(motor=(1, 10)), FREE, FREE)}


def hinge(name="J", at=EDGE, degrees=None, **more):
    limit = degrees and tuple(map(math.radians, degrees))
    angular = FREE, FREE, ConstraintAxis(limit)
    return link(name, "Post", "Door", at, "hinge", angular=angular, **more)


def slider(*limit):
    return link("J", "Post", "Door", EDGE, "slider", linear=(ConstraintAxis(limit), FREE, FREE))


def rope(length):
    own, linear = {"type": "distance"}, (ConstraintAxis((0, length)), FREE, FREE)
    return link("J", None, "Door", (5, 0, 4), own=own, linear=linear)


@pytest.mark.parametrize(
    ("joints", "words"),
    [
        ([hinge(degrees=(0, 90))], None),
        ([hinge(degrees=(1, 90))], None),
        ([hinge(degrees=(30, 90))], "30° outside its limits"),
        ([slider(-1, 0)], None),
        ([slider(0.25, 1)], "25 cm outside its limits"),
        ([rope(3.5)], None),
        ([rope(2)], "1 m outside its limits"),
        ([link("J", None, "Post", EDGE)], 'holds only "Post"'),
        ([link("J", None, "Door", EDGE, "generic")], "holds nothing"),
        ([link("J", "Post", "Door", EDGE, "generic")], None),  # it only lets them overlap
        ([hinge(at=(4.5, 0, 30))], None),  # along its own axis
        ([hinge(at=(-3, 0, 1))], "pivot is 7.5 m from"),
        ([link("J", None, "Door", (6, 0, 12))], None),  # a pendulum
        ([link("J", None, "Door", (5, 0, -12))], "pivot is 12 m from"),
        ([hinge("H"), hinge(at=(4.5, 0, 1.8))], None),
        ([hinge("H"), hinge(at=(4.6, 0, 1.8))], 'not in line with the hinge "H"'),
        ([hinge(), link("W", "Door", "Post", EDGE, "fixed")], '"W" welds'),
        ([hinge(), link("W", "Door", "Post", EDGE, "fixed", breaking=500)], None),  # a latch
        ([hinge("H"), link("J", "Post", "Door", EDGE, "motor", **DRIVEN)], "drives across"),
        ([hinge("H"), link("J", "Post", "Door", EDGE, "motor", (0, 90, 0), **DRIVEN)], None),
    ],
)
def test_a_broken_joint_is_told_once_with_its_figure(joints, words):
    found = list(broken_joints(level(POST, DOOR, *joints)))
    assert blamed(found) == ([("joint-broken", "J")] if words else [])
    assert all(words in finding.message for finding in found)


def test_a_pivot_between_two_moving_bodies_is_sound_and_one_beside_them_is_not():
    beads = box("A", 0.1, at=(1, 0, 5)), box("B", 0.1, at=(3, 0, 5))
    assert not list(broken_joints(level(*beads, link("J", "A", "B", (2, 0, 5)))))
    (finding,) = broken_joints(level(*beads, link("J", "A", "B", (2, 0, 7))))
    assert finding.position == (2, 0, 7) and finding.others == ("B", "A")


@pytest.mark.parametrize(
    ("joint", "words"),
    [
        (Ball("Door", position=EDGE, base_position=(4.5, 0.3, 1.4)), "start 50 cm apart"),
        (Path("Door", points=[(0, 0, 3), (9, 0, 3)]), "2 m off its path"),
    ],
)
def test_ends_that_start_apart(joint, words):
    subject = level(DOOR)
    (finding,) = broken_joints(replace(subject, scene=replace(subject.scene, joints=(joint,))))
    assert words in finding.message and finding.object == "Door"


CRATES = box("A"), box("B", at=(2, 0, 0.5))
ASIDE = {"at": (4, 0, 0.5), "layers": 2}
SENSOR = box("X", active=False, game={"ghost": True}, **ASIDE)


@pytest.mark.parametrize(
    ("objects", "culprits"),
    [
        ((floor(), *CRATES, box("X", **ASIDE)), ["X"]),
        ((floor(), box("X", **ASIDE)), ["X"]),
        ((floor(layers=2), *CRATES), ["Floor"]),
        ((floor(layers=2), CRATES[0]), ["Floor"]),
        ((floor(game={"group": 0}), *CRATES), ["Floor"]),
        ((floor(layers=0), *CRATES), []),  # which is no-collision-layer
        ((floor(), box("X", layers=0)), []),
        ((floor(), *CRATES, box("X", game={"mask": 0})), ["X"]),
        ((floor(layers=3), *CRATES, box("X", **ASIDE)), []),
        ((box("X", **ASIDE),), []),  # a lone prop
        ((floor(), *CRATES, box("Fern", active=False, **ASIDE)), []),
        ((floor(), box("X", **ASIDE), link("J", None, "X", (4, 0, 1))), []),
        ((floor(), *CRATES, SENSOR), []),  # the game may bring its own player
        ((floor(), box("Hero", game={"role": "actor"}), SENSOR), ["X"]),
    ],
)
def test_layers_are_blamed_on_the_one_that_left_the_others(objects, culprits):
    found = list(lonely_bodies(level(*objects)))
    assert blamed(found) == [("collides-with-nothing", name) for name in culprits]
    assert all(finding.fix == JoinLayer() for finding in found)
