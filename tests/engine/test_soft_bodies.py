"""Ropes, cloth and particles: their interface, and the quick ones of their closed forms."""

import math
import pathlib
import re

import numpy as np
import pytest

from rigidkit.engine import (
    Air,
    Body,
    Box,
    Cloth,
    Particles,
    Pin,
    Rope,
    SoftBody,
    Sphere,
    World,
)
from rigidkit.engine.soft import topology
from rigidkit.engine.soft.tridiagonal import Tridiagonal
from soft_scene import busy_world, digest, hang, lengths, line, sheet, strains

G = 9.81
PAIR = [[0, 0, 0], [0, 0, -1]]


def test_a_hanging_rope_is_a_catenary():
    world, a = World(), 0.8  # z = a cosh(x / a), from x = -1 to 1
    length = 2 * a * math.sinh(1 / a)
    points = line((-1, 0, 0), (1, 0, 0), 31)
    rope = world.add(Rope(points, length=length, pins=[Pin([0, -1])], damping=6))
    world.step(2)
    x, _, z = rope.positions.T
    sag = a * (math.cosh(1 / a) - 1)
    assert z == pytest.approx(a * (np.cosh(x / a) - math.cosh(1 / a)), abs=0.01 * sag)
    assert rope.tensions.min() == pytest.approx(a * G / length, rel=0.03)


def test_a_rope_stretches_under_a_percent_with_fifty_times_its_mass_at_rest_or_swinging():
    world = World()
    resting, _ = hang(world, 50, mask=0)
    swinging, ball = hang(world, 50, top=(0, 5, 0), direction=(1, 0, 0), mask=0)
    fastest = 0.0
    for _ in range(55):
        world.step(1 / 60)
        assert lengths(resting).sum() == pytest.approx(2, rel=0.001)
        assert lengths(swinging).sum() == pytest.approx(2, rel=0.002)
        fastest = max(fastest, math.hypot(*ball.velocity))
    assert fastest == pytest.approx(math.sqrt(2 * G * 2.1), rel=0.03)
    assert resting.tensions[[0, -1]] == pytest.approx([51 * G, 50 * G], rel=0.01)


def test_what_is_elastic_follows_hooke_up_to_its_limit():
    world, calm = World(), {"damping": 12, "drag": 0}
    spring = world.add(Particles(PAIR, [[0, 1]], mass=2, stiffness=50, pins=[Pin(0)], **calm))
    short = world.add(
        Particles(PAIR, [[0, 1]], stiffness=5, max_stretch=0.1, pins=[Pin(0)], **calm)
    )
    rope = world.add(Rope(line(*PAIR), stiffness=50, pins=[Pin(0)], **calm))
    spent = world.add(Rope(line(*PAIR), stiffness=0.1, max_stretch=0.1, pins=[Pin(0)], **calm))
    cloth = world.add(
        Cloth(*sheet(6, upright=True), stiffness=50, pins=[Pin(range(30, 36))], **calm)
    )
    world.step(1.5)
    assert strains(spring) == pytest.approx(G / 50, rel=0.03)
    assert spring.tensions == pytest.approx(G, rel=0.03)
    assert strains(short) == pytest.approx(0.1, rel=0.03)
    assert strains(spent) == pytest.approx(0.1, rel=0.03)
    # Hanging by its own weight W, a strip lengthens by W / 2 k. A cloth's diagonals help a little.
    assert strains(rope).mean() == pytest.approx(G / 100, rel=0.03)
    assert -0.5 - cloth.positions[:6, 2].mean() == pytest.approx(G / 100, rel=0.2)


def test_a_rope_holds_a_load_at_its_limit_and_shrinks_without_it():
    world = World()
    rope, ball = hang(world, 50, count=6, stiffness=100, max_stretch=0.02, damping=12, mask=0)
    world.step(0.6)
    assert strains(rope) == pytest.approx(0.02, abs=0.002)
    world.remove(ball)
    rope.unpin(0)
    world.step(0.5)
    assert strains(rope) == pytest.approx(0, abs=0.002)


def test_each_kind_falls_at_its_terminal_velocity():
    world = World()
    world.add(Air(density=1.2))
    areas = {
        world.add(Cloth(*sheet(4), mass=0.1, damping=0)): 1.0,
        world.add(Rope(line((0, 0, 0), (2, 0, 0), 5), radius=0.05, mass=0.02, damping=0)): 0.2,
        world.add(Particles([[0, 0, 0]], radius=0.2, mass=0.01, damping=0)): math.pi * 0.04,
    }
    world.step(0.6)
    for soft, area in areas.items():
        speed = math.sqrt(2 * soft.definition.mass * G / (1.2 * area))
        assert soft.velocities[:, 2].mean() == pytest.approx(-speed, rel=0.03)


