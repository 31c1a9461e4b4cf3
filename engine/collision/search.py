"""The normal and gap of any two convex cores, apart or overlapping, by one iteration.

Let D be the set of all a - b, with a in A and b in B. Along a unit direction n the cores overlap by
depth(n) = max over D of n·x, and the normal is the n with the least depth. If that is negative, it
is minus the distance from the origin to D, which is what GJK finds (Gilbert, Johnson and Keerthi,
1988): keep a few points of D, find the point of their hull nearest to the origin, and sample D
again in the direction from there to the origin.

In overlap the origin lies inside D, and GJK has nothing to approach. So the target here is the
origin's projection on the best plane so far, which never lies inside D, as in Nordby's "tootbird"
search. Walking toward it either reaches it, which proves the normal a local best, or finds a
better plane. Since the target is never enclosed, three points are enough, and all pairs can take
the same steps at once.

A good guess would be wasted on GJK: its first steps run sideways, to far corners of D, and on a rim
it has to find its way back by halves. So those steps may *lean* toward the normal, which samples
the corners of the face that looks along it. The test that ends a search is the same either way.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..maths import NEXT, TINY, dot, einsum, gather, length, pick, rotate, rows_where, unrotate
from ..table import Table
from ..values import Array

# The steps that may lean, and by how many times their own length: to about 11° off the normal.
# Anything from three to ten spares about as many steps.
LEANING_STEPS = 2
LEAN = 5.0

# As arrays, which NumPy takes in twice as fast as Python's numbers. All here is float64.
_ZERO, _ONE, _TINY = np.array(0.0), np.array(1.0), np.array(TINY)


@dataclass
class Closest(Table):
    """For M pairs of cores, in the frames of their As."""

    gap: Array  # (M,) m, along the normal
    normal: Array  # (3, M), from A to B
    on_a: Array  # (3, M) m: the nearest or deepest point of A
    on_b: Array  # (3, M) m: that of B


@dataclass
class Search(Table):
    """M searches under way."""

    vertices_a: Array  # (3 to 5, V, M): each core's vertices, in its own frame
    vertices_b: Array  # (3 to 5, W, M)
    axes: Array  # (3, 3, M): B's rotation
    position: Array  # (3, M) m: B's centre
    margin: Array  # (M,) m: a gap that is proved wider than this needs no more work
    tolerance: Array  # (M,) m

    def sample(self, direction: Array) -> Array:
        """(6, M): the point of D that lies farthest along `direction`, then A's part of it."""
        on_a = support(self.vertices_a, direction)
        on_b = support(self.vertices_b, -unrotate(self.axes, direction))
        return np.concatenate([on_a - rotate(self.axes, on_b) - self.position, on_a])


def closest_points(search: Search, guess: Array, leans: Array | None = None) -> Closest:
    """Refine the unit normals `guess`. In overlap, the result is the best normal near the guess.

    `leans`, (M,), marks the searches whose first steps lean toward it.
    """
    count = len(search)
    result = Closest(np.empty(count), *np.empty((3, 3, count)))
    rows = np.arange(count)

    normal, nearest = guess, search.sample(guess)
    simplex = nearest[:, None]  # (6, 1, M), and (6, 3, M) from the first step on
    depth = dot(normal, nearest[:3])
    target = normal * np.maximum(depth, _ZERO)
    for step in range(constants.SEARCH_STEPS + 1):
        toward = target - nearest[:3]
        distance = length(toward)
        busy = distance + np.minimum(depth, _ZERO) > search.tolerance
        busy &= -depth <= search.margin
        remaining = int(np.count_nonzero(busy)) if step < constants.SEARCH_STEPS else 0
        # Sorting out the finished costs about a step, so a few of them just keep going.
        if not remaining or (len(rows) > 64 and 3 * remaining < 2 * len(rows)):
            result.put(rows, Closest(-depth, normal, nearest[3:], nearest[3:] - nearest[:3]))
            if not remaining:
                break
            keep = rows_where(busy)
            search = search.take(keep)
            rows, simplex, normal, depth, toward, distance, busy = (
                gather(part, keep)
                for part in (rows, simplex, normal, depth, toward, distance, busy)
            )
        if leans is not None and step < LEANING_STEPS:
            toward = toward + normal * (LEAN * distance * leans.take(rows))
            distance = length(toward)
        direction = np.where(busy, toward / (distance + _TINY), normal)
        point = search.sample(direction)
        along = dot(direction, point[:3])
        normal, depth = np.where(along < depth, direction, normal), np.minimum(along, depth)
        target = normal * np.maximum(depth, _ZERO)
        grow = _nearest_with if simplex.shape[1] > 1 else _nearest_between
        simplex, nearest = grow(simplex, point, target)
    return result


