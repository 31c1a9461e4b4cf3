"""Joints as nodes under "Joints", which follows the bodies so that they are there to be joined."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ....engine import Body, Distance, Freedom, Joint, Path
from ....engine.joints.layout import LOOSE, layout_of
from ....engine.joints.parts import FREE, LOCKED
from ....engine.maths import frame_around, unit_or_x
from ....engine.values import Vector
from ...findings import Finding
from ...rotations import quaternion, rotation_matrix
from ...scene import Scene
from .. import axes
from . import freedoms, naming
from .bodies import CUSTOM, REPLACE, UNSEEN
from .kinds import is_pushed
from .metadata import DISABLED, KEY
from .motors import with_motors_in_hinges
from .text import Fields, SceneText, node_path, real, transform, vector3

# A rod's link has this share of the lighter end's mass. A lighter link stretches under its load.
LINK_SHARE = 0.1
LINK_GYRATION = 0.2  # of the rod's length: it must turn with the rod, and not hold it back
MARK_RADIUS = 0.01  # m: of a helper's shape, which meets nothing. With none, the editor warns.
# Orders of a frame's axes. Our joints act on their X, but a HingeJoint3D turns about its Z.
_X_TO_Z, _Z_TO_X = [1, 2, 0], [2, 0, 1]


def add_joints(
    text: SceneText, scene: Scene, nodes: Mapping[str, str], findings: list[Finding]
) -> None:
    joints = [each for each in with_motors_in_hinges(scene.joints) if not isinstance(each, Path)]
    if not joints:
        return
    writer = _Writer(text, {entry.name: entry.body for entry in scene.bodies}, nodes)
    text.add("Node3D", naming.JOINTS, ".", {})
    if any(joint.body is None or joint.base is None for joint in joints):
        # Godot's two back ends disagree on which end the world is, and so on every sign.
        writer.add_helper("StaticBody3D", naming.ANCHOR, naming.JOINTS, {})
    names = naming.node_names(joint.name or type(joint).__name__ for joint in joints)
    for joint, name in zip(joints, names, strict=True):
        writer.add(joint, name)
        findings += _shortfalls(joint)


class _Writer:
    def __init__(
        self, text: SceneText, bodies: Mapping[str, Body], nodes: Mapping[str, str]
    ) -> None:
        self._text, self._bodies, self._nodes = text, bodies, nodes

    def add(self, joint: Joint, name: str) -> None:
        (position, rotation), (base_position, _) = self._frames(joint)
        if isinstance(joint, Distance):
            self._add_rod(joint, name, position, base_position)
            return
        kind = freedoms.class_of(joint)
        if kind == freedoms.HINGE:
            rotation = quaternion(rotation_matrix(rotation)[:, _X_TO_Z])
        fields = {"transform": transform(position, rotation), **self._ends(joint)}
        self._text.add(kind, name, naming.JOINTS, fields | freedoms.fields_of(joint) | _meta(joint))

    def add_helper(self, kind: str, name: str, parent: str, fields: Fields) -> None:
        self._text.add(kind, name, parent, fields | UNSEEN)
        shape = self._text.resource("SphereShape3D", {"radius": MARK_RADIUS})
        self._text.add(naming.SHAPE, naming.SHAPE, f"{parent}/{name}", {"shape": shape})

    def _add_rod(self, joint: Distance, name: str, tip: Vector, foot: Vector) -> None:
        """A link is pinned to one end, and slides through a swivel on the other.

        The joint that holds the three does nothing but say whether the two ends collide.
        """
        own: Fields = self._ends(joint) | freedoms.generic(LOOSE, LOOSE) | _meta(joint)
        self._text.add(freedoms.GENERIC, name, naming.JOINTS, own)
        near, far = joint.body, joint.base
        if self._mass(far) < self._mass(near):  # the link rides on the end that swings
            near, far, tip, foot = far, near, foot, tip
        mass = self._mass(near)
        if mass == np.inf:
            return
        length = float(np.linalg.norm(np.subtract(foot, tip)))
        along = frame_around(unit_or_x(np.subtract(foot, tip)[:, None]))[:, :, 0]
        rotation = quaternion(along[:, _Z_TO_X])
        parent, link = f"{naming.JOINTS}/{name}", node_path("../Link")
        at_tip: Fields = {"transform": transform(tip, rotation)}
        self.add_helper("RigidBody3D", "Link", parent, at_tip | _link(LINK_SHARE * mass, length))
        ends = {"node_a": link, "node_b": self._path(near, 2)}
        self._text.add(freedoms.PIN, "Pin", parent, at_tip | ends)
        slide = _from_start(layout_of(joint).linear[0], length)
        ends = {"node_a": link, "node_b": self._path(far, 2)}
        fields = {"transform": transform(foot, rotation), **ends}
        fields |= freedoms.generic((slide, LOCKED, LOCKED), LOOSE)
        self._text.add(freedoms.GENERIC, "Slide", parent, fields)

    def _frames(self, joint: Joint) -> tuple[axes.Pose, axes.Pose]:
        """The body's and the base's, in the world."""
        if joint.position is None:
            joint = replace(joint, position=self._bodies[str(joint.body)].position)
        if isinstance(joint, Distance) and joint.base_position is None:
            joint = replace(joint, base_position=self._bodies[str(joint.base)].position)
        return axes.joint_frames(joint, axes.AT_REST, axes.AT_REST)

    def _ends(self, joint: Joint) -> Fields:
        fields: Fields = {"node_a": self._path(joint.base, 1), "node_b": self._path(joint.body, 1)}
        ends = (self._bodies[str(end)] for end in (joint.body, joint.base) if end is not None)
        fields |= {} if all(end.enabled for end in ends) else DISABLED  # and a rod's link with it
        return fields | ({"exclude_nodes_from_collision": False} if joint.collide else {})

    def _path(self, end: object, depth: int) -> object:
        """From a node that lies `depth` below "Joints"."""
        name = naming.ANCHOR if end is None else f"../{self._nodes[str(end)]}"
        return node_path("../" * depth + name)

    def _mass(self, end: object) -> float:
        body = None if end is None else self._bodies[str(end)]
        return body.mass if body and is_pushed(body) else np.inf


def _link(mass: float, length: float) -> Fields:
    """It has no weight, so that a spring stretches as far as it should."""
    inertia = mass * max(LINK_GYRATION * length, MARK_RADIUS) ** 2
    return {
        "mass": real(mass),
        "center_of_mass_mode": CUSTOM,
        "inertia": vector3([inertia] * 3),
        "gravity_scale": 0.0,
        "linear_damp_mode": REPLACE,
        "angular_damp_mode": REPLACE,
    }


def _from_start(distance: Freedom, length: float) -> Freedom:
    """A distance joint's lengths, less the one that it starts with."""
    if distance == FREE:
        return LOCKED
    limit, motor, spring = distance.limit, distance.motor, distance.spring
    if motor and motor.target is not None:
        motor = replace(motor, target=motor.target - length)
    if spring and spring.rest is not None:
        spring = replace(spring, rest=spring.rest - length)
    return Freedom(limit and (limit[0] - length, limit[1] - length), motor, spring)


