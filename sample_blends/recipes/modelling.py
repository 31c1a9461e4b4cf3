"""Low-poly meshes, put together from coloured pieces."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import bpy  # isort: skip  (the wheel has no bmesh or mathutils until bpy is imported)
import bmesh
from mathutils import Color, Euler, Vector

Point = Sequence[float]
ZERO = (0.0, 0.0, 0.0)

PALETTE = {
    "Grass": "7cc04b",
    "Meadow": "71b647",
    "Pine": "2f8653",
    "Sand": "ecd49a",
    "Cliff": "a5795a",
    "Sea": "3fb2d6",
    "Ice": "b5e8f7",
    "Stone": "b4b9c4",
    "Slate": "7d8598",
    "Iron": "3d4357",
    "Plank": "e2a65f",
    "Timber": "96592f",
    "Gold": "ffc826",
    "Red": "e6483d",
    "Orange": "ff8730",
    "Blue": "3877de",
    "Violet": "a66bee",
    "White": "f7f3ea",
}
CUBE_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def material(name: str) -> Any:
    """The palette's material of that name, made on first use."""
    if name not in bpy.data.materials:
        linear = Color([byte / 255 for byte in bytes.fromhex(PALETTE[name])])
        made: Any = bpy.data.materials.new(name)
        made.use_nodes = True
        shader = made.node_tree.nodes["Principled BSDF"].inputs
        made.diffuse_color = (*linear.from_srgb_to_scene_linear(), 1)
        shader["Base Color"].default_value = made.diffuse_color
        shader["Roughness"].default_value = made.roughness = 0.8
    return bpy.data.materials[name]


class Model:
    """A mesh in the making. Each method adds a piece, and returns the model."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._points: list[Vector] = []
        self._faces: list[list[int]] = []
        self._colours: list[str] = []

    def add(
        self,
        points: Sequence[Point],
        faces: Sequence[Sequence[int]],
        colours: Sequence[str],
        at: Point = ZERO,
        turn: Point = ZERO,
    ) -> Model:
        """Faces with a colour each, turned by Euler angles in degrees and then moved."""
        rotation = Euler([math.radians(angle) for angle in turn]).to_matrix()
        self._faces += [[len(self._points) + index for index in face] for face in faces]
        self._points += [rotation @ Vector(point) + Vector(at) for point in points]
        self._colours += colours
        return self

    def box(self, colour: str, size: Point, at: Point = ZERO, turn: Point = ZERO) -> Model:
        corners = list(product(*((-side / 2, side / 2) for side in size)))
        return self.add(corners, CUBE_FACES, [colour] * 6, at, turn)

    def lathe(
        self,
        colours: str | Sequence[str],
        profile: Sequence[tuple[float, float]],
        sides: int = 12,
        at: Point = ZERO,
        turn: Point = ZERO,
    ) -> Model:
        """A profile of (radius, z) spun about Z, from the bottom up, with a colour a band."""
        bands = [colours] * (len(profile) - 1) if isinstance(colours, str) else colours
        points: list[Point] = []
        rings = []
        for radius, z in profile:
            count = sides if radius else 1
            rings.append([len(points) + side % count for side in range(sides + 1)])
            angles = (math.tau * side / sides for side in range(count))
            points += [(radius * math.cos(a), radius * math.sin(a), z) for a in angles]
        faces, painted = [], []
        for (lower, upper), colour in zip(pairwise(rings), bands, strict=True):
            for side in range(sides):
                quad = lower[side], lower[side + 1], upper[side + 1], upper[side]
                faces.append(list(dict.fromkeys(quad)))  # a triangle, where a ring is a point
                painted.append(colour)
        return self.add(points, faces, painted, at, turn)

    def rod(
        self, colour: str, radius: float, height: float, at: Point = ZERO, turn: Point = ZERO
    ) -> Model:
        half = height / 2
        profile = [(0, -half), (radius, -half), (radius, half), (0, half)]
        return self.lathe(colour, profile, 12, at, turn)

    def lump(
        self, colour: str, size: Point, at: Point = ZERO, detail: int = 2, rough: float = 0.0
    ) -> Model:
        """An icosphere of that size, with each vertex moved in by up to the share `rough`."""
        chance = random.Random(f"{self._name} {len(self._points)}")
        sphere = bmesh.new()
        bmesh.ops.create_icosphere(sphere, subdivisions=detail, radius=0.5)
        points = [v.co * Vector(size) * (1 - rough * chance.random()) for v in sphere.verts]
        faces = [[vertex.index for vertex in face.verts] for face in sphere.faces]
        sphere.free()
        return self.add(points, faces, [colour] * len(faces), at)

    def vertex_count(self) -> int:
        """Of the mesh so far. Later pieces keep these vertices' numbers."""
        return len(set(self._rounded()))

    def _rounded(self) -> list[Point]:
        return [point.to_tuple(5) for point in self._points]  # so that pieces share corners

    def mesh(self) -> Any:
        mesh = bpy.data.meshes.new(self._name)
        points = self._rounded()
        welded = {point: index for index, point in enumerate(dict.fromkeys(points))}
        faces = [[welded[points[index]] for index in face] for face in self._faces]
        mesh.from_pydata(list(welded), [], faces)
        slots = list(dict.fromkeys(self._colours))
        for colour in slots:
            mesh.materials.append(material(colour))
        mesh.polygons.foreach_set("material_index", [slots.index(c) for c in self._colours])
        return mesh


def arc(radius: float, start: float, end: float, steps: int, z: float = 0) -> list[Any]:
    """Part of a circle, as a lathe's profile, between two latitudes in degrees."""
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(round(radius * math.cos(a), 9), z + radius * math.sin(a)) for a in angles]
