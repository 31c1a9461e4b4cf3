"""Where ridges meet the edges and faces between particles.

An edge meets a ridge along the normal that their lines share, and a face meets a tip along its own.
Neither has an inside, so the side that each is on is remembered from tick to tick. One that has
slipped through is then pushed back, and not held there.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...collision.pairs import places_in
from ...collision.points import gaps_to, share_along
from ...collision.ridges import Ridges, sag
from ...maths import NEXT, TINY, cross, dot, gather, length, rotate, rows_where, unit, unrotate
from ...table import Table
from ...values import Array
from .neighbours import Neighbours
from .surface import Elements, Sides, Surface
from .touches import Touches

if TYPE_CHECKING:
    from ...simulation import Simulation

# No point of a triangle is farther from all corners than 0.58 of its longest side. The rest of this
# is for stretch.
REACH = 0.65

# A ridge is passed over if an edge could use up no more than this share of its radius on it.
TOLERATED_SAG = 0.5

# A meeting counts if it is no farther beyond the end of an edge or ridge than this share of the
# radius. Without that, one that falls on the very joint of two would be missed by both.
OVERHANG = 0.25

# Seen from last tick's direction by a cosine under this, an edge or face has changed sides.
REVERSED = -0.5

PARALLEL = 1e-6  # the squared sine under which two lines have no normal. Their ends then meet


@dataclass
class Approach(Table):
    """M pairs of an edge or face and a ridge, in the frames of the ridges."""

    normal: Array  # (3, M): toward the edge or face
    shares: Array  # (3, M): where on that they meet
    along: Array  # (M,): where on the ridge, from 0 to 1
    overhang: Array  # (M,) m: how far beyond either of them that really is


class Crossings:
    def __init__(
        self, simulation: Simulation, surface: Surface, near: Neighbours, origin: Array, sunk: Array
    ) -> None:
        """`sunk` marks the pairs of `near` whose edges and faces are to be left alone."""
        self._simulation, self._surface, self._near = simulation, surface, near
        self._origin = origin
        self._sunk = (near.particle << 32 | near.piece)[sunk]
        self._pair, self._ridge = self._candidates(rows_where(~sunk))

    def touches(self) -> list[Touches]:
        surface, ridges = self._surface, self._surface.skeletons.ridges
        every = np.arange(len(self._pair))
        tips = rows_where(~gather(ridges.way, self._ridge).any(axis=0))
        found = (
            self._meet(surface.segments, surface.segment_sides, every),
            self._meet(surface.triangles, surface.triangle_sides, tips),
        )
        return [touches for touches in found if touches is not None]

    def _candidates(self, rows: Array) -> tuple[Array, Array]:
        """Each (pair, ridge) where the ridge is sharp enough, and near the particle's edges."""
        surface, near, skeletons = self._surface, self._near, self._surface.skeletons
        span = surface.span(self._origin).take(near.particle)
        tolerated = TOLERATED_SAG * surface.radius.take(near.particle)
        rows = rows[span.take(rows) > 0]
        shape = near.shape.take(rows)
        skeletons.prepare(self._simulation.geometry, shape)
        kink, curvature = gather(skeletons.sharpest, shape)
        rows = rows[sag(kink, curvature, span.take(rows)) > tolerated.take(rows)]
        if not len(rows):
            return rows, rows
        asking = near.take(rows)
        test = asking.sweep(REACH * span.take(rows))
        query, ridge = skeletons.tree.search(test, skeletons.root.take(asking.shape))
        pair, ridges = rows.take(query), skeletons.ridges.take(ridge)

        span, way = span.take(pair), gather(near.way, pair)
        offset = gather(near.point, pair) + way / 2 - ridges.start
        distance = length(offset - ridges.way * share_along(ridges.way, offset)) - length(way) / 2
        close = distance < near.room.take(pair) + REACH * span + ridges.radii.max(axis=0)
        close &= sag(ridges.kink, ridges.curvature, span) > tolerated.take(pair)
        return pair[close], ridge[close]

    def _meet(self, elements: Elements, sides: Sides, rows: Array) -> Touches | None:
        """The contacts of the edges or faces around the candidates at `rows`."""
        pieces = self._simulation.pieces
        key, corners, pair, ridges = self._couples(elements, rows)
        if not len(key):
            sides.swap(key, ridges.start)
            return None
        piece, way = self._near.piece.take(pair), gather(self._near.way, pair)
        axes, center = gather(pieces.axes, piece), gather(pieces.position, piece)
        points = unrotate(axes, gather(self._origin, corners) - center[:, None])
        points -= ridges.start[:, None]
        radius = self._surface.radius.take(corners[0])
        approach = _of_edges if len(corners) == 2 else _of_faces
        met = approach(points, ridges.way, way, radius + ridges.radii[0])
        on_ridge = ridges.way * met.along
        offset = dot(points.swapaxes(0, 1), met.shares[: len(corners), None]) - on_ridge

        on_ridge += ridges.start
        facing = met.overhang <= OVERHANG * radius
        direction = np.where(facing, met.normal, unit(offset))
        reverse = facing & (dot(sides.swap(key, direction), met.normal) < REVERSED)
        reverse |= self._cuts_in(rows_where(facing > reverse), pair, on_ridge, offset)
        direction *= np.where(reverse, -1.0, 1.0)  # in place, so that this is what is remembered

        bulge = ridges.radii[0] + (ridges.radii[1] - ridges.radii[0]) * met.along
        gap = dot(direction, offset) - bulge
        nearest = gap + np.minimum(dot(direction, way), 0)
        kept = rows_where(facing & (nearest < self._near.room.take(pair)))
        axes = gather(axes, kept)
        return Touches(
            corners=gather(corners, kept).take([0, 1, -1], axis=0),
            shares=gather(met.shares, kept),
            normal=rotate(axes, gather(direction, kept)),
            clearance=(gap - radius).take(kept),
            point=gather(center, kept) + rotate(axes, gather(on_ridge + direction * bulge, kept)),
            piece=piece.take(kept),
            region=ridges.region.take(kept),
        )

    def _couples(self, elements: Elements, rows: Array) -> tuple[Array, Array, Array, Ridges]:
        """Each element and ridge once: a sorted key, the corners, a pair of theirs, the ridge."""
        pair, ridge = self._pair.take(rows), self._ridge.take(rows)
        if not len(rows):
            return rows, rows, rows, self._surface.skeletons.ridges.take(rows)
        order = (pair << 32 | ridge).argsort(kind="stable")  # so that no tree has a say
        own, element = elements.around(self._near.particle.take(pair.take(order)))
        pair, ridge = pair.take(order.take(own)), ridge.take(order.take(own))
        piece = self._near.piece.take(pair)
        key, once = np.unique(element << 43 | piece << 23 | ridge, return_index=True)
        corners = gather(elements.corners, element.take(once))
        if len(self._sunk):
            sunk = places_in(self._sunk, (corners << 32 | piece.take(once)).ravel()) >= 0
            clear = rows_where(~sunk.reshape(corners.shape).any(axis=0))
            key, once, corners = key.take(clear), once.take(clear), gather(corners, clear)
        return key, corners, pair.take(once), self._surface.skeletons.ridges.take(ridge.take(once))

    def _cuts_in(self, rows: Array, pair: Array, on_ridge: Array, offset: Array) -> Array:
        """(M,): which of those at `rows` lie behind a sharp ridge, inside its solid."""
        geometry, cuts = self._simulation.geometry, np.zeros(len(pair), bool)
        shape, on_ridge, offset = self._near.shape[pair[rows]], on_ridge[:, rows], offset[:, rows]
        inward = dot(offset, on_ridge - gather(geometry.shapes.core, shape)) < 0
        if len(doubtful := rows_where(inward & (geometry.shapes.face_count.take(shape) > 2))):
            shape, on_ridge = shape.take(doubtful), gather(on_ridge, doubtful)
            both = np.hstack([on_ridge + gather(offset, doubtful), on_ridge])
            inner, outer = gaps_to(geometry, np.tile(shape, 2), both[0], both)[0].reshape(2, -1)
            cuts[rows.take(doubtful)] = inner < 2 * np.minimum(outer, 0)  # an axis lies deeper yet
        return cuts


