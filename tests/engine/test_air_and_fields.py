"""Air resistance and force fields, against closed forms. Blender's own are in test_winds.py."""

import math

import numpy as np
import pytest

from rigidkit.engine import (
    Air,
    Body,
    Box,
    Capsule,
    Collider,
    Cylinder,
    Falloff,
    ForceField,
    Hull,
    Keyframes,
    MultiSphere,
    Sphere,
    World,
)
from rigidkit.engine.surroundings.air.flow import flow_at
from rigidkit.engine.surroundings.fields.fading import angle_from_axis, power
from rigidkit.engine.surroundings.fields.noise import eddies

CUBE = Box((1, 1, 1))
CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
ALONG_X = (0, 1, 0, 1)  # turns Z onto X
G, RHO = 9.81, 1.225


def loose(world, shape=CUBE, position=(0, 0, 0), **more):
    """One that meets no other body, and that only its surroundings slow."""
    usual = {"mass": 1, "mask": 0, "linear_damping": 0, "angular_damping": 0}
    return world.add(Body(shape, position=position, **usual | more))


def floor(world):
    world.add(Body(Box((200, 200, 1)), position=(0, 0, -0.5), motion="static"))


@pytest.mark.parametrize("rate", [30, 240])
def test_terminal_velocity_is_the_textbooks(rate):
    halves = [Collider(Box((1, 1, 0.5)), position=(0, 0, z)) for z in (-0.25, 0.25)]
    cases = [  # the shape, its mass, and its drag coefficient times its area
        (Sphere(0.5), 0.1, 0.47 * math.pi / 4),
        (CUBE, 0.2, 1.05),
        (CUBE, 1e-4, 1.05),
        (Hull(CORNERS), 0.2, 1.05),
        (halves, 0.2, 1.05),
        (Box((2, 1, 0.01)), 0.2, 1.05 * 2),
        (Cylinder(0.5, 0.2), 0.2, 1.05 * math.pi / 4),
    ]
    world = World(tick_rate=rate)
    world.add(Air(wind=(0, 0, 1)))
    bodies = [loose(world, shape, mass=mass) for shape, mass, _ in cases]
    world.step(1.2)
    for body, (_, mass, area) in zip(bodies, cases, strict=True):
        terminal = math.sqrt(2 * mass * G / (RHO * area))
        assert body.velocity == pytest.approx((0, 0, 1 - terminal), abs=0.01 * terminal)


def test_a_ball_speeds_up_as_the_hyperbolic_tangent():
    world = World()
    world.add(Air())
    ball = loose(world, Sphere(0.5))
    world.step(0.5)
    terminal = math.sqrt(2 * G / (RHO * 0.47 * math.pi / 4))
    assert -ball.velocity[2] == pytest.approx(terminal * math.tanh(G / 2 / terminal), rel=0.002)


def test_round_shapes_have_the_drag_of_newtons_theory():
    """Half of a flat face's for a ball, and two thirds for a tube across the wind."""
    points = np.random.default_rng(0).normal(size=(300, 3))
    ball = 0.5 * math.pi / 4
    cases = [
        (Capsule(0.5, 2), ball + 2 * 2 / 3),
        (Cylinder(0.5, 2), 2 * 2 / 3),
        (MultiSphere([(0, 0, -1), (0, 0, 1)], [0.5, 0.5]), ball + 2 * 2 / 3),
        (Hull(points / np.linalg.norm(points, axis=1)[:, None] / 2), ball),
    ]
    world = World(gravity=(0, 0, 0))
    world.add(Air(wind=(10, 0, 0)))
    bodies = [loose(world, shape, mass=100) for shape, _ in cases]
    world.step(1 / 60)
    for body, (_, area) in zip(bodies, cases, strict=True):
        assert body.velocity[0] * 100 * 60 == pytest.approx(1.05 * area * RHO * 50, rel=0.05)


def test_air_only_ever_takes_energy_away():
    rng = np.random.default_rng(1)
    world = World(gravity=(0, 0, 0), tick_rate=30)
    world.add(Air())
    bodies = [
        loose(
            world,
            Box(rng.uniform(0.3, 1, 3)),
            mass=10 ** rng.uniform(-5, 0),
            velocity=rng.normal(size=3) * 20,
            angular_velocity=rng.normal(size=3) * 5,
        )
        for _ in range(20)
    ]

    def energies():
        return np.array([np.square(body.velocity).sum() for body in bodies])

    start = energies()
    spun = loose(world, mass=0.05, angular_velocity=(0, 0, 10))
    world.step(1)
    assert (energies() < start / 4).all()
    assert 0 < spun.angular_velocity[2] < 5


def test_what_the_wind_cannot_move_sleeps_and_wakes_when_it_rises():
    world = World()
    floor(world)
    air = world.add(Air(wind=(3, 0, 0)))
    field = world.add(ForceField("wind", 5, rotation=ALONG_X, noise=0.2))
    crate = world.add(Body(CUBE, position=(0, 0, 0.5), mass=20))
    for rise in lambda: setattr(air, "wind", (15, 0, 0)), lambda: setattr(field, "strength", 90):
        air.wind, field.strength = (3, 0, 0), 5
        world.step(1.5)
        start = crate.position[0]
        assert crate.asleep
        rise()
        world.step(0.3)
        assert crate.position[0] > start + 0.02


