"""The kinds of joint: immutable definitions, checked when they are made.

A joint glues one frame to its `body` and one to its `base`, and restricts how the first may move
against the second. Both are given in the world, as the bodies lie when the joint is added. Offsets
and angles are the body's, seen from the base; angles follow the right-hand rule.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, Literal, get_args

from .. import values
from ..handles import BodyHandle
from ..values import IDENTITY, Quaternion, Vector, settle
from .parts import FREE, LOCKED, Freedom, Limit, Motor, Spring, checked_limit

End = BodyHandle | str | None  # a body, a body's name, or the world
Turning = Literal["free", "fixed", "follow"]
UP: Vector = (0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Joint:
    """What all joints have. `World.add` takes any of its subclasses."""

    body: End
    base: End = None
    _: KW_ONLY
    name: str = ""
    position: Vector | None = None  # of the body's frame; None: the body's origin
    rotation: Quaternion = IDENTITY
    base_position: Vector | None = None  # of the base's frame; None: the same as the body's
    base_rotation: Quaternion | None = None
    collide: bool = False  # whether the two bodies still collide with each other
    break_force: float | None = None  # N; None: no force breaks it
    break_torque: float | None = None  # N m, about the body's frame

    def __post_init__(self) -> None:
        try:
            self._check_ends()
            self._check_numbers()
            self._check()
        except ValueError as error:
            called = f"joint {self.name!r}" if self.name else type(self).__name__
            raise ValueError(f"{called}: {error}") from None

    def _check_ends(self) -> None:
        if type(self) is Joint:
            raise ValueError("choose a kind of joint, such as Hinge or Fixed")
        if not isinstance(self.name, str):
            raise ValueError("name must be a string")
        for end in (self.body, self.base):
            if not isinstance(end, End) or end == "":
                raise ValueError(f"an end must be a body in a world, its name or None, not {end!r}")
        if self.body == self.base:
            raise ValueError("body and base must differ")

    def _check_numbers(self) -> None:
        settle(self, rotation=values.quaternion("rotation", self.rotation))
        settle(self, collide=bool(self.collide))
        for check, names in (
            (values.vector, ("position", "base_position")),
            (values.quaternion, ("base_rotation",)),
            (_amount, ("break_force", "break_torque")),
        ):
            for name in names:
                if getattr(self, name) is not None:
                    settle(self, **{name: check(name, getattr(self, name))})
        if self.body is None and self.position is None:
            raise ValueError("give a position, as the world has no origin of its own to join")

    def _check(self) -> None:
        """Check the fields that the kind adds."""


@dataclass(frozen=True)
class Fixed(Joint):
    """Welds the two together."""


@dataclass(frozen=True)
class Ball(Joint):
    """Keeps two points together, and lets the body turn every way."""

    _: KW_ONLY
    friction: float = 0.0  # N m about each axis

    def _check(self) -> None:
        settle(self, friction=_amount("friction", self.friction))


@dataclass(frozen=True)
class _OneFreedom(Joint):
    _: KW_ONLY
    limit: Limit | None = None
    motor: Motor | None = None
    spring: Spring | None = None

    def _check(self) -> None:
        settle(self, limit=Freedom(self.limit, self.motor, self.spring).limit)


@dataclass(frozen=True)
class _OneAxis(_OneFreedom):
    _: KW_ONLY
    axis: Vector = UP  # in the joint's frame, which is the world's unless it has a rotation

    def _check(self) -> None:
        super()._check()
        settle(self, axis=values.direction("axis", self.axis))


@dataclass(frozen=True)
class Hinge(_OneAxis):
    """Turns about `axis`. Its angle counts whole turns, so limits may lie any number apart."""


@dataclass(frozen=True)
class Prismatic(_OneAxis):
    """Slides along `axis` without turning."""


@dataclass(frozen=True)
class Suspension(_OneAxis):
    """A strut: it slides along `axis` on a `spring`, which it must have, without turning."""

    def _check(self) -> None:
        super()._check()
        if self.spring is None:
            raise ValueError("give it a spring, or use a Prismatic joint")


@dataclass(frozen=True)
class Cylindrical(Joint):
    """Slides along `axis` and turns about it."""

    _: KW_ONLY
    axis: Vector = UP
    slide: Freedom = FREE
    turn: Freedom = FREE

    def _check(self) -> None:
        settle(self, axis=values.direction("axis", self.axis))
        _check_freedoms(slide=self.slide, turn=self.turn)


@dataclass(frozen=True)
class Distance(_OneFreedom):
    """Acts on the distance from `position` to `base_position`, by default the base's origin.

    With no limit, motor or spring it is a rod of the length that it starts with. The limit
    (0, length) makes a rope.
    """

    def _check(self) -> None:
        super()._check()
        if self.base is None and self.base_position is None:
            raise ValueError("give the base_position at which it hangs from the world")
        if self.limit is not None and (self.limit[0] < 0 or self.limit[1] == 0):
            raise ValueError("limit must hold lengths; for none at all, use a Ball joint")


@dataclass(frozen=True)
class ConeTwist(Joint):
    """A shoulder: the body's `axis` stays in a cone around the base's, and twists about itself."""

    _: KW_ONLY
    axis: Vector = UP
    # The cone's half angle, or those about the frame's X and Y (as the shortest turn from Z to
    # `axis` leaves them). It is stored as a pair.
    swing: float | tuple[float, float] = math.pi / 4
    twist: Limit | None = None
    friction: float = 0.0  # N m about each axis

    def _check(self) -> None:
        pair = self.swing if hasattr(self.swing, "__len__") else (self.swing, self.swing)
        swing = tuple(_amount("swing", angle) for angle in values.items("swing", pair, 2))
        if max(swing) > math.pi:
            raise ValueError(f"swing is in radians and at most pi, not {self.swing!r}")
        settle(self, swing=swing, twist=checked_limit("twist", self.twist))
        settle(self, axis=values.direction("axis", self.axis))
        settle(self, friction=_amount("friction", self.friction))


@dataclass(frozen=True)
class Generic(Joint):
    """Six axes, each free unless told otherwise.

    `linear` runs along the X, Y and Z of the base's frame. `angular` are the Euler angles that
    turn the base's frame into the body's: about its X, then its Y, then its Z. The Y angle must
    stay within a right angle of zero, unless the other two are locked at zero.
    """

    _: KW_ONLY
    linear: tuple[Freedom, Freedom, Freedom] = (FREE, FREE, FREE)
    angular: tuple[Freedom, Freedom, Freedom] = (FREE, FREE, FREE)

    def _check(self) -> None:
        for name in ("linear", "angular"):
            x, y, z = values.items(name, getattr(self, name), 3)
            _check_freedoms(**{f"{name} X": x, f"{name} Y": y, f"{name} Z": z})
            settle(self, **{name: (x, y, z)})


@dataclass(frozen=True)
class Wheel(Joint):
    """The body is a wheel on the base: it travels along `axis`, steers about it, and spins."""

    _: KW_ONLY
    axis: Vector = UP
    axle: Vector = (1.0, 0.0, 0.0)  # with the wheel straight; square to `axis`
    travel: Freedom = LOCKED
    steer: Freedom = LOCKED
    spin: Freedom = FREE

    def _check(self) -> None:
        settle(
            self, axis=values.direction("axis", self.axis), axle=values.direction("axle", self.axle)
        )
        along = sum(a * b for a, b in zip(self.axis, self.axle, strict=True))
        if abs(along) > 1e-4 * math.hypot(*self.axis) * math.hypot(*self.axle):
            raise ValueError("axle must be square to axis")
        _check_freedoms(travel=self.travel, steer=self.steer, spin=self.spin)


@dataclass(frozen=True)
class Path(_OneFreedom):
    """The body's `position` slides along a track that is glued to the base.

    It starts at the nearest place on the track. Its offset is the distance from the first point
    along the track, and counts whole laps. The ends of an open track stop it.
    """

    _: KW_ONLY
    points: Sequence[Vector]  # in the world; stored as a tuple
    closed: bool = False
    smooth: bool = False  # a curve through the points, instead of straight lines
    turning: Turning = "free"  # "fixed": not against the base; "follow": as the track does

    def _check(self) -> None:
        super()._check()
        settle(self, closed=bool(self.closed), smooth=bool(self.smooth))
        if not hasattr(self.points, "__len__") or len(self.points) < 2 + self.closed:
            raise ValueError("points must hold two places at least, or three if it is closed")
        points = tuple(values.vector("a point", point) for point in self.points)
        for place, (start, end) in enumerate(pairwise(points + points[: self.closed])):
            if math.dist(start, end) < 1e-9:
                raise ValueError(f"point {place} is the same as the next; leave one out")
        settle(self, points=points)
        if self.turning not in get_args(Turning):
            raise ValueError(f"turning must be free, fixed or follow, not {self.turning!r}")
        if self.base_position is not None or self.base_rotation is not None:
            raise ValueError("its points place it on the base; leave the base's frame unset")


def _amount(what: str, value: Any) -> float:
    return values.number(what, value, least=0)


def _check_freedoms(**freedoms: object) -> None:
    for name, freedom in freedoms.items():
        if not isinstance(freedom, Freedom):
            raise ValueError(f"{name} must be a Freedom, not {freedom!r}")
