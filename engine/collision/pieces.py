"""Pieces: the colliders of all bodies, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies
from ..definitions import Body, Collider
from ..maths import EYE, dot, gather, length, matrix_of, rotate, runs, unit, unrotate
from ..shapes import Hull, TriangleMesh
from ..table import Table, columns_of, put
from ..values import Array
from .forms import Kind
from .geometry import Geometry
from .meshes import triangles_of
from .tree import boxes_between


@dataclass
class Pieces(Table):
    """P placed shapes. Those of one body follow one another."""

    position: Array  # (3, P) m: of the shape's centre, in the world
    axes: Array  # (3, 3, P): its rotation, in the world
    odometer: Array  # (P,) m: no point of it has travelled farther than this in all
    body: Array  # (P,)
    shape: Array  # (P,) a row of `Geometry.shapes`
    local_position: Array  # (3, P) m: from the centre of mass, in the body's frame
    local_axes: Array  # (3, 3, P)
    size: Array  # (P,) m: the shape's
    spherical: Array  # (P,) bool: its axes stay the world's, so that spinning outdates no manifold
    material: Array  # (P,) its number in `Geometry.surfaces`
    has_regions: Array  # (P,) bool: each triangle adds its region to that number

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
        position += rotate(axes, shapes.center) - gather(bodies.local_center, owner)
        palettes = [tuple(c.region_materials) or (c.material,) for c in colliders]
        pieces = cls(
            position=np.zeros_like(position),
            axes=np.zeros_like(axes),
            odometer=np.zeros(len(shape)),
            body=owner,
            shape=shape,
            local_position=position,
            local_axes=axes,
            size=shapes.size,
            spherical=shapes.kind == Kind.SPHERE,
            material=geometry.surfaces.starts_of(palettes),
            has_regions=np.array([bool(c.region_materials) for c in colliders], bool),
        )
        pieces.follow(bodies, np.arange(len(pieces)))
        radius = length(position) + shapes.size
        bodies.measure(owner, first_piece, radius - shapes.rounding)
        return pieces

    def follow(self, bodies: Bodies, rows: Array) -> None:
        """Bring the pieces at `rows` to where their bodies are."""
        body = self.body.take(rows)
        axes = gather(bodies.axes, body)
        position = gather(bodies.center, body) + rotate(axes, gather(self.local_position, rows))
        axes = rotate(axes, gather(self.local_axes, rows))
        np.copyto(axes, EYE[:, :, None], where=self.spherical.take(rows))
        # Half of the squared change in the three axes is the squared chord of their turn.
        turn = (axes - gather(self.axes, rows)).reshape(9, -1)
        swing = np.sqrt(dot(turn, turn) / 2) * self.size.take(rows)
        self.odometer[rows] += length(position - gather(self.position, rows)) + swing
        put(self.position, rows, position)
        put(self.axes, rows, axes)

    def boxes(self, geometry: Geometry, rows: Array) -> Array:
        """(6, n): each piece's bounding box in the world, as a tree wants it."""
        shapes, shape = geometry.shapes, self.shape.take(rows)
        core = rotate(np.abs(gather(self.axes, rows)), gather(shapes.half, shape))
        half = np.minimum(core + shapes.rounding.take(shape), shapes.size.take(shape))
        position = gather(self.position, rows)
        return boxes_between(position - half, position + half)

    def relative_poses(self, ends: Array, axes_a: Array | None = None) -> tuple[Array, Array]:
        """For pairs of pieces A and B, (2, M): B's axes and position in A's frame."""
        a, b = ends
        axes = gather(self.axes, a) if axes_a is None else axes_a
        offset = gather(self.position, b) - gather(self.position, a)
        return unrotate(axes, gather(self.axes, b)), unrotate(axes, offset)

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
            found = triangles_of(mesh.points.T.astype(np.float64), mesh.triangles, mesh.regions)
            palette = collider.region_materials
            for points, region in zip(mesh.points[found.corners.T], found.region, strict=True):
                material = palette[region] if palette else collider.material
                result.append(
                    Collider(Hull(points), collider.position, collider.rotation, material)
                )
        else:
            result.append(collider)
    return result
