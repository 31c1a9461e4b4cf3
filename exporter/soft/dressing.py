"""A soft body's visual, laid out as a GPU wants it, with each vertex tied to its particle."""

from __future__ import annotations

import numpy as np

from ...engine.values import Array
from ..assembly.visuals import by_material, distinct_rows, per_corner
from ..clip import Finish, smooth_normals
from ..source import SourceMesh, SourceObject
from ..visual import Visual
from .entry import Surface


def dressed(item: SourceObject, mesh: SourceMesh, riders: Array) -> Surface:
    """`mesh` lies in the world, and is in `item`'s materials. `riders` go with its vertices."""
    groups = mesh.triangles if mesh.smoothing is None else mesh.smoothing
    slots = np.zeros(len(mesh.triangles), np.int32) if mesh.slots is None else mesh.slots
    maps = mesh.uvs, mesh.colors, *mesh.uv_maps.values(), *mesh.color_maps.values()
    labels = np.column_stack([mesh.triangles.ravel(), groups.ravel()]).astype(np.uint32)
    attributes = (per_corner(values).view(np.uint32) for values in maps if values is not None)
    firsts, vertices = distinct_rows(np.hstack([labels, *attributes]))

    def of_vertices(values: Array) -> Array:
        picked: Array = per_corner(values)[firsts]
        return picked

    order, parts = by_material([slots], [item.materials])
    triangles = vertices.reshape(-1, 3)[order].astype(np.int32)
    own = mesh.triangles.ravel()[firsts]
    smoothing = np.unique(groups.ravel()[firsts], return_inverse=True)[1].astype(np.int32)
    visual = Visual(
        mesh.positions[own],
        triangles,
        smooth_normals(mesh.positions[own], triangles, smoothing),
        None if mesh.uvs is None else of_vertices(mesh.uvs),
        None if mesh.colors is None else of_vertices(mesh.colors),
        parts,
    )
    uids = dict(zip(item.materials, item.material_uids, strict=False))
    finish = Finish(
        {name: of_vertices(values) for name, values in mesh.uv_maps.items()},
        {name: of_vertices(values) for name, values in mesh.color_maps.items()},
        tuple(uids.get(part.material, 0) for part in parts),
    )
    return Surface(visual, riders[own].astype(np.int32), smoothing, finish)
