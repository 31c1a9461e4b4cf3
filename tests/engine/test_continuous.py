"""Fast bodies hit what is in their way, and nothing else."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Collider, Hull, Material, Sphere, TriangleMesh, World
from worlds import CUBE_POINTS, SLICK, all_solids, floor, grid, world_of

WEIGHTLESS = (0, 0, 0)
CONVEX = {name: shape for name, shape in all_solids().items() if name != "mesh"}
PLATE = Box((60, 60, 0.02))


def shots(speed, count=4):
    """Each shape at several turns and phases of the tick, flying down from above z = 0."""
    random = np.random.default_rng(5)
    return [
        Body(
            shape,
            position=(6 * row - 24, 6 * column - 10, 2 + random.uniform(0, 5)),
            rotation=Rotation.random(random_state=random).as_quat(),
            velocity=(random.uniform(-0.1, 0.1) * speed, 0, -speed),
        )
        for row, shape in enumerate(CONVEX.values())
        for column in range(count)
    ]


@pytest.mark.parametrize("ground", [PLATE, Hull(CUBE_POINTS * PLATE.size), grid(60, 60)])
def test_no_shape_passes_through_a_thin_floor(ground):
    world, _, *bodies = world_of(Body(ground, motion="static"), *shots(200), gravity=WEIGHTLESS)
    lowest = [min(body.position[2] for body in bodies) for _ in range(6) if world.step(1 / 60)]
    assert -0.2 < min(lowest) < 0.6
    assert min(body.velocity[2] for body in bodies) > -20


def test_no_shape_passes_through_a_plate_that_flies_at_it():
    plate = Body(PLATE, motion="kinematic", position=(0, 0, -3), velocity=(0, 0, 100))
    world, plate, *bodies = world_of(plate, *shots(100), gravity=WEIGHTLESS)
    world.step(0.1)
    assert min(body.position[2] for body in bodies) > plate.position[2] - 0.2


def test_bullets_that_cross_paths_meet():
    world, bullets = World(gravity=WEIGHTLESS), []
    for lane, lead in enumerate(np.linspace(4, 9, 12)):
        for start, velocity in (((-lead, 0), (300, 0)), ((0, -lead), (0, 300))):
            body = Body(Sphere(0.02), position=(*start, lane), velocity=(*velocity, 0))
            bullets.append(world.add(body))
    world.step(0.1)
    assert np.array([bullet.velocity for bullet in bullets]) == approx(
        np.tile((150, 150, 0), (24, 1)), abs=25
    )


def test_a_blow_does_not_drive_a_body_through_a_wall():
    wall = Body(Box((0.02, 9, 9)), motion="static", position=(0.5, 0, 0))
    hammer = Body(Sphere(0.3), position=(-0.6, 0, 0), velocity=(80, 0, 0), mass=0.2)
    world, _, pebble, _ = world_of(wall, Body(Sphere(0.05), mass=0.05), hammer, gravity=WEIGHTLESS)
    world.step(0.2)
    assert pebble.position[0] < 0.5


def test_an_oblique_hit_turns_its_target_as_its_point_of_impact_says():
    """It starts off to one side of the target's centre, and lands on the other."""
    target = Body(Box((4, 4, 0.2)), mass=100, material=SLICK)
    bullet = Body(Sphere(0.05), position=(-1, 0, 1.15), velocity=(200, 0, -100), mass=0.1)
    world, target, _ = world_of(target, bullet, gravity=WEIGHTLESS)
    world.step(1 / 60)
    arm = target.angular_velocity[1] * (4**2 + 0.2**2) / 12 / -target.velocity[2]
    assert arm == approx(1, rel=0.02)


@pytest.mark.parametrize("obstacle", ["box", "hull", "mesh", "sphere"])
def test_what_passes_close_by_is_not_deflected(obstacle):
    world, passers = World(gravity=WEIGHTLESS), []
    for lane, name in enumerate(["sphere", "box", "hull"] * 4):
        world.add(Body(all_solids()[obstacle], motion="static", position=(0, 4 * lane, 0)))
        start = (1.05, 4 * lane, 3 + 0.11 * lane)
        passers.append(world.add(Body(all_solids()[name], position=start, velocity=(0, 0, -60))))
    world.step(0.2)
    assert np.array([body.velocity for body in passers]) == approx(
        np.tile((0, 0, -60), (12, 1)), abs=0.01
    )


def test_a_small_fast_ball_takes_a_shallow_ramp():
    ramp = Body(grid(40, 40, lambda x, y: np.maximum(x, 0) / 4), motion="static", material=SLICK)
    starts = [(-3 - 0.07 * k, k - 3.3, 0.03) for k in range(8)]
    balls = [Body(Sphere(0.03), position=start, velocity=(30, 0, 0)) for start in starts]
    world, _, *balls = world_of(ramp, *balls)
    world.step(0.3)
    for ball in balls:
        assert ball.position[2] - ball.position[0] / 4 == approx(0.03, abs=0.015)


@pytest.mark.parametrize("tile", [Box((1, 9, 1)), Hull(CUBE_POINTS * (1, 9, 1))])
def test_nothing_trips_on_flush_tiles(tile):
    tiles = [Body(tile, motion="static", position=(x, 0, -0.5), material=SLICK) for x in range(8)]
    speeds = [3, 3, 3, 3, 2.3, 1.1, 3.4, 0.7]
    bodies = [
        Body(all_solids()[name], position=(0, 1.1 * lane - 3.9, 0.5), velocity=(speed, 0, 0))
        for lane, (name, speed) in enumerate(
            zip(["sphere", "cylinder", "hull", "capsule"] * 2, speeds, strict=True)
        )
    ]
    world, *handles = world_of(*tiles, *bodies)
    velocities = np.array(
        [[b.velocity for b in handles[8:]] for _ in range(120) if world.step(1 / 60)]
    )
    assert np.abs(velocities[..., 2]).max() < 0.02
    assert velocities[-1, :, 0] == approx(speeds, rel=0.01)


def test_a_box_slides_off_the_top_of_a_mesh():
    block = Hull(CUBE_POINTS * (4, 4, 1) - (0, 0, 0.5))
    table = Body(TriangleMesh(block.points, block.triangles), motion="static", material=SLICK)
    world, _, box = world_of(
        table, Body(Box((1, 1, 1)), position=(0, 0.2, 0.5), velocity=(3, 0, 0))
    )
    world.step(1.2)
    assert box.velocity[0] > 2.99


def test_a_real_step_still_stops_a_slide():
    step = Body(
        [Collider(Box((4, 4, 0.02)), material=Material(friction=0))],
        motion="static",
        position=(3, 0, 0.01),
    )
    slab = Body(Box((1, 1, 0.2)), position=(0, 0, 0.1), velocity=(1, 0, 0))
    world, _, _, slab = world_of(floor(material=SLICK), step, slab)
    world.step(1.5)
    assert slab.position[0] == approx(0.5, abs=0.02)