def support(vertices: Array, direction: Array) -> Array:
    """(3, M): the point of each core that lies farthest along the unit `direction`.

    `vertices` is (3, V, M), (4, V, M) with the radii of their discs, or (5, V, M) with balls too.
    """
    terms = _terms(vertices, direction)
    vertex = pick(vertices, einsum("ivm,im->vm", vertices, terms).argmax(axis=0))
    if len(vertices) > 3:
        vertex[:2] += direction[:2] * (vertex[3] / (terms[3] + TINY))
    if len(vertices) > 4:
        vertex[:3] += direction * vertex[4]
    return vertex[:3]


def reach_along(vertices: Array, directions: Array) -> Array:
    """(K, M): how far each core reaches along each of its K unit `directions`, (3, K, M)."""
    return einsum("ivm,ikm->vkm", vertices, _terms(vertices, directions)).max(axis=0)


def _terms(vertices: Array, direction: Array) -> Array:
    """What a vertex's numbers are multiplied by, to give its reach along `direction`."""
    if len(vertices) == 3:
        return direction
    across = length(direction[:2])[None]
    if len(vertices) == 4:
        return np.concatenate([direction, across])
    return np.concatenate([direction, across, np.ones_like(across)])


def _nearest_between(simplex: Array, point: Array, target: Array) -> tuple[Array, Array]:
    """`_nearest_with` for a simplex of one point, which makes a mere segment with `point`."""
    spoke = simplex - point[:, None]
    e = spoke[:3, 0]
    s = _within_one(dot(e, target - point[:3]) / (dot(e, e) + _TINY))
    return np.concatenate([simplex, simplex, point[:, None]], axis=1), point + spoke[:, 0] * s


def _within_one(share: Array) -> Array:
    return np.minimum(np.maximum(share, _ZERO), _ONE)


def _nearest_with(simplex: Array, point: Array, target: Array) -> tuple[Array, Array]:
    """Of the three triangles that `point` makes with the simplex, the nearest to `target`.

    Returns that triangle and its nearest point. Triangle i is spanned by the spokes e and f, from
    `point` to corner i and to the next. The nearest point is point + s e + t f: the target's
    projection if that lies inside the triangle, and else the nearest point of a spoke.
    """
    spokes = simplex - point[:, None]
    e = spokes[:3]
    ee = einsum("ikm,ikm->km", e, e)
    ef = einsum("ikm,ikm->km", e, e.take(NEXT, 1))
    eg = einsum("ikm,im->km", e, target - point[:3])
    ff, fg = ee.take(NEXT, 0), eg.take(NEXT, 0)

    product = ee * ff
    determinant = product - ef * ef
    s, t = ff * eg - ef * fg, ee * fg - ef * eg
    inside = (np.minimum(s, t) >= _ZERO) & (s + t <= determinant)
    inside &= determinant > 1e-13 * product
    scale = inside / (np.abs(determinant) + TINY * TINY)
    s = np.where(inside, s * scale, _within_one(eg / (ee + _TINY)))
    t *= scale

    # The fall in the squared distance.
    gain = s * (eg + eg - s * ee - (t + t) * ef) + t * (fg + fg - t * ff)
    best = gain.argmax(axis=0)
    kept = pick(simplex, gather(_KEPT, best))
    weights = pick(np.array([s, t]), best)
    nearest = point + einsum("ikm,km->im", kept - point[:, None], weights)
    return np.concatenate([kept, point[:, None]], axis=1), nearest


_KEPT = np.array([np.arange(3), NEXT])
