"""A soft body as the Scene holds it, and its visual in any state of its particles."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...engine import Rope, SoftBody
from ...engine.values import Array
from ..clip import Finish, smooth_normals
from ..properties import Properties
from ..shapes.edges import edge_keys, half_edges
from ..source import SourceObject
from ..visual import Visual
from .tubes import frames_along, side_of


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh whose V vertices each ride on a particle, and keep their offset from it."""

    visual: Visual  # in the world, as it starts
    riders: NDArray[np.int32]  # (V,): each vertex's particle
    smoothing: NDArray[np.int32]  # (V,): vertices with one number have one normal
    finish: Finish | None = None  # one that was loaded has none

    @cached_property
    def _value(self) -> tuple[object, ...]:
        return self.visual, self.riders.tobytes(), self.smoothing.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surface) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)


@dataclass(frozen=True)
class SceneSoftBody:
    """An engine soft body, with what a game needs beside its physics."""

    body: SoftBody  # named; its pins go by the names of their bodies
    surface: Surface | None = None  # None: it is not drawn
    properties: Properties = field(default_factory=dict)
    spawns_with: str | None = None  # the template that it is a part of
    # The object that it was made from. A Scene that was loaded has none.
    sources: tuple[SourceObject, ...] = field(default=(), compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.body.name

    @property
    def enabled(self) -> bool:
        return self.body.enabled

    @property
    def visual(self) -> Visual | None:
        return self.surface.visual if self.surface else None

    @cached_property
    def holders(self) -> dict[int, str | None]:
        """Each pinned particle in order, with the name of its body, or None for the world."""
        count = len(self.body.points)
        pairs = (
            (particle % count, None if pin.body is None else str(pin.body))
            for pin in self.body.pins
            for particle in np.ravel(pin.particles).tolist()
        )
        return dict(sorted(pairs))

    def mesh(self, positions: Array, torn: Array | None = None) -> tuple[Array, Array, Array]:
        """Its visual for a handle's `positions` and `torn`, in the world.

        Returns the positions and the normals of the visual's vertices, (V, 3) float32 each, and
        (T,) bool: which of its triangles are still there.
        """
        vertices, whole = self.vertices(positions, torn), self.whole_triangles(torn)
        triangles = self._drawn.visual.triangles
        shown = triangles if whole.all() else triangles[whole]
        return vertices, smooth_normals(vertices, shown, self._drawn.smoothing), whole

    def vertices(self, positions: Array, torn: Array | None = None) -> Array:
        """(V, 3) float32: as `mesh` gives them."""
        riders, offsets = self._drawn.riders, self._offsets
        if isinstance(self.body, Rope):  # a tube turns with its rope
            frames = frames_along(positions, self._side, None if torn is None else ~torn)
            offsets = np.einsum("vi,vij->vj", offsets, frames.take(riders, axis=0))
        result: Array = (positions.take(riders, axis=0) + offsets).astype(np.float32)
        return result

    def whole_triangles(self, torn: Array | None) -> Array:
        """(T,) bool: those of the visual that lie along no torn link."""
        if torn is None or not torn.any():
            return np.ones(len(self._drawn.visual.triangles), bool)
        lost = np.isin(self._sides, edge_keys(*self.body.links[torn].T))
        result: Array = ~lost.any(axis=1)
        return result

    @property
    def _drawn(self) -> Surface:
        if self.surface is None:
            raise ValueError(f"{self.body._called} has no visual")
        return self.surface

    @cached_property
    def _side(self) -> Array:
        return side_of(self.body.points.astype(np.float64))

    @cached_property
    def _offsets(self) -> Array:
        """(V, 3): along the world's axes, or a rope's own."""
        points, riders = self.body.points.astype(np.float64), self._drawn.riders
        offsets: Array = self._drawn.visual.positions - points[riders]
        if isinstance(self.body, Rope):
            offsets = np.einsum("vij,vj->vi", frames_along(points, self._side)[riders], offsets)
        return offsets

    @cached_property
    def _sides(self) -> Array:
        """(T, 3): the key of the pair of particles along each side of each triangle."""
        corners = self._drawn.riders[self._drawn.visual.triangles]
        return edge_keys(*half_edges(corners)).reshape(-1, 3)
