"""What characters and other bodies do to each other, and a character's life in a world."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import nnls

from character_scenes import FIGURES, RADIUS, SKIN, Lanes, turned
from rigidkit.engine import Body, Box, Capsule, Character, Hinge, Material, Sphere, World
from rigidkit.engine.controllers.character.planes import allowed
from worlds import SLICK, G, grid

NEAR = 1.5 * SKIN


def test_it_pushes_with_its_force_and_never_through_a_wall():
    lanes, touch = Lanes(), RADIUS + SKIN + 0.5
    slick, heavy, light, pinned, low, ball = (lanes.new() for _ in range(6))
    cube = {"shape": Box((1, 1, 1)), "at": (touch, 0, 0.5), "motion": "dynamic"}
    sled = slick.add(**cube, mass=200, material=SLICK)
    safe = heavy.add(**cube, mass=200, material=Material(1.0))
    carton = light.add(**cube, mass=5)
    pinned.add(grid(1, 8), (1.6, 0, 0), rotation=turned("y", 90))
    trapped = pinned.add(**cube, mass=0.1)
    slab = low.add(Box((4, 4, 0.2)), (2.4, 0, 0.1), "dynamic", mass=900)
    kicked = ball.add(Sphere(0.15), (0.6, 0, 0.15), "dynamic", mass=0.4)
    for lane in (slick, heavy, light, pinned, low, ball):
        lane.walker(target=(3, 0.0, 0), push_force=400)
    lanes.world.step(1)

    assert sled.velocity[0] == approx(400 / 200, rel=0.03)
    assert heavy.where(safe)[0] == approx(touch, abs=1e-3)  # friction holds up to 981 N
    assert carton.velocity[0] == approx(3, rel=0.03) and light.feet[0] == approx(3, rel=0.05)
    assert pinned.where(trapped) == approx((1.1, 0, 0.5), abs=0.01)
    assert pinned.feet[0] == approx(1.1 - touch, abs=0.01)
    assert low.character.platform is slab
    assert ball.where(kicked)[0] > ball.feet[0] > 2.5


def test_it_rides_a_dynamic_body_and_weighs_on_it():
    lanes = Lanes()
    sledding, tipping = lanes.new(), lanes.new(floor=None)
    sled = sledding.add(Box((3, 3, 0.4)), (0, 0, 0.2), "dynamic", mass=50, material=SLICK)
    plank = tipping.add(Box((6, 1, 0.1)), (0, 0, -0.05), "dynamic", mass=2000)
    lanes.world.add(Hinge(plank, None, axis=(0, 1, 0)))
    sledding.walker((0, 0, 0.4)), tipping.walker((2, 0, 0))
    lanes.world.step(1 / 60)
    sled.velocity = (2, 0, 0)
    lanes.world.step(0.5)
    assert sledding.feet == approx((1, 0, 0.4), abs=NEAR) and sled.velocity[0] == approx(
        2, rel=1e-3
    )
    assert plank.angular_velocity[1] == approx(80 * G * 2 / (2000 * 36 / 12) * 0.5, rel=0.03)
    assert tipping.character.platform is plank


def test_what_it_stands_still_on_falls_asleep():
    lanes = Lanes(sleep_time=0.1)
    lane = lanes.new()
    crate = lane.add(Box((1, 1, 1)), (0, 0, 0.5), "dynamic", mass=20)
    lane.walker((0.2, 0, 1))
    assert lanes.watch(0.6, lambda: crate.asleep)[-10:].all() and lane.character.platform is crate


def test_a_mover_pushes_it_but_not_through_a_wall_or_the_floor():
    lanes = Lanes()
    shoved, squeezed, pressed = (lanes.each("mesh") for _ in range(3))
    for lane in shoved + squeezed:
        lane.block(-1.5, 1, 3, motion="kinematic", velocity=(2, 0, 0))
    for lane in squeezed:
        lane.add(grid(1, 8), (0.5, 0, 0), rotation=turned("y", 90))
    for lane in pressed:
        lane.block(-5, 10, 3, low=2, motion="kinematic", velocity=(0, 0, -3))
    for lane in shoved + squeezed + pressed:
        lane.walker()
    seen = lanes.watch(0.8, lambda: [lane.feet for lane in squeezed + pressed])
    assert seen[:, :3, 0].max() <= 0.5 - RADIUS and seen[..., 2].min() >= -SKIN
    for lane in shoved:
        assert lane.feet == approx((1.1 + RADIUS + SKIN, 0, 0), abs=NEAR)


def test_it_leaves_what_it_starts_in():
    lanes = Lanes()
    sunk, walled = lanes.each("mesh") + lanes.each("box"), lanes.each()
    for lane in sunk:
        lane.walker((0.02, 0.01, -0.25 if lane.figure == "sphere" else -0.8))
    for lane in walled:
        lane.block(-0.2, 3, 4), lane.walker()
    lanes.world.step(0.2)
    for lane in sunk:
        assert lane.feet == approx((0.02, 0.01, 0), abs=NEAR) and lane.speed == 0
    for lane in walled:
        assert lane.feet == approx((-0.2 - RADIUS - SKIN, 0, 0), abs=NEAR) and lane.speed == 0


def test_other_characters_filters_and_triggers():
    lanes = Lanes()
    meeting, ghostly = lanes.new(), lanes.new()
    other = meeting.walker((1, 0, 0), target=(-4, 0, 0)).body
    meeting.walker((-1, 0, 0), target=(4, 0, 0))
    ghostly.block(0.5, 0.2, 3, group=2)
    gate = ghostly.block(1, 0.2, 3, trigger=True)
    ghostly.walker(body={"mask": 1}, target=(4, 0, 0))
    events = []

    def apart():
        events.extend(each for each in lanes.world.events if each.body is gate)
        return math.dist(other.position, meeting.body.position)

    assert lanes.watch(0.5, apart).min() == approx(2 * RADIUS + SKIN, abs=SKIN)
    assert ghostly.feet[0] == approx(2)
    assert [(event.kind, event.other) for event in events] == [
        ("trigger_enter", ghostly.body),
        ("trigger_leave", ghostly.body),
    ]


def test_its_body_can_be_placed_and_thrown_and_its_ground_removed():
    lanes = Lanes()
    placed, thrown, dropped = (lanes.new().walker(air_control=0) for _ in range(3))
    lanes.world.step(0.2)
    placed.body.position = np.add(placed.body.position, (3, 0, 2))
    thrown.body.velocity = (1, 0, 4)
    lanes.world.remove(dropped.floor)
    lanes.world.step(0.3)
    fall = G * 0.3**2 / 2
    assert placed.feet == approx((3, 0, 2 - fall))
    assert thrown.feet == approx((0.3, 0, 1.2 - fall))
    assert dropped.feet == approx((0, 0, -fall)) and dropped.character.platform is None

    lanes.world.remove(thrown.character, placed.body)
    lanes.world.step(0.1)
    assert thrown.feet == approx((0.3, 0, 1.2 - fall)) and thrown.body.controller is None
    assert lanes.world.controllers == (dropped.character,)


def test_an_idle_character_measures_nothing(monkeypatch):
    lanes = Lanes()
    lane = lanes.new().walker()
    lanes.new().add(Sphere(1), (0, 0, 5), "dynamic")
    lanes.world.step(0.2)
    monkeypatch.delattr("rigidkit.engine.controllers.character.system.Stride")
    lanes.world.step(0.2)
    assert lane.character.grounded


def test_a_snapshot_and_any_cut_of_the_time_give_the_same_bits():
    lanes = Lanes()
    lane = lanes.new(floor="mesh")
    crate = lane.add(Box((1, 1, 1)), (1.2, 0.2, 0.5), "dynamic", mass=20)
    lane.walker(target=(3, 0.2, 0))
    lanes.world.step(0.2)
    snapshot, ends = lanes.world.snapshot(), []
    for cuts in ([0.2], [0.01] * 20):
        lanes.world.restore(snapshot)
        for cut in cuts:
            lanes.world.step(cut)
            lanes.world.raycast((0, 0, 5), (0, 0, -1))
        ends.append((lane.body.position, lane.body.rotation, crate.position))
    assert ends[0] == ends[1] and crate.velocity[0] > 1


@given(st.integers(0, 2**32 - 1), st.integers(1, 6))
def test_the_allowed_motion_is_the_nearest_in_the_cone(seed, count):
    """By Moreau's decomposition, it is what non-negative least squares leaves over."""
    random = np.random.default_rng(seed)
    normals, motion = random.normal(size=(3, count)), random.normal(size=3)
    normals /= np.linalg.norm(normals, axis=0)
    expected = motion + normals @ nnls(-normals, motion)[0]
    assert allowed(normals[..., None], motion[:, None])[:, 0] == approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("body", "settings", "words"),
    [
        ({"motion": "dynamic"}, {}, "must be kinematic"),
        ({"shape": Box((1, 1, 1))}, {}, "one collider"),
        ({"shape": Capsule(0.3, 1), "rotation": turned("x", 10)}, {}, "along gravity"),
        ({}, {"forward": (0, 0, 1)}, "points up or down"),
        ({}, {"rule": "slide"}, "stop, deflect or bounce"),
        ({}, {"slope_limit": 45}, "radians"),
        ({}, {"absorption": 2}, "between 0 and 1"),
        ({}, {"step_height": -1}, "step_height"),
        ({}, {"target": (math.nan, 0, 0)}, "target"),
    ],
)
def test_what_cannot_walk_is_refused(body, settings, words):
    world = World()
    world.add(Body(**{"shape": FIGURES["capsule"], "motion": "kinematic", **body}, name="Hero"))
    with pytest.raises(ValueError, match=f"Character of 'Hero': .*{words}"):
        world.add(Character("Hero", **settings))
    assert not world.controllers
