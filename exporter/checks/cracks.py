"""Cracks between the pieces of a floor, and the piece that is out of place at each."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...engine.collision.broad import pair_keys
from ...engine.collision.tree import Tree, boxes_between, overlapping
from ...engine.dynamics.sleep import islands
from ...engine.maths import gather, rows_where
from ...engine.values import Array, vector
from ..findings import Finding
from ..wording import counted, length_text
from .gaps import NARROWEST, Gaps, Survey
from .layout import Layout
from .rims import Rims, rims_of
from .subject import Subject

SHORTEST = 0.6  # m, times the length scale: a shorter gap is a notch, or parts two walls' tops
SLENDER = 7.0  # times its width, at least. Boulders that lie side by side leave stubbier gaps
SAME_WIDTH = 0.05  # cracks that meet, with widths within this share, have one cause
GRID = 0.05  # m: artists place floors on multiples of this


def cracks(subject: Subject) -> Iterator[Finding]:
    layout, scale = subject.layout, subject.scene.settings.length_scale
    rims = rims_of(layout, SHORTEST * scale)
    if not len(rims):
        return
    gaps = Survey(layout, rims, scale).cracks()
    sides = layout.pieces.body.take(rims.piece.take(gaps.rim))
    if not len(gaps):
        return
    meeting = _meeting(gaps)
    crack = islands(meeting[:, np.equal(*pair_keys(sides).take(meeting))], len(gaps))
    extent, area = (np.bincount(crack, gaps.length * each).take(crack) for each in (1, gaps.width))
    kept = extent >= np.maximum(SHORTEST * scale, SLENDER * area / extent)
    kept &= np.bitwise_and(*layout.bodies.group.take(sides)) != 0
    if not kept.any():
        return
    gaps, sides = gaps.take(rows_where(kept)), sides[:, kept]

    rank = _suspicion(subject, rims, sides)
    culprits = np.where(rank.take(sides[0]) > rank.take(sides[1]), sides[0], sides[1])
    meeting = _meeting(gaps)
    one, other = gaps.width.take(meeting)
    alike = meeting[:, np.abs(one - other) < SAME_WIDTH * one]
    fault = islands(culprits.take(alike), len(layout.names)).take(culprits)
    order = np.argsort(fault, kind="stable")
    for rows in np.split(order, rows_where(np.diff(fault.take(order))) + 1):
        culprit = culprits.take(rows)[rank.take(culprits.take(rows)).argmax()]
        yield _finding(layout, int(culprit), gaps.take(rows), gather(sides, rows))


def _suspicion(subject: Subject, rims: Rims, sides: Array) -> Array:
    """(N,): each body's rank. The higher of a crack's two is to blame.

    That is the one at more cracks; else the one with fewer corners that meet another's; else the
    one that is off the grid, the smaller, the later.
    """
    layout, count = subject.layout, len(subject.layout.names)
    neighbours = np.bincount(np.unique(np.sort(sides, axis=0), axis=1).ravel(), minlength=count)
    owner = layout.pieces.body.take(rims.piece)
    own = rows_where(neighbours.take(owner) > 0)
    corners = boxes_between(rims.start, rims.start)
    near = overlapping(gather(corners, own) - NARROWEST * subject.scene.settings.length_scale / 4)
    query, other = Tree.build(corners, owner).search(near, np.zeros(len(own), np.int64))
    met = np.unique(own.take(query)[owner.take(own.take(query)) != other])
    flush = np.bincount(owner.take(met), minlength=count) / np.maximum(
        np.bincount(owner, minlength=count), 1
    )
    steps = np.array([entry.position for entry in subject.scene.bodies]) / GRID
    off_grid = (np.abs(steps - steps.round()) > 1e-3).any(axis=1)
    order = np.lexsort((-layout.sizes.round(4), off_grid, -flush, neighbours, flush == 0))
    return np.argsort(order)


def _meeting(gaps: Gaps) -> Array:
    """(2, M): the pairs of stretches that run into each other, or nearly."""
    room = gaps.length / 2 + gaps.width
    boxes = boxes_between(gaps.middle - room, gaps.middle + room)
    tree = Tree.build(boxes, np.arange(len(gaps)))
    return np.array(tree.search(overlapping(boxes), np.zeros(len(gaps), np.int64)))


def _finding(layout: Layout, culprit: int, gaps: Gaps, sides: Array) -> Finding:
    own = rows_where((sides == culprit).any(axis=0))
    widest = own[gaps.width.take(own).round(5).argmax()]
    neighbour = int(sides[:, widest].sum()) - culprit
    keys = pair_keys(sides)
    along = rows_where(keys == keys[widest])
    others = [
        row for row in dict.fromkeys([neighbour, *sides.T.ravel().tolist()]) if row != culprit
    ]
    between = "two of its parts" if neighbour == culprit else f'it and "{layout.names[neighbour]}"'
    more = len(np.unique(keys)) - 1
    return Finding(
        "floor-crack",
        "warning",
        layout.names[culprit],
        f"A crack {length_text(gaps.width[widest])} wide and "
        f"{length_text(gaps.length.take(along).sum())} long lies between {between}. "
        "Feet, wheels and small props will catch in it."
        + (f" The same fault leaves {counted(more, 'more crack')}." if more else ""),
        "Move or widen the piece until they meet, or lay a collider under the crack.",
        vector("a place", gaps.middle[:, widest]),
        tuple(layout.names[row] for row in others),
    )
