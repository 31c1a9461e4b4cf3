"""Each type of constraint as one of the engine's joints, in SI units and right-handed.

Blender's second object is the body, and its first the base. Its offsets are the engine's, and so is
a piston's angle. Its other angles, and both of a motor's speeds, run the other way.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine.joints import definitions as joints
from ...engine.joints.parts import FREE, LOCKED, Freedom, Limit, Motor, Spring
from ...engine.values import Array
from ..constraints import Constraint, ConstraintAxis
from ..findings import Finding
from ..rotations import quaternion
from ..tidying import NOISE, tidy
from .curves import Line
from .frames import split
from .tree import Node

X, Y, Z = 0, 1, 2
ALONG_X = (1.0, 0.0, 0.0)


@dataclass(frozen=True)
class Site:
    """The objects that a joint involves."""

    holder: Node  # the one with the constraint
    body: Node | None
    base: Node | None
    force_unit: float  # N for one of Blender's units of force
    anchor: Node | None = None
    path: Line | None = None


def make_joint(constraint: Constraint, site: Site, findings: list[Finding]) -> joints.Joint:
    maker = _Maker(constraint, site, findings)
    if not constraint.enabled:
        return maker.joint(joints.Generic)
    return maker.of_rigidkits_type() if constraint.joint.type else maker.of_blenders_type()


class _Maker:
    def __init__(self, constraint: Constraint, site: Site, findings: list[Finding]) -> None:
        self._constraint, self._own = constraint, constraint.joint
        self._site, self._findings = site, findings
        self._axes, self._unit, self._mirrored = _frame(site.holder, constraint.basis)

    def of_blenders_type(self) -> joints.Joint:
        kind, own = self._constraint.type, self._own
        if kind == "fixed":
            return self.joint(joints.Fixed)
        if kind == "point":
            return self.joint(joints.Ball, friction=own.friction)
        if kind == "hinge":
            return self.joint(joints.Hinge, limit=self._turn(Z).limit, motor=self._spin_motor())
        if kind == "slider":
            limit, motor = self._slide(X).limit, self._slide_motor()
            return self.joint(joints.Prismatic, axis=ALONG_X, limit=limit, motor=motor)
        if kind == "piston":
            slide, turn = self._slide(X), self._turn(X, sign=1)
            return self.joint(joints.Cylindrical, axis=ALONG_X, slide=slide, turn=turn)
        if kind == "motor":
            slide, turn = self._blenders_motors()
            return self.joint(
                joints.Generic, linear=(slide, FREE, FREE), angular=(turn, FREE, FREE)
            )
        sprung = kind == "generic_spring"
        linear = tuple(self._slide(axis, sprung) for axis in (X, Y, Z))
        angular = tuple(self._turn(axis, sprung) for axis in (X, Y, Z))
        if self._constraint.legacy_springs and any(one.spring for one in linear + angular):
            self._findings.append(_legacy_springs(self._site.holder))
        return self.joint(joints.Generic, linear=linear, angular=angular)

    def of_rigidkits_type(self) -> joints.Joint:
        """Their limits and springs are the constraint's own, read as a Generic Spring's."""
        own, site = self._own, self._site
        if site.anchor is not None:
            return self._distance(site.anchor)
        if site.path is not None:
            return self._path(site.path)
        if own.type == "cone_twist":
            twist = self._turn(Z).limit
            return self.joint(joints.ConeTwist, swing=own.swing, twist=twist, friction=own.friction)
        if own.type == "suspension":
            spring = self._spring(self._constraint.linear[Z])
            return self.joint(joints.Suspension, limit=self._slide(Z).limit, spring=spring)
        travel, steer = self._slide(Z, sprung=True), self._turn(Z, sprung=True)
        return self.joint(
            joints.Wheel,
            travel=LOCKED if travel == FREE else travel,
            steer=LOCKED if steer == FREE else steer,
            spin=Freedom(motor=self._spin_motor()),
        )

    def joint(self, kind: type[joints.Joint], **fields: Any) -> joints.Joint:
        constraint, site = self._constraint, self._site
        force, torque = self._own.break_force, self._own.break_torque
        if constraint.breaking is not None:
            breaking = constraint.breaking * site.force_unit
            force = _rounded(breaking) if force is None else force
            torque = _rounded(breaking * self._unit) if torque is None else torque
        fields.setdefault("position", site.holder.frame.position)
        return kind(
            site.body.name if site.body else None,
            site.base.name if site.base else None,
            name=site.holder.name,
            rotation=quaternion(self._axes),
            collide=not constraint.disable_collisions,
            break_force=force,
            break_torque=torque,
            **fields,
        )

    def _distance(self, anchor: Node) -> joints.Joint:
        along = self._constraint.linear[X]
        limit = self._limit(along, self._unit)
        return self.joint(
            joints.Distance,
            position=anchor.frame.position,
            base_position=self._site.holder.frame.position,
            limit=limit and (max(limit[0], 0), max(limit[1], 0)),
            spring=self._spring(along) if along.use_spring else None,
            motor=_motor(self._own.linear_motor),
        )

    def _path(self, path: Line) -> joints.Joint:
        motor = _motor(self._own.linear_motor)
        return self.joint(joints.Path, **path, turning=self._own.turning, motor=motor)

    @property
    def _forward(self) -> int:
        """A mirror leaves the frame right-handed by reversing all its axes: see `_frame`."""
        return -1 if self._mirrored else 1

    def _slide(self, axis: int, sprung: bool = False) -> Freedom:
        given = self._constraint.linear[axis]
        spring = self._spring(given) if sprung and given.use_spring else None
        return Freedom(self._limit(given, self._forward * self._unit), spring=spring)

    def _turn(self, axis: int, sprung: bool = False, sign: int = -1) -> Freedom:
        given = self._constraint.angular[axis]
        spring = self._spring(given, angular=True) if sprung and given.use_spring else None
        limit = self._limit(given, sign)
        # Blender's angles wrap round, so limits that lie a whole turn apart never stop it.
        whole_turn = limit is not None and limit[1] - limit[0] >= math.tau * (1 - NOISE)
        return Freedom(None if whole_turn else limit, spring=spring)

    def _limit(self, given: ConstraintAxis, factor: float) -> Limit | None:
        if given.limit is None:
            return None
        if given.limit[0] > given.limit[1]:
            self._findings.append(_reversed_limit(self._site.holder))
            return None
        lower, upper = sorted(_rounded(value * factor) for value in given.limit)
        return lower, upper

    def _spring(self, given: ConstraintAxis, *, angular: bool = False) -> Spring:
        """It sags as far as in Blender's playback, and settles in as many swings.

        For that, damping goes with the root of stiffness times inertia. A mass is never scaled,
        and a moment of inertia goes with the unit squared.
        """
        stiffer = self._site.force_unit * (self._unit if angular else 1 / self._unit)
        damped = math.sqrt(stiffer) * (self._unit if angular else 1)
        return Spring(_rounded(given.stiffness * stiffer), _rounded(given.damping * damped))

    def _slide_motor(self) -> Motor | None:
        motor = _motor(self._own.linear_motor)
        return motor and replace(motor, speed=self._forward * motor.speed)

    def _spin_motor(self) -> Motor | None:
        return _motor(self._own.angular_motor)

    def _blenders_motors(self) -> tuple[Freedom, Freedom]:
        """What Blender calls their max impulse acts as a force, at any number of substeps."""
        force, unit = self._site.force_unit, self._unit

        def freedom(given: ConstraintAxis, speed: float, strength: float) -> Freedom:
            if given.motor is None:
                return FREE
            target, most = given.motor
            return Freedom(motor=Motor(_rounded(-target * speed), _rounded(most * strength)))

        return (
            freedom(self._constraint.linear[X], self._forward * unit, force),
            freedom(self._constraint.angular[X], 1, force * unit),
        )


def _frame(holder: Node, basis: Array) -> tuple[Array, float, bool]:
    """The joint's axes, the metres in one of Blender's units there, and whether it is mirrored.

    A mirror reverses the sense of turning, as reversing all three axes does. So with that frame a
    mirrored instance keeps its angles, and its offsets change sign.
    """
    carried = np.eye(4)
    carried[:3, :3] = holder.frame.axes @ holder.frame.residue @ basis
    volume = float(np.linalg.det(carried))
    carried[:3, :3] *= math.copysign(1, volume)
    frame = split(carried)
    if frame.collapsed:
        return holder.frame.axes, 1.0, False
    unit = abs(volume) ** (1 / 3)
    return frame.axes, tidy(unit, 4 * NOISE * unit), volume < 0


def _motor(given: tuple[float, float] | None) -> Motor | None:
    return None if given is None else Motor(*given)


def _rounded(value: float) -> float:
    """Twelve digits hold a product of typed numbers, and not its rounding error."""
    return float(f"{value:.12g}")


def _reversed_limit(node: Node) -> Finding:
    return Finding(
        "limit-reversed",
        "note",
        node.name,
        "A limit's lower value is above its upper one. That axis is free, as in Blender.",
        "Swap the two values, or untick the limit.",
    )


def _legacy_springs(node: Node) -> Finding:
    return Finding(
        "legacy-spring",
        "note",
        node.name,
        "Its springs are of the type Blender 2.7, whose damping is no physical quantity. It is "
        "read as that of the type Blender 2.8, so the spring settles differently.",
        "To make them agree, set the springs' type to Blender 2.8.",
    )
