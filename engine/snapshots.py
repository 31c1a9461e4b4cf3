"""A world's state at one moment."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .population import Population
from .queries import Queries

if TYPE_CHECKING:
    from .world import World

T = TypeVar("T")


class Snapshot:
    """`World.snapshot` makes it. It can be restored any number of times, to that world alone."""

    def __init__(self, world: World) -> None:
        self.time = world.time
        self._world, self._owed, self._report = world, world._owed, world._report
        self._roster = world._roster.twin()
        self._population, self._bytes = _twin(world._population)

    def __repr__(self) -> str:
        return f"<snapshot at {self.time:g} s>"

    def _restore(self, world: World) -> None:
        if world is not self._world:
            raise ValueError("this snapshot is of another world")
        for body in world._roster.bodies:
            body._row = -1
        for joint in world._roster.joints:
            joint._row = -1
        world._owed, world._report = self._owed, self._report
        world._population, world._roster = _twin(self._population)[0], self._roster.twin()
        simulation = world._simulation
        for row, handle in enumerate(simulation.bodies.handle.tolist()):
            if handle is not None:
                handle._row = row
        simulation.linkage.number_handles()
        simulation.moved[:] = True
        world._queries = Queries(simulation)


def _twin(population: Population) -> tuple[Population, int]:
    """A deep copy, and its arrays' bytes. It shares handles, and arrays that never change."""
    simulation = population.simulation
    geometry = _shallow(simulation.geometry)
    geometry.surfaces = _shallow(geometry.surfaces)
    stand_ins: dict[int, Any] = {
        id(simulation.geometry): geometry,
        id(simulation.settings): simulation.settings,
        id(simulation.animation.keys): simulation.animation.keys,
        id(simulation.bodies.handle): simulation.bodies.handle.copy(),
        id(simulation.linkage.handles): list(simulation.linkage.handles),
        id(simulation.journal.batches): list(simulation.journal.batches),
    }
    twin = copy.deepcopy(population, stand_ins)  # which enters each copy among the stand-ins
    return twin, sum(item.nbytes for item in stand_ins.values() if isinstance(item, np.ndarray))


def _shallow(pools: T) -> T:
    """A copy that shares the arrays, and has its own dictionaries."""
    twin = copy.copy(pools)
    vars(twin).update({k: dict(v) for k, v in vars(pools).items() if isinstance(v, dict)})
    return twin
