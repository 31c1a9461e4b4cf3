"""Switching bodies off and on, and what waits with them.

A disabled body keeps its row, out of play. Its joints keep their frames, and are suspended. Its
additions leave their systems, and join them afresh when all that they need is enabled. So no stage
of a tick knows of any of this.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from .handles import BodyHandle
    from .systems import AdditionHandle
    from .world import World


def disable_body(world: World, body: BodyHandle) -> None:
    simulation, roster = world._current(), world._roster
    roster.strike_departed(simulation)
    if controller := roster.controllers.get(body):  # a train waits as a whole
        simulation.systems.remove([controller], simulation)
    simulation.suspend(np.array([body._row]), world.time)
    _hold_departed(world)


def enable_body(world: World, body: BodyHandle) -> None:
    world._population.restart_body(body)
    world._roster.recall_waiting(world._simulation)


def disable_addition(world: World, addition: AdditionHandle[Any, Any]) -> None:
    simulation, roster = world._current(), world._roster
    roster.strike_departed(simulation)
    roster.disabled.add(addition)
    simulation.systems.remove([addition], simulation)
    _hold_departed(world)


def enable_addition(world: World, addition: AdditionHandle[Any, Any]) -> None:
    world._roster.disabled.discard(addition)
    world._roster.recall_waiting(world._current())


def _hold_departed(world: World) -> None:
    departed = world._simulation.systems.departed
    world._roster.waiting.update(dict.fromkeys(departed))
    departed.clear()
