"""What follows from which particles are linked."""

from __future__ import annotations

import numpy as np

from ..maths import dot, gather, rows_where, runs, starts_of, unit
from ..values import Array

# Two links carry each other on if the cosine between them is under this. A cube's edges do not.
STRAIGHT = -0.4


def edges_of(triangles: Array) -> tuple[Array, Array]:
    """The distinct edges, (E, 2), of triangles, (T, 3); and the three of each triangle, (T, 3)."""
    first, second = triangles.astype(np.int64), np.roll(triangles, -1, axis=1).astype(np.int64)
    keys = np.minimum(first, second) << 32 | np.maximum(first, second)
    distinct, sides = np.unique(keys.ravel(), return_inverse=True)
    return np.stack([distinct >> 32, distinct & 0xFFFFFFFF], axis=1), sides.reshape(-1, 3)


def straights_of(points: Array, ends: Array) -> Array:
    """(2, B): the pairs of links that carry each other on through a particle.

    Of the links at a particle, two are a pair if each is the most opposite to the other.
    """
    count = ends.shape[1]
    order = ends.ravel().argsort(kind="stable")  # each link once from either end, by particle
    hub, tip = ends.ravel().take(order), ends[::-1].ravel().take(order)
    outward = unit(gather(points, tip) - gather(points, hub))
    degree = np.bincount(hub)
    options = degree.take(hub)
    spoke, other = (
        np.repeat(np.arange(2 * count), options),
        runs(starts_of(degree).take(hub), options),
    )
    cosine = dot(gather(outward, spoke), gather(outward, other))
    best = np.lexsort([cosine, spoke]).take(starts_of(options))
    partner, spokes = other.take(best), np.arange(2 * count)
    paired = (partner.take(partner) == spokes) & (spokes < partner) & (cosine.take(best) < STRAIGHT)
    return order.take([spokes[paired], partner[paired]]) % count


def colors_of(ends: Array, count: int) -> Array:
    """(E,): for each link the lowest number that no earlier one at either of its ends has.

    Taken in order, a grid's links need hardly more colours than meet at a particle. The parallel
    method of `dynamics.coloring` would take half as many again, and this runs only once.
    """
    used, colors = [0] * count, []
    for a, b in ends.T.tolist():
        taken = used[a] | used[b]
        free = ~taken & (taken + 1)
        used[a], used[b] = used[a] | free, used[b] | free
        colors.append(free.bit_length() - 1)
    return np.array(colors, np.int64)


def nearest_of(sources: Array, ends: Array, lengths: Array, count: int) -> tuple[Array, Array]:
    """For each particle, the nearest of `sources` along the links, or -1, and how far it is.

    Bellman and Ford's method, over the links that leave the last round's gains.
    """
    start, end, lengths = ends.ravel(), ends[::-1].ravel(), np.tile(lengths, 2)
    source, distance = np.full(count, -1, np.int64), np.full(count, np.inf)
    source[sources], distance[sources] = sources, 0
    gained = source >= 0
    while gained.any():
        tried = rows_where(gained.take(start))
        target, offer = end.take(tried), distance.take(start.take(tried)) + lengths.take(tried)
        before = distance.copy()
        np.minimum.at(distance, target, offer)
        gained = distance < before
        won = rows_where(gained.take(target) & (offer == distance.take(target)))
        source[target.take(won)] = source.take(start.take(tried.take(won)))
    return source, distance
