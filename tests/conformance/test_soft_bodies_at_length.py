"""Ropes, cloth and particles over longer runs, against closed forms."""

import math

import numpy as np
import pytest

from rigidkit.engine import (
    Air,
    Body,
    Box,
    Cloth,
    Explosion,
    Particles,
    Pin,
    Rope,
    Sphere,
    Water,
    World,
)
from soft_scene import hang, lengths, line, sheet, strains

G = 9.81


def floor(world):
    return world.add(Body(Box((20, 20, 1)), motion="static", position=(0, 0, -0.5)))


@pytest.mark.parametrize(("rate", "far"), [(30, 0), (60, 1e4), (240, 0)])
def test_a_load_swings_as_a_pendulum_at_any_rate_and_place(rate, far):
    world, angle = World(tick_rate=rate), 0.2
    direction = math.sin(angle), 0, -math.cos(angle)
    rope, ball = hang(world, 50, (far, 0, 0), direction, mask=0, damping=0, drag=0)
    at_first, track = lengths(rope).sum(), []
    for _ in range(round(1.6 * rate)):
        world.step(1 / rate)
        track.append(ball.position[0] - far)
        assert lengths(rope).sum() == pytest.approx(at_first, rel=0.002)
    assert (np.argmin(track) + 1) / rate == pytest.approx(math.pi * math.sqrt(2.1 / G), rel=0.03)
    assert min(track) == pytest.approx(-2.1 * math.sin(angle), rel=0.03)


def test_a_fine_rope_swings_a_thousand_times_its_mass():
    world = World()
    rope, _ = hang(world, 1000, direction=(1, 0, 0), count=41, mask=0)
    for _ in range(100):
        world.step(1 / 60)
        assert lengths(rope).sum() < 2.02


def test_a_towed_crate_pulls_with_its_friction():
    world = World()
    floor(world)
    ahead = {"velocity": (1, 0, 0)}
    crate = world.add(Body(Box((0.4, 0.4, 0.4)), position=(0, 0, 0.2), mass=50, **ahead))
    tug = world.add(Body(Sphere(0.1), position=(2.3, 0, 0.2), motion="kinematic", **ahead))
    pins = [Pin(0, crate), Pin(-1, tug)]
    rope = world.add(Rope(line((0.2, 0, 0.2), (2.2, 0, 0.2)), pins=pins, mass=0.2, mask=0))
    world.step(0.5)
    pulls = [world.step(1 / 60) * rope.tensions[10] for _ in range(60)]
    assert np.mean(pulls) == pytest.approx(0.25 * 50 * G, rel=0.03)
    assert crate.position[0] == pytest.approx(1.5, abs=0.02)


def test_a_mooring_holds_a_buoy_down_and_cloth_floats_at_its_draught():
    world = World()
    sea = world.add(Body(Box((20, 20, 6)), motion="static", trigger=True, position=(0, 0, -3)))
    world.add(Water(sea, density=1000))
    buoy = world.add(Body(Sphere(0.25), position=(0, 0, -2), mass=10))
    rope = world.add(Rope(line((0, 0, -4.25), (0, 0, -2.25)), pins=[Pin(0), Pin(-1, buoy)]))
    raft = world.add(Cloth(*sheet(5, at=(4, 0, 0.2)), mass=5))  # a quarter as dense as water
    world.step(4)
    assert rope.tensions[-1] == pytest.approx((4000 / 3 * math.pi * 0.25**3 - 10) * G, rel=0.03)
    assert 0.01 - raft.positions[:, 2] == pytest.approx(0.02 / 4, rel=0.03)
    assert rope.asleep and raft.asleep


def test_a_flag_streams_and_flutters_and_the_lightest_bears_a_storm():
    world = World()
    world.add(Air(wind=(10, 0, 0)))
    pole = [Pin(range(0, 144, 12))]
    flag = world.add(Cloth(*sheet(12, upright=True), mass=0.15, pins=pole))
    film = world.add(Cloth(*sheet(12, upright=True), mass=1e-5, pins=pole))
    world.step(1.5)
    tips = np.array([world.step(0.05) * flag.positions[71] / 3 for _ in range(20)])
    assert tips[:, 0].min() > 0.25 and tips[:, 1].std() > 0.03
    assert np.abs(film.positions).max() < 1.2 and np.abs(film.velocities).max() < 30


