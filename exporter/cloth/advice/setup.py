"""What Blender's cloth solver starts from: on its cache's first frame, in the world, in metres."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ....engine.facets import length, unit
from ....engine.values import ORIGIN, Array, Vector

HELD = 0.999  # the weight from which Blender fixes a vertex

# Why pins stay behind when bones move.
Slip = Literal["no armature", "armature after", "no weights"]


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An object with a Collision modifier, as that modifier sees it."""

    name: str
    points: Array  # (V, 3)
    triangles: Array  # (T, 3)
    thickness: float  # its Thickness Outer

    def __eq__(self, other: object) -> bool:
        """By content, so that the editor sees when a cloth that it read again is as it was."""
        if not isinstance(other, Obstacle):
            return False
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))


@dataclass(frozen=True, eq=False)
class ClothSetup:
    """A mesh as it enters its Cloth modifier, and what is around it."""

    points: Array  # (V, 3)
    triangles: Array  # (T, 3)
    threads: Array  # (S, 2): edges with no face, which sew or hang pieces together
    pins: Array  # (V,): weights, of which 1 holds a vertex fast
    frame: int = 1
    gravity: Vector = ORIGIN  # as it acts on this cloth

    distance: float | None = None  # that it keeps from obstacles; None if it ignores them
    self_distance: float | None = None  # None without self collisions
    exempt: Array | None = None  # (V,) bool: the vertices that pass through obstacles
    obstacles: tuple[Obstacle, ...] = ()
    riders: frozenset[str] = frozenset()  # objects that move with its vertices

    smoothed_by: str | None = None  # a Subdivision modifier after Cloth
    slip: Slip | None = None  # None where something may move the pins along with bones
    rig: str | None = None  # a posed armature that it is known to belong to
    characters: Mapping[str, str] = field(default_factory=dict)  # posed armatures, by their meshes

    @property
    def names(self) -> set[str]:
        """Of the other objects that it was read from."""
        rigs = {self.rig} if self.rig else set(self.characters.values())
        return rigs | self.riders | {obstacle.name for obstacle in self.obstacles}

    @cached_property
    def size(self) -> float:
        """Its box's diagonal."""
        return float(length(np.ptp(self.points, axis=0)))

    @cached_property
    def drop(self) -> Array:
        """(3,): the direction in which it falls, or zero if it has pins or no weight."""
        return np.zeros(3) if self.pins.any() else unit(np.array(self.gravity, np.float64))

    @cached_property
    def free(self) -> Array:
        """(V,) bool: the vertices of faces that obstacles can push."""
        free = np.zeros(len(self.points), bool)
        free[self.triangles] = True
        free &= self.pins < HELD
        return free if self.exempt is None else free & ~self.exempt
