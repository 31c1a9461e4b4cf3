"""The narrow phase: from pairs to the contact points that the solver needs in this tick.

Contacts are *speculative*: a point is handed over while there is still a gap, if this tick's motion
could close it, and the solver lets the bodies approach by just that gap. So nothing tunnels.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .. import constants
from ..maths import dot, length, rotate, rows_where, unrotate
from ..table import put
from ..values import Array
from .broad import Travel
from .convex import convex_convex
from .geometry import Geometry, Kind
from .manifolds import POINTS, UNUSED, Couples, Manifolds
from .pairs import Pairs
from .pieces import Pieces
from .primitives import box_box, box_sphere, sphere_sphere

Routine = Callable[[Geometry, Couples], Manifolds]

# The pairs of kinds that have a routine of their own. All others take `convex_convex`.
SPECIAL: dict[tuple[Kind, Kind], Routine] = {
    (Kind.BOX, Kind.BOX): box_box,
    (Kind.BOX, Kind.SPHERE): box_sphere,
    (Kind.SPHERE, Kind.SPHERE): sphere_sphere,
}
_ROUTINES = (*SPECIAL.values(), convex_convex, convex_convex)
_NUMBERS = np.full((len(Kind), len(Kind)), len(SPECIAL))
_NUMBERS[tuple(np.transpose(list(SPECIAL)))] = range(len(SPECIAL))

# A batch is padded to its largest hull, so hulls of more vertices get a batch of their own.
MANY_VERTICES = 40


@dataclass
class Contacts:
    """The M manifolds that matter in this tick."""

    pairs: Pairs
    pieces: Pieces
    pair: Array  # (M,) a row of `pairs`
    bodies: Array  # (2, M): A and B
    gaps: Array  # (K, M) m; UNUSED where a point is not there or out of reach
    sensed: Array  # (2, S): the bodies of each pair that overlaps and has a trigger

    def __len__(self) -> int:
        return len(self.pair)

    def in_order(self, order: Array) -> Contacts:
        columns = (column.take(order, axis=-1) for column in (self.pair, self.bodies, self.gaps))
        pair, bodies, gaps = columns
        return replace(self, pair=pair, bodies=bodies, gaps=gaps)

    def in_world(self) -> tuple[Array, Array, Array]:
        """The centres of the B pieces, (3, M); the points from there, (3, K, M); the normals."""
        pairs, pieces = self.pairs, self.pieces
        a, b = pairs.pieces.take(self.pair, axis=1)
        points = pairs.points[:, : len(self.gaps)].take(self.pair, axis=2)
        return (
            pieces.position.take(b, axis=1),
            rotate(pieces.axes.take(b, axis=2), points),
            rotate(pieces.axes.take(a, axis=2), pairs.normal.take(self.pair, axis=1)),
        )


def find_contacts(
    geometry: Geometry, pieces: Pieces, pairs: Pairs, travel: Travel, trigger: Array
) -> Contacts:
    """`trigger`, (N,), marks the bodies that only sense."""
    bodies = pieces.body.take(pairs.pieces)
    axes, position = pieces.relative_poses(pairs.pieces)
    margin = _margins(travel, bodies, pairs.size)
    _refresh(geometry, pieces, pairs, axes, position, margin)

    lifted = dot(pairs.normal, position) - pairs.heights
    gaps = np.einsum("im,ikm->km", unrotate(axes, pairs.normal), pairs.points) + lifted
    live = gaps < margin
    ghost = trigger.take(bodies).any(axis=0)
    sensed = bodies.compress(ghost & (pairs.gap < 0), axis=1)
    touching = live.any(axis=0) & ~ghost
    pairs.impulses *= touching
    pairs.color *= touching
    rows = rows_where(touching)
    used = 1 + int(rows_where(live.any(axis=1)).max(initial=0))
    gaps = np.where(live[:used], gaps[:used], UNUSED)
    return Contacts(pairs, pieces, rows, bodies.take(rows, axis=1), gaps.take(rows, axis=1), sensed)


def manifolds_of(geometry: Geometry, couples: Couples) -> Manifolds:
    """Hand each kind of couple to its routine, as one batch."""
    kind, vertices = geometry.shapes.kind, geometry.shapes.vertex_count
    kind_a = kind.take(couples.a)
    routine = _NUMBERS[kind_a, kind.take(couples.b)]
    widest = np.maximum(vertices.take(couples.a) * (kind_a != Kind.MESH), vertices.take(couples.b))
    routine += widest > MANY_VERTICES
    present = rows_where(np.bincount(routine)).tolist()
    if len(present) == 1:
        return _ROUTINES[present[0]](geometry, couples)
    manifolds = Manifolds.without_points(np.zeros(len(couples)), np.zeros((3, len(couples))))
    for number in present:
        rows = rows_where(routine == number)
        manifolds.put(rows, _ROUTINES[number](geometry, couples.take(rows)))
    return manifolds


def _margins(travel: Travel, bodies: Array, size: Array) -> Array:
    """(M,) m: the widest gap that this tick may close, even if one body is stopped dead."""
    closing = length(travel.shift.take(bodies[0], axis=1) - travel.shift.take(bodies[1], axis=1))
    alone = travel.distance.take(bodies).max(axis=0)
    stray = travel.stray.take(bodies).sum(axis=0)
    return constants.SKIN * size + np.maximum(closing, alone) + stray


def _refresh(
    geometry: Geometry, pieces: Pieces, pairs: Pairs, axes: Array, position: Array, margin: Array
) -> None:
    """Test again the pairs whose last result no longer holds."""
    shape = pieces.shape.take(pairs.pieces)
    # Half of the squared change in the three axes is the squared chord that they turned through.
    arm = geometry.shapes.size.take(shape[1]) * 0.5**0.5
    pose = np.concatenate([axes * arm, position[:, None]], axis=1)
    change = pose - pairs.pose
    turned = np.sqrt(np.einsum("ijm,ijm->m", change[:, :3], change[:, :3]))
    moved = turned + length(change[:, 3])
    rows = rows_where(np.where(pairs.apart, pairs.gap - moved < margin, moved > pairs.reuse))
    if not len(rows):
        return

    everything = Couples(
        shape[0], shape[1], pairs.triangle, axes, position, margin, pairs.size, pairs.normal
    )
    couples = everything.take(rows)
    manifolds = manifolds_of(geometry, couples)
    points = unrotate(couples.axes, manifolds.points - couples.position[:, None])
    _hand_over_impulses(pairs, rows, points, manifolds)
    put(pairs.pose, rows, pose.take(rows, axis=2))
    put(pairs.gap, rows, manifolds.gap)
    put(pairs.apart, rows, manifolds.gap >= couples.margin)
    put(pairs.normal, rows, manifolds.normal)
    put(pairs.points, rows, points)
    put(pairs.heights, rows, dot(manifolds.points, manifolds.normal[:, None]) - manifolds.gaps)


def _hand_over_impulses(pairs: Pairs, rows: Array, points: Array, manifolds: Manifolds) -> None:
    """Give each old point's impulse to the nearest new point, unless the normal has jumped."""
    loaded = rows_where(pairs.impulses[:POINTS].take(rows, axis=1).any(axis=0))
    if not len(loaded):
        return
    rows = rows.take(loaded)
    new = points.take(loaded, axis=2).astype(np.float32)
    offsets = new[:, :, None] - pairs.points.take(rows, axis=2).astype(np.float32)[:, None]
    absent = manifolds.gaps.take(loaded, axis=1) > UNUSED / 2
    distances = dot(offsets, offsets) + (absent * np.float32(UNUSED))[:, None]  # new, old
    nearest = distances == distances.min(axis=0)
    impulses = pairs.impulses.take(rows, axis=1)
    shares = impulses[:POINTS] / nearest.sum(axis=0, dtype=np.float32)
    impulses[:POINTS] = np.einsum("nom,om->nm", nearest.astype(np.float32), shares)
    impulses *= dot(manifolds.normal.take(loaded, axis=1), pairs.normal.take(rows, axis=1)) > 0.9
    put(pairs.impulses, rows, impulses)
