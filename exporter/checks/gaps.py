"""Where two rims face each other across a gap that a foot or a wheel can drop into."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine.collision.tree import Tree, boxes_between, overlapping
from ...engine.maths import TINY, cross, dot, gather, length, rows_where, runs, unit
from ...engine.table import Table
from ...engine.values import Array
from .layout import Layout
from .rims import Rims

# Lengths are metres, times the world's length scale.
NARROWEST = 0.008  # nothing that a game simulates fits into less
WIDEST = 0.25  # a foot's length. More is plain to see, and meant to be jumped
STEP = 0.15  # rims whose heights differ by more belong to different floors
FACING = math.cos(math.radians(12))  # rims at a greater angle make a corner, not a crack
TILTED = math.cos(math.radians(0.2))  # a slope that would close a deep, narrow gap to a plumb line
KINK = math.cos(math.radians(46))  # the sharpest bend between two floors, as at a steep ramp
STRETCH = 1.0  # rims are judged in lengths of at most this, since things may cover a part
MOST_STRETCHES = 64  # of one pair of rims
SLIVER = 1e-4  # a shorter stretch is rounding, where two corners meet
BATCH = 2048  # rims at a time, since each of a fine mesh's has hundreds of neighbours

PLANK = 0.6  # what is narrower behind its rim is a plank, a tread or the top of a wall
SPACING = 0.15  # of that width: a wider gap is the spacing of stepping stones
SHALLOW = 0.1  # a gap that is no deeper than this, or than it is wide, is a groove
# What stands over other ground is a floor, and not a table or a crate, if it is this wide, and so
# many times as wide as it is thick.
ROOM = 1.9
SLAB = 2.5
HEADROOM = 0.3  # this far above a crack there must be air
BROAD = 8.0  # a floor is not measured farther than this from its rim


@dataclass
class Gaps(Table):
    """G stretches of gap."""

    rim: Array  # (2, G): the two sides
    middle: Array  # (3, G) m
    across: Array  # (3, G): from the first side to the second, level
    width: Array  # (G,) m
    length: Array  # (G,) m
    rise: Array  # (G,) m: from the first side to the second


class Survey:
    def __init__(self, layout: Layout, rims: Rims, scale: float) -> None:
        self._layout, self._rims, self._scale, self._up = layout, rims, scale, layout.up[:, None]
        self._outward = unit(cross(rims.end - rims.start, self._up))
        self._along = cross(self._up, self._outward)
        self._boxes = boxes_between(
            np.minimum(rims.start, rims.end), np.maximum(rims.start, rims.end)
        )
        self._tree = Tree.build(self._boxes, np.arange(len(rims)))

    def cracks(self) -> Gaps:
        batches = np.split(np.arange(len(self._rims)), range(BATCH, len(self._rims), BATCH))
        gaps = Gaps.join([self._stretches(self._facing(rows)) for rows in batches])
        if not len(gaps):
            return gaps
        drop = self._drop(gaps)
        deep = rows_where(drop > np.maximum(SHALLOW * self._scale, gaps.width))
        gaps, drop = gaps.take(deep), drop.take(deep)
        return gaps.take(rows_where(self._is_between_floors(gaps, drop))) if len(gaps) else gaps

    def _near(self, boxes: Array) -> tuple[Array, Array]:
        return self._tree.search(overlapping(boxes), np.zeros(boxes.shape[1], np.int64))

    def _facing(self, rows: Array) -> Array:
        """(2, M): each of these rims with each later one that is near and looks at it."""
        query, other = self._near(gather(self._boxes, rows) - WIDEST * self._scale)
        one = rows.take(query)
        facing = dot(gather(self._outward, one), gather(self._outward, other)) < -FACING
        pairs = np.array([one, other])[:, facing & (one < other)]
        return gather(pairs, np.lexsort(pairs))

    def _stretches(self, pairs: Array) -> Gaps:
        """The parts of the pairs' common lengths where the gap has a crack's width."""
        one, other = (self._rims.take(side) for side in pairs)
        along, outward = gather(self._along, pairs[0]), gather(self._outward, pairs[0])
        # Places are measured along the first rim. The second runs the other way.
        span = dot(one.end - one.start, along)
        first, last = (dot(end - one.start, along) for end in (other.end, other.start))
        near, far = (dot(end - one.start, outward) for end in (other.end, other.start))
        spread = (far - near) / (last - first)
        spread[np.abs(spread) < TINY] = TINY
        limits = np.array([[NARROWEST], [WIDEST]]) * self._scale
        crossings = first + (limits - near) / spread
        low = np.maximum.reduce([0 * first, first, crossings.min(axis=0)])
        high = np.minimum.reduce([span, last, crossings.max(axis=0)])
        common = np.where(high - low > SLIVER * self._scale, high - low, 0)

        count = np.minimum(np.ceil(common / (STRETCH * self._scale)), MOST_STRETCHES)
        count = count.astype(np.int64)
        pair = np.repeat(np.arange(len(count)), count)
        size = common.take(pair) / count.take(pair)
        place = low.take(pair) + (runs(0 * count, count) + 0.5) * size
        one, other, outward = one.take(pair), other.take(pair), gather(outward, pair)
        here = one.start + (one.end - one.start) * place / span.take(pair)
        share = (place - first.take(pair)) / (last - first).take(pair)
        there = other.end + (other.start - other.end) * share
        rise = dot(there - here, self._up)
        middle = (here + there) / 2
        gaps = Gaps(gather(pairs, pair), middle, outward, dot(there - here, outward), size, rise)
        return gaps.take(rows_where(np.abs(rise) < STEP * self._scale))

    def _drop(self, gaps: Gaps) -> Array:
        """(G,) m: how far below its lower side a ball can go; under zero if the gap is covered.

        A ray could slip through a seam that is flush. The ball goes straight down, and also square
        to a slope, as the sides of tilted slabs do.
        """
        layout, drop = self._layout, np.full(len(gaps), -np.inf)
        radius, height = NARROWEST * self._scale / 4, HEADROOM * self._scale
        normals = unit(gather(self._rims.normal, gaps.rim).sum(axis=1))
        for ways, rows in (
            (layout.ups(len(gaps)), np.arange(len(gaps))),
            (normals, rows_where(layout.up @ normals < TILTED)),
        ):
            start, down = gather(gaps.middle + ways * height, rows), -gather(ways, rows)
            fall = layout.cast(start, down, radius).distance + radius - height
            drop[rows] = np.maximum(drop[rows], np.where(layout.is_taken(start, radius), -1, fall))
        return drop - np.abs(gaps.rise) / 2

    def _is_between_floors(self, gaps: Gaps, drop: Array) -> Array:
        layout, scale, result = self._layout, self._scale, np.ones(len(gaps), bool)
        for rim, back in zip(gaps.rim, (-gaps.across, gaps.across), strict=True):
            lip = gaps.middle + back * gaps.width / 2
            width = self._width_behind(rim, lip, back)
            result &= (width >= PLANK * scale) & (gaps.width <= SPACING * width)
            # Where a slab is thin, a ray that starts in the gap passes under it.
            depth = width / SLAB
            side = layout.cast(gaps.middle - self._up * depth, back).distance
            is_slab = (depth > drop) | (side > gaps.width + STEP * scale)
            is_storey = (width >= ROOM * scale) & is_slab & self._rims.faces_up.take(rim)
            result &= is_storey | np.isinf(drop)
        return result & self._goes_on(gaps)

    def _goes_on(self, gaps: Gaps) -> Array:
        """(G,): whether the ground slopes alike some way back from both rims. Two roofs do not."""
        back = PLANK * self._scale / 2 + gaps.width / 2
        above = gaps.middle + self._up * (2 * back + STEP * self._scale)
        one, other = (
            self._layout.cast(above + way * back, -self._layout.up).normal
            for way in (gaps.across, -gaps.across)
        )
        return dot(one, other) > KINK

    def _width_behind(self, rim: Array, lip: Array, back: Array) -> Array:
        """(G,) m: from each `lip` along `back`, to where that piece's floor next ends."""
        widths, left = np.full(len(rim), BROAD * self._scale), np.arange(len(rim))
        for reach in np.array([PLANK, ROOM, BROAD]) * self._scale:  # a short search finds few rims
            start, way = gather(lip, left), gather(back, left)
            end, room = start + way * reach, np.abs(self._up) * (reach + STEP * self._scale)
            boxes = boxes_between(np.minimum(start, end) - room, np.maximum(start, end) + room)
            query, far = self._near(boxes)
            own = self._rims.piece.take(far) == self._rims.piece.take(rim.take(left).take(query))
            query, far = query[own], far[own]
            distance = self._distance_to(far, gather(start, query), gather(way, query))
            found = distance <= reach
            np.minimum.at(widths, left.take(query[found]), distance[found])
            left = np.delete(left, query[found])
        return widths

    def _distance_to(self, rim: Array, start: Array, way: Array) -> Array:
        """(n,) m: how far each level ray goes until it leaves a floor by its `rim`; or infinity."""
        rims, outward = self._rims.take(rim), gather(self._outward, rim)
        facing = dot(outward, way)
        distance = dot(rims.start - start, outward) / np.maximum(facing, TINY)
        edge, along = rims.end - rims.start, gather(self._along, rim)
        share = dot(start + way * distance - rims.start, along) / dot(edge, along)
        rise = length(rims.start + edge * share - start - way * distance)
        crosses = (facing > TINY) & (distance > 0) & (share >= 0) & (share <= 1)
        return np.where(crosses & (rise < distance + STEP * self._scale), distance, np.inf)
