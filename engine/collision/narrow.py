"""The narrow phase: from pairs to the contact points that the solver needs in this tick.

Contacts are *speculative*: a point is handed over while there is still a gap, if this tick's motion
could close it, and the solver lets the bodies approach by just that gap.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..maths import gather, length, rows_where, unrotate
from ..table import put
from ..threads import spread
from ..values import Array
from .broad import Travel
from .continuous import look_ahead
from .convex import convex_convex
from .forms import Kind
from .geometry import Geometry
from .manifolds import UNUSED, Couples
from .memory import measure, store
from .pairs import Pairs
from .pieces import Pieces
from .routines import Routine, batches

# Longer batches are cut into equal parts. Their arrays stay in the processor's cache, and they can
# go to threads. The cut is the same with any number of those, so the bits are too.
PART = 4096

UPRIGHT = 1 - 1e-8  # the cosine of a lean that moves a capsule's ends by less than the slop

# A search may overstate an overlap, so only this share of it is relied on.
SURE_DEPTH = 0.5


@dataclass
class Contacts:
    """The M manifolds that matter in this tick."""

    pairs: Pairs
    pieces: Pieces
    pair: Array  # (M,) a row of `pairs`
    bodies: Array  # (2, M): A and B
    gaps: Array  # (K, M) float32 m; UNUSED where a point is not there or out of reach
    normal: Array  # (3, M) float32: from A to B, in the world
    points: Array  # (3, K, M) float32 m: on B, from the centre of its piece, on the world's axes
    lead: Array | None  # (3, M) m: how far B moves against A before they meet, if any was swept
    sensed: Array  # (2, S): the bodies of each pair that overlaps and has a trigger

    def __len__(self) -> int:
        return len(self.pair)

    def take(self, rows: Array) -> Contacts:
        return replace(
            self,
            pair=self.pair.take(rows),
            bodies=gather(self.bodies, rows),
            gaps=gather(self.gaps, rows),
            normal=gather(self.normal, rows),
            points=gather(self.points, rows),
            lead=None if self.lead is None else gather(self.lead, rows),
        )

    def origins(self) -> Array:
        """(3, M) m: the centres of the B pieces, from which `points` are measured."""
        return gather(self.pieces.position, self.pairs.pieces[1].take(self.pair))


@dataclass
class NarrowPhase:
    geometry: Geometry
    tick: float  # s
    threads: int | None = None

    def contacts(self, bodies: Bodies, pieces: Pieces, pairs: Pairs, travel: Travel) -> Contacts:
        owners = pieces.body.take(pairs.pieces)
        if not len(pairs):
            nothing = np.zeros((3, 1, 0), np.float32)
            return Contacts(
                pairs, pieces, owners[0], owners, nothing[0], nothing[:, 0], nothing, None, owners
            )
        margin = _margins(travel, owners, pairs.size)
        ghost = np.logical_or(*bodies.trigger.take(owners))
        lead = self._refresh(bodies, pieces, pairs, margin, ghost)

        sensed = gather(owners, rows_where(ghost & (pairs.gap < 0)))
        rows = rows_where((pairs.count > 0) & ~ghost)
        gaps, normal, points = measure(pieces, pairs, rows)
        live = gaps < margin.take(rows)
        gaps = np.where(live, gaps, UNUSED).astype(np.float32)
        lead = None if lead is None else gather(lead, rows)
        contacts = Contacts(
            pairs, pieces, rows, gather(owners, rows), gaps, normal, points, lead, sensed
        )

        touching = np.logical_or.reduce(live)
        if not touching.all():
            parted = rows[~touching & (pairs.color.take(rows) != 0)]
            pairs.impulses[:, parted] = pairs.color[parted] = 0
            contacts = contacts.take(rows_where(touching))
        return contacts

    def _refresh(
        self, bodies: Bodies, pieces: Pieces, pairs: Pairs, margin: Array, ghost: Array
    ) -> Array | None:
        """Test again the pairs whose last result no longer holds. Returns the leads, if any."""
        odometer = np.add(*pieces.odometer.take(pairs.pieces))
        moved = odometer - pairs.odometer
        # A pair with no points was either too far apart, or is a ghost that may yet come true.
        far = (pairs.count == 0) & (pairs.gap > constants.SKIN * pairs.size)
        leeway = np.where(far, pairs.gap - margin, pairs.reuse)
        if ghost.any():  # what floats in water cannot leave it before it has moved by its depth
            leeway = np.maximum(leeway, np.where(ghost, -SURE_DEPTH * pairs.gap, -np.inf))
        stale = rows_where(moved > leeway)
        if not len(stale):
            return None
        pairs.odometer[stale] = odometer.take(stale)

        def test(job: tuple[Routine, Array]) -> tuple[Array, Array] | None:
            return self._test(job[0], bodies, pieces, pairs, job[1], margin.take(job[1]))

        jobs = [
            (routine, part)
            for routine, rows in batches(pairs.routine.take(stale))
            for part in _parts(stale.take(rows))
        ]
        swept = [result for result in spread(test, jobs, self.threads) if result is not None]
        if not swept:
            return None
        lead = np.zeros((3, len(pairs)), np.float32)
        for rows, own in swept:
            put(lead, rows, own)
        return lead

    def _test(
        self,
        routine: Routine,
        bodies: Bodies,
        pieces: Pieces,
        pairs: Pairs,
        rows: Array,
        margin: Array,
    ) -> tuple[Array, Array] | None:
        """Renew the pairs at `rows`. Returns those that were swept, and their leads."""
        ends = gather(pairs.pieces, rows)
        (a, b), axes_a = pieces.shape.take(ends), gather(pieces.axes, ends[0])
        axes, position = pieces.relative_poses(ends, axes_a)
        triangle, size, guess = (
            gather(c, rows) for c in (pairs.triangle, pairs.size, pairs.normal)
        )
        couples = Couples(a, b, triangle, axes, position, margin, size, guess)
        owners = pieces.body.take(ends)
        if routine is convex_convex:
            single = self._stands_upright(bodies, pieces, ends[1], owners)
            manifolds = convex_convex(self.geometry, couples, single)
        else:
            manifolds = routine(self.geometry, couples)

        velocity = gather(bodies.velocity, owners)
        shift = (velocity[:, 1] - velocity[:, 0]) * self.tick
        swept = look_ahead(self.geometry, routine, couples, manifolds, unrotate(axes_a, shift))
        store(pairs, rows, couples, manifolds)
        if swept is None:
            return None
        pairs.odometer[rows.take(swept.rows)] = -np.inf  # such a manifold serves for one tick
        return rows.take(swept.rows), gather(shift, swept.rows) * swept.time

    def _stands_upright(self, bodies: Bodies, pieces: Pieces, b: Array, owners: Array) -> Array:
        """(M,): the pairs whose B is a capsule along Z, and in which neither body can tip.

        All that such a capsule touches lies on one vertical line, where any point does the same.
        That spares a crowd of actors the clipping, and more than half of the solver's rows.
        """
        upright: Array = self.geometry.shapes.kind.take(pieces.shape.take(b)) == Kind.CAPSULE
        if upright.any():
            upright &= np.abs(pieces.axes[2, 2].take(b)) > UPRIGHT
            upright &= ~gather(bodies.free[3:5], owners).any(axis=(0, 1))
        return upright


def _parts(rows: Array) -> list[Array]:
    return np.array_split(rows, -(-len(rows) // PART)) if len(rows) > PART else [rows]


def _margins(travel: Travel, bodies: Array, size: Array) -> Array:
    """(M,) m: the widest gap that this tick may close, even if one body is stopped dead."""
    closing = length(gather(travel.shift, bodies[0]) - gather(travel.shift, bodies[1]))
    alone = np.maximum(*travel.distance.take(bodies))
    return constants.SKIN * size + np.maximum(closing, alone) + np.add(*travel.stray.take(bodies))
