"""Which corners share a normal.

The normals of one frame cannot tell: on a flag that lies flat, a sharp edge looks like any other.
"""

from __future__ import annotations

import numpy as np

from ...engine.dynamics.sleep import islands
from ...engine.facets import dot
from ...engine.values import Array
from ..assembly.visuals import distinct_rows, per_corner
from ..clip import smooth_normals
from ..shapes.edges import edge_keys, half_edges
from ..source import SourceMesh

# A bent quad's normal depends a little on how it is cut. More than 20° is no such thing,
CUSTOM_COSINE = 0.94
CUSTOM_SHARE = 0.1  # if it is at more corners than a few tight folds have.


def has_custom_normals(mesh: SourceMesh) -> bool:
    if mesh.normals is None:
        return False
    corners = np.arange(mesh.triangles.size).reshape(-1, 3)
    own = smooth_normals(mesh.positions[mesh.triangles.ravel()], corners, groups_of(mesh).ravel())
    return bool((dot(own[corners], mesh.normals) < CUSTOM_COSINE).mean() > CUSTOM_SHARE)


def groups_of(mesh: SourceMesh) -> Array:
    """(T, 3): its `smoothing`, or for a mesh without, what its normals suggest."""
    if mesh.smoothing is not None:
        return mesh.smoothing
    if mesh.normals is None:
        return mesh.triangles
    vertices = mesh.triangles.reshape(-1, 1).astype(np.uint32)
    rows = np.hstack([vertices, per_corner(mesh.normals).view(np.uint32)])
    return distinct_rows(rows)[1].reshape(-1, 3)


def smoothing_groups(triangles: Array, faces: Array, flat: Array, sharp_edges: Array) -> Array:
    """(T, 3) int32: a number for each flat face, and for each smooth fan of corners at a vertex.

    `faces`, (T,), is each triangle's polygon, `flat`, (T,), whether that is shaded flat, and
    `sharp_edges` is (E, 2). As in Blender, a fan also ends at an edge with more than two faces,
    or with two that are wound against each other.
    """
    first, second = twins(triangles)
    keys = edge_keys(*half_edges(triangles))[first]
    smooth = ~(flat[first // 3] | flat[second // 3] | np.isin(keys, edge_keys(*sharp_edges.T)))
    joined = smooth | (faces[first // 3] == faces[second // 3])
    first, second = first[joined], second[joined]
    links = np.hstack([[first, following(second)], [following(first), second]])
    fans = islands(links, triangles.size).reshape(-1, 3)
    return np.where(flat[:, None], triangles.size + faces[:, None], fans).astype(np.int32)


def twins(triangles: Array) -> tuple[Array, Array]:
    """The two half-edges of each edge that is run exactly once each way."""
    starts, ends = half_edges(triangles)
    keys = edge_keys(starts, ends)
    order = np.argsort(keys, kind="stable")
    _, places, counts = np.unique(keys[order], return_index=True, return_counts=True)
    first, second = order[places[counts == 2]], order[places[counts == 2] + 1]
    opposed = starts[first] == ends[second]
    return first[opposed], second[opposed]


def following(corners: Array) -> Array:
    """The next corner of each one's triangle, at which its half-edge ends."""
    result: Array = corners - corners % 3 + (corners + 1) % 3
    return result
