"""What fields and explosions share: a place in the world, or on a body that carries them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from ... import values
from ...bodies import Bodies
from ...handles import BodyHandle
from ...maths import gather, rotate, rows_where
from ...systems import AdditionHandle, System
from ...table import put
from ...values import ORIGIN, Array, Vector, settle
from ..base import Surrounding

if TYPE_CHECKING:
    from ...world import World


@dataclass(frozen=True, kw_only=True)
class Mounted(Surrounding):
    name: str = ""
    position: Vector = ORIGIN  # in the world, or in the frame of `body`
    body: BodyHandle | str | None = None  # carries it, and takes it along when it leaves or breaks

    def __post_init__(self) -> None:
        try:
            if not isinstance(self.name, str):
                raise ValueError(f"name must be text, not {self.name!r}")
            if not isinstance(self.body, BodyHandle | str | None) or self.body == "":
                raise ValueError(f"body must be a body in a world or its name, not {self.body!r}")
            settle(self, position=values.vector("position", self.position))
            self._check()
        except ValueError as error:
            raise ValueError(f"{self._called}: {error}") from None

    def _check(self) -> None:
        """Check the fields that the kind adds."""

    @property
    def _called(self) -> str:
        kind = type(self).__name__
        return f"{kind} {self.name!r}" if self.name else kind

    @property
    def _bodies(self) -> tuple[object, ...]:
        return () if self.body is None else (self.body,)


M = TypeVar("M", bound=Mounted)
S = TypeVar("S", bound=System[Any])


class MountedHandle(AdditionHandle[M, S]):
    def __init__(self, world: World, definition: M) -> None:
        super().__init__(world, definition)
        self.name, body = definition.name, definition.body
        self.body = None if body is None else world._roster.find_body(definition._called, body)

    def __repr__(self) -> str:
        return f"<{self.definition._called}>"

    @property
    def _carrier(self) -> int:
        """Its body's row, or -1."""
        return -1 if self.body is None else self.body._row


def in_world(bodies: Bodies, carrier: Array, vectors: Array, *, points: bool) -> Array:
    """(3, n): points or directions that are given in the frames of `carrier`; -1 is the world."""
    own, result = rows_where(carrier >= 0), vectors.copy()
    if len(own):
        rows = carrier.take(own)
        turned = rotate(gather(bodies.axes, rows), gather(vectors, own))
        put(result, own, turned + bodies.origins(rows) if points else turned)
    return result