def test_cloth_carries_a_heavy_bar_or_rips_and_drops_it():
    world, bars, cloths = World(), [], []
    for y, strength in (0, None), (3, 100):
        bars.append(world.add(Body(Box((1, 0.05, 0.05)), position=(0, y, -0.53), mass=20)))
        pins = [Pin(range(56, 64)), Pin(range(8), bars[-1])]
        square = sheet(8, at=(0, y, 0), upright=True)
        cloths.append(world.add(Cloth(*square, pins=pins, strength=strength, mask=0)))
    world.step(1.5)
    assert bars[0].position[2] == pytest.approx(-0.53, abs=0.005) and bars[0].asleep
    assert bars[1].position[2] < -3
    assert 0 < cloths[1].torn_triangles.mean() < 0.5


def test_bending_is_stiffer_or_limited_as_asked():
    world, clamped = World(), {"pins": [Pin([0, 1])], "damping": 8}
    points = line((0, 0, 0), (1, 0, 0), 11)
    ropes = [world.add(Rope(points, bend_stiffness=k, **clamped)) for k in (0, 0.3, 1)]
    limited = world.add(Rope(points, bend_stiffness=0, max_bend=0.3, **clamped))
    world.step(3)
    reach = [rope.positions[-1, 0] for rope in ropes]
    assert reach[0] == pytest.approx(0.1, abs=0.02) and reach[0] + 0.05 < reach[1] < reach[2] - 0.1
    x, _, z = np.diff(limited.positions, axis=0).T
    assert 0.3 < np.abs(np.diff(np.arctan2(z, x))).max() < 0.38


def test_cloth_settles_alike_at_any_rate():
    tips = []
    for rate in 30, 240:
        world, clamped = World(tick_rate=rate), [Pin(range(16))]
        cloth = world.add(Cloth(*sheet(8, 0.2), pins=clamped, bend_stiffness=0.1, damping=4))
        world.step(2.5)
        assert cloth.asleep
        tips.append(cloth.positions[-4])
    assert tips[0] == pytest.approx(tips[1], abs=0.005)


def test_a_rope_that_is_dropped_on_its_end_buckles():
    world = World()
    floor(world)
    rope = world.add(Rope(line((0, 0, 0.1), (0, 0, 1.1), 11)))
    world.step(2)
    assert rope.positions[:, 2].max() < 0.1
    assert np.abs(strains(rope)).max() < 0.02


def test_a_sleeper_wakes_for_a_blast_a_visitor_or_the_loss_of_its_bed():
    world = World()
    bed = floor(world)
    cloth = world.add(Cloth(*sheet(5, at=(0, 0, 0.01))))
    world.step(1)
    assert cloth.asleep
    asleep = world.snapshot()
    for disturb in (
        lambda: world.add(Explosion(position=(0, 0, 1))),
        lambda: world.add(Body(Sphere(0.1), position=(0, 0, 0.2))),
        lambda: setattr(bed, "position", (0, 0, -9)),
        lambda: world.remove(bed),
    ):
        world.restore(asleep)
        disturb()
        world.step(0.2)
        assert not cloth.asleep


def test_what_is_far_from_the_viewer_waits_with_its_velocity():
    world = World(gravity=(0, 0, 0), simulation_distance=10)
    dust = world.add(Particles([[50, 0, 0]], velocity=(1, 0, 0), damping=0, drag=0))
    world.viewer = (0, 0, 0)
    world.step(1)
    assert dust.positions[0, 0] < 50.15
    world.viewer = (45, 0, 0)
    world.step(1)
    assert dust.positions[0, 0] == pytest.approx(51, abs=0.15)


@pytest.mark.parametrize("seed", range(6))
def test_wild_values_stay_finite(seed):
    random, world = np.random.default_rng(seed), World()

    def wild(*names):
        return {name: 10 ** random.uniform(-6, 6) for name in names}

    body = world.add(Body(Box((1, 0.1, 0.1)), angular_velocity=(0, 20, 5), **wild("mass")))
    size = 10 ** random.uniform(-2, 1)
    shared = {"pins": [Pin(0), Pin(-1, body)], "mask": 0}
    world.add(Rope(random.normal(size=(9, 3)) * size, **shared, **wild("mass", "drag", "length")))
    world.add(Cloth(*sheet(4, size), **shared, **wild("mass", "drag", "damping", "stiffness")))
    world.step(0.5)
    assert all(np.isfinite(soft.positions).all() for soft in world.soft_bodies)
    assert body.in_play
