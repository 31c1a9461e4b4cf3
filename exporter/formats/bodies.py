"""Bodies and placements in a document."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import compress, starmap
from operator import attrgetter
from types import MappingProxyType
from typing import Any, get_args

from ...engine import Body, Collider, Fracture, Material
from ...engine.definitions import Motion, check_motion, check_regions
from ...engine.values import ALL_BITS, ORIGIN, quaternion
from ..clip import Clip
from ..ragdoll.bones import Bone
from ..scene import Placement, SceneBody, SceneFracture
from ..settings import Role
from ..shapes.request import FitError
from ..visual import Visual
from .columns import Columns
from .common import AMOUNT, ENABLED, FLAG, NUMBER, POSITION, ROTATION, SPAWNS_WITH, TEXT, VECTOR
from .kinds import ListOf, Nullable
from .properties import Group
from .records import Field, Record, plain
from .scalars import Choice, Index, Integer

BITS = Integer(most=ALL_BITS)
AXES = ListOf(FLAG, 3)

VISUAL = Field("visual", Nullable(Index("meshes")), None, core=True)
PLAYED = Field("clip", Nullable(Index("clips")), None)
KEYS = Field("keyframes", Nullable(Index("keyframes")), None)
PROPERTIES = Field("properties", Group(), MappingProxyType({}), core=True)

# Bodies and colliders that are read in bulk skip the engine's checks of single values, so these
# kinds must ask as much as those do. Like them, they drop the sign of a zero.
_NUMBER = replace(NUMBER, signed_zero=False)
_AMOUNT = replace(AMOUNT, signed_zero=False)
_VECTOR = ListOf(_NUMBER, 3)
_POSITION = replace(POSITION, kind=_VECTOR)
_ROTATION = replace(ROTATION, kind=ListOf(_NUMBER, 4))


def _build_colliders(columns: Columns) -> list[Collider]:
    _check_rotations(columns)
    colliders = columns.instances(Collider)
    for collider in compress(colliders, columns["region_materials"]):
        check_regions(collider)
    return colliders


def _check_rotations(columns: Columns) -> None:
    lengths = list(starmap(math.hypot, columns["rotation"]))
    quaternion("rotation", columns["rotation"][lengths.index(min(lengths))])


COLLIDER = Record(
    Collider,
    Field("shape", Index("shapes")),
    Field("material", Index("materials"), Material(0.5, 0.0), core=True),
    _POSITION,
    _ROTATION,
    Field("region_materials", ListOf(Index("materials")), ()),
    build_all=_build_colliders,
)

BONE = Record(
    Bone,
    Field("armature", TEXT),
    Field("name", TEXT),
    POSITION,
    ROTATION,
    Field("followers", ListOf(TEXT), ()),
)

ERROR = plain(
    FitError, Field("bulge", AMOUNT), Field("sink", AMOUNT), Field("where", Nullable(VECTOR), None)
)

# A body's record is flat, but the Scene splits it: these are the engine's Body's,
_PHYSICS = (
    Field("name", TEXT),
    Field("motion", Choice(get_args(Motion)), "dynamic", core=True),
    ENABLED,
    KEYS,
    _POSITION,
    _ROTATION,
    Field("velocity", _VECTOR, ORIGIN),
    Field("angular_velocity", _VECTOR, ORIGIN),
    Field("mass", _AMOUNT, 1.0, core=True),
    Field("center_of_mass", Nullable(_VECTOR), None, core=True),
    Field("inertia", Nullable(ListOf(_VECTOR, 3)), None),
    Field("gravity_scale", _NUMBER, 1.0),
    Field("linear_damping", _AMOUNT, 0.0),
    Field("angular_damping", _AMOUNT, 0.0),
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
    Field("sleep_speed", Nullable(_AMOUNT), None),
    Field("sleep_spin", Nullable(_AMOUNT), None),
    Field("colliders", ListOf(COLLIDER), repeats=True),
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
    Field("error", Nullable(ERROR), None, repeats=True),
    PROPERTIES,
)


def _build_body(
    colliders: tuple[Collider, ...], fracture: SceneFracture | None = None, **fields: Any
) -> SceneBody:
    _check_clip(fields["clip"], fields["visual"])
    game = {entry.key: fields.pop(entry.key) for entry in _GAME}
    if fracture:
        _check_fracture(fields["name"], fracture)
    return SceneBody(Body(colliders, **fields), fracture=fracture, **game)


def _build_bodies(columns: Columns) -> list[SceneBody]:
    _check_rotations(columns)
    bodies = columns.instances(Body, shape=columns["colliders"])
    entries = columns.instances(SceneBody, body=bodies)
    for entry in entries:
        check_motion(entry.body)
        if entry.clip:
            _check_clip(entry.clip, entry.visual)
        if entry.fracture:
            _check_fracture(entry.name, entry.fracture)
    return entries


def _build_placement(**fields: Any) -> Placement:
    quaternion("rotation", fields["rotation"])
    _check_clip(fields["clip"], fields["visual"])
    return Placement(**fields)


def _build_placements(columns: Columns) -> list[Placement]:
    _check_rotations(columns)
    for clip, visual in zip(columns["clip"], columns["visual"], strict=True):
        _check_clip(clip, visual)
    return columns.instances(Placement)


def _check_clip(clip: Clip | None, visual: Visual | None) -> None:
    if clip and clip.visual != visual:
        raise ValueError("its clip must be for its own visual")


def _check_fracture(name: str, fracture: SceneFracture) -> None:
    """The engine is the judge."""
    Fracture(name, [piece.body for piece in fracture.pieces], fracture.threshold)


# A piece is a body that does not break again. It lies within its whole's record, so a loader that
# knows no fracture sees the whole alone.
PIECE = Record(
    _build_body,
    *(replace(entry, get=attrgetter(f"body.{entry.key}")) for entry in _PHYSICS),
    *_GAME,
    build_all=_build_bodies,
)
FRACTURE = Record(
    SceneFracture,
    Field("threshold", AMOUNT),
    Field("scatter", AMOUNT, 0.0),
    Field("pieces", ListOf(PIECE)),
)
BODY = Record(
    _build_body,
    *PIECE.fields.values(),
    Field("fracture", Nullable(FRACTURE), None),
    build_all=_build_bodies,
)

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
    build_all=_build_placements,
)
