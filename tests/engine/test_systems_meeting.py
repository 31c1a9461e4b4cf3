"""Where one kind of body or surrounding meets another."""

import pytest

from rigidkit import engine as rk
from rigidkit.engine import Air, Body, Box, Fracture, Tire, Vehicle, World


def test_the_wheels_of_a_chassis_that_breaks_stay_where_they_were():
    world = World()
    chassis = world.add(Body(Box((2, 4, 1)), mass=900, velocity=(0, -8, 4)))
    places = [(x, y, -0.5) for x in (-1, 1) for y in (-1.5, 1.5)]
    wheels = [world.add(Body([], position=each, motion="kinematic")) for each in places]
    tires = [Tire(0.3, place, body=wheel) for place, wheel in zip(places, wheels, strict=True)]
    world.add(Vehicle(chassis, tires))
    halves = [Body(Box((1, 4, 1)), position=(x, 0, 0)) for x in (-0.5, 0.5)]
    fracture = world.add(Fracture(chassis, halves, threshold=1e6))
    world.step(0.1)
    before = [wheel.position for wheel in wheels]
    assert before[0][1] < -2

    fracture.shatter()
    world.step(0.1)
    assert [wheel.position for wheel in wheels] == before


def test_what_starts_asleep_in_a_wind_sleeps_until_that_changes():
    world = World()
    crate = world.add(Body(Box((1, 1, 1)), position=(0, 0, 5), asleep=True))
    air = world.add(Air(wind=(5, 0, 0)))
    world.step(0.2)
    assert crate.asleep and crate.position == (0, 0, 5)

    air.wind = (9, 0, 0)
    world.step(0.05)
    assert crate.velocity[0] > 0


def test_handles_refuse_what_would_have_no_effect():
    world = World()
    basin = world.add(Body(Box((1, 1, 1)), motion="static", trigger=True))
    fracture = world.add(Fracture(world.add(Body(Box((1, 1, 1)))), [Body(Box((1, 1, 1)))], 5))
    for handle, name in (
        (world.add(rk.Water(basin)), "density"),
        (world.add(rk.Explosion()), "impulse"),
        (world.add(rk.ForceField("wind")), "body"),
        (world.add(rk.Rope([(0, 0, 0), (1, 0, 0)])), "velocity"),
        (fracture, "threshold"),
    ):
        with pytest.raises(AttributeError, match=f"has no {name} to set"):
            setattr(handle, name, 2)
    with pytest.raises(ValueError, match="not in play"):
        fracture.pieces[0].velocity = (1, 0, 0)


def test_a_ragdoll_that_is_refused_leaves_no_limb_behind():
    world = World()
    head = world.add(Body(Box((1, 1, 1)), name="head"))
    trunk = rk.Limb("trunk", (0, 0, 0), (0, 0, 1), 0.1)
    with pytest.raises(ValueError, match="already has a body named 'head'"):
        rk.Ragdoll([trunk, rk.Limb("head", (0, 0, 1), (0, 0, 2), 0.1, parent="trunk")]).add_to(
            world
        )
    assert world.bodies == (head,)
