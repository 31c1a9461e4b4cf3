"""Ray casts agree with marching along the ray through each shape's own equation."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Hull, Sphere
from worlds import floor, grid, solids, world_of

ROCK = np.random.default_rng(1).uniform(-0.5, 0.5, (20, 3)).astype(np.float32)


def outside(name, points):
    """Positive outside the shape and negative inside, with the surface's normal as its gradient."""
    x, y, z = points.T
    if name == "sphere":
        return np.linalg.norm(points, axis=1) - 0.5
    if name == "capsule":
        return np.hypot(np.hypot(x, y), z - np.clip(z, -0.2, 0.2)) - 0.3
    if name == "cylinder":
        return np.maximum(np.hypot(x, y), np.abs(z)) - 0.5
    if name == "cone":
        return np.maximum(np.hypot(x, y) - (0.5 - z) / 2, -0.5 - z)
    if name == "rock":
        planes = ConvexHull(ROCK).equations
        return (points @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    return np.abs(points).max(axis=1) - 0.5


@pytest.mark.parametrize("name", [*solids(), "rock"])
def test_hits_lie_where_the_shape_begins(name):
    random = np.random.default_rng(2)
    rotation, position = Rotation.from_rotvec((0.3, -0.8, 0.5)), np.array([3, -2, 1])
    shape = Hull(ROCK) if name == "rock" else solids()[name]
    world, _ = world_of(
        Body(shape, motion="static", position=position, rotation=rotation.as_quat())
    )
    distances, hits = np.linspace(0, 4, 4001), 0
    for _ in range(40):
        origin = random.normal(size=3)
        origin *= 2 / np.linalg.norm(origin)
        direction = random.uniform(-0.5, 0.5, 3) - origin
        direction /= np.linalg.norm(direction)
        inside = outside(name, origin + distances[:, None] * direction) < 0
        hit = world.raycast(rotation.apply(origin) + position, rotation.apply(direction))
        assert (hit is not None) == inside.any()
        if hit:
            hits += 1
            assert hit.distance == approx(distances[inside.argmax()], abs=1.1e-3)
            point = rotation.inv().apply(hit.point - position)
            gradient = outside(name, point + 1e-6 * np.eye(3)) - outside(name, point[None])
            expected = rotation.apply(gradient / np.linalg.norm(gradient))
            assert hit.normal == approx(expected, abs=1e-3)
    assert hits > 10


@pytest.mark.parametrize("name", solids())
def test_rays_along_the_axes(name):
    world, _ = world_of(Body(solids()[name], motion="static"))
    assert world.raycast((0, 0, -3), (0, 0, 1)).distance == approx(2.5)
    assert world.raycast((0, 0, 3), (0, 0, -1)).distance == approx(2.5)
    assert world.raycast((0.6, 0, 3), (0, 0, -1)) is None
    assert world.raycast((0, 0, 3), (0, 0, 1)) is None


def test_no_ray_slips_between_triangles():
    world, _ = world_of(Body(grid(8, 8, lambda x, y: x / 4), motion="static"))
    for x in np.arange(-3, 3, 0.5):
        assert world.raycast((x, x, 5), (0, 0, -1)).point[2] == approx(x / 4)


def test_the_nearest_body_that_the_ray_may_see_is_hit():
    world, ground, glass, zone, own = world_of(
        floor(),
        Body(Box((1, 1, 1)), motion="static", position=(0, 0, 2), ray_mask=2),
        Body(Sphere(0.5), motion="static", position=(0, 0, 4), trigger=True),
        Body(Sphere(0.5), position=(0, 0, 6)),
    )
    down = (0, 0, 6), (0, 0, -2)
    assert world.raycast((0, 0, 9), (0, 0, -1)).body is own
    assert world.raycast(*down).body is glass
    assert world.raycast(*down, mask=1).body is ground
    assert world.raycast(*down, triggers=True).body is zone
    assert world.raycast(*down, 3.4) is None


def test_rays_follow_moving_bodies():
    world, _, ball = world_of(floor(), Body(Sphere(0.5), position=(0, 0, 5)))
    for _ in range(6):
        world.step(0.25)
        assert world.raycast((0, 0, 9), (0, 0, -1)).point[2] == approx(ball.position[2] + 0.5)
