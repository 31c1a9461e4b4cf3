"""A body of water, as a definition."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

from ... import values
from ...handles import BodyHandle
from ...values import ORIGIN, Vector, settle
from ..base import Surrounding


@dataclass(frozen=True)
class Water(Surrounding):
    """Fills the colliders of `body`, a trigger, and moves with it.

    It bears the dynamic bodies that meet that body by group and mask. Where waters overlap, the
    densest counts, and of equals the first.
    """

    body: BodyHandle | str  # in the world, or its name
    _: KW_ONLY
    density: float = 1000.0  # kg/m³
    current: Vector = ORIGIN  # m/s, on the axes of `body`
    drag: float = 1.0  # how many times as hard as plain water it resists moving
    angular_drag: float = 1.0  # and turning

    def __post_init__(self) -> None:
        try:
            if not isinstance(self.body, BodyHandle | str) or self.body == "":
                raise ValueError(f"body must be a body in a world or its name, not {self.body!r}")
            settle(self, density=values.positive("density", self.density))
            settle(self, current=values.vector("current", self.current))
            for name in ("drag", "angular_drag"):
                settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        except ValueError as error:
            raise ValueError(f"{self._called}: {error}") from None

    @property
    def _called(self) -> str:
        name = getattr(self.body, "name", self.body)
        return f"Water in {name!r}" if name and isinstance(name, str) else "Water"

    @property
    def _bodies(self) -> tuple[object, ...]:
        return (self.body,)
