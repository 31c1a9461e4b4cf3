"""What a joint may do along or about one axis: stop at limits, be driven, be sprung.

Along an axis the units are metres and newtons. About one they are radians and newton metres.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .. import values
from ..values import settle

Limit = tuple[float, float]  # the least and the greatest value; equal ones lock the axis


@dataclass(frozen=True)
class Motor:
    """Drives an axis at `speed`, with `max_force` at most. At no speed it is a brake.

    With a `target` it is a servo: it goes there, no faster than `speed`, and holds on.
    """

    speed: float
    max_force: float
    target: float | None = None

    def __post_init__(self) -> None:
        settle(self, speed=values.number("a motor's speed", self.speed))
        settle(self, max_force=values.number("a motor's max_force", self.max_force, least=0))
        if self.target is not None:
            settle(self, target=values.number("a motor's target", self.target))


@dataclass(frozen=True)
class Spring:
    """Pulls an axis toward `rest` with stiffness x distance, and slows it with damping x speed."""

    stiffness: float  # N/m, or N m/rad
    damping: float = 0.0  # N s/m, or N m s/rad
    rest: float | None = None  # None: where the joint starts

    def __post_init__(self) -> None:
        settle(self, stiffness=values.number("a spring's stiffness", self.stiffness, least=0))
        settle(self, damping=values.number("a spring's damping", self.damping, least=0))
        if self.rest is not None:
            settle(self, rest=values.number("a spring's rest", self.rest))


def checked_limit(what: str, limit: Any) -> Limit | None:
    if limit is None:
        return None
    lower, upper = (values.number(what, value) for value in values.items(what, limit, 2))
    if lower > upper:
        raise ValueError(f"{what} must give the lower value first, not {limit!r}")
    return lower, upper


@dataclass(frozen=True)
class Freedom:
    """One axis of a joint. `Freedom()` is free, and `Freedom((0, 0))` is locked."""

    limit: Limit | None = None
    motor: Motor | None = None
    spring: Spring | None = None

    def __post_init__(self) -> None:
        settle(self, limit=checked_limit("limit", self.limit))
        for name, kind in (("motor", Motor), ("spring", Spring)):
            if not isinstance(part := getattr(self, name), kind | None):
                raise ValueError(f"{name} must be a {kind.__name__} or None, not {part!r}")


FREE = Freedom()
LOCKED = Freedom((0.0, 0.0))
