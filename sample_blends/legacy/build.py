"""Write quarry.blend: a small game as Blender 2.79 saved one. Needs no Blender."""

from __future__ import annotations

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))  # no Blender of today writes this format

from old_blends import (  # noqa: E402
    COMPOUND,
    DYNAMIC,
    GHOST,
    NEVER_SLEEPS,
    RIGID,
    SENSOR,
    STATIC,
    OldFile,
    Timer,
    box,
)


def quarry() -> OldFile:
    old = OldFile((279, 0))
    old.has_screen = False
    stone = old.material("Stone", friction=0.9, r=0.45, g=0.43, b=0.4)
    wood = old.material("Wood", friction=0.6, reflect=0.1, r=0.55, g=0.33, b=0.14)
    paint = old.material("Paint", r=0.85, g=0.2, b=0.1)

    def block(name: str, material: object, *size: float) -> object:
        return old.mesh(name, *box(*size), materials=[material])

    old.object("Ground", block("Ground", stone, 24, 16, 1), loc=(0, 0, -0.5))
    crate = block("Crate", wood, 1, 1, 1)
    for level in range(3):
        place, loot = (-4, 0, 0.5 + level), {"hits": 3, "loot": "coin"}
        old.object(f"Crate{level + 1}", crate, RIGID, "box", loot, loc=place, mass=20)

    gate = old.object(
        "Gate", block("Gate", wood, 2, 0.1, 2), RIGID, "box", loc=(3, 3, 1.1), mass=30
    )
    upright = (0, -1.5707964, 0)  # the hinge turns about its X
    old.joint(gate, None, "hinge", (-1, 0, 0), upright, {3: (-1.5, 1.5)}, name="Hinge")

    top = block("Top", wood, 2, 1, 0.1)
    table = old.object("Table", top, RIGID | COMPOUND, "box", loc=(2, -3, 0.85), mass=15)
    trestle = block("Trestle", wood, 0.1, 0.9, 0.8)
    for name, x in (("Left", -0.8), ("Right", 0.8)):
        old.object(name, trestle, STATIC | COMPOUND, "box", parent=table, loc=(x, 0, -0.45))

    state = {"alive": True, "health": 100, "speed": 4.5, "age": Timer(0)}
    body = block("Player", paint, 0.6, 0.6, 1.8)
    flags = DYNAMIC | NEVER_SLEEPS
    old.object("Player", body, flags, "capsule", state, loc=(0, 0, 0.9), mass=70, bricks=6)
    old.object("Exit", None, SENSOR | GHOST, "box", {"next": "cave"}, loc=(9, 0, 1.05))

    shot = block("Shot", stone, 0.3, 0.3, 0.3)
    old.object("Shot", shot, RIGID, None, {"damage": 10}, loc=(0, 6, 1), inertia=0.2, lay=2, mass=5)
    old.script("player.py")
    old.scene(engine="BLENDER_GAME")
    return old


if __name__ == "__main__":
    quarry().save(HERE / "quarry.blend", "gzip")
