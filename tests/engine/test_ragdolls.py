"""Ragdolls that are given limb by limb."""

import math
import re

import numpy as np
import pytest
from pytest import approx

from conftest import ROOT
from ragdoll_rigs import excesses
from rigidkit.engine import Fixed, Limb, Ragdoll, World

TRUNK = Limb("trunk", (0, 0, 1), (0, 0, 1.5), 0.15)


def arm(name="arm", y=0.0, **joint):
    """Level, along X, from the top of the trunk."""
    return Limb(name, (0.2, y, 1.5), (0.8, y, 1.5), 0.05, parent="trunk", **joint)


def test_mass_is_shared_by_volume_and_is_that_of_water_unless_stated():
    ball = Limb("ball", (0, 0, 2), (0, 0, 2), 0.1, parent="trunk", weight=2)
    trunk, doubled = math.pi * 0.15**2 * 0.5 + 4 / 3 * math.pi * 0.15**3, 8 / 3 * math.pi * 0.1**3
    assert [b.mass for b in Ragdoll([TRUNK, ball]).bodies] == approx([1e3 * trunk, 1e3 * doubled])
    assert Ragdoll([TRUNK, ball], mass=70).bodies[0].mass == approx(70 * trunk / (trunk + doubled))


def test_arms_fall_to_their_limits_unless_they_are_stiff_enough():
    down = (math.cos(0.5), 0, -math.sin(0.5))
    cases = {  # the arm, the stiffness, and the angle below level at which it must stop
        "hinge": (arm(axis=(0, 1, 0), bend=(-1, 0.7)), 0.1, 0.7),
        "cone": (arm(axis=(0, 1, 0), swing=(0.3, 0.9)), 0.1, 0.3),
        "turned": (arm(axis=(0, 0, 1), swing=(0.9, 0.4)), 0.1, 0.4),
        "aimed": (arm(axis=(0, 1, 0), swing=0.6, aim=down), 0.1, 1.1),
        "stiff": (arm(axis=(0, 1, 0), bend=(-1, 1)), 1.05, 0),
        "fixed": (arm(bend=(0, 0)), 0, 0),
    }
    world, arms = World(), []
    for name, (limb, stiffness, _) in cases.items():
        bodies = Ragdoll([TRUNK, limb], name=name, stiffness=stiffness, mask=0).add_to(world)
        world.add(Fixed(bodies["trunk"]))
        arms.append(bodies["arm"])
    world.step(0.75)
    angles = [math.asin((1.5 - each.position[2]) / 0.3) for each in arms]
    assert angles == approx([angle for *_, angle in cases.values()], abs=0.01)
    angle, gap = excesses(world)
    assert angle < 0.5 and gap < 0.001


def test_limbs_that_start_inside_each_other_do_not_fight():
    world = World(gravity=(0, 0, 0))
    ragdoll = Ragdoll([TRUNK, arm("one"), arm("two", y=0.06), arm("clear", y=-0.11)])
    ragdoll.add_to(world)
    start = world.poses()[0].copy()
    world.step(0.2)
    assert np.abs(world.poses()[0] - start).max() < 1e-6
    assert [joint.name for joint in ragdoll.joints] == ["one", "two", "clear", "two in one"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Ragdoll([]), "at least one Limb"),
        (lambda: Ragdoll([arm()]), "'arm' is the first"),
        (lambda: Ragdoll([TRUNK, arm(), arm()]), "two limbs are named 'arm'"),
        (lambda: Ragdoll([TRUNK, Limb("x", (0, 0, 0), (0, 0, 1), 1)]), "needs an earlier parent"),
        (lambda: Ragdoll([TRUNK], mass=0), "mass must"),
        (lambda: Ragdoll([TRUNK, arm(swing=45)]), "joint 'arm': swing is in radians"),
        (lambda: arm(bend=(1, 0)), "limb 'arm': bend must give the lower value first"),
        (lambda: arm(axis=(0, 0, 0)), "limb 'arm': neither axis"),
    ],
)
def test_bad_values_are_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_the_manuals_example_runs():
    page, names = (ROOT / "docs" / "ragdolls.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["bodies"]["trunk"].position[2] == approx(0.14, abs=0.03)  # its radius
