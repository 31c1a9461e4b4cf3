"""Questions about the world as it stands. Asking never changes how it goes on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .collision import rays
from .collision.broad import filters_agree, in_order, with_triangles
from .collision.geometry import Kind
from .collision.manifolds import Couples
from .collision.narrow import manifolds_of
from .collision.pieces import pieces_of
from .collision.tree import BoxIndex, overlapping, pierced
from .maths import rotate, rows_where, unrotate
from .simulation import Simulation
from .values import Array


@dataclass
class RayHits:
    """The nearest hit of each of Q rays."""

    body: Array  # (Q,), or -1
    distance: Array  # (Q,) m, or infinity
    normal: Array  # (3, Q)


class Queries:
    """Keeps its own index of tight boxes, and brings it up to date only when it is asked."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._index = BoxIndex()

    def cast_rays(
        self, origin: Array, direction: Array, reach: Array, mask: int, triggers: bool
    ) -> RayHits:
        """Origins and unit directions are (3, Q), and `reach` is (Q,)."""
        simulation = self._simulation
        geometry, pieces, bodies = simulation.geometry, simulation.pieces, simulation.bodies
        ray, piece = self._current_index().search(pierced(origin, direction, reach), len(reach))
        body = pieces.body.take(piece)
        seen = (bodies.ray_mask.take(body) & mask != 0) & (triggers | ~bodies.trigger.take(body))
        ray, piece = ray[seen], piece[seen]
        axes, shape = pieces.axes.take(piece, axis=2), pieces.shape.take(piece)
        start = unrotate(axes, origin.take(ray, axis=1) - pieces.position.take(piece, axis=1))
        heading = unrotate(axes, direction.take(ray, axis=1))

        is_mesh = geometry.shapes.kind.take(shape) == Kind.MESH
        solid, mesh = rows_where(~is_mesh), rows_where(is_mesh)
        test = pierced(start[:, mesh], heading[:, mesh], reach.take(ray.take(mesh)))
        query, triangle = geometry.tree.search(test, geometry.shapes.root.take(shape.take(mesh)))
        rows = np.concatenate([solid, mesh.take(query)])
        triangle = np.concatenate([np.zeros_like(solid), triangle])
        ray, piece = ray.take(rows), piece.take(rows)
        distance, normal = rays.cast(
            geometry, shape.take(rows), triangle, start[:, rows], heading[:, rows]
        )

        order = np.lexsort((triangle, piece, distance, ray))
        order = order[((distance <= reach.take(ray)) & (distance < np.inf)).take(order)]
        struck, first = np.unique(ray.take(order), return_index=True)
        best, count = order.take(first), len(reach)
        hits = RayHits(np.full(count, -1), np.full(count, np.inf), np.zeros((3, count)))
        hits.body[struck] = pieces.body.take(piece.take(best))
        hits.distance[struck] = distance.take(best)
        hits.normal[:, struck] = rotate(pieces.axes[..., piece.take(best)], normal[:, best])
        return hits

    def overlaps(self, body: int) -> Array:
        """The other bodies that this one overlaps, where their groups and masks let them meet."""
        simulation, index = self._simulation, self._current_index()
        geometry, pieces, bodies = simulation.geometry, simulation.pieces, simulation.bodies
        own = pieces_of(bodies, np.array([body]))
        query, other = index.search(overlapping(index.boxes.take(own, axis=1)), len(own))
        ends = in_order(geometry, pieces, np.array([own.take(query), other]))
        owners = pieces.body.take(ends)
        wanted = (owners[0] != owners[1]) & filters_agree(bodies, owners)
        ends = ends[:, wanted & ~pieces.are_meshes(geometry, ends[1])]
        ends, triangle = with_triangles(geometry, pieces, ends, index.boxes.take(ends[1], axis=1))

        axes, position = pieces.relative_poses(ends)
        shape, count = pieces.shape.take(ends), len(triangle)
        size = geometry.shapes.size.take(shape).min(axis=0)
        couples = Couples(
            shape[0], shape[1], triangle, axes, position, np.zeros(count), size, 0 * position
        )
        owners = pieces.body.take(ends[:, manifolds_of(geometry, couples).gap < 0])
        return np.unique(owners[owners != body])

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
