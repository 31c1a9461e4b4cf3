"""What an old file says of its game, in the game engine's own terms and in Blender's units."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...engine.values import ORIGIN, Flags, Vector
from ..findings import Finding
from ..properties import Properties

PhysicsType = Literal[
    "none", "static", "dynamic", "rigid", "soft", "sensor", "character", "occluder", "navmesh"
]
Bounds = Literal["box", "sphere", "cylinder", "cone", "mesh", "hull", "capsule", "empty"]
Limit = tuple[float, float] | None  # None where it is switched off


@dataclass(frozen=True)
class Link:
    """A data-block, here or in a library."""

    name: str
    library: str | None = None  # its path, as the file spells it


@dataclass(frozen=True)
class GameSurface:
    friction: float = 0.5
    elasticity: float = 0.0
    rolling_friction: float = 0.0
    collides: bool = True


@dataclass(frozen=True)
class GameJoint:
    name: str
    kind: Literal["ball", "hinge", "cone_twist", "generic"]
    target: Link | None = None  # None: the world
    pivot: Vector = ORIGIN  # in the owner's coordinates
    pivot_scales: bool = True  # False: the engine of its day left the owner's scale out of it
    turn: Vector = ORIGIN  # rad: Euler angles of its frame, in the owner's
    limits: tuple[Limit, ...] = (None,) * 6  # along X, Y and Z, then about them
    collide: bool = True
    breaking: float | None = None
    enabled: bool = True


@dataclass(frozen=True)
class GameSoft:
    """Bullet's soft body. Its stiffness and other shares run from 0 to 1."""

    stiffness: float = 0.5
    bending: bool = True
    shape_matching: float = 0.05  # how hard it is pulled to its first shape; 0 if it is not
    friction: float = 0.2
    damping: float = 0.0
    pressure: float = 0.0


@dataclass(frozen=True)
class GameCharacter:
    step_height: float = 0.15
    jump_speed: float = 10.0
    fall_speed: float = 55.0
    max_slope: float | None = None  # rad; only UPBGE has it
    max_jumps: int = 1


@dataclass(frozen=True)
class GameObject:
    """With the flags of early versions repaired, as the game engine did on loading."""

    physics: PhysicsType = "static"
    actor: bool = False
    ghost: bool = False
    never_sleeps: bool = False
    compound: bool = False
    continuous: bool = False
    anisotropic: bool = False
    hovers: bool = False  # on the spring of a material's force field
    obstacle: bool = False  # to those that steer around it
    bounds: Bounds | None = None  # None where they are switched off
    mass: float = 1.0
    radius: float = 1.0
    form_factor: float = 0.4
    damping: float = 0.04
    rotation_damping: float = 0.1
    margin: float = 0.06
    speed_limits: tuple[float, float] = (0.0, 0.0)  # least and greatest; 0 for none
    spin_limits: tuple[float, float] = (0.0, 0.0)
    lock_location: Flags = (False, False, False)
    lock_rotation: Flags = (False, False, False)
    group: int = 1
    mask: int = 255
    layers: int = 1
    surface: GameSurface | None = None  # UPBGE's; None where the first material gives it
    properties: Properties = field(default_factory=dict)
    joints: tuple[GameJoint, ...] = ()
    soft: GameSoft | None = None  # of a soft body
    character: GameCharacter | None = None  # of a character
    logic_bricks: int = 0
    components: int = 0  # UPBGE's, in Python


@dataclass(frozen=True)
class GameScene:
    gravity: float = 9.8  # downward
    tick_rate: float = 60.0
    layers: int = 1  # those that are on; from UPBGE 0.3 there is only this one
    # The layers of each object in this scene, linked ones too. They beat the object's own.
    placed: Mapping[Link, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Game:
    """One file's own data-blocks, by the names that Blender gives them. Numbers are finite."""

    version: tuple[int, int] = (279, 0)  # and subversion
    upbge: int | None = None  # its version, if it saved the file
    is_played: bool = True  # False if all is at its default, as in an old file that is no game
    objects: Mapping[str, GameObject] = field(default_factory=dict)
    materials: Mapping[str, GameSurface] = field(default_factory=dict)
    scenes: Mapping[str, GameScene] = field(default_factory=dict)
    # For each mesh that has faces with collision off: whether each face collides.
    solid_faces: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)
    scripts: int = 0
    findings: tuple[Finding, ...] = ()
