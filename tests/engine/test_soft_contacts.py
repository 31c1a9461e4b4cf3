"""Particles, ropes and cloth on bodies. Harder cases are in conformance/test_drape.py."""

import math

import numpy as np
import pytest

import surfaces
from drapery import LYING, Judge, as_mesh, drape_all, pierced, rope, sheet
from rigidkit.engine import Body, Box, Capsule, Material, Particles, Pin, Rope, Sphere, World
from worlds import GRIPPY, G, all_solids, floor, grid, slope, world_of

WEIGHTLESS = {"gravity": (0, 0, 0)}


def bead(place, **settings):
    return Particles([place], **{"damping": 0, "drag": 0, **settings})


def test_draped_cloth_passes_through_no_shape():
    world = World()
    judges = drape_all(world, height=0.46, side=7, velocity=(0, 0, -1))
    assert pierced(world, judges, 0.5, 0.25) == {}
    assert min(judge.soft.positions[:, 2].max() for judge in judges.values()) > 0.15


def test_a_particle_rests_at_its_radius_on_every_shape():
    world, beads = World(), []
    for place, shape in enumerate(all_solids().values()):
        world.add(Body(shape, position=(3 * place, 0, 0), motion="static"))
        beads.append(world.add(bead((3 * place, 0, 0.6), radius=0.05)))
    world.step(0.3)
    assert [each.positions[0, 2] for each in beads] == pytest.approx([0.55] * len(beads), abs=1e-3)


def test_fast_particles_stay_in_a_thin_bowl_and_out_of_it():
    bowl = Body(as_mesh(surfaces.sphere(1, 12)), motion="static")
    heading = np.random.default_rng(0).normal(size=(40, 3))
    heading /= np.linalg.norm(heading, axis=1)[:, None]
    inner, outer = Particles(np.roll(heading, 1, axis=1) * 0.8), Particles(heading * 3)
    world, _, inner, outer = world_of(bowl, inner, outer)
    inner.velocities, outer.velocities = heading * 60, heading * -200
    for _ in range(8):
        world.step(1 / 60)
        assert np.linalg.norm(inner.positions, axis=1).max() < 1
        assert np.linalg.norm(outer.positions, axis=1).min() > 0.93  # its faces' least distance


def test_what_flies_past_a_body_is_not_stopped():
    world, beads = World(**WEIGHTLESS), []
    for place, shape in enumerate(all_solids().values()):
        world.add(Body(shape, position=(0, 4 * place, 0), motion="static"))
        beads.append(world.add(bead((-1.3, 4 * place, 0.56), velocity=(100, 0, 0))))
    world.step(2 / 60)
    for each in beads:
        assert each.velocities[0] == pytest.approx((100, 0, 0), abs=1e-3)


@pytest.mark.parametrize("kind", ["box", "mesh"])
def test_friction_holds_and_slides_as_coulomb_says(kind):
    world, _ = world_of(floor(kind), gravity=slope(30))
    limp = {"damping": 0, "drag": 0, "side": 3, "width": 0.3}
    held, sliding = (
        [
            world.add(bead((0, y, 0.01), friction=mu)),
            world.add(sheet((0, y + 1, 0.01), friction=mu, **limp)),
        ]
        for y, mu in ((0, 0.6), (3, 0.3))
    )
    world.step(0.5)
    for soft in held:
        assert soft.positions == pytest.approx(soft.definition.points, abs=1e-4)
    gained = 0.5 * G * (math.sin(math.pi / 6) - 0.3 * math.cos(math.pi / 6))
    for soft in sliding:
        assert soft.velocities[:, 0] == pytest.approx(gained, rel=0.01)


def test_the_seams_of_a_floor_trip_nothing():
    tiles = [
        Body(Box((0.5, 1, 1)), position=(x / 2, 5, -0.5), motion="static") for x in range(-1, 5)
    ]
    world, *_ = world_of(Body(grid(40, 4), motion="static"), *tiles)
    slick = {"velocity": (4, 0, 0), "friction": 0, "damping": 0, "drag": 0}
    softs = [world.add(sheet((0, y, 0.01), side=3, width=0.3, **slick)) for y in (0, 5)]
    world.step(0.4)
    for soft in softs:
        assert soft.velocities == pytest.approx(np.tile((4, 0, 0), (9, 1)), abs=0.04)


def test_groups_masks_and_triggers():
    settings = [{}, {"trigger": True}, {"group": 2}, {"mask": 2}]
    world, beads = World(), []
    for place, own in enumerate(settings):
        world.add(Body(Box((1, 1, 1)), position=(3 * place, 0, -0.5), motion="static", **own))
        beads.append(world.add(bead((3 * place, 0, 0.05), mask=1)))
    world.step(0.25)
    assert [each.positions[0, 2] > 0 for each in beads] == [True, False, False, False]


