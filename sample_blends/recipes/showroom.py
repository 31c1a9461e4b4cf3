"""Props of true sizes for the shape factory, modelled as assets really are.

Most are pieces that run into each other, and some lack the faces that nobody sees. Each stands
on its origin.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from . import props
from .modelling import CUBE_FACES, Model, Point, arc
from .staging import light_and_frame, place, sea

LYING = (0, 90, 0)  # lays a lathed piece's axis along X
DROP = 0.01  # m: room for a collider that stands a little off its mesh


def build() -> None:
    place("Terrain", "Lawn", props.lawn(17, 12), (0, 1, -0.5))
    for name, mesh, x in (("Doorway", _doorway(), -5.5), ("Hill", _hill(), 5)):
        place("Terrain", name, mesh, (x, 4, 0))
    place("Terrain", "Stairs", _stairs(), (-2.4, 4, 0))
    large = {
        "Table": (_table(), 0),
        "Chair": (_chair(), 0),
        "Barrel": (props.barrel(), 0.45),
        "Crate": (props.crate(0.8), 0.4),
        "Dumbbell": (_dumbbell(), 0.14),
        "Rock": (props.rock(), 0.55),
    }
    small = {
        "Mug": (_mug(), 0),
        "Bucket": (_bucket(), 0),
        "Hammer": (_hammer(), 0.025),
        "Egg": (_egg(), 0.022),
        "Ball": (props.ball(0.11), 0.11),
        "Pylon": (_traffic_cone(), 0),
    }
    for y, spacing, row in ((0, 2.0, large), (-2.5, 0.8, small)):
        for index, (name, (mesh, z)) in enumerate(row.items()):
            item = place("Props", name, mesh, ((index - 2.5) * spacing, y, z + DROP))
            if name in ("Mug", "Bucket", "Hammer"):  # small things get one shape unless asked
                item.rigidkit.shape = "COMPOUND"
    place("Props", "Arch", _arch(), (0.7, 4, DROP))
    sea(-0.8)
    light_and_frame(eye=(3, -17, 9), target=(0, 1, 0.3))


def _table() -> Any:
    """The legs run into the top."""
    model = Model("Table").box("Plank", (1.5, 0.9, 0.06), (0, 0, 0.73))
    for x, y in product((-0.64, 0.64), (-0.34, 0.34)):
        model.box("Timber", (0.08, 0.08, 0.72), (x, y, 0.36))
    return model.mesh()


def _chair() -> Any:
    model = Model("Chair").box("Plank", (0.46, 0.46, 0.04), (0, 0, 0.45))
    for x in (-0.19, 0.19):
        model.box("Timber", (0.045, 0.045, 0.44), (x, -0.19, 0.22))
        model.box("Timber", (0.045, 0.045, 0.95), (x, 0.19, 0.475))
    for z in (0.68, 0.87):
        model.box("Plank", (0.4, 0.025, 0.1), (0, 0.19, z))
    return model.mesh()


def _mug() -> Any:
    """The handle is a tube with open ends, pushed into the wall."""
    profile = [(0, 0), (0.042, 0), (0.042, 0.1), (0.036, 0.1), (0.036, 0.008), (0, 0.008)]
    model = Model("Mug").lathe(["Blue", "Blue", "White", "White", "White"], profile, 20)
    return _bend(model, "Blue", _circle(0.03, 0.005), range(0, 181, 20), (0.039, 0, 0.052), 90)


def _bucket() -> Any:
    profile = [(0, 0), (0.11, 0), (0.15, 0.28), (0.142, 0.28), (0.103, 0.012), (0, 0.012)]
    model = Model("Bucket").lathe(["Slate", "Slate", "Iron", "Stone", "Stone"], profile, 16)
    return _bend(model, "Iron", _circle(0.146, 0.006), range(0, 181, 15), (0, 0, 0.265))


def _arch() -> Any:
    model = Model("Arch")
    for x in (-1, 1):
        model.box("Slate", (0.5, 0.6, 1.5), (x, 0, 0.75))
    section = [(0.8, -0.25), (1.2, -0.25), (1.2, 0.25), (0.8, 0.25)]
    return _bend(model, "Stone", section, range(0, 181, 20), (0, 0, 1.49))


def _hammer() -> Any:
    model = Model("Hammer").rod("Plank", 0.014, 0.32, turn=LYING)
    return model.box("Slate", (0.05, 0.13, 0.05), (0.15, 0, 0)).mesh()


def _dumbbell() -> Any:
    model = Model("Dumbbell").lathe("Stone", [(0.03, -0.3), (0.03, 0.3)], 16, turn=LYING)
    for x in (-0.36, 0.36):
        model.lathe("Iron", arc(0.14, -90, 90, 10), 20, (x, 0, 0))
    return model.mesh()


def _egg() -> Any:
    profile = [*arc(0.022, -90, 20, 7), *arc(0.015, 20, 90, 5, 0.0205)]
    return Model("Egg").lathe("Sand", profile, 24, turn=LYING).mesh()


def _traffic_cone() -> Any:
    """The cone has no bottom."""
    slope = [(0.15 * (1 - up), 0.03 + 0.7 * up) for up in (0, 0.3, 0.48, 0.62, 0.75, 1)]
    model = Model("Pylon").lathe(["Orange", "White"] * 2 + ["Orange"], slope, 20)
    return model.box("Iron", (0.42, 0.42, 0.04), (0, 0, 0.02)).mesh()


def _doorway() -> Any:
    model = Model("Doorway").box("Sand", (3.2, 0.3, 0.7), (0, 0, 2.45))
    for x in (-1.05, 1.05):
        model.box("Sand", (1.1, 0.3, 2.1), (x, 0, 1.05))
    return model.mesh()


def _stairs() -> Any:
    """No step has a bottom."""
    model = Model("Stairs")
    for step in range(5):
        corners = list(product((-0.7, 0.7), (0.35 * step - 0.9, 0.85), (0, 0.2)))
        faces = [face for face in CUBE_FACES if any(index % 2 for index in face)]
        model.add(corners, faces, ["Stone"] * len(faces), (0, 0, 0.2 * step))
    return model.mesh()


def _hill(cells: int = 32, side: float = 4.8) -> Any:
    """An open sheet, far finer than a collider needs."""
    steps = [side * (index / cells - 0.5) for index in range(cells + 1)]
    bumps = ((-0.6, 0.5, 1.2, 1.0), (1.1, -0.7, 0.6, 0.7))  # x, y, height, width

    def height(x: float, y: float) -> float:
        return sum(h * math.exp(-((x - a) ** 2 + (y - b) ** 2) / w**2) for a, b, h, w in bumps)

    points = [(x, y, 0.02 + height(x, y)) for y in steps for x in steps]
    firsts = (row * (cells + 1) + column for row in range(cells) for column in range(cells))
    faces = [(at, at + 1, at + cells + 2, at + cells + 1) for at in firsts]
    return Model("Hill").add(points, faces, ["Pine"] * len(faces)).mesh()


def _circle(distance: float, radius: float) -> list[tuple[float, float]]:
    angles = (math.tau * side / 8 for side in range(8))
    return [(distance + radius * math.cos(a), radius * math.sin(a)) for a in angles]


def _bend(
    model: Model,
    colour: str,
    section: Sequence[tuple[float, float]],
    degrees: range,
    at: Point,
    lean: float = 0,
) -> Any:
    """The model's mesh, with a `section` of (radius, y) swept about Y. Its ends stay open."""
    angles, count = [math.radians(angle) for angle in degrees], len(section)
    points = [(r * math.cos(a), y, r * math.sin(a)) for a in angles for r, y in section]
    faces = [
        (ring + a, ring + b, ring + count + b, ring + count + a)
        for ring in range(0, len(points) - count, count)
        for a, b in ((side, (side + 1) % count) for side in range(count))
    ]
    return model.add(points, faces, [colour] * len(faces), at, (0, lean, 0)).mesh()
