"""A contact: a point of a soft body, and a plane that rides on a body."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...table import Table
from ...values import Array
from .surface import Surface

if TYPE_CHECKING:
    from ...simulation import Simulation


@dataclass
class Touches(Table):
    """M of them as the tick begins, in the world."""

    corners: Array  # (3, M): the point's particles, repeated where it has fewer
    shares: Array  # (3, M): its barycentric coordinates
    normal: Array  # (3, M): out of the body
    clearance: Array  # (M,) m: how much nearer it may come; negative in overlap
    point: Array  # (3, M) m: of the body
    piece: Array  # (M,)
    region: Array  # (M,): of the piece, if that is a mesh

    def friction(self, simulation: Simulation, surface: Surface) -> Array:
        pieces = simulation.pieces
        material = pieces.material.take(self.piece) + self.region * pieces.has_regions[self.piece]
        own = surface.friction.take(self.corners[0])
        return simulation.geometry.surfaces.friction_on(material, own).astype(np.float32)
