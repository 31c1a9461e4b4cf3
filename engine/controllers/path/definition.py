"""A path follower, as a definition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from ... import values
from ...curves import checked_points
from ...handles import BodyHandle
from ...values import Vector, settle
from ..base import Controller

Repeat = Literal["once", "loop", "back_and_forth"]
Turning = Literal["fixed", "level", "follow"]


@dataclass(frozen=True)
class PathFollower(Controller):
    """Takes a kinematic body along a curve, whatever is in its way: a lift, or a train.

    The body starts from rest, at the nearest place on the curve, and keeps the offset and the
    rotation that it has there. So does each of its `wagons`, which are kinematic too.

    A run ends where the body or a wagon reaches the end of an open curve. On a closed curve, and
    in any loop, it ends after a lap. A loop on an open curve jumps from one end to the other.
    """

    points: Sequence[Vector]  # in the world; stored as a tuple
    _: KW_ONLY
    closed: bool = False
    smooth: bool = False  # a curve through the points, instead of straight lines
    speed: float = 1.0  # m/s; negative: towards the first point
    acceleration: float | None = None  # m/s² with which it starts and stops; None: at once
    repeat: Repeat | None = None  # None: "loop" if it is closed, else "back_and_forth"
    pause: float = 0.0  # s before each run, the first too. A loop with none never stops
    turning: Turning = "fixed"  # "follow": as the curve does; "level": likewise, but only about Z
    wheelbase: float = 0.0  # m between the two points that a turning body keeps on the curve
    wagons: Sequence[BodyHandle | str] = ()  # they keep their distances from it along the curve

    def _check(self) -> None:
        settle(self, closed=bool(self.closed), smooth=bool(self.smooth))
        settle(self, points=checked_points(self.points, self.closed))
        settle(self, speed=values.number("speed", self.speed))
        if self.acceleration is not None:
            settle(self, acceleration=values.positive("acceleration", self.acceleration))
        for name in ("pause", "wheelbase"):
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        if self.repeat not in (None, *get_args(Repeat)):
            raise ValueError(f"repeat must be once, loop or back_and_forth, not {self.repeat!r}")
        if self.turning not in get_args(Turning):
            raise ValueError(f"turning must be fixed, level or follow, not {self.turning!r}")
        listed = isinstance(self.wagons, Sequence) and not isinstance(self.wagons, str)
        if not listed or not all(isinstance(each, BodyHandle | str) for each in self.wagons):
            raise ValueError(f"wagons must be a list of bodies or their names, not {self.wagons!r}")
        settle(self, wagons=tuple(self.wagons))

    @property
    def _other_bodies(self) -> tuple[BodyHandle | str, ...]:
        return tuple(self.wagons)


def repeat_of(follower: PathFollower) -> Repeat:
    return follower.repeat or ("loop" if follower.closed else "back_and_forth")


def goes_round(follower: PathFollower) -> bool:
    """Whether past one end of its curve it is at the other."""
    return follower.closed or follower.repeat == "loop"
