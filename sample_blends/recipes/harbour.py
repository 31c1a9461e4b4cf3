"""A harbour: a laden boat, a buoy, a post that capsizes, a race with a current, and a lock."""

from __future__ import annotations

import math
from typing import Any

import bpy

from . import props
from .modelling import Model, Point, material
from .staging import light_and_frame, place

DEPTH = 2.4  # m from the harbour's surface, which is at zero, to its bed
QUAY = 0.6  # m above that surface
FRAMES = 288


def build() -> None:
    _walls()
    harbour = water("Harbour", (12, 8), (-2, -1, 0), DEPTH)
    boat((-4.6, -1.6, 0.5), 25)
    buoy((-0.4, -3.4, 0.6))
    _flotsam()
    _race()
    _lock()
    light_and_frame(eye=(6, -24, 19), target=(0, -0.5, -0.8))
    bpy.context.scene.frame_end = FRAMES
    bpy.context.view_layer.objects.active = harbour
    harbour.select_set(True)


def water(name: str, size: tuple[float, float], at: Point, depth: float) -> Any:
    """One plane in the collection Water, which can be seen through."""
    x, y = size[0] / 2, size[1] / 2
    corners = [(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)]
    mesh = Model(name).add(corners, [(0, 1, 2, 3)], ["Sea"]).mesh()
    if "Water" not in bpy.data.materials:
        clear = material("Sea").copy()
        clear.name, clear.diffuse_color[3] = "Water", 0.6
        shader = clear.node_tree.nodes["Principled BSDF"].inputs
        shader["Alpha"].default_value, shader["Roughness"].default_value = 0.6, 0.25
    mesh.materials[0] = bpy.data.materials["Water"]
    surface = place("Water", name, mesh, at)
    surface.rigidkit.water.use_depth, surface.rigidkit.water.depth = True, depth
    return surface


def prop(
    name: str, mesh: Any, at: Point, density: float, shape: str, turn: Point = (0, 0, 0)
) -> Any:
    item = place("Props", name, mesh, at)
    item.rotation_euler = [math.radians(angle) for angle in turn]
    item.rigidkit.use_density, item.rigidkit.density, item.rigidkit.shape = True, density, shape
    return item


def boat(at: Point, heading: float) -> Any:
    """It is hollow, and so watertight: it rides high and dry, with a chest aboard."""
    outline = [(-1.5, -0.7), (0.7, -0.8), (1.9, 0), (0.7, 0.8), (-1.5, 0.7)]
    # Outward and up the outside, over the gunwale, and down the inside: (scale, height).
    rings = [(0.8, -0.35), (1, 0.2), (1.03, 0.35), (0.9, 0.35), (0.72, -0.15)]
    points = [(x * scale, y * scale, z) for scale, z in rings for x, y in outline]
    faces = [
        (5 * ring + k, 5 * ring + (k + 1) % 5, 5 * ring + 5 + (k + 1) % 5, 5 * ring + 5 + k)
        for ring in range(4)
        for k in range(5)
    ]
    colours = [colour for colour in ("Red", "White", "Timber", "Plank") for _ in range(5)]
    ends = [(4, 3, 2, 1, 0), (20, 21, 22, 23, 24)]
    mesh = Model("Boat").add(points, faces + ends, [*colours, "Red", "Plank"]).mesh()
    hull = prop("Boat", mesh, at, 350, "AUTO", (0, 0, heading))
    x, y, z = at
    prop("Cargo", props.chest(), (x, y, z + 0.17), 250, "BOX", (0, 0, heading)).scale = (0.8,) * 3
    return hull


def buoy(at: Point) -> Any:
    """Its centre of mass is low, so it rights itself."""
    profile = [(0, -0.6), (0.5, -0.3), (0.5, 0.1), (0.32, 0.5), (0.14, 0.9), (0, 1.2)]
    mesh = Model("Buoy").lathe(["Iron", "Red", "White", "Red", "Gold"], profile, 10).mesh()
    item = prop("Buoy", mesh, at, 420, "HULL", (60, 0, 30))
    item.rigidkit.center_of_mass_mode, item.rigidkit.center_of_mass = "CUSTOM", (0, 0, -0.45)
    return item


