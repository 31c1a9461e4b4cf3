"""Breaking a mesh's symmetry in a way that turns with it.

A symmetric mesh is full of ties. Left to rounding, they fall differently each time it is turned.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.facets import cross, length, unit
from ....engine.values import Array
from .optima import first_least

# Far over rounding, unlike each other, and together under 1 % of any distance.
PERSPECTIVE = np.array([11.3, 7.1, 4.3]) * 1e-4
STRETCH = 1 + np.array([0, 13.7, 23.9]) * 1e-4


@dataclass(frozen=True, eq=False)
class OwnFrame:
    origin: Array  # (3,)
    axes: Array  # (3, 3), as rows
    radius: float

    @classmethod
    def of(cls, points: Array) -> OwnFrame:
        """By the farthest of `points`, (N, 3), and the farthest aside. The first wins a tie."""
        origin = points.mean(axis=0)
        offsets = points - origin
        far = offsets[first_least(-length(offsets))]
        sideways = cross(unit(far), offsets)
        x, y = unit(far), unit(sideways[first_least(-length(sideways))])
        return cls(origin, np.array([x, y, cross(x, y)]), float(length(far)))

    def skewed(self, points: Array) -> Array:
        """`points` in this frame and a slight perspective, which keeps flats flat but ends ties."""
        local = (points - self.origin) @ self.axes.T
        result: Array = local * STRETCH / (1 + local @ PERSPECTIVE / self.radius)[:, None]
        return result
