"""Bodies and placements in a document."""

from __future__ import annotations

from dataclasses import replace
from operator import attrgetter
from types import MappingProxyType
from typing import Any, get_args

from ...engine import Body, Collider, Fracture, Material
from ...engine.definitions import Motion
from ...engine.values import ALL_BITS, ORIGIN, quaternion
from ..ragdoll.bones import Bone
from ..scene import Placement, SceneBody, SceneFracture
from ..settings import Role
from ..shapes.request import FitError
from .common import AMOUNT, ENABLED, FLAG, NUMBER, POSITION, ROTATION, SPAWNS_WITH, TEXT, VECTOR
from .kinds import ListOf, Nullable
from .properties import Group
from .records import Field, Record
from .scalars import Choice, Index, Integer

BITS = Integer(most=ALL_BITS)
AXES = ListOf(FLAG, 3)

VISUAL = Field("visual", Nullable(Index("meshes")), None, core=True)
PLAYED = Field("clip", Nullable(Index("clips")), None)
KEYS = Field("keyframes", Nullable(Index("keyframes")), None)
PROPERTIES = Field("properties", Group(), MappingProxyType({}), core=True)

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
    FitError, Field("bulge", AMOUNT), Field("sink", AMOUNT), Field("where", Nullable(VECTOR), None)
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
