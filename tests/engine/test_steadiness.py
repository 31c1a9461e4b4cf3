"""Things of every size come to rest and stay there, and nothing passes through or catches."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from grading import Recording, grade
from ragdoll import ragdoll
from rigidkit.engine import Body, Box, Collider, Cylinder, Hull, Material, Sphere, World
from setups import Setup, any_rotation, loose
from worlds import CUBE_POINTS, SLICK, G, floor, grid, settle, speed, turn, world_of

DENSITY = 500
SIZES = (0.02, 0.1, 1, 5)
ANGLES = 2 * np.pi * np.arange(32) / 32
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES), 0 * ANGLES])
DRUM = np.vstack([CIRCLE[::4] / 2 + (0, 0, z) for z in (-0.5, 0.5)])
SHAPES = {  # of a given height and width, each with the share of that cube which it fills
    "box": (lambda size: Box((size, size, size)), 1),
    "hull": (lambda size: Hull(DRUM * size), 0.5**0.5),
    "cylinder": (lambda size: Cylinder(size / 2, size), math.pi / 4),
}


def solid(kind, size, position, rotation=(0, 0, 0, 1)):
    make, share = SHAPES[kind]
    return loose(make(size), position, rotation, mass=DENSITY * share * size**3)


def stacks(height):
    """Untidy stacks of each kind and size, side by side. Each body starts a little in the air."""
    random = np.random.default_rng(0)
    found = {}
    for (row, kind), (column, size) in product(enumerate(SHAPES), enumerate(SIZES)):
        found[kind, size] = [
            solid(
                kind,
                size,
                (8 * column - 12 + size * x, 8 * row - 8 + size * y, size * (0.51 + 1.01 * level)),
                turn("z", random.uniform(0, 90)),
            )
            for level, (x, y) in enumerate(random.uniform(-0.04, 0.04, (height, 2)))
        ]
    return found


def final_grade(bodies, world, joints=()):
    """The benchmark's grader, on the world as it is."""
    still = Recording(*(np.array([pose, pose]) for pose in world.poses()))
    return grade(Setup(tuple(bodies), world.time, joints=tuple(joints)), still)


@pytest.fixture(scope="module", params=["box", "mesh"])
def settled_stacks(request):
    world, _ = world_of(floor(request.param))
    handles = {key: [world.add(body) for body in stack] for key, stack in stacks(6).items()}
    settle(world, 4)
    return handles


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", SHAPES)
def test_a_stack_of_any_size_stands_and_sleeps(settled_stacks, kind, size):
    stack = settled_stacks[kind, size]
    expected = [(*b.definition.position[:2], size * (0.5 + k)) for k, b in enumerate(stack)]
    assert np.array([body.position for body in stack]) == approx(np.array(expected), abs=size / 50)
    assert all(body.asleep for body in stack)


def test_stacks_that_may_not_sleep_gain_no_energy():
    """Energy is counted for each stack, as the height to which it would lift that stack."""
    world, _ = world_of(floor(), sleep=False)
    handles = {key: [world.add(body) for body in stack] for key, stack in stacks(4).items()}

    def heads():
        def head(body, size):  # no shape here has more inertia than its cube: m s² / 6
            spin = math.hypot(*body.angular_velocity)
            return body.position[2] + (speed(body) ** 2 + (size * spin) ** 2 / 6) / (2 * G)

        return np.array([np.mean([head(b, s) for b in row]) / s for (_, s), row in handles.items()])

    world.step(1.5)
    rested, start = heads(), world.poses()[0]
    gains = np.max([heads() - rested for _ in range(60) if world.step(0.05)], axis=0)
    assert dict(zip(handles, gains, strict=True)) == approx(dict.fromkeys(handles, 0), abs=1e-3)
    sizes = np.repeat([size for _, size in handles], 4)
    crept = np.linalg.norm(world.poses()[0] - start, axis=1)[1:] / sizes
    assert crept.max() < 0.005


def mixed_pile(seed):
    """From 5 cm to 1 m, so masses differ 8,000-fold. Walls keep what rolls in the pile."""
    random = np.random.default_rng(seed)
    wall = Body(Box((1, 6, 8)), motion="static")
    bodies = [floor(), *(replace(wall, position=(x, 0, 4)) for x in (-2, 2))]
    bodies += [replace(wall, position=(0, y, 4), rotation=turn("z", 90)) for y in (-2, 2)]
    height = 0.0
    for size, across in ((0.1, 3), (0.5, 2), (0.05, 3), (1, 1), (0.2, 3), (0.7, 2), (0.05, 3)):
        for x, y in 1.8 * size * (np.indices((across, across)).reshape(2, -1).T - (across - 1) / 2):
            kind = random.choice(list(SHAPES))
            bodies.append(solid(kind, size, (x, y, height + 0.9 * size), any_rotation(random)))
        height += 1.8 * size
    return bodies


