"""A body of water that is in a world."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ... import values
from ...handles import BodyHandle
from ...shapes import TriangleMesh
from ...systems import AdditionHandle
from ...values import Vector
from .definition import Water
from .system import Waters

if TYPE_CHECKING:
    from ...world import World


class WaterHandle(AdditionHandle[Water, Waters]):
    """To raise the water or tip it, move its `body`."""

    _system = Waters

    def __init__(self, world: World, definition: Water) -> None:
        super().__init__(world, definition)
        self.body = world._roster.find_body(definition._called, definition.body)
        body = self.body.definition
        if not body.trigger:
            raise ValueError(f"{definition._called}: its body must be a trigger, to let things in")
        if not body.colliders or any(isinstance(c.shape, TriangleMesh) for c in body.colliders):
            raise ValueError(
                f"{definition._called}: its body needs colliders with an inside, such as a Box or"
                " a Hull, and no TriangleMesh"
            )

    def __repr__(self) -> str:
        return f"<{self.definition._called}>"

    @property
    def current(self) -> Vector:
        """In m/s, on the axes of its body. A change wakes what is in the water."""
        waters, row = self._record()
        return waters.waters[row].current

    @current.setter
    def current(self, velocity: ArrayLike) -> None:
        waters, row = self._record()
        checked = values.vector(f"{self.definition._called}: current", velocity)
        waters.set_current(row, checked, self._world._simulation)

    def depth_at(self, point: ArrayLike) -> float | None:
        """How many metres `point` is under this water's surface. None if it is not in it."""
        waters, row = self._record()
        where = np.array(values.vector("point", point))[:, None]
        depth = waters.depth_in(self._world._simulation, row, where)
        return depth if math.isfinite(depth) else None

    def displaced_by(self, body: BodyHandle | str) -> float:
        """The m³ of this water that `body` takes the place of, whether it is dynamic or not."""
        waters, row = self._record()
        handle = self._world._roster.find_body(self.definition._called, body)
        return float(waters.displaced(self._world._simulation, handle._row)[row])
