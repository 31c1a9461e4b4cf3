"""Rims: the edges at which something that can be stood on ends."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine.collision.broad import pair_keys
from ...engine.collision.features import triangle_normal
from ...engine.collision.forms import Kind
from ...engine.dynamics.sleep import islands
from ...engine.facets import weld
from ...engine.maths import LAST, NEXT, cross, dot, gather, length, rotate, rows_where, runs, unit
from ...engine.table import Table
from ...engine.values import Array
from .layout import Layout

# The cosine of the steepest floor. A chamfer of 45° counts, so that a rim lies at its foot.
LEVEL = math.cos(math.radians(50))
BATCH = 1 << 16  # triangles at a time, whose arrays stay in the processor's cache


@dataclass
class Rims(Table):
    """R edges, in the world. Seen from above, the floor lies to the left of each."""

    start: Array  # (3, R) m
    end: Array  # (3, R) m
    piece: Array  # (R,)
    normal: Array  # (3, R): of the floor, upward
    faces_up: Array  # (R,) bool: not so a ceiling, or a floor whose normals are flipped


def rims_of(layout: Layout, shortest: float) -> Rims:
    """Those of static boxes, hulls and meshes, where they run on for `shortest` (m) at least."""
    bodies, pieces = layout.bodies, layout.pieces
    fixed = (bodies.static & ~bodies.trigger & (bodies.group != 0)).take(pieces.body)
    kind = layout.geometry.shapes.kind.take(pieces.shape)
    solids = rows_where(fixed & ((kind == Kind.BOX) | (kind == Kind.HULL)))
    meshes = rows_where(fixed & (kind == Kind.MESH))
    first, count = layout.triangles_of(pieces.shape.take(meshes))
    piece, triangle = np.repeat(meshes, count), runs(first, count)
    parts = (slice(start, start + BATCH) for start in range(0, len(piece), BATCH))
    found = [_of_triangles(layout, piece[part], triangle[part]) for part in parts]
    rims = Rims.join([_of_solids(layout, solids), *found])
    # Leaving out short chains spares the survey all foliage and gravel.
    ends = _numbered_ends(rims)
    chain = islands(ends, ends.size).take(ends[0])
    lengths = np.bincount(chain, length(rims.end - rims.start)).take(chain)
    rims = rims.take(rows_where(lengths >= shortest))
    axes, origin = gather(pieces.axes, rims.piece), gather(pieces.position, rims.piece)
    rims.start, rims.end = origin + rotate(axes, rims.start), origin + rotate(axes, rims.end)
    rims.normal = rotate(axes, rims.normal)
    return rims


def _ups(layout: Layout, piece: Array) -> Array:
    """(3, n): up, in each piece's frame."""
    return dot(gather(layout.pieces.axes, piece), layout.up[:, None, None])


def _of_solids(layout: Layout, solids: Array) -> Rims:
    """The sides of level faces that no two of them share, in their pieces' frames."""
    geometry, shape = layout.geometry, layout.pieces.shape.take(solids)
    count = geometry.shapes.face_count.take(shape)
    piece = np.repeat(solids, count)
    faces = geometry.faces.take(runs(geometry.shapes.first_face.take(shape), count))
    level = rows_where(dot(faces.plane[:3], _ups(layout, piece)) > LEVEL)
    faces, piece = faces.take(level), piece.take(level)

    corner = runs(faces.first_corner, faces.corner_count)
    piece, first, sides = (
        np.repeat(each, faces.corner_count)
        for each in (piece, faces.first_corner, faces.corner_count)
    )
    start, end = (gather(geometry.corners, first + (corner - first + i) % sides) for i in (0, 1))
    normal = np.repeat(faces.plane[:3], faces.corner_count, axis=1)
    rims = Rims(start, end, piece, normal, np.ones(len(piece), bool))
    _, edge, uses = np.unique(
        pair_keys(_numbered_ends(rims)), return_inverse=True, return_counts=True
    )
    return rims.take(rows_where(uses.take(edge) == 1))


def _numbered_ends(rims: Rims) -> Array:
    """(2, R): a number for each start and each end, the same where those of one piece meet."""
    places = np.vstack([np.hstack([rims.start, rims.end]), np.tile(rims.piece, 2)])
    return weld(places.T)[1].reshape(2, -1)


def _of_triangles(layout: Layout, piece: Array, triangle: Array) -> Rims:
    """The sides of level triangles with no neighbour, or one that falls steeply away."""
    geometry, ups = layout.geometry, _ups(layout, piece)
    corners = geometry.triangle_corners(triangle)
    normal = triangle_normal(corners)
    lift = dot(normal, ups)
    level = rows_where(np.abs(lift) > LEVEL)
    start, ups, triangle, piece, normal, lift = (
        gather(each, level) for each in (corners, ups, triangle, piece, normal, lift)
    )
    end, wing = start.take(NEXT, axis=1), gather(geometry.triangles.wings, triangle)
    is_border = wing == gather(geometry.triangles.corners, triangle).take(LAST, axis=0)
    # From the edge, square to it, into the neighbour.
    along, to_wing = unit(end - start), gather(geometry.vertices[:3], wing) - start
    beyond = unit(to_wing - along * dot(to_wing, along))
    outward = cross(along, ups[:, None]) * np.sign(lift)
    falls = (dot(beyond, ups[:, None]) < 0) & (dot(beyond, unit(outward)) < LEVEL)

    side, row = np.nonzero(is_border | falls)
    start, end, faces_up = start[:, side, row], end[:, side, row], lift.take(row) > 0
    start, end = np.where(faces_up, [start, end], [end, start])
    return Rims(start, end, piece.take(row), gather(normal * np.sign(lift), row), faces_up)
