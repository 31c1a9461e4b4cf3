"""A constraint as the artist authored it: Blender's settings, and RigidKit's on top of them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..engine.joints.definitions import Turning
from ..engine.values import Array

ConstraintType = Literal[
    "fixed", "point", "hinge", "slider", "piston", "generic", "generic_spring", "motor"
]
JointType = Literal["distance", "cone_twist", "suspension", "wheel", "path"]


@dataclass(frozen=True)
class ConstraintAxis:
    """Along or about one axis, in Blender's own units and signs. The type says what counts."""

    limit: tuple[float, float] | None = None  # where it is switched on
    use_spring: bool = False
    stiffness: float = 10.0
    damping: float = 0.5
    motor: tuple[float, float] | None = None  # the target velocity and the "max impulse"


Axes = tuple[ConstraintAxis, ConstraintAxis, ConstraintAxis]
_PLAIN = ConstraintAxis(), ConstraintAxis(), ConstraintAxis()


@dataclass(frozen=True)
class JointSettings:
    """RigidKit's own settings on a constraint, in SI units and by the right-hand rule."""

    type: JointType | None = None  # None: Blender's type
    to_world: bool = False  # an empty end is the world
    linear_motor: tuple[float, float] | None = None  # m/s and N
    angular_motor: tuple[float, float] | None = None  # rad/s and N m
    break_force: float | None = None  # each in place of what Blender's threshold gives
    break_torque: float | None = None
    swing: tuple[float, float] = (np.pi / 4, np.pi / 4)
    friction: float = 0.0
    anchor: str | None = None  # the object at a distance joint's far end
    path: str | None = None  # the curve object
    turning: Turning = "follow"


@dataclass(frozen=True, eq=False)
class Constraint:
    type: ConstraintType = "fixed"
    first: str | None = None  # the name of a Blender object, which instances share
    second: str | None = None
    # (3, 3). The object's matrix times this gives the constraint's axes in the world, each one of
    # Blender's units long. So it undoes the object's own scale, and not that of an instancer.
    basis: Array = field(default_factory=lambda: np.eye(3))
    enabled: bool = True
    disable_collisions: bool = True
    breaking: float | None = None  # the force or the torque, in Blender's units
    linear: Axes = _PLAIN
    angular: Axes = _PLAIN
    legacy_springs: bool = False  # of the type "Blender 2.7"
    in_world: bool = True  # whether Blender itself would apply it
    joint: JointSettings = field(default_factory=JointSettings)


@dataclass(frozen=True, eq=False)
class Track:
    """The line that a curve object draws, for a path joint."""

    points: Array  # (N, 3), in the object's own coordinates
    closed: bool = False
    smooth: bool = False  # the points are samples of a curve, and not its corners
    splines: int = 1  # of which it is the first
