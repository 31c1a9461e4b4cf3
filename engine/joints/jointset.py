"""All of a world's joints."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..bodies import Bodies
from ..values import Array
from .definitions import Joint


class JointSet:
    """J joints, in the order in which they were added. Rows are never reused."""

    def __init__(self) -> None:
        self.ends: Array = np.zeros((2, 0), np.int64)  # the body, then the base; -1 is the world
        self.intact: Array = np.zeros(0, bool)  # neither broken nor removed
        self._collide: Array = np.zeros(0, bool)

    def __len__(self) -> int:
        return len(self.intact)

    def add(self, definitions: Sequence[Joint], ends: Array, bodies: Bodies) -> None:
        self.ends = np.concatenate([self.ends, ends], axis=1)
        self.intact = np.concatenate([self.intact, np.ones(len(definitions), bool)])
        self._collide = np.concatenate([self._collide, [j.collide for j in definitions]]) > 0

    def remove(self, rows: Array) -> None:
        self.intact[rows] = False

    def links(self) -> Array:
        return self.ends[:, self.intact & (self.ends >= 0).all(axis=0)]

    def excluded(self) -> Array:
        return self.ends[:, self.intact & ~self._collide & (self.ends >= 0).all(axis=0)]

    def driven(self) -> Array:
        return self.ends[0, :0]
