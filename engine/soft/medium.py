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
from ..values import Array, Vector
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

# Cloth whose nodes keep pace to within this speed (m/s), in air as calm, loses its motion about its
# own mean at this many times its damping. Its folds would else sway for half a minute.
CALM, SETTLING = 0.6, 10.0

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

    def __init__(self, stock: Stock, free: Array, substep: float, gravity: Vector) -> None:
        """Nodes that are not `free`, (V,), have no stride."""
        self._stock, self._free, self._substep = stock, free.astype(F32), F32(substep)
        softs, nodes, kind = stock.softs, stock.nodes, stock.by_node(stock.softs.kind)
        self._firsts = nodes.owner.searchsorted(np.arange(len(softs)))
        self._share = nodes.mass / np.bincount(nodes.owner, nodes.mass).take(nodes.owner)
        self._undamped = stock.by_node(_decays(softs.damping, substep)).astype(F32)

        self._gravity = np.array(gravity, F32)[:, None]
        flaws = _flaws(np.arange(len(nodes)) - stock.by_node(self._firsts)) * (kind != PARTICLES)
        fall = self._gravity + flaws * math.hypot(*gravity)
        self._fall = (fall * stock.by_node(softs.gravity_scale)).astype(F32)

        exposure = nodes.area / nodes.mass
        broadside = np.array([kind != ROPE, kind != CLOTH])  # along its axis, and across it
        drag = exposure * stock.by_node(softs.drag) * (substep / 2)
        self._drag = (np.where(broadside, 1, SKIN_DRAG) * drag).astype(F32)
        self._sail = (np.where(broadside, 1, SKIN_PUSH) * exposure).astype(F32)
        self._exposure = exposure.astype(F32)

        whole = rows_where(stock.whole_faces())
        self._corners = gather(stock.node_rows(stock.faces.owner, stock.faces.corners), whole)
        roped = (softs.kind.take(stock.links.owner) == ROPE) & ~stock.links.torn
        self._segments = gather(stock.link_ends(), rows_where(roped))
        self._origins = stock.by_node(self._firsts)
        ends = np.concatenate([self._corners.ravel(), self._segments.ravel()])
        self._cells = (np.arange(3)[:, None] * len(nodes) + ends).ravel()

    def begin(self, position: Array, velocity: Array, simulation: Simulation) -> None:
        """Work out this tick's law. It may change `velocity`, which is float32."""
        ambience = Ambience.about(self._stock, position, velocity, simulation)
        current, substep = ambience.current.astype(F32), self._substep
        axis = self._axes((position - gather(position, self._origins)).astype(F32))
        if self._corners.size:
            self._settle(velocity, current, simulation)
        self.acceleration = self._fall - self._gravity * np.asarray(ambience.lift, F32)
        if ambience.push is not None:
            self.acceleration += _scaled(ambience.push.astype(F32), axis, *self._sail)

        speed = np.maximum(
            length(current - velocity), F32(CREEP * simulation.settings.length_scale)
        )
        drag = self._drag * (np.asarray(ambience.density, F32) * speed)
        left = self._free / (
            drag + (1 + np.asarray(ambience.thickness, F32) * substep * self._exposure)
        )
        self._gain = _scaled(self.acceleration * (substep * substep), axis, *left)
        if current.any():
            self._gain += _scaled(current * substep, axis, *(drag * left))
        along, self._kept = left * self._undamped
        self._axis, self._extra = axis, axis * (along - self._kept)

    def apply(self, stride: Array) -> None:
        along = dot(self._extra, stride)
        stride *= self._kept
        stride += self._axis * along
        stride += self._gain

    def _settle(self, velocity: Array, current: Array, simulation: Simulation) -> None:
        """Take from calm cloth a tick's share of its motion about its mean."""
        stock, softs = self._stock, self._stock.softs
        unrest = np.maximum(length(velocity - gather(velocity, self._origins)), length(current))
        unrest = np.maximum.reduceat(unrest, self._firsts)
        calm = (unrest < F32(CALM * simulation.settings.length_scale)) & (softs.kind == CLOTH)
        if calm.any():
            mean = [np.bincount(stock.nodes.owner, row) for row in velocity * self._share]
            lost = 1 - _decays(softs.damping * calm, SETTLING * simulation.tick_length)
            velocity -= (velocity - stock.by_node(np.array(mean))) * stock.by_node(lost)

    def _axes(self, place: Array) -> Array:
        """(3, V): of unit length, or zero for a node that is on its own."""
        parts = [place[:, :0]]  # of each face and segment, once for each of its nodes
        if self._corners.size:
            a, b, c = (gather(place, corner) for corner in self._corners)
            parts += [cross(b - a, c - a)] * 3
        if self._segments.size:
            a, b = (gather(place, end) for end in self._segments)
            parts += [b - a] * 2
        axis = np.bincount(self._cells, np.concatenate(parts, axis=1).ravel(), place.size)
        return unit(axis.reshape(place.shape)).astype(F32)


def _decays(rates: Array, seconds: float) -> Array:
    """exp(-rates * seconds), as one over a series. NumPy's own differs between processors."""
    x = rates * seconds
    return np.asarray(1 / (1 + x * (1 + x * (1 / 2 + x / 6))))


def _scaled(vectors: Array, axis: Array, along: Array, across: Array) -> Array:
    """`vectors`, with one factor along each axis and another across it."""
    return np.asarray(vectors * across + axis * ((along - across) * (axis * vectors).sum(axis=0)))


def _flaws(numbers: Array) -> Array:
    """(3, V), spread evenly between -FLAW and FLAW: the fractions of irrational multiples."""
    fractions = np.array([[0.8191725134], [0.6710436067], [0.5497004779]]) * (numbers + 1) % 1
    return np.asarray((2 * fractions - 1) * FLAW)
