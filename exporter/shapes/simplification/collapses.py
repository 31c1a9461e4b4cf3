"""Edge collapses that can all be made at once, and that leave the mesh sound.

A collapse moves a source vertex on to a neighbour, its target. The triangles on that edge vanish;
the rest of the source's star become a fan round the target. No other vertex moves.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine.facets import TINY, cross, dot, length
from ....engine.values import Array
from .stars import Stars, among, edge_keys, run_starts, spans

LEAST_TURN_COSINE = 0.3  # a triangle that turns further in one collapse is folding over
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

    flat = stars.triangles.ravel()
    corners = np.flatnonzero(chosen[flat])
    corners = corners[np.argsort(flat[corners], kind="stable")]
    owners, rows = spans(np.searchsorted(flat[corners], sources), stars.sizes[sources])
    faces, slots = np.divmod(corners[rows], 3)
    left, right = flat[3 * faces + (slots + 1) % 3], flat[3 * faces + (slots + 2) % 3]
    apex = targets[owners]
    stays = (left != apex) & (right != apex)
    sound = _keeps_topology(stars, owners, apex, left, right, stays)
    thinnest_before = np.ones(len(moves))
    np.minimum.at(thinnest_before, owners, _plumpness_of(stars, corners // 3)[rows])

    gains = -np.bincount(owners, stars.areas[faces], len(moves))
    rows = stays & sound[owners]
    owners, faces, triangles = owners[rows], faces[rows], np.stack([apex, left, right], 1)[rows]
    a, b, c = stars.points[triangles.T]
    normals = cross(b - a, c - a)
    sizes = np.maximum(length(normals), TINY)
    turned = dot(normals, stars.normals[faces]) < LEAST_TURN_COSINE * sizes
    sound[owners[turned | (dot(normals, facing[faces]) <= 0)]] = False
    thinnest, heights = np.ones(len(moves)), np.zeros(len(moves))
    np.minimum.at(thinnest, owners, _plumpness(a, b, c, sizes))
    np.maximum.at(heights, owners, np.abs(dot(normals, stars.points[sources[owners]] - a)) / sizes)
    # A star that is folded flat can change its outline without leaving its plane.
    gains += np.bincount(owners, sizes / 2, len(moves))
    spokes = np.bincount(owners, length(b - a) + length(c - a), len(moves))
    losses = np.maximum(heights, np.abs(gains) / np.maximum(spokes, TINY))
    sound &= thinnest >= np.minimum(SLIVER, thinnest_before) * (1 - TIE)

    scores = (stars.costs[moves] + free)[sound] / np.maximum(thinnest[sound], TINY) ** SHAPE_WEIGHT
    collapses = Collapses(sources, targets, losses, owners, faces, triangles)
    return collapses.only(sound), np.floor(np.log(scores) / TIE)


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


def _keeps_topology(
    stars: Stars, owners: Array, apex: Array, left: Array, right: Array, stays: Array
) -> Array:
    """The link condition: an edge's ends share no neighbour but the tips of its own triangles.

    Otherwise a hole or a handle would close, or two faces would come to lie on each other.
    """
    count = int(owners[-1]) + 1
    tips = np.sort((owners << 32 | (left + right - apex))[~stays])
    owners, apex, rim = owners[stays], apex[stays], np.stack([left[stays], right[stays]])
    is_tip = among(owners << 32 | rim, tips)
    sound = np.bincount(owners, minlength=count) > 0
    sound[owners[(among(edge_keys(apex, rim), stars.keys) & ~is_tip).any(axis=0)]] = False
    # Where both are tips, the triangle may exist already, as in a tetrahedron.
    suspects = np.flatnonzero(is_tip.all(axis=0))
    if len(suspects):
        edges = np.searchsorted(stars.keys, edge_keys(*rim[:, suspects]))
        beside = stars.triangles[stars.sides[:, edges]]  # (2, suspects, 3)
        exists = (beside == apex[suspects, None]).any(axis=(0, 2))
        sound[owners[suspects[exists]]] = False
    return sound


def _plumpness_of(stars: Stars, faces: Array) -> Array:
    a, b, c = stars.points[stars.triangles[faces].T]
    return _plumpness(a, b, c, 2 * stars.areas[faces])


def _plumpness(a: Array, b: Array, c: Array, double_areas: Array) -> Array:
    """Each triangle's height over its longest edge, as a share of that edge."""
    ab, bc, ca = b - a, c - b, a - c
    longest = np.maximum(np.maximum(dot(ab, ab), dot(bc, bc)), dot(ca, ca))
    return double_areas / np.maximum(longest, TINY)
