"""Many joints at once: chains, loops, walls and vehicles."""

import math
from itertools import pairwise

import numpy as np
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Fixed,
    Freedom,
    Hinge,
    Motor,
    Prismatic,
    Sphere,
    Spring,
    Wheel,
    World,
)
from worlds import GRIPPY, G, floor

X, Y, Z = np.eye(3)
TICK = 1 / 60


def part(world, position, size=(0.4, 0.1, 0.1), **settings):
    return world.add(Body(Box(size), position=position, mask=0, **settings))


def test_a_light_chain_holds_a_heavy_ball_and_gains_no_energy():
    world = World(sleep=False)
    bodies = [part(world, (0.5 * link + 0.25, 0, 0)) for link in range(20)]
    bodies.append(world.add(Body(Sphere(0.4), position=(10.45, 0, 0), mass=100, mask=0)))
    for link, body in enumerate(bodies):
        world.add(Ball(body, bodies[link - 1] if link else None, position=(0.5 * link, 0, 0)))
    masses, arms = np.array([1] * 20 + [100]), np.array([0.25] * 20 + [0.45])[:, None]
    gaps, energies = [], []
    for _ in range(240):
        world.step(TICK)
        positions, rotations = world.poses()
        along = Rotation.from_quat(rotations).apply(X) * arms
        pivots = np.vstack([(0, 0, 0), (positions + along)[:-1]])
        gaps.append(np.linalg.norm(positions - along - pivots, axis=1).max())
        speeds = np.linalg.norm([body.velocity for body in bodies], axis=1)
        energies.append(masses @ (G * positions[:, 2] + speeds**2 / 2))
    assert max(gaps) < 0.005
    assert min(energies) > -0.03 * 100 * G * 10.45 and max(energies) < 0


def test_a_driven_four_bar_loop_follows_its_geometry():
    world, crank, coupler, rocker, span = World(), 1, 3, 2, 3

    def elbow(angle):
        pin = crank * np.array([math.cos(angle), 0, math.sin(angle)])
        line = span * X - pin
        size = np.linalg.norm(line)
        along = (coupler**2 - rocker**2 + size**2) / (2 * size)
        return pin + (along * line + math.sqrt(coupler**2 - along**2) * np.cross(line, Y)) / size

    pivots = [0 * X, X, elbow(0), span * X]
    bars = [part(world, (a + b) / 2, (1, 1, 1)) for a, b in pairwise(pivots)]
    drive = world.add(Hinge(bars[0], position=pivots[0], axis=-Y, motor=Motor(3, 1e4)))
    hinges = [
        world.add(Hinge(a, b, position=at, axis=Y, break_force=2e3))
        for a, b, at in zip(bars, [*bars[1:], None], pivots[1:], strict=True)
    ]
    for _ in range(10):
        world.step(0.25)
        assert bars[2].position == approx((elbow(drive.angle) + span * X) / 2, abs=1e-3)
    assert drive.angle == approx(7.5, rel=0.005)
    assert not any(hinge.broken for hinge in hinges)


def test_a_mechanism_in_free_space_keeps_its_momentum():
    world, random = World(gravity=(0, 0, 0)), np.random.default_rng(3)
    masses = random.uniform(1, 5, 5)
    bodies = [
        part(world, place * X, (1, 1, 1), mass=mass, velocity=random.normal(size=3))
        for place, mass in enumerate(masses)
    ]
    world.add(Ball(bodies[0], bodies[1], position=0.5 * X))
    world.add(Hinge(bodies[1], bodies[2], position=1.5 * X, motor=Motor(2, 5)))
    world.add(Prismatic(bodies[2], bodies[3], axis=Y, spring=Spring(50), limit=(-0.1, 0.1)))
    world.add(Fixed(bodies[3], bodies[4]))

    def momenta():
        velocity = np.array([body.velocity for body in bodies])
        spin = np.array([body.angular_velocity for body in bodies])
        return masses @ velocity, masses @ (np.cross(world.poses()[0], velocity) + spin / 6)

    linear, angular = momenta()
    world.step(2)
    assert momenta()[0] == approx(linear, abs=1e-4)
    assert momenta()[1] == approx(angular, abs=0.005 * np.linalg.norm(angular))


def test_a_big_welded_wall_stands_and_a_taut_net_holds():
    world, side = World(), 16
    cells = [(x, y) for x in range(side) for y in range(side)]
    wall = {(x, y): part(world, (x, 0, y), (1, 1, 1)) for x, y in cells}
    net = {(x, y): part(world, (x, y, 0), (0.5, 0.5, 0.5)) for x, y in cells}
    feet, knots = [world.add(Fixed(wall[x, 0])) for x in range(side)], []
    for x, y in cells:
        for other in {(x + 1, y), (x, y + 1)} & net.keys():
            world.add(Fixed(wall[x, y], wall[other]))
            half = (np.array(net[other].definition.position) - net[x, y].definition.position) / 2
            world.add(Ball(net[x, y], net[other], position=half + net[x, y].definition.position))
            knots.append((net[x, y], net[other], half))
        if y in (0, side - 1):
            world.add(Ball(net[x, y]))
    world.step(1)
    assert np.array([wall[cell].position for cell in cells])[:, ::2] == approx(
        np.array(cells), abs=1e-3
    )
    assert sum(foot.force[2] for foot in feet) == approx(side * side * G, rel=0.01)
    for a, b, half in knots:
        ends = [
            e.position + Rotation.from_quat(e.rotation).apply(s * half)
            for e, s in ((a, 1), (b, -1))
        ]
        assert math.dist(*ends) < 0.005


