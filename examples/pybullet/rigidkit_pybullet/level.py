"""A scene in pybullet."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pybullet as bullet

from .drives import STEP, drive, follow, lifts, place
from .losses import losses, told
from .scenes import (
    ORIGIN,
    UNTURNED,
    Data,
    Pose,
    gravity_of,
    keys_of,
    motion_of,
    plain,
    pose_of,
    surfaces_of,
    within,
)
from .templates import without_templates
from .trees import Forest, Link, axes_of
from .urdf import Urdf
from .vehicles import parked


class Level:
    """A scene in the connected pybullet. Advance it with `step`, not with `stepSimulation`."""

    def __init__(self, scene: Data, visuals: bool = True) -> None:
        scene, templates = without_templates(scene)
        self._lost = [*losses(scene), *(("A template is left out", name) for name in templates)]
        scene, wheels = parked(scene)
        self.scene, self.time = scene, 0.0
        self._forest = forest = Forest(scene)
        self.bodies, self.links = forest.bodies, forest.links
        self._driven: list[Link] = []
        bullet.setGravity(*gravity_of(scene))
        bullet.setPhysicsEngineParameter(fixedTimeStep=STEP, collisionFilterMode=0)  # both masks
        # Or pushing two bodies apart gives them speed, and nothing is free of bounce.
        bullet.setPhysicsEngineParameter(useSplitImpulse=1, splitImpulsePenetrationThreshold=0)
        scenery = [[Link(one, pose_of(one)[0])] for one in scene.get("scenery", ()) if visuals]
        jointed = {joint.get(end) for joint in scene.get("joints", ()) for end in ("body", "base")}
        with tempfile.TemporaryDirectory() as folder:
            urdf = Urdf(scene, Path(folder), visuals)
            for number, tree in enumerate(forest.trees + scenery):
                self._load(tree, urdf.write(tree, number), tree[0].body.get("name") in jointed)
        for joint in forest.spare.values():
            self._constrain(joint)
        for joint in scene.get("joints", ()):
            if joint["body"] and joint.get("base") and not joint.get("collide"):
                (a, i), (b, j) = self.links[joint["body"]].id, self.links[joint["base"]].id
                bullet.setCollisionFilterPair(a, b, i, j, False)
        kinematic = (link for link in self.links.values() if motion_of(link.body) == "kinematic")
        self._keyed = [(link, keys) for link in kinematic if (keys := keys_of(scene, link.body))]
        self._wheels = [
            (self.links[wheel], chassis, within(self.pose(chassis), self.pose(wheel)))
            for wheel, chassis in wheels.items()
        ]
        self._lifted = list(lifts(scene, self.links.values()))
        self.warnings = list(told(self._lost))

    def step(self) -> None:
        """Advance by STEP."""
        for link, keys in self._keyed:
            follow(link, keys, self.time)
        for link in self._driven:
            drive(link)
        for link, force in self._lifted:
            bullet.applyExternalForce(*link.id, force, link.state()[0], bullet.WORLD_FRAME)
        bullet.stepSimulation()
        for link, chassis, pose in self._wheels:
            place(link, bullet.multiplyTransforms(*self.pose(chassis), *pose))
        self.time += STEP

    def pose(self, name: str) -> Pose:
        """Of the body's origin. pybullet's own functions give that of its inertial frame."""
        link = self.links[name]
        return bullet.multiplyTransforms(*link.state()[:2], *link.offset)

    def velocity(self, name: str) -> tuple[Any, Any]:
        """That of the body's centre of mass, and its spin."""
        return self.links[name].state()[2:]

    def overlaps(self, name: str) -> set[str]:
        """The moving bodies that are in a trigger now."""
        (tree, index), trigger = self.links[name].id, self.bodies[name]
        near, found = set(bullet.getOverlappingObjects(*bullet.getAABB(tree, index)) or ()), set()
        for other, link in self.links.items():
            if (
                link.id in near
                and motion_of(link.body) != "static"
                and not link.body.get("trigger")
            ):
                pairs = (trigger, link.body), (link.body, trigger)
                meet = all(a.get("group", 1) & b.get("mask", -1) for a, b in pairs)
                if meet and bullet.getClosestPoints(tree, link.id[0], 0, index, link.id[1]):
                    found.add(other)
        return found

    def properties(self) -> dict[str, Data]:
        """Those of all bodies, scenery and markers, by name. Timers have their starting values."""
        entries = (e for key in ("bodies", "scenery", "markers") for e in self.scene.get(key, ()))
        return {
            e["name"]: plain({"type": "group", "value": e.get("properties", {})}) for e in entries
        }

    def _load(self, tree: list[Link], path: str, jointed: bool) -> None:
        root = tree[0]
        motion = motion_of(root.body)
        # A plain rigid body is quicker, but takes no joints, and carries nothing if it has no mass.
        plain = not tree[1:] and (motion == "static" or (motion == "dynamic" and not jointed))
        flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_USE_IMPLICIT_CYLINDER
        flags |= bullet.URDF_USE_SELF_COLLISION | bullet.URDF_USE_SELF_COLLISION_INCLUDE_PARENT
        number = bullet.loadURDF(path, root.origin, UNTURNED, plain, motion != "dynamic", flags)
        root.id = number, -1
        for index in range(len(tree) - 1):
            link = tree[int(bullet.getJointInfo(number, index)[1])]
            link.id = number, index
            bullet.setJointMotorControl2(*link.id, bullet.VELOCITY_CONTROL, force=0)  # no brake
            if link.axis and (link.axis.freedom.get("motor") or link.axis.freedom.get("spring")):
                self._driven.append(link)
        for link in tree:
            link.offset = within(link.state()[:2], pose_of(link.body))
            if "colliders" in link.body and not link.between:
                self._furnish(link, plain)
        if motion != "static":
            speeds = (root.body.get(key, ORIGIN) for key in ("velocity", "angular_velocity"))
            bullet.resetBaseVelocity(number, *speeds)

    def _furnish(self, link: Link, plain: bool) -> None:
        body = link.body
        surface = next(iter(surfaces_of(self.scene, body)), {})
        damping = np.array([body.get("linear_damping", 0), body.get("angular_damping", 0)])
        linear, angular = 1 - np.exp(-damping) if plain else damping
        bullet.changeDynamics(
            *link.id,
            lateralFriction=surface.get("friction", 0.5),
            restitution=surface.get("restitution", 0),
            linearDamping=linear,
            angularDamping=angular,
        )
        bits = (
            (0, 0) if body.get("trigger") else (body.get("group", 1), body.get("mask", 2**32 - 1))
        )
        bullet.setCollisionFilterGroupMask(*link.id, *np.array(bits, "u4").view("i4").tolist())
        if body.get("visual") is None:  # pybullet draws its colliders instead
            bullet.changeVisualShape(*link.id, rgbaColor=(1, 1, 1, 0))
        if link.axis and any(any(body.get(key, ())) for key in ("velocity", "angular_velocity")):
            self._lost.append(("A jointed body starts still against its base", body["name"]))

    def _constrain(self, joint: Data) -> None:
        """Balls, welds, and hinges that close a loop: two balls stand in for one of those."""
        ends = [self.links[end] for end in self._forest.ends(joint) if end is not None]
        if not any(motion_of(link.body) == "dynamic" for link in ends):
            return
        point, axes, name = self._forest.point(joint), axes_of(joint), joint.get("name", "")
        if joint["type"] in ("ball", "cone_twist"):
            kind, points = bullet.JOINT_POINT2POINT, [point]
        elif not axes and joint["type"] not in ("distance", "path"):
            kind, points = bullet.JOINT_FIXED, [point]
        elif axes and not any(axis.slides for axis in axes):
            reach = (-0.25, 0.25) if len(axes) == 1 else (0,)  # m: far apart, they stay aligned
            kind, points = bullet.JOINT_POINT2POINT, [point + axes[0].direction * d for d in reach]
            if any(a.freedom.get(key) for a in axes for key in ("limit", "motor", "spring")):
                self._lost.append(("A joint that closes a loop has no limit or drive", name))
        else:
            self._lost.append(("A joint that pybullet lacks is left out", name))
            return
        ids = *ends[0].id, *(ends[1].id if ends[1:] else (-1, -1))
        frames = [*(link.state()[:2] for link in ends), (ORIGIN, UNTURNED)]
        for point in points:
            (here, turn), (there, other) = (within(f, (point, UNTURNED)) for f in frames[:2])
            made = bullet.createConstraint(*ids, kind, ORIGIN, here, there, turn, other)
            bullet.changeConstraint(made, maxForce=1e12)
