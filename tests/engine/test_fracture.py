"""A body breaks above its threshold, and its pieces keep its mass and momentum."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Fracture, Hinge, Sphere, World

TICK = 1 / 60


def octants(name, size=1.0):
    corners = itertools.product((-size / 4, size / 4), repeat=3)
    return [
        Body(Box((size / 2,) * 3), name=f"{name}.{i}", position=at) for i, at in enumerate(corners)
    ]


def breakable(world, name, threshold, **more):
    whole = world.add(Body(Box((1, 1, 1)), name=name, **{"mass": 16, **more}))
    return world.add(Fracture(whole, octants(name), threshold))


def floored():
    world = World()
    world.add(Body(Box((100, 100, 1)), motion="static", position=(0, 0, -0.5)))
    return world


def momenta(bodies, inertia_of):
    """Linear, and angular about the world's origin. Each body's origin is its centre of mass."""
    linear, angular = np.zeros(3), np.zeros(3)
    for body in bodies:
        mass, axes = body.definition.mass, Rotation.from_quat(body.rotation).as_matrix()
        linear += mass * np.array(body.velocity)
        angular += mass * np.cross(body.position, body.velocity)
        angular += axes @ (mass * inertia_of(body) * (axes.T @ body.angular_velocity))
    return linear, angular


def box_inertia(body):
    squares = np.square(body.definition.shape.size)
    return (squares.sum() - squares) / 12


def test_a_fall_breaks_it_where_mass_times_speed_passes_the_threshold():
    world, heights = floored(), (0.31, 0.8, 1.37, 2.0)
    cases = {}
    for x, (height, share) in enumerate(itertools.product(heights, (0.97, 1.03))):
        blow = 16 * np.sqrt(2 * 9.81 * height)
        # The tick in which it lands also bears its weight.
        threshold = share * blow + (share > 1) * 2 * 16 * 9.81 * TICK
        fracture = breakable(world, str(x), threshold, position=(4 * x, 0, 0.5 + height))
        cases[fracture] = share < 1
    world.step(1)
    assert [fracture.broken for fracture in cases] == list(cases.values())
    events = [event.body for event in world.events if event.kind == "fracture"]
    assert set(events) == {fracture.body for fracture, breaks in cases.items() if breaks}


def test_scatter_sends_the_pieces_apart_and_keeps_both_momenta():
    world, cube = World(gravity=(0, 0, 0)), Box((1, 1, 1))
    whole = world.add(Body(Box((4, 1, 1)), mass=4, velocity=(0, 2, 0), angular_velocity=(0, 0, 1)))
    pieces = [Body(cube, position=(-1.5, 0, 0)), Body(Box((3, 1, 1)), mass=3, position=(0.5, 0, 0))]
    fracture, before = (
        world.add(Fracture(whole, pieces, 1, scatter=3)),
        momenta([whole], box_inertia),
    )
    fracture.shatter()
    assert [piece.velocity[0] for piece in fracture.pieces] == pytest.approx([-3, 1])
    assert np.array(momenta(fracture.pieces, box_inertia)) == pytest.approx(np.array(before))


def test_a_load_is_no_impact():
    world = floored()
    fracture = breakable(world, "plinth", 20, position=(0, 0, 0.5))
    world.add(Body(Box((1, 1, 1)), mass=1000, position=(0, 0, 1.5)))  # 163 N s in each tick
    world.step(0.5)
    assert not fracture.broken


def test_pieces_are_unseen_until_it_breaks_and_the_whole_afterwards():
    world = World(gravity=(0, 0, 0))
    fracture = breakable(world, "crate", 1)
    ray = (0.2, 0.2, 5), (0, 0, -1)
    assert world.raycast(*ray).body is fracture.body
    assert [body.in_play for body in world.bodies] == [True] + [False] * 8
    fracture.body.position = (0, 0, 1)
    fracture.shatter()
    assert [body.in_play for body in world.bodies] == [False] + [True] * 8
    assert world.raycast(*ray).body.name == "crate.7"
    assert world.raycast(*ray).distance == pytest.approx(3.5)


@pytest.mark.parametrize("seed", range(4))
def test_uneven_pieces_keep_mass_momentum_and_angular_momentum(seed):
    random, world = np.random.default_rng(seed), World(gravity=(0, 0, 0))
    position, velocity, spin = random.normal(size=(3, 3))
    whole = world.add(
        Body(
            Box((1, 2, 3)),
            mass=7,
            position=position,
            rotation=random.normal(size=4),
            velocity=velocity,
            angular_velocity=spin,
        )
    )
    pieces = [
        Body(
            Box(random.uniform(0.2, 1, 3)),
            mass=random.uniform(1, 5),
            position=random.normal(size=3),
            rotation=random.normal(size=4),
        )
        for _ in range(5)
    ]
    fracture = world.add(Fracture(whole, pieces, 1))
    world.step(0.1)
    before = momenta([whole], box_inertia)
    fracture.shatter()
    assert sum(piece.definition.mass for piece in fracture.pieces) == pytest.approx(7)
    assert np.allclose(momenta(fracture.pieces, box_inertia), before, atol=1e-6)


def test_a_collision_that_breaks_it_keeps_the_momentum_of_both():
    world = World(gravity=(0, 0, 0))
    fracture = breakable(world, "crate", 10)
    ball = world.add(Body(Sphere(0.2), mass=8, position=(-2, 0.1, 0.2), velocity=(12, 0, 0)))
    world.step(0.5)
    assert fracture.broken
    moving = [ball, *fracture.pieces]
    total = sum(np.multiply(body.definition.mass, body.velocity) for body in moving)
    assert total == pytest.approx((96, 0, 0), abs=0.01)


def test_a_static_wall_takes_only_its_threshold_from_what_breaks_it():
    world = World(gravity=(0, 0, 0))
    fracture = breakable(world, "wall", 50, motion="static")
    ball = world.add(Body(Sphere(0.2), mass=100, position=(-1, 0, 0), velocity=(10, 0, 0)))
    while not fracture.broken and world.time < 1:
        world.step(TICK)
    assert ball.velocity[0] == pytest.approx(10 - 50 / 100, abs=1e-3)
    assert [piece.definition.mass for piece in fracture.pieces] == [1] * 8


def test_its_joints_break_with_it_and_a_snapshot_mends_it():
    world = floored()
    fracture = breakable(world, "door", 20, position=(0, 0, 2))
    hinge = world.add(Hinge("door", position=(0.5, 0, 2)))
    world.add(Body(Sphere(0.2), mass=50, position=(-0.2, -2, 2), velocity=(0, 20, 0)))
    start = world.snapshot()
    world.step(0.3)
    assert [event.joint for event in world.events if event.kind == "joint_break"] == [hinge]
    assert hinge not in world
    poses = world.poses()
    world.restore(start)
    assert hinge in world and not fracture.broken
    for _ in range(18):
        world.step(TICK)
    assert np.array_equal(np.hstack(world.poses()), np.hstack(poses))


def test_a_piece_can_break_again():
    world = floored()
    first = breakable(world, "rock", 10, position=(0, 0, 2))
    second = world.add(Fracture("rock.0", octants("grit", 0.5), 1))
    world.step(1)
    assert first.broken and second.broken
    assert sum(b.definition.mass for b in world.bodies[1:] if b.in_play) == pytest.approx(16)


def test_waiting_pieces_leave_with_their_fracture_and_freed_ones_stay():
    world = World()
    whole, spent, undone = (breakable(world, n, 1, position=(3 * ord(n), 0, 0)) for n in "abc")
    spent.shatter()
    world.remove(whole.body, spent.body, undone)
    assert set(world.bodies) == {*spent.pieces, undone.body}
    assert not any(fracture in world for fracture in (whole, spent, undone))


def test_a_refused_fracture_leaves_the_world_as_it_was():
    world = World()
    for name in ("crate", "crate.5"):
        world.add(Body(Box((1, 1, 1)), name=name))
    with pytest.raises(
        ValueError, match=r"Fracture of 'crate'.*already has a body named 'crate.5'"
    ):
        world.add(Fracture("crate", octants("crate"), 1))
    assert len(world.bodies) == 2
    with pytest.raises(ValueError, match="each piece must be dynamic"):
        Fracture("crate", [Body(Sphere(1), motion="static")], 1)
