"""A governor, and the routes that can choose its target, as definitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self, get_args

from ... import values
from ...curves import checked_points
from ...handles import BodyHandle
from ...values import ORIGIN, Flags, Vector, settle
from ..base import Controller

Form = Literal["plain", "adaptive", "servo"]


@dataclass(frozen=True)
class Patrol:
    """Go along a curve from its nearest place: round and round if closed, else there and back."""

    points: Sequence[Vector]  # in the world; stored as a tuple
    _: KW_ONLY
    closed: bool = False
    smooth: bool = False  # a curve through the points, instead of straight lines

    def __post_init__(self) -> None:
        settle(self, closed=bool(self.closed), smooth=bool(self.smooth))
        settle(self, points=checked_points(self.points, self.closed))

    def __deepcopy__(self, _: object) -> Self:
        """It never changes, so a snapshot need not copy its points."""
        return self


@dataclass(frozen=True)
class Follow:
    """Go after a body, or to a place, and stop at a distance from it."""

    leader: BodyHandle | str | None  # in the world, or its name; None: the world itself
    distance: float = 2.0  # m, on the governor's axes
    _: KW_ONLY
    point: Vector = ORIGIN  # what to go to, in the leader's frame

    def __post_init__(self) -> None:
        if not isinstance(self.leader, BodyHandle | str | None) or self.leader == "":
            raise ValueError(f"leader must be a body in a world or its name, not {self.leader!r}")
        settle(self, distance=values.number("distance", self.distance, least=0))
        settle(self, point=values.vector("point", self.point))


Route = Patrol | Follow


@dataclass(frozen=True)
class Governor(Controller):
    """Drives a dynamic body to a target velocity.

    The plain form gives the impulse (target - velocity) x mass x `scale` in each 1/60 s. The
    adaptive form adds what friction, slopes and other loads took away. The servo form pushes with
    the force `gain` x (target - velocity) instead.
    """

    target: Vector = ORIGIN  # m/s, in the world; a route takes its place
    scale: float = 0.5  # the share of the error that is removed in 1/60 s
    _: KW_ONLY
    form: Form = "plain"
    gain: float = 20.0  # N s/m: the servo's k
    max_correction: float = 15.0  # m/s²: the greatest load that the adaptive form makes up for
    max_force: float | None = None  # N
    axes: Flags = (True, True, True)  # of the world; along the others the body is left alone
    turn_rate: float = 0.0  # rad/s at most, about up, to face the target; 0: it is left alone
    forward: Vector = (0.0, -1.0, 0.0)  # the body's front, in its own frame
    speed: float = 2.0  # m/s along a route, and at a player's keys
    route: Route | None = None

    def _check(self) -> None:
        for name in ("scale", "gain", "max_correction", "turn_rate", "speed"):
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        if self.scale > 1:
            raise ValueError(f"scale must lie between 0 and 1, not {self.scale:g}")
        if self.form not in get_args(Form):
            raise ValueError(f"form must be plain, adaptive or servo, not {self.form!r}")
        if self.max_force is not None:
            settle(self, max_force=values.number("max_force", self.max_force, least=0))
        settle(self, target=values.vector("target", self.target))
        settle(self, axes=values.flags("axes", self.axes))
        settle(self, forward=values.direction("forward", self.forward))
        check_route(self.route, self.body, getattr(self.route, "leader", None))

    @property
    def _other_bodies(self) -> tuple[BodyHandle | str, ...]:
        leader = self.route.leader if isinstance(self.route, Follow) else None
        return () if leader is None else (leader,)


def check_route(route: object, body: BodyHandle | str, leader: object) -> None:
    if not isinstance(route, Route | None):
        raise ValueError(f"route must be a Patrol, a Follow or None, not {route!r}")
    if leader == body:
        raise ValueError("it cannot follow itself")
