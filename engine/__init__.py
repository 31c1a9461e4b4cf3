"""A batched rigid body engine that needs only NumPy."""

from .definitions import Body, Collider, Material, WorldSettings
from .events import Event
from .handles import BodyHandle
from .joints.definitions import (
    Ball,
    ConeTwist,
    Cylindrical,
    Distance,
    Fixed,
    Generic,
    Hinge,
    Joint,
    Path,
    Prismatic,
    Suspension,
    Wheel,
)
from .joints.handle import JointHandle
from .joints.parts import Freedom, Motor, Spring
from .keyframes import Keyframes
from .questions import RayHit, RayHits
from .shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from .snapshots import Snapshot
from .world import World

__all__ = [
    "Ball",
    "Body",
    "BodyHandle",
    "Box",
    "Capsule",
    "Collider",
    "Cone",
    "ConeTwist",
    "Cylinder",
    "Cylindrical",
    "Distance",
    "Event",
    "Fixed",
    "Freedom",
    "Generic",
    "Hinge",
    "Hull",
    "Joint",
    "JointHandle",
    "Keyframes",
    "Material",
    "Motor",
    "MultiSphere",
    "Path",
    "Prismatic",
    "RayHit",
    "RayHits",
    "Shape",
    "Snapshot",
    "Sphere",
    "Spring",
    "Suspension",
    "TriangleMesh",
    "Wheel",
    "World",
    "WorldSettings",
]