def duck() -> Any:
    model = Model("Duck").lump("Gold", (0.6, 0.5, 0.32)).lump("Gold", (0.26,) * 3, (0.18, 0, 0.22))
    return model.box("Orange", (0.12, 0.12, 0.04), (0.33, 0, 0.2)).mesh()


def _wall(name: str, low: Point, high: Point, colour: str = "Stone") -> None:
    size = [b - a for a, b in zip(low, high, strict=True)]
    middle = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    place("Terrain", name, Model(name).box(colour, size).mesh(), middle)


def _walls() -> None:
    _wall("Bed", (-9, -5.4, -DEPTH - 0.4), (9, 6, -DEPTH), "Sand")
    _wall("Quay", (-9, 3, -DEPTH), (9, 3.8, QUAY))
    _wall("Bank", (-9, 5.4, -DEPTH), (9, 6, QUAY))
    _wall("Mole", (-9, -5.4, -DEPTH), (9, -5, 0.25), "Slate")
    _wall("West Wall", (-9, -5, -DEPTH), (-8, 3, QUAY))
    _wall("Lock Wall", (4, -5, -DEPTH), (4.6, 3, QUAY))
    _wall("East Wall", (8.4, -5, -DEPTH), (9, 3, QUAY))
    for x in (-9, 8.6):
        _wall("Weir", (x, 3.8, -DEPTH), (x + 0.4, 5.4, QUAY), "Timber")
    profile = [(0, 0), (0.14, 0), (0.12, 0.3), (0.2, 0.36), (0, 0.44)]
    bollard = Model("Bollard").lathe("Iron", profile, 8).mesh()
    for x in (-7, -3.5, 0, 3.5):
        place("Terrain", "Bollard", bollard, (x, 3.4, QUAY))


def _flotsam() -> None:
    """Three crates show their densities, and the last sinks."""
    crate = props.crate(0.9)
    for step, density in enumerate((150, 850, 2000)):
        prop("Crate", crate, (1.6 * step - 3.2, 1.6, 1.5 + step), density, "BOX", (8, 5, 20 * step))
    prop("Barrel", props.barrel("Blue"), (-6.4, 1.6, 2), 400, "CYLINDER", (50, 0, 40))
    prop("Ball", props.ball(0.4), (2.4, -3.2, -1.8), 60, "SPHERE")
    post = Model("Post").box("Orange", (0.7, 0.4, 2.6)).box("White", (0.72, 0.42, 0.3), (0, 0, 0.9))
    prop("Post", post.mesh(), (1.8, -0.4, 0.2), 450, "BOX")


def _race() -> None:
    water("Race", (17.2, 1.6), (0, 4.6, 0.35), 1).rigidkit.water.current = (1.2, 0, 0)
    mesh = duck()
    for step in range(3):
        item = prop("Duck", mesh, (1.1 * step - 7.8, 4.4 + 0.2 * step, 0.6), 250, "BOX")
        item.rigidkit.center_of_mass_mode, item.rigidkit.center_of_mass = "CUSTOM", (0, 0, -0.1)


def _lock() -> None:
    """Its surface is keyed, and lifts a raft."""
    lock = water("Lock", (3.8, 8), (6.5, -1, 0), DEPTH + 0.2)
    for frame, level in ((1, -1.5), (48, -1.5), (FRAMES - 96, 0.1)):
        lock.location.z = level
        lock.keyframe_insert("location", index=2, frame=frame)
    lock.location.z = -1.5
    raft = Model("Raft")
    for step in range(-2, 3):
        raft.rod("Timber", 0.2, 2.6, (0.4 * step, 0, 0), props.ON_EDGE)
    prop("Raft", raft.mesh(), (6.5, 0.8, -1.45), 400, "BOX")
    prop("Barrel", props.barrel(), (6.5, 0.9, -0.79), 400, "CYLINDER")
