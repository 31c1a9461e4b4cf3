"""A batched rigid body engine that needs only NumPy.

world, handles                   the world and its bodies, as programs see them
definitions, shapes, keyframes   what a world is made from
values, array_values             the checks on what programs pass
roster, population               who is in a world, and how they join its arrays and leave
standby, snapshots               switching bodies off, and going back in time

simulation                       all arrays, and the order of a tick
bodies, forces, linkage          the state of the bodies, the loads on them, and who holds whom
animation, tracks                playing keyframes
collision/, dynamics/, joints/   the stages of a tick
journal, touches, events         finding what happened, and how programs see it
questions, queries, probes       casts and overlaps: as they are asked, and as they are answered
observation, monitor             a whole world at once, for the tools that draw and judge it

systems, additions               how all else takes part in a tick, and the list of it
controllers/, curves             governors, characters, vehicles and path followers
surroundings/                    water, air, force fields and explosions
soft/, fracture/, ragdolls       ropes and cloth, bodies that break, and figures

hull, quickhull, facets          convex hulls, and measures of triangles
mass, multispheres               volume, centre and inertia
maths, turns, table, threads     algebra on batches, and records as arrays
constants                        the tolerances and rates
"""

from .controllers.base import Controller
from .controllers.character.definition import Character
from .controllers.character.handle import CharacterHandle
from .controllers.governor.definition import Follow, Governor, Patrol
from .controllers.governor.handle import GovernorHandle
from .controllers.path.definition import PathFollower
from .controllers.path.handle import PathFollowerHandle
from .controllers.vehicle.definition import Tire, Vehicle
from .controllers.vehicle.handle import VehicleHandle
from .definitions import Body, Collider, Material, WorldSettings
from .events import Event
from .fracture.definition import Fracture
from .fracture.handle import FractureHandle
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
from .ragdolls import Limb, Ragdoll
from .shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from .snapshots import Snapshot
from .soft.definition import Cloth, Particles, Pin, Rope, SoftBody
from .soft.handle import SoftBodyHandle
from .surroundings.air.definition import Air
from .surroundings.air.handle import AirHandle
from .surroundings.base import Surrounding
from .surroundings.explosions.definition import Explosion
from .surroundings.explosions.handle import ExplosionHandle
from .surroundings.fields.definition import Falloff, ForceField
from .surroundings.fields.handle import ForceFieldHandle
from .surroundings.water.definition import Water
from .surroundings.water.handle import WaterHandle
from .world import World

__all__ = [
    "Air",
    "AirHandle",
    "Ball",
    "Body",
    "BodyHandle",
    "Box",
    "Capsule",
    "Character",
    "CharacterHandle",
    "Cloth",
    "Collider",
    "Cone",
    "ConeTwist",
    "Controller",
    "Cylinder",
    "Cylindrical",
    "Distance",
    "Event",
    "Explosion",
    "ExplosionHandle",
    "Falloff",
    "Fixed",
    "Follow",
    "ForceField",
    "ForceFieldHandle",
    "Fracture",
    "FractureHandle",
    "Freedom",
    "Generic",
    "Governor",
    "GovernorHandle",
    "Hinge",
    "Hull",
    "Joint",
    "JointHandle",
    "Keyframes",
    "Limb",
    "Material",
    "Motor",
    "MultiSphere",
    "Particles",
    "Path",
    "PathFollower",
    "PathFollowerHandle",
    "Patrol",
    "Pin",
    "Prismatic",
    "Ragdoll",
    "RayHit",
    "RayHits",
    "Rope",
    "Shape",
    "Snapshot",
    "SoftBody",
    "SoftBodyHandle",
    "Sphere",
    "Spring",
    "Surrounding",
    "Suspension",
    "Tire",
    "TriangleMesh",
    "Vehicle",
    "VehicleHandle",
    "Water",
    "WaterHandle",
    "Wheel",
    "World",
    "WorldSettings",
]
