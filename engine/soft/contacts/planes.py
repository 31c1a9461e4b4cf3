"""The planes that keep each particle out of the obstacles near it.

An *obstacle* is a convex piece, or one triangle of a mesh. It lies wholly behind its plane, so the
plane holds for a whole tick, however far the particle goes.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...collision.closest import cores_of
from ...collision.forms import Kind
from ...collision.points import gaps_to
from ...collision.search import reach_along
from ...maths import dot, gather, length, rotate, rows_where, unrotate
from ...table import Table, put
from ...values import Array
from .neighbours import Neighbours
from .surface import Surface
from .touches import Touches

if TYPE_CHECKING:
    from ...simulation import Simulation

# A corner of a room takes three planes. The guard watches any particle that has more than one.
MOST_PLANES = 3

# An obstacle that stands out from a plane by less than this share of the radius lies behind it.
FLUSH = 0.1

# How often a fast particle's plane is sought again, from where it would meet the last one.
ADVANCES = 2

# A particle slides round a curve if it goes the first share of its radius in a tick. Its plane is
# then a chord, which may cut the second share off its radius.
SLIDING = 0.1
CHORD = 0.5

# A pin that lies this deep in a body frees what is within so many times as far from that body.
# The corners of a cube are 1.7 times as far from its centre as its faces.
PIN_ROOM = 2.0


@dataclass
class Obstacles(Table):
    """M of them, each near a particle, in the order of the particles."""

    pair: Array  # (M,) a row of the `Neighbours`
    triangle: Array  # (M,)
    gap: Array  # (M,) m: from the plane to the particle's centre
    normal: Array  # (3, M), in the piece's frame


class Planes:
    def __init__(
        self, simulation: Simulation, surface: Surface, near: Neighbours, origin: Array, free: Array
    ) -> None:
        """`free`, (P,), marks the particles that are not pinned."""
        self._simulation, self._near, self._origin = simulation, near, origin
        self._radius = surface.radius.take(near.particle)
        self._body = simulation.pieces.body.take(near.piece)
        pair, triangle = near.with_triangles(simulation)
        place = near.shape.take(pair), triangle, gather(near.point, pair)
        found = Obstacles(pair, triangle, *gaps_to(simulation.geometry, *place))
        movable = free.take(near.particle)
        self.excused = self._held_in(found, movable)  # (M,): the pairs that pass through each other
        self.sunk = self.excused.copy()  # (M,): those, and where the particle is inside the piece
        self.sunk[pair[found.gap < 0]] = True

        nearest = found.gap + np.minimum(dot(found.normal, gather(near.way, pair)), 0)
        wanted = (nearest < near.room.take(pair)) & (movable > self.excused).take(pair)
        found = found.take(rows_where(wanted))
        self._measured = found.pair, found.gap.copy()
        if len(found):
            self._turn_ahead(found)
            self._advance(found)
        self._missed = found.pair[found.gap == np.inf]
        self._found = found.take(rows_where(found.gap < np.inf)) if len(self._missed) else found

    def sort_out(self, headroom: Array) -> tuple[list[Touches], list[Touches]]:
        """The planes of bodies that do not yield, in layers that have a particle once at most.

        Also returns the planes of dynamic bodies. Where one plane is not the whole story, sets the
        particle's `headroom`, (P,) m, to the way that is surely free.
        """
        found = self._found
        layers: list[Touches] = []
        particle = self._near.particle.take(found.pair)
        yielding = self._simulation.bodies.dynamic.take(self._body).take(found.pair)
        waiting = rows_where(~yielding)
        if len(waiting) > 1 and (particle[1:] == particle[:-1]).any():
            nearest_first = particle + found.gap / (1 + np.abs(found.gap)) / 2
            waiting = waiting.take(nearest_first.take(waiting).argsort(kind="stable"))
        while len(waiting) and len(layers) < MOST_PLANES:
            own = particle.take(waiting)
            is_first = np.concatenate([[True], own[1:] != own[:-1]])
            layers.append(self._touches(found.take(waiting[is_first])))
            if len(waiting := waiting[~is_first]):
                nearer = is_first.cumsum()[~is_first] - 1
                waiting = waiting[~self._hidden(found.take(waiting), layers[-1], nearer)]
        hemmed_in = [layer.corners[0] for layer in layers[1:2]]
        self._doubt(np.concatenate([self._near.particle.take(self._missed), *hemmed_in]), headroom)
        rows = rows_where(yielding)
        return layers, [self._touches(found.take(rows))] if len(rows) else []

    def _doubt(self, doubtful: Array, headroom: Array) -> None:
        if len(doubtful):
            pair, gap = self._measured
            own, still = self._near.particle.take(pair), ~self._simulation.bodies.awake[self._body]
            rows = rows_where(np.bincount(doubtful, minlength=len(headroom)).take(own))
            np.minimum.at(headroom, own.take(rows), (gap * still.take(pair)).take(rows))

    def _held_in(self, found: Obstacles, movable: Array) -> Array:
        """(M,): whether the particle is beside a pin that lies in the body, as in a weight."""
        excused, radius = np.zeros(len(movable), bool), self._radius.take(found.pair)
        sunken = rows_where((found.gap < radius) > movable.take(found.pair))
        if len(sunken):
            pins, depth = found.pair.take(sunken), (radius - found.gap).take(sunken)
            pin, pair = (self._body.take(pins)[:, None] == self._body).nonzero()
            ends = gather(self._origin, self._near.particle.take([pins.take(pin), pair]))
            excused[pair[length(ends[:, 0] - ends[:, 1]) < PIN_ROOM * depth.take(pin)]] = True
        return excused

    def _turn_ahead(self, found: Obstacles) -> None:
        """Give what slides round a curve the normal from half way along its path.

        That from its start would lean back against it all through the tick, and act as friction.
        """
        near, radius = self._near, self._radius.take(found.pair)
        way = gather(near.way, found.pair)
        sliding = (np.abs(found.gap - radius) < CHORD * radius) & (length(way) > SLIDING * radius)
        sliding &= self._simulation.geometry.shapes.kind[near.shape[found.pair]] > Kind.BOX
        if len(rows := rows_where(sliding)):
            pair, way, normal = found.pair.take(rows), gather(way, rows), gather(found.normal, rows)
            step = np.asarray(way - normal * dot(normal, way)) / 2
            place = (
                near.shape.take(pair),
                found.triangle.take(rows),
                gather(near.point, pair) + step,
            )
            gap, turned = gaps_to(self._simulation.geometry, *place)
            shallow = found.gap.take(rows) - gap + dot(turned, step) < CHORD * radius.take(rows)
            put(found.normal, rows[shallow], turned[:, shallow])

    def _advance(self, found: Obstacles) -> None:
        """Turn the planes to the place of impact, and give what is missed an infinite gap.

        The plane that faces a distant particle would also stop one that flies past. So the particle
        is advanced to it, and the obstacle measured again (see `collision/advancement.py`).
        """
        near, geometry = self._near, self._simulation.geometry
        way, radius = gather(near.way, found.pair), self._radius.take(found.pair)
        clearance, closing = found.gap - radius, -dot(found.normal, way)
        rows = rows_where((clearance > radius) & (closing > clearance))
        for _ in range(ADVANCES):
            if not len(rows):
                break
            pair, path = found.pair.take(rows), gather(way, rows)
            step = path * (clearance.take(rows) / closing.take(rows))
            place = gather(near.point, pair) + step
            gap, normal = gaps_to(geometry, near.shape[pair], found.triangle.take(rows), place)
            found.gap[rows] = gap - dot(normal, step)
            put(found.normal, rows, normal)
            closing[rows], clearance = -dot(normal, path), found.gap - radius
            found.gap[rows[closing.take(rows) < 0]] = np.inf
            rows = rows[(gap > 1.5 * radius.take(rows)) & (closing > clearance).take(rows)]
            rows = rows[closing.take(rows) > 0]

    def _touches(self, found: Obstacles) -> Touches:
        simulation = self._simulation
        particle, piece = self._near.particle.take(found.pair), self._near.piece.take(found.pair)
        normal = rotate(gather(simulation.pieces.axes, piece), found.normal)
        shares, regions = np.zeros_like(normal), simulation.geometry.triangles.region
        shares[0] = 1
        return Touches(
            corners=np.array([particle] * 3),
            shares=shares,
            normal=normal,
            clearance=found.gap - self._radius.take(found.pair),
            point=gather(self._origin, particle) - normal * found.gap,
            piece=piece,
            region=regions.take(found.triangle) if len(regions) else found.triangle,
        )

    def _hidden(self, found: Obstacles, layer: Touches, nearer: Array) -> Array:
        """(M,): whether each obstacle lies and stays behind the plane `nearer` of a layer.

        Such are the other triangles of a floor, whose edges would trip what slides over them.
        """
        geometry, pieces = self._simulation.geometry, self._simulation.pieces
        piece, shape = self._near.piece.take(found.pair), self._near.shape.take(found.pair)
        outward, foot = gather(layer.normal, nearer), gather(layer.point, nearer)
        normal = unrotate(gather(pieces.axes, piece), outward)
        front = reach_along(cores_of(geometry, shape, found.triangle), normal[:, None])[0]
        front += geometry.shapes.rounding.take(shape)
        front += dot(outward, gather(pieces.position, piece) - foot)
        ends = pieces.body.take([piece, layer.piece.take(nearer)])
        together = (ends[0] == ends[1]) | ~self._simulation.bodies.awake.take(ends).any(axis=0)
        return np.asarray(together & (front < FLUSH * self._radius.take(found.pair)))
