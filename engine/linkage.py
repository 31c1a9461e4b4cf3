"""A world's joints as links between bodies: who holds whom. joints/ solves them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .bodies import Bodies
from .joints.handle import JointHandle
from .joints.jointset import JointSet
from .maths import rows_where
from .values import Array


class Linkage:
    def __init__(self) -> None:
        self.joints = JointSet()
        self.handles: list[JointHandle | None] = []  # by row; None for a joint that was removed
        self.links: Array = np.zeros((2, 0), np.int64)  # the bodies of the joints that hold
        self.departed: list[JointHandle] = []  # removed, and not yet struck off the roster
        self._vacant = 0

    def add(self, handles: Sequence[JointHandle], ends: Array, bodies: Bodies) -> None:
        self.joints.add([handle.definition for handle in handles], ends, bodies)
        for handle in handles:
            handle._row = len(self.handles)
            self.handles.append(handle)

    def remove(self, rows: Array) -> None:
        self.joints.remove(rows)
        for row in rows.tolist():
            if (handle := self.handles[row]) is not None:
                handle._row, self.handles[row] = -1, None
                self.departed.append(handle)
                self._vacant += 1
        if 2 * self._vacant > len(self.handles):
            self.handles = [self.handles[row] for row in self.joints.compact().tolist()]
            self._vacant = 0
            self.number_handles()

    def number_handles(self) -> None:
        for row, handle in enumerate(self.handles):
            if handle is not None:
                handle._row = row

    def refresh(self) -> None:
        self.links = self.joints.links()

    def holding(self, bodies: Array) -> Array:
        """The rows of the joints, broken ones too, that have an end on one of `bodies`."""
        return rows_where(np.isin(self.joints.ends, bodies).any(axis=0))

    def joined_to(self, bodies: Array) -> Array:
        """Both ends of every link to one of `bodies`."""
        if not self.links.size:
            return bodies[:0]
        return self.links[:, np.isin(self.links, bodies).any(axis=0)].ravel()
