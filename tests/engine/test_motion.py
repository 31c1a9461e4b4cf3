"""Bodies move as the closed forms say."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, Box, Capsule, Collider, Cone, Cylinder, Material, Sphere
from worlds import GRIPPY, SLICK, G, floor, settle, slope, speed, turn, world_of

CUBE = Box((1, 1, 1))


def test_free_fall():
    world, ball = world_of(Body(Sphere(0.5), position=(0, 0, 50), velocity=(3, 0, 0)))
    world.step(2)
    assert ball.velocity == approx((3, 0, -2 * G))
    assert ball.position == approx((6, 0, 50 - G * 2**2 / 2), abs=1e-9)


def test_damping_is_a_rate():
    body = Body(
        CUBE, velocity=(2, 0, 0), angular_velocity=(0, 0, 3), linear_damping=0.5, angular_damping=1
    )
    world, box = world_of(body, gravity=(0, 0, 0))
    world.step(2)
    assert box.velocity[0] == approx(2 * math.exp(-1))
    assert box.angular_velocity[2] == approx(3 * math.exp(-2))


@pytest.mark.parametrize("rate", [1.0, 40.0, 700.0])
def test_spin_turns_by_the_right_angle(rate):
    spin = rate * np.array([0.6, 0, 0.8])
    world, ball = world_of(Body(Sphere(0.1), angular_velocity=spin), gravity=(0, 0, 0))
    world.step(0.5)
    error = Rotation.from_quat(ball.rotation).inv() * Rotation.from_rotvec(spin * 0.5)
    assert error.magnitude() < 1e-5


def test_a_body_turns_about_its_centre_of_mass():
    body = Body([Collider(CUBE, position=(2, 0, 0))], angular_velocity=(0, 0, math.pi))
    world, box = world_of(body, gravity=(0, 0, 0))
    world.step(1)
    assert box.position == approx((4, 0, 0), abs=1e-6)


@pytest.mark.parametrize("kind", ["box", "mesh"])
@pytest.mark.parametrize("restitution", [0.5, 0.8, 1.0])
def test_bounce_height(kind, restitution):
    bouncy = Material(restitution=restitution)
    world, _, ball = world_of(
        floor(kind, Material(restitution=1)),
        Body(Sphere(0.1), material=bouncy, position=(0.3, 0.1, 2.1)),
    )
    world.step(0.7)
    heights = [ball.position[2] - 0.1 for _ in range(45) if world.step(1 / 60)]
    assert max(heights) == approx(2 * restitution**2, rel=0.02)


def test_an_elastic_hit_keeps_momentum_and_energy():
    elastic = Material(friction=0, restitution=1)
    world, a, b = world_of(
        Body(Sphere(0.5), material=elastic, mass=1, position=(-2, 0.4, 0), velocity=(4, 0, 0)),
        Body(Sphere(0.5), material=elastic, mass=3),
        gravity=(0, 0, 0),
    )
    world.step(1)
    assert speed(b) > 1
    assert np.add(a.velocity, np.multiply(3, b.velocity)) == approx((4, 0, 0), abs=1e-4)
    assert speed(a) ** 2 + 3 * speed(b) ** 2 == approx(16, rel=0.01)


@pytest.mark.parametrize("kind", ["box", "hull", "mesh"])
def test_sliding_down_a_slope(kind):
    box = Body(CUBE, material=Material(friction=0.6), position=(0.1, 0.2, 0.5))
    world, _, box = world_of(floor(kind, Material(friction=0.5)), box, gravity=slope(30))
    world.step(1)
    assert box.velocity[0] == approx(G * (0.5 - 0.3 * math.sqrt(3) / 2), rel=0.02)


def test_friction_holds_under_its_angle():
    box = Body(CUBE, material=Material(friction=0.5), position=(0, 0, 0.5))
    world, _, box = world_of(floor(), box, gravity=slope(25), sleep=False)
    world.step(2)
    assert box.position == approx((0, 0, 0.5), abs=1e-3)


@pytest.mark.parametrize("heading", [0, 30, 45])
def test_a_slide_is_as_long_in_every_direction(heading):
    velocity = 4 * math.cos(math.radians(heading)), 4 * math.sin(math.radians(heading)), 0
    box = Body(Box((1, 1, 0.2)), position=(0, 0, 0.1), velocity=velocity)
    world, _, box = world_of(floor(), box)
    world.step(1.2)
    assert math.hypot(*box.position[:2]) == approx(4**2 / (2 * 0.5 * G), rel=0.02)


def capsule_inertia_share(radius, height):
    """I / (m r²) about the axis: a cylinder's 1/2 and a ball's 2/5, by volume."""
    return (height / 2 + 4 / 3 * radius * 2 / 5) / (height + 4 / 3 * radius)


@pytest.mark.parametrize("kind", ["box", "mesh"])
@pytest.mark.parametrize(
    ("shape", "share"),
    [
        (Sphere(0.5), 2 / 5),
        (Cylinder(0.5, 1), 1 / 2),
        (Capsule(0.5, 1), capsule_inertia_share(0.5, 1)),
    ],
)
def test_rolling_down_a_slope(kind, shape, share):
    roller = Body(shape, material=GRIPPY, position=(0.1, 0.3, 0.5), rotation=turn("x", 90))
    world, _, roller = world_of(floor(kind), roller, gravity=slope(15))
    world.step(1.5)
    expected = 1.5 * G * math.sin(math.radians(15)) / (1 + share)
    assert roller.velocity == approx((expected, 0, 0), abs=0.02 * expected)
    assert roller.angular_velocity[1] == approx(expected / 0.5, rel=0.02)
    assert roller.position[2] == approx(0.5, abs=1e-3)


def test_a_cone_rolls_around_its_tip():
    radius, height = 0.3, 1.0
    lying = Rotation.from_euler("y", math.pi / 2 + math.atan(radius / height))
    tip = np.array([0, 0, height / 2])
    center = lying.apply([0, 0, -height / 4] - tip)
    spin = np.array([3.0, 0, 0])  # about the line that it lies on
    cone = Body(
        Cone(radius, height),
        material=GRIPPY,
        position=-lying.apply(tip),
        rotation=lying.as_quat(),
        velocity=np.cross(spin, center),
        angular_velocity=spin,
    )
    world, _, cone = world_of(floor(), cone)
    world.step(1.5)
    now = Rotation.from_quat(cone.rotation).apply(tip) + cone.position
    assert now == approx((0, 0, 0), abs=0.02)
    assert abs(cone.position[1]) > 0.3
    assert speed(cone) == approx(3 * center[2], rel=0.1)


def test_locked_axes_do_not_move():
    box = Body(
        CUBE,
        position=(0, 0, 2),
        rotation=turn("xyz", (20, 30, 10)),
        velocity=(1, 1, 0),
        lock_position=(False, True, False),
        lock_rotation=(True, True, True),
    )
    world, _, box = world_of(floor(), box)
    assert settle(world, 3)
    matrix = Rotation.from_quat(turn("xyz", (20, 30, 10))).as_matrix()
    assert box.rotation == approx(turn("xyz", (20, 30, 10)), abs=1e-12)
    assert box.position[1] == approx(0, abs=1e-12)
    assert box.position[2] == approx(np.abs(matrix[2]).sum() / 2, abs=1e-3)


def test_an_upright_body_still_turns_about_z():
    upright = Body(CUBE, position=(0, 0, 0.5), lock_rotation=(True, True, False), material=SLICK)
    ball = Body(Sphere(0.2), position=(-2, 0.4, 0.9), velocity=(10, 0, 0))
    world, _, upright, _ = world_of(floor(), upright, ball)
    world.step(0.5)
    assert upright.angular_velocity[:2] == (0, 0)
    assert upright.angular_velocity[2] < -1


def test_a_kinematic_body_carries_and_is_not_moved():
    lift = Body(Box((4, 4, 1)), motion="kinematic", velocity=(0.5, 0, 0.3), material=GRIPPY)
    world, lift, box = world_of(lift, Body(CUBE, position=(0, 0, 1), mass=100))
    world.step(2)
    assert lift.position == approx((1, 0, 0.6))
    assert box.velocity == approx((0.5, 0, 0.3), abs=1e-3)
    assert box.position[2] == approx(1.6, abs=1e-3)


def test_far_from_the_origin_is_as_steady_as_near():
    def rest(x):
        ground = Body(Box((9, 9, 1)), motion="static", position=(x, x, -0.5))
        box = Body(CUBE, position=(x, x, 2), rotation=turn("xy", (20, 30)))
        world, _, box = world_of(ground, box)
        assert settle(world, 4)
        return np.subtract(box.position, (x, x, 0))

    assert rest(10_000.0) == approx(rest(0.0), abs=1e-3)
