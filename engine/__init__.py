"""A batched rigid body engine that needs only NumPy."""

from .controllers.base import Controller
from .controllers.character.definition import Character
from .controllers.character.handle import CharacterHandle
from .controllers.governor.definition import Follow, Governor, Patrol
from .controllers.governor.handle import GovernorHandle
from .controllers.path.definition import PathFollower
from .controllers.path.handle import PathFollowerHandle
from .controllers.vehicle.definition import Tyre, Vehicle
from .controllers.vehicle.handle import VehicleHandle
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
    "Character",
    "CharacterHandle",
    "Collider",
    "Cone",
    "ConeTwist",
    "Controller",
    "Cylinder",
    "Cylindrical",
    "Distance",
    "Event",
    "Fixed",
    "Follow",
    "Freedom",
    "Generic",
    "Governor",
    "GovernorHandle",
    "Hinge",
    "Hull",
    "Joint",
    "JointHandle",
    "Keyframes",
    "Material",
    "Motor",
    "MultiSphere",
    "Path",
    "PathFollower",
    "PathFollowerHandle",
    "Patrol",
    "Prismatic",
    "RayHit",
    "RayHits",
    "Shape",
    "Snapshot",
    "Sphere",
    "Spring",
    "Suspension",
    "TriangleMesh",
    "Tyre",
    "Vehicle",
    "VehicleHandle",
    "Wheel",
    "World",
    "WorldSettings",
]
