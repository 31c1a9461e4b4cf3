"""All of a world's soft bodies, as tables.

The rows of one soft body, their `owner`, follow one another. They count its nodes and links from
its own first, so that soft bodies come and go without renumbering.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..maths import gather, rows_where
from ..table import Table
from ..values import Array

ROPE, CLOTH, PARTICLES = range(3)


@dataclass
class Softs(Table):
    """S soft bodies."""

    awake: Array  # (S,) bool
    waiting: Array  # (S,) bool: not awake only because it is far from the viewer
    still_time: Array  # (S,) s for which it has been slow enough to sleep
    box: Array  # (6, S) m: its low corner, and minus its high one
    untethered: Array  # (S,) bool: its pins or links have changed since its tethers were found

    kind: Array  # (S,)
    can_sleep: Array  # (S,) bool
    takes_tethers: Array  # (S,) bool: it is cloth that neither stretches nor tears
    radius: Array  # (S,) m
    damping: Array  # (S,) 1/s
    drag: Array  # (S,)
    gravity_scale: Array  # (S,)
    friction: Array  # (S,)
    group: Array  # (S,) bits
    mask: Array  # (S,) bits


@dataclass
class Nodes(Table):
    """V particles."""

    owner: Array  # (V,)
    position: Array  # (3, V) m
    velocity: Array  # (3, V) m/s
    felt: Array  # (3, V) m/s²: what air, fields and water did to it as it fell asleep
    anchor: Array  # (V,): the node that it is tethered to, or -1
    leash: Array  # (V,) m: the length of that tether
    mass: Array  # (V,) kg
    area: Array  # (V,) m², seen from its broad side
    volume: Array  # (V,) m³


@dataclass
class Links(Table):
    """E links."""

    owner: Array  # (E,)
    torn: Array  # (E,) bool
    tension: Array  # (E,) N
    ends: Array  # (2, E) nodes
    rest: Array  # (E,) m
    compliance: Array  # (E,) m/N
    longest: Array  # (E,) m; infinite if it has no limit
    strength: Array  # (E,) N; likewise
    rebound: Array  # (E,) rad/s at which it springs back from being squeezed, at most
    color: Array  # (E,): those of one colour share no node


@dataclass
class Faces(Table):
    """F triangles of cloth."""

    owner: Array  # (F,)
    corners: Array  # (3, F) nodes
    sides: Array  # (3, F) links


@dataclass
class Bends(Table):
    """B nodes, each between two others. Its *sag* is how far it lies off the line through those."""

    owner: Array  # (B,)
    nodes: Array  # (3, B): the middle one is second
    links: Array  # (2, B)
    along: Array  # (B,): where on that line it belongs, from 0 to 1
    rest: Array  # (B,) m of sag
    most: Array  # (B,) m; infinite if it has no limit
    stiffness: Array  # (B,) from 0 to 1


@dataclass
class Pins(Table):
    """p pinned nodes."""

    owner: Array  # (p,)
    node: Array  # (p,)
    body: Array  # (p,): -1 for the world
    arm: Array  # (3, p) m: from the body's centre of mass, in its frame
    aim: Array  # (3, p) m: where the last tick expected that point to end up


@dataclass
class Stock:
    softs: Softs
    nodes: Nodes
    links: Links
    faces: Faces
    bends: Bends
    pins: Pins

    @classmethod
    def join(cls, stocks: list[Stock]) -> Stock:
        """The soft bodies of all `stocks`, which are spent."""
        first = 0
        for stock in stocks:
            for table in stock._owned():
                table.owner += first
            first += len(stock.softs)
        kinds = zip(*[vars(stock).values() for stock in stocks], strict=True)
        return cls(*[type(tables[0]).join(tables) for tables in kinds])

    def only(self, kept: Array) -> Stock:
        """A copy with the soft bodies that `kept`, (S,), marks."""
        tables = [table.take(rows_where(kept.take(table.owner))) for table in self._owned()]
        for table in tables:
            table.owner = (kept.cumsum(dtype=np.int64) - 1).take(table.owner)
        return Stock(self.softs.take(rows_where(kept)), *tables)

    def nodes_of(self, row: int) -> slice:
        return slice(*self.nodes.owner.searchsorted([row, row + 1]).tolist())

    def links_of(self, row: int) -> slice:
        return slice(*self.links.owner.searchsorted([row, row + 1]).tolist())

    def node_rows(self, owner: Array, numbers: Array) -> Array:
        """The rows of nodes that are counted from their owner's first."""
        rows: Array = numbers + self.nodes.owner.searchsorted(owner)
        return rows

    def link_ends(self) -> Array:
        """(2, E) rows of nodes."""
        return self.node_rows(self.links.owner, self.links.ends)

    def pinned(self) -> Array:
        """(p,) rows of nodes."""
        return self.node_rows(self.pins.owner, self.pins.node)

    def whole_faces(self) -> Array:
        """(F,) bool."""
        return self._are_whole(self.faces.owner, self.faces.sides)

    def whole_bends(self) -> Array:
        """(B,) bool."""
        return self._are_whole(self.bends.owner, self.bends.links)

    def by_node(self, column: Array) -> Array:
        """A column of `softs`, for each node."""
        return gather(column, self.nodes.owner)

    def _are_whole(self, owner: Array, links: Array) -> Array:
        torn = self.links.torn.take(links + self.links.owner.searchsorted(owner))
        return np.asarray(~torn.any(axis=0))

    def _owned(self) -> tuple[Any, ...]:
        return self.nodes, self.links, self.faces, self.bends, self.pins


def boxes_of(position: Array, first: Array, radius: Array) -> Array:
    """(6, S): around the nodes of each soft body, which begin at `first`."""
    low, high = (bound.reduceat(position, first, axis=1) for bound in (np.minimum, np.maximum))
    return np.asarray(np.concatenate([low, -high]) - radius)
