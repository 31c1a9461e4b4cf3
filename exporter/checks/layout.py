"""A level's bodies as the engine holds them at the start, for questions in batches."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...engine import Character, Collider, Sphere, World
from ...engine.collision.broad import filters_agree, pair_keys
from ...engine.collision.closest import cores_of
from ...engine.collision.pieces import pieces_of
from ...engine.collision.search import reach_along
from ...engine.controllers.base import up_of
from ...engine.maths import (
    dot,
    frame_around,
    gather,
    groups_of,
    length,
    rotate,
    starts_of,
    unrotate,
)
from ...engine.queries import Filter, Hits, Paths, Queries
from ...engine.values import IDENTITY, Array
from ..scene import Scene

_FIXED = Filter(1, triggers=False)


class Layout:
    """A body's row is its place in the Scene. Casts see what is solid and not dynamic."""

    def __init__(self, scene: Scene) -> None:
        world = World(**vars(scene.settings))
        for entry in scene.bodies:
            world.add(entry.body)
        simulation = world._current()
        self.geometry, self.pieces = simulation.geometry, simulation.pieces
        self.bodies = bodies = simulation.bodies
        self.queries = Queries(simulation)
        self.up = up_of(scene.settings)
        self.names = [entry.name for entry in scene.bodies]
        self.rows = {name: row for row, name in enumerate(self.names)}

        # (N,) bool: what other bodies stop, and push aside.
        self.loose: Array = bodies.dynamic & ~bodies.trigger
        for controller in scene.controllers:
            if isinstance(controller, Character):
                self.loose[self.rows[str(controller.body)]] = True
        bodies.ray_mask[:] = ~self.loose
        self.loose &= bodies.piece_count > 0

        named = (end for joint in scene.joints for end in (joint.body, joint.base))
        ends = [self.rows[end] if isinstance(end, str) else -1 for end in named]
        links = np.array(ends, np.int64).reshape(-1, 2).T
        passing = np.array([not joint.collide for joint in scene.joints], bool)
        self.jointed: Array = np.isin(np.arange(len(bodies)), links)
        # (2, J): the joints between two loose bodies.
        self.links: Array = links[:, np.append(self.loose, False).take(links).all(axis=0)]
        self._joined, self._passing = pair_keys(links), pair_keys(links[:, passing])

        # (N,) m: the radius of a ball about each body's centre of mass that holds it.
        self.sizes: Array = np.zeros(len(bodies))
        radii = length(self.pieces.local_position) + self.pieces.size
        np.maximum.at(self.sizes, self.pieces.body, radii)

    def ups(self, count: int) -> Array:
        return np.repeat(self.up[:, None], count, axis=1)

    def are_joined(self, ends: Array) -> Array:
        return np.isin(pair_keys(ends), self._joined)

    def collide(self, ends: Array) -> Array:
        """(M,): whether the two bodies of each column, (2, M), stop each other."""
        solid = (ends[0] != ends[1]) & ~self.bodies.trigger.take(ends).any(axis=0)
        return solid & filters_agree(self.bodies, ends) & ~np.isin(pair_keys(ends), self._passing)

    def cast(self, start: Array, heading: Array, radius: float = 0.0) -> Hits:
        """Rays, or balls of `radius`, from each `start`, (3, Q), along one heading or its own."""
        count = start.shape[1]
        paths = Paths(start, heading.reshape(3, -1) + 0 * start, np.full(count, np.inf))
        if not radius:
            return self.queries.cast_rays(paths, _FIXED)
        return self.queries.cast_shapes((Collider(Sphere(radius)),), paths, _level(count), _FIXED)

    def is_taken(self, places: Array, radius: float) -> Array:
        """(Q,): whether a ball at each of the `places`, (3, Q), would reach into something."""
        count, ball = places.shape[1], (Collider(Sphere(radius)),)
        taken, _ = self.queries.overlap_shapes(ball, places, _level(count), _FIXED)
        return np.isin(np.arange(count), taken)

    def reach(self, rows: Array, directions: Array) -> Array:
        """(n,) m: how far from the world's origin each body reaches along its direction, (3, n).

        A triangle mesh counts as its bounding box. Each body must have a collider.
        """
        own, counts = pieces_of(self.bodies, rows), self.bodies.piece_count.take(rows)
        pieces, shapes = self.pieces.take(own), self.geometry.shapes
        along = np.repeat(directions, counts, axis=1)
        local = unrotate(pieces.axes, along)
        reach = dot(np.abs(local), gather(shapes.half, pieces.shape))
        convex = ~self.pieces.are_meshes(self.geometry, own)
        # Cores are padded to the largest of a batch, so those of like size go together.
        batch = np.log2(shapes.vertex_count.take(pieces.shape)).astype(np.int64)
        for _, group in groups_of(batch[convex]) if convex.any() else ():
            part = np.flatnonzero(convex).take(group)
            cores = cores_of(self.geometry, pieces.shape.take(part))
            reach[part] = reach_along(cores, gather(local, part)[:, None])[0]
        reach += dot(along, pieces.position) + shapes.rounding.take(pieces.shape)
        return np.maximum.reduceat(reach, starts_of(counts)) if len(rows) else reach

    def width(self, rows: Array, directions: Array) -> Array:
        """(n,) m: from side to side along each direction."""
        return self.reach(rows, directions) + self.reach(rows, -directions)

    def breadth(self, rows: Array) -> Array:
        """(n,) m: the lesser of each body's two level widths."""
        distinct, place = np.unique(rows, return_inverse=True)
        x, y, _ = frame_around(self.ups(len(distinct))).transpose(1, 0, 2)
        return np.minimum(self.width(distinct, x), self.width(distinct, y)).take(place)

    def hearts(self, rows: Array) -> Array:
        """(3, n) m: a point deep in each body's thickest piece. A ring's centre is not in it."""
        pieces = self.pieces.take(self._thickest.take(rows))
        core = gather(self.geometry.shapes.core, pieces.shape)
        return pieces.position + rotate(pieces.axes, core)

    def soles(self, rows: Array) -> Array:
        """(3, n) m: under each one's heart, and level with its lowest point."""
        hearts, ups = self.hearts(rows), self.ups(len(rows))
        return hearts - ups * (self.reach(rows, -ups) + self.up @ hearts)

    def triangles_of(self, shapes: Array) -> tuple[Array, Array]:
        """The first triangle of each of these meshes, and how many it has."""
        first = self.geometry.shapes.first_vertex.take(shapes)
        # The triangles lie in the order of their meshes, as the vertices do.
        start, end = self.geometry.triangles.corners[0].searchsorted(
            [first, first + self.geometry.shapes.vertex_count.take(shapes)]
        )
        return start, end - start

    @cached_property
    def _thickest(self) -> Array:
        """(N,): a piece of each body that has any."""
        thickness = self.geometry.shapes.thickness.take(self.pieces.shape)
        order = np.lexsort((-thickness, self.pieces.body))
        return order.take(self.bodies.first_piece, mode="clip") if len(order) else order


def _level(count: int) -> Array:
    return np.repeat(np.array(IDENTITY)[:, None], count, axis=1)
