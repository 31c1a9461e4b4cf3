"""A fracture, as a definition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .. import values
from ..definitions import Body
from ..handles import BodyHandle
from ..values import settle


@dataclass(frozen=True)
class Fracture:
    """Replaces `body` by its `pieces` at the first impact above `threshold`.

    The pieces are dynamic bodies, posed in the frame of the whole. They join the world with the
    fracture, and stay out of play until it breaks. Where the whole can move, their masses are
    scaled to add up to its own.
    """

    body: BodyHandle | str  # in the world, or its name
    pieces: Sequence[Body]  # stored as a tuple
    threshold: float  # N s along the normals of all that hits it at once
    scatter: float = 0.0  # m/s at which the outermost piece leaves the middle; the others less

    def __post_init__(self) -> None:
        try:
            self._check()
        except ValueError as error:
            raise ValueError(f"{self._called}: {error}") from None

    @property
    def _called(self) -> str:
        name = getattr(self.body, "name", self.body)
        return f"Fracture of {name!r}" if name and isinstance(name, str) else "Fracture"

    def _check(self) -> None:
        if not isinstance(self.body, BodyHandle | str) or self.body == "":
            raise ValueError(f"body must be a body in a world or its name, not {self.body!r}")
        pieces = tuple(self.pieces) if isinstance(self.pieces, Sequence) else ()
        if not pieces or not all(isinstance(piece, Body) for piece in pieces):
            raise ValueError(f"pieces must be a list of bodies, not {self.pieces!r}")
        if any(piece.motion != "dynamic" or piece.keyframes for piece in pieces):
            raise ValueError("each piece must be dynamic, with no keyframes")
        settle(self, pieces=pieces, threshold=values.number("threshold", self.threshold, least=0))
        settle(self, scatter=values.number("scatter", self.scatter, least=0))
