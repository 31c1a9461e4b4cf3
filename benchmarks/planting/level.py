"""A level as an artist lays it out, in one of three habits of work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rigidkit.engine.values import Array
from rigidkit.exporter.constraints import Constraint, ConstraintType
from rigidkit.exporter.playtests.statement import Playtest
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.source import (
    Animation,
    GameSettings,
    RigidBody,
    ShapeType,
    Source,
    SourceCollection,
    SourceMesh,
    SourceObject,
)

from . import models

# Collections with roles; Blender's rigid bodies with true masses; or those, all left at 1 kg.
Habit = Literal["roles", "weighed", "unweighed"]
HABITS: tuple[Habit, ...] = ("roles", "weighed", "unweighed")
FRAMES = 97  # four seconds of keys
T = TypeVar("T")


def turn(axis: int, degrees: float) -> Array:
    matrix, angle = np.eye(4), math.radians(degrees)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[a, a] = matrix[b, b] = math.cos(angle)
    matrix[b, a], matrix[a, b] = math.sin(angle), -math.sin(angle)
    return matrix


def shift(by: ArrayLike) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def volume_of(mesh: SourceMesh) -> float:
    return float(np.linalg.det(mesh.positions[mesh.triangles].astype(float)).sum() / 6)


class Level:
    """The top of its floor is at zero. Things are placed from the middle of the current `plot`."""

    def __init__(self, random: Random, habit: Habit) -> None:
        self.random, self.habit = random, habit
        self.objects: dict[str, SourceObject] = {}
        self.playtests: list[Playtest] = []
        self.budgets: dict[str, int] = {}
        self.plot = np.zeros(3)
        self.floors: list[str] = []
        self.floor_thickness = 0.0

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def one_of(self, *choices: T) -> T:
        return self.random.choice(choices)

    def add(self, name: str, at: ArrayLike, turned: Array | None = None, **fields: Any) -> str:
        """Returns its name, which is numbered as Blender would if it is taken."""
        names = (f"{name}.{number:03}" if number else name for number in range(1000))
        name = next(each for each in names if each not in self.objects)
        matrix = shift(self.plot + at) @ (np.eye(4) if turned is None else turned)
        self.objects[name] = SourceObject(name, matrix, **fields)
        return name

    def in_role(self, role: str, name: str, at: ArrayLike, **fields: Any) -> str:
        return self.add(name, at, collections=(SourceCollection(role),), **fields)

    def fixed(
        self, name: str, mesh: SourceMesh, at: ArrayLike, shape: ShapeType = "mesh", **fields: Any
    ) -> str:
        if self.habit == "roles":
            game = GameSettings(shape=self.one_of(None, shape, shape))
            return self.in_role("Terrain", name, at, mesh=mesh, game=game, **fields)
        return self.add(name, at, mesh=mesh, rigid_body=RigidBody(False, shape=shape), **fields)

    def block(self, name: str, size: Sequence[float], at: Sequence[float], **fields: Any) -> str:
        """A fixed box that stands on `at`."""
        center = np.add(at, (0, 0, size[2] / 2))
        return self.fixed(
            name, models.box(size), center, self.one_of("box", "hull", "mesh"), **fields
        )

    def loose(
        self,
        name: str,
        mesh: SourceMesh,
        at: ArrayLike,
        shape: ShapeType,
        density: float,
        **fields: Any,
    ) -> str:
        if self.habit == "roles":
            game = GameSettings(density=density)
            return self.in_role("Props", name, at, mesh=mesh, game=game, **fields)
        mass = density * volume_of(mesh) if self.habit == "weighed" else 1.0
        return self.add(name, at, mesh=mesh, rigid_body=RigidBody(shape=shape, mass=mass), **fields)

    def crate(
        self, side: float, at: Sequence[float], heading: float = 0, name: str = "Crate"
    ) -> str:
        """It stands on `at`. Half of all crates are Blender's cube, with a scale left unapplied."""
        center, shape = np.add(at, (0, 0, side / 2)), self.one_of("box", "hull")
        mesh, density = models.box((side,) * 3), self.between(80, 400)
        name = self.loose(name, mesh, center, shape, density, turned=turn(2, heading))
        if self.one_of(True, False):
            self.change(name, mesh=models.box((2, 2, 2)))
            self.scale(name, side / 2)
        return name

    def lift(self, name: str, size: Sequence[float], at: ArrayLike, heights: ArrayLike) -> str:
        """A keyframed platform, which is `heights` above `at` on each frame."""
        body = RigidBody(False, animated=True, shape="box")
        name = self.add(name, at, mesh=models.box(size), rigid_body=body, keyframed=True)
        self.key(name, heights)
        return name

    def key(self, name: str, heights: ArrayLike) -> None:
        keys = np.tile(self.objects[name].matrix, (FRAMES, 1, 1))
        keys[:, 2, 3] += heights
        always = np.ones(FRAMES, bool)
        self.change(name, animation=Animation(keys, always, always))

    def join(
        self,
        kind: ConstraintType,
        ends: tuple[str, str],
        at: ArrayLike,
        turned: Array | None = None,
        **settings: Any,
    ) -> str:
        constraint = Constraint(kind, *ends, **settings)
        return self.add("Constraint", at, turned, constraint=constraint)

    def change(self, name: str, part: str | None = None, **fields: Any) -> None:
        """Changes the object, or its settings of the name `part`."""
        item = self.objects[name]
        if part:
            fields = {part: replace(getattr(item, part), **fields)}
        self.objects[name] = replace(item, **fields)

    def position(self, name: str) -> Array:
        return self.objects[name].matrix[:3, 3]

    def size(self, name: str) -> Array:
        item = self.objects[name]
        assert item.mesh is not None
        return np.ptp(item.mesh.positions, axis=0) * np.linalg.norm(item.matrix[:3, :3], axis=0)

    def move(self, name: str, by: ArrayLike) -> None:
        self.change(name, matrix=shift(by) @ self.objects[name].matrix)

    def scale(self, name: str, by: ArrayLike) -> None:
        self.change(name, matrix=self.objects[name].matrix * [*np.broadcast_to(by, 3), 1])

    def source(self) -> Source:
        """Most levels lie askew or far from the origin, and all are rounded as Blender rounds."""
        far = self.one_of(0, 30, 300)
        frame = shift([self.between(-far, far) / share for share in (1, 1, 10)])
        frame = frame @ turn(2, self.one_of(0, 90, self.between(0, 360)))
        placed = tuple(_placed(self.objects[name], frame) for name in sorted(self.objects))
        settings, tests = Layer(budgets=self.budgets), tuple(self.playtests)
        return Source(placed, settings=settings, playtests=tests, frames=FRAMES)


def _placed(item: SourceObject, frame: Array) -> SourceObject:
    def rounded(matrices: Array) -> Array:
        return (frame @ matrices).astype(np.float32).astype(np.float64)

    keys = item.animation and replace(item.animation, matrices=rounded(item.animation.matrices))
    game = replace(item.game, velocity=tuple((frame[:3, :3] @ item.game.velocity).tolist()))
    return replace(item, matrix=rounded(item.matrix), animation=keys, game=game)
