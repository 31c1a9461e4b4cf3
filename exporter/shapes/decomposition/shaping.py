"""From each part's crumbs to a primitive or a hull, checked against the mesh itself."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....engine import Collider, Hull
from ....engine.facets import area_vectors, dot, unit
from ....engine.values import Array
from ..envelope import Envelope, envelope_of
from ..fitting import tightest
from ..hulls import budget_hull
from ..parts import primitive_for
from ..primitives import DIRECTIONS, Primitive
from ..request import Surface
from ..solid import Solid
from .crumbs import split

# Shares of the tolerance. Parts meet, so one that took all of it would leave a step or a slit.
PRIMITIVE_SLACK = 0.5
HULL_SLACK = 0.2
SHEET = 0.4  # the thickness that a part gets where the mesh has none
MAX_SHEET = 0.007  # but at most this share of the part's size, as for a flat mesh
BOX_LIKE = 0.6  # the share of its box that a part must fill, for that box to be tried
_STEPS = np.linspace(-1, 1, 7)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS, _STEPS), axis=-1).reshape(-1, 3)
_BOX_SKIN = _GRID[np.abs(_GRID).max(axis=1) == 1]


@dataclass(frozen=True, eq=False)
class Shaped:
    """A part, in the body's frame."""

    envelope: Envelope  # of its crumbs
    form: Primitive | Surface  # the latter is a hull

    @cached_property
    def collider(self) -> Collider:
        if isinstance(self.form, Primitive):
            return self.form.collider(self.envelope.noise)
        return Collider(Hull(self.form.points))

    def heights(self, points: Array) -> tuple[Array, Array]:
        """How far each point lies outside it, and along which normal."""
        if isinstance(self.form, Primitive):
            normals = np.vstack([self.form.axes, -self.form.axes, DIRECTIONS])
            offsets = self.form.support(normals)
        else:
            corners = self.form.points[self.form.triangles]
            normals = unit(area_vectors(corners))
            offsets = dot(normals, corners[:, 0])
        heights = points @ normals.T - offsets
        return heights.max(axis=1), normals[heights.argmax(axis=1)]


class Shaper:
    def __init__(self, solid: Solid, tolerance: float, max_vertices: int) -> None:
        self._solid, self._tolerance, self._max_vertices = solid, tolerance, max_vertices

    def shape(self, points: Array) -> Shaped:
        """The cheapest shape for a part with these corners."""
        envelope = envelope_of(self._thickened(points).astype(np.float32).astype(np.float64))
        primitive = primitive_for(envelope, PRIMITIVE_SLACK * self._tolerance)
        primitive = primitive or self._buried_box(envelope)
        return Shaped(envelope, primitive) if primitive else self._hull(envelope)

    def mended(self, parts: list[Shaped], peaks: Array, goal: float) -> list[Shaped]:
        """`parts`, drawn in from `peaks`, (N, 3): places where they stand over `goal` off the mesh.

        The search saw only samples of the air, and may have missed the bottom of a crease.
        """
        excess = self._solid.distances(peaks) - goal
        heights = [part.heights(peaks) for part in parts]
        culprits = np.argmin([height for height, _ in heights], axis=0)
        mended = list(parts)
        for i in np.unique(culprits):
            own = culprits == i
            if isinstance(parts[i].form, Primitive):
                mended[i] = self._hull(parts[i].envelope)
            else:
                mended[i] = self._shaved(parts[i], peaks[own], heights[i][1][own], excess[own])
        return mended

    def _hull(self, envelope: Envelope) -> Shaped:
        slack = HULL_SLACK * self._tolerance
        return Shaped(envelope, budget_hull(envelope, self._max_vertices, slack)[0])

    def _shaved(self, part: Shaped, peaks: Array, normals: Array, excess: Array) -> Shaped:
        """The hull with its faces moved in under `peaks`. The mesh then sticks out a little."""
        assert isinstance(part.form, Surface)
        hull = part.form
        depths = np.minimum(1.25 * excess + 0.04 * self._tolerance, self._tolerance / 2)
        while len(peaks):
            worst = depths.argmax()
            normal = normals[worst]
            heights = (hull.points - peaks[worst]) @ normal
            depth = min(depths[worst], -heights.min() / 2)  # a thin part must not vanish
            size = np.ptp(heights)
            corners, _ = split(
                hull.points[hull.triangles], (heights + depth)[hull.triangles] / size
            )
            kept = corners[(corners.mean(axis=1) - peaks[worst]) @ normal < -depth].reshape(-1, 3)
            hull = envelope_of(kept).hull if len(kept) else hull
            left = (peaks - peaks[worst]) @ normal + depths[worst] < 0.8 * depths
            peaks, normals, depths = peaks[left], normals[left], depths[left]
        envelope = envelope_of(hull.points)
        slack = HULL_SLACK / 2 * self._tolerance
        return Shaped(envelope, budget_hull(envelope, self._max_vertices, slack)[0])

    def _buried_box(self, envelope: Envelope) -> Primitive | None:
        """The part's box, if what that adds lies inside the mesh, as a leg's end does in a seat."""
        box = tightest("box", envelope)
        if envelope.volume < BOX_LIKE * 8 * box.half.prod():
            return None
        skin = box.center + (_BOX_SKIN * box.half) @ box.axes
        allowed = PRIMITIVE_SLACK * self._tolerance
        off = skin[self._solid.distances(skin, allowed) > allowed]
        return box if self._solid.contains(off).all() else None

    def _thickened(self, points: Array) -> Array:
        offsets = points - points.mean(axis=0)
        axes = np.linalg.eigh(offsets.T @ offsets)[1].T
        thin, _, long = np.ptp(offsets @ axes.T, axis=0)
        wanted = min(SHEET * self._tolerance, MAX_SHEET * long)
        if thin > wanted / 4:
            return points
        return np.concatenate([points + wanted / 2 * axes[0], points - wanted / 2 * axes[0]])
