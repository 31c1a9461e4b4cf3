"""A fracture that is in a world."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..definitions import Body, is_ever_dynamic
from ..handles import BodyHandle
from ..maths import compose, matrix_of, rotate, unit
from ..systems import AdditionHandle
from ..table import columns_of
from .definition import Fracture
from .system import Fractures

if TYPE_CHECKING:
    from ..simulation import Simulation
    from ..world import World


class FractureHandle(AdditionHandle[Fracture, Fractures]):
    """`World.add` makes it. Removing it before it breaks also removes its pieces."""

    _system = Fractures

    def __init__(self, world: World, definition: Fracture) -> None:
        super().__init__(world, definition)
        self.body = world._roster.find_body(definition._called, definition.body)
        fractures = (each for each in world._roster.additions if isinstance(each, FractureHandle))
        if any(each.body is self.body for each in fractures):
            raise ValueError(f"{self.body!r} has a fracture already")
        pieces: list[BodyHandle] = []
        try:
            for piece in _in_place(definition, self.body.definition):
                pieces.append(world.add(piece))
        except ValueError as error:
            world.remove(*pieces)
            raise ValueError(f"{definition._called}: {error}") from None
        self.pieces = tuple(pieces)

    def __repr__(self) -> str:
        return f"<{self.definition._called}>"

    @property
    def broken(self) -> bool:
        if self._waits:
            return False
        system, row = self._record()
        return bool(system.broken[row])

    def shatter(self) -> None:
        """Break it now, unless it is broken or out of play. The next `step` has the event."""
        if self._waits:
            return
        system, row = self._record()
        if self.body.in_play:
            simulation = self._world._simulation
            system.shatter(np.array([row]), simulation, self._world.time)
            self._world._roster.strike_departed(simulation)

    def _begin_to_wait(self, simulation: Simulation) -> None:
        simulation.bodies.retire(np.array([piece._row for piece in self.pieces], np.int64))
        simulation.list_awake()

    def _leftovers(self) -> tuple[BodyHandle, ...]:
        return tuple(piece for piece in self.pieces if piece in self._world and not piece.in_play)


def _in_place(fracture: Fracture, whole: Body) -> list[Body]:
    """The pieces where they lie as the whole starts, with their shares of its mass."""
    pieces = fracture.pieces
    scale = whole.mass / sum(piece.mass for piece in pieces) if is_ever_dynamic(whole) else 1.0
    turn = unit(columns_of([whole.rotation] * len(pieces), 4))
    offsets = rotate(matrix_of(turn), columns_of([piece.position for piece in pieces], 3))
    rotations = compose(turn, columns_of([piece.rotation for piece in pieces], 4))
    return [
        replace(
            piece,
            position=(offset + whole.position).tolist(),
            rotation=rotation.tolist(),
            mass=piece.mass * scale,
            inertia=piece.inertia and np.multiply(piece.inertia, scale).tolist(),
            asleep=True,
            enabled=True,
        )
        for piece, offset, rotation in zip(pieces, offsets.T, rotations.T, strict=True)
    ]
