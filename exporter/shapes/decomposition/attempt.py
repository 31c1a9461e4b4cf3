"""One search at one tolerance: cover, shape, measure, and mend what the measure objects to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine import Collider
from ....engine.values import Array
from ..measuring.measure import bulges, measure
from ..request import FitError, Progress
from .cover import Cover
from .crumbs import crumble
from .growth import ball_reaches, crumb_reaches
from .shaping import Shaped, Shaper
from .space import Balls, Space

# Shares of the tolerance. Between the search's balls a part may bulge a little more than at them.
MARGIN = 0.9
NEAR_MISS = 0.97
MENDED = 0.8  # where it did, it is sent back this far
EXACT = 0.002  # of the diagonal: a part that bulges less follows the mesh exactly
# A cover of more times the budget than this will not be thinned into it: at first, and later on.
SURPLUS, HOPELESS = 2, 1.5
NEARLY = 0.93  # unless so much is covered by then: the rest are slivers, which go at once
MENDING_ROUNDS = 6
SPARED_AREA = 0.05  # the share of the mesh that may be left to the tolerance, with no part on it
MOST_SPARED = 0.25  # the share of the parts that this may be hoped to save


@dataclass(frozen=True)
class Compound:
    colliders: tuple[Collider, ...]  # primitives and hulls, the largest first; they may overlap
    error: FitError


class Attempt:
    """`tolerance` is a share of the diagonal, as all lengths in `space` are."""

    def __init__(self, space: Space, tolerance: float, max_parts: int, max_vertices: int) -> None:
        self.needed = 0  # about how many parts this tolerance takes, once it has run
        self._space, self._tolerance, self._max_parts = space, tolerance, max_parts
        self._allowed = tolerance * space.frame.scale  # m
        self._crumbs = crumble(space, tolerance)
        self._shaper = Shaper(space.solid, self._allowed, max_vertices)
        self._shaped: dict[bytes, Shaped] = {}  # by their crumbs

    def run(self, progress: Progress, leeway: float = 1.0) -> Compound | None:
        """The truest compound that was found; none if the parts are too few.

        Only a bulge of over `leeway` times the tolerance is mended.
        """
        cover = self._cover(stretch(progress, 0.0, 0.5))
        found: list[Compound] = []
        for done in range(MENDING_ROUNDS):
            if cover is None or len(cover.parts) > (1 + MOST_SPARED) * self._max_parts:
                break
            progress(1 - 0.5 ** (done + 1))
            shares = cover.shares()
            every = self._shape(cover.outlines(shares))
            parts = self._needed(every)
            self.needed = len(parts)
            if len(parts) > self._max_parts:
                break
            compound, peaks = self._checked(parts, leeway)
            # What the spared crumbs lay close to may have been halved since, or made a hull.
            if compound.error.sink > self._allowed and len(parts) < len(every) <= self._max_parts:
                compound, peaks = self._checked(list(every), leeway)
            found.append(compound)
            if not len(peaks):
                break
            self._mend(cover, shares, peaks)
        return min(found, key=lambda compound: compound.error.worst, default=None)

    def _cover(self, progress: Progress) -> Cover | None:
        space, crumbs, tolerance = self._space, self._crumbs, MARGIN * self._tolerance
        progress(0.0)
        balls, step = space.balls(tolerance)
        if tolerance < step / 2:
            balls += space.probes(crumbs.facets, tolerance)
        progress(0.2)
        probes = balls + space.probes(crumbs.facets, min(EXACT, tolerance / 2))

        reaches = crumb_reaches(crumbs, space.directions)
        cover = Cover(crumbs, reaches, ball_reaches(balls, space.directions))
        most = SURPLUS * self._max_parts + 8
        cover.take_islands(most)
        cover.take_exact(ball_reaches(probes, space.directions), most)
        progress(0.4)
        # Neat parts are the same at any tolerance, so a wall of many bricks must start without.
        if len(cover.parts) > self._max_parts and cover.complete(most) < NEARLY:
            cover.parts.clear()
        covered = cover.complete(most)
        if covered < NEARLY or cover.complete(3 * most) < 1:
            self.needed = round(most / covered)
            return None
        cover.thin_out(stretch(progress, 0.4, 1.0), hopeless=HOPELESS * self._max_parts + 2)
        self.needed = len(cover.parts)
        return cover

    def _shape(self, shares: list[Array]) -> dict[bytes, Array]:
        """Give each share its shape, unless it has one from an earlier round, and its key."""
        keyed = {share.tobytes(): share for share in shares}
        for key, share in keyed.items():
            if key not in self._shaped:
                corners = self._space.frame.outward(self._crumbs.points_of(share))
                self._shaped[key] = self._shaper.shape(corners)
        return keyed

    def _needed(self, shares: dict[bytes, Array]) -> list[bytes]:
        """All but the parts whose crumbs lie close to the others, which the smallest often do."""
        kept, spared = list(shares), np.zeros(len(self._crumbs.areas), bool)
        for key in kept[:0:-1]:
            others = [self._shaped[other] for other in kept if other != key]
            if self._lie_close(spared | shares[key], others):
                spared |= shares[key]
                kept.remove(key)
        return kept

    def _lie_close(self, chosen: Array, parts: list[Shaped]) -> bool:
        """Whether each of the `chosen` crumbs lies wholly within the tolerance of some one part."""
        crumbs = self._crumbs
        if crumbs.areas[chosen].sum() > SPARED_AREA * crumbs.areas.sum():
            return False
        rows = chosen[crumbs.owners]
        corners, owners = self._space.frame.outward(crumbs.points[rows]), crumbs.owners[rows]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        close = np.zeros(len(starts), bool)
        for part in parts:
            close |= np.logical_and.reduceat(part.is_near(corners, MARGIN * self._allowed), starts)
        return bool(close.all())

    def _checked(self, keys: list[bytes], leeway: float) -> tuple[Compound, Array]:
        """The parts as colliders, and the places, (N, 3), where those stand too far off."""
        solid = self._space.solid
        while True:
            whole = [self._shaped[key] for key in keys]
            parts = self._shaper.within_vertex_budget(whole, self._max_parts)
            colliders = tuple(part.collider for part in parts)
            compound = Compound(colliders, measure(solid, colliders))
            if compound.error.bulge <= leeway * self._allowed:
                return compound, np.empty((0, 3))
            # Near misses are mended too, or each would cost a round of its own once uncovered.
            peaks = bulges(solid, colliders, NEAR_MISS * self._allowed)
            # A primitive's slack comes on top of its part's bulge, and may be what went too far.
            blamed = [i for i, part in enumerate(whole) if part.is_primitive_at(peaks)]
            if not blamed:
                return compound, peaks
            for i in blamed:
                self._shaped[keys[i]] = self._shaper.hull(whole[i].envelope)

    def _mend(self, cover: Cover, shares: list[Array], peaks: Array) -> None:
        """Put balls on the `peaks`. The search saw only samples, and may have missed a crease."""
        space = self._space
        centers = space.frame.inward(peaks)
        least = (1 - MENDED) * self._tolerance
        radii = np.maximum(space.clearances(centers, MENDED * self._tolerance), least)
        if not cover.forbid(shares, ball_reaches(Balls(centers, radii), space.directions)):
            cover.complete()
            cover.thin_out(rounds=4)


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """Progress within a step that runs from `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))
