"""A flag in gusty wind, of three materials. The export finds the best frames to loop."""

from __future__ import annotations

from typing import Any

import bpy

from . import props
from .modelling import Model, material
from .staging import light_and_frame, place, sea
from .tailoring import blow, simulate, weave

PATTERN = (  # a letter for each quad
    "                        ",
    "========================",
    "                        ",
    "        ## ## ##        ",
    "        ########        ",
    "        ########        ",
    "         ######         ",
    "         ######         ",
    "         ######         ",
    "         ######         ",
    "         ##  ##         ",
    "        ###  ###        ",
    "        ###  ###        ",
    "                        ",
    "========================",
    "                        ",
)
COLUMNS, ROWS = len(PATTERN[0]), len(PATTERN)
WIDTH, HEIGHT = 2.1, 1.4
POLE = 3.2


def build() -> None:
    bpy.context.scene.frame_end = 144
    place("Terrain", "Lawn", props.lawn(6, 4.5), (0.5, 0.4, -0.5))
    place("Terrain", "Pole", _pole(), (-0.6, 0, 0))
    flag = place("Scenery", "Flag", _flag(), (-0.55, 0, POLE - HEIGHT - 0.1))
    cloth = simulate(flag, range(0, len(flag.data.vertices), COLUMNS + 1), mass=0.1)
    cloth.collision_settings.use_collision = False
    settings = flag.rigidkit.cloth
    settings.lead_in, settings.lead_in_frames, settings.loop = "FRAMES", 24, "BEST"
    blow("WIND", (-2, 0, 2.8), (1, 0, 0.22), strength=1300, noise=1)
    _drift(blow("TURBULENCE", (-2, 0, 2), (0, 0, 1), strength=2600, size=1.1))

    blooms = props.flowers("White")
    for x, y in ((-1.8, -1.1), (0.7, -1.2), (2.6, -0.6), (1.6, 1.5), (-1.6, 1.6)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 70 * x)
    sea(-0.8)
    light_and_frame(eye=(2.6, -9.4, 3.4), target=(0.5, 0, 1.5))


def _drift(gusts: Any) -> None:
    """In gusts that stand still, a flag finds a pose and keeps it. These pass along it."""
    gusts.driver_add("location", 0).driver.expression = "frame / 7 - 10"


def _pole() -> Any:
    model = Model("Pole").lathe("Stone", [(0, 0), (0.45, 0), (0.45, 0.14), (0, 0.14)])
    model.lathe("Slate", [(0, 0.1), (0.24, 0.1), (0.16, 0.42), (0, 0.42)])
    model.rod("White", 0.045, POLE - 0.3, (0, 0, POLE / 2 + 0.15))
    return model.lump("Gold", (0.18,) * 3, (0, 0, POLE + 0.07)).mesh()


def _flag() -> Any:
    """A gold tower on violet, between white bands."""
    mesh = weave("Flag", COLUMNS, ROWS, lambda u, v: (WIDTH * u, 0, HEIGHT * v))
    for colour in ("Gold", "White", "Violet"):
        mesh.materials.append(material(colour))
    for face in mesh.polygons:
        row, column = divmod(face.index, COLUMNS)
        face.material_index = "#= ".index(PATTERN[-1 - row][column])
    return mesh
