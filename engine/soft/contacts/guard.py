"""The last word on particles that may have gone through something that no plane stood for."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...collision import rays
from ...maths import TINY, dot, gather, length, rotate, rows_where
from ...values import Array
from .neighbours import Neighbours

if TYPE_CHECKING:
    from ...simulation import Simulation

# A particle is stopped this share of its radius before the surface, and the next tick lifts it.
STANDOFF = 0.5


def hold_back(simulation: Simulation, near: Neighbours, radius: Array, moved: Array) -> None:
    """Cut short each path in `near` where it first meets a body that does not yield.

    `radius`, (P,), and `moved`, (3, P), are those of all particles. The latter is changed.
    """
    pieces = simulation.pieces
    near = near.take(rows_where(~simulation.bodies.dynamic.take(pieces.body.take(near.piece))))
    pair, triangle = near.with_triangles(simulation)
    near = near.take(pair)
    whole = length(near.way)
    heading = near.way / (whole + TINY)
    distance, normal = rays.cast(simulation.geometry, near.shape, triangle, near.point, heading)
    hits = rows_where((distance <= whole) & (whole > 0))
    if not len(hits):
        return
    hits = hits.take(np.lexsort(((distance / (whole + TINY)).take(hits), near.particle.take(hits))))
    particle, first = np.unique(near.particle.take(hits), return_index=True)
    hits = hits.take(first)
    heading, distance = gather(heading, hits), distance.take(hits)
    steepness = np.abs(dot(heading, gather(normal, hits))) + TINY
    allowed = np.maximum(distance - STANDOFF * radius.take(particle) / steepness, 0)
    back = heading * (whole.take(hits) - allowed)
    moved[:, particle] -= rotate(gather(pieces.axes, near.piece.take(hits)), back)