def _time_of_impact(offset: Array, normal: Array, way: Array, distance: Array) -> Array:
    """The share of the tick after which `offset` is down to `distance` along the `normal`."""
    closing = np.maximum(-dot(normal, way), TINY)
    time = np.maximum(dot(normal, offset) - distance, 0) / closing
    return np.where(time < 1, time, 0)


def _of_edges(points: Array, ridge: Array, way: Array, distance: Array) -> Approach:
    """`points`, (3, 2, M), are the edges' ends from their ridges' starts, and go `way`."""
    start, edge = points[:, 0], points[:, 1] - points[:, 0]
    ee, er, rr = dot(edge, edge) + TINY, dot(edge, ridge), dot(ridge, ridge)
    is_tip, determinant = rr == 0, ee * rr - er * er
    normal = unit(np.where(is_tip, start - edge * (dot(edge, start) / ee), cross(edge, ridge)))
    normal *= np.copysign(1.0, dot(normal, start))

    start = start + way * _time_of_impact(start, normal, way, distance)
    es, rs, skew = dot(edge, start), dot(ridge, start), determinant > PARALLEL * ee * rr
    along = np.where(skew, (ee * rs - er * es) / np.where(skew, determinant, 1), 0)
    share = (er * along - es) / ee
    beyond = np.maximum(
        (np.abs(share - 0.5) - 0.5) * np.sqrt(ee), (np.abs(along - 0.5) - 0.5) * np.sqrt(rr)
    )
    along = share_along(ridge, start + edge * np.minimum(np.maximum(share, 0), 1))
    share = share_along(edge, ridge * along - start)
    shares = np.array([1 - share, share, np.zeros_like(share)])
    return Approach(normal, shares, along, np.where(skew | is_tip, beyond, np.inf))


def _of_faces(points: Array, ridge: Array, way: Array, distance: Array) -> Approach:
    """As `_of_edges`, for `points`, (3, 3, M), and ridges that are tips."""
    sides = points.take(NEXT, axis=1) - points
    face = cross(sides[:, 0], sides[:, 1])
    normal = unit(face) * np.copysign(1.0, dot(face, points[:, 0]))

    points = points + (way * _time_of_impact(points[:, 0], normal, way, distance))[:, None]
    areas = dot(cross(points, sides), unit(face)[:, None])  # twice that from the tip to each side
    beyond = -(areas / (length(sides) + TINY)).min(axis=0)
    shares = np.maximum(areas.take(NEXT, axis=0), TINY)
    beyond[~face.any(axis=0)] = np.inf
    return Approach(normal, shares / shares.sum(axis=0), np.zeros_like(beyond), beyond)
