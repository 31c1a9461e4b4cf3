"""Hulls from stored meshes, whose faces spare building them again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...engine import Hull
from ...engine.values import Array
from ..visual import Visual

# How far a hull's point may lie outside a stored face, as a share of the hull's size: some tens
# of float32 roundings. Past that the faces are made anew, which costs time and nothing else.
_SLACK = 1e-5
_BATCH = 1 << 20  # point-face pairs tested at once, to bound the memory


def build_hulls(meshes: Sequence[Visual]) -> list[Hull]:
    """The hull of each mesh's points, with the stored faces unless they are not its surface."""
    hulls = [Hull(mesh.positions) for mesh in meshes]
    faced = [index for index, mesh in enumerate(meshes) if len(mesh.triangles)]
    if faced:
        for index, holds in zip(faced, _are_surfaces([meshes[k] for k in faced]), strict=True):
            if holds:
                hulls[index].triangles = meshes[index].triangles
    for hull in hulls:
        _ = hull.triangles  # built now, so that points on a line are refused with their place
    return hulls


def _are_surfaces(meshes: Sequence[Visual]) -> list[bool]:
    """Whether each is closed, and every face has an area and all the points behind it."""
    vertices = np.array([len(mesh.positions) for mesh in meshes], np.int64)
    faces = np.array([len(mesh.triangles) for mesh in meshes], np.int64)
    first_vertex, first_face = vertices.cumsum() - vertices, faces.cumsum() - faces
    # All of them as one mesh of many parts, each centred: (3, V) points and (3, T) corners.
    points = np.concatenate([mesh.positions.T for mesh in meshes], axis=1, dtype=np.float64)
    points -= (np.add.reduceat(points, first_vertex, axis=1) / vertices).repeat(vertices, axis=1)
    corners = np.concatenate([mesh.triangles.T for mesh in meshes], axis=1, dtype=np.int64)
    corners += first_vertex.repeat(faces)

    a, b, c = (points.take(corner, axis=1) for corner in corners)
    normals = np.cross(b - a, c - a, axis=0)
    lengths = np.linalg.norm(normals, axis=0)
    sizes = np.maximum.reduceat(np.abs(points).max(axis=0), first_vertex)
    limits = (normals * a).sum(axis=0) + _SLACK * sizes.repeat(faces) * lengths
    parts = np.split(points, first_vertex[1:], axis=1), np.split(normals, first_face[1:], axis=1)
    reaches = np.concatenate([_reach(*part) for part in zip(*parts, strict=True)])
    sound = np.logical_and.reduceat((lengths > 0) & (reaches <= limits), first_face)
    return list(sound & _are_closed(corners, first_face))


def _are_closed(corners: Array, first_face: Array) -> Array:
    """Whether every edge of a part is also there the other way round."""
    ends = np.roll(corners, 1, axis=0)
    # The parts' vertices follow one another, so sorting keeps each part's edges together.
    forward, back = np.sort(corners << 32 | ends, None), np.sort(ends << 32 | corners, None)
    closed: Array = np.logical_and.reduceat(forward == back, 3 * first_face)
    return closed


def _reach(points: Array, normals: Array) -> Array:
    """How far the farthest of `points`, (3, V), lies along each of `normals`, (3, T)."""
    batch = max(1, _BATCH // normals.shape[1])
    reach: Array = (points[:, :batch].T @ normals).max(axis=0)
    for first in range(batch, points.shape[1], batch):
        np.maximum(reach, (points[:, first : first + batch].T @ normals).max(axis=0), out=reach)
    return reach
