"""Each of Blender's eight collision shapes, on a plinth that bears its name."""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import bpy

from . import props
from .modelling import Model, arc, material
from .staging import light_and_frame, place, rigid, sea

DROP = 0.2  # m that each moving exhibit falls


def build() -> None:
    rigid(place("Ground", "Lawn", props.lawn(12.5, 7.5), (0, 0, -0.5)), "BOX")
    _exhibit("Crate", props.crate(1), "BOX", _plinth(0, "Box"), 0.5)
    _exhibit("Ball", props.ball(0.55), "SPHERE", _plinth(1, "Sphere"), 0.55)
    pill = _exhibit("Pill", _pill(), "CAPSULE", _plinth(2, "Capsule"), 0.32)
    pill.rotation_euler.y = math.pi / 2
    _exhibit("Barrel", props.barrel("Blue"), "CYLINDER", _plinth(3, "Cylinder"), 0.45)
    _exhibit("Bollard", _bollard(), "CONE", _plinth(4, "Cone"), 0.65)
    _exhibit("Gem", props.gem(0.65), "CONVEX_HULL", _plinth(5, "Hull"), 0.52)
    _bowl(_plinth(6, "Mesh"))
    _table(_plinth(7, "Compound"))
    sea(-0.8)
    light_and_frame(eye=(3.5, -17, 9.5), target=(0, -0.2, 0.7))


def _plinth(index: int, label: str) -> tuple[float, float, float]:
    """Two rows of four, the back one higher. Returns the middle of the plinth's top."""
    row, column = divmod(index, 4)
    x, y, height = 2.8 * (column - 1.5), 3.4 * row - 1.7, 0.6 + 0.9 * row
    mesh = Model("Plinth").box("White", (2.1, 1.8, height)).mesh()
    rigid(place("Ground", f"{label} Plinth", mesh, (x, y, height / 2)), "BOX")

    text: Any = bpy.data.curves.new(label, "FONT")
    text.body, text.size, text.align_x, text.resolution_u = label, 0.42, "CENTER", 2
    text.materials.append(material("Iron"))
    sign = place("Scenery", f"{label} Label", text, (x, y - 0.91, height - 0.42))
    sign.rotation_euler.x = math.pi / 2
    return x, y, height


def _exhibit(name: str, mesh: Any, shape: str, top: tuple[float, ...], half_height: float) -> Any:
    x, y, z = top
    return rigid(place("Exhibits", name, mesh, (x, y, z + half_height + DROP)), shape, 10)


def _pill() -> Any:
    profile = [*arc(0.32, -90, 0, 4, -0.4), (0.32, 0), *arc(0.32, 0, 90, 4, 0.4)]
    return Model("Pill").lathe(["Red"] * 5 + ["Gold"] * 5, profile, 16).mesh()


def _bollard() -> Any:
    slope = [(0.5 * (1 - up), 1.3 * up - 0.65) for up in (0, 0.25, 0.42, 0.56, 0.7, 1)]
    bands = ["Iron", "Orange", "White", "Orange", "White", "Orange"]
    return Model("Bollard").lathe(bands, [(0, -0.65), *slope], 16).mesh()


def _bowl(top: tuple[float, ...]) -> None:
    """Only a triangle mesh is hollow, as the die that drops into it shows."""
    profile = [(0, 0), (0.5, 0), (0.85, 0.45), (0.77, 0.45), (0.46, 0.1), (0, 0.1)]
    mesh = Model("Bowl").lathe(["Blue", "Blue", "White", "Sea", "Sea"], profile).mesh()
    rigid(place("Exhibits", "Bowl", mesh, top), "MESH")
    _exhibit("Die", Model("Die").box("Gold", (0.4,) * 3).mesh(), "BOX", top, 0.6)


def _table(top: tuple[float, ...]) -> None:
    """A compound takes its shapes from its children. Its own mesh, the cloth, is only drawn."""
    cloth = Model("Cloth").box("Red", (0.7, 1.02, 0.14)).mesh()
    table = _exhibit("Table", cloth, "COMPOUND", top, 0.86)
    parts = [("Table Top", Model("Top").box("Plank", (1.6, 1, 0.12)).mesh(), (0.0, 0.0, 0.0))]
    leg = Model("Leg").box("Timber", (0.14, 0.14, 0.8)).mesh()
    parts += [("Table Leg", leg, (x, y, -0.46)) for x, y in product((-0.65, 0.65), (-0.36, 0.36))]
    for name, mesh, spot in parts:
        rigid(place("Exhibits", name, mesh, spot), "BOX", 1).parent = table
