"""The tracks of path joints: cubic segments, addressed by the distance along them.

All is in the frame of the joint's base, whose Z is the track's "up".
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..maths import cross, dot, length, starts_of, unit, unit_or_x
from ..table import Table
from ..values import Array

# A smooth span is cut into this many segments, along which the parameter is the distance to 1e-5.
_CUTS = 8


@dataclass
class Segments(Table):
    """S segments. All tracks lie end to end on one scale of distance, so one search serves."""

    start: Array  # (S,) m on that scale
    size: Array  # (S,) m
    cubic: Array  # (3, 4, S): the place, by powers of the distance from the start
    side: Array  # (3, 2, S): the direction to the left, likewise

    @classmethod
    def none(cls) -> Segments:
        return cls(np.zeros(0), np.zeros(0), np.zeros((3, 4, 0)), np.zeros((3, 2, 0)))

    @classmethod
    def through(cls, points: Array, closed: bool, smooth: bool) -> Segments:
        """One track through `points`, (3, n), from distance zero."""
        if closed:
            points = np.concatenate([points, points[:, :1]], axis=1)
        if smooth:
            points, tangents = _spline(points, closed)
            leaving, arriving = tangents[:, :-1], tangents[:, 1:]
        else:
            leaving = arriving = unit(np.diff(points))
        bend = arriving - leaving
        size = length(np.diff(points)) * (1 + dot(bend, bend) / 24)  # as an arc's, to its chord
        sides = _sides(np.stack([leaving, arriving], axis=2).reshape(3, -1)).reshape(3, -1, 2)
        side = np.stack([sides[..., 0], (sides[..., 1] - sides[..., 0]) / size], axis=1)
        return cls(starts_of(size), size, _hermite(points, leaving, arriving, size), side)

    @property
    def end(self) -> float:
        return float(self.start[-1] + self.size[-1]) if len(self) else 0.0

    def nearest(self, point: Array) -> float:
        """The distance at which a single track comes nearest to `point`, (3,)."""
        rows, along = np.arange(len(self)), np.zeros(len(self))
        for _ in range(3):  # Newton's method, on every segment
            place, axes, _ = self.at(rows, along)
            along = np.clip(along + dot(point[:, None] - place, axes[:, 0]), 0, self.size)
        best = length(point[:, None] - self.at(rows, along)[0]).argmin()
        return float(self.start[best] + along[best])

    def at(self, rows: Array, along: Array) -> tuple[Array, Array, Array]:
        """The place `along` the segments at `rows`, its axes, and their turn for each metre.

        The axes are forward, left and up.
        """
        a, b, c, d = self.cubic.take(rows, axis=2).transpose(1, 0, 2)
        side, veer = self.side.take(rows, axis=2).transpose(1, 0, 2)
        forward = unit(b + along * (2 * c + 3 * along * d))
        up = unit(cross(forward, side + along * veer))
        turn = cross(forward, 2 * c + 6 * along * d) + forward * dot(up, veer)
        axes = np.stack([forward, cross(up, forward), up], axis=1)
        return a + along * (b + along * (c + along * d)), axes, turn


def _hermite(points: Array, leaving: Array, arriving: Array, size: Array) -> Array:
    """(3, 4, n - 1): the cubics that join `points` with the given slopes, over `size`."""
    slope = np.diff(points) / size
    second = (3 * slope - 2 * leaving - arriving) / size
    third = (leaving + arriving - 2 * slope) / (size * size)
    return np.stack([points[:, :-1], leaving, second, third], axis=1)


def _spline(points: Array, closed: bool) -> tuple[Array, Array]:
    """Many places and unit tangents on a curve through `points`.

    The tangent at each point is that of the circle through it and its two neighbours.
    """
    chords = np.diff(points)
    size, heading = length(chords), unit(chords)
    weighted = heading / size
    tangents = unit_or_x(np.roll(weighted, 1, axis=1) + weighted)
    tangents = np.concatenate([tangents, tangents[:, :1]], axis=1)
    if not closed:  # an end mirrors its neighbour in the chord between them
        for end, inner in ((0, 1), (-1, -2)):
            near = tangents[:, inner] if len(size) > 1 else heading[:, end]
            tangents[:, end] = 2 * dot(near, heading[:, end]) * heading[:, end] - near
    bend = np.diff(tangents)
    size = size * (1 + dot(bend, bend) / 16)  # the handles that fit an arc best
    cubic = _hermite(points, tangents[:, :-1], tangents[:, 1:], size)
    a, b, c, d = cubic.transpose(1, 0, 2)[..., None]
    t = size[:, None] * (np.arange(_CUTS) / _CUTS)
    places, slopes = a + t * (b + t * (c + t * d)), b + t * (2 * c + 3 * t * d)
    return (
        np.concatenate([places.reshape(3, -1), points[:, -1:]], axis=1),
        np.concatenate([unit_or_x(slopes.reshape(3, -1)), tangents[:, -1:]], axis=1),
    )


def _sides(forward: Array) -> Array:
    """The level direction to the left of each of a track's tangents, (3, n).

    Where the track is upright it keeps the last, so that a loop turns its rider upside down.
    """
    level = np.array([-forward[1], forward[0], np.zeros_like(forward[0])])
    steep, sides = length(level) < 1e-3, unit(level)
    if steep.all():
        return sides * 0 + np.array([[0.0], [1.0], [0.0]])
    last, sign, was_steep = sides[:, steep.argmin()].copy(), 1.0, False
    for place in range(len(steep)):
        if not steep[place]:
            overhead = was_steep or abs(forward[2, place]) > 0.7
            if overhead and sign * dot(sides[:, place], last) < -0.7:
                sign = -sign
            last = sign * sides[:, place]
        sides[:, place], was_steep = last, steep[place]
    return sides
