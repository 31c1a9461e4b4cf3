"""The search for few parts that between them cover every crumb.

It starts from the parts that the artist would see: the mesh's convex islands, and its exactly
convex stretches. Then the parts trade crumbs, within the tolerance, until some have none of their
own and go. At the end each part that can do so returns to its first, neater form.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

import numpy as np

from ....engine.facets import length
from ....engine.values import Array
from ..request import Progress, unwatched
from .crumbs import Crumbs
from .growth import STEPS, Reaches, grow, retreat

WORTH = 64  # of a crumb of average area. Worths are whole numbers, so that noise breaks no tie.
LEAST_WORTH = 12
NEAT_SHARE = 0.01  # of the worth: a smaller exact part is likely a strip of a curved surface
MAX_STRIPS = 6  # so many of those in a row end the search for exact parts
ROUNDS = 16
PATIENCE = 5  # rounds that may pass without a part gone
NEAR = STEPS // 40  # crumbs within this of a part are about equally near


@dataclass(eq=False)
class Part:
    reach: Array  # (K,)
    held: Array  # (N,): the crumbs that lie within it
    neat: Array | None = None  # what it held while it was an island, or exact


class Cover:
    def __init__(self, crumbs: Crumbs, reaches: Reaches, balls: Reaches) -> None:
        self.parts: list[Part] = []
        self._crumbs, self._balls, self._islands = reaches, balls, crumbs.islands
        shares = crumbs.areas / crumbs.areas.mean()
        self._worth = np.floor(shares * WORTH + 0.37).astype(np.int64) + LEAST_WORTH
        # Outlying crumbs seed parts first: they have the fewest ways to be covered.
        middles = reaches.rows[:, 0:6:2] - reaches.rows[:, 1:6:2]
        self._seeds = np.argsort(-length(middles.astype(np.float64)), kind="stable")
        self._waived = np.zeros(len(shares), bool)
        self._chance = random.Random(0).random

    def take_islands(self, most: int) -> None:
        """Make a part of each island that is convex within the tolerance, the largest first."""
        on_surface = self._islands >= 0
        worths = np.bincount(self._islands[on_surface], self._worth[on_surface])
        bare = self._holders() == 0
        for island in np.argsort(-worths, kind="stable")[:most]:
            (own,) = (self._islands == island).nonzero()
            if worths[island] < NEAT_SHARE / 4 * worths.sum():
                break
            if bare[own].any() and not len(self._balls.within(reach := self._crumbs.span(own))):
                bare &= ~self._add(reach, neat=True).held

    def take_exact(self, probes: Reaches, most: int) -> None:
        """Add parts that stay under the `probes`, for as long as the mesh has large ones."""
        bare, strips = self._holders() == 0, 0
        first = len(self.parts)
        while bare.any() and strips < MAX_STRIPS and len(self.parts) < most:
            part = self._add(self._sprout(bare, probes), neat=True)
            small = self._worth[part.held & bare].sum() < NEAT_SHARE * self._worth.sum()
            strips = strips + 1 if small else 0
            bare &= ~part.held
        grown = self.parts[first:]
        if not bare.any():
            for _ in range(2):
                self._trade(probes, [part for part in self._by_own_worth() if part in grown])
        for part in grown:
            part.reach = self._extended(part.reach, probes, np.ones(len(bare), bool), self._worth)
            part.held = part.neat = self._crumbs.mask(part.reach)
        if bare.any():
            own = self._holders() == 1
            least = NEAT_SHARE * self._worth.sum()
            self.parts[first:] = [p for p in grown if self._worth[p.held & own].sum() >= least]

    def complete(self, most: float = math.inf) -> float:
        """Cover what is still bare, with at most `most` parts in all. Gives the share covered."""
        bare = self._holders() == 0
        while bare.any() and len(self.parts) < most:
            bare &= ~self._add(self._sprout(bare, self._balls), neat=False).held
        return float(1 - bare.mean())

    def thin_out(
        self, progress: Progress = unwatched, rounds: int = ROUNDS, hopeless: float = math.inf
    ) -> None:
        """Let the parts trade crumbs, until it seems that no more of them will go.

        If over `hopeless` are left after two rounds, it gives up.
        """
        idle = 0
        for done in range(rounds):
            progress(done / rounds)
            before = len(self.parts)
            order = self._by_own_worth()
            if done % 2:
                order.sort(key=lambda _: self._chance())
            self._trade(self._balls, order)
            idle = idle + 1 if len(self.parts) == before else 0
            if idle >= PATIENCE or (done and len(self.parts) > hopeless):
                break

    def shares(self) -> list[Array]:
        """The crumbs of each part, as masks: neat where it can be, with little overlap."""
        masks = [np.zeros_like(p.held) if p.neat is None else p.neat for p in self.parts]
        neat = [part.neat is not None for part in self.parts]
        while (bare := ~np.any([self._waived, *masks], axis=0)).any():
            needed = int(np.argmax([self._worth[part.held & bare].sum() for part in self.parts]))
            masks[needed], neat[needed] = self.parts[needed].held, False

        # Loose and small parts give way first, so a table's top stays whole and its legs end there.
        holders = np.sum(masks, axis=0) + 2 * self._waived
        for i in sorted(range(len(masks)), key=lambda i: (neat[i], self._worth[masks[i]].sum())):
            own = masks[i] & (holders == 1)
            holders -= masks[i] & ~own
            masks[i] = own
        masks.sort(key=lambda mask: -self._worth[mask].sum())
        return [mask for mask in masks if mask.any()]

    def outlines(self, shares: list[Array]) -> list[Array]:
        """`shares` without the cubes whose middles some share's surface takes in anyway.

        Those would only push a face out of true.
        """
        is_cube = self._islands < 0
        cubes = self._crumbs.rows[is_cube]
        middles = Reaches((cubes - cubes[:, np.arange(cubes.shape[1]) ^ 1]) // 2)
        idle = np.zeros(len(cubes), bool)
        for share in shares:
            if len(surface := np.flatnonzero(share & ~is_cube)):
                idle |= middles.mask(self._crumbs.span(surface))
        counted = ~is_cube
        counted[is_cube] = ~idle
        return [share & counted for share in shares if (share & counted).any()]

    def forbid(self, shares: list[Array], balls: Reaches) -> bool:
        """Start again from `shares`, with more balls, and change as little as can be.

        Says whether the parts that there were still cover everything.
        """
        self._balls = Reaches(np.concatenate([self._balls.rows, balls.rows]))
        # A cube with a ball in it was wrongly taken for solid, as beside a cavity, and is let go.
        for cube in np.flatnonzero(self._islands < 0):
            self._waived[cube] |= len(balls.within(self._crumbs.rows[cube])) > 0
        self.parts = []
        for share in shares:
            kept = retreat(self._crumbs, balls, np.flatnonzero(share & ~self._waived), self._worth)
            if len(kept):
                self._add(self._crumbs.span(kept), neat=True)
        for part in self.parts:
            bare = self._holders() == 0
            part.reach = self._extended(part.reach, self._balls, bare, self._worth)
            part.held = part.neat = self._crumbs.mask(part.reach)
        return bool(self._holders().all())

    def _trade(self, balls: Reaches, order: list[Part]) -> None:
        """In turn, each part shrinks to what no other holds, and grows into what just one does.

        It goes first for the crumbs of parts that have few of their own. One that has none goes.
        """
        holders = self._holders()
        for part in order:
            holders -= part.held
            (own,) = (holders == 0).nonzero()
            if not len(own):
                self.parts.remove(part)
                continue
            rivals = np.array(
                [other.held for other in self.parts if other is not part] or [holders]
            )
            contested = holders == 1
            rival = rivals[:, contested].argmax(axis=0)
            theirs = np.bincount(rival, self._worth[contested], len(rivals)) + WORTH
            luck = np.array([0.5 + self._chance() for _ in rivals])
            urge = np.ones(len(holders), np.int64)
            urge[contested] = np.ceil(theirs.sum() / theirs * luck).astype(np.int64)[rival]
            part.reach = self._extended(
                self._crumbs.span(own), balls, contested, self._worth * urge, urge
            )
            part.held = self._crumbs.mask(part.reach)
            holders += part.held

    def _sprout(self, bare: Array, balls: Reaches) -> Array:
        seed = self._seeds[bare[self._seeds].argmax()]
        return self._extended(self._crumbs.rows[seed], balls, bare, self._worth)

    def _extended(
        self, reach: Array, balls: Reaches, wanted: Array, worth: Array, urge: Array | None = None
    ) -> Array:
        (queue,) = wanted.nonzero()
        remoteness = self._crumbs.beyond(reach, queue)
        if urge is not None:
            remoteness = ((remoteness + NEAR) / urge[queue]).astype(np.float32)
        queue = queue[np.argsort(remoteness, kind="stable")]
        return grow(self._crumbs, balls, reach, queue, worth)

    def _add(self, reach: Array, neat: bool) -> Part:
        held = self._crumbs.mask(reach)
        self.parts.append(Part(reach, held, held if neat else None))
        return self.parts[-1]

    def _holders(self) -> Array:
        """(N,): how many parts hold each crumb. One that is waived counts as held by plenty."""
        return sum((part.held for part in self.parts), 2 * self._waived.astype(np.int16))

    def _by_own_worth(self) -> list[Part]:
        own = self._holders() == 1
        return sorted(self.parts, key=lambda part: -self._worth[part.held & own].sum())
