"""A flag in gusty wind, of three materials. Its lead-in and its loop are found at export."""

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
FRAMES = 144


def build() -> None:
    bpy.context.scene.frame_end = FRAMES
    place("Terrain", "Lawn", props.lawn(6, 4.5), (0.5, 0.4, -0.5))
    place("Terrain", "Pole", _pole(), (-0.6, 0, 0))
    flag = place("Scenery", "Flag", _flag(), (-0.55, 0, POLE - HEIGHT - 0.1))
    cloth = simulate(flag, range(0, len(flag.data.vertices), COLUMNS + 1), mass=0.1)
    cloth.collision_settings.use_collision = False
    flag.rigidkit.cloth.lead_in, flag.rigidkit.cloth.loop = "AUTO", "BEST"
    blow("WIND", (-2, 0, 2.8), (1, 0, 0.12), strength=3500, noise=1)
    _drift(blow("TURBULENCE", (-2, 0, 2), (0, 0, 1), strength=3000, size=0.9))

    blooms = props.flowers("White")
    for x, y in ((-1.8, -1.1), (0.7, -1.2), (2.6, -0.6), (1.6, 1.5), (-1.6, 1.6)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 70 * x)
    sea(-0.8)
    light_and_frame(eye=(2.6, -9.4, 3.4), target=(0.5, 0, 1.5))


def _drift(gusts: Any) -> None:
    """In gusts that stand still, a flag finds a pose and keeps it. These pass along it."""
    for frame, x in ((1, -8), (FRAMES, 8)):
        gusts.location.x = x
        gusts.keyframe_insert("location", index=0, frame=frame)
    for key in gusts.animation_data.action.fcurves[0].keyframe_points:
        key.interpolation = "LINEAR"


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
