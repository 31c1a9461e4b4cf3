"""The pieces of fractures, for targets in which nothing breaks: a Scene of their own."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from ...engine.values import Vector
from ..properties import Property
from ..scene import Scene, SceneBody
from ..source import SourceMesh
from ..visual import Visual

INFIX = ".pieces"  # between the stem of their files and the suffix

M = TypeVar("M", SourceMesh, Visual)


def pieces_apart(scene: Scene) -> Scene:
    """Each has its whole's origin and pose, so a game puts all of them just where that is.

    `scene` comes from an assembly, whose pieces are shifted against their wholes but not turned.
    """
    shifted = cache(_shifted)  # the pieces of instances go on sharing their meshes

    def apart(piece: SceneBody, whole: SceneBody) -> SceneBody:
        offset, (item,) = piece.position, piece.sources
        assert item.mesh is not None and piece.visual is not None
        colliders = [replace(each, position=offset) for each in piece.body.colliders]
        body = replace(piece.body, shape=colliders, center_of_mass=offset)
        matrix = item.matrix.copy()
        matrix[:3, 3] = whole.position
        return replace(
            piece,
            body=replace(body, position=whole.position, rotation=whole.rotation),
            visual=shifted(piece.visual, offset),
            properties={"piece_of": Property("string", whole.name)},
            sources=(replace(item, matrix=matrix, mesh=shifted(item.mesh, offset)),),
        )

    wholes = [(entry, entry.fracture) for entry in scene.bodies if entry.fracture]
    pieces = (apart(piece, whole) for whole, fracture in wholes for piece in fracture.pieces)
    return Scene(scene.settings, tuple(pieces))


def _shifted(mesh: M, offset: Vector) -> M:
    return replace(mesh, positions=mesh.positions + np.array(offset, np.float32))
