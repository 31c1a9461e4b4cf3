"""Where fields are, and how strong, at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...maths import matrix_of, starts_of, unit
from ...table import columns_of, put
from ...tracks import tracks_of
from ...values import Array
from .definition import ForceField


class Course:
    """That of F fields, each in its own carrier's frame. It never changes."""

    def __init__(self, fields: Sequence[ForceField]) -> None:
        self._origin = columns_of([field.position for field in fields], 3)
        self._axis = matrix_of(unit(columns_of([field.rotation for field in fields], 4)))[:, 2]
        keyed = {row: field.keyframes for row, field in enumerate(fields) if field.keyframes}
        self._tracks = tracks_of(keyed, 0) if keyed else None
        self.is_keyed = bool(keyed) or any(field.strengths for field in fields)

        keys = [field.strengths or ((0.0, field.strength),) for field in fields]
        count = np.array([len(own) for own in keys], np.int64)
        self._first = starts_of(count)
        self._last = self._first + count - 1
        self._time, self._strength = columns_of([key for own in keys for key in own], 2)
        self._loop = np.array([field.loop for field in fields]) & (count > 1)
        # Complex numbers sort by both parts: the field, then the time.
        self._stamps = np.repeat(self._first, count) + 1j * self._time

    def __deepcopy__(self, _: object) -> Self:
        return self

    def poses(self, age: Array) -> tuple[Array, Array]:
        """Origins and axes, (3, F), of fields that were added `age`, (F,), seconds ago."""
        if self._tracks is None:
            return self._origin, self._axis
        (tracks, keys), origin, axis = self._tracks, self._origin.copy(), self._axis.copy()
        position, rotation = keys.poses(tracks, tracks.phase(age.take(tracks.body)))
        put(origin, tracks.body, position)
        put(axis, tracks.body, matrix_of(rotation)[:, 2])
        return origin, axis

    def strengths(self, age: Array) -> Array:
        """(F,)."""
        if len(self._time) == len(age):
            return self._strength
        start, end = self._time.take(self._first), self._time.take(self._last)
        since = np.maximum(age - start, 0)
        time = start + np.where(self._loop, np.fmod(since, end - start + ~self._loop), since)
        key = self._stamps.searchsorted(self._first + 1j * time, "right") - 1
        following = np.minimum(key + 1, self._last)
        span = self._time.take(following) - self._time.take(key) + (key == following)
        rise = self._strength.take(following) - self._strength.take(key)
        result: Array = self._strength.take(key) + rise * (time - self._time.take(key)) / span
        return result