def test_a_light_box_bears_a_heavy_one_in_a_breeze():
    world = World()
    floor(world)
    world.add(Air(wind=(3, 0, 0)))
    masses = 1, 1, 1000
    *_, top = (world.add(Body(CUBE, position=(0, 0, z + 0.5), mass=masses[z])) for z in range(3))
    world.step(1.2)
    assert top.asleep
    assert top.position == pytest.approx((0, 0, 2.5), abs=0.002)


def test_a_faint_field_moves_a_free_body_however_slowly():
    world = World(gravity=(0, 0, 0))
    body = loose(world)
    world.add(ForceField("wind", 0.005))
    world.step(2)
    assert body.position[2] == pytest.approx(0.005 * 2**2 / 2, rel=0.001)


def test_what_hovers_asleep_falls_when_its_field_is_removed():
    world = World()
    body = loose(world)
    field = world.add(ForceField("wind", G))
    world.step(1)
    assert body.asleep
    world.remove(field)
    world.step(0.5)
    assert body.velocity[2] == pytest.approx(-G / 2)


@pytest.mark.parametrize("rate", [30, 240])
def test_drag_is_exponential_and_stable_however_strong(rate):
    world = World(gravity=(0, 0, 0), tick_rate=rate)
    world.add(ForceField("wind", 6, drag=2))
    masses = np.array([1, 0.01, 1e-6])
    bodies = [loose(world, mass=mass) for mass in masses]
    world.step(0.5)
    speeds = [body.velocity[2] for body in bodies]
    assert speeds == pytest.approx(3 * (1 - np.exp(-1 / masses)), rel=0.001)


def test_a_carried_field_goes_with_its_body_and_spares_it():
    world = World(gravity=(0, 0, 0))
    cart = loose(world, velocity=(10, 0, 0), rotation=ALONG_X)
    field = world.add(ForceField("wind", 2, body=cart, falloff=Falloff(end=2)))
    leaf = loose(world, position=(5, 0, 0), mass=100, asleep=True)
    world.step(1)
    assert field.position == pytest.approx((10, 0, 0))
    assert cart.velocity == pytest.approx((10, 0, 0))
    assert leaf.asleep  # 0.02 m/s² is no news
    field.strength = 200
    field.move((0, 0, -5))
    world.step(0.1)
    assert leaf.velocity == pytest.approx((0.2, 0, 0), abs=1e-9)
    world.remove(cart)
    assert field not in world


def test_keys_set_the_strength_and_the_place():
    world = World(gravity=(0, 0, 0))
    body = loose(world)
    world.step(1)  # keys count from when the field is added
    world.add(ForceField("wind", strengths=[(0, 0), (0.25, 8), (0.5, 0)], loop=True))
    path = Keyframes([0, 1], [(-5, 0, 0), (5, 0, 0)], [ALONG_X] * 2)
    world.add(ForceField("force", 3, shape="plane", side="front", keyframes=path))
    world.step(0.25)
    assert body.velocity == pytest.approx((0.75, 0, 1), abs=0.01)
    world.step(0.75)
    assert body.velocity[2] == pytest.approx(4, abs=0.01)


def test_cloth_is_told_of_air_and_fields():
    world, points = World(), np.array([[2.0, 0, 0], [0, 4, 0]]).T
    assert flow_at(world._current(), points, 0 * points) is None
    world.add(Air(2, (1, 0, 0)))
    world.add(ForceField("force", 8, inverse_square=True, drag=3))
    world.step(1 / 60)
    flow = flow_at(world._current(), points, 0 * points)
    assert (flow.density, flow.wind[0, 0], flow.drag.tolist()) == (2, 1, [3, 3])
    assert pytest.approx(np.array([[2, 0, 0], [0, 0.5, 0]])) == flow.push.T


def test_the_portable_functions_agree_with_numpys():
    rng = np.random.default_rng(2)
    base, exponent = 10 ** rng.uniform(-6, 6, 500), rng.uniform(-10, 10, 500)
    assert power(base, exponent) == pytest.approx(base**exponent, rel=1e-8, abs=0)
    along, across = np.append(rng.normal(size=500), [1, -1]), np.append(rng.random(500), [0, 0])
    assert angle_from_axis(along, across) == pytest.approx(np.arctan2(across, along))
    pattern = eddies(rng.uniform(-99, 99, (3, 5000)))
    assert np.cov(pattern) == pytest.approx(np.eye(3), abs=0.25)


def test_a_snapshot_replays_the_same_bits():
    world = World()
    world.add(Air(wind=(4, 0, 0)))
    field = world.add(ForceField("turbulence", 5, noise=1, falloff=Falloff(0.5)))
    for x in range(3):
        loose(world, position=(x, 0, 0), angular_velocity=(1, 2, 3))
    world.step(0.1)
    snapshot = world.snapshot()
    world.step(0.2)
    first = world.poses()
    field.strength = 50
    world.restore(snapshot)
    for _ in range(8):
        world.step(0.025)
    assert all(map(np.array_equal, first, world.poses()))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ForceField("magnet", name="M"), "ForceField 'M': kind must be one of wind, "),
        (lambda: ForceField("wind", math.nan), "strength must lie between"),
        (lambda: ForceField("wind", falloff=2), "falloff must be a Falloff"),
        (lambda: ForceField("wind", strengths=[(1, 0), (1, 2)]), "must increase"),
        (lambda: World().add(ForceField("wind", body="Cart")), "no body is named 'Cart'"),
        (lambda: Air(-1), "Air: density must lie between 0"),
        (lambda: list(map(World().add, [Air(), Air()])), "has air already"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
