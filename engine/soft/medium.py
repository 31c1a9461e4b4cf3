"""What gravity, damping, air, force fields and water do to the nodes.

A tick works out one linear law for each node, which every sub-step applies to its velocity. Drag is
taken implicitly, v' = u + (v - u) / (1 + c h), so that the lightest cloth in the strongest current
is carried along and never overshoots.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..maths import cross, dot, gather, length, rows_where, unit
from ..surroundings.air.flow import flow_at
from ..surroundings.water.system import Waters
from ..values import Array
from .stock import CLOTH, PARTICLES, ROPE, Stock

if TYPE_CHECKING:
    from ..simulation import Simulation

F32 = np.float32

# Cloth without air would fall like a plate, so a world that has no `Air` has this (kg/m³) at rest.
STILL_AIR = 1.2

# Edge-on, a rope or a cloth meets this share of the drag that it meets broadside.
SKIN_DRAG = 0.02

# A field's push does not come from the cloth's own flutter, as a real wind's does. So edge-on it
# keeps this share, or a flag would never stream.
SKIN_PUSH = 0.3

# Drag grows with the square of the speed, but never counts less than this (m/s), or it would take
# no hold of what is light in the first tick, and too much in the second.
CREEP = 0.1

# Each node of a rope or a cloth is pulled aside by about this share of its weight. Nothing real is
# so straight that it could stand on its end.
FLAW = 1e-3


@dataclass
class Ambience:
    """What V nodes are in."""

    density: Array | float  # (V,) kg/m³
    current: Array  # (3, V) or (3, 1) m/s
    push: Array | None = None  # (3, V) N/m²
    thickness: Array | float = 0.0  # (V,) N s/m³: the drag of fields
    lift: Array | float = 0.0  # (V,): buoyancy over weight

    @classmethod
    def about(
        cls, stock: Stock, position: Array, velocity: Array, simulation: Simulation
    ) -> Ambience:
        """`position` and `velocity` are those of the stock's nodes."""
        flow = flow_at(simulation, position, velocity)
        if flow is None:
            ambience = cls(STILL_AIR, np.zeros((3, 1)))
        else:
            ambience = cls(flow.density or STILL_AIR, flow.wind, flow.push, flow.drag)
        if (waters := simulation.systems.of(Waters)) is not None:
            # Buoyancy at the old place would always come late, and wind a floating node up.
            ahead = position + velocity * simulation.tick_length
            ambience._immerse(stock, ahead, waters, simulation)
        return ambience

    def felt(self, stock: Stock, gravity: Array) -> Array:
        """(3, V) m/s²: what it does to nodes that stand still and broadside."""
        pressure = self.current * (
            length(self.current) * self.density * stock.by_node(stock.softs.drag) / 2
        )
        if self.push is not None:
            pressure = pressure + self.push
        return np.asarray(pressure * (stock.nodes.area / stock.nodes.mass) - gravity * self.lift)

    def _immerse(
        self, stock: Stock, position: Array, waters: Waters, simulation: Simulation
    ) -> None:
        """A node goes from dry to wet over its own height, or over more if it is very buoyant.

        Buoyancy is found once a tick, so it must not change much over the way that it can move a
        node in one. The wider band lies about the depth at which the node floats.
        """
        nodes, radius = stock.nodes, stock.by_node(stock.softs.radius)
        fall = math.hypot(*simulation.settings.gravity) * simulation.tick_length**2
        wet = waters.at(simulation, position, float(radius.max()) + 2 * fall)
        if wet.density.any():
            buoyancy = wet.density * nodes.volume / nodes.mass
            afloat = 1 / np.maximum(buoyancy, 1)
            band = np.maximum(2 * radius, fall * buoyancy)
            share = np.clip(afloat + (wet.depth - radius * (2 * afloat - 1)) / band, 0, 1)
            self.lift = buoyancy * share
            water = wet.density * wet.drag * share
            self.density = self.density + water
            self.current = self.current + (wet.velocity - self.current) * (water / self.density)


