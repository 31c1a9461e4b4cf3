"""How far one convex shape can move in a straight line before it touches another.

By conservative advancement (Mirtich, 1996): the two shapes lie on either side of a slab as thick as
their gap, so B can move until it has crossed that slab. The gap is a convex function of the way
gone, which makes these the steps of Newton's method. They never overshoot.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..maths import EYE, cross, dot, gather, rows_where, unit_or_x, unrotate
from ..table import Table
from ..values import Array
from .search import Search, closest_points, reach_along

# A graze halves its distance in each step; any other hit needs about four.
MOST_STEPS = 48

# The shapes touch when their gap is under this many of the search's tolerances.
TOUCHING = 4

# B moves along A's surface, and not toward it, while the cosine between is under this.
LEAST_CLOSING = 1e-6


@dataclass
class Touch(Table):
    """For M pairs, in the frames of their As."""

    distance: Array  # (M,) m; infinite for a miss
    normal: Array  # (3, M): from A to B
    on_a: Array  # (3, M) m: the point of A's core
    inside: Array  # (M,) bool: they overlapped from the start


def first_touch(
    search: Search, guess: Array, heading: Array, rounding: Array, reach: Array
) -> Touch:
    """Move each B along its unit `heading`, up to `reach`. `rounding` is that of both shapes.

    One that touches from the start hits at zero, unless it is moving along or away.
    """
    count = len(search)
    normal, on_a = np.zeros((2, 3, count))
    result = Touch(np.full(count, np.inf), normal, on_a, np.zeros(count, bool))
    rows, gone = np.arange(count), np.zeros(count)
    for steps in range(MOST_STEPS):
        closest = closest_points(replace(search, position=search.position + heading * gone), guess)
        gap, closing = closest.gap - rounding, -dot(closest.normal, heading)
        touching = gap < TOUCHING * search.tolerance
        hit = rows_where(touching & ((closing > LEAST_CLOSING) | (steps > 0)))
        found = Touch(gone, closest.normal, closest.on_a, (gap < 0) & (steps == 0))
        result.put(rows.take(hit), found.take(hit))

        gone = gone + gap / np.maximum(closing, LEAST_CLOSING)
        going = rows_where(~touching & (closing > LEAST_CLOSING) & (gone <= reach))
        if not len(going):
            break
        search, guess = search.take(going), gather(closest.normal, going)
        rows, gone, heading, rounding, reach = (
            gather(part, going) for part in (rows, gone, heading, rounding, reach)
        )
    return result


def passes_by(search: Search, heading: Array, rounding: Array) -> Array:
    """(M,): whether B stays beyond a side of A's box, or the plane of A's first three vertices.

    A shape that slides on a floor of triangles or boxes grazes the edge of each that lies ahead.
    Those are no hits, but at such an edge the search cannot tell the top from the side.
    """
    a, b, c = search.vertices_a[:3].take([0, 1, 2], axis=1, mode="clip").transpose(1, 0, 2)
    sides = np.broadcast_to(EYE[:, :, None], (3, 3, len(search)))
    normals = np.concatenate([sides, unit_or_x(cross(b - a, c - a))[:, None]], axis=1)
    normals = np.concatenate([normals, -normals], axis=1)
    gaps = dot(normals, search.position[:, None]) - reach_along(search.vertices_a, normals)
    gaps -= reach_along(search.vertices_b, -unrotate(search.axes, normals)) + rounding
    leaving = dot(normals, heading[:, None]) >= -LEAST_CLOSING
    return np.logical_or.reduce(leaving & (gaps > -TOUCHING * search.tolerance))
