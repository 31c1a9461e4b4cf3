"""The Scene: what the game gets, and what the preview runs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..engine import Body, Controller, Keyframes, Surrounding, WorldSettings
from ..engine.joints.definitions import Joint
from ..engine.values import IDENTITY, ORIGIN, Quaternion, Vector
from .clip import Clip
from .properties import Properties
from .ragdoll.bones import Bone
from .settings import Role
from .shapes.request import FitError
from .soft.entry import SceneSoftBody
from .source import SourceObject
from .visual import Visual

if TYPE_CHECKING:
    from .scene_world import SceneWorld


@dataclass(frozen=True)
class SceneBody:
    """An engine body, with what a game needs beside its physics."""

    body: Body  # named, and with its centre of mass and, if dynamic, its inertia spelt out
    visual: Visual | None = None
    properties: Properties = field(default_factory=dict)
    role: Role | None = None
    actor: bool = False  # the game engine's old flag: data for the game, with no effect here
    reason: str = ""  # its shape, how true that is and why it was chosen, in one line
    error: FitError | None = None  # between its colliders and its mesh; None if not measured
    clip: Clip | None = None  # deforms its visual
    fracture: SceneFracture | None = None
    bone: Bone | None = None  # that it drives, as a limb of a ragdoll
    spawns_with: str | None = None  # the template that it is a part of
    # The objects that it was made from, its root first. A Scene that was loaded has none.
    sources: tuple[SourceObject, ...] = field(default=(), compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.body.name

    @property
    def enabled(self) -> bool:
        return self.body.enabled

    @property
    def position(self) -> Vector:
        return self.body.position

    @property
    def rotation(self) -> Quaternion:
        return self.body.rotation


@dataclass(frozen=True)
class SceneFracture:
    """What a body breaks into. The pieces are posed in its frame, and do not break again."""

    pieces: tuple[SceneBody, ...]
    threshold: float  # N s
    scatter: float = 0.0  # m/s


@dataclass(frozen=True)
class Placement:
    """Something with a place but no physics: scenery, which has a visual, or a marker."""

    name: str
    position: Vector = ORIGIN
    rotation: Quaternion = IDENTITY
    visual: Visual | None = None
    properties: Properties = field(default_factory=dict)
    clip: Clip | None = None  # deforms its visual
    keyframes: Keyframes | None = None  # move it, as if its carrier stayed where it starts
    carrier: str | None = None  # the name of a body that it moves with, from their start poses
    enabled: bool = True  # if not, it is unseen and still until the game switches it on
    spawns_with: str | None = None  # as a body's
    sources: tuple[SourceObject, ...] = field(default=(), compare=False, repr=False)  # as a body's


@dataclass(frozen=True)
class Scene:
    """A level or a prop. Names are unique across its bodies, soft bodies and placements."""

    settings: WorldSettings = field(default_factory=WorldSettings)
    bodies: tuple[SceneBody, ...] = ()
    scenery: tuple[Placement, ...] = ()
    markers: tuple[Placement, ...] = ()
    joints: tuple[Joint, ...] = ()  # their ends are names of bodies; their own names are apart
    controllers: tuple[Controller, ...] = ()  # they go by names, too
    surroundings: tuple[Surrounding, ...] = ()
    soft_bodies: tuple[SceneSoftBody, ...] = ()

    @property
    def entries(self) -> tuple[SceneBody | Placement, ...]:
        """All that has a place: the bodies, then the scenery, then the markers."""
        return *self.bodies, *self.scenery, *self.markers

    @property
    def pieces(self) -> tuple[SceneBody, ...]:
        """Those of all fractures. A world's bodies are the Scene's, and then these."""
        breakable = (entry.fracture for entry in self.bodies if entry.fracture)
        return tuple(piece for fracture in breakable for piece in fracture.pieces)

    def world(self, *, threads: int | None = None) -> SceneWorld:
        """A new world that holds this scene, as it starts. `threads` is `World`'s."""
        from .scene_world import SceneWorld  # which imports this module

        return SceneWorld(self, threads)
