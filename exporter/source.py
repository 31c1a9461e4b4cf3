"""The Source: what the artist authored, as plain data, before any decision is taken.

Lengths are metres, except in meshes, which their object's matrix takes to metres.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..engine.definitions import Combine
from ..engine.surroundings.air.definition import Air
from ..engine.values import ORIGIN, Flags, Vector
from .cloth.advice.setup import ClothSetup
from .cloth.bake import ClothBake, ClothSettings
from .constraints import Constraint, Track
from .controls.control import Control
from .findings import Finding
from .fracture.settings import FractureSettings
from .playtests.statement import Playtest
from .properties import Properties
from .ragdoll.rig import Rig, Skin
from .settings import Layer, Playback, Role
from .soft.settings import SoftSettings, Web
from .surroundings.water_settings import WaterSettings
from .surroundings.wind_settings import Effectors, ExplosionSettings, FieldSettings
from .visual import VisualMaterial

ShapeType = Literal["box", "sphere", "capsule", "cylinder", "cone", "hull", "mesh", "compound"]


@dataclass(frozen=True, eq=False)
class SourceMesh:
    """A triangulated mesh in its object's own coordinates, unrepaired; it may be empty.

    Objects with equal meshes share one of these, so its identity can key a cache.
    """

    positions: NDArray[np.float32]  # (V, 3), loose vertices too
    triangles: NDArray[np.int32]  # (T, 3)
    normals: NDArray[np.float32] | None = None  # (T, 3, 3): one for each corner
    uvs: NDArray[np.float32] | None = None  # (T, 3, 2)
    colors: NDArray[np.float32] | None = None  # (T, 3, 4), linear
    slots: NDArray[np.int32] | None = None  # (T,): each triangle's index into `materials`
    passable: NDArray[np.bool_] | None = None  # (T,): the triangles that give no collider
    # Every UV map and colour attribute by name. The first of each is `uvs` and `colors`.
    uv_maps: dict[str, NDArray[np.float32]] = field(default_factory=dict)
    color_maps: dict[str, NDArray[np.float32]] = field(default_factory=dict)
    # (T, 3), for cloth alone: corners with one number have one normal, however the mesh bends.
    smoothing: NDArray[np.int32] | None = None


@dataclass(frozen=True)
class SourceSurface:
    """RigidKit's settings on a material, named as `Material`'s. None leaves it to the body."""

    friction: float | None = None
    restitution: float | None = None
    static_friction: float | None = None
    rolling_friction: float | None = None
    friction_combine: Combine | None = None
    restitution_combine: Combine | None = None
    collides: bool = True


@dataclass(frozen=True, eq=False)
class Animation:
    """An object at each of the scene's F frames, as Blender poses it with no simulation."""

    matrices: NDArray[np.float64]  # (F, 4, 4), each like its `matrix`
    animated: NDArray[np.bool_]  # (F,): the rigid body's flags of these names
    enabled: NDArray[np.bool_]
    strengths: NDArray[np.float64] | None = None  # (F,): its force field's


@dataclass(frozen=True)
class RigidBody:
    """Blender's rigid body settings, with their defaults and in their own meaning."""

    active: bool = True
    enabled: bool = True  # "Dynamic" in Blender's panel
    animated: bool = False
    shape: ShapeType = "hull"
    mass: float = 1.0
    friction: float = 0.5
    restitution: float = 0.0
    linear_damping: float = 0.04  # the share of the velocity that a second takes away
    angular_damping: float = 0.1
    layers: int = 1  # the 20 collision collections, as bits
    deactivation: tuple[float, float] | None = None  # m/s and rad/s, where it is switched on
    start_deactivated: bool = False
    margin: float | None = None  # a custom collision margin, where one is set
    in_world: bool = True  # whether Blender itself would simulate it


