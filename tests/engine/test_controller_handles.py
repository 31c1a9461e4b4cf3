"""What the handles of all controllers have in common."""

import pytest

from controlled_scenes import car, lift, walker
from rigidkit.engine import Box, World
from vehicle_rigs import lanes


@pytest.mark.parametrize(
    ("scene", "name"), [(walker, "speed"), (walker, "jump"), (car, "torque"), (lift, "body")]
)
def test_to_set_what_would_have_no_effect_is_refused(scene, name):
    (handle,) = scene().world().controllers
    with pytest.raises(AttributeError, match=f"has no {name} to set"):
        setattr(handle, name, 2)


def test_a_vehicle_on_a_ferry_has_the_speed_of_its_speedometer():
    world, cars = World(), []
    lane = lanes(world)
    for jointed in (False, True):
        deck = lane(road=False)
        world.add(deck.body(Box((8, 30, 1)), (0, 0, -0.5), motion="kinematic", velocity=(0, -2, 0)))
        cars.append(deck.car(jointed, speed=2, brake=1))
    world.step(0.6)
    assert [each.body.velocity[1] for each in cars] == pytest.approx([-2, -2], abs=0.05)
    assert [each.speed for each in cars] == pytest.approx([0, 0], abs=0.05)
