"""Meshes that were modelled as a cylinder on one of their own axes, told without a hull.

Where both rims of a cylinder round the mesh are lined with vertices, the mesh's hull lies between
that cylinder and the prism on those vertices. No other round shape comes as near.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....engine.values import Array
from .frames import ALIGNED
from .optima import TIE
from .primitives import LEAST_SIDES, Primitive
from .spanning import spanning

if TYPE_CHECKING:
    from .envelope import Envelope

WIDEST_SIDE = 2 * math.pi / LEAST_SIDES * (1 + TIE)  # radians, as seen from the axis


class Drum(NamedTuple):
    cylinder: Primitive
    angles: Array  # (W,): of the vertices on its wall, from its X
    dip: float  # the most that the hull lies under the cylinder's wall

    @property
    def side_normals(self) -> Array:
        """(S, 3): those of the outline that the mesh shows along the axis."""
        starts, sides = _sides(self.angles)
        angles = (starts + sides / 2)[sides > TIE]
        result: Array = np.column_stack([np.cos(angles), np.sin(angles)]) @ self.cylinder.axes[:2]
        return result


def drum_of(envelope: Envelope) -> Drum | None:
    (low, high), noise = envelope.bounds, envelope.noise
    for axis in 2, 0, 1:
        along = envelope.points[:, axis]
        ends = along <= low[axis] + noise, along >= high[axis] - noise
        is_capped = min(map(np.count_nonzero, ends)) >= LEAST_SIDES
        if is_capped and (drum := _drum(envelope, ALIGNED[axis], ends)):
            return drum
    return None


def _drum(envelope: Envelope, axis: Array, ends: tuple[Array, Array]) -> Drum | None:
    """`ends`, (N,) each, tell which points are lowest and highest along `axis`."""
    cylinder = spanning("cylinder", envelope.points, axis)
    x, y = cylinder.axes[:2] @ (envelope.points - cylinder.center).T
    radius = float(cylinder.half[0])
    heights, slack = np.sqrt(x * x + y * y) - radius, TIE * radius + envelope.noise
    if heights.max() > slack:
        return None
    on_wall, angles = heights >= -slack, np.arctan2(y, x)
    rims = (angles[on_wall & end] for end in ends)
    widest = max(_sides(rim)[1].max() if len(rim) else math.inf for rim in rims)
    if widest > WIDEST_SIDE:
        return None
    return Drum(cylinder, angles[on_wall], radius - (radius - slack) * math.cos(widest / 2))


def _sides(angles: Array) -> tuple[Array, Array]:
    """Of the polygon with corners at these angles: where each side starts, and what it spans."""
    starts = np.sort(angles)
    return starts, np.concatenate([starts[1:], starts[:1] + 2 * math.pi]) - starts
