"""A character controller, as a definition."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from ... import values
from ...values import ORIGIN, Vector, settle
from ..base import Controller

Rule = Literal["stop", "deflect", "bounce"]

STEEPEST = math.radians(89)  # to follow the ground, a walker divides by the slope's cosine


@dataclass(frozen=True)
class Character(Controller):
    """Walks a kinematic body whose one collider is an upright capsule, cylinder or sphere.

    Up is against gravity. The body's `mass` weighs on what it stands on, and its `gravity_scale`
    sets how it falls. With no weight at all it flies.
    """

    _: KW_ONLY
    target: Vector = ORIGIN  # m/s: the velocity that it wants at the start, and starts with
    speed: float = 4.0  # m/s: the length of the target that a player's keys give it
    acceleration: float = 30.0  # m/s², toward the target; with none it coasts
    air_control: float = 0.3  # the share of that which is left in the air
    forward: Vector = (0.0, -1.0, 0.0)  # its front, in the body's frame
    turn_rate: float = 4 * math.pi  # rad/s at which it turns to face the target

    rule: Rule = "deflect"  # what it does at an obstacle
    absorption: float = 0.5  # the share of the speed into an obstacle that a bounce takes away
    step_height: float = 0.3  # m: the highest step that it walks up, and stays grounded down
    slope_limit: float = math.pi / 4  # rad: steeper ground is an obstacle, and it slides down
    jump_height: float = 1.0  # m
    push_force: float = 500.0  # N: the most with which it pushes a dynamic body

    def _check(self) -> None:
        if self.rule not in get_args(Rule):
            raise ValueError(f"rule must be stop, deflect or bounce, not {self.rule!r}")
        for name in ("target", "forward"):
            settle(self, **{name: values.vector(name, getattr(self, name))})
        if not any(self.forward):
            raise ValueError("forward must be a direction, not zero")
        for name in _AMOUNTS + _SHARES:
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        for name in _SHARES:
            if getattr(self, name) > 1:
                raise ValueError(f"{name} must lie between 0 and 1, not {getattr(self, name):g}")
        if self.slope_limit > STEEPEST:
            raise ValueError(
                f"slope_limit is in radians, and at most {STEEPEST:.3f} (89°), "
                f"not {self.slope_limit:g}"
            )


_SHARES = ("air_control", "absorption")
_AMOUNTS = (
    "speed",
    "acceleration",
    "turn_rate",
    "step_height",
    "slope_limit",
    "jump_height",
    "push_force",
)
