"""The Scene: what the game gets, and what the preview runs."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..engine import Body, Controller, Fracture, Keyframes, Surrounding, World, WorldSettings
from ..engine.joints.definitions import Joint
from ..engine.maths import compose, matrix_of, rotate, unit
from ..engine.tracks import Poses, tracks_of
from ..engine.turns import CONJUGATE
from ..engine.values import IDENTITY, ORIGIN, Quaternion, Vector
from .clip import Clip
from .properties import Properties
from .ragdoll.bones import Bone
from .settings import Role
from .shapes.request import FitError
from .soft.entry import SceneSoftBody
from .source import SourceObject
from .visual import Visual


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
    # The objects that it was made from, its root first. A Scene that was loaded has none.
    sources: tuple[SourceObject, ...] = field(default=(), compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.body.name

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
        return SceneWorld(self, threads)


class SceneWorld(World):
    """A world that also knows its scene's game properties, scenery and markers."""

    def __init__(self, scene: Scene, threads: int | None = None) -> None:
        super().__init__(**vars(scene.settings), threads=threads)
        for entry in scene.bodies:
            self.add(entry.body)
        for joint in scene.joints:
            self.add(joint)
        for controller in scene.controllers:
            self.add(controller)
        for entry in scene.bodies:
            if fracture := entry.fracture:
                pieces = [piece.body for piece in fracture.pieces]
                self.add(Fracture(entry.name, pieces, fracture.threshold, fracture.scatter))
        for surrounding in scene.surroundings:
            self.add(surrounding)
        for soft in scene.soft_bodies:
            self.add(soft.body)
        self._entries = {entry.name: entry for entry in (*scene.entries, *scene.pieces)}
        self._soft = {entry.name: entry for entry in scene.soft_bodies}

    def properties(self, name: str) -> dict[str, object]:
        """Those of anything that has a name, as plain values. Timers have counted `time`."""
        entry = self._soft.get(name) or self._entry(name)
        return {key: item.at(self.time) for key, item in entry.properties.items()}

    def pose(self, name: str) -> tuple[Vector, Quaternion]:
        """Where a body, a marker or scenery is now, by its keyframes and its carrier."""
        entry = self._entry(name)
        if isinstance(entry, SceneBody):
            return self[name].position, self[name].rotation
        position, rotation = _columns(entry.position, entry.rotation)
        if entry.keyframes:
            tracks, keys = tracks_of({0: entry.keyframes}, 0)
            position, rotation = keys.poses(tracks, tracks.phase(np.array([self.time])))
        if entry.carrier is not None:
            carrier = self._entries[entry.carrier]
            start = _columns(carrier.position, carrier.rotation)
            now = _columns(*self.pose(entry.carrier))
            turn = compose(now[1], start[1] * CONJUGATE)
            position = now[0] + rotate(matrix_of(turn), position - start[0])
            rotation = compose(turn, rotation)
        return tuple(position[:, 0].tolist()), tuple(rotation[:, 0].tolist())

    def _entry(self, name: str) -> SceneBody | Placement:
        if name not in self._entries:
            raise KeyError(f"nothing in the scene is named {name!r}")
        return self._entries[name]


def _columns(position: Vector, rotation: Quaternion) -> Poses:
    return np.array([position], float).T, unit(np.array([rotation], float).T)
