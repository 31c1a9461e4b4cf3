"""A Scene that runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..engine import Fracture, World, values
from ..engine.fracture.handle import FractureHandle
from ..engine.maths import compose, matrix_of, rotate, unit
from ..engine.snapshots import Snapshot
from ..engine.tracks import Poses, tracks_of
from ..engine.turns import CONJUGATE
from ..engine.values import IDENTITY, Quaternion, Vector
from ..engine.world import Handle
from .copying import Move, copied
from .scene import Placement, Scene, SceneBody
from .soft.entry import SceneSoftBody
from .templates import family_of, named_in

Entry = SceneBody | Placement | SceneSoftBody


class SceneWorld(World):
    """A world that also knows its scene's game properties, scenery, markers and templates."""

    def __init__(self, scene: Scene, threads: int | None = None) -> None:
        super().__init__(**vars(scene.settings), threads=threads)
        self._scene, self._register = scene, _Register()
        self._families: dict[str, Scene] = {}
        self._registers: WeakKeyDictionary[Snapshot, _Register] = WeakKeyDictionary()
        self._take_in(scene)

    def properties(self, name: str) -> dict[str, object]:
        """Those of anything that has a name, as plain values. Timers count from its arrival."""
        entry, arrival = self._entry(name)
        return {key: item.at(self.time - arrival) for key, item in entry.properties.items()}

    def pose(self, name: str) -> tuple[Vector, Quaternion]:
        """Where a body, a marker or scenery is now, by its keyframes and its carrier."""
        entry, arrival = self._entry(name)
        if isinstance(entry, SceneBody):
            return self[name].position, self[name].rotation
        if isinstance(entry, SceneSoftBody):
            raise KeyError(f"{name!r} is a soft body, which has positions and no pose")
        position, rotation = _columns(entry.position, entry.rotation)
        if entry.keyframes and entry.enabled:
            tracks, keys = tracks_of({0: entry.keyframes}, 0)
            position, rotation = keys.poses(tracks, tracks.phase(np.array([self.time - arrival])))
        if entry.carrier is not None:
            start = _columns(*_start_of(self._entry(entry.carrier)[0]))
            now = _columns(*self.pose(entry.carrier))
            turn = compose(now[1], start[1] * CONJUGATE)
            position = now[0] + rotate(matrix_of(turn), position - start[0])
            rotation = compose(turn, rotation)
        return tuple(position[:, 0].tolist()), tuple(rotation[:, 0].tolist())

    def spawn(
        self, name: str, position: ArrayLike | None = None, rotation: ArrayLike | None = None
    ) -> str:
        """Add an enabled copy of a template, with all that belongs to it. Returns its name.

        The pose is the copy's own; what is left out is the template's. Each name in the copy is
        the original's and one suffix: "Bullet#1".
        """
        start = _start_of(self._entry(name)[0])
        if name not in self._families:
            if not any(each.name == name for each in named_in(self._scene)):
                raise ValueError(f"{name!r} is a copy or a piece: spawn what it came from")
            self._families[name] = family_of(self._scene, name)
        end = (
            start[0] if position is None else values.vector("position", position),
            start[1] if rotation is None else values.quaternion("rotation", rotation),
        )
        family = self._families[name]
        suffix = self._free_suffix(family)
        copy = copied(family, suffix, Move.between(start, end))
        names = tuple(each.name for each in (*named_in(copy), *copy.pieces))
        self._register.copies[name + suffix] = names, self._take_in(copy)
        return name + suffix

    def despawn(self, name: str) -> None:
        """Take out all that is left of the copy that `spawn` gave this name."""
        if name not in self._register.copies:
            raise KeyError(f"no copy is named {name!r}: give a name that spawn returned")
        names, handles = self._own_register().copies.pop(name)
        self.remove(*(handle for handle in handles if handle in self))
        for own in names:
            self._register.entries.pop(own, None)

    def snapshot(self) -> Snapshot:
        snapshot = super().snapshot()
        self._register.is_shared, self._registers[snapshot] = True, self._register
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        super().restore(snapshot)
        self._register = self._registers[snapshot]

    def _own_register(self) -> _Register:
        """To be changed, which one that a snapshot shares must not be."""
        if (old := self._register).is_shared:
            self._register = _Register(dict(old.entries), dict(old.copies), old.spawned)
        return self._register

    def _free_suffix(self, family: Scene) -> str:
        register = self._own_register()
        names = [each.name for each in (*named_in(family), *family.pieces)]
        while True:
            register.spawned += 1
            suffix = f"#{register.spawned}"
            if not any(n + suffix in register.entries or n + suffix in self for n in names):
                return suffix

    def _take_in(self, scene: Scene) -> tuple[Handle, ...]:
        """All of it, or else nothing."""
        handles: list[Handle] = []
        try:
            for definition in _definitions(scene):
                handles.append(self.add(definition))
        except ValueError:
            self.remove(*handles)
            raise
        for entry in (*named_in(scene), *scene.pieces):
            self._register.entries[entry.name] = entry, self.time
        fractures = (each for each in handles if isinstance(each, FractureHandle))
        return *handles, *(piece for each in fractures for piece in each.pieces)

    def _entry(self, name: str) -> tuple[Entry, float]:
        if name not in self._register.entries:
            raise KeyError(f"nothing in the scene is named {name!r}")
        return self._register.entries[name]


@dataclass
class _Register:
    """What a SceneWorld knows beside its physics."""

    entries: dict[str, tuple[Entry, float]] = field(default_factory=dict)  # and when each came
    # The names and the handles in each copy, by the name that `spawn` returned.
    copies: dict[str, tuple[tuple[str, ...], tuple[Handle, ...]]] = field(default_factory=dict)
    spawned: int = 0
    is_shared: bool = False


def _definitions(scene: Scene) -> Iterator[Any]:
    yield from (entry.body for entry in scene.bodies)
    yield from (*scene.joints, *scene.controllers)
    for entry in scene.bodies:
        if fracture := entry.fracture:
            pieces = [piece.body for piece in fracture.pieces]
            yield Fracture(entry.name, pieces, fracture.threshold, fracture.scatter)
    yield from scene.surroundings
    yield from (entry.body for entry in scene.soft_bodies)


def _start_of(entry: Entry) -> tuple[Vector, Quaternion]:
    """A soft body has no origin, so the mean of its points serves."""
    if isinstance(entry, SceneSoftBody):
        return tuple(entry.body.points.mean(axis=0, dtype=float).tolist()), IDENTITY
    return entry.position, entry.rotation


def _columns(position: Vector, rotation: Quaternion) -> Poses:
    return np.array([position], float).T, unit(np.array([rotation], float).T)
