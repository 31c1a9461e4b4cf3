"""Friction, bounce, mass, filters and triggers."""

import numpy as np

from .answers import GRAVITY, SECONDS, Known, Rests, Slides, turn
from .kit import ball, box, fixed, floor, layers, moving, tuned

SLOPE = 25  # degrees, whose tangent is 0.466
TILT = turn(x=SLOPE)
DOWNHILL, ON_SLOPE = TILT.apply((0, -1, 0)), TILT.apply((0, 0, 0.5 + 0.1))
CUBE = (0.4, 0.4, 0.4)


def _slope(ground, block):
    tilted = {"rotation_euler": (np.radians(SLOPE), 0, 0)}
    fixed(box("Slope", (4, 30, 1), (0, 0, 0), **tilted), friction=ground)
    moving(box("Block", (0.6, 0.6, 0.2), ON_SLOPE, **tilted), friction=block)


def slope_holds():
    """0.75 * 0.75 is above the slope's tangent."""
    _slope(0.75, 0.75)


def slope_slides():
    """0.5 * 0.6 is below it, though their least, their greatest and their mean are all above."""
    _slope(0.5, 0.6)


def _sliding(friction):
    angle = np.radians(SLOPE)
    acceleration = GRAVITY * (np.sin(angle) - friction * np.cos(angle)) * DOWNHILL
    return Slides(acceleration * SECONDS, acceleration * SECONDS**2 / 2)


def bounce():
    """With no friction, a ball at 4 m/s comes back from a wall at 0.8 * 0.5 of that."""
    floor(friction=0)
    fixed(box("Wall", (4, 1, 2), (0, 2, 1)), friction=0, restitution=0.8)
    puck = moving(ball("Ball", 0.3, (0, 0, 0.3)), "SPHERE", friction=0, restitution=0.5)
    tuned(puck, velocity=(0, 4, 0))


def momentum():
    """2 kg at 3 m/s runs into 4 kg, and both go on at 1 m/s. A velocity is in the world's axes."""
    floor(friction=0)
    turned = {"rotation_euler": (0, 0, np.pi / 2)}
    light = moving(ball("Light", 0.3, (-1, 0, 0.3), **turned), "SPHERE", friction=0, mass=2)
    tuned(light, velocity=(3, 0, 0))
    moving(ball("Heavy", 0.3, (0, 0, 0.3)), "SPHERE", friction=0, mass=4)


def filter_by_layers():
    floor(collision_collections=layers(0, 1))
    fixed(box("Shelf", (4, 2, 0.2), (0, 0, 0.7)), collision_collections=layers(1))
    moving(box("Caught", CUBE, (-1, 0, 1.1)), collision_collections=layers(1))
    moving(box("Passing", CUBE, (1, 0, 1.1)), collision_collections=layers(0))


def filter_by_masks():
    """Two bodies meet only if each accepts the other. The last bit is a sign in some engines."""

    def filtered(obj, group, mask):
        bits = {"group": layers(*group, count=32), "mask": layers(*mask, count=32)}
        tuned(obj, use_group=True, use_mask=True, **bits)

    filtered(floor(), [0], range(32))
    filtered(fixed(box("Shelf", (4, 2, 0.2), (0, 0, 0.7))), [1], [2, 31])
    filtered(moving(box("Caught", CUBE, (-1, 0, 1.1))), [31], [0, 1])
    filtered(moving(box("Refusing", CUBE, (0, 0, 1.1))), [2], [0])
    filtered(moving(box("Refused", CUBE, (1, 0, 1.1))), [3], [0, 1])


def trigger():
    floor()
    tuned(box("Gate", (1, 1, 0.2), (1, 2, 0.7)), role="TRIGGER", shape="BOX")
    moving(box("Through", CUBE, (1, 2, 1.1)))
    moving(box("Beside", CUBE, (1, -2, 1.1)))


SCENES = [
    Known(slope_holds, {"Block": Rests(ON_SLOPE, TILT)}),
    Known(slope_slides, {"Block": _sliding(0.5 * 0.6)}),
    Known(bounce, {"Ball": Slides((0, -4 * 0.8 * 0.5, 0))}),
    Known(momentum, dict.fromkeys(("Light", "Heavy"), Slides((2 * 3 / (2 + 4), 0, 0)))),
    Known(filter_by_layers, {"Caught": Rests((-1, 0, 0.8 + 0.2)), "Passing": Rests((1, 0, 0.2))}),
    Known(
        filter_by_masks,
        {
            "Caught": Rests((-1, 0, 0.8 + 0.2)),
            "Refusing": Rests((0, 0, 0.2)),
            "Refused": Rests((1, 0, 0.2)),
        },
    ),
    Known(
        trigger,
        {"Through": Rests((1, 2, 0.2)), "Beside": Rests((1, -2, 0.2))},
        overlaps={("Gate", "Through")},
    ),
]
