"""What is around each character, gathered once and then measured from wherever it goes.

An *obstacle* is a convex piece, or one triangle of a mesh. The gap to it is a convex function of
the character's position, so the plane that was found in one place parts the two in every place.
A motion that crosses no obstacle's plane is therefore safe, however long it is.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...collision import rays
from ...collision.broad import with_triangles
from ...collision.closest import closest_cores, cores_of, toward_b
from ...collision.features import triangle_normal
from ...collision.manifolds import Couples
from ...collision.search import Closest, reach_along
from ...maths import (
    NEXT,
    TINY,
    among,
    cross,
    dot,
    gather,
    rotate,
    rows_where,
    starts_of,
    unrotate,
)
from ...table import put
from ...values import Array
from .planes import MOST_PLANES, Planes
from .sightings import Sightings, keys_of
from .walkers import NOBODY, Walkers

if TYPE_CHECKING:
    from ...simulation import Simulation

# Gaps, in skins. A character stops one skin from an obstacle, and touches it from the first gap on.
# Going along what it touches may take it as near as the second.
TOUCHING = 1.25
LEAST_GAP = 0.25

FLUSH = 0.1  # skins: what stands out no more than this from a plane lies behind it
ROUNDING = 1e-3  # skins: to near a plane by no more than this is to go along it

# The search ends when a gap is known to a share of the pair's size. A size of this many radii makes
# that a hundredth of the skin, and spares a cylinder's rim a third of its steps.
COARSENESS = 10


class Surroundings:
    """M obstacles of n characters. The arrays that `_own` indexes end with one that is nowhere."""

    def __init__(
        self,
        simulation: Simulation,
        walkers: Walkers,
        reach: Array,
        stride: Array,
        riding: bool = False,
        known: Sightings | None = None,
    ) -> None:
        """Those within `reach`, (n,) m, of which the ones within `stride` are measured exactly.

        While the characters are `riding`, they see neither their platforms nor each other.
        """
        self._geometry, self._walkers = simulation.geometry, walkers
        pieces, bodies = simulation.pieces, simulation.bodies
        own = bodies.first_piece.take(walkers.body)
        self._owner, piece, self._triangle = _obstacles(simulation, walkers, own, reach, riding)
        owner, own = self._owner, own.take(self._owner)
        self._shape, self._own_shape = pieces.shape.take(piece), pieces.shape.take(own)
        self._origin, self._axes = gather(pieces.position, piece), gather(pieces.axes, piece)
        self._own_axes = unrotate(self._axes, gather(pieces.axes, own))
        self._is_triangle = pieces.are_meshes(self._geometry, piece)
        self._rounding = self._geometry.shapes.rounding.take(self._shape)
        self._cores = cores_of(self._geometry, self._shape, self._triangle) if len(own) else own
        self._skin, self._margin = walkers.skin.take(owner), (stride + 2 * walkers.skin).take(owner)

        counts = np.bincount(owner, minlength=len(walkers))
        places = np.arange(max(int(counts.max()), 1))[:, None]
        self._own = np.where(places < counts, starts_of(counts) + places, len(owner))  # (W, n)
        self._body = np.append(pieces.body.take(piece), NOBODY)
        self._gap = np.full(len(owner) + 1, np.inf)  # m; a lower bound, beyond the margin
        self._normal, self._point = np.zeros((2, 3, len(owner) + 1))
        self.crowded: Array = np.append(bodies.dynamic.take(self._body[:-1]), False)
        self.crowded = self.crowded.take(self._own).any(axis=0)

        self._position, self._odometer = walkers.position, pieces.odometer.take(piece)
        self._key = keys_of(walkers.body.take(owner), piece, self._triangle)
        self._measure(np.arange(len(owner)) if known is None else self._unknown(known))
        # Two characters that move at once share the room between them, and keep that plane.
        self._shared = among(self._body[:-1], walkers.body)
        self._gap[:-1] -= np.where(self._shared, (self._gap[:-1] - self._skin) / 2, 0)
        self._planes, self._slack = self._sort_out()

    def touching(self) -> Planes:
        """What each character touches where it now is."""
        position = self._walkers.position
        if position is not self._position and (shift := position - self._position).any():
            self._position, shift = position, gather(shift, self._owner)
            self._gap[:-1] += dot(self._normal[:, :-1], shift)
            near = (self._gap[:-1] < self._margin) & shift.any(axis=0)
            self._measure(rows_where(near > self._shared))
            self._planes, self._slack = self._sort_out()
        return self._planes

    def free_share(self, motion: Array) -> Array:
        """(n,): the share of each motion, (3, n), that is surely free. Call `touching` first."""
        closing = -dot(self._normal[:, :-1], gather(motion, self._owner))
        share = np.where(closing > ROUNDING * self._skin, self._slack / (np.abs(closing) + TINY), 1)
        return np.minimum(np.append(share, 1).take(self._own).min(axis=0), 1)

    def look_down(self, who: Array, origin: Array) -> tuple[Array, Array]:
        """Rays from `origin`, (3, Q), for the characters `who`: the depths, and the normals met."""
        own = gather(self._own, who)
        place, ray = (own < len(self._owner)).nonzero()
        rows = own[place, ray]
        axes = gather(self._axes, rows)
        start = unrotate(axes, gather(origin, ray) - gather(self._origin, rows))
        down = unrotate(axes, -gather(self._walkers.up, who.take(ray)))
        shape, triangle = self._shape.take(rows), self._triangle.take(rows)
        distance, normal = rays.cast(self._geometry, shape, triangle, start, down)
        depths, normals = np.full(own.shape, np.inf), np.zeros((3, *own.shape))
        depths[place, ray], normals[:, place, ray] = distance, rotate(axes, np.nan_to_num(normal))
        first, each = depths.argmin(axis=0), np.arange(len(who))
        return depths[first, each], normals[:, first, each]

    def sightings(self) -> Sightings:
        columns = self._gap[:-1], self._normal[:, :-1], self._point[:, :-1]
        return Sightings(self._key, self._stamp(), *columns).take(rows_where(~self._shared))

    def _stamp(self) -> Array:
        return np.concatenate([gather(self._position, self._owner), self._odometer[None]])

    def _unknown(self, known: Sightings) -> Array:
        """Take over what still holds. Returns the rows of the other obstacles."""
        rows, old = known.recall(self._key, self._stamp())
        self._gap[rows], self._normal[:, rows], self._point[:, rows] = (
            old.gap,
            old.normal,
            old.point,
        )
        return rows_where(self._gap[:-1] == np.inf)

    def _measure(self, rows: Array) -> None:
        """Find the gaps, normals and points of these obstacles anew."""
        if not len(rows):
            return
        owner = self._owner.take(rows)
        axes, origin = gather(self._axes, rows), gather(self._origin, rows)
        couples = Couples(
            a=self._shape.take(rows),
            b=self._own_shape.take(rows),
            triangle=self._triangle.take(rows),
            axes=gather(self._own_axes, rows),
            position=unrotate(axes, gather(self._position, owner) - origin),
            margin=self._margin.take(rows),
            size=COARSENESS * self._walkers.radius.take(owner),
            guess=np.zeros((3, len(rows))),
        )
        closest, rounding = closest_cores(self._geometry, couples), self._rounding.take(rows)
        if len(cut := rows_where((closest.gap <= 0) & self._is_triangle.take(rows))):
            closest.put(cut, self._out_of_triangles(couples.take(cut), closest.take(cut)))
        self._gap[rows] = closest.gap - rounding - self._geometry.shapes.rounding.take(couples.b)
        put(self._normal, rows, rotate(axes, closest.normal))
        put(self._point, rows, origin + rotate(axes, closest.on_a + closest.normal * rounding))

    def _out_of_triangles(self, couples: Couples, closest: Closest) -> Closest:
        """A core that is stuck through a triangle leaves by its face, if its centre is over it.

        The shortest way out of one small triangle is sideways, which is into the next.
        """
        corners = self._geometry.triangle_corners(couples.triangle)
        face = triangle_normal(corners)
        edges, spokes = corners.take(NEXT, axis=1) - corners, couples.position[:, None] - corners
        over = (dot(cross(edges, spokes), face[:, None]) >= 0).all(axis=0)
        face = toward_b(self._geometry, couples, corners, face)
        inward = -unrotate(couples.axes, face)[:, None]
        gap = dot(face, spokes[:, 0]) - reach_along(cores_of(self._geometry, couples.b), inward)[0]
        closest.gap = np.where(over, gap, closest.gap)
        closest.normal = np.where(over, face, closest.normal)
        return closest

    def _sort_out(self) -> tuple[Planes, Array]:
        """The planes that are touched, and by how much each obstacle's gap may shrink, (M,) m.

        An obstacle that lies wholly behind a nearer one's plane does not count. Such are the other
        triangles of a floor, whose edges would trip a character at every seam.
        """
        gap, count = self._gap[:-1], len(self._owner)
        slack = np.maximum(gap - self._skin, 0)
        waiting = np.append(np.where(gap < TOUCHING * self._skin, gap, np.inf), np.inf)
        chosen: list[Array] = []
        while len(chosen) < MOST_PLANES and waiting.min() < np.inf:
            gaps = waiting.take(self._own)
            nearest = self._own[gaps.argmin(axis=0), np.arange(gaps.shape[1])]
            chosen.append(np.where(gaps.min(axis=0) < np.inf, nearest, count))
            hidden = self._behind(chosen[-1].take(self._owner))
            slack[hidden] = waiting[:-1][hidden] = np.inf
        rows = np.array(chosen) if chosen else np.full_like(self._own[:1], count)
        touched = rows[rows < count]
        slack[touched] = np.maximum(gap - LEAST_GAP * self._skin, 0).take(touched)
        columns = self._normal, self._point, self._gap, self._body
        return Planes(*[gather(column, rows) for column in columns]), slack

    def _behind(self, other: Array) -> Array:
        """(M,): whether each obstacle lies wholly behind the plane of the obstacle `other`."""
        normal = gather(self._normal, other)
        front = reach_along(self._cores, unrotate(self._axes, normal)[:, None])[0]
        front += dot(normal, self._origin) + self._rounding
        behind = (front <= gather(front, other) + FLUSH * self._skin) & (other < len(other))
        # What has run into a character has no plane between them, and hides no wall that it passes.
        return behind & ((self._gap.take(other) > 0) | (self._body.take(other) == self._body[:-1]))


def _obstacles(
    simulation: Simulation, walkers: Walkers, own: Array, reach: Array, riding: bool
) -> tuple[Array, Array, Array]:
    """The character, piece and triangle of each, in an order that no search tree has a say in."""
    geometry, bodies, pieces = simulation.geometry, simulation.bodies, simulation.pieces
    half = np.abs(walkers.up) * walkers.half_height + reach
    half += np.sqrt(np.maximum(1 - walkers.up * walkers.up, 0)) * walkers.radius
    boxes = np.concatenate([walkers.position - half, -walkers.position - half])
    owner, piece = simulation.broad.solids_near(bodies, pieces, own, boxes)
    if riding:
        body = pieces.body.take(piece)
        seen = (body != walkers.platform.take(owner)) > among(body, walkers.body)
        owner, piece = owner[seen], piece[seen]
    ends, boxes = np.array([piece, owner]), gather(boxes, owner)
    (piece, owner), triangle = with_triangles(geometry, pieces, ends, boxes)
    order = np.lexsort((triangle, piece, owner))
    return owner.take(order), piece.take(order), triangle.take(order)
