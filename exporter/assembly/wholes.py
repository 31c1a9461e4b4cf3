"""All the meshes of a breakable body as one, which is what gets cut."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, zip_longest

import numpy as np

from ...engine.facets import area_vectors
from ...engine.values import Array
from ..fracture.faces import UV_MAP, WHITE, mesh_of
from ..source import SourceMesh
from .pieces import Piece
from .visuals import turn_normals


def as_one(placed: Sequence[Piece], slot_counts: Sequence[int]) -> SourceMesh:
    """A body's meshes in its frame and in metres. Each one's slots follow those before it."""
    meshes = [each.mesh for each in placed]
    firsts = accumulate((len(mesh.positions) for mesh in meshes), initial=0)
    triangles = [
        each.wind(each.mesh.triangles) + first for each, first in zip(placed, firsts, strict=False)
    ]
    slots = [
        first + (np.zeros(len(mesh.triangles)) if mesh.slots is None else mesh.slots).clip(0, n - 1)
        for mesh, n, first in zip(
            meshes, slot_counts, accumulate(slot_counts, initial=0), strict=False
        )
    ]
    return mesh_of(
        np.vstack([each.place(each.mesh.positions) for each in placed]),
        np.vstack(triangles),
        np.concatenate([each.wind(_turned_normals(each)) for each in placed]),
        np.concatenate(slots),
        _joined_maps(placed, [_named(mesh.uv_maps, mesh.uvs, UV_MAP) for mesh in meshes], (0, 0)),
        _joined_maps(placed, [_named(m.color_maps, m.colors, "Color") for m in meshes], WHITE),
    )


def _turned_normals(placed: Piece) -> Array:
    mesh = placed.mesh
    with np.errstate(invalid="ignore", over="ignore"):  # a broken vertex's faces are left out later
        flat = area_vectors(mesh.positions[mesh.triangles].astype(np.float64)).repeat(3, axis=0)
        normals = flat if mesh.normals is None else mesh.normals.reshape(-1, 3)
        return turn_normals(normals, placed.linear).reshape(-1, 3, 3)


def _named(maps: dict[str, Array], first: Array | None, name: str) -> dict[str, Array]:
    return maps or ({} if first is None else {name: first})


def _joined_maps(
    placed: Sequence[Piece], maps: list[dict[str, Array]], blank: tuple[int, ...]
) -> dict[str, Array]:
    """The meshes' first maps are one, as are their second ones, under the first name they have."""
    result: dict[str, Array] = {}
    for entries in zip_longest(*(each.items() for each in maps)):
        name = next(entry[0] for entry in entries if entry)
        parts = [
            each.wind(entry[1]) if entry else np.tile(blank, (len(each.mesh.triangles), 3, 1))
            for each, entry in zip(placed, entries, strict=True)
        ]
        result[f"{name}.{len(result)}" if name in result else name] = np.concatenate(parts)
    return result
