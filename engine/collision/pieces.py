"""Pieces: the colliders of all bodies, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..bodies import Bodies
from ..definitions import Body, Collider
from ..maths import length, matrix_of, rotate, runs, unit, unrotate
from ..shapes import Hull, TriangleMesh
from ..table import Table, columns_of, put
from ..values import Array
from .geometry import Geometry, Kind
from .meshes import triangles_of
from .tree import boxes_between


@dataclass
class Pieces(Table):
    """P placed shapes. Those of one body follow one another."""

    position: Array  # (3, P) m: of the shape's centre, in the world
    axes: Array  # (3, 3, P): its rotation, in the world
    body: Array  # (P,)
    shape: Array  # (P,) a row of `Geometry.shapes`
    local_position: Array  # (3, P) m: from the centre of mass, in the body's frame
    local_axes: Array  # (3, 3, P)
    friction: Array  # (P,)
    restitution: Array  # (P,)

    @classmethod
    def build(
        cls, definitions: Sequence[Body], bodies: Bodies, geometry: Geometry, first_piece: int
    ) -> Pieces:
        """The pieces of new bodies, which `body` counts from zero. Completes `bodies` too."""
        owned = [_colliders(body) for body in definitions]
        colliders = [collider for group in owned for collider in group]
        owner = np.repeat(np.arange(len(owned), dtype=np.int64), [len(group) for group in owned])
        shape = geometry.numbers_of([collider.shape for collider in colliders])
        shapes = geometry.shapes.take(shape)
        axes = matrix_of(unit(columns_of([collider.rotation for collider in colliders], 4)))
        position = columns_of([collider.position for collider in colliders], 3)
        position += rotate(axes, shapes.center) - bodies.local_center.take(owner, axis=1)
        pieces = cls(
            position=np.empty_like(position),
            axes=np.empty_like(axes),
            body=owner,
            shape=shape,
            local_position=position,
            local_axes=axes,
            friction=np.array([collider.material.friction for collider in colliders]),
            restitution=np.array([collider.material.restitution for collider in colliders]),
        )
        pieces.follow(bodies, np.arange(len(pieces)))
        radius = length(position) + shapes.size
        bodies.measure(owner, first_piece, radius - shapes.rounding, radius)
        return pieces

    def follow(self, bodies: Bodies, rows: Array) -> None:
        """Bring the pieces at `rows` to where their bodies are."""
        body = self.body.take(rows)
        axes = bodies.axes.take(body, axis=2)
        offset = rotate(axes, self.local_position.take(rows, axis=1))
        put(self.position, rows, bodies.center.take(body, axis=1) + offset)
        put(self.axes, rows, rotate(axes, self.local_axes.take(rows, axis=2)))

    def boxes(self, geometry: Geometry, rows: Array) -> Array:
        """(6, n): each piece's bounding box in the world, as a tree wants it."""
        shapes, shape = geometry.shapes, self.shape.take(rows)
        core = rotate(np.abs(self.axes.take(rows, axis=2)), shapes.half.take(shape, axis=1))
        half = np.minimum(core + shapes.rounding.take(shape), shapes.size.take(shape))
        position = self.position.take(rows, axis=1)
        return boxes_between(position - half, position + half)

    def relative_poses(self, ends: Array) -> tuple[Array, Array]:
        """For pairs of pieces A and B, (2, M): B's axes and position in A's frame."""
        a, b = ends
        axes = self.axes.take(a, axis=2)
        offset = self.position.take(b, axis=1) - self.position.take(a, axis=1)
        return unrotate(axes, self.axes.take(b, axis=2)), unrotate(axes, offset)

    def are_meshes(self, geometry: Geometry, rows: Array) -> Array:
        return geometry.shapes.kind.take(self.shape.take(rows)) == Kind.MESH


def pieces_of(bodies: Bodies, rows: Array) -> Array:
    return runs(bodies.first_piece.take(rows), bodies.piece_count.take(rows))


def _colliders(body: Body) -> Sequence[Collider]:
    """A dynamic mesh becomes one flat hull a triangle, so that it can meet other meshes."""
    if body.motion != "dynamic":
        return body.colliders
    result = []
    for collider in body.colliders:
        if isinstance(mesh := collider.shape, TriangleMesh):
            corners = triangles_of(mesh.points.T.astype(np.float64), mesh.triangles).corners
            result += [replace(collider, shape=Hull(points)) for points in mesh.points[corners.T]]
        else:
            result.append(collider)
    return result
