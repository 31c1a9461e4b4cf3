"""A batched rigid body engine that needs only NumPy."""

from .definitions import Body, Collider, Material, WorldSettings
from .handles import BodyHandle
from .keyframes import Keyframes
from .shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from .world import RayHit, World

__all__ = [
    "Body",
    "BodyHandle",
    "Box",
    "Capsule",
    "Collider",
    "Cone",
    "Cylinder",
    "Hull",
    "Keyframes",
    "Material",
    "MultiSphere",
    "RayHit",
    "Shape",
    "Sphere",
    "TriangleMesh",
    "World",
    "WorldSettings",
]
