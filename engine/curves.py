"""Curves through points in the world, addressed by the distance along them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Protocol, Self

import numpy as np

from . import values
from .joints.tracks import Segments
from .maths import starts_of
from .values import Array, Vector


class Curve(Protocol):
    """Any definition with these fields."""

    @property
    def points(self) -> Sequence[Vector]: ...

    @property
    def closed(self) -> bool: ...

    @property
    def smooth(self) -> bool: ...


def checked_points(given: Any, closed: bool) -> tuple[Vector, ...]:
    if not hasattr(given, "__len__") or len(given) < 2 + closed:
        raise ValueError("points must hold two places at least, or three if it is closed")
    points = tuple(values.vector("a point", point) for point in given)
    for place, (start, end) in enumerate(pairwise(points + points[:closed])):
        if math.dist(start, end) < 1e-9:
            raise ValueError(f"point {place} is the same as the next; leave one out")
    return points


def segments_of(curve: Curve) -> Segments:
    """Its `end` is the curve's length, and `nearest` finds a place on it. Do not change it."""
    return _segments(tuple(curve.points), curve.closed, curve.smooth)


@lru_cache(maxsize=256)  # a table is made anew whenever one of its curves comes or goes
def _segments(points: tuple[Vector, ...], closed: bool, smooth: bool) -> Segments:
    return Segments.through(np.array(points).T.copy(), closed, smooth)


class Curves:
    """C curves, numbered as they are given. It never changes, and equal curves are held once."""

    def __init__(self, curves: Sequence[Curve] = ()) -> None:
        own = [segments_of(curve) for curve in curves]
        distinct = {id(segments): segments for segments in own}
        counts = np.array([len(segments) for segments in distinct.values()], np.int64)
        firsts = starts_of(counts)
        first_of = dict(zip(distinct, firsts.tolist(), strict=True))

        self.length: Array = np.array([segments.end for segments in own])  # (C,) m
        self.closed: Array = np.array([curve.closed for curve in curves], bool)  # (C,)
        self._first = np.array([first_of[id(segments)] for segments in own], np.int64)
        self._segments = Segments.join([Segments.none(), *distinct.values()])
        # Complex numbers sort by both parts: the curve's first segment, then the distance.
        self._stamps = np.repeat(firsts, counts) + 1j * self._segments.start

    def __deepcopy__(self, _: object) -> Self:
        return self

    def at(self, curves: Array, distance: Array) -> tuple[Array, Array]:
        """The places, (3, n), and their axes, (3, 3, n), whose columns are forward, left and up.

        A closed curve goes round and round. An open one runs on straight beyond its ends.
        """
        length, closed = self.length.take(curves), self.closed.take(curves)
        within = np.where(closed, distance % length, np.minimum(np.maximum(distance, 0), length))
        rows = self._stamps.searchsorted(self._first.take(curves) + 1j * within, "right") - 1
        place, axes, _ = self._segments.at(rows, within - self._segments.start.take(rows))
        return place + axes[:, 0] * ((distance - within) * ~closed), axes
