"""The broad phase: which pieces, and which triangles of meshes, are near each other.

Each piece has a box with room to move in, and the pairs are all overlaps of such boxes in which a
body is awake. Only a piece that leaves its box looks for neighbours again, so static and sleeping
pieces cost nothing.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..maths import gather, rows_where, unrotate
from ..values import Array
from .forms import Kind
from .geometry import Geometry
from .pairs import Pairs, Parked, places_in
from .pieces import Pieces
from .tree import BoxIndex, boxes_between, overlapping

# Pairs whose boxes have parted do no harm, and are swept out only when they make up this share.
DEAD_SHARE = 0.125


@dataclass
class Travel:
    """How far each of the N bodies is expected to move in this tick. Zero for those at rest."""

    shift: Array  # (3, N) m: of the centre of mass
    distance: Array  # (N,) m: the length of that
    stray: Array  # (N,) m: how far its outline may go beyond that, in any direction

    @classmethod
    def at_rest(cls, count: int) -> Travel:
        return cls(np.zeros((3, count)), np.zeros(count), np.zeros(count))


class BroadPhase:
    def __init__(self, geometry: Geometry, pieces: Pieces) -> None:
        none = np.zeros(0, np.int64)
        self.pairs = Pairs.untested(geometry, pieces, none, np.zeros((2, 0), np.int64), none)
        self._parked = Parked()
        self.geometry = geometry
        self._index = BoxIndex()
        self._excluded = none  # the keys of pairs of bodies that never collide
        self._sweep_due = False  # some pairs that are no longer wanted would do harm
        self._outdated: Array = np.zeros(0, bool)  # (P,): must look for neighbours, moved or not

    def extend(self, pieces: Pieces, active: Array) -> None:
        """Take in the pieces that were added. `active` lists those of all awake bodies."""
        new = np.arange(len(self._outdated), len(pieces))
        self._index.extend(pieces.boxes(self.geometry, new), active)
        self._outdated = np.concatenate([self._outdated, np.zeros(len(new), bool)])
        self.outdate(active)

    def outdate(self, rows: Array) -> None:
        """Have these pieces look for neighbours in the next update. They must be active."""
        self._outdated[rows] = True

    def exclude(self, links: Array, active: Array) -> None:
        """From now on, the bodies of each column of `links`, (2, M), and only those, pass by."""
        self._excluded = np.unique(pair_keys(links))
        self._sweep_due = True
        self.outdate(active)

    def forget(self, rows: Array, active: Array) -> None:
        """Drop the pairs of these pieces, whose bodies changed their motion or their filters."""
        self.pairs = self.pairs.without(rows)
        self._parked.forget(rows)
        near = self._index.search(overlapping(gather(self._index.boxes, rows)), len(rows))[1]
        self.outdate(np.intersect1d(near, active))

    def solids_near(
        self, bodies: Bodies, pieces: Pieces, own: Array, boxes: Array
    ) -> tuple[Array, Array]:
        """Each (i, piece) where the piece lies in `boxes[:, i]` and could stop `own[i]`."""
        query, other = self._index.search(overlapping(boxes), len(own))
        ends = pieces.body.take([own.take(query), other])
        solid = self._are_allowed(bodies, ends) & ~bodies.trigger.take(ends[1])
        return query[solid], other[solid]

    def relocate(self, pieces: Pieces, rows: Array, active: Array) -> Array:
        """Follow pieces that jumped. Returns the bodies near where they were and where they are."""
        before = gather(self._index.boxes, rows)
        after = pieces.boxes(self.geometry, rows)
        self._index.update(rows, after, active)
        _, near = self._index.search(overlapping(np.hstack([before, after])), 2 * len(rows))
        self.outdate(np.intersect1d(near, active))
        return pieces.body.take(near)

    def update(self, bodies: Bodies, pieces: Pieces, active: Array, travel: Travel) -> None:
        """Bring `pairs` up to date for the tick that is about to run."""
        body = pieces.body.take(active)
        size = pieces.size.take(active)
        shift = gather(travel.shift, body)
        around = travel.stray.take(body) + constants.SKIN * size
        ahead = np.concatenate([np.minimum(shift, 0), np.minimum(-shift, 0)])
        needed = pieces.boxes(self.geometry, active) + ahead - around

        boxes, due = gather(self._index.boxes, active), self._outdated.take(active)
        if len(self.geometry.triangles):  # a mesh can turn its triangles within one box
            due |= pieces.are_meshes(self.geometry, active)
        if due.any() or (needed < boxes).any():
            # A search costs much the same for few as for many, so take along those who are next.
            room = constants.BOX_ROOM * size + travel.stray.take(body) - constants.BOX_TICKS * ahead
            rows = rows_where(due | (needed - room / 2 < boxes).any(axis=0))
            roomy = gather(needed - room, rows)
            movers = active.take(rows)
            self._index.update(movers, roomy.astype(np.float32), active)
            self._outdated[movers] = True
            self._pair_anew(bodies, pieces, movers, travel)
            self._outdated[movers] = False

    def park(self, bodies: Bodies, pieces: Pieces) -> None:
        """Set aside the pairs in which nothing is awake any more."""
        busy = bodies.awake.take(pieces.body.take(self.pairs.pieces)).any(axis=0)
        self._parked.add(self.pairs.take(rows_where(~busy & (self.pairs.color != 0))))
        self.pairs = self.pairs.take(rows_where(busy))

    def _pair_anew(self, bodies: Bodies, pieces: Pieces, movers: Array, travel: Travel) -> None:
        """Replace the pairs of the pieces `movers`, which are marked as outdated."""
        boxes = self._index.boxes
        query, other = self._index.search(overlapping(gather(boxes, movers)), len(movers))
        mover = movers.take(query)
        once = rows_where((mover < other) | ~self._outdated.take(other))
        ends = np.array([mover.take(once), other.take(once)])
        ends = gather(ends, rows_where(self._may_meet(bodies, pieces.body.take(ends))))
        if not ends.size and not len(self.pairs):
            return
        ends, triangle = self._with_triangles(pieces, in_order(self.geometry, pieces, ends), travel)
        self._renew(pieces, _keys(ends, triangle), ends, triangle)

    def _with_triangles(self, pieces: Pieces, ends: Array, travel: Travel) -> tuple[Array, Array]:
        if not len(self.geometry.triangles):
            return ends, np.zeros(ends.shape[1], np.int64)
        ends = gather(ends, rows_where(~pieces.are_meshes(self.geometry, ends[1])))
        mesh = pieces.body.take(ends[0])
        room = travel.distance.take(mesh) + travel.stray.take(mesh)  # zero unless the mesh moves
        boxes = gather(self._index.boxes, ends[1]) - room
        return with_triangles(self.geometry, pieces, ends, boxes)

    def _renew(self, pieces: Pieces, key: Array, ends: Array, triangle: Array) -> None:
        """Make these the pairs of the outdated pieces. Those that are known keep what they know."""
        # The table is a few sorted runs, which a stable sort only has to merge.
        pairs, order = self.pairs, self.pairs.key.argsort(kind="stable")
        known = places_in(pairs.key.take(order), key)
        pairs.wanted &= ~np.logical_or(*self._outdated.take(pairs.pieces))
        pairs.wanted[order.take(known[known >= 0])] = True
        if self._sweep_due or np.count_nonzero(pairs.wanted) < (1 - DEAD_SHARE) * len(pairs):
            self.pairs, self._sweep_due = pairs.take(order[pairs.wanted.take(order)]), False

        new = rows_where(known < 0)
        if len(new):
            new = new.take(key.take(new).argsort(kind="stable"))
            key, ends = key.take(new), gather(ends, new)
            fresh = Pairs.untested(self.geometry, pieces, key, ends, triangle.take(new))
            self._parked.restore(fresh)
            self.pairs = Pairs.join([self.pairs, fresh])

    def _may_meet(self, bodies: Bodies, ends: Array) -> Array:
        """(M,): whether the two bodies of each column push each other, or one senses the other."""
        wanted: Array = (bodies.dynamic.take(ends) | bodies.trigger.take(ends)).any(axis=0)
        return wanted & self._are_allowed(bodies, ends)

    def _are_allowed(self, bodies: Bodies, ends: Array) -> Array:
        """(M,): whether their filters and their joints let them meet."""
        wanted: Array = (ends[0] != ends[1]) & filters_agree(bodies, ends)
        if len(self._excluded):
            wanted &= places_in(self._excluded, pair_keys(ends)) < 0
        return wanted


def pair_keys(ends: Array) -> Array:
    """(M,): one number for each column of `ends`, (2, M), whichever way round it is."""
    return (ends.min(axis=0).astype(np.int64) << 32) | ends.max(axis=0)


def filters_agree(bodies: Bodies, ends: Array) -> Array:
    return (bodies.group.take(ends) & bodies.mask.take(ends[::-1])).all(axis=0)


def in_order(geometry: Geometry, pieces: Pieces, ends: Array) -> Array:
    """The pairs, (2, M), as the narrow phase wants them: mesh first, sphere last, else by size."""
    shape = pieces.shape.take(ends)
    kind = geometry.shapes.kind.take(shape)
    rank = np.where(kind == Kind.MESH, np.inf, geometry.shapes.size.take(shape))
    rank[kind == Kind.SPHERE] = 0
    swap = (rank[0] < rank[1]) | ((rank[0] == rank[1]) & (ends[0] > ends[1]))
    return np.where(swap, ends[::-1], ends)


def with_triangles(
    geometry: Geometry, pieces: Pieces, ends: Array, boxes: Array
) -> tuple[Array, Array]:
    """Repeat each pair whose A is a mesh for every triangle in its box, (6, M), in the world."""
    mesh = pieces.are_meshes(geometry, ends[0])
    plain, rows = rows_where(~mesh), rows_where(mesh)
    none = np.zeros(len(plain), np.int64)
    if not len(rows):
        return ends, none
    piece, boxes = ends[0].take(rows), gather(boxes, rows).astype(np.float64)
    axes = gather(pieces.axes, piece)
    center = unrotate(axes, (boxes[:3] - boxes[3:]) / 2 - gather(pieces.position, piece))
    half = unrotate(np.abs(axes), (boxes[:3] + boxes[3:]) / -2)
    test = overlapping(boxes_between(center - half, center + half))
    query, triangle = geometry.tree.search(
        test, geometry.shapes.root.take(pieces.shape.take(piece))
    )
    ends = gather(ends, np.concatenate([plain, rows.take(query)]))
    return ends, np.concatenate([none, triangle])


def _keys(ends: Array, triangle: Array) -> Array:
    return (ends[1] << 43) | (ends[0] << 23) | triangle
