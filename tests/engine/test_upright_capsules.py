"""A capsule that cannot tip takes one point of contact. It must still rest where geometry says."""

import math

import pytest
from pytest import approx

from rigidkit.engine import Body, Box, Capsule, Collider, Governor, Material
from worlds import floor, turn, world_of

UPRIGHT = {"lock_rotation": (True, True, False), "material": Material(0)}
LEVEL = (True, True, False)
PILL = Capsule(0.3, 1.2)


@pytest.mark.parametrize("ground", ["box", "mesh"])
def test_they_press_on_walls_and_each_other_without_sinking_in(ground):
    lying = [Collider(PILL, rotation=turn("x", 90), material=Material(0))]
    world, _, _, first, second, log, pusher, plank = world_of(
        floor(ground),
        Body(Box((1, 12, 3)), motion="static", position=(1.5, 0, 1.5)),
        Body(PILL, position=(0.3, 0, 0.9), **UPRIGHT),
        Body(PILL, position=(-0.6, 0, 0.9), **UPRIGHT),
        Body(lying, position=(0.3, 3, 0.3), rotation=turn("z", 10), lock_rotation=LEVEL),
        Body(PILL, position=(-0.6, -3, 0.9), **UPRIGHT),
        Body(Box((0.1, 1, 1.6)), position=(0.95, -3, 0.8)),
    )
    for body in (first, second, log, pusher):
        world.add(Governor(body, (2, 0, 0), 0.2, axes=LEVEL))
    world.step(1.2)
    assert first.position == approx((0.7, 0, 0.9), abs=1e-3)
    assert second.position == approx((0.1, 0, 0.9), abs=1e-3)
    assert pusher.position == approx((0.6, -3, 0.9), abs=1e-3)
    assert log.position[0] == approx(0.7, abs=1e-3)
    for body in (log, plank):  # these two can turn, and lie flush
        assert math.hypot(*body.rotation[:3]) < 1e-3
