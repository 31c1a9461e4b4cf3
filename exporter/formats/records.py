"""What the native format holds. Writer, reader and JSON Schema all follow these tables.

To store something new, give it a Field here, with a default that keeps the meaning of older
files. The tests then ask for it in docs/format.md and docs/rigidkit.schema.json.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from operator import attrgetter
from types import MappingProxyType
from typing import Any, get_args

from ...engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Fracture,
    Hull,
    Keyframes,
    Material,
    MultiSphere,
    Sphere,
    TriangleMesh,
    WorldSettings,
)
from ...engine.definitions import Combine, Motion
from ...engine.values import ALL_BITS, ORIGIN, quaternion
from ..ragdoll.bones import Bone
from ..scene import Placement, SceneBody, SceneFracture
from ..settings import Role
from ..shapes.request import FitError
from ..visual import VisualMaterial, VisualPart
from . import meshes
from .clips import CLIP
from .common import (
    AMOUNT,
    ENABLED,
    FLAG,
    LENGTH,
    NUMBER,
    POSITION,
    ROTATION,
    SPAWNS_WITH,
    TEXT,
    VECTOR,
)
from .controllers import CONTROLLER
from .joints import JOINT
from .kinds import (
    COUNT,
    Choice,
    Field,
    Index,
    Integer,
    Kind,
    ListOf,
    Nullable,
    Number,
    Record,
    Tagged,
)
from .meshes import FLOATS, INDICES, MeshRecord, MeshShape, Rows
from .properties import Group
from .soft import SOFT_BODY
from .surroundings import SURROUNDING

BITS = Integer(most=ALL_BITS)
AXES = ListOf(FLAG, 3)

VISUAL = Field("visual", Nullable(Index("meshes")), None, core=True)
PLAYED = Field("clip", Nullable(Index("clips")), None)
KEYS = Field("keyframes", Nullable(Index("keyframes")), None)
PROPERTIES = Field("properties", Group(), MappingProxyType({}), core=True)

WORLD = Record(
    WorldSettings,
    Field("gravity", VECTOR, (0.0, 0.0, -9.81), core=True),
    Field("tick_rate", Number(least=1), 60.0, core=True),
    Field("sleep", FLAG, True, core=True),
    Field("sleep_speed", AMOUNT, 0.02),
    Field("sleep_time", AMOUNT, 0.5),
    Field("penetration_tolerance", Nullable(LENGTH), None),
    Field("penetration_correction", Number(0, 1), 0.5),
    Field("simulation_distance", Nullable(LENGTH), None),
    Field("length_scale", LENGTH, 1.0),
)

VISUAL_MATERIAL = Record(
    VisualMaterial,
    Field("name", TEXT),
    Field("color", ListOf(NUMBER, 4), (0.8, 0.8, 0.8, 1.0)),
    Field("metallic", NUMBER, 0.0),
    Field("roughness", NUMBER, 0.5),
)

PART = Record(
    VisualPart,
    Field("material", Nullable(Index("visual_materials")), None),
    Field("first", COUNT),
    Field("count", COUNT),
)

MESH = MeshRecord(
    meshes.build_mesh,
    Field("positions", Rows(FLOATS, 3)),
    Field("indices", Rows(INDICES, 3), get=attrgetter("triangles")),
    Field("normals", Nullable(Rows(FLOATS, 3)), None),
    Field("uvs", Nullable(Rows(FLOATS, 2)), None),
    Field("colors", Nullable(Rows(FLOATS, 4)), None),
    Field("parts", ListOf(PART), ()),
)

_RADIUS = Field("radius", LENGTH)
_SURFACE = Field("mesh", Index("meshes"), get=meshes.mesh_of)
_REGIONS = Field("regions", Nullable(Rows(INDICES, 1)), None)
_SPHERES = Field("centers", ListOf(VECTOR)), Field("radii", ListOf(LENGTH))

SHAPE = Tagged(
    box=(Box, Record(Box, Field("size", ListOf(LENGTH, 3)))),
    sphere=(Sphere, Record(Sphere, _RADIUS)),
    capsule=(Capsule, Record(Capsule, _RADIUS, Field("height", AMOUNT))),
    cylinder=(Cylinder, Record(Cylinder, _RADIUS, Field("height", LENGTH))),
    cone=(Cone, Record(Cone, _RADIUS, Field("height", LENGTH))),
    multi_sphere=(MultiSphere, Record(MultiSphere, *_SPHERES)),
    hull=(Hull, MeshShape(meshes.build_hull, _SURFACE)),
    mesh=(TriangleMesh, MeshShape(meshes.build_triangle_mesh, _SURFACE, _REGIONS)),
)

MATERIAL = Record(
    Material,
    Field("friction", AMOUNT, 0.5, core=True),
    Field("restitution", AMOUNT, 0.0, core=True),
    Field("static_friction", Nullable(AMOUNT), None),
    Field("rolling_friction", AMOUNT, 0.0),
    Field("friction_combine", Choice(get_args(Combine)), "multiply"),
    Field("restitution_combine", Choice(get_args(Combine)), "multiply"),
)

KEYFRAMES = Record(
    Keyframes,
    Field("times", Rows(FLOATS, 1)),
    Field("positions", Rows(FLOATS, 3)),
    Field("rotations", Rows(FLOATS, 4)),
    Field("loop", FLAG, False),
    Field("handovers", ListOf(LENGTH), ()),
)

COLLIDER = Record(
    Collider,
    Field("shape", Index("shapes")),
    Field("material", Index("materials"), Material(0.5, 0.0), core=True),
    POSITION,
    ROTATION,
    Field("region_materials", ListOf(Index("materials")), ()),
)

BONE = Record(
    Bone,
    Field("armature", TEXT),
    Field("name", TEXT),
    POSITION,
    ROTATION,
    Field("followers", ListOf(TEXT), ()),
)

ERROR = Record(
    FitError,
    Field("bulge", AMOUNT),
    Field("sink", AMOUNT),
    Field("where", Nullable(VECTOR), None),
)

# A body's record is flat, but the Scene splits it: these are the engine's Body's,
_PHYSICS = (
    Field("name", TEXT),
    Field("motion", Choice(get_args(Motion)), "dynamic", core=True),
    ENABLED,
    KEYS,
    POSITION,
    ROTATION,
    Field("velocity", VECTOR, ORIGIN),
    Field("angular_velocity", VECTOR, ORIGIN),
    Field("mass", AMOUNT, 1.0, core=True),
    Field("center_of_mass", Nullable(VECTOR), None, core=True),
    Field("inertia", Nullable(ListOf(VECTOR, 3)), None),
    Field("gravity_scale", NUMBER, 1.0),
    Field("linear_damping", AMOUNT, 0.0),
    Field("angular_damping", AMOUNT, 0.0),
    Field("lock_position", AXES, (False, False, False)),
    Field("lock_rotation", AXES, (False, False, False)),
    Field("trigger", FLAG, False, core=True),
    Field("continuous", FLAG, False, core=True),
    Field("watertight", FLAG, False),
    Field("group", BITS, 1),
    Field("mask", BITS, ALL_BITS),
    Field("ray_mask", BITS, ALL_BITS),
    Field("can_sleep", FLAG, True),
    Field("asleep", FLAG, False),
    Field("sleep_speed", Nullable(AMOUNT), None),
    Field("sleep_spin", Nullable(AMOUNT), None),
    Field("colliders", ListOf(COLLIDER)),
)
# and these are the SceneBody's around it.
_GAME = (
    VISUAL,
    PLAYED,
    Field("role", Nullable(Choice(get_args(Role))), None),
    Field("actor", FLAG, False),
    SPAWNS_WITH,
    Field("bone", Nullable(BONE), None),
    Field("reason", TEXT, ""),
    Field("error", Nullable(ERROR), None),
    PROPERTIES,
)


def _build_body(
    colliders: tuple[Collider, ...], fracture: SceneFracture | None = None, **fields: Any
) -> SceneBody:
    _check_clip(fields)
    game = {entry.key: fields.pop(entry.key) for entry in _GAME}
    if fracture:  # the engine checks it
        Fracture(fields["name"], [piece.body for piece in fracture.pieces], fracture.threshold)
    return SceneBody(Body(colliders, **fields), fracture=fracture, **game)


def _build_placement(**fields: Any) -> Placement:
    quaternion("rotation", fields["rotation"])
    _check_clip(fields)
    return Placement(**fields)


def _check_clip(fields: dict[str, Any]) -> None:
    if fields["clip"] and fields["clip"].visual != fields["visual"]:
        raise ValueError("its clip must be for its own visual")


# A piece is a body that does not break again. It lies within its whole's record, so a loader that
# knows no fracture sees the whole alone.
PIECE = Record(
    _build_body,
    *(replace(entry, get=attrgetter(f"body.{entry.key}")) for entry in _PHYSICS),
    *_GAME,
)
FRACTURE = Record(
    SceneFracture,
    Field("threshold", AMOUNT),
    Field("scatter", AMOUNT, 0.0),
    Field("pieces", ListOf(PIECE)),
)
BODY = Record(_build_body, *PIECE.fields.values(), Field("fracture", Nullable(FRACTURE), None))

PLACEMENT = Record(
    _build_placement,
    Field("name", TEXT),
    POSITION,
    ROTATION,
    KEYS,
    Field("carrier", Nullable(TEXT), None),
    ENABLED,
    SPAWNS_WITH,
    VISUAL,
    PLAYED,
    PROPERTIES,
)


@dataclass(frozen=True)
class Table:
    """A list at the top level of a document."""

    key: str
    entry: Kind
    shared: bool = False  # filled by the Index fields that cite it, not by the Scene's own `key`
    core: bool = False  # written even where it is empty


# A table cites only those after it, so they are written in this order and read in its reverse.
TABLES = (
    Table("bodies", BODY, core=True),
    Table("joints", JOINT, core=True),
    Table("controllers", CONTROLLER),
    Table("surroundings", SURROUNDING),
    Table("soft_bodies", SOFT_BODY),
    Table("scenery", PLACEMENT),
    Table("markers", PLACEMENT),
    Table("keyframes", KEYFRAMES, shared=True),
    Table("clips", CLIP, shared=True),
    Table("materials", MATERIAL, shared=True, core=True),
    Table("shapes", SHAPE, shared=True, core=True),
    Table("meshes", MESH, shared=True, core=True),
    Table("visual_materials", VISUAL_MATERIAL, shared=True),
)