class Medium:
    """The law of each node: stride' = kept * stride + axis * dot(extra, stride) + gain.

    A *stride* is the way that it goes in a sub-step. Its *axis* is a cloth's normal, or a rope's
    direction.
    """

    def __init__(self, stock: Stock, free: Array, substep: float) -> None:
        """Nodes that are not `free`, (V,), have no stride."""
        self._stock, self._free, self._substep = stock, free, substep
        softs, nodes, kind = stock.softs, stock.nodes, stock.by_node(stock.softs.kind)
        self._exposure = nodes.area / nodes.mass
        self._drag = self._exposure * stock.by_node(softs.drag) * (substep / 2)
        undamped = np.array([math.exp(-rate * substep) for rate in softs.damping.tolist()])
        self._undamped, self._scale = stock.by_node(undamped), stock.by_node(softs.gravity_scale)
        self._flaw = _flaws(np.arange(len(nodes)) - nodes.owner.searchsorted(nodes.owner))
        self._flaw *= (kind != PARTICLES) * self._scale
        # How far each is broadside along its axis, and across it.
        self._broadside = np.array([kind != ROPE, kind != CLOTH])
        whole = rows_where(stock.whole_faces())
        self._corners = gather(stock.node_rows(stock.faces.owner, stock.faces.corners), whole)
        roped = (softs.kind.take(stock.links.owner) == ROPE) & ~stock.links.torn
        self._segments = gather(stock.link_ends(), rows_where(roped))
        self._cells = np.concatenate([self._corners.ravel(), self._segments.ravel()])

    def begin(self, position: Array, velocity: Array, simulation: Simulation) -> None:
        ambience = Ambience.about(self._stock, position, velocity, simulation)
        axis, substep = self._axes(position), self._substep
        gravity = np.array(simulation.settings.gravity)[:, None]
        self.acceleration = gravity * (self._scale - ambience.lift) + self._flaw * length(gravity)
        if ambience.push is not None:
            along, across = np.where(self._broadside, 1, SKIN_PUSH) * self._exposure
            self.acceleration += _scaled(ambience.push, axis, along, across)

        speed = np.maximum(
            length(ambience.current - velocity), CREEP * simulation.settings.length_scale
        )
        drag = np.where(self._broadside, 1, SKIN_DRAG) * (self._drag * ambience.density * speed)
        left = self._free / (1 + drag + ambience.thickness * self._exposure * substep)
        gain = _scaled(self.acceleration * (substep * substep), axis, *left)
        if ambience.current.any():
            gain += _scaled(ambience.current * substep, axis, *(drag * left))
        along, across = left * self._undamped
        self._kept, self._gain = across.astype(F32), gain.astype(F32)
        self._axis, self._extra = axis.astype(F32), (axis * (along - across)).astype(F32)

    def apply(self, stride: Array) -> None:
        along = dot(self._extra, stride)
        stride *= self._kept
        stride += self._axis * along
        stride += self._gain

    def _axes(self, position: Array) -> Array:
        """(3, V): of unit length, or zero for a node that is on its own."""
        if not len(self._cells):
            return np.zeros(position.shape)
        a, b, c = (gather(position, corner) for corner in self._corners)
        normals = cross(b - a, c - a)
        spans = gather(position, self._segments[1]) - gather(position, self._segments[0])
        parts = np.concatenate([normals, normals, normals, spans, spans], axis=1)
        return unit(np.array([np.bincount(self._cells, row, position.shape[1]) for row in parts]))


def _scaled(vectors: Array, axis: Array, along: Array, across: Array) -> Array:
    """`vectors`, with one factor along each axis and another across it."""
    return np.asarray(vectors * across + axis * ((along - across) * (axis * vectors).sum(axis=0)))


def _flaws(numbers: Array) -> Array:
    """(3, V), spread evenly between -FLAW and FLAW: the fractions of irrational multiples."""
    fractions = np.array([[0.8191725134], [0.6710436067], [0.5497004779]]) * (numbers + 1) % 1
    return np.asarray((2 * fractions - 1) * FLAW)
