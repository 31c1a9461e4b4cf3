"""From each part's crumbs to a primitive or a hull."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ....engine import Collider, Hull
from ....engine.hull import convex_hull
from ....engine.quickhull import distances_outside
from ....engine.values import Array
from ..convex.envelope import NOISE_MARGIN, Envelope
from ..convex.fitting import tightest
from ..convex.hulls import budget_hull
from ..convex.parts import primitive_for
from ..convex.primitives import Primitive
from ..convex.thickening import THICKNESS, envelope_of
from ..measuring.forms import Form, Round, form_of
from ..measuring.solid import Solid
from .crumbs import split
from .frame import first_best

# Shares of the tolerance. Parts meet, so one that took all of it would leave a step or a slit.
PRIMITIVE_SLACK = 0.5
HULL_SLACK = 0.2
MAX_SINK = 0.92  # of a hull that its vertex budget cuts; its crumbs' hull may be cut a little too
SHEET = 0.4  # the thickness that a part gets where the mesh has none
BOX_LIKE = 0.6  # the share of its box that a part must fill, for that box to be tried
_STEPS = np.linspace(-1, 1, 7)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS, _STEPS), axis=-1).reshape(-1, 3)
_BOX_SKIN = _GRID[np.abs(_GRID).max(axis=1) == 1]


@dataclass(frozen=True, eq=False)
class Shaped:
    """A part, in the body's frame."""

    envelope: Envelope  # of its crumbs
    collider: Collider
    sink: float = 0.0  # how far the crumbs stick out of a hull that was cut to its budget

    def is_near(self, points: Array, distance: float) -> Array:
        """Whether each of `points`, (N, 3), is within `distance` of it."""
        heights = self._form.heights(points)
        near = heights <= distance
        if not isinstance(self._form, Round) and (doubtful := near & (heights > 0)).any():
            corners = self._form.skin.points[self._form.skin.triangles]
            near[doubtful] = distances_outside(points[doubtful], corners) <= distance
        return near

    def is_primitive_at(self, points: Array) -> bool:
        if isinstance(self.collider.shape, Hull) or not len(points):
            return False
        return bool(self.is_near(points, NOISE_MARGIN * self.envelope.noise).any())

    @cached_property
    def _form(self) -> Form:
        form = form_of(self.collider)
        assert form is not None  # only a triangle mesh has none
        return form


class Shaper:
    def __init__(self, solid: Solid, tolerance: float, max_vertices: int) -> None:
        self._solid, self._tolerance, self._max_vertices = solid, tolerance, max_vertices
        self.hull, self._halves = cache(self._hull), cache(self._halve)

    def shape(self, points: Array) -> Shaped:
        """The cheapest shape for a part with these corners."""
        envelope = envelope_of(self._thickened(points).astype(np.float32).astype(np.float64))
        primitive = primitive_for(envelope, PRIMITIVE_SLACK * self._tolerance)
        if primitive := primitive or self._buried_box(envelope):
            return Shaped(envelope, primitive.collider(envelope.noise))
        return self.hull(envelope)

    def within_vertex_budget(self, parts: list[Shaped], most: int) -> list[Shaped]:
        """`parts`, with hulls that are too round for their vertices halved, up to `most` in all."""
        parts = list(parts)
        while len(parts) < most:
            worst = int(np.argmax([part.sink for part in parts]))
            if parts[worst].sink <= MAX_SINK * self._tolerance:
                break
            parts[worst : worst + 1] = self._halves(parts[worst].envelope)
        return parts

    def _hull(self, envelope: Envelope) -> Shaped:
        hull, sink = budget_hull(envelope, self._max_vertices, HULL_SLACK * self._tolerance)
        return Shaped(envelope, Collider(Hull(hull.points)), sink)

    def _halve(self, envelope: Envelope) -> list[Shaped]:
        points = envelope.extremes
        corners = points[convex_hull(points, slack=HULL_SLACK / 10 * self._tolerance)]
        box = tightest("box", envelope)
        across = box.axes[first_best(box.half)] / box.half.max()
        pieces, _ = split(corners, (corners - box.center) @ across)
        upper = (pieces.mean(axis=1) - box.center) @ across > 0
        return [self.hull(envelope_of(pieces[side].reshape(-1, 3))) for side in (upper, ~upper)]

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
        wanted = min(SHEET * self._tolerance, THICKNESS * long)  # at most a flat mesh's
        if thin > wanted / 4:
            return points
        return np.concatenate([points + wanted / 2 * axes[0], points - wanted / 2 * axes[0]])
