"""The game engine's Rigid Body Joints as Blender's rigid body constraints.

Both drive the same joints of Bullet, with the owner as the first body, so limits keep their signs.
But the old hinge and cone turn about X, and today's about Z.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ...engine.values import Array
from ..assembly.frames import split
from ..constraints import Axes, Constraint, ConstraintAxis, JointSettings
from .game import GameJoint, Limit
from .translating_numbers import MOST, within
from .translation import Joint, Loaded

_Z_ALONG_X = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])  # a quarter turn about Y
_LONGEST_STEM = 59  # bytes: Blender's 63 for a name, less a suffix such as ".001"


class JointMaker:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)

    def of(self, owner: Loaded) -> tuple[Joint, ...]:
        pairs = zip(owner.old.joints, owner.targets, strict=True)
        return tuple(self._joint(owner, joint, target) for joint, target in pairs if joint.enabled)

    def weld(self, owner: Loaded, carrier: str) -> Joint:
        constraint = Constraint("fixed", carrier, owner.name)
        return self._held(owner, "Weld", constraint, np.zeros(3), np.eye(3))

    def _joint(self, owner: Loaded, old: GameJoint, target: str | None) -> Joint:
        axes = _turned(old.turn)
        if old.kind in ("hinge", "cone_twist"):
            axes = axes @ _Z_ALONG_X
        constraint = _constraint(old, owner.name, target)
        return self._held(owner, old.name, constraint, _pivot(owner, old), axes)

    def _held(
        self, owner: Loaded, name: str, constraint: Constraint, pivot: Array, axes: Array
    ) -> Joint:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = _unscaling(owner) @ axes, pivot
        return Joint(self._name(f"{owner.name} {name}"), matrix, constraint)

    def _name(self, wanted: str) -> str:
        stem = wanted.encode()[:_LONGEST_STEM].decode(errors="ignore")
        names = (f"{stem}.{number:03}" if number else stem for number in count())
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name


def pinned_vertices(owner: Loaded) -> tuple[int, ...]:
    """A soft body's joint held the vertex nearest to its pivot, whatever its type."""
    if owner.vertices is None or not len(owner.vertices):
        return ()
    linear = owner.matrix[:3, :3]
    offsets = (owner.vertices - _pivot(owner, one) for one in owner.old.joints if one.enabled)
    nearest = (np.linalg.norm(each @ linear.T, axis=1).argmin() for each in offsets)
    return tuple(sorted(set(map(int, nearest))))


def _constraint(old: GameJoint, owner: str, target: str | None) -> Constraint:
    own = JointSettings(to_world=target is None)
    plain = Constraint("point", owner, target, disable_collisions=not old.collide, joint=own)
    if old.breaking is not None:
        plain = replace(plain, joint=replace(own, break_force=within(old.breaking, 0.001)))
    if old.kind == "hinge":
        return replace(plain, type="hinge", angular=_axes((None, None, old.limits[3])))
    if old.kind == "cone_twist":
        twist, about_y, about_z = (_span(limit) for limit in old.limits[3:])
        limit = None if twist == math.pi else (-twist, twist)
        cone = replace(plain.joint, type="cone_twist", swing=(about_z, about_y))
        return replace(plain, type="generic", angular=_axes((None, None, limit)), joint=cone)
    if old.kind == "generic":
        linear, angular = _axes(old.limits[:3]), _axes(old.limits[3:])
        return replace(plain, type="generic", linear=linear, angular=angular)
    return plain


def _axes(limits: Sequence[Limit]) -> Axes:
    x, y, z = (
        ConstraintAxis(limit and (within(limit[0], -MOST), within(limit[1], -MOST)))
        for limit in limits
    )
    return x, y, z


def _span(limit: Limit) -> float:
    """A cone took only the upper value, both ways, and a negative one left it free."""
    return math.pi if limit is None or not 0 <= limit[1] < math.pi else within(limit[1])


def _pivot(owner: Loaded, joint: GameJoint) -> Array:
    """In the owner's coordinates."""
    pivot = np.array(joint.pivot)
    return pivot if joint.pivot_scales else _unscaling(owner) @ pivot


def _unscaling(owner: Loaded) -> Array:
    """(3, 3): from the frame of the owner's body, which has no scale, to its own coordinates."""
    frame = split(np.nan_to_num(owner.matrix))
    return np.eye(3) if frame.collapsed else np.linalg.inv(frame.residue)


def _turned(angles: Sequence[float]) -> Array:
    """(3, 3): about X, then Y, then Z."""
    (cos_x, cos_y, cos_z), (sin_x, sin_y, sin_z) = np.cos(angles), np.sin(angles)
    about_x = np.array([[1, 0, 0], [0, cos_x, -sin_x], [0, sin_x, cos_x]])
    about_y = np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]])
    about_z = np.array([[cos_z, -sin_z, 0], [sin_z, cos_z, 0], [0, 0, 1]])
    turned: Array = about_z @ about_y @ about_x
    return turned
