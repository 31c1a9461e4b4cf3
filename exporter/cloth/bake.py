"""What Blender simulated, and what the artist wants of it, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ..source import SourceMesh

HELD = 0.999  # Blender holds a vertex fast from this pin weight on; a lighter one is on a spring


@dataclass(frozen=True)
class ClothSettings:
    """RigidKit's settings on a cloth or a soft body."""

    frames: tuple[int, int] | None = None  # first and last; None: where cache and timeline meet
    lead_in: int | None = 0  # frames that are left out from the first on; None: until it settles
    loop: Literal["best", "range"] | None = None  # between the best two frames, or over all
    blend: int | None = None  # frames over which a loop's end becomes its start; None: automatic
    tolerance: float = 0.001  # m
    max_triangles: int | None = None
    later_modifiers: bool = True  # whether those after the simulation shape the clip
    split: Literal["material", "color"] = "material"


@dataclass(frozen=True, eq=False)
class ClothBake:
    """V vertices at each of F frames, from `start` to the last that is wanted."""

    mesh: SourceMesh  # at `start`, with no `physics` Decimate. It gives the one topology
    positions: NDArray[np.float32]  # (F, V, 3), in the object's own coordinates at each frame
    # (F, 4, 4) each, like a SourceObject's `matrix`: for it and all above it, by their names.
    matrices: Mapping[str, NDArray[np.float64]]
    start: int  # Blender's frame of the first row. It is the cache's first, which may be negative
    first: int  # the first frame that is wanted, before any lead-in; not less than `start`
    timeline_start: int  # the scene's first frame, at which a game starts every animation
    pins: NDArray[np.float32]  # (V,): from 0 for a free vertex to 1 for one that is held fast
    period: int | None = None  # frames, if an action that cycles moves the pins or the object
    decimated: SourceMesh | None = None  # what a `physics` Decimate makes of `mesh`
