"""Straightening a route: scouts try many shortcuts at once, and the shortest chain of them wins."""

from __future__ import annotations

import math

import numpy as np

from ...engine.maths import cross, length, rows_where, unit
from ...engine.values import Array
from .ground import Ground, Kind, Scouts

SPANS = (2, 4, 8, 16, 32)  # the legs of a route that one shortcut replaces
OVERLAP = 4  # how many shortcuts of one span pass each point

# In radii of the walker.
ON_LINE = 0.15  # a scout that strays more has met something, and one that is this near is there
CORNER_COST = 1.0  # so that of two chains as long, the one with fewer corners wins


def straightened(ground: Ground, route: Array) -> Array:
    """Some of the points of `route`, (n, 3), with its first and its last."""
    last = len(route) - 1
    tried = {
        (first, min(first + span, last))
        for span in SPANS
        for first in range(0, last - 1, max(span // OVERLAP, 1))
    }
    ends = np.array(sorted(tried), np.int64).reshape(-1, 2)
    clear = _are_clear(ground, route[ends[:, 0]].T, route[ends[:, 1]].T)
    legs = sorted([*ends[clear].tolist(), *([k, k + 1] for k in range(last))])
    costs, parents = [0.0] + [math.inf] * last, [0] * (last + 1)
    for first, second in legs:
        cost = costs[first] + math.dist(route[first], route[second])
        if (cost := cost + CORNER_COST * ground.walker.radius) < costs[second]:
            costs[second], parents[second] = cost, first
    kept = [last]
    while kept[-1]:
        kept.append(parents[kept[-1]])
    return route[kept[::-1]]


def _are_clear(ground: Ground, starts: Array, ends: Array) -> Array:
    """(n,): whether a scout walks straight from each start to its end, (3, n), and by no brink."""
    walker, count = ground.walker, starts.shape[1]
    near, headings = ON_LINE * walker.radius, unit(walker.level((ends - starts).T).T)
    clear, rows = np.zeros(count, bool), np.arange(count)
    scouts = Scouts.standing(np.full(count, Kind.TRUE), starts)
    left = walker.level((ends - starts).T).T
    while len(rows):
        before = length(left)
        scouts = ground.stride(scouts, unit(left) * np.minimum(before, walker.radius))
        rest = ends[:, rows] - scouts.position
        left = walker.level(rest.T).T
        sound = scouts.grounded & ~ground.on_brink(scouts.position)
        sound &= length(cross(left, headings[:, rows])) < near
        there = length(left) < near
        clear[rows] = sound & there & (np.abs(walker.up @ rest) < walker.half_height)
        going = rows_where(sound & ~there & (length(left) < before - near / 2))
        rows, scouts, left = rows.take(going), scouts.take(going), left[:, going]
    return clear
