"""Questions about the world as it stands, in batches. Asking never changes how it goes on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .collision import rays
from .collision.advancement import first_touch, passes_by
from .collision.broad import filters_agree, in_order, with_triangles
from .collision.closest import closest_cores, cores_of
from .collision.geometry import Geometry
from .collision.manifolds import Couples
from .collision.pieces import pieces_of
from .collision.routines import manifolds_of
from .collision.search import Search
from .collision.tree import BoxIndex, Test, overlapping, pierced
from .definitions import Collider
from .maths import gather, rotate, rows_where, unrotate
from .probes import Probes, Workbench
from .simulation import Simulation
from .table import Table
from .values import Array

CAST_TOLERANCE = 1e-6  # how well a shape cast knows a gap, as a share of the smaller shape's size


class Filter(NamedTuple):
    mask: int  # a body is seen if its `ray_mask` shares a bit with this
    triggers: bool


@dataclass
class Hits:
    """The nearest hit of each of Q casts."""

    body: Array  # (Q,), or -1
    distance: Array  # (Q,) m, or infinity
    point: Array  # (3, Q) m, or NaN
    normal: Array  # (3, Q), or NaN


@dataclass
class Paths(Table):
    """Straight paths of points, or of the centres of boxes."""

    start: Array  # (3, Q) m
    heading: Array  # (3, Q), of unit length
    reach: Array  # (Q,) m

    def test(self, half: Array | None) -> Test:
        """Which of a tree's boxes they meet, given the moving boxes' half extents, (3, Q)."""
        slabs = pierced(self.start, self.heading, self.reach)
        if half is None:
            return slabs
        room = np.concatenate([half, half])
        return lambda bounds, query: slabs(bounds - gather(room, query)[:, None], query)


@dataclass
class Candidates:
    """M pieces, or triangles of pieces, that a path may meet."""

    path: Array  # (M,)
    piece: Array  # (M,)
    triangle: Array  # (M,)
    local: Paths  # in the piece's frame


class Queries:
    """Keeps its own index of tight boxes, and brings it up to date only when it is asked."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._index, self._workbench = BoxIndex(), Workbench()

    def cast_rays(self, paths: Paths, seen: Filter) -> Hits:
        geometry, pieces = self._simulation.geometry, self._simulation.pieces
        near = self._along(paths, seen, geometry, None)
        start, heading = near.local.start, near.local.heading
        distance, normal = rays.cast(
            geometry, pieces.shape.take(near.piece), near.triangle, start, heading
        )
        point = start + heading * np.where(distance < np.inf, distance, 0)
        return self._nearest(len(paths), near.path, near, distance, point, normal)

    def cast_shapes(
        self, colliders: Sequence[Collider], paths: Paths, rotation: Array, seen: Filter
    ) -> Hits:
        geometry, query, near, couples = self._couples(colliders, paths, rotation, seen)
        if not len(couples):
            return self._nearest(
                len(paths), query, near, couples.size, couples.guess, couples.guess
            )
        rounding_a, rounding_b = (geometry.shapes.rounding.take(s) for s in (couples.a, couples.b))
        search = Search(
            vertices_a=cores_of(geometry, couples.a, couples.triangle),
            vertices_b=cores_of(geometry, couples.b),
            axes=couples.axes,
            position=couples.position,
            margin=np.full(len(couples), np.inf),
            tolerance=CAST_TOLERANCE * couples.size,
        )
        guess, local = closest_cores(geometry, couples).normal, near.local
        touch = first_touch(search, guess, local.heading, rounding_a + rounding_b, local.reach)
        touch.distance[passes_by(search, local.heading, rounding_a + rounding_b)] = np.inf
        point = touch.on_a + touch.normal * rounding_a
        return self._nearest(len(paths), query, near, touch.distance, point, touch.normal)

    def overlap_shapes(
        self, colliders: Sequence[Collider], position: Array, rotation: Array, seen: Filter
    ) -> tuple[Array, Array]:
        """Each (query, body) that overlap, in order."""
        paths = Paths(position, np.ones_like(position), np.zeros(position.shape[1]))
        geometry, query, near, couples = self._couples(colliders, paths, rotation, seen)
        if not len(couples):
            return query, query
        rounding = geometry.shapes.rounding.take(couples.a) + geometry.shapes.rounding.take(
            couples.b
        )
        inside = closest_cores(geometry, couples).gap < rounding
        keys = np.unique(((query << 32) | self._simulation.pieces.body.take(near.piece))[inside])
        return keys >> 32, keys & 0xFFFFFFFF

    def overlaps(self, body: int) -> Array:
        """The other bodies that this one overlaps, where their groups and masks let them meet."""
        simulation, index = self._simulation, self._current_index()
        geometry, pieces, bodies = simulation.geometry, simulation.pieces, simulation.bodies
        own = pieces_of(bodies, np.array([body]))
        query, other = index.search(overlapping(gather(index.boxes, own)), len(own))
        ends = in_order(geometry, pieces, np.array([own.take(query), other]))
        owners = pieces.body.take(ends)
        wanted = (owners[0] != owners[1]) & filters_agree(bodies, owners)
        ends = ends[:, wanted & ~pieces.are_meshes(geometry, ends[1])]
        ends, triangle = with_triangles(geometry, pieces, ends, gather(index.boxes, ends[1]))

        couples = _untested(
            geometry, pieces.shape.take(ends), triangle, *pieces.relative_poses(ends)
        )
        owners = pieces.body.take(ends[:, manifolds_of(geometry, couples).gap < 0])
        return np.unique(owners[owners != body])

    def pieces_in(self, boxes: Array) -> tuple[Array, Array, Array]:
        """Each (i, piece) where the piece's box meets `boxes[:, i]`, and that box. In no order."""
        index = self._current_index()
        query, piece = index.search(overlapping(boxes), boxes.shape[1])
        return query, piece, gather(index.boxes, piece)

    def _couples(
        self, colliders: Sequence[Collider], paths: Paths, rotation: Array, seen: Filter
    ) -> tuple[Geometry, Array, Candidates, Couples]:
        """What `colliders` may meet on the paths, with each candidate's query and couple."""
        pieces = self._simulation.pieces
        geometry, shapes = self._workbench.widened(self._simulation.geometry, colliders)
        probes = Probes.place(geometry, shapes, colliders, (paths.start, rotation))
        own = Paths(
            probes.position, gather(paths.heading, probes.query), paths.reach.take(probes.query)
        )
        near = self._along(own, seen, geometry, probes)
        probes = probes.take(near.path)
        axes = unrotate(gather(pieces.axes, near.piece), probes.axes)
        ends = np.array([pieces.shape.take(near.piece), probes.shape])
        return (
            geometry,
            probes.query,
            near,
            _untested(geometry, ends, near.triangle, axes, near.local.start),
        )

    def _along(
        self, paths: Paths, seen: Filter, geometry: Geometry, probes: Probes | None
    ) -> Candidates:
        """What lies along the paths of points, or of `probes`."""
        pieces, bodies = self._simulation.pieces, self._simulation.bodies
        half = None if probes is None else probes.half_extents(geometry, probes.axes)
        path, piece = self._current_index().search(paths.test(half), len(paths))
        body = pieces.body.take(piece)
        wanted = (bodies.ray_mask.take(body) & seen.mask != 0) & (
            seen.triggers | ~bodies.trigger.take(body)
        )
        path, piece = path[wanted], piece[wanted]
        axes, local = gather(pieces.axes, piece), paths.take(path)
        local.start = unrotate(axes, local.start - gather(pieces.position, piece))
        local.heading = unrotate(axes, local.heading)

        is_mesh = pieces.are_meshes(geometry, piece)
        solid, mesh = rows_where(~is_mesh), rows_where(is_mesh)
        if probes is not None:
            probes = probes.take(path.take(mesh))
            half = probes.half_extents(geometry, unrotate(gather(axes, mesh), probes.axes))
        roots = geometry.shapes.root.take(pieces.shape.take(piece.take(mesh)))
        found, triangle = geometry.tree.search(local.take(mesh).test(half), roots)
        rows = np.concatenate([solid, mesh.take(found)])
        triangle = np.concatenate([np.zeros_like(solid), triangle])
        return Candidates(path.take(rows), piece.take(rows), triangle, local.take(rows))

    def _nearest(
        self,
        count: int,
        query: Array,
        near: Candidates,
        distance: Array,
        point: Array,
        normal: Array,
    ) -> Hits:
        """The first hit of each query. Points and normals are given in the pieces' frames."""
        pieces = self._simulation.pieces
        order = np.lexsort((near.path, near.triangle, near.piece, distance, query))
        order = order[((distance <= near.local.reach) & (distance < np.inf)).take(order)]
        struck, first = np.unique(query.take(order), return_index=True)
        best = order.take(first)
        piece = near.piece.take(best)
        axes = gather(pieces.axes, piece)
        hits = Hits(np.full(count, -1), np.full(count, np.inf), *np.full((2, 3, count), np.nan))
        hits.body[struck], hits.distance[struck] = pieces.body.take(piece), distance.take(best)
        hits.point[:, struck] = gather(pieces.position, piece) + rotate(axes, gather(point, best))
        hits.normal[:, struck] = rotate(axes, gather(normal, best))
        return hits

    def _current_index(self) -> BoxIndex:
        simulation, index = self._simulation, self._index
        moved, known = rows_where(simulation.moved), index.boxes.shape[1]
        if len(moved):
            boxes = simulation.pieces.boxes(simulation.geometry, moved)
            old = int(moved.searchsorted(known))
            if old < len(moved):
                index.extend(boxes[:, old:], simulation.active)
            index.update(moved[:old], boxes[:, :old], simulation.active)
            simulation.moved[moved] = False
        return index


def _untested(
    geometry: Geometry, shapes: Array, triangle: Array, axes: Array, position: Array
) -> Couples:
    """Couples of the `shapes`, (2, M), of which only overlap is of interest."""
    size = geometry.shapes.size.take(shapes).min(axis=0)
    return Couples(shapes[0], shapes[1], triangle, axes, position, 0 * size, size, 0 * position)