def test_a_moving_body_carries_what_lies_on_it_and_sweeps_what_is_in_its_way():
    tray = Body(Box((2, 2, 0.1)), material=GRIPPY, motion="kinematic", velocity=(0.5, 0, 0.5))
    bat = Body(Box((0.01, 1, 1)), position=(0, 5, 0), motion="kinematic", velocity=(40, 0, 0))
    softs = bead((0, 0, 0.06)), bead((1, 5, 0), gravity_scale=0)
    world, _, bat, riding, struck = world_of(tray, bat, *softs)
    world.step(0.25)
    assert riding.velocities[0] == pytest.approx((0.5, 0, 0.5), abs=1e-3)
    assert struck.positions[0, 0] > bat.position[0]


def test_a_particle_and_a_body_share_their_momentum():
    crate = Body(Box((1, 1, 1)), mass=3, linear_damping=0)
    world, crate, shot = world_of(crate, bead((-1, 0, 0), velocity=(8, 0, 0)), **WEIGHTLESS)
    world.step(0.2)
    assert (crate.velocity[0], shot.velocities[0, 0]) == pytest.approx((2, 2), rel=0.01)


def test_cloth_catches_a_ball_that_is_smaller_than_its_triangles():
    net = sheet((0, 0, 0), side=5, pins=[Pin([0, 4, 20, 24])])
    world, net, ball = world_of(net, Body(Sphere(0.05), mass=1, position=(0.1, 0.03, 0.5)))
    assert pierced(world, {"ball": Judge(net, ball)}, 0.7, 0.1) == {}
    assert ball.position[2] > -0.25


def test_a_rope_runs_over_a_smooth_beam_as_a_chain_does():
    """With x more of its length L on one side, x'' = 2 g x / L."""
    bar = Body(Capsule(0.09, 1), rotation=LYING, motion="static", material=Material(friction=0))
    arc = [(0.1 * math.cos(a), 0, 0.1 * math.sin(a)) for a in np.linspace(math.pi, 0, 19)]
    line = rope([(-0.1, 0, -0.8), *arc, (0.1, 0, -1.2)], 61, damping=0, drag=0, bend_stiffness=0)
    world, bar, line = world_of(bar, line)
    assert pierced(world, {"bar": Judge(line, bar)}, 0.5, 0.1) == {}
    ends = line.positions[[0, -1], 2]
    rate = math.sqrt(2 * G / (2 + 0.1 * math.pi))
    assert (ends[0] - ends[1]) / 2 == pytest.approx(0.2 * math.cosh(rate * 0.5), rel=0.03)


def test_a_rope_that_is_pinned_deep_in_its_weight_hangs_straight():
    world, weight = world_of(Body(Box((0.4, 0.4, 0.4)), mass=2, position=(0, 0, -1)))
    line = world.add(rope([(0, 0, 0), (0, 0, -1)], 21, pins=[Pin(0), Pin(-1, weight)]))
    world.step(0.3)
    assert line.positions == pytest.approx(line.definition.points, abs=2e-3)


def test_what_starts_inside_a_body_comes_out_gently():
    ledge = Body(Box((1, 1, 1)), motion="static")
    over_the_corner = rope([(0.2, 0, 0.7), (0.7, 0, 0.2)], 2)
    softs = bead((0, 0, -0.4)), over_the_corner
    world, ledge, sunk, line = world_of(ledge, *softs, **WEIGHTLESS)
    world.step(0.25)
    assert sunk.positions[0] == pytest.approx((0, 0, -0.51), abs=1e-4)
    assert Judge(line, ledge)() == 0
    assert np.abs(line.velocities).max() < 1.1


def test_a_link_comes_to_rest_on_a_wire_beside_its_pin():
    world, (x, z), wire, radius = World(), (0.1, -0.04), 0.002, 0.01
    across = (math.sqrt(0.5), 0, 0, math.sqrt(0.5))
    world.add(Body(Capsule(wire, 1), position=(x, 0, z), rotation=across, motion="static"))
    cord = world.add(Rope([(0, 0, 0), (0.5, 0, 0)], pins=[Pin(0)], radius=radius))
    world.step(0.5)
    tangent = math.atan2(z, x) + math.asin((wire + radius) / math.hypot(x, z))
    end = cord.positions[1]
    assert math.atan2(end[2], end[0]) == pytest.approx(tangent, abs=0.02)
