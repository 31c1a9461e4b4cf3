"""Short moves that leave bodies clear of everything."""

from __future__ import annotations

import numpy as np

from ...engine.maths import dot, gather, length, rows_where
from ...engine.values import Array
from .burial import Interiors
from .contacts import touches_among_moved, touches_if_moved
from .layout import Layout

ROUNDS = 16  # a body that is flat in a floor needs two; one that is deep in a heap is given up
CLEAR = 1e-4  # overlaps under this share of a body's size are the search's noise
SQUARE = 0.3  # a contact whose normal has a smaller cosine with the way out does not lead along it
SLIGHT = 0.1  # such a contact is left by its own normal, if it is under this share of the size


def escapes(
    layout: Layout, interiors: Interiors, rows: Array, ways: Array, limits: Array, covered: Array
) -> Array:
    """(3, n) m: how to move each body along its way, (3, n), and no farther than its limit.

    It is NaN where that does not free the body. Those that are `covered` first go up through what
    lies above them. No body is moved into a closed mesh, or out of a room.
    """
    count, sizes = len(rows), layout.sizes.take(rows)
    offsets, result = np.zeros((3, count)), np.full((3, count), np.nan)
    homes = np.where(covered, -1, interiors.holders(rows, offsets))
    place = np.zeros(len(layout.names), np.int64)
    place[rows] = np.arange(count)
    busy, rising = np.arange(count), rows_where(covered)
    for _ in range(ROUNDS):
        offsets[:, rising] += _through_cover(layout, rows.take(rising), gather(offsets, rising))
        busy = busy[length(gather(offsets, busy)) <= limits.take(busy)]
        if not len(busy):
            break
        touches = touches_if_moved(layout, rows.take(busy), gather(offsets, busy))
        touches = touches.deepest(touches.body)
        touches = touches.take(rows_where(touches.depth > CLEAR * layout.sizes.take(touches.body)))
        stuck = place.take(touches.body)
        way = gather(ways, stuck)
        facing = dot(touches.normal, way)
        aside = (np.abs(facing) < SQUARE) & (touches.depth < SLIGHT * sizes.take(stuck))
        step = np.where(aside, touches.normal, way / np.where(facing > SQUARE, facing, 1))
        offsets[:, stuck] += step * touches.depth

        clear = np.setdiff1d(busy, stuck)
        holders = interiors.holders(rows.take(clear), gather(offsets, clear))
        free = (holders < 0) | (holders == homes.take(clear))
        result[:, clear[free]] = offsets[:, clear[free]]
        rising = clear[~free & covered.take(clear)]
        busy = np.union1d(stuck, rising)
    return result


def without_clashes(layout: Layout, rows: Array, offsets: Array) -> Array:
    """The `offsets`, with NaN for the later of any two that would end in the same place."""
    known = rows_where(np.isfinite(offsets[0]))
    if len(known) < 2:
        return offsets
    touches = touches_among_moved(layout, rows.take(known), gather(offsets, known))
    clashing = touches.body[touches.depth > CLEAR * layout.sizes.take(touches.body)]
    return np.where(np.isin(rows, clashing), np.nan, offsets)


def _through_cover(layout: Layout, rows: Array, offsets: Array) -> Array:
    """(3, n): on to the next surface above each one's heart, if there is one."""
    hearts = layout.hearts(rows)
    cover = layout.cast(hearts + offsets, layout.up).distance
    rise = cover + layout.up @ (hearts - layout.soles(rows))
    return np.outer(layout.up, np.where(cover < np.inf, rise, 0))
