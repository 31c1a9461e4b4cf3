"""A mesh that loses vertices in rounds, and can take collapses back."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ....engine.values import Array, Vector
from ..measuring.nearest import TriangleTree
from ..request import Surface
from .collapses import Collapses, best_of_each, compatible, sound_collapses
from .floors import Floors
from .history import History
from .stars import Stars
from .witnesses import Witnesses, bulges

HOPE = 2.0  # a move whose cost is over so many times the limit is not worth trying
FLAT_COST = 8  # times the noise, which a small triangle's plane magnifies at a far target
TRIES = 2  # targets that a vertex tries before it waits for its star to change
FREE_SHARE = 0.1  # of the limit: among moves that cost less, the shape of the triangles decides
EAGER_SHARE = 0.5  # of the vertices: the cheapest, which a round chooses from
RISING_SHARE = 0.1  # of the vertices: so many must be in reach, or a budget raises the limit
LEAST_GAIN = 0.01  # of the triangles: a round that promises less is not worth its time
SLOW_GAIN = 0.06  # of the triangles: after a round that gains less, a budget raises the limit
LEAST_RISE, MOST_RISE = 1.04, 1.5  # by a factor that shrinks as the budget comes near

Watch = Callable[[int], None]  # told after each round how many triangles are left


class Reduction:
    """Triangles keep their index in the full mesh, their id, so regions and winding carry over."""

    def __init__(self, surface: Surface, regions: Array, noise: float, up: Vector) -> None:
        """`noise` is how far rounding may have moved a vertex."""
        self._floors = Floors(surface, up, noise)
        self._limit = noise  # the error that collapses may cause at present
        self._points, self._regions, self._noise = surface.points, regions, noise
        self._triangles = surface.triangles.astype(np.int64)  # (T, 3), by id
        self.ids = np.arange(len(self._triangles), dtype=np.int64)  # of those that are left
        self._stars = self._connect()
        self._facing = self._stars.normals  # (T, 3), by id
        self._witnesses: Witnesses | None = None
        self._restart()

    def surface(self, ids: Array | slice = slice(None)) -> Surface:
        return Surface(self._points, self._triangles[ids])

    def new_ids(self) -> Array:
        """Of the triangles that `full` does not have."""
        return self.ids[(self._triangles != self.full.triangles).any(axis=1)[self.ids]]

    def lost_ids(self) -> Array:
        """Of the triangles that only `full` has."""
        lost = np.zeros(len(self._triangles), bool)
        lost[self._full_ids] = True
        lost[self.ids] = False
        lost[self.new_ids()] = True
        return np.flatnonzero(lost)

    @cached_property
    def full_tree(self) -> TriangleTree:
        return TriangleTree(Surface(self._points, self.full.triangles[self._full_ids]))

    def flatten(self, watch: Watch) -> float:
        """Makes the collapses that lose only rounding, for good, and says how much at most."""
        noise, lost = self._noise, 0.0
        while True:
            stars = self._stars
            vertices = np.flatnonzero(stars.cheapest + self._refused <= FLAT_COST * noise)
            if not self._is_worth_a_round(len(vertices)):
                break
            vertices = stars.independent(vertices[np.argsort(_scrambled(vertices))])
            options, scores = sound_collapses(
                stars, vertices, FLAT_COST * noise, 1e3 * noise, self._facing[self.ids]
            )
            scores[options.losses > noise] = np.inf
            chosen = options.only(best_of_each(options, scores))
            self._refused[vertices] = np.inf
            self._refused[chosen.sources] = 0
            self._commit(chosen.only(compatible(stars, chosen)))
            lost += float(chosen.losses.max(initial=0))
            watch(len(self.ids))
        self._restart()
        return lost

    def coarsen(self, limit: float, watch: Watch) -> None:
        """Makes the collapses that the witnesses find within `limit`."""
        self._raise_limit(limit)
        luck = 1.0
        while True:
            vertices = np.flatnonzero(self._estimates() <= limit)
            if not self._is_worth_a_round(luck * len(vertices)):
                return
            luck = self._round(vertices, limit, len(vertices))
            watch(len(self.ids))

    def meet(self, budget: int, limit: float, watch: Watch) -> None:
        """Raises `limit` little by little, until `budget` triangles are left or none can go."""
        while (surplus := len(self.ids) - budget) > 0:
            estimates = self._estimates()
            ranked = np.sort(estimates[np.isfinite(estimates)])
            if not len(ranked):
                if not self._floors:
                    return
                self._floors.give_up()  # only they still stand in the way
                self._is_stale = True
                continue
            limit = self._limit = max(limit, ranked[min(int(RISING_SHARE * len(ranked)), surplus)])
            count = len(self.ids)
            self._round(np.flatnonzero(estimates <= limit), limit, (surplus + 1) // 2)
            if count - len(self.ids) < min(SLOW_GAIN * count, surplus / 2):
                # On a smooth surface the error goes inversely with the count: take a part of that.
                limit *= min(max((count / max(budget, 1)) ** 0.25, LEAST_RISE), MOST_RISE)
            watch(len(self.ids))

    def undo(self, ids: Array) -> Array:
        """Takes back the last collapse of each triangle, and names all that this changes."""
        restored, corners = self._history.undo(ids, len(self._triangles))
        self._triangles[restored] = corners
        self.ids = np.union1d(self.ids, restored)
        self._is_stale = True
        return restored

    def _restart(self) -> None:
        """Makes the present mesh the full one, which errors are measured from."""
        self.full, self._full_ids = Surface(self._points, self._triangles.copy()), self.ids
        self._history = History()
        # (V,) the error at which each vertex failed; forgotten when its star changes.
        self._refused = np.zeros(len(self._points))
        self._is_stale = False  # whether the stars and the witnesses must be found anew

    def _is_worth_a_round(self, collapses: float) -> bool:
        return 2 * collapses > LEAST_GAIN * len(self.ids)

    def _estimates(self) -> Array:
        """(V,) the least error that each vertex's removal might cause."""
        if self._is_stale:
            self._stars, self._is_stale = self._connect(), False
            self._refused[:] = 0
            if self._witnesses:
                tree = TriangleTree(self.surface(self.ids))
                self._witnesses.homes = self.ids[tree.nearest(self._witnesses.points)[1]]
        return np.maximum(self._stars.cheapest / HOPE, self._refused)

    def _round(self, vertices: Array, limit: float, most: int) -> float:
        """Tries some of `vertices`, and estimates what share of the rest would succeed."""
        stars, free = self._stars, FREE_SHARE * limit
        classes = np.floor(2 * np.log2(1 + stars.cheapest[vertices] / free))
        vertices = vertices[np.lexsort((_scrambled(vertices), classes))]
        vertices = stars.independent(vertices[: int(EAGER_SHARE * len(self.ids) / 2) + 1])[:most]
        options, scores = sound_collapses(stars, vertices, np.inf, free, self._facing[self.ids])
        self._refused[vertices] = np.inf
        passed = self._witnessed(options, scores, limit)
        self._commit(passed)
        return (len(passed.sources) + 1) / (len(vertices) + 1)

    def _witnessed(self, options: Collapses, scores: Array, limit: float) -> Collapses:
        """The options that pass, at most one for a vertex. The witnesses move on to their fans."""
        witnesses = self._witnesses = self._witnesses or Witnesses(self._stars, self.ids, limit)
        passed, moves = np.zeros(len(scores), bool), []
        for _ in range(TRIES):
            best = best_of_each(options, scores)
            if not best.any():
                break
            tried, trial = np.flatnonzero(best), options.only(best)
            errors, displaced, rows = witnesses.judge(self._stars, self.ids, trial)
            if (near := errors <= limit).any():
                errors[near] = np.maximum(errors[near], bulges(self._stars, trial.only(near)))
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
        before = self._stars.triangles
        claims = self._stars.claims(collapses.sources)
        stays = claims < 0
        self._history.add(self.ids[~stays], before[~stays], claims[~stays])
        self._refused[before[~stays]] = 0
        self._triangles[self.ids[collapses.faces]] = collapses.triangles
        stays[collapses.faces] = True
        self.ids = self.ids[stays]
        self._stars = self._connect()

    def _connect(self) -> Stars:
        triangles, regions = self._triangles[self.ids], self._regions[self.ids]
        floors = self._floors.among(triangles, self._limit)
        return Stars(self._points, triangles, regions, self._noise, floors, self._limit)

    def _raise_limit(self, limit: float) -> None:
        """A floor gives way by the limit, so its vertices get new moves."""
        self._limit = limit
        if self._floors:
            self._stars = self._connect()


def _scrambled(indices: Array) -> Array:
    """An order without runs, in which a greedy pass over a grid ends in a few steps."""
    mixed = indices.astype(np.uint32) * np.uint32(0x9E3779B1)
    return (mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x85EBCA6B)
