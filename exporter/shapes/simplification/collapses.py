"""Edge collapses that can all be made at once, and that leave the mesh sound.

A collapse moves a source vertex on to a neighbour, its target. The triangles on that edge vanish;
the rest of the source's star become a fan round the target. No other vertex moves.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.facets import TINY, cross, dot, length, unit
from ....engine.values import Array
from ..edges import edge_keys
from .stars import Stars, among, run_starts, spans

TURN_COSINE = 0.3  # a triangle that turns further in one collapse is folding over
EAR_COSINE = 0.9  # an ear that turns further would stand as a lip on the border of a tile
STEEPEST_COSINE = 0.75  # against its star as a whole; steeper only in place of steeper ones
CORNER_COSINE = 0.35  # a star with a steeper triangle is a corner, and has no way up to keep
SLIVER = 0.01  # height over length. Thinner triangles are made only in place of thinner ones.
SHAPE_WEIGHT = 0.3  # the power of a fan's thinness by which its cost is raised
TIE = 0.03  # costs this close, as a share, are equal: rounding must not decide


@dataclass(frozen=True)
class Collapses:
    """C collapses, with the F triangles of their fans in the same order."""

    sources: Array  # (C,)
    targets: Array  # (C,)
    losses: Array  # (C,) in metres; 0 just where the fan is the same surface as the star
    owners: Array  # (F,) the collapse of each fan triangle
    faces: Array  # (F,) its row in the mesh
    triangles: Array  # (F, 3) its new corners

    def only(self, wanted: Array) -> Collapses:
        rows = wanted[self.owners]
        return Collapses(
            self.sources[wanted],
            self.targets[wanted],
            self.losses[wanted],
            (np.cumsum(wanted, dtype=np.int64) - 1)[self.owners[rows]],
            self.faces[rows],
            self.triangles[rows],
        )


@dataclass(frozen=True)
class _Wedges:
    """The triangles round the source of each of M moves, N in all, in the moves' order."""

    count: int  # M
    owners: Array  # (N,) the move
    faces: Array  # (N,) the row in the mesh
    triangles: Array  # (N, 3) with the target in place of the source, and first
    stays: Array  # (N,) whether it is part of the fan, or vanishes

    def sum(self, values: Array) -> Array:
        return np.bincount(self.owners, values, self.count)

    def least(self, values: Array, start: float) -> Array:
        result = np.full(self.count, start)
        np.minimum.at(result, self.owners, values)
        return result


def sound_collapses(
    stars: Stars, vertices: Array, max_cost: float, free: float, facing: Array
) -> tuple[Collapses, Array]:
    """Every sound collapse of `vertices` up to `max_cost`, and a score for each: low is good.

    Costs under `free` hardly count, so that shape decides. No triangle turns against its `facing`.
    """
    chosen = np.zeros(len(stars.points), bool)
    chosen[vertices] = True
    moves = np.flatnonzero(chosen[stars.sources] & (stars.costs <= max_cost))
    sources, targets = stars.sources[moves], stars.targets[moves]
    wedges = _wedges(stars, chosen, sources, targets)
    owners, faces, stays = wedges.owners, wedges.faces, wedges.stays

    source, (a, b, c) = stars.points[sources[owners]], stars.points[wedges.triangles.T]
    normals = cross(b - a, c - a)
    areas, normals = length(normals) / 2, unit(normals)
    heights = -wedges.least(-np.abs(dot(normals, source - a)), 0.0)
    # A star that is folded flat can change its outline without leaving its plane.
    spread = np.abs(wedges.sum(areas - stars.areas[faces])) / wedges.sum(
        length(b - source) + length(c - source)
    )
    losses = np.maximum(heights, spread)
    thinnest = wedges.least(np.where(stays, _plumpness(a, b, c, areas), 1), 1.0)
    excused = wedges.least(_plumpness(source, b, c, stars.areas[faces]), SLIVER)

    sound = _keeps_topology(stars, wedges) & ~_folds(stars, wedges, normals, facing)
    sound &= thinnest >= excused * (1 - TIE)
    turns = wedges.least(np.where(stays, dot(normals, stars.normals[faces]), 1), 1.0)
    sound &= turns >= np.where(_leaves_an_ear(stars, wedges, targets), EAR_COSINE, TURN_COSINE)
    scores = (stars.costs[moves] + free)[sound] / np.maximum(thinnest[sound], TINY) ** SHAPE_WEIGHT
    fans = owners[stays], faces[stays], wedges.triangles[stays]
    return Collapses(sources, targets, losses, *fans).only(sound), np.floor(np.log(scores) / TIE)


