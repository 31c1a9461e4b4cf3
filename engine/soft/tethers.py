"""Tethers: no node of a cloth strays further from its nearest pin than the cloth between is long.

One sweep carries a pull only a few links on, so cloth would sag under its own weight. A tether
carries it all the way (Kim et al., "Long Range Attachments", 2012). It spares the links, so cloth
that is to stretch or tear has none.
"""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..maths import TINY, einsum, gather, rows_where
from ..values import Array
from .stock import Stock
from .topology import nearest_of

F32 = np.float32


def tether(stock: Stock, bodies: Bodies) -> None:
    """Find them anew where they are outdated.

    They lead to the pins on the heaviest of a cloth's holders, so they also carry the lighter.
    """
    due = stock.softs.untethered & stock.softs.takes_tethers
    stock.softs.untethered[:] = False
    if not due.any():
        return
    nodes, links, pins = stock.nodes, stock.links, stock.pins
    mass = np.append(np.where(bodies.dynamic, bodies.mass, np.inf), np.inf).take(pins.body)
    heaviest = np.zeros(len(due))
    np.maximum.at(heaviest, pins.owner, mass)
    sources = stock.pinned()[due.take(pins.owner) & (mass == heaviest.take(pins.owner))]
    whole = rows_where(due.take(links.owner) & ~links.torn)
    ends = gather(stock.link_ends(), whole)
    anchor, leash = nearest_of(sources, ends, links.rest.take(whole), len(nodes))
    anchor = np.where(anchor < 0, -1, anchor - nodes.owner.searchsorted(nodes.owner))
    np.copyto(nodes.anchor, anchor, where=stock.by_node(due))
    np.copyto(nodes.leash, leash, where=stock.by_node(due))


class Tethers:
    """Every node has one. Those that need none are their own anchor."""

    def __init__(self, stock: Stock, weight: Array) -> None:
        nodes, count = stock.nodes, len(weight)
        tied = (nodes.anchor >= 0) & (nodes.leash > 0) & (weight > 0)
        self.needed = bool(tied.any())
        self._anchor = np.where(tied, stock.node_rows(nodes.owner, nodes.anchor), np.arange(count))
        self._leash = np.where(tied, nodes.leash, 1).astype(F32)
        # An anchor that can move yields to all its followers at once, and they to it.
        mass = tied / (weight + TINY)
        burden = (weight * np.bincount(self._anchor, mass, count)).take(self._anchor)
        self._share = (1 / (1 + burden)).astype(F32)
        self._recoil = (mass * weight.take(self._anchor)).astype(F32) if burden.any() else None
        self._cells = (np.arange(3)[:, None] * count + self._anchor).ravel()

    def begin(self, position: Array) -> None:
        self._spans = (position - gather(position, self._anchor)).astype(F32)

    def solve(self, moved: Array) -> None:
        span = moved - gather(moved, self._anchor)
        span += self._spans
        size = np.maximum(np.sqrt(einsum("in,in->n", span, span)), self._leash)
        span *= (size - self._leash) / size * self._share
        moved -= span
        if self._recoil is not None:
            recoil = np.bincount(self._cells, (span * self._recoil).ravel(), moved.size)
            moved += recoil.astype(F32).reshape(moved.shape)
