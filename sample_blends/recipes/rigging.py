"""Ropes and cloth: a crane with a load, a banner, a sheet over a globe, and a canvas that tears."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
from mathutils import Vector

from . import props
from .modelling import Model, Point, material
from .staging import light_and_frame, place, rigid, sea
from .tailoring import blow, weave


def build() -> None:
    bpy.context.scene.frame_end = 144
    place("Terrain", "Lawn", props.lawn(12, 7), (0, 0.4, -0.5))
    crane((-4.3, 1.6, 0))
    banner((0.2, 2.6, 0))
    dust_sheet((-0.4, -1.1, 0))
    canvas((3.4, -0.4, 0))
    breeze = blow(
        "WIND", (-1, 2.6, 3.2), (1, 0.15, 0.1), shape="PLANE", strength=480, noise=1
    ).field
    breeze.falloff_type, breeze.use_radial_max, breeze.radial_max = "TUBE", True, 1.2
    blooms = props.flowers("White")
    for x, y in ((-4.8, -2.0), (1.6, -2.3), (5.0, 2.4), (-1.4, 2.9), (-2.6, -2.5)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 70 * x)
    sea(-0.8)
    light_and_frame(eye=(2.5, -16.5, 6.5), target=(0, 0.4, 1.4))


def rope(name: str, points: Sequence[Point], radius: float = 0.025) -> Any:
    """A curve as a rope. Its ends hold on to whatever they touch."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", radius
    curve.materials.append(material("Sand"))
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for point, at in zip(spline.points, points, strict=True):
        point.co = (*(Vector(at) - Vector(points[0])), 1)
    return _softened(place("Rigging", name, curve, points[0]), "ROPE")


def cloth(name: str, mesh: Any, at: Point, pins: Iterable[int] = ()) -> Any:
    item = place("Rigging", name, mesh, at)
    if pinned := list(pins):
        item.vertex_groups.new(name="Pins").add(pinned, 1, "REPLACE")
    return _softened(item, "CLOTH")


def crane(at: Point) -> None:
    """Its load starts off to one side, and swings."""
    model = Model("Crane").box("Slate", (1.1, 1.1, 0.25), (0, 0, 0.125))
    model.box("Timber", (0.24, 0.24, 4.1), (0, 0, 2.2)).box("Timber", (2.7, 0.2, 0.2), (0.9, 0, 4))
    model.box("Plank", (1.6, 0.12, 0.12), (0.6, 0, 3.4), (0, -45, 0))
    model.rod("Iron", 0.12, 0.26, (2.05, 0, 3.86), (90, 0, 0))
    place("Terrain", "Crane", model.mesh(), at)
    tip, hook = _beside(at, 2.05, 0, 3.74), _beside(at, 2.05, -1.3, 1.9)
    load = Model("Load").box("Plank", (0.7, 0.7, 0.7), (0, 0, 0))
    for side in (-0.22, 0.22):
        load.box("Iron", (0.07, 0.72, 0.72), (side, 0, 0))
    rigid(place("Props", "Load", load.mesh(), _beside(hook, 0, 0, -0.36)), "BOX", 40)
    settings = rope("Hoist", [tip, hook]).rigidkit.soft
    settings.use_segments, settings.segments = True, 12


def banner(at: Point) -> None:
    pole = Model("Pole").lathe("Slate", [(0, 0), (0.3, 0), (0.18, 0.35), (0, 0.35)])
    pole.rod("White", 0.045, 3.7, (0, 0, 1.95)).lump("Gold", (0.18,) * 3, (0, 0, 3.87))
    place("Terrain", "Pole", pole.mesh(), at)
    columns, rows = 12, 8
    mesh = weave("Banner", columns, rows, lambda u, v: (1.8 * u, 0, 1.1 * v))
    _paint(mesh, ("Violet", "Gold"), lambda face: face // columns in (1, 6) or face % columns == 0)
    cloth("Banner", mesh, _beside(at, 0.06, 0, 2.6), range(0, len(mesh.vertices), columns + 1))


def dust_sheet(at: Point) -> None:
    """It falls over a ball on a plinth."""
    model = Model("Plinth").box("Stone", (0.6, 0.6, 0.6))
    rigid(place("Terrain", "Plinth", model.mesh(), _beside(at, 0, 0, 0.3)), "BOX")
    globe = Model("Globe").lump("Gold", (0.8,) * 3, detail=3).mesh()
    rigid(place("Terrain", "Globe", globe, _beside(at, 0, 0, 1)), "SPHERE")
    side = 14
    mesh = weave("Sheet", side, side, lambda u, v: (1.9 * u - 0.95, 1.9 * v - 0.95, 0))
    _paint(mesh, ("Blue", "White"), lambda face: (face // side // 2 + face % side // 2) % 2)
    settings = cloth("Sheet", mesh, _beside(at, 0, 0, 1.9)).rigidkit.soft
    settings.friction, settings.thickness, settings.bend_stiffness = 1.2, 0.04, 0.015


def canvas(at: Point) -> None:
    """A cannonball drops through a canvas that is stretched on a frame."""
    model, half, height, side = Model("Frame"), 0.95, 1.3, 10
    for sign in (-1, 1):
        model.box("Timber", (2 * half + 0.1, 0.1, 0.1), (0, sign * half, height))
        model.box("Timber", (0.1, 2 * half - 0.1, 0.1), (sign * half, 0, height))
        for other in (-1, 1):
            model.box("Plank", (0.1, 0.1, height - 0.05), (sign * half, other * half, height / 2))
    place("Terrain", "Frame", model.mesh(), at)
    mesh = weave("Canvas", side, side, lambda u, v: (1.76 * u - 0.88, 1.76 * v - 0.88, 0))
    _paint(mesh, ("Orange", "White"), lambda face: face % side // 2 % 2)
    rim = (vertex.index for vertex in mesh.vertices if max(map(abs, vertex.co)) > 0.87)
    settings = cloth("Canvas", mesh, _beside(at, 0, 0, height), rim).rigidkit.soft
    settings.use_strength, settings.strength = True, 600
    ball = Model("Cannonball").lump("Iron", (0.5,) * 3, detail=3).mesh()
    rigid(place("Props", "Cannonball", ball, _beside(at, 0.05, -0.1, 4.2)), "SPHERE", 60)


def _softened(item: Any, kind: str) -> Any:
    for other in bpy.context.selected_objects:
        other.select_set(False)
    bpy.context.view_layer.objects.active = item
    bpy.context.view_layer.update()
    bpy.ops.rigidkit.set_soft_body(type=kind)
    return item


def _paint(mesh: Any, colours: Sequence[str], slot_of: Callable[[int], int]) -> None:
    for colour in colours:
        mesh.materials.append(material(colour))
    for face in mesh.polygons:
        face.material_index = int(slot_of(face.index))


def _beside(at: Point, x: float, y: float, z: float) -> Point:
    return at[0] + x, at[1] + y, at[2] + z