def _meta(joint: Joint) -> Fields:
    own = {"name": joint.name, "break_force": joint.break_force, "break_torque": joint.break_torque}
    return {f"metadata/{KEY}": {key: value for key, value in own.items() if value is not None}}


def _shortfalls(joint: Joint) -> Iterator[Finding]:
    layout = layout_of(joint)
    if any(freedoms.overturns(each.limit) for each in layout.angular):
        yield Finding(
            "godot-limit-too-wide",
            "warning",
            joint.name,
            "Godot cannot stop a joint more than half a turn from its start, so it turns freely.",
            "Keep both limits within 180°.",
        )
    if any(each.motor and each.spring for each in (*layout.linear, *layout.angular)):
        yield Finding(
            "godot-motor-and-spring",
            "warning",
            joint.name,
            "Godot runs a motor or a spring on an axis, not both. It keeps a motor that drives, "
            "and otherwise the spring.",
            "Remove one of the two.",
        )
    moved = joint.base_position not in (None, joint.position) and not isinstance(joint, Distance)
    if moved or joint.base_rotation not in (None, joint.rotation):
        yield Finding(
            "godot-joint-frames",
            "warning",
            joint.name,
            "Its two frames start apart. Godot has one frame, so it counts from the start pose.",
            "Start the bodies where the frames meet.",
        )
