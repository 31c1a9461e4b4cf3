"""How an object is to break, as the artist set it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..visual import VisualMaterial

MOST_PIECES = 1000  # a game could not afford more bodies from one, and cutting takes seconds


@dataclass(frozen=True)
class Voronoi:
    """Each piece is what lies nearest to one of `count` points."""

    count: int = 12
    seed: int = 0


@dataclass(frozen=True)
class Slices:
    """Cuts across the object's own axes."""

    counts: tuple[int, int, int] = (2, 2, 2)  # of slices along each axis
    irregularity: float = 0.3  # from 0, for even and parallel cuts, to 1
    seed: int = 0

    @property
    def count(self) -> int:
        return math.prod(self.counts)


Pattern = Voronoi | Slices


@dataclass(frozen=True)
class FractureSettings:
    pattern: Pattern = Voronoi()
    threshold: float | None = None  # N s; None: one that suits the mass
    scatter: float = 1.0  # m/s. With none, what lands flat stays together and looks whole.
    inner: VisualMaterial | None = None  # of the cut faces; None: a plain one, like the outside
    inner_uid: int = 0  # as a SourceObject's `material_uids`