def car(world, x, travel, steer=0.0, speed=0.0):
    chassis = world.add(Body(Box((1.6, 4, 0.4)), position=(x, 0, 0.8), mass=2000))
    wheels = []
    for side, end in ((-1, 1), (1, 1), (-1, -1), (1, -1)):
        at = (x + side * 0.9, end * 1.5, 0.4)
        wheel = world.add(Body(Sphere(0.4), position=at, mass=10, material=GRIPPY))
        steering = Freedom(motor=Motor(5, 1e4, steer if end > 0 else 0))
        spin = Freedom(motor=Motor(-speed / 0.4, 600 * (end < 0 and side > 0)))
        wheels.append(world.add(Wheel(wheel, chassis, travel=travel, steer=steering, spin=spin)))
    return chassis, wheels


def test_a_heavy_chassis_on_light_wheels_rests_drives_and_steers():
    world, sprung = World(), Freedom((-0.3, 0.3), spring=Spring(5e4, 6e3))
    world.add(floor(width=200))
    rigid, _ = car(world, 10, Freedom((0, 0)))
    parked, struts = car(world, 20, sprung)
    straight, _ = car(world, 30, sprung, speed=2)
    turning, wheels = car(world, 0, sprung, steer=0.2, speed=2)
    for _ in range(30):
        world.step(TICK)
        assert rigid.position[2] == approx(0.8, abs=1e-3)
    world.step(4)
    assert rigid.asleep and parked.asleep
    assert [strut.offset for strut in struts] == approx([500 * G / 5e4] * 4, rel=0.01)
    assert wheels[0].value("steer") == approx(0.2, abs=1e-3)
    # A bicycle's rate of turn is speed x tan(steer) / wheelbase.
    forward = Rotation.from_quat(turning.rotation).apply(Y) @ turning.velocity
    assert turning.angular_velocity[2] == approx(forward * math.tan(0.2) / 3, rel=0.05)
    assert forward > 1.5
    before = straight.position
    world.step(1)
    assert np.subtract(straight.position, before) == approx((0, 2, 0), abs=0.02)


def test_a_body_that_a_motor_flings_does_not_pass_through_a_thin_wall():
    world = World(gravity=(0, 0, 0))
    world.add(Body(Box((0.02, 4, 4)), position=(0.5, 0, 0), motion="static"))
    ball = world.add(Body(Sphere(0.05)))
    world.add(Prismatic(ball, axis=X, motor=Motor(100, 2e4)))
    for _ in range(10):
        world.step(TICK)
        assert ball.position[0] < 0.5


def test_joints_that_cannot_be_met_or_are_torn_open_stay_sane():
    world = World()
    stretched = part(world, (0, 0, 0))
    for side in (-1, 1):
        world.add(Ball(stretched, position=0.2 * side * X, base_position=0.5 * side * X))
    links = [part(world, (0, 0, -0.5 * link - 0.25), (0.1, 0.1, 0.4)) for link in range(5)]
    for link, body in enumerate(links):
        world.add(Hinge(body, links[link - 1] if link else None, position=-0.5 * link * Z, axis=Y))
    links[2].position, links[2].rotation = (3, 2, 1), (0.5, 0.5, 0.5, 0.5)
    world.step(1)
    assert stretched.position == approx((0, 0, 0), abs=0.01)
    assert math.hypot(*stretched.velocity) < 0.1
    assert math.hypot(*links[0].position) == approx(0.25, abs=1e-3)
    for link in links:  # none is faster than a fall from the highest place would make it
        assert abs(link.position[1]) < 1e-3 and math.hypot(*link.velocity) < math.sqrt(2 * G * 5)


def test_a_bridge_with_no_slack_carries_a_heavy_load_and_sleeps():
    world = World()
    planks = [part(world, (0.5 * plank + 0.25, 0, 0)) for plank in range(20)]
    for place, (base, body) in enumerate(pairwise([None, *planks, None])):
        world.add(Hinge(body, base, position=(0.5 * place, 0, 0), axis=Y))
    load = part(world, (3.2, 0, -0.3), (0.4, 0.4, 0.4), mass=100)
    hook = world.add(Ball(load, planks[6], position=(3.2, 0, 0)))
    world.step(3)
    assert load.asleep
    assert load.position[2] == approx(-0.3, abs=0.1)
    assert hook.force[2] == approx(100 * G, rel=0.05)


def test_a_big_net_that_hangs_from_its_corners_comes_to_rest():
    world, side = World(), 16
    cells = [(x, y) for x in range(side) for y in range(side)]
    net = {(x, y): part(world, (x, y, 0), (0.5, 0.5, 0.5)) for x, y in cells}
    for x, y in cells:
        for u, v in ((x + 1, y), (x, y + 1)):
            if (u, v) in net:
                world.add(Ball(net[x, y], net[u, v], position=((x + u) / 2, (y + v) / 2, 0)))
        if {x, y} <= {0, side - 1}:
            world.add(Ball(net[x, y]))
    world.step(4)
    heights = world.poses()[0][:, 2]
    assert heights.max() < 0.1 and heights.min() > -0.1 * side
    assert max(math.hypot(*knot.velocity) for knot in net.values()) < 1
