"""Where ridges meet the edges and faces between particles.

Neither has an inside, so the side that each is on is remembered. An edge or face that has slipped
through is then pushed back, and not held there.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...collision.pairs import places_in
from ...collision.points import gaps_to, share_along
from ...collision.ridges import sag
from ...maths import TINY, dot, einsum, gather, length, rotate, rows_where, unit, unrotate
from ...table import Table
from ...values import Array
from . import approach
from .neighbours import Neighbours
from .surface import Elements, Sides, Surface
from .touches import Touches

if TYPE_CHECKING:
    from ...simulation import Simulation

# Each point of a triangle lies within this share of the longest side from its nearest corner.
REACH = 2 / 3

# A ridge is passed over if an edge could use up no more than this share of its radius on it.
TOLERATED_SAG = 0.75

# A meeting counts if it is no farther beyond the end of an edge or ridge than this share of the
# radius. Without that, one that falls on the very joint of two would be missed by both.
OVERHANG = 0.25

# A pinned particle touches nothing, so its edges and faces count only if they lean towards a ridge
# by more than this share of the radius. Those of a flag on its pole do not.
LEANING = 1e-3

# Seen from its last direction by a cosine under this, an edge or face has changed sides.
REVERSED = -0.5

_NO_ROWS = np.zeros(0, np.int64)


@dataclass
class Sightings(Table):
    """M ridges, each near a particle, in an order that must have no say."""

    pair: Array  # (M,) a row of the `Neighbours`
    ridge: Array  # (M,)
    direction: Array  # (3, M): from the ridge to the particle, in the world
    leeway: Array  # (M,) m: what lies no farther back from the particle than this is safe from it


class Crossings:
    def __init__(
        self,
        simulation: Simulation,
        surface: Surface,
        near: Neighbours,
        position: Array,
        free: Array,
    ) -> None:
        """`near` is from `exposed`. The particles are at `position`, (3, P), pinned or `free`."""
        self._simulation, self._surface, self._near = simulation, surface, near
        self._position, self._free, self._ridges = position, free, surface.skeletons.ridges
        self.seen = self._sight()

    def touches(self, sunk: Array) -> list[Touches]:
        """But for edges and faces with a corner in `sunk`, the keys of particles and pieces."""
        surface, seen = self._surface, self.seen
        if not len(seen):
            surface.forget_sides()
            return []
        tips = seen.take(rows_where(~gather(self._ridges.way, seen.ridge).any(axis=0)))
        found = (
            self._meet(surface.segment_sides, *self._couples(surface.segments, seen, sunk)),
            self._meet(surface.triangle_sides, *self._couples(surface.triangles, tips, sunk)),
        )
        return [touches for touches in found if touches is not None]

    def _sight(self) -> Sightings:
        surface, near, skeletons = self._surface, self._near, self._surface.skeletons
        axes = gather(self._simulation.pieces.axes, near.piece)
        pair, ridge = skeletons.tree.search(
            near.sweep(*self._patches(axes)), skeletons.root.take(near.shape)
        )
        if not len(pair):
            return Sightings(pair, ridge, np.zeros((3, 0)), np.zeros(0))
        ridges, particle = self._ridges.take(ridge), near.particle.take(pair)
        span = surface.span(self._position).take(particle)
        offset = gather(near.point, pair) - ridges.start
        offset -= ridges.way * share_along(ridges.way, offset)
        distance = length(offset)
        direction = offset / (distance + TINY)
        leeway = distance - ridges.radii.max(axis=0) - near.room.take(pair)
        leeway += np.minimum(dot(direction, gather(near.way, pair)), 0)
        radius = surface.radius.take(particle)
        np.maximum(leeway, LEANING * radius, out=leeway, where=~self._free.take(particle))
        sharp = sag(ridges.kink, ridges.curvature, span) > TOLERATED_SAG * radius
        rows = rows_where(sharp & (leeway < REACH * span))
        seen = Sightings(pair, ridge, direction, leeway).take(rows)
        seen.direction = rotate(gather(axes, seen.pair), seen.direction)
        return seen

    def _patches(self, axes: Array) -> tuple[Array, Array]:
        """The box round what each particle answers for, from it and along its piece's `axes`.

        Cloth is flat and a rope thin, so this meets far fewer ridges than a cube of their reach.
        """
        position, particle = self._position, self._near.particle
        ring = gather(position, self._surface.segments.ring(particle))
        spokes = unrotate(axes, ring - gather(position, particle)[:, None])
        return REACH * spokes.min(axis=1, initial=0), REACH * spokes.max(axis=1, initial=0)

    def _couples(
        self, elements: Elements, seen: Sightings, sunk: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Each element and ridge that may meet: a sorted key, the corners, a pair, the ridge.

        A particle answers for those parts of its elements in which it has the greatest share.
        """
        if not len(seen) or not elements.corners.size:
            return _NO_ROWS, _NO_ROWS, _NO_ROWS, _NO_ROWS
        particle = self._near.particle.take(seen.pair)
        own, element, others = elements.around(particle)
        heights = einsum("ikm,im->km", gather(self._position, others), gather(seen.direction, own))
        heights -= dot(gather(self._position, particle), seen.direction).take(own)
        lowest = np.minimum(heights.min(axis=0) / 2, heights.sum(axis=0) / len(elements.corners))
        if not len(rows := rows_where(np.minimum(lowest, 0) < -seen.leeway.take(own))):
            return _NO_ROWS, _NO_ROWS, _NO_ROWS, _NO_ROWS
        own, element = own.take(rows), element.take(rows)
        pair, ridge = seen.pair.take(own), seen.ridge.take(own)
        piece = self._near.piece.take(pair)
        key = element << 43 | piece << 23 | ridge
        once, pair = _least_for_each(key, pair)
        key = key.take(once)
        corners = gather(elements.corners, element.take(once))
        if len(sunk):
            among = places_in(sunk, (corners << 32 | piece.take(once)).ravel()) >= 0
            clear = rows_where(~among.reshape(corners.shape).any(axis=0))
            key, corners, pair, once = (gather(each, clear) for each in (key, corners, pair, once))
        return key, corners, pair, ridge.take(once)

    def _meet(
        self, sides: Sides, key: Array, corners: Array, pair: Array, ridge: Array
    ) -> Touches | None:
        if not len(key):
            sides.forget()
            return None
        pieces, near, ridges = (
            self._simulation.pieces,
            self._near.take(pair),
            self._ridges.take(ridge),
        )
        axes, radius = gather(pieces.axes, near.piece), self._surface.radius.take(corners[0])
        spokes = gather(self._position, corners) - gather(self._position, near.particle)[:, None]
        points = unrotate(axes, spokes) + (near.point - ridges.start)[:, None]
        routine = approach.of_edges if len(corners) == 2 else approach.of_faces
        met = routine(points, ridges.way, near.way, radius + ridges.radii[0])
        on_ridge = ridges.way * met.along
        offset: Array = einsum("ikm,km->im", points, met.shares[: len(corners)]) - on_ridge
        on_ridge += ridges.start

        facing = met.overhang <= OVERHANG * radius
        direction = np.where(facing, met.normal, unit(offset))
        earlier = dot(sides.recall(key), direction)
        reverse = facing & (earlier < REVERSED)
        if len(new := rows_where(facing & (earlier == 0))):
            reverse[self._cutting_in(new, near.shape, on_ridge, offset)] = True
        direction *= np.where(reverse, -1.0, 1.0)
        sides.keep(key, direction)

        bulge = ridges.radii[0] + (ridges.radii[1] - ridges.radii[0]) * met.along
        gap = dot(direction, offset) - bulge
        nearest = gap + np.minimum(dot(direction, near.way), 0)
        if not len(rows := rows_where(facing & (nearest < near.room))):
            return None
        axes, piece = gather(axes, rows), near.piece.take(rows)
        point = rotate(axes, gather(on_ridge + direction * bulge, rows))
        return Touches(
            corners=gather(corners, rows).take([0, 1, -1], axis=0),
            shares=gather(met.shares, rows),
            normal=rotate(axes, gather(direction, rows)),
            clearance=(gap - radius).take(rows),
            point=gather(pieces.position, piece) + point,
            piece=piece,
            region=ridges.region.take(rows),
        )

    def _cutting_in(self, rows: Array, shape: Array, on_ridge: Array, offset: Array) -> Array:
        """Those of `rows` that lie behind a sharp ridge, inside its solid, as they may be built."""
        geometry = self._simulation.geometry
        if len(rows := rows[geometry.shapes.face_count.take(shape.take(rows)) > 2]):
            outward = gather(on_ridge, rows) - gather(geometry.shapes.core, shape.take(rows))
            rows = rows[dot(gather(offset, rows), outward) < 0]
        if not len(rows):
            return rows
        places = np.hstack([gather(on_ridge + offset, rows), gather(on_ridge, rows)])
        shape = np.tile(shape.take(rows), 2)
        inner, outer = gaps_to(geometry, shape, np.zeros_like(shape), places)[0].reshape(2, -1)
        return np.asarray(rows[inner < 2 * np.minimum(outer, 0)])  # an axis lies deeper yet


def _least_for_each(key: Array, value: Array) -> tuple[Array, Array]:
    """For each distinct `key`, in order: some row that has it, and its least `value`."""
    order = key.argsort()
    key = key.take(order)
    firsts = rows_where(np.concatenate([[True], key[1:] != key[:-1]]))
    return order.take(firsts), np.minimum.reduceat(value.take(order), firsts)


def exposed(simulation: Simulation, surface: Surface, near: Neighbours, origin: Array) -> Array:
    """(M,): whether each piece of `near` has any ridge that is sharp for its particle's edges."""
    span, skeletons = surface.span(origin).take(near.particle), surface.skeletons
    skeletons.prepare(simulation.geometry, near.shape[span > 0])
    kink, curvature = gather(skeletons.sharpest, near.shape)
    return sag(kink, curvature, span) > TOLERATED_SAG * surface.radius.take(near.particle)
