"""Joints, each as two nodes: the joint's own on the base, and the connected one on the body.

glTF measures the connected node from the joint's, as we measure the body from the base.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....engine import Body, Distance, Freedom, Generic, Hinge, Joint, Path, Wheel
from ....engine.joints.angles import euler
from ....engine.joints.layout import Layout, layout_of
from ....engine.joints.parts import FREE, LOCKED
from ....engine.values import ORIGIN
from ...rotations import rotation_matrix
from .. import axes
from ..axes import AT_REST, Frame, Pose
from ..glb import Json
from .document import Document
from .freedoms import describe, describe_distance


@dataclass(frozen=True)
class End:
    node: int
    pose: Pose  # in our world


class JointWriter:
    def __init__(self, document: Document, ends: Mapping[str, End]) -> None:
        self._document, self._ends = document, ends

    def add(self, joint: Joint) -> None:
        if isinstance(joint, Path):
            return
        body, base = self._end(joint.body), self._end(joint.base)
        if isinstance(joint, Wheel) and steers(joint) and "mass" in self._motion(body):
            self._add_steering(joint, body, base)
        else:
            self._join(joint, body, base)

    def add_locks(self, body: Body) -> None:
        """Its locked axes as a joint to the world, at its centre of mass."""
        if body.motion != "dynamic" or not any(body.lock_position + body.lock_rotation):
            return
        arm = rotation_matrix(body.rotation) @ (body.center_of_mass or ORIGIN)
        locks = Generic(
            body.name,
            name=f"{body.name}_locks",
            position=(arm + body.position).tolist(),
            collide=True,
            linear=_locked(body.lock_position),
            angular=_locked(body.lock_rotation),
        )
        self.add(locks)

    def _end(self, name: object) -> End:
        """A static end is made kinematic, for glTF tells which bodies are joined by their motion.

        Otherwise a door would not know its frame from the rest of the level, and jam in it.
        """
        end = self._ends[name] if isinstance(name, str) else self._world
        self._document.physics(end.node).setdefault("motion", {"isKinematic": True})
        return end

    @cached_property
    def _world(self) -> End:
        return End(self._document.add_node("World", None), AT_REST)

    def _motion(self, end: End) -> Json:
        motion: Json = self._document.physics(end.node)["motion"]
        return motion

    def _join(self, joint: Joint, body: End, base: End) -> None:
        own, other = axes.frames_in_world(joint, body.pose[0], base.pose[0])
        layout = layout_of(joint)
        if isinstance(joint, Distance):
            description = describe_distance(layout.linear[0], math.dist(own[0], other[0]))
        else:
            start = _coordinates(own, other)
            middle = _far_middle(layout.angular[0])
            layout, own = _less_turned(layout, own, middle)
            start[3] -= middle
            description = describe(layout, start)
        # A constraint that sits on a body has that body's name.
        name = f"{joint.name}_joint" if joint.name in self._ends else joint.name or "Joint"
        document = self._document
        node = document.add_node(name, base.node, axes.within(base.pose, other))
        connected = document.add_node(f"{name}_end", body.node, axes.within(body.pose, own))
        document.physics(node)["joint"] = {
            "connectedNode": connected,
            "joint": document.row("physicsJoints", description),
            "enableCollision": joint.collide,
        }
        strengths = {"break_force": joint.break_force, "break_torque": joint.break_torque}
        document.keep(node, {key: value for key, value in strengths.items() if value is not None})

    def _add_steering(self, joint: Wheel, wheel: End, base: End) -> None:
        """One joint's angles cannot say "first steer, then spin", so a hub comes between them.

        The hub takes half of the wheel's mass: a lighter link would make solvers give.
        """
        motion = self._motion(wheel)
        motion["mass"] /= 2
        pose = axes.vector(wheel.pose[0]), axes.rotation(wheel.pose[1])
        hub = End(self._document.add_node(f"{joint.name}_hub", None, pose), wheel.pose)
        kept = {key: value for key, value in motion.items() if key in _HUB_KEYS}
        moment = min(motion["inertiaDiagonal"]) / 2
        self._document.physics(hub.node)["motion"] = kept | {"inertiaDiagonal": [moment] * 3}

        self._join(replace(joint, spin=LOCKED), hub, base)
        spin = joint.spin
        axle = Hinge(
            joint.body,
            name=f"{joint.name}_axle",
            position=joint.position,
            rotation=joint.rotation,
            axis=joint.axle,
            limit=spin.limit,
            motor=spin.motor,
            spring=spin.spring,
        )
        self._join(axle, wheel, hub)
        if not joint.collide:  # only bodies that are joined directly pass through each other
            self._join(Generic(joint.body, name=f"{joint.name}_clearance"), wheel, base)


_HUB_KEYS = ("mass", "centerOfMass", "linearVelocity", "gravityFactor")


def steers(joint: Joint) -> bool:
    return isinstance(joint, Wheel) and joint.steer != LOCKED and joint.spin != LOCKED


def _locked(flags: tuple[bool, bool, bool]) -> tuple[Freedom, Freedom, Freedom]:
    x, y, z = (LOCKED if flag else FREE for flag in flags)
    return x, y, z


def _coordinates(body: Frame, base: Frame) -> list[float]:
    """The body's three offsets and three angles, seen from the base."""
    offsets = base[1].T @ np.subtract(body[0], base[0])
    angles = euler((base[1].T @ body[1])[:, :, None])[0][:, 0]
    coordinates: list[float] = (np.append(offsets, angles).round(9) + 0.0).tolist()
    return coordinates


def _far_middle(turn: Freedom) -> float:
    """The middle of a limit that reaches past half a turn, where loaders' angles wrap; else 0."""
    if turn.limit is None or max(map(abs, turn.limit)) < math.pi:
        return 0.0
    return sum(turn.limit) / 2


def _less_turned(layout: Layout, body: Frame, angle: float) -> tuple[Layout, Frame]:
    """The same joint, whose angle about X reads less by `angle`."""
    if not angle:
        return layout, body
    turn, *others = layout.angular
    limit, motor, spring = turn.limit, turn.motor, turn.spring
    assert limit is not None
    if motor and motor.target is not None:
        motor = replace(motor, target=motor.target - angle)
    if spring and spring.rest is not None:
        spring = replace(spring, rest=spring.rest - angle)
    turn = Freedom((limit[0] - angle, limit[1] - angle), motor, spring)
    back = rotation_matrix((-math.sin(angle / 2), 0.0, 0.0, math.cos(angle / 2)))
    return replace(layout, angular=(turn, others[0], others[1])), (body[0], body[1] @ back)
