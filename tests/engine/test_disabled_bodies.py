"""Bodies that are switched off, and what waits with them."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from lively_scene import lively_scene
from rigidkit import engine as rk
from rigidkit.engine import Body, Box, Sphere, World
from rigidkit.exporter.scene import SceneBody
from worlds import floor, world_of

G, TICK = 9.81, 1 / 60
CUBE, BALL = Box((1, 1, 1)), Sphere(0.5)


def fall(seconds):
    return approx(G * seconds**2 / 2, abs=G * seconds * TICK)


def test_a_disabled_body_stands_still_and_nothing_meets_it():
    world = World()
    world.report_contacts = True
    shelf = world.add(Body(CUBE, motion="static", enabled=False))
    thrown = world.add(Body(BALL, position=(0, 0, 0.2), velocity=(2, 0, 0), enabled=False))
    sensor = world.add(Body(CUBE, motion="static", trigger=True, enabled=False))
    keys = rk.Keyframes([0, 1], [(5, 0, 0), (5, 0, 1)], [(0, 0, 0, 1)] * 2)
    lift = world.add(Body(CUBE, motion="kinematic", keyframes=keys, enabled=False))
    ball = world.add(Body(BALL, position=(0, 0, 1.1)))
    thrown.apply_impulse((0, 0, 9))
    world.step(1)
    assert 1.1 - ball.position[2] == fall(1) and world.events == ()
    assert (thrown.position, thrown.velocity, lift.position) == ((0, 0, 0.2), (0, 0, 0), (5, 0, 0))
    assert world.raycast((-3, 0, 0), (1, 0, 0)) is None and sensor.overlaps == ()
    assert (thrown.motion, thrown.enabled, thrown.in_play) == ("dynamic", False, False)
    with pytest.raises(ValueError, match="enable the body first"):
        thrown.velocity = (1, 0, 0)

    thrown.position = (0, 9, 0)
    shelf.enabled = thrown.enabled = lift.enabled = True
    world.step(0.5)
    assert world.raycast((-3, 0, 0), (1, 0, 0)).body is shelf
    assert thrown.position[:2] == approx((1, 9)) and -thrown.position[2] == fall(0.5)
    assert lift.position == approx((5, 0, 0.5))


def test_switching_off_wakes_what_it_held_and_ends_its_visits():
    world, *_ = world_of(
        Body(CUBE, name="Shelf", motion="static"),
        Body(CUBE, name="Crate", position=(0, 0, 1)),
        Body(CUBE, name="Zone", motion="static", trigger=True, position=(5, 0, 0)),
        Body(BALL, name="Guest", position=(5, 0, 0), gravity_scale=0),
    )
    world.step(1)
    assert world["Crate"].asleep
    world["Shelf"].enabled = world["Guest"].enabled = False
    world.step(0.5)
    assert 1 - world["Crate"].position[2] == fall(0.5)
    assert [event.kind for event in world.events] == ["trigger_leave"]
    world["Guest"].enabled = True
    world.step(TICK)
    assert [event.kind for event in world.events] == ["trigger_enter"]


def test_a_joint_waits_for_both_ends_and_keeps_its_frames():
    world, *_ = world_of(
        Body(CUBE, name="Hook", motion="static", enabled=False),
        Body(BALL, name="Load", position=(0, 0, -2)),
        Body(BALL, name="Lamp", position=(5, 0, -2), enabled=False),
    )
    weld, tie = world.add(rk.Fixed("Load", "Hook")), world.add(rk.Fixed("Lamp"))
    world.step(0.25)
    assert -2 - world["Load"].position[2] == fall(0.25) and not weld.broken
    world["Hook"].position, world["Load"].position = (0, 9, 0), (0, 9, -2.05)
    for _ in range(2):
        world["Hook"].enabled = world["Lamp"].enabled = False
        world["Hook"].enabled = world["Lamp"].enabled = True
    world.step(0.4)
    assert world["Load"].position == approx((0, 9, -2), abs=1e-3)
    assert tie.force == approx((0, 0, G), abs=0.01)


def test_additions_wait_for_their_body_and_start_with_it():
    world, *_ = world_of(
        floor(),
        Body(BALL, name="Drone", position=(0, 0, 3), gravity_scale=0, enabled=False),
        Body(CUBE, name="Urn", position=(5, 0, 3), enabled=False),
        Body(Box((3, 3, 9)), name="Tank", motion="static", trigger=True, position=(-6, 0, 0)),
        Body(BALL, name="Cork", position=(-6, 0, 3), mass=100),
    )
    governor = world.add(rk.Governor("Drone", target=(0, 2, 0), scale=1))
    fracture = world.add(rk.Fracture("Urn", [Body(BALL), Body(BALL, position=(1, 0, 0))], 1e6))
    world.add(rk.Water("Tank"))
    rope = world.add(rk.Rope([(0, 0, 2.4), (0.5, 0, 2.4)], mass=0.01, pins=[rk.Pin(0, "Drone")]))
    world["Tank"].enabled = False
    world.step(0.25)
    assert 3 - world["Cork"].position[2] == fall(0.25)
    assert not (fracture.broken or rope.in_play or any(each.in_play for each in fracture.pieces))
    assert np.array_equal(rope.positions, rope.definition.points)
    with pytest.raises(ValueError, match="has not started"):
        _ = governor.target

    before = world.snapshot()
    for name in ("Drone", "Urn", "Tank"):
        world[name].enabled = True
    fracture.shatter()
    world.step(0.4)
    assert world["Drone"].velocity == approx((0, 2, 0), abs=0.1) and rope.positions[0, 1] > 0.6
    assert all(each.in_play for each in fracture.pieces) and world["Cork"].velocity[2] > 0
    with pytest.raises(ValueError, match="not in play"):
        world["Urn"].enabled = False

    world.restore(before)
    assert not (world["Drone"].enabled or rope.in_play)
    world.remove(world["Drone"], world["Urn"])
    assert not any(each in world for each in (governor, rope, fracture, *fracture.pieces))


def test_a_soft_body_has_a_switch_of_its_own():
    world = World()
    dust = world.add(rk.Particles([(0, 0, 0)], damping=0, enabled=False))
    for _ in range(2):
        world.step(0.1)
        assert not dust.enabled and dust.positions.tolist() == [[0, 0, 0]]
        dust.enabled = True
        world.step(0.25)
        assert -dust.positions[0, 2] == fall(0.25)
        dust.enabled = False
    world.remove(dust)
    assert world.soft_bodies == ()


def test_templates_in_the_midst_of_every_system_change_no_bit():
    scene = lively_scene()
    ghosts = [replace(each.body, name=f"{each.name}'", enabled=False) for each in scene.bodies]
    mixed = [
        each for pair in zip(map(SceneBody, ghosts), scene.bodies, strict=True) for each in pair
    ]
    loose = next(each.name for each in scene.bodies if each.body.motion == "dynamic")
    joints = (rk.Fixed(loose, f"{loose}'"), *scene.joints)
    worlds = scene.world(), replace(scene, bodies=tuple(mixed), joints=joints).world()
    for world in worlds:
        world.step(0.4)
    for name in (each.name for each in scene.bodies):
        plain, haunted = ((world[name].position, world[name].velocity) for world in worlds)
        assert plain == haunted, name
