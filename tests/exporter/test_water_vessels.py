"""Which hollow bodies count as boats."""

import pytest

from rigidkit.engine import Box, Collider
from rigidkit.exporter.surroundings.water_vessels import holds_water
from waters import tub

LEGS = [Collider(Box((0.1, 0.1, 1)), (x, y, -0.5)) for x in (-1, 1) for y in (-1, 1)]
LID = Collider(Box((2, 2, 0.1)), (0, 0, 1))


@pytest.mark.parametrize(
    ("colliders", "up", "holds"),
    [
        (tub(), (0, 0, 1), True),
        ([*tub(), LID], (1, 0, 0), True),
        (tub(), (0, 0, -1), False),
        (tub(), (1, 0, 0), False),
        (tub()[1:], (0, 0, 1), False),
        (tub()[:-1], (0, 0, 1), False),
        ([Collider(Box((2, 2, 0.1))), *LEGS], (0, 0, -1), False),
    ],
    ids=["tub", "sealed", "upturned", "on its side", "no floor", "a wall short", "table"],
)
def test_only_what_would_hold_water(colliders, up, holds):
    assert holds_water(tuple(colliders), up) is holds