@dataclass(frozen=True)
class GameSettings:
    """RigidKit's own settings on an object. None leaves the choice to the role."""

    role: Role | Literal["none"] | None = None  # "none" overrules the collection's role
    body_type: Literal["dynamic", "rigid"] | None = None  # "dynamic" moves but never tumbles
    actor: bool = False
    ghost: bool = False
    never_sleeps: bool = False
    template: bool = False  # it and all under it start disabled, for the game to spawn
    continuous: bool = False  # however slowly it starts
    inertia_scale: float = 1.0  # times the inertia that its shape and mass give
    # Off: a moving body, or one whose `shape` is a sphere, is that of `radius`; others their mesh.
    bounds: bool = True
    radius: float = 1.0  # about the origin; the object's scale does not apply
    density: float | None = None  # kg/m³; gives the mass, in place of any other
    velocity: Vector = ORIGIN  # at the start, in the world's frame
    angular_velocity: Vector = ORIGIN
    center_of_mass: Vector | None = None  # in the mesh's coordinates; None: the shape's
    group: int | None = None  # None: Blender's collision layers
    mask: int | None = None
    ray_mask: int | None = None  # None: every ray
    loop: bool = False  # its keyframed motion starts again after the last frame
    shape: ShapeType | None = None  # beats the rigid body's, and Auto
    tolerance: float | None = None  # these three beat the metrics of the same names
    max_parts: int | None = None
    max_triangles: int | None = None
    part: bool = False  # it adds its shape to the body above it, and is drawn with that
    collider: bool = False  # it is one of its parent's colliders, and is not drawn
    playback: Playback | None = None  # None: its collection's, or else the scene's
    control: Control | None = None
    fracture: FractureSettings | None = None
    water: WaterSettings | None = None  # for the role Water
    watertight: bool | None = None  # None: if it would hold water
    silenced: frozenset[str] = frozenset()  # the codes of findings that are not told of it


@dataclass(frozen=True)
class SourceCollection:
    name: str
    role: Role | Literal["none"] | None = None  # as set in the panel; None: by its name
    playback: Playback | None = None


@dataclass(frozen=True, eq=False)
class SourceObject:
    """An object, or one instance of it, at the start frame."""

    name: str  # unique and stable; an instance's is "instancer/object"
    matrix: NDArray[np.float64]  # (4, 4): from the mesh's coordinates to the world, in metres
    original: str = ""  # the name of the Blender object, which instances share; "" is `name`
    instancer: str | None = None  # the `name` of the object that instances it
    parent: str | None = None  # a `name`; at the top of an instance it is the instancer's
    collections: tuple[SourceCollection, ...] = ()  # nearest first, then those around them

    mesh: SourceMesh | None = None  # as it is seen, with no `physics` Decimate
    collision_mesh: SourceMesh | None = None  # where the mesh source or that Decimate gives another
    decimated: bool = False  # a `physics` Decimate shaped `collision_mesh`
    undecimated_mesh: SourceMesh | None = None  # what that started from, where it is not `mesh`
    materials: tuple[VisualMaterial | None, ...] = ()
    surfaces: tuple[SourceSurface, ...] = ()  # beside `materials`, if any of those has settings

    visible: bool = True  # in the viewport
    renderable: bool = True
    deforming: Literal["cloth", "soft body", "skin"] | None = None
    cloth: ClothSettings | None = None  # for a cloth or a soft body that is to be a clip
    cloth_setup: ClothSetup | None = None  # what its simulation starts from, for the advice
    cloth_bake: ClothBake | None = None  # its motion, which only an export reads
    rig: Rig | None = None  # for an armature that is a ragdoll
    skin: Skin | None = None  # for what the bones of such an armature move
    soft: SoftSettings | None = None  # for a rope, a cloth or particles of RigidKit's own
    web: Web | None = None  # what that is made of
    keyframed: bool = False  # its transform is animated, by itself or through a parent
    animation: Animation | None = None  # for a body that is Animated, or a field that is keyed
    track: Track | None = None  # for a curve that a joint or a controller follows
    empty_display: tuple[str, float] | None = None  # an empty's display type and size

    rigid_body: RigidBody | None = None
    constraint: Constraint | None = None
    force_field: FieldSettings | None = None
    explosion: ExplosionSettings | None = None
    lock_location: Flags = (False, False, False)
    lock_rotation: Flags = (False, False, False)
    game: GameSettings = field(default_factory=GameSettings)
    properties: Properties = field(default_factory=dict)
    addon_properties: Properties = field(default_factory=dict)  # leftovers, kept on request

    # Blender's `session_uid`s, which outlast a rename and an undo. 0 stands for none.
    uid: int = 0
    material_uids: tuple[int, ...] = ()  # beside `materials`


@dataclass(frozen=True)
class Source:
    """One scene of one file."""

    objects: tuple[SourceObject, ...] = ()  # in the order of their names
    gravity: Vector = (0.0, 0.0, -9.81)
    frame_rate: float = 24.0  # frames a second
    force_unit: float = 1.0  # N for one of Blender's units of force: as its gravity was scaled
    air: Air | None = None
    effectors: Effectors = field(default_factory=Effectors)
    settings: Layer = field(default_factory=Layer)  # those stored in the scene
    playtests: tuple[Playtest, ...] = ()
    findings: tuple[Finding, ...] = ()  # what came up while reading
    path: str = ""  # of the .blend; empty if it was never saved
    scene: str = ""
    scene_uid: int = 0
    frames: int = 1  # on the timeline, its first and last included
