"""The meshes that the samples share. Those that move are centred on their origins."""

from __future__ import annotations

from itertools import product
from typing import Any

from .modelling import Model, arc

ON_EDGE = (90, 0, 0)  # lays a lathed piece's axis along Y


def crate(side: float) -> Any:
    beam = side / 7
    edge = (side - beam) / 2
    model = Model("Crate").box("Plank", (side - beam / 3,) * 3)
    for a, b in product((-edge, edge), repeat=2):
        model.box("Timber", (beam, beam, side), (a, b, 0))
        model.box("Timber", (side - 2 * beam, beam, beam), (0, a, b))
        model.box("Timber", (beam, side - 2 * beam, beam), (a, 0, b))
    model.box("Timber", (1.1 * side, side - beam / 12, beam), turn=(0, 45, 0))
    return model.box("Timber", (side - beam / 12, 1.1 * side, beam), turn=(45, 0, 0)).mesh()


def barrel(colour: str = "Red") -> Any:
    """A drum 0.7 m wide and 0.9 m high."""
    lower = [(0, -0.44), (0.32, -0.44), (0.35, -0.45), (0.35, -0.39), (0.34, -0.38), (0.34, -0.12)]
    profile = lower + [(radius, -z) for radius, z in reversed(lower)]
    bands = [colour, "Iron", "Iron", "Iron", colour]
    return Model("Barrel").lathe([*bands, "White", *bands[::-1]], profile, 16).mesh()


def ball(radius: float) -> Any:
    bands = ["Red", "Red", "White", "White", "Blue", "Blue", "White", "White", "Red", "Red"]
    return Model("Ball").lathe(bands, arc(radius, -90, 90, 10), 20).mesh()


def coin() -> Any:
    lower = [(0, -0.02), (0.17, -0.02), (0.18, -0.04), (0.24, -0.04)]
    profile = lower + [(radius, -z) for radius, z in reversed(lower)]
    return Model("Coin").lathe("Gold", profile, turn=ON_EDGE).mesh()


def gem(radius: float) -> Any:
    profile = [(0, -0.8), (0.45, -0.8), (1, 0.3), (0.6, 0.8), (0, 0.8)]
    return Model("Gem").lathe("Violet", [(r * radius, z * radius) for r, z in profile], 6).mesh()


def robot() -> Any:
    """A character 1.6 m tall that faces -Y."""
    model = Model("Robot").box("Orange", (0.52, 0.4, 0.55), (0, 0, -0.1))
    model.box("White", (0.3, 0.04, 0.25), (0, -0.2, -0.07))
    model.box("White", (0.56, 0.48, 0.42), (0, 0, 0.42))
    model.box("Iron", (0.46, 0.04, 0.22), (0, -0.24, 0.43))
    model.rod("Iron", 0.02, 0.1, (0, 0, 0.67)).lump("Red", (0.12,) * 3, (0, 0, 0.74))
    for side in (-1, 1):
        model.box("Sea", (0.08, 0.04, 0.11), (0.11 * side, -0.25, 0.43))
        model.box("Slate", (0.1, 0.14, 0.45), (0.32 * side, 0, -0.1))
        model.box("Slate", (0.15, 0.17, 0.3), (0.14 * side, 0, -0.52))
        model.box("Orange", (0.2, 0.3, 0.13), (0.14 * side, -0.04, -0.735))
    return model.mesh()


def chest() -> Any:
    model = Model("Chest").box("Timber", (1.0, 0.62, 0.66)).box("Iron", (1.01, 0.63, 0.03))
    for x in (-0.36, 0.36):
        model.box("Gold", (0.1, 0.65, 0.68), (x, 0, 0))
    return model.box("Gold", (0.14, 0.04, 0.18), (0, -0.305, 0)).mesh()


def pine() -> Any:
    model = Model("Pine").lathe("Timber", [(0, -0.4), (0.24, -0.4), (0.16, 1), (0, 1)], 6)
    for radius, z in ((1.25, 0.8), (0.98, 1.7), (0.68, 2.6)):
        model.lathe("Pine", [(0, z), (radius, z), (0, z + 1.6)], 7, turn=(0, 0, 40 * z))
    return model.mesh()


def rock() -> Any:
    return Model("Rock").lump("Stone", (1.5, 1.2, 1.1), rough=0.22).mesh()


def flowers(colour: str) -> Any:
    model = Model("Flowers")
    for x, y, z in ((0, 0, 0.26), (0.2, 0.1, 0.18), (-0.08, 0.22, 0.2)):
        model.box("Pine", (0.025, 0.025, z), (x, y, z / 2))
        model.lump(colour, (0.16, 0.16, 0.1), (x, y, z), detail=1)
    return model.mesh()


def lawn(width: float, depth: float) -> Any:
    """A slab of turf whose top is half a metre above its origin."""
    model = Model("Lawn").box("Grass", (width, depth, 0.25), (0, 0, 0.375))
    return model.box("Cliff", (width - 0.02, depth - 0.02, 0.75), (0, 0, -0.125)).mesh()
