"""What each round of collapses changed, so that single ones can be taken back."""

from __future__ import annotations

import numpy as np

from ....engine.values import Array


class History:
    def __init__(self) -> None:
        self._rounds: list[tuple[Array, Array, Array]] = []

    def add(self, ids: Array, corners: Array, collapses: Array) -> None:
        """The triangles that a round is to change, their corners, and the collapse of each."""
        self._rounds.append((ids, corners, collapses))

    def undo(self, culprits: Array, id_count: int) -> tuple[Array, Array]:
        """Forgets the last collapse of each culprit, and the later ones that built on those.

        Returns the ids of the triangles that they touched, and the corners which those had before.
        """
        blamed, seeds = np.zeros(id_count, bool), []
        blamed[culprits] = True
        for ids, _, _ in reversed(self._rounds):
            seeds.append(blamed[ids])
            blamed[ids] = False
        restored, before = np.zeros(id_count, bool), np.empty((id_count, 3), np.int64)
        for index, (ids, corners, collapses) in enumerate(self._rounds):
            wrong = collapses[seeds.pop() | restored[ids]]
            if len(wrong):
                undone = np.isin(collapses, wrong)
                first = undone & ~restored[ids]
                before[ids[first]], restored[ids[first]] = corners[first], True
                self._rounds[index] = ids[~undone], corners[~undone], collapses[~undone]
        return np.flatnonzero(restored), before[restored]
