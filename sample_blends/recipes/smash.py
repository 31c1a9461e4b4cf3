"""Things that break: a wall and a window under cannon fire, and pottery, crates and a column."""

from __future__ import annotations

from typing import Any

from . import props
from .modelling import Model, Point, material
from .staging import light_and_frame, place, sea


def build() -> None:
    place("Terrain", "Lawn", props.lawn(15, 10), (0, 0, -0.5))
    _fence(14.6, 9.6)
    wall((-3.2, 0.5, 0))
    cannonball((-3.2, -4.2, 0.9), velocity=(0, 11, 2.8), radius=0.3)
    window((0.6, 0.5, 0))
    cannonball((0.6, -4.2, 0.6), velocity=(0, 4, 6.6), radius=0.15)
    column((4.4, 3.2, 0))
    vase((2.2, -2.4, 2.6))
    vase((-0.9, -2.4, 0))  # it stands, and stays whole until something hits it
    crate((4.8, -2.6, 4.0))

    blooms = props.flowers("White")
    for x, y in ((-6.4, -3.6), (-5.2, -1.6), (1.6, -4.2), (6.6, -0.4), (-6.3, 3.8)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 40 * x)
    sea(-0.8)
    light_and_frame(eye=(8.5, -21, 8.5), target=(0, 0, 1.4))


def breakable(item: Any, inside: str, **settings: Any) -> Any:
    """What the panel's Breakable section sets. `inside` is a colour of the palette."""
    fracture = item.rigidkit.fracture
    fracture.enabled, fracture.inner_material = True, material(inside)
    fracture.use_threshold = "threshold" in settings
    for name, value in settings.items():
        setattr(fracture, name, value)
    return item


def wall(at: Point, pieces: int = 12) -> Any:
    """Static until it is hit."""
    mesh = Model("Wall").box("Red", (3.2, 0.25, 2.2), (0, 0, 1.1)).mesh()
    return breakable(
        place("Terrain", "Wall", mesh, at), "Sand", count=pieces, threshold=300, scatter=0
    )


def window(at: Point) -> Any:
    """A pane that breaks, in a frame that does not."""
    frame = Model("Frame")
    for side in (-1, 1):
        frame.box("Timber", (0.16, 0.16, 2.5), (0.9 * side, 0, 1.25))
        frame.box("Timber", (1.64, 0.16, 0.14), (0, 0, 1.55 + 0.88 * side))
    place("Terrain", "Frame", frame.mesh(), at)
    mesh = Model("Pane").box("Ice", (1.62, 0.04, 1.6), (0, 0, 1.55)).mesh()
    return breakable(place("Terrain", "Pane", mesh, at), "White", count=8)


def column(at: Point) -> Any:
    """It leans too far, and breaks into drums where it lands."""
    profile = [(0, 0), (0.36, 0), (0.36, 0.2), (0.28, 0.26), (0.24, 3), (0.36, 3.2), (0, 3.2)]
    x, y, z = at
    item = place(
        "Props", "Column", Model("Column").lathe("White", profile).mesh(), (x, y, z + 0.09)
    )
    item.rotation_euler.x = 0.25
    return breakable(item, "Stone", pattern="SLICES", slices=(1, 1, 5), threshold=500, scatter=2)


def vase(at: Point, pieces: int = 8) -> Any:
    """Hollow, so its pieces are curved."""
    outside = [(0, 0), (0.22, 0), (0.42, 0.35), (0.42, 0.55), (0.2, 0.85), (0.28, 1)]
    inside = [(0.22, 1), (0.14, 0.85), (0.36, 0.54), (0.36, 0.37), (0.18, 0.06), (0, 0.06)]
    colours = ["Blue", "Blue", "White", "Blue", "Gold", "Gold", *["Orange"] * 5]
    mesh = Model("Vase").lathe(colours, outside + inside, 8).mesh()
    item = place("Props", "Vase", mesh, at)
    item.rigidkit.shape = "HULL"  # nothing is put in it
    item.rigidkit.use_max_parts, item.rigidkit.max_parts = True, 12  # three hulls for each piece
    return breakable(item, "Orange", count=pieces)


def crate(at: Point) -> Any:
    item = place("Props", "Crate", props.crate(0.9), at, 25)
    return breakable(item, "Sand", pattern="SLICES", slices=(2, 2, 1), scatter=2)


def cannonball(at: Point, velocity: Point, radius: float) -> Any:
    mesh = Model("Cannonball").lump("Iron", [2 * radius] * 3, detail=3).mesh()
    item = place("Projectiles", "Cannonball", mesh, at)
    item.rigidkit.velocity, item.rigidkit.shape = velocity, "SPHERE"
    item.rigidkit.use_density, item.rigidkit.density = True, 2000
    _drag(material("Iron"))
    return item


def _drag(surface: Any) -> None:
    """So that balls come to rest."""
    surface.rigidkit.use_rolling_friction, surface.rigidkit.rolling_friction = True, 0.2


def _fence(width: float, depth: float) -> None:
    """It keeps the debris on the lawn."""
    fence = Model("Fence")
    fence.box("Stone", (width, 0.3, 1.2), (0, depth / 2, 0.6))
    for side in (-1, 1):
        fence.box("Stone", (0.3, depth - 0.3, 0.5), (side * (width / 2 - 0.15), -0.3, 0.25))
    place("Terrain", "Fence", fence.mesh(), (0, 0, 0))
