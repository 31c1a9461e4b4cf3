"""What the native format holds. Writer, reader and JSON Schema all follow these tables.

To store something new, give it a Field in its record, with a default that keeps the meaning of
older files. The tests then ask for it in docs/format.md and docs/rigidkit.schema.json.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import get_args

from ...engine import Keyframes, Material, WorldSettings
from ...engine.definitions import Combine
from .arrays import FLOATS, Rows
from .bodies import BODY, PLACEMENT
from .clips import CLIP
from .common import AMOUNT, FLAG, LENGTH, VECTOR
from .controllers import CONTROLLER
from .joints import JOINT
from .kinds import Kind, ListOf, Nullable
from .meshes import MESH, VISUAL_MATERIAL
from .records import Field, Record
from .scalars import Choice, Number
from .shapes import SHAPE
from .soft import SOFT_BODY
from .surroundings import SURROUNDING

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
