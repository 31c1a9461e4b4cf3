"""One part, grown over crumbs until the balls of free space stop it.

During the search a part is only its reach in each of K fixed directions: a k-DOP, which holds the
hull that it will become. Adding crumbs is then a maximum and every test a comparison, in 16-bit
integers. A part is clear of a ball if, in any one direction, the ball begins beyond its reach.
"""

from __future__ import annotations

import numpy as np

from ....engine.values import Array
from .crumbs import Crumbs
from .space import Balls

STEPS = 8192  # to the diagonal. Reaches and their differences then fit in 16 bits.
QUICK = 26  # the first directions, those of a cube, settle most tests
FIRST_BATCH = 12  # of crumbs; each later batch is twice the last
LOOK_AHEAD = 4  # batches' worth of crumbs that have a say in where a plane goes
VOTERS = 192  # of those, about so many are asked
ROWS_AT_ONCE = 8192


def in_steps(lengths: Array) -> Array:
    # The offset keeps round coordinates away from the steps' edges, where noise would decide.
    return np.floor(lengths * STEPS + 0.37).astype(np.int16)


class Reaches:
    """A table, (N, K), that finds the rows which lie within a part."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        self.columns = np.ascontiguousarray(rows.T)

    def within(self, reach: Array) -> Array:
        """The indices of the rows that nowhere pass `reach`, (K,)."""
        (near,) = (self.columns[:QUICK] <= reach[:QUICK, None]).all(axis=0).nonzero()
        return near[(self.rows.take(near, axis=0) <= reach).all(axis=1)]

    def mask(self, reach: Array) -> Array:
        marked = np.zeros(len(self.rows), bool)
        marked[self.within(reach)] = True
        return marked

    def span(self, indices: Array) -> Array:
        """The least reach that holds those rows."""
        return self.rows.take(indices, axis=0).max(axis=0)

    def beyond(self, reach: Array, indices: Array) -> Array:
        """Roughly how far each of those rows sticks out of `reach`."""
        return (self.columns[:QUICK].take(indices, axis=1) - reach[:QUICK, None]).max(axis=0)


def crumb_reaches(crumbs: Crumbs, directions: Array) -> Reaches:
    """How far each crumb reaches."""
    counts = np.bincount(crumbs.owners)
    starts = np.cumsum(counts) - counts
    corners = _projected(crumbs.points, directions, np.zeros(len(crumbs.points)))
    rows = corners[starts]
    for nth in range(1, counts.max()):
        (more,) = (counts > nth).nonzero()
        rows[more] = np.maximum(rows[more], corners[starts[more] + nth])
    return Reaches(rows)


def ball_reaches(balls: Balls, directions: Array) -> Reaches:
    """Where each ball begins."""
    return Reaches(_projected(balls.centers, directions, balls.radii))


def grow(crumbs: Reaches, balls: Reaches, reach: Array, queue: Array, worth: Array) -> Array:
    """`reach`, extended over as much of the crumbs in `queue` as the balls allow, first to last.

    Whenever a batch of crumbs would take in a ball, a plane goes between the part and that ball,
    and the crumbs beyond the plane are given up. `worth`, (N,), says which should not be.
    """
    size = FIRST_BATCH
    while len(queue):
        wider = np.maximum(reach, crumbs.span(queue[:size]))
        hit = balls.rows.take(balls.within(wider), axis=0)
        gaps = (hit - reach).max(axis=1)
        # A ball that the seed itself touches is the k-DOP's fault, and no plane could part them.
        hit = hit[np.argsort(gaps, kind="stable")[np.count_nonzero(gaps <= 0) :]]
        if len(hit):
            wider, queue = _fence(crumbs, hit, reach, queue, size, worth)
        else:
            queue = queue[size:]
        reach, size = wider, 2 * size
    return reach


def retreat(crumbs: Reaches, balls: Reaches, own: Array, worth: Array) -> Array:
    """Of a part's crumbs, `own`, those that it can keep if it must clear `balls`."""
    while len(own) and len(hit := balls.within(crumbs.span(own))):
        lost = crumbs.rows.take(own, axis=0) >= balls.rows[hit[0]]
        own = own[~lost[:, (worth[own].astype(np.float64) @ lost).argmin()]]
    return own


def _fence(
    crumbs: Reaches, hit: Array, reach: Array, queue: Array, size: int, worth: Array
) -> tuple[Array, Array]:
    """Fence off the balls `hit`, nearest first. Gives the new reach, and the rest of the queue."""
    ahead = min(len(queue), LOOK_AHEAD * size)
    places = np.arange(0, ahead, max(1, ahead // VOTERS))
    voters = crumbs.rows.take(queue[places], axis=0)
    votes = worth[queue[places]] * (2 * size) // (size + places)
    allowed, wider = np.ones(len(queue), bool), reach
    while len(hit):
        ball = hit[0]
        (parting,) = (ball > reach).nonzero()
        lost = voters[:, parting] >= ball[parting]
        # Whole numbers this small add up exactly in floats, in whatever order.
        choice = (votes.astype(np.float64) @ lost).argmin()
        direction = parting[choice]
        votes[lost[:, choice]] = 0
        allowed &= crumbs.columns[direction].take(queue) < ball[direction]
        batch = queue[:size][allowed[:size]]
        wider = np.maximum(reach, crumbs.span(batch)) if len(batch) else reach
        hit = hit[(hit <= wider).all(axis=1)]
    return wider, queue[size:][allowed[size:]]


def _projected(points: Array, directions: Array, radii: Array) -> Array:
    table = np.empty((len(points), len(directions)), np.int16)
    plane = np.vstack([directions.T, np.full(len(directions), -1)]).astype(np.float32)
    spheres = np.column_stack([points, radii]).astype(np.float32)
    for first in range(0, len(points), ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        table[rows] = in_steps(spheres[rows] @ plane)
    return table
