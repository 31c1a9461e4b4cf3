"""Which pieces each particle may meet in a tick."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...collision.tree import Test, boxes_between, overlapping
from ...maths import gather, length, rows_where, runs, unrotate
from ...table import Table
from ...values import Array
from .motion import drift, step_of, stride_of
from .surface import Surface

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation

# So many particles that follow one another ask the world's tree as one. They lie close as a rule.
CLUSTER = 32

# A particle looks for what lies within so many radii of its path, and this share of the path more.
ROOM = 1.5
SWERVE = 0.5


@dataclass
class Flight(Table):
    """P particles, and where they are bound in this tick."""

    origin: Array  # (3, P) m
    travel: Array  # (3, P) m
    reach: Array  # (P,) m: how far the edges and faces at each extend, in search of ridges


@dataclass
class Neighbours(Table):
    """M pairs of a particle and a piece, in that order. Vectors are in the piece's frame."""

    particle: Array  # (M,)
    piece: Array  # (M,)
    shape: Array  # (M,)
    point: Array  # (3, M) m: where the particle starts
    way: Array  # (3, M) m: its path, as the piece sees it
    room: Array  # (M,) m: what lies farther from that path is of no concern to it

    def keys(self) -> Array:
        """(M,), in order: a number for each pair that is the same in every table."""
        return np.asarray(self.particle << 32 | self.piece)

    def sweep(self, low: Array | float = 0.0, high: Array | float = 0.0) -> Test:
        """Which boxes in its piece's trees each may meet, if it extends from `low` to `high`."""
        middle, half = self.point + self.way / 2, np.abs(self.way) / 2 + self.room
        return overlapping(boxes_between(middle - half + low, middle + half + high))

    def with_triangles(self, simulation: Simulation) -> tuple[Array, Array]:
        """The row of each pair and a triangle, once for every one of a mesh that it may meet."""
        geometry = simulation.geometry
        is_mesh = simulation.pieces.are_meshes(geometry, self.piece)
        solid, mesh = rows_where(~is_mesh), rows_where(is_mesh)
        if not len(mesh):
            return solid, np.zeros_like(solid)
        meshes = self.take(mesh)
        query, triangle = geometry.tree.search(meshes.sweep(), geometry.shapes.root[meshes.shape])
        keys = np.sort(np.concatenate([solid << 32, mesh.take(query) << 32 | triangle]))
        return keys >> 32, keys & 0xFFFFFFFF  # in an order that no tree has a say in


def room_for(radius: Array, way: Array) -> Array:
    """(M,) m: how far from its `way`, (3, M), a particle may touch something."""
    return ROOM * radius + SWERVE * length(way)


def neighbours_of(
    simulation: Simulation, queries: Queries, surface: Surface, flight: Flight, who: Array
) -> Neighbours:
    """Those of the particles `who`, whose `flight` this is."""
    bodies, pieces, shapes = simulation.bodies, simulation.pieces, simulation.geometry.shapes
    radius = surface.radius.take(who)
    own, piece = _by_clusters(simulation, queries, flight, radius)
    particle, body = who.take(own), pieces.body.take(piece)
    origin, axes = gather(flight.origin, own), gather(pieces.axes, piece)
    point = unrotate(axes, origin - gather(pieces.position, piece))
    way = gather(flight.travel, own)
    if bodies.awake.take(body).any():
        way -= drift(simulation, piece, origin, step_of(simulation, body))
    way = unrotate(axes, way)
    room, shape = room_for(radius.take(own), way), pieces.shape.take(piece)

    beyond = np.abs(point + way / 2) - np.abs(way) / 2 - gather(shapes.half, shape)
    near = length(np.maximum(beyond, 0)) < room + flight.reach.take(own) + shapes.rounding[shape]
    near &= (surface.group.take(particle) & bodies.mask.take(body)) != 0
    near &= (surface.mask.take(particle) & bodies.group.take(body)) != 0
    rows = rows_where(near)
    rows = rows.take((particle.take(rows) << 32 | piece.take(rows)).argsort(kind="stable"))
    return Neighbours(particle, piece, shape, point, way, room).take(rows)


def _by_clusters(
    simulation: Simulation, queries: Queries, flight: Flight, radius: Array
) -> tuple[Array, Array]:
    """Each (i, piece) where a solid piece comes near the cluster that particle i is in."""
    bodies, pieces, first = simulation.bodies, simulation.pieces, np.arange(0, len(radius), CLUSTER)
    half = np.abs(flight.travel) / 2 + (room_for(radius, flight.travel) + flight.reach)
    middle = flight.origin + flight.travel / 2
    boxes = np.minimum.reduceat(np.concatenate([middle - half, -middle - half]), first, axis=1)
    awake = simulation.awake
    farthest = (1 + SWERVE) * stride_of(simulation, awake).max() if len(awake) else 0.0
    cluster, piece, bounds = queries.pieces_in(boxes - farthest)
    body = pieces.body.take(piece)
    wanted = bodies.in_play.take(body) > bodies.trigger.take(body)
    if farthest:  # one bullet widens the search, but not what is kept of it
        own = gather(boxes, cluster) - (1 + SWERVE) * stride_of(simulation, body)
        wanted &= (bounds <= -np.concatenate([own[3:], own[:3]])).all(axis=0)
    first, piece = first.take(cluster[wanted]), piece[wanted]
    count = np.minimum(len(radius) - first, CLUSTER)
    return runs(first, count), piece.repeat(count)
