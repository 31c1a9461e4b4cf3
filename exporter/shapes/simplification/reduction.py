"""A mesh that loses vertices in rounds, and can take collapses back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.values import Array
from ..request import Surface
from .collapses import Collapses, best_of_each, compatible, sound_collapses
from .stars import Stars
from .witnesses import Witnesses

HOPE = 2.0  # a move whose cost is over so many times the limit is not worth trying
TRIES = 2  # targets that a vertex tries before it waits for its star to change
FREE_SHARE = 0.1  # of the limit: among moves that cost less, the shape of the triangles decides
EAGER_SHARE = 0.3  # of the vertices: the cheapest, which a round chooses from
RISING_SHARE = 0.2  # of the vertices: so many must be in reach, or a budget raises the limit


@dataclass(frozen=True)
class _Round:
    """The triangles that a round changed or removed."""

    ids: Array  # (N,)
    before: Array  # (N, 3)
    sources: Array  # (N,) the vertex whose collapse did it


class Reduction:
    """Triangles keep their index in the full mesh, their id, so regions and winding carry over."""

    def __init__(self, surface: Surface, regions: Array, noise: float) -> None:
        self._points, self._regions, self._noise = surface.points, regions, noise
        self.triangles = surface.triangles.astype(np.int64)  # (T, 3), by id
        self.ids = np.arange(len(self.triangles), dtype=np.int64)  # of those that are left
        self.history: list[_Round] = []
        self._stars = self._connect()
        self._facing = self._stars.normals
        self._witnesses: Witnesses | None = None
        # (V,) the error at which each vertex failed; forgotten when its star changes.
        self._refused = np.zeros(len(self._points))

    @property
    def surface(self) -> Surface:
        return Surface(self._points, self.triangles[self.ids])

    def flatten(self) -> float | None:
        """One round of collapses that lose only rounding: how much, or None if none is left."""
        stars, noise = self._stars, self._noise
        max_cost = 8 * noise  # a small triangle's plane magnifies the noise at a far target
        vertices = np.flatnonzero((stars.cheapest() <= max_cost) & (self._refused == 0))
        if not len(vertices):
            self._refused[:] = 0
            return None
        vertices = stars.independent(vertices[np.argsort(_scrambled(vertices))])
        options, scores = sound_collapses(
            stars, vertices, max_cost, 1e3 * noise, self._facing[self.ids]
        )
        chosen = options.only(
            best_of_each(options, np.where(options.heights <= noise, scores, np.inf))
        )
        self._refused[vertices] = np.inf
        self._refused[chosen.sources] = 0
        self._commit(chosen.only(compatible(stars, chosen)))
        return float(chosen.heights.max(initial=0))

    def limit_for(self, surplus: int) -> float:
        """The error at which a good part of `surplus` triangles can go; infinite if none can."""
        estimates = self._estimates(self._stars.cheapest())
        estimates = np.sort(estimates[np.isfinite(estimates)])
        if not len(estimates):
            return np.inf
        return float(estimates[min(int(RISING_SHARE * len(estimates)), surplus)])

    def coarsen(self, limit: float, surplus: int | None = None) -> bool:
        """One round of collapses that the witnesses find within `limit`; False if none is left.

        With a `surplus`, it removes about that many triangles at most.
        """
        stars = self._stars
        costs = stars.cheapest()
        vertices = np.flatnonzero(self._estimates(costs) <= limit)
        if not len(vertices):
            return False
        if self._witnesses is None:
            self._witnesses = Witnesses(stars, self.ids, limit)
        free = FREE_SHARE * limit
        classes = np.floor(2 * np.log2(1 + costs[vertices] / free))
        vertices = vertices[np.lexsort((_scrambled(vertices), classes))]
        vertices = stars.independent(vertices[: int(EAGER_SHARE * len(self.ids) / 2) + 8])
        if surplus is not None:
            vertices = vertices[: (surplus + 1) // 2]
        options, scores = sound_collapses(stars, vertices, np.inf, free, self._facing[self.ids])
        self._refused[vertices] = np.inf
        self._commit(self._witnessed(self._witnesses, options, scores, limit))
        return True

    def undo(self, ids: Array) -> None:
        """Takes back the last collapse of each of these triangles, and all that built on those.

        The mesh cannot be reduced further afterwards.
        """
        blamed, seeds = np.zeros(len(self.triangles), bool), []
        blamed[ids] = True
        for past in reversed(self.history):
            seeds.append(blamed[past.ids])
            blamed[past.ids] = False
        restored = np.zeros(len(self.triangles), bool)
        for index, (past, seed) in enumerate(zip(self.history, reversed(seeds), strict=True)):
            undone = np.isin(past.sources, past.sources[seed | restored[past.ids]])
            first = undone & ~restored[past.ids]
            self.triangles[past.ids[first]] = past.before[first]
            restored[past.ids[first]] = True
            self.history[index] = _Round(
                past.ids[~undone], past.before[~undone], past.sources[~undone]
            )
        self.ids = np.union1d(self.ids, np.flatnonzero(restored))

    def _estimates(self, costs: Array) -> Array:
        return np.maximum(costs / HOPE, self._refused)

    def _witnessed(
        self, witnesses: Witnesses, options: Collapses, scores: Array, limit: float
    ) -> Collapses:
        """The options that pass, at most one for a vertex. The witnesses move on to their fans."""
        passed = np.zeros(len(scores), bool)
        moves = []
        for _ in range(TRIES):
            tried = np.flatnonzero(best := best_of_each(options, scores))
            if not len(tried):
                break
            trial = options.only(best)
            errors, displaced, rows = witnesses.judge(self._stars, self.ids, trial)
            self._refused[trial.sources] = np.minimum(self._refused[trial.sources], errors)
            passed[tried[errors <= limit]] = True
            moves.append((tried[trial.owners[rows]], displaced, self.ids[trial.faces[rows]]))
            scores = np.where(best | (self._refused[options.sources] <= limit), np.inf, scores)
        passed[passed] = compatible(self._stars, options.only(passed))
        for option, displaced, homes in moves:
            witnesses.homes[displaced[passed[option]]] = homes[passed[option]]
        return options.only(passed)

    def _commit(self, collapses: Collapses) -> None:
        if not len(collapses.sources):
            return
        source_at = np.full(len(self._points), -1, np.int64)
        source_at[collapses.sources] = collapses.sources
        a, b, c = source_at[self._stars.triangles.T]
        sources = np.maximum(np.maximum(a, b), c)
        stays = sources < 0
        rows = np.flatnonzero(~stays)
        self.history.append(_Round(self.ids[rows], self._stars.triangles[rows], sources[rows]))
        self._refused[self._stars.triangles[rows]] = 0
        self.triangles[self.ids[collapses.faces]] = collapses.triangles
        stays[collapses.faces] = True
        self.ids = self.ids[stays]
        self._stars = self._connect()

    def _connect(self) -> Stars:
        return Stars(self._points, self.triangles[self.ids], self._regions[self.ids], self._noise)


def _scrambled(indices: Array) -> Array:
    """An order without runs, in which a greedy pass over a grid ends in a few steps."""
    mixed = indices.astype(np.uint32) * np.uint32(0x9E3779B1)
    return (mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x85EBCA6B)
