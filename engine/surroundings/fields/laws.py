"""The force of each kind of field. Arrays have a row for each of F fields, and n points."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...maths import TINY, cross, dot, length, rows_where, unit
from ...values import Array
from .definition import ForceField
from .fading import Fading, angle_from_axis
from .noise import eddies

# An inverse square grows no further within this distance (m), where it would be boundless.
CORE = 1e-3


class Offsets:
    """From fields to points. Each measure is worked out only if a field asks for it."""

    def __init__(self, laws: Laws, origin: Array, axis: Array, points: Array) -> None:
        self._laws, self.points = laws, points[:, None]
        self.axis = axis[:, :, None]  # (3, F, 1)
        self.whole = self.points - origin[:, :, None]  # (3, F, n) m

    @cached_property
    def along(self) -> Array:
        return dot(self.whole, self.axis)

    @cached_property
    def across(self) -> Array:
        result: Array = self.whole - self.axis * self.along
        return result

    @cached_property
    def from_shape(self) -> Array:
        """From the nearest place on each field's point, line or plane."""
        line, plane = self._laws.line, self._laws.plane
        result: Array = self.across * ~plane + self.axis * (self.along * ~line)
        return result

    @cached_property
    def distance(self) -> Array:
        return length(self.from_shape)


class Laws:
    """Those of F fields. It never changes."""

    def __init__(self, fields: Sequence[ForceField]) -> None:
        def column(name: str) -> Array:
            return np.array([[getattr(field, name)] for field in fields])

        kinds = column("kind")[:, 0]
        self._rows = {kind: rows_where(kinds == kind) for kind in kinds.tolist()}
        self.line, self.plane = column("shape") == "line", column("shape") == "plane"
        self.noise, self.seed = column("noise"), column("seed")
        self._side = 1.0 * (column("side") == "front") - (column("side") == "back")
        self._sphere, self._cone = column("volume") == "sphere", column("volume") == "cone"
        self._falloff = Fading([field.falloff for field in fields])
        self._radial = Fading([field.radial_falloff for field in fields])
        self._drag, self._even_drag = column("drag"), column("even_drag")
        self._inverse_square, self._inflow = column("inverse_square"), column("inflow")
        self._size, self._world_pattern = column("size"), column("world_pattern")

    def __deepcopy__(self, _: object) -> Self:
        return self

    def share(self, to: Offsets) -> Array:
        """(F, n): how much of each field reaches each point."""
        share = np.ones(to.whole.shape[1:])
        if self._side.any():
            share *= to.along * self._side >= 0
        if self._falloff.fades:
            share *= self._falloff.at(np.where(self._sphere, to.distance, np.abs(to.along)))
        if self._radial.fades:
            aside = length(to.across)
            if self._cone.any():
                aside = np.where(self._cone, angle_from_axis(to.along, aside), aside)
            share *= np.where(self._sphere, 1.0, self._radial.at(aside))
        return share

    def drag(self, strength: Array, share: Array, speed: Array) -> tuple[Array, Array]:
        """(n,) N s/m of all fields, and the part of that which grows with the speed.

        Here and below, `strength`, (F, n), has faded already.
        """
        drag = _total(self._drag * share + self._even_drag * (share > 0))
        if (rows := self._rows.get("drag")) is None:
            return drag, np.zeros(len(speed))
        by_speed = _total(strength[rows]) * speed
        return drag + by_speed, by_speed

    def push(self, to: Offsets, strength: Array) -> Array:
        """(3, n) N of all fields."""
        push = np.zeros((3, strength.shape[1]))
        for kind, rows in self._rows.items():
            if kind != "drag" and (own := strength[rows]).any():
                push += _total(self._pattern(kind, rows, to, own) * own)
        return push

    def _pattern(self, kind: str, rows: Array, to: Offsets, strength: Array) -> Array:
        """The push for each unit of strength, of the fields at `rows`."""
        pattern: Array
        if kind == "wind":
            pattern = to.axis[:, rows]
        elif kind == "force":
            distance = to.distance[rows]
            spread = np.where(self._inverse_square[rows], np.maximum(distance, CORE), 1.0)
            pattern = to.from_shape[:, rows] / (distance * spread * spread + TINY)
        elif kind == "vortex":
            across = to.across[:, rows]
            around = unit(cross(to.axis[:, rows], across)) * to.distance[rows]
            pattern = around - across * (self._inflow[rows] * strength)
        else:
            points = np.where(self._world_pattern[rows], to.points, to.whole[:, rows])
            pattern = eddies(points / self._size[rows])
        return pattern


def _total(values: Array) -> Array:
    """Over the fields, in order, which `sum` does not promise."""
    result: Array = values.cumsum(axis=-2)[..., -1, :]
    return result
