"""Which bodies are fast, and what they get for it."""

import numpy as np
import pytest

import surfaces
from hand_built import build, collider_points, flat_mesh, matrix, span, thing
from rigidkit.engine import Box, Capsule, Hull
from rigidkit.exporter.source import Animation, GameSettings, RigidBody

_BALL = surfaces.sphere(0.05)
BALL = flat_mesh(_BALL.points, _BALL.triangles)
FLOOR = thing("Floor", (0, 0, -0.5), scale=(10, 10, 1), inside=["Terrain"])
FAST_FALL = 20**2 / (2 * 9.81)  # 20.4 m


def thrown(velocity, role="prop", **fields):
    return thing("A", game=GameSettings(role=role, velocity=velocity), **fields)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (thrown((0, 19.9, 0)), None),
        (thrown((12, 16, 0)), "starts at 20 m/s"),
        (thrown((50, 0, 0), "terrain"), None),
        (thrown((0, 0, 0), "projectile"), "a projectile"),
        (thrown((0, 0, 0), at=(0, 0, FAST_FALL - 0.1)), None),
        (thrown((0, 0, 0), at=(0, 0, FAST_FALL + 0.1)), "falls 20.5 m"),
        (thrown((15, 0, 0), at=(0, 0, 10)), "falls 10 m"),
        (thrown((0, 0, 0), at=(50, 0, 29)), "falls 30 m"),  # past the floor, to its underside
        (thrown((0, 0, 0), at=(0, 0, 50), lock_location=(False, False, True)), None),
    ],
)
def test_what_may_reach_the_fast_speed_is_continuous(body, cause):
    entry = build(body, FLOOR).bodies["A"]
    assert entry.body.continuous == bool(cause)
    assert entry.reason.partition("; continuous: ")[2] == (cause or "")


def test_a_fall_ends_on_what_lies_below_but_not_on_a_trigger():
    for role, continuous in ("Terrain", False), ("Triggers", True):
        shelf = thing("Shelf", (0, 0, 45), inside=[role])
        assert build(thrown((0, 0, 0), at=(0, 0, 50)), shelf, FLOOR)["A"].continuous == continuous


@pytest.mark.parametrize(
    ("step", "continuous"),
    [({"at": (0.8, 0, 0)}, False), ({"at": (0.9, 0, 0)}, True), ({"turn": (0, 0, 20)}, True)],
)
def test_an_animation_gives_the_speed_of_its_fastest_point(step, continuous):
    """At 24 frames a second, 20 m/s is 0.83 m a frame. The blade's tip is 3 m from its pivot."""
    poses = np.array([matrix(scale=(6, 0.1, 0.1)), matrix(scale=(6, 0.1, 0.1), **step)])
    keys = Animation(poses, np.ones(2, bool), np.ones(2, bool))
    blade = thing("A", matrix=poses[0], rigid_body=RigidBody(animated=True), animation=keys)
    assert build(blade)["A"].continuous == continuous


def test_a_stretched_ball_trails_a_ticks_travel_and_weighs_the_same():
    ball = thrown((60, 0, 0), mesh=BALL, turn=(10, 20, 30))
    plain, result = build(ball), build(ball, stretch_fast=True)
    (shape,) = result.shapes("A")
    assert isinstance(shape, Capsule) and (shape.radius, shape.height) == pytest.approx((0.05, 1))
    assert span(collider_points(result["A"]))[::3] == pytest.approx((-1.05, 0.05), abs=1e-5)
    assert (result["A"].mass, result["A"].inertia) == (plain["A"].mass, plain["A"].inertia)
    assert result.bodies["A"].error.bulge == pytest.approx(1, abs=0.01)


def test_other_shapes_cover_what_they_sweep():
    def stretched(*args, **fields):
        return build(thrown(*args, **fields), stretch_fast=True)

    assert stretched((0, 0, 19)).shapes("A") == [Box((1, 1, 1))]
    assert stretched((0, 0, 30)).shapes("A") == [Box((1, 1, 1.5))]
    assert stretched((0, 0, 0), "projectile", scale=(1, 2, 1)).shapes("A") == [Box((1, 7 / 3, 1))]
    slanted = stretched((30, -60, 0))
    assert isinstance(slanted.shapes("A")[0], Hull)
    assert span(collider_points(slanted["A"])) == pytest.approx((-1, -0.5, -0.5, 0.5, 1.5, 0.5))
