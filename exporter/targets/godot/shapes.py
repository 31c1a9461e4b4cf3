"""Colliders as CollisionShape3D nodes."""

from __future__ import annotations

from collections.abc import Iterable

from ....engine import Box, Capsule, Collider, Cylinder, Hull, Sphere, TriangleMesh
from ....engine.shapes import Shape
from .. import axes
from . import naming
from .text import Code, Fields, SceneText, numbers, real, transform, vector3


class Shapes:
    """Spells each distinct shape once, as a large mesh may have many instances."""

    def __init__(self, text: SceneText) -> None:
        self._text = text
        self._known: dict[Shape, Code] = {}

    def add(self, parent: str, colliders: Iterable[Collider]) -> None:
        for index, collider in enumerate(colliders):
            if collider.shape not in self._known:
                self._known[collider.shape] = self._text.resource(*_resource(collider.shape))
            fields: Fields = {}
            if (collider.position, collider.rotation) != axes.AT_REST:
                pose = axes.vector(collider.position), axes.rotation(collider.rotation)
                fields["transform"] = transform(*pose)
            fields["shape"] = self._known[collider.shape]
            self._text.add(naming.SHAPE, naming.numbered(naming.SHAPE, index), parent, fields)


def _resource(shape: Shape) -> tuple[str, Fields]:
    match shape:
        case Box(size):
            return "BoxShape3D", {"size": vector3(axes.per_axis(size))}
        case Sphere(radius):
            return "SphereShape3D", {"radius": real(radius)}
        case Capsule(radius, height):  # Godot's height takes in the caps
            return "CapsuleShape3D", {"radius": real(radius), "height": real(height + 2 * radius)}
        case Cylinder(radius, height):
            return "CylinderShape3D", {"radius": real(radius), "height": real(height)}
        case Hull():
            points = numbers("PackedVector3Array", axes.rows(shape.points))
            return "ConvexPolygonShape3D", {"points": points}
        case TriangleMesh():
            clockwise = axes.rows(shape.points)[shape.triangles[:, ::-1]]
            faces = numbers("PackedVector3Array", clockwise)
            return "ConcavePolygonShape3D", {"data": faces, "backface_collision": True}
    raise TypeError(f"a {type(shape).__name__} should have been converted for Godot")