def best_of_each(collapses: Collapses, scores: Array) -> Array:
    """(C,) whether each collapse has its source's lowest score, and that is finite."""
    order = np.lexsort((scores, collapses.sources))
    best = np.zeros(len(scores), bool)
    best[order[run_starts(collapses.sources[order])]] = True
    return best & np.isfinite(scores)


def compatible(stars: Stars, collapses: Collapses) -> Array:
    """(C,) whether each may be made with the others: no two may make one edge or one triangle."""
    apex, rim = collapses.triangles[:, :1], collapses.triangles[:, 1:]
    spokes, owners = edge_keys(apex, rim).ravel(), collapses.owners
    new = ~among(spokes, stars.keys)
    # A triangle is known by the edge between its outer indices, and its middle one, scrambled.
    low, middle, high = np.sort(collapses.triangles, axis=1).T
    keys = np.concatenate([spokes[new], ~(edge_keys(low, high) ^ (middle * 0x9E3779B1))])
    makers = np.concatenate([owners.repeat(2)[new], owners])
    order = np.lexsort((makers, keys))
    keys, makers = keys[order], makers[order]
    fits = np.ones(len(collapses.sources), bool)
    fits[makers[1:][(keys[1:] == keys[:-1]) & (makers[1:] != makers[:-1])]] = False
    return fits


def _wedges(stars: Stars, chosen: Array, sources: Array, targets: Array) -> _Wedges:
    flat = stars.triangles.ravel()
    corners = np.flatnonzero(chosen[flat])
    corners = corners[np.argsort(flat[corners], kind="stable")]
    owners, rows = spans(np.searchsorted(flat[corners], sources), stars.sizes[sources])
    faces, slots = np.divmod(corners[rows], 3)
    apex = targets[owners]
    left, right = flat[3 * faces + (slots + 1) % 3], flat[3 * faces + (slots + 2) % 3]
    stays = (left != apex) & (right != apex)
    return _Wedges(len(sources), owners, faces, np.stack([apex, left, right], axis=1), stays)


def _keeps_topology(stars: Stars, wedges: _Wedges) -> Array:
    """The link condition: an edge's ends share no neighbour but the tips of its own triangles.

    Otherwise a hole or a handle would close, or two faces would come to lie on each other.
    """
    apex, left, right = wedges.triangles[~wedges.stays].T
    tips = np.sort(wedges.owners[~wedges.stays] << 32 | (left + right - apex))
    owners, fans = wedges.owners[wedges.stays], wedges.triangles[wedges.stays].T
    apex, rim = fans[0], fans[1:]
    is_tip = among(owners << 32 | rim, tips)
    sound = np.bincount(owners, minlength=wedges.count) > 0
    sound[owners[(among(edge_keys(apex, rim), stars.keys) & ~is_tip).any(axis=0)]] = False
    # Where both are tips, the triangle may exist already, as in a tetrahedron.
    suspects = np.flatnonzero(is_tip.all(axis=0))
    if len(suspects):
        edges = np.searchsorted(stars.keys, edge_keys(*rim[:, suspects]))
        beside = stars.triangles[stars.sides[:, edges]]  # (2, suspects, 3)
        exists = (beside == apex[suspects, None]).any(axis=(0, 2))
        sound[owners[suspects[exists]]] = False
    return sound


def _folds(stars: Stars, wedges: _Wedges, normals: Array, facing: Array) -> Array:
    """(M,) whether a triangle turns too far: from its star as a whole, or from `facing`."""
    before, areas = stars.normals[wedges.faces], stars.areas[wedges.faces]
    up = unit(np.stack([wedges.sum(areas * column) for column in before.T], axis=1))[wedges.owners]
    steepest = wedges.least(dot(before, up), STEEPEST_COSINE)[wedges.owners]
    turned = (dot(normals, up) < steepest - TIE) & (steepest > CORNER_COSINE)
    turned |= dot(normals, facing[wedges.faces]) < TIE
    return wedges.sum(turned & wedges.stays) > 0


def _leaves_an_ear(stars: Stars, wedges: _Wedges, targets: Array) -> Array:
    """(M,) whether a vertex is left with only one triangle, an ear."""
    apex, left, right = wedges.triangles.T
    tips = np.where(wedges.stays, apex, left + right - apex)
    at_tip = wedges.sum(~wedges.stays & (stars.sizes[tips] == 2)) > 0
    return at_tip | (stars.sizes[targets] + wedges.sum(2 * wedges.stays - 1) == 1)


def _plumpness(a: Array, b: Array, c: Array, areas: Array) -> Array:
    """Each triangle's height over its longest edge, as a share of that edge."""
    ab, bc, ca = b - a, c - b, a - c
    longest = np.maximum(np.maximum(dot(ab, ab), dot(bc, bc)), dot(ca, ca))
    return 2 * areas / np.maximum(longest, TINY)
