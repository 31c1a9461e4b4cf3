"""Adding, removing, snapshots and runaways."""

import pickle

import numpy as np
import pytest
from pytest import approx

from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Fixed,
    Hinge,
    Keyframes,
    Material,
    Motor,
    Sphere,
    World,
    population,
)
from worlds import G, floor, grid, settle, solids, world_of

CUBE = Box((1, 1, 1))


def state(world):
    motion = [body.velocity + body.angular_velocity for body in world.bodies]
    events = [(e.kind, e.time, e.body.name, e.point, e.impulse) for e in world.events]
    return np.hstack([*world.poses(interpolate=True), motion]).tobytes(), events


def test_removing_a_body_drops_what_lay_on_it_and_what_hung_from_it():
    boxes = [Body(CUBE, name=str(z), position=(0, 0, z)) for z in (0.5, 1.5)]
    hook, lamp = Body(CUBE, motion="static", position=(5, 0, 4)), Body(CUBE, position=(5, 0, 2))
    world, ground, below, above, hook, lamp = world_of(floor(), *boxes, hook, lamp)
    cord = world.add(Ball(lamp, hook, position=(5, 0, 3)))
    assert settle(world, 2)
    assert lamp.position[2] == approx(2, abs=1e-3)
    world.remove(below, hook)
    assert settle(world, 5)
    assert world.poses()[0][1:, 2] == approx([0.5, 0.5], abs=2e-3)
    assert (world.bodies, world.joints) == ((ground, above, lamp), ())
    assert not any(item in world for item in (below, "0.5", cord))
    assert world.raycast((5, 0, 9), (0, 0, -1)).body is lamp
    with pytest.raises(ValueError, match=r"'0\.5'.*no longer"):
        below.apply_force((1, 0, 0))
    with pytest.raises(ValueError, match="not the handle"):
        world.remove(below)


def test_joined_bodies_sleep_and_wake_together_and_a_motor_keeps_them_awake():
    bodies = [Body(CUBE, position=(3 * i, 0, 0), asleep=True) for i in range(4)]
    world, first, second, third, wheel = world_of(*bodies, gravity=(0, 0, 0))
    world.add(Fixed(first, second))
    world.add(Hinge(wheel, motor=Motor(0.001, max_force=10)))
    world.step(1)
    assert [body.asleep for body in world.bodies] == [True, True, True, False]
    first.apply_impulse((2, 0, 0))
    world.step(0.1)
    assert second.velocity == approx((1, 0, 0), abs=1e-3)
    assert third.asleep


def test_a_kinematic_end_drags_a_sleeper_along():
    hook = Body(Sphere(0.1), name="Hook", motion="kinematic", position=(0, 0, 2))
    world, hook, load = world_of(hook, Body(CUBE))
    world.add(Fixed(load, "Hook"))
    assert settle(world, 2)
    hook.velocity = (0.01, 0, 0)  # slow enough to sleep
    world.step(1.5)
    assert load.position == approx((0.015, 0, 0), abs=1e-3)
    with pytest.raises(ValueError, match=r"'Rope'.*try 'Hook'"):
        world.add(Ball(load, "hook", name="Rope"))


def test_a_world_that_spawns_for_ever_does_not_grow():
    world, _, crate = world_of(floor("mesh"), Body(CUBE, position=(9, 9, 0.5)), sleep=False)
    sizes, flying = [], []
    for turn in range(120):
        for i in range(10):
            unique = turn + i / 10
            shape, material = Box((0.2, 0.2, 0.2 + unique / 1e3)), Material(unique / 200)
            flying.append(world.add(Body(shape, material=material, position=(i, turn % 3, 0.2))))
        world.add(Ball(flying[-1], flying[-2]))
        world.step(1 / 60)
        world.remove(*flying[:-20])
        del flying[:-20]
        sizes.append(len(pickle.dumps(world._simulation.geometry)))
    assert len(world._simulation.bodies) == 32
    assert len(world._simulation.joints) < 8
    assert max(sizes[60:]) < 1.2 * max(sizes[:60])
    assert crate.position == approx((9, 9, 0.5), abs=1e-3)


