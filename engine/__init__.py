"""A batched rigid body engine that needs only NumPy."""

from .definitions import Body, Collider, Material, WorldSettings
from .shapes import Box, Capsule, Cone, Cylinder, Hull, Shape, Sphere, TriangleMesh

__all__ = [
    "Body",
    "Box",
    "Capsule",
    "Collider",
    "Cone",
    "Cylinder",
    "Hull",
    "Material",
    "Shape",
    "Sphere",
    "TriangleMesh",
    "WorldSettings",
]
