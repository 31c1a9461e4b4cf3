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
    rims: tuple[Array, Array]  # the angles of their vertices from the cylinder's X, once round
    dip: float  # the most that the hull lies under the cylinder's wall

    @property
    def side_normals(self) -> Array:
        """(S, 3): those of the sides of both rims."""
        angles = np.concatenate([(rim[1:] + rim[:-1]) / 2 for rim in self.rims])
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
    bottom, top = (_once_round(angles[on_wall & end]) for end in ends)
    widest = max((rim[1:] - rim[:-1]).max() if len(rim) else math.inf for rim in (bottom, top))
    if widest > WIDEST_SIDE:
        return None
    return Drum(cylinder, (bottom, top), radius - (radius - slack) * math.cos(widest / 2))


def _once_round(angles: Array) -> Array:
    """In order, and then the first again, a turn later."""
    angles = np.sort(angles)
    return np.concatenate([angles, angles[:1] + 2 * math.pi])