def test_a_snapshot_restores_to_the_same_future():
    keys = Keyframes([0, 1], [(-4, 0, 1), (-1, 0, 1)], [(0, 0, 0, 1)] * 2, handovers=[0.9])
    pile = [
        Body(shape, name=name, position=(i % 2 * 1.3, i / 20, 0.6 + i // 2 * 1.1))
        for i, (name, shape) in enumerate(list(solids().items())[:7])
    ]
    others = [
        Body(CUBE, name="Ram", motion="kinematic", keyframes=keys),
        Body(CUBE, name="Sleeper", position=(8, 0, 0.5)),
        Body(CUBE, name="Lamp", position=(8, 5, 3)),
        Body(CUBE, name="Zone", motion="static", trigger=True, position=(0, 0, 1)),
    ]
    world, *_ = world_of(floor("mesh"), *pile, *others)
    world.report_contacts = True
    cord = world.add(Ball("Lamp", position=(7, 5, 4), break_force=5 * G))
    world["box"].apply_force((5, 0, 0))
    world.step(0.71)
    world["hull"].apply_torque((0, 3, 0))
    before, cone, snapshot = state(world), world["cone"], world.snapshot()

    def future():
        world.step(0.1)
        world.remove(cone)
        late = world.add(Body(Box((0.3, 0.4, 0.5)), name="Late", position=(8, 0, 1.4)))
        world["Lamp"].apply_impulse((0, 0, -50))
        world.step(0.5)
        return late, state(world)

    late, expected = future()
    assert "joint_break" in [event[0] for event in expected[1]]
    world.remove(cord)
    world.add(Body(grid(3, 3), motion="static"))
    world.step(0.1)
    for _ in range(2):
        world.restore(snapshot)
        assert (state(world), world.joints, late in world) == (before, (cord,), False)
        assert world.raycast((8, 0, 5), (0, 0, -1)).body.name == "Sleeper"
        assert future()[1] == expected
    with pytest.raises(ValueError, match="another world"):
        World().restore(snapshot)


def test_looking_between_additions_changes_nothing():
    def run(look):
        world, _ = world_of(floor())
        for i in range(12):
            body = world.add(Body(CUBE, position=(i % 3 / 4, i / 30, 0.5 + i % 4 * 1.1)))
            if look:
                assert body in world.overlap(CUBE, body.position)
            if i % 4 == 3:
                world.step(0.2)
                world.remove(*world.bodies[1:3])
        return state(world)

    assert run(look=True) == run(look=False)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_runaway_is_taken_out_and_spoils_nobody():
    bodies = [Body(CUBE, position=(x, 0, 0.5), velocity=(0.5, 0, 0)) for x in (0, 3, 6)]
    world, _, *boxes = world_of(floor(), *bodies)
    world.step(1 / 60)
    world._simulation.bodies.inertia[..., 2] *= 1e-60  # no public way is known to overflow
    world._simulation.bodies.inertia_factor[..., 2] *= 1e30
    world.step(1)
    assert [(event.kind, event.body) for event in world.events] == [("runaway", boxes[1])]
    assert boxes[1].motion == "static"
    assert world.poses()[0][1:, 2] == approx([0.5] * 3, abs=1e-3)


def test_speeds_are_capped():
    world, speck, mote = world_of(
        *[Body(Sphere(0.01), mass=1e-9, position=(0, y, 0)) for y in (0, 1)], gravity=(0, 0, 0)
    )
    speck.apply_impulse((1e9, 0, 0))
    mote.apply_force((0, 1e9, 0))
    world.step(0.1)
    assert speck.velocity + mote.velocity == approx((1e4, 0, 0, 0, 1e4, 0))
    with pytest.raises(ValueError, match=r"'Bolt'.*velocity"):
        world.add(Body(CUBE, name="Bolt", velocity=(1e9, 0, 0)))
    with pytest.raises(ValueError, match="too long"):
        world.step(1.7e9)


def test_a_full_world_refuses_more_and_stays_usable(monkeypatch):
    monkeypatch.setattr(population, "MOST_PIECES", 10)
    monkeypatch.setattr(population, "MOST_TRIANGLES", 20)
    world, *tiles = world_of(*[Body(grid(3, 1), motion="static")] * 2)
    with pytest.raises(ValueError, match=r"'Hill'.*20 distinct triangles"):
        world.add(Body(grid(2, 1), name="Hill", motion="static"))
    with pytest.raises(ValueError, match=r"'Bowl'.*10 colliders"):
        world.add(Body(grid(3, 1), name="Bowl"))
    world.remove(*tiles)
    hill = world.add(Body(grid(2, 1), name="Hill", motion="static"))
    assert world.raycast((0.1, 0.2, 1), (0, 0, -1)).body is hill
    assert len(world._simulation.geometry.triangles) == 8
