"""The force of each kind of field. Arrays have a row for each of F fields, and n points."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...maths import TINY, cross, dot, length, unit
from ...values import Array
from .definition import ForceField
from .fading import Fading, angle_from_axis
from .noise import eddies

# An inverse square grows no further within this distance (m), where it would be boundless.
CORE = 1e-3


class Offsets:
    """From fields to points. Each measure is worked out only if a field asks for it."""

    def __init__(self, family: Family, origin: Array, axis: Array, points: Array) -> None:
        self._family, self.points = family, points[:, None]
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
        line, plane = self._family.line, self._family.plane
        result: Array = self.across * ~plane + self.axis * (self.along * ~line)
        return result

    @cached_property
    def distance(self) -> Array:
        return length(self.from_shape)


class Family:
    """The fields of one kind. It never changes."""

    def __init__(self, fields: Sequence[ForceField], rows: Sequence[int]) -> None:
        own = [fields[row] for row in rows]

        def column(name: str) -> Array:
            return np.array([[getattr(field, name)] for field in own])

        self.rows, self._kind = np.array(rows, np.int64), own[0].kind
        self.line, self.plane = column("shape") == "line", column("shape") == "plane"
        self.noise, self.seed = column("noise"), column("seed")
        self._side = 1.0 * (column("side") == "front") - (column("side") == "back")
        self._sphere, self._cone = column("volume") == "sphere", column("volume") == "cone"
        self._falloff = Fading([field.falloff for field in own])
        self._radial = Fading([field.radial_falloff for field in own])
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

    def act(self, to: Offsets, strength: Array, share: Array, speed: Array) -> tuple[Array, ...]:
        """The push, (3, F, n) N; the drag, (F, n) N s/m; and the part of that which is by speed."""
        strength = strength * share
        drag = self._drag * share + self._even_drag * (share > 0)
        if self._kind == "drag":
            by_speed = strength * speed
            return np.zeros(to.whole.shape), drag + by_speed, by_speed
        return self._push(to, strength), drag, np.zeros(share.shape)

    def _push(self, to: Offsets, strength: Array) -> Array:
        push: Array
        if self._kind == "wind":
            push = to.axis * strength
        elif self._kind == "force":
            spread = np.where(self._inverse_square, np.maximum(to.distance, CORE), 1.0)
            push = to.from_shape * (strength / (to.distance * spread * spread + TINY))
        elif self._kind == "vortex":
            around = unit(cross(to.axis, to.whole)) * (strength * to.distance)
            push = around - to.across * (self._inflow * strength * strength)
        else:
            push = (
                eddies(np.where(self._world_pattern, to.points, to.whole) / self._size) * strength
            )
        return push