def test_a_rope_between_two_bodies_keeps_their_momentum():
    world = World(gravity=(0, 0, 0))
    first = world.add(Body(Sphere(0.1), position=(1.1, 0, 0), velocity=(3, 0, 0), mass=4))
    second = world.add(Body(Sphere(0.1), position=(-0.1, 0, 0), mass=7))
    pins = [Pin(0, second), Pin(-1, first)]
    rope = world.add(Rope(line((0, 0, 0), (1, 0, 0), 11), pins=pins, damping=0, drag=0, mask=0))
    world.step(0.25)
    own = np.array([0.05, *[0.1] * 9, 0.05]) @ rope.velocities[:, 0]
    assert 4 * first.velocity[0] + 7 * second.velocity[0] + own == pytest.approx(12, rel=1e-3)
    assert 1 <= second.velocity[0] < 1.4  # 1 if it does not rebound at all, 2 if in full


def test_a_rope_tears_once_under_too_great_a_load_and_drops_it():
    world = World()
    sound, held = hang(world, 10, strength=130, mask=0)
    weak, dropped = hang(world, 10, top=(3, 0, 0), strength=80, name="Weak", mask=0)
    world.step(0.5)
    (event,) = world.events
    assert (event.kind, event.soft_body, event.body) == ("tear", weak, None)
    assert event.point[0] == pytest.approx(3, abs=1e-3)
    assert (weak.torn.sum(), sound.torn.sum()) == (1, 0)
    assert dropped.velocity[2] == pytest.approx(-G * 0.5, rel=0.06)
    assert held.position[2] == pytest.approx(-2.1, abs=0.002)


