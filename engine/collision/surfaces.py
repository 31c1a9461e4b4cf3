"""Materials as arrays, and what two of them make when they meet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import get_args

import numpy as np

from ..definitions import Combine, Material
from ..maths import gather
from ..table import columns_of
from ..values import Array

SLIDING, STATIC, RESTITUTION, ROLLING = range(4)  # the rows of `Surfaces.between`


class Surfaces:
    def __init__(self) -> None:
        self._starts: dict[tuple[Material, ...], int] = {}
        self._values: Array = np.zeros((4, 0), np.float32)
        self._modes: Array = np.zeros((3, 0), np.int64)  # for each of the first three values

    def starts_of(self, palettes: Sequence[tuple[Material, ...]]) -> Array:
        """The number of each palette's first material. A mesh's regions count on from there."""
        new: list[Material] = []
        for palette in palettes:
            if palette not in self._starts:
                self._starts[palette] = self._values.shape[1] + len(new)
                new += palette
        if new:
            values = columns_of([_values(material) for material in new], 4, dtype=np.float32)
            modes = columns_of([_modes(material) for material in new], 3, dtype=np.int64)
            self._values = np.concatenate([self._values, values], axis=1)
            self._modes = np.concatenate([self._modes, modes], axis=1)
        return np.array([self._starts[palette] for palette in palettes], np.int64)

    def between(self, first: Array, second: Array) -> Array:
        """(4, M): sliding and static friction, restitution and rolling friction of each pair."""
        a, b = gather(self._values, first), gather(self._values, second)
        combined = a * b
        if self._modes.any():
            mode = np.maximum(gather(self._modes, first), gather(self._modes, second))
            combined[:ROLLING] = _combined(mode, a[:ROLLING], b[:ROLLING])
        combined[ROLLING] = np.maximum(a[ROLLING], b[ROLLING])
        return combined

    def friction_on(self, numbers: Array, friction: Array) -> Array:
        """(M,): that of each material against a plain one, whose own is `friction`."""
        own = self._values[SLIDING].take(numbers).astype(np.float64)
        return _combined(self._modes[SLIDING].take(numbers), own, friction)


def _combined(mode: Array, a: Array, b: Array) -> Array:
    return mode.choose([a * b, (a + b) / 2, np.minimum(a, b), np.maximum(a, b)])


def _values(material: Material) -> tuple[float, ...]:
    static = material.friction if material.static_friction is None else material.static_friction
    return material.friction, static, material.restitution, material.rolling_friction


def _modes(material: Material) -> tuple[int, ...]:
    rank = get_args(Combine).index
    friction = rank(material.friction_combine)
    return friction, friction, rank(material.restitution_combine)
