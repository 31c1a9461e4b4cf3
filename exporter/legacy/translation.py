"""An old game in the Source's vocabulary. All of it can be stored in a modern .blend.

Lengths are in Blender's units, which the game engine took for metres.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...engine.values import Array, Flags
from ..constraints import Constraint
from ..findings import Finding
from ..properties import Properties
from ..soft.settings import SoftSettings
from ..source import GameSettings, RigidBody, ShapeType
from .game import GameObject, GameSurface

PIN_GROUP = "Game Pins"  # the vertex group that a soft body's joints become
MOVING = ("dynamic", "rigid", "character")


def shape_of(old: GameObject, is_mesh: bool) -> ShapeType | None:
    """The game engine's own choice, or None where nothing collides."""
    if old.physics in ("none", "occluder", "navmesh") or old.bounds == "empty":
        return None
    if old.physics == "soft":
        return "mesh" if is_mesh else None
    if old.bounds is None:
        return "sphere" if old.physics in MOVING else "mesh" if is_mesh else None
    return "sphere" if old.bounds in ("mesh", "hull") and not is_mesh else old.bounds


@dataclass(frozen=True, eq=False)
class Loaded:
    """One object: what the old file says of it, joined to what Blender loaded."""

    name: str  # in the Source, as are `parent` and `targets`
    old: GameObject
    matrix: Array  # (4, 4), to the world
    kind: str = "MESH"  # Blender's object type
    parent: str | None = None
    surface: GameSurface = field(default_factory=GameSurface)  # its first material's
    is_active: bool = True  # whether it is there when the game starts
    targets: tuple[str | None, ...] = ()  # beside `old.joints`; None is the world
    vertices: Array | None = None  # (V, 3), of a soft body's mesh before any modifier

    @property
    def shape(self) -> ShapeType | None:
        return shape_of(self.old, self.kind == "MESH")


@dataclass(frozen=True, eq=False)
class Joint:
    """An empty to be, which holds a constraint and is a child of the joint's owner."""

    name: str
    matrix: Array  # (4, 4), in the owner's coordinates. In the world it has no scale.
    constraint: Constraint


@dataclass(frozen=True, eq=False)
class Translated:
    """What one object gains. Its fields replace those of the SourceObject, but for `properties`."""

    game: GameSettings = field(default_factory=GameSettings)
    rigid_body: RigidBody | None = None
    locks: tuple[Flags, Flags] | None = None  # of location and rotation; None leaves them
    empty_display: tuple[str, float] | None = None  # None leaves it
    properties: Properties = field(default_factory=dict)  # over its custom properties
    soft: SoftSettings | None = None
    pins: tuple[int, ...] = ()  # the vertices in PIN_GROUP
    joints: tuple[Joint, ...] = ()


@dataclass(frozen=True)
class Translation:
    objects: Mapping[str, Translated]
    findings: tuple[Finding, ...] = ()
