"""Jointed bodies as trees of links, each of which slides along one axis or turns about one.

Only a link can have limits and a motor in pybullet. Every link's frame starts parallel to the
world's, so a joint is just a point and some axes.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pybullet as bullet

from .scenes import (
    ORIGIN,
    UNTURNED,
    Data,
    Pose,
    matrix_of,
    motion_of,
    pose_of,
)

MOST_LINKS = 120  # in a tree: pybullet's messages hold 128 coordinates, and the root takes 7
LOCKED = {"limit": [0, 0]}
PARALLEL = 0.999  # the cosine above which a motor's axis is a joint's


@dataclass
class Axis:
    slides: bool
    direction: Any  # in the world, at the start
    freedom: Data  # its limit, motor and spring


@dataclass
class Link:
    body: Data  # empty for the world
    origin: Any  # of its frame, at the start
    parent: int = -1  # a place in its tree, whose root is first
    axis: Axis | None = None
    between: bool = False  # it only stands between two axes of the body's joint
    id: tuple[int, int] = (-1, -1)  # pybullet's numbers for the tree and for the link
    offset: Pose = (ORIGIN, UNTURNED)  # of the body, in the link's inertial frame

    def state(self) -> tuple[Any, ...]:
        """The position, rotation, velocity and spin of its inertial frame, in pybullet."""
        tree, index = self.id
        if index < 0:
            return *bullet.getBasePositionAndOrientation(tree), *bullet.getBaseVelocity(tree)
        state = bullet.getLinkState(tree, index, True, True)
        return *state[:2], *state[6:]


Edge = tuple[int, str | None, list[Axis]]  # a joint's number, its other end, and the axes to there


def axes_of(joint: Data) -> list[Axis]:
    """What the joint leaves free, from base to body. Empty if no chain of axes says that."""
    turn, kind, chain = matrix_of(joint), joint["type"], []
    along, axle = turn @ joint.get("axis", (0, 0, 1)), turn @ joint.get("axle", (1, 0, 0))
    if kind in ("hinge", "prismatic", "suspension"):
        chain = [(kind != "hinge", along, joint)]
    elif kind == "cylindrical":
        chain = [(True, along, joint.get("slide", {})), (False, along, joint.get("turn", {}))]
    elif kind == "wheel":
        chain = [(True, along, joint.get("travel", LOCKED))]
        chain += [(False, along, joint.get("steer", LOCKED)), (False, axle, joint.get("spin", {}))]
    elif kind == "generic":  # Euler angles about the base's X, Y and Z, so Z's is nearest to it
        chain = [(True, turn[:, i], joint.get("linear", [{}] * 3)[i]) for i in (0, 1, 2)]
        chain += [(False, turn[:, i], joint.get("angular", [{}] * 3)[i]) for i in (2, 1, 0)]
    free = (each for each in chain if each[2].get("limit") != LOCKED["limit"])
    return [Axis(slides, way / np.linalg.norm(way), dict(rest)) for slides, way, rest in free]


def _reversed(axes: list[Axis]) -> list[Axis]:
    """From body to base, with the same coordinates."""
    return [Axis(axis.slides, -axis.direction, axis.freedom) for axis in axes[::-1]]


def _holds_nothing(axes: list[Axis]) -> bool:
    held = (axis.freedom.get(key) for axis in axes for key in ("limit", "spring"))
    return len(axes) == 6 and not any(held)


class Forest:
    """Every body of a scene in a tree, if only of one link."""

    def __init__(self, scene: Data) -> None:
        self.bodies = {body["name"]: body for body in scene.get("bodies", ())}
        self.links: dict[str, Link] = {}
        self.spare = dict(enumerate(scene.get("joints", ())))  # the joints that no tree holds
        self._edges: dict[str | None, list[Edge]] = defaultdict(list)
        chains = {number: axes_of(joint) for number, joint in self.spare.items()}
        for number, axes in chains.items():
            if axes and not _holds_nothing(axes):
                base, body = self.ends(self.spare[number])
                self._edges[base].append((number, body, axes))
                self._edges[body].append((number, base, _reversed(axes)))
        for number, axes in chains.items():
            if _holds_nothing(axes) and self._lend_motors(self.spare[number], axes):
                del self.spare[number]
        hung = (self._grow(Link({}, np.zeros(3)), [edge]) for edge in self._edges[None])
        self.trees = [tree for tree in hung if tree[1:]]
        # What is kinematic can only be a root, so it comes first.
        for name, body in sorted(self.bodies.items(), key=lambda i: motion_of(i[1]) == "dynamic"):
            if name not in self.links:
                self.links[name] = Link(body, pose_of(body)[0])
                self.trees.append(self._grow(self.links[name], self._edges[name]))

    def ends(self, joint: Data) -> list[str | None]:
        """The names of its base and its body. A static body counts as the world, which is None."""
        ends = joint.get("base"), joint["body"]
        return [end if motion_of(self.bodies.get(end, {})) != "static" else None for end in ends]

    def point(self, joint: Data) -> Any:
        return pose_of(joint if joint.get("position") else self.bodies.get(joint["body"], {}))[0]

    def _grow(self, root: Link, edges: list[Edge]) -> list[Link]:
        tree, queue = [root], [(0, edge) for edge in edges]
        for at, (number, name, axes) in queue:
            if name is None or name in self.links or len(tree) + len(axes) > MOST_LINKS:
                continue
            if motion_of(body := self.bodies[name]) == "dynamic":
                point = self.point(self.spare.pop(number))
                for axis in axes:
                    tree.append(Link(body, point, at, axis, between=axis is not axes[-1]))
                    at = len(tree) - 1
                self.links[name] = tree[at]
                queue += [(at, edge) for edge in self._edges[name]]
        return tree

    def _lend_motors(self, joint: Data, axes: list[Axis]) -> bool:
        """Blender's Motor is a second joint on a pair, which holds nothing: it drives the first."""
        base, body = self.ends(joint)
        held = [axis for _, end, chain in self._edges[base] if end == body for axis in chain]
        for lender in (axis for axis in axes if axis.freedom.get("motor")):
            for axis in (axis for axis in held if axis.slides == lender.slides):
                if abs(along := axis.direction @ lender.direction) > PARALLEL:
                    motor = lender.freedom["motor"]
                    axis.freedom["motor"] = motor | {"speed": motor["speed"] * along}
                    break
            else:
                return False
        return True
