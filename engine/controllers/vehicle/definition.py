"""A vehicle controller, as a definition."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ... import values
from ...handles import BodyHandle
from ...joints.handle import JointHandle
from ...joints.parts import Limit, Spring, checked_limit
from ...values import ORIGIN, Vector, settle
from ..base import Controller

TRAVEL: Limit = (-0.15, 0.1)  # m: a road car's


@dataclass(frozen=True)
class Tire:
    """One of a vehicle's wheels: a ray from `position`, or the real wheel on a `joint`."""

    radius: float
    position: Vector = ORIGIN  # of its hub, in the chassis' frame
    _: KW_ONLY
    steers: bool = False
    drives: bool = True
    brakes: bool = True
    # The hub's offset from `position`, upward, as on a Wheel joint: its limits and its spring.
    travel: Limit = TRAVEL
    spring: Spring | None = None  # None: one that holds the chassis at `position`, as a car's does
    body: BodyHandle | str | None = None  # shows the wheel: kinematic, and with no colliders
    joint: JointHandle | str | None = None  # a Wheel joint, in place of the ray and all its fields

    def __post_init__(self) -> None:
        settle(self, radius=values.positive("a tire's radius", self.radius))
        settle(self, position=values.vector("a tire's position", self.position))
        settle(self, steers=bool(self.steers), drives=bool(self.drives), brakes=bool(self.brakes))
        travel = checked_limit("a tire's travel", self.travel)
        if travel is None or not travel[0] <= 0 <= travel[1]:
            raise ValueError(f"a tire's travel must reach from below zero to above, not {travel!r}")
        settle(self, travel=travel)
        if not isinstance(self.spring, Spring | None):
            raise ValueError(f"a tire's spring must be a Spring or None, not {self.spring!r}")
        for name, kind in ("body", BodyHandle), ("joint", JointHandle):
            if not isinstance(given := getattr(self, name), kind | str | None) or given == "":
                raise ValueError(f"a tire's {name} must be a handle, a name or None, not {given!r}")
        ray = self.position, self.travel, self.spring, self.body
        if self.joint is not None and ray != (ORIGIN, TRAVEL, None, None):
            raise ValueError(
                "a tire on a joint has the joint's position, travel, spring and body;"
                " leave them unset"
            )


@dataclass(frozen=True)
class Vehicle(Controller):
    """Drives a dynamic body, the chassis, on its `tires`. The defaults are a family car's."""

    tires: Sequence[Tire]  # stored as a tuple
    _: KW_ONLY
    forward: Vector = (0.0, -1.0, 0.0)  # in the chassis' frame
    up: Vector = (0.0, 0.0, 1.0)  # likewise, and square to `forward`

    torque: float = 2000.0  # N m at all driven wheels together
    power: float | None = 100e3  # W at the wheels; None: no limit
    speed_limit: float | None = None  # m/s at which the drive cuts out; None: only drag sets one
    reverse_speed: float = 8.0  # m/s: the same, backward
    brake_torque: float = 6000.0  # N m at all braked wheels together

    steer_angle: float = 0.6  # rad at full lock, of a wheel midway between left and right
    steer_time: float = 0.25  # s from straight to full lock
    # m/s²: at speed, full lock turns no harder than this. None: safely short of sliding or tipping.
    cornering: float | None = None

    grip: float = 1.0  # the tires' coefficient of friction on the default material
    rolling_resistance: float = 0.015  # Cr: the force against rolling, as a share of the weight
    drag_coefficient: float = 0.35  # Cd
    frontal_area: float = 2.2  # m²

    # The inputs that it starts with: see `VehicleHandle`.
    throttle: float = 0.0
    brake: float = 0.0
    steering: float = 0.0

    def _check(self) -> None:
        self._check_tires()
        self._check_axes()
        for name in _AMOUNTS:
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        for name in ("power", "speed_limit", "cornering"):
            if getattr(self, name) is not None:
                settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        if self.steer_angle >= math.pi / 2:
            raise ValueError(f"steer_angle is in radians and under pi/2, not {self.steer_angle:g}")
        for name in _INPUTS:
            settle(self, **{name: checked_input(name, getattr(self, name))})

    def _check_tires(self) -> None:
        tires = tuple(self.tires) if isinstance(self.tires, Sequence) else ()
        if not tires or not all(isinstance(tire, Tire) for tire in tires):
            raise ValueError(f"tires must be a list of one Tire or more, not {self.tires!r}")
        if len({tire.joint is None for tire in tires}) > 1:
            raise ValueError("give every tire a joint, or none")
        settle(self, tires=tires)

    def _check_axes(self) -> None:
        forward, up = values.vector("forward", self.forward), values.vector("up", self.up)
        size = math.hypot(*forward) * math.hypot(*up)
        if size < 1e-12 or abs(sum(a * b for a, b in zip(forward, up, strict=True))) > 1e-4 * size:
            raise ValueError(f"forward {forward} and up {up} must be square, and neither zero")
        settle(self, forward=forward, up=up)

    @property
    def _other_bodies(self) -> tuple[BodyHandle | str, ...]:
        return tuple(tire.body for tire in self.tires if tire.body is not None)


_AMOUNTS = (
    "torque",
    "reverse_speed",
    "brake_torque",
    "steer_angle",
    "steer_time",
    "grip",
    "rolling_resistance",
    "drag_coefficient",
    "frontal_area",
)

_INPUTS = {"throttle": -1, "brake": 0, "steering": -1}  # each with its least value; the most is 1


def checked_input(name: str, value: Any) -> float:
    result = values.number(name, value)
    if not _INPUTS[name] <= result <= 1:
        raise ValueError(f"{name} must lie between {_INPUTS[name]} and 1, not {value!r}")
    return result
