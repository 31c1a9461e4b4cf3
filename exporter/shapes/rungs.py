"""Each kind of collider for one mesh, with its measured error. rule.py chooses among them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...engine import Collider, Hull, TriangleMesh
from ...engine.values import Array
from .cleaning import clean
from .convex.fitting import upright_capsule
from .convex.hulls import budget_hull, overhang, straddling
from .convex.parts import matches
from .convex.primitives import Primitive
from .decomposition import Compound, decompose
from .memory import Memory, fingerprint
from .request import Fit, FitError, Progress, Surface
from .simplification import simplify
from .stretching import scaled
from .traits import Traits

# A hull drops vertices until the mesh sticks out by this share of the tolerance. The rest of the
# tolerance would save few more, and a prop would visibly sink into the floor.
HULL_SLACK = 0.5
WORTH_AN_ERROR = 0.9  # a mesh that keeps more of its triangles than this may as well stay exact
TOLERANCE_STEP = 1.01  # tolerances within one such step of each other share a decomposition


class Rungs:
    def __init__(
        self,
        traits: Traits,
        authored: Surface,
        regions: Array | None,
        progress: Progress,
        memory: Memory,
    ) -> None:
        """`authored` is the mesh before it was cleaned, and `regions`, (T,), go with that."""
        self.traits = traits
        self._authored, self._regions = authored, regions
        self._progress, self._memory = progress, memory

    def primitive(self, primitive: Primitive, limit: float = np.inf) -> Fit:
        return self._convex(primitive.collider(self.traits.envelope.noise), limit)

    def primitives(self, limit: float = np.inf) -> Iterator[Fit]:
        """Those that are near the mesh's hull and do not roll falsely, the cheapest first."""
        for candidate in matches(self.traits.envelope, self.traits.tolerance):
            yield self.primitive(candidate, limit)

    def upright(self, kind: str) -> Fit:
        """An actor's sphere, capsule or cylinder, which stands on its soles."""
        traits = self.traits
        capsule = upright_capsule(traits.surface, traits.envelope, traits.request.up)
        if kind == "sphere":
            return self.primitive(replace(capsule, kind="sphere", half=np.full(3, capsule.half[2])))
        return self.primitive(replace(capsule, kind="cylinder") if kind == "cylinder" else capsule)

    @cached_property
    def hull(self) -> Fit:
        traits = self.traits
        # A floor must stay level, and a hull that was asked for is meant to be the mesh's own.
        exact = traits.request.is_convex or traits.is_level
        slack = 0.0 if exact else HULL_SLACK * traits.tolerance
        hull, sink = budget_hull(traits.envelope, traits.metrics.max_hull_vertices, slack)
        # Where the budget binds, share the error; unless it is a hollow's, which that would deepen.
        if sink > slack and traits.envelope.front is None:
            outer = straddling(traits.envelope, hull)
            fit = self._hull(outer, overhang(traits.envelope, outer), limit=sink)
            as_cut = FitError(sink=sink).tidied(0)  # to as few digits, so that a tie is no gain
            if fit.error.worst < as_cut.worst:
                return fit
        return self._hull(hull, sink)

    def compound(self, max_parts: int, may_exceed: bool) -> Fit | None:
        """Made at the mesh's own scale, so that instances of any size share the work."""
        traits, scale = self.traits, self.traits.request.scale
        tolerance = traits.tolerance / scale
        if traits.metrics.tolerance is None:  # it goes with the size, apart from rounding
            tolerance = TOLERANCE_STEP ** math.floor(math.log(tolerance, TOLERANCE_STEP))
        unscaled = Surface(self._authored.points / scale, self._authored.triangles)
        surface = traits.surface if scale == 1 else clean(unscaled, keep_loose=False)[0]
        inside = traits.vessel_up, traits.keeps_openings
        limits = tolerance, max_parts, traits.metrics.max_hull_vertices

        def make() -> Compound | None:
            solid = traits.solid if scale == 1 else traits.solid_of(surface)
            return decompose(solid, *limits, self._progress, may_exceed=may_exceed)

        content = fingerprint(surface.points, surface.triangles)
        made = self._memory.recall((content, inside, limits, may_exceed), make)
        if made is None:
            return None
        colliders = tuple(scaled(collider, scale) for collider in made.colliders)
        return Fit(colliders, error=made.error.scaled(scale).tidied(traits.noise))

    def mesh(self, tolerance: float) -> Fit:
        """Simplified to `tolerance`, and beyond it if the budget asks."""
        traits = self.traits
        surface: Surface = traits.surface
        regions = None if self._regions is None else self._regions[traits.surface.sources]
        budget, error = traits.metrics.max_triangles, FitError()
        over_budget = budget is not None and len(surface.triangles) > budget
        if (tolerance or over_budget) and traits.request.simplify is not False:
            made = simplify(
                surface,
                tolerance=tolerance,
                max_triangles=budget,
                regions=regions,
                up=traits.request.up,
                progress=self._progress,
            )
            pays = len(made.surface.triangles) <= WORTH_AN_ERROR * len(surface.triangles)
            if pays or over_budget or made.error.worst <= traits.noise:
                surface, regions = made.surface, made.regions
                error = made.error.tidied(traits.noise)
        shape = TriangleMesh(surface.points, surface.triangles, regions)
        return Fit((Collider(shape),), error=error)

    def _hull(self, hull: Surface, sink: float, limit: float = np.inf) -> Fit:
        """The hull's own `sink` is exact, also at vertices that belong to no face."""
        fit = self._convex(Collider(Hull(hull.points)), limit)
        return replace(fit, error=replace(fit.error, sink=sink).tidied(0))

    def _convex(self, collider: Collider, limit: float) -> Fit:
        findings = tuple(self.traits.envelope_findings)
        return Fit((collider,), error=self.traits.error([collider], limit), findings=findings)