def test_cutting_a_cloth_leaves_holes_and_frees_what_hung_below():
    world = World()
    cloth = world.add(Cloth(*sheet(4, upright=True), pins=[Pin(range(12, 16))], damping=0, drag=0))
    rows = cloth.definition.links // 4
    cloth.cut(np.flatnonzero((rows == [1, 2]).all(axis=1)))
    world.step(0.25)
    assert [event.kind for event in world.events] == ["tear"] * 7
    across = (cloth.definition.triangles // 4).min(axis=1) == 1
    assert (cloth.torn_triangles == across).all()
    fall = cloth.definition.points[:, 2] - cloth.positions[:, 2]
    assert fall == pytest.approx([G * 0.25**2 / 2] * 8 + [0] * 8, abs=0.005)


def test_a_load_and_its_rope_sleep_and_wake_together():
    world = World(sleep_time=0.1)
    rope, ball = hang(world, 5, count=5, mask=0)
    world.step(0.4)
    assert rope.asleep and ball.asleep
    asleep = world.snapshot()

    ball.apply_impulse((0, 0, -5))
    world.step(0.05)
    assert not rope.asleep and ball.position[2] == pytest.approx(-2.1, abs=0.01)
    for disturb, falls in (
        (lambda: setattr(rope, "velocities", (1, 0, 0)), False),
        (lambda: world.add(Air(wind=(9, 0, 0))), False),
        (lambda: rope.unpin(0), True),
        (lambda: world.remove(rope), True),
    ):
        world.restore(asleep)
        disturb()
        world.step(0.2)
        assert not ball.asleep
        assert (ball.position[2] < -2.12) == falls


def test_pins_follow_a_body_that_moves_jumps_and_leaves():
    world = World()
    hook = world.add(Body(Sphere(0.1), name="Hook", motion="kinematic", velocity=(1, 0, 0)))
    rope = world.add(Rope(line(*PAIR, 6), pins=[Pin(0, "Hook")], mask=0))
    world.step(0.1)
    assert rope.positions[0] == pytest.approx((0.1, 0, 0))
    hook.position = (1e4, 0, 0)
    world.step(0.1)
    assert np.abs(strains(rope)).max() < 0.01 and np.abs(rope.velocities).max() < 2
    world.remove(hook)
    world.step(0.1)
    assert rope.positions[0, 2] < -0.03


def test_removing_one_leaves_the_others_as_they_were():
    world = World()
    ropes = [world.add(Rope(line((0, n, 0), (1, n, 0), 4 + n), pins=[Pin(0)])) for n in range(3)]
    world.step(0.05)
    start = world.snapshot()
    world.step(0.05)
    expected = ropes[2].positions
    world.restore(start)
    world.remove(ropes[0])
    world.step(0.05)
    assert world.soft_bodies == tuple(ropes[1:])
    assert ropes[2].positions == pytest.approx(expected, abs=1e-9)
    with pytest.raises(ValueError, match="no longer in its world"):
        _ = ropes[0].positions


def test_a_snapshot_replays_the_same_bits_however_the_time_is_cut():
    world = busy_world()
    world.step(0.15)
    snapshot = world.snapshot()
    world.step(0.25)
    expected = digest(world)
    world.restore(snapshot)
    for _ in range(10):
        world.step(0.025)
    assert digest(world) == expected


@pytest.mark.parametrize("seed", range(5))
def test_cyclic_reduction_agrees_with_lapack(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(1, 70))
    lower, upper = random.uniform(-0.5, 0.5, (2, count - 1))
    right = random.normal(size=(3, count))
    system = Tridiagonal(count, 3, count)
    system.lower[:], system.upper[:], system.right[:] = lower, upper, right
    matrix = np.eye(count) - np.diag(lower, -1) - np.diag(upper, 1)
    assert system.solve() == pytest.approx(np.linalg.solve(matrix, right.T).T)


@pytest.mark.parametrize("seed", range(3))
def test_colours_and_distances_hold_on_any_graph(seed):
    random = np.random.default_rng(seed)
    triangles = np.array([random.choice(20, 3, replace=False) for _ in range(15)])
    ends = topology.edges_of(triangles)[0].T
    colors = topology.colors_of(ends, 20)
    assert len(np.unique(ends + 20 * colors)) == ends.size

    spans = random.uniform(0.1, 1, ends.shape[1])
    between = np.where(np.eye(20), 0, np.inf)
    between[ends[0], ends[1]] = between[ends[1], ends[0]] = spans
    for k in range(20):  # Floyd and Warshall
        between = np.minimum(between, between[:, k, None] + between[k])
    source, distance = topology.nearest_of(np.arange(3), ends, spans, 20)
    assert distance == pytest.approx(between[:3].min(axis=0))
    assert (source == np.where(np.isinf(distance), -1, between[:3].argmin(axis=0))).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SoftBody(PAIR), "choose a kind"),
        (lambda: Rope(PAIR[:1], name="Line"), "Rope 'Line': it needs at least 2 points"),
        (lambda: Rope([*PAIR, PAIR[1]]), "points 1 and 2 are linked, but lie in one place"),
        (lambda: Rope([[0, 0, 0], [math.nan, 0, 0]]), "points must be finite"),
        (lambda: Rope(PAIR, mass=0), "mass must lie between"),
        (lambda: Rope(PAIR, max_bend=30), "in radians"),
        (lambda: Rope(PAIR, bend_stiffness=2), "between 0 and 1"),
        (lambda: Rope(PAIR, pins=[0]), "list of Pin"),
        (lambda: Rope(PAIR, pins=[Pin(2)]), "only 2"),
        (lambda: Rope(PAIR, pins=[Pin(1), Pin(-1)]), "particle 1 is pinned twice"),
        (lambda: Pin(0.5), "whole numbers"),
        (lambda: Cloth(PAIR, []), "at least one triangle"),
        (lambda: Cloth(PAIR, [[0, 1, 2]]), "must index its 2 points"),
        (lambda: Particles(PAIR, [[1, 1]]), "names a point twice"),
        (lambda: World().add(Rope(PAIR, pins=[Pin(0, "Mast")])), "no body is named 'Mast'"),
        (lambda: World().add(Rope(PAIR)).cut(1), "whole numbers under 1"),
        (lambda: setattr(World().add(Rope(PAIR)), "velocities", np.ones((3, 3))), "the shape"),
    ],
)
def test_bad_values_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_names_are_unique_and_definitions_compare_by_content():
    world = World()
    world.add(Body(Box((1, 1, 1)), name="Line"))
    world.add(Rope(PAIR, name="Line"))
    with pytest.raises(ValueError, match="already has a soft body named 'Line'"):
        world.add(Particles(PAIR, name="Line"))
    assert Rope(PAIR) == Rope(np.array(PAIR)) != Rope(PAIR, mass=2)


def test_the_manual_s_example_runs():
    page = pathlib.Path(__file__).parents[2] / "docs" / "soft-bodies.md"
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)[0], names)
    assert names["lamp"].position[2] < 0.9 - 0.5
