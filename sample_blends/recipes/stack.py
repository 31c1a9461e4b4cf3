"""A toy castle of loose blocks, made of Blender's own rigid bodies. It ought to stand still."""

from __future__ import annotations

from typing import Any

from . import props
from .modelling import Model
from .staging import light_and_frame, place, rigid, sea


def build() -> None:
    rigid(place("Ground", "Lawn", props.lawn(14, 9), (0, 0, -0.5)), "BOX")
    crate = props.crate(1)
    for level, width in enumerate(range(5, 0, -1)):
        for index in range(width):
            x = 1.08 * (index - (width - 1) / 2)
            _block("Crate", crate, (x, 1, level + 0.5), mass=20)
    rigid(place("Castle", "Prize", props.gem(0.45), (0, 1, 5.36)), "CONVEX_HULL", 5)["value"] = 500
    _tower(-4.6, 1, "Red")
    _tower(4.6, 1, "Blue")

    barrel = props.barrel()
    for spot in ((-2.4, -2, 0.45), (-1.6, -2, 0.45), (-2, -2, 1.35)):
        rigid(place("Castle", "Barrel", barrel, spot), "CYLINDER", 15)
    rigid(place("Castle", "Ball", props.ball(0.5), (2.2, -2.4, 0.5)), "SPHERE", 10)

    blooms = props.flowers("White")
    for x, y in ((-6, -3.4), (-4.4, -2.2), (0.3, -3.6), (4.6, -3), (6.1, -1.6), (6, 3.5)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 40 * x)
    sea(-0.8)
    light_and_frame(eye=(8.5, -23, 9), target=(0, 0, 1.2))


def _block(name: str, mesh: Any, at: tuple[float, ...], mass: float, heading: float = 0) -> None:
    rigid(place("Castle", name, mesh, at, heading), "BOX", mass)


def _tower(x: float, y: float, colour: str) -> None:
    """Pairs of beams laid crosswise, under a slab and a roof."""
    beams = [Model("Beam").box(shade, (1.6, 0.45, 0.4)).mesh() for shade in ("White", colour)]
    for level in range(8):
        across = level % 2
        for offset in (-0.5, 0.5):
            spot = (x + offset * across, y + offset * (1 - across), 0.2 + 0.4 * level)
            _block("Beam", beams[across], spot, mass=10, heading=90 * across)
    _block("Slab", Model("Slab").box("White", (1.9, 1.9, 0.2)).mesh(), (x, y, 3.3), mass=15)
    roof = Model("Roof").lathe(colour, [(0, -0.7), (0.9, -0.7), (0, 0.7)], 16).mesh()
    rigid(place("Castle", "Roof", roof, (x, y, 4.1)), "CONE", 8)
