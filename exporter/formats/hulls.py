"""Hulls from stored meshes, whose faces spare building them again."""

from __future__ import annotations

import numpy as np

from ...engine import Hull
from ...engine.values import Array
from ..visual import Visual

# How far a hull's point may lie outside a stored face, as a share of the hull's size: some tens
# of float32 roundings. Past that the faces are made anew, which costs time and nothing else.
_HULL_SLACK = 1e-5
_HULL_BATCH = 1 << 20  # point-face pairs tested at once, to bound the memory


def build_hull(mesh: Visual) -> Hull:
    """The hull of the mesh's points, with the stored faces unless they are not its surface."""
    hull = Hull(mesh.positions)
    if _is_closed(mesh.triangles) and _encloses(hull.points, mesh.triangles):
        hull.triangles = mesh.triangles
    else:
        _ = hull.triangles  # built now, so that points on a line are refused with their place
    return hull


def _is_closed(triangles: Array) -> bool:
    """Whether every edge is also there the other way round."""
    start = triangles.astype(np.int64)
    end = start[:, (1, 2, 0)]
    forward, back = np.sort(start << 32 | end, axis=None), np.sort(end << 32 | start, axis=None)
    return len(triangles) > 0 and bool((forward == back).all())


def _encloses(points: Array, triangles: Array) -> bool:
    """Whether every face has an area, and all the points behind it."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    a, b, c = centred[triangles.T]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1)
    limits = (normals * a).sum(axis=1) + _HULL_SLACK * np.abs(centred).max() * lengths
    batch = max(1, _HULL_BATCH // len(normals))
    return bool(lengths.all()) and all(
        (centred[first : first + batch] @ normals.T <= limits).all()
        for first in range(0, len(centred), batch)
    )