@pytest.mark.parametrize("seed", [3, 6])
def test_light_bodies_wedged_between_heavy_ones_are_not_shot_out(seed):
    world, *bodies = world_of(*mixed_pile(seed))
    fastest = max(max(map(speed, bodies)) for _ in range(15) if world.step(0.1))
    assert fastest < 3 * math.sqrt(2 * G * 4.7)  # the speed of a fall from the top


def test_a_pile_of_mixed_sizes_at_one_density_sleeps():
    """Without any rolling friction, a cylinder that rolls clear is right to roll on for long."""
    wood = Material(rolling_friction=0.01)
    bodies = [replace(body, material=wood) for body in mixed_pile(1)]
    world, *_ = world_of(*bodies)
    assert settle(world, 15)
    result = final_grade(bodies, world)
    assert (result.lost, result.final_overlap) == (0, approx(0, abs=0.003))


def test_a_ragdoll_falls_down_stairs_holds_together_and_sleeps():
    tread = Box((0.28, 4, 1))
    stairs = [
        Body(tread, motion="static", position=(0.28 * k, 0, 1.66 - 0.18 * k)) for k in range(12)
    ]
    parts, joints = ragdoll("Doll", (0, 0, 2.2), Rotation.from_euler("zy", (70, 25), degrees=True))
    bodies = [floor(), *stairs, *parts]
    world, *_ = world_of(*bodies, *joints)
    assert settle(world, 10)
    result = final_grade(bodies, world, joints)
    assert (result.lost, result.joint_gap, result.final_overlap) == approx((0, 0, 0), abs=0.005)
    assert world["Doll head"].position[2] < 2


def test_a_slender_cone_of_32_sides_sleeps_on_its_side():
    cone = Hull(np.vstack([0.05 * CIRCLE - (0, 0, 0.5), (0, 0, 0.5)]))
    rolls = [turn("zy", (roll, 90)) for roll in (0, 2, 5.625, 9)]
    cones = [loose(cone, (0, 3 * k, 0.5), rotation) for k, rotation in enumerate(rolls)]
    world, _, *handles = world_of(floor(), *cones)
    assert settle(world, 5)
    # Halfway along, the axis is half as far from the side as the base's centre is.
    assert [cone.position[2] for cone in handles] == approx([0.025] * 4, abs=1e-3)


def test_no_start_height_takes_a_small_body_through_a_triangle_floor():
    halves = [Collider(Box((0.1, 0.2, 0.2)), position=(x, 0, 0)) for x in (-0.05, 0.05)]
    bodies = [  # a tick at 14 m/s covers 0.23 m, so these heights meet it at every phase
        Body(shape, position=(0.9 * (k % 10) + side, 0.9 * (k // 10), 10 + 0.0025 * k))
        for side, shape in ((-10, Sphere(0.1)), (1, halves))
        for k in range(100)
    ]
    world, _, *handles = world_of(floor("mesh"), *bodies)
    world.step(2)
    assert [body.position[2] for body in handles] == approx([0.1] * 200, abs=1e-3)


@pytest.mark.parametrize("ground", ["triangles", "boxes"])
def test_a_sliding_box_does_not_catch_on_seams(ground):
    world = World()
    if ground == "triangles":
        world.add(Body(grid(20, 20), material=SLICK, motion="static"))
    for x in range(20 * (ground == "boxes")):
        world.add(
            Body(Box((1, 20, 1)), material=SLICK, motion="static", position=(x - 9.5, 0, -0.5))
        )
    shapes = Box((1, 1, 1)), Hull(CUBE_POINTS)
    boxes = [
        world.add(Body(shape, position=(-9, y, 0.5), rotation=turn("z", yaw), velocity=(5, 0, 0)))
        for y, (shape, yaw) in zip((-6, -2.5, 2.2, 6.7), product(shapes, (0, 30)), strict=True)
    ]
    velocities = np.array([[b.velocity for b in boxes] for _ in range(210) if world.step(1 / 60)])
    assert np.abs(velocities[..., 2]).max() < 0.01
    assert velocities[-1, :, 0] == approx([5] * 4, rel=0.01)
