"""Each body's size and density, and what is usual in its level."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import median_high, median_low
from typing import Literal

import numpy as np

from ...engine import Collider
from ...engine.definitions import is_ever_dynamic
from ...engine.mass import mass_properties
from ...engine.values import Array, Vector
from ..assembly.bodies import DEFAULT_DENSITY, DEFAULT_MASS
from ..rotations import rotation_matrix
from ..scene import Scene, SceneBody
from ..shapes.bounds import bounds_along

# Real things lie between these two.
AIR = 1.2  # kg/m³
OSMIUM = 22_600.0  # kg/m³, the densest matter
# A sheet's collider has whatever thickness it was given. It may stand for this share of its length.
SHEET = 0.02

# What gave a body its mass: the artist, as a mass or as a density, or a default for either.
Origin = Literal["mass", "density", "default mass", "default density"]


@dataclass(frozen=True, eq=False)
class Form:
    """Colliders, measured. Bodies with equal ones share this."""

    colliders: tuple[Collider, ...]

    @cached_property
    def bounds(self) -> Array:
        """(2, 3) m, in the body's frame."""
        return bounds_along(self.colliders, np.eye(3))

    @cached_property
    def sides(self) -> list[float]:
        """m, the longest first."""
        return sorted((self.bounds[1] - self.bounds[0]).tolist(), reverse=True)

    @cached_property
    def volume(self) -> float:
        """m³"""
        solid, (longest, width, _) = mass_properties(self.colliders).volume, self.sides
        sheet = SHEET * longest * longest * width
        return max(solid, sheet if self.sides[2] < SHEET * width or not solid else 0, 1e-30)


@dataclass(frozen=True, eq=False)
class Bulk:
    entry: SceneBody
    form: Form

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def size(self) -> float:
        """m: its longest side."""
        return self.form.sides[0]

    @property
    def mass(self) -> float:
        return self.entry.body.mass

    @property
    def density(self) -> float:
        return self.mass / self.form.volume

    @property
    def is_real(self) -> bool:
        return AIR <= self.density <= OSMIUM

    @property
    def has_weight(self) -> bool:
        """Whether anything can feel its mass."""
        return is_ever_dynamic(self.entry.body) and not self.entry.body.trigger

    @cached_property
    def origin(self) -> Origin:
        """An exported file does not say, but the defaults show in its figures."""
        root = self.entry.sources[0] if self.entry.sources else None
        if math.isclose(self.density, DEFAULT_DENSITY, rel_tol=1e-3) or self.entry.bone:
            return "default density"
        if root is not None and root.game.density is not None:
            return "density"
        if self.mass == DEFAULT_MASS:
            return "default mass"
        return "mass" if root is None or root.rigid_body else "default density"

    def placed(self, point: Vector | Array) -> Array:
        """A point of the body's frame, in the world."""
        placed: Array = rotation_matrix(self.entry.rotation) @ point + self.entry.position
        return placed

    def offset_to(self, point: Vector | Array) -> Array:
        """m: the shortest way from its own bounding box to a point of the world."""
        axes = rotation_matrix(self.entry.rotation)
        own = np.subtract(point, self.entry.position) @ axes
        offset: Array = axes @ (own - own.clip(*self.form.bounds))
        return offset


class Bulks(dict[str, Bulk]):
    """Those of all bodies that have colliders, by name."""

    def __init__(self, scene: Scene) -> None:
        form_of = cache(Form)
        solid = (entry for entry in scene.bodies if entry.body.colliders)
        super().__init__((one.name, Bulk(one, form_of(one.body.colliders))) for one in solid)

    @cached_property
    def kinds(self) -> list[Bulk]:
        """One of each shape and mass, so that a hundred copies of a slip do not make it usual."""
        weighty = (bulk for bulk in self.values() if bulk.has_weight)
        return list({(bulk.form, bulk.mass): bulk for bulk in weighty}.values())

    @cached_property
    def usual_density(self) -> float | None:
        """None unless most of the level was given real masses. Many games keep to none."""
        real = [one.density for one in self.kinds if one.is_real and one.origin != "default mass"]
        if not real or 2 * len(real) < len(self.kinds):
            return None
        return median_high([*real, DEFAULT_DENSITY])  # wood has the casting vote among a few

    @cached_property
    def middle_density(self) -> float:
        """Of the bodies that have weight, real or not. There must be one."""
        return median_low(bulk.density for bulk in self.values() if bulk.has_weight)

    def usual_mass(self, bulk: Bulk) -> float | None:
        """That of most bodies of its shape, where there are enough to tell."""
        masses = self._masses[bulk.form]
        return masses[len(masses) // 2] if len(masses) > 2 else None

    @cached_property
    def _masses(self) -> dict[Form, list[float]]:
        masses = defaultdict(list)
        for bulk in sorted(self.values(), key=lambda bulk: bulk.mass):
            if bulk.has_weight:
                masses[bulk.form].append(bulk.mass)
        return masses
