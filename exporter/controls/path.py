"""A body that follows a curve, or that one which does pulls along."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from ...engine import PathFollower
from ...engine.controllers.path.definition import Repeat, Turning
from ...engine.controllers.path.timetable import ARRIVED, survey
from ...engine.definitions import Motion
from ...engine.dynamics.runaways import check_motion
from ...engine.values import ORIGIN, Vector
from ..assembly.curves import Line, line_of
from ..findings import Finding
from ..shapes import Fit
from .control import Control

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig


@dataclass(frozen=True)
class PathControl(Control):
    motion: ClassVar[Motion] = "kinematic"

    curve: str | None = None
    speed: float = 1.0
    acceleration: float | None = None
    repeat: Repeat | None = None
    pause: float = 0.0
    turning: Turning = "fixed"
    wheelbase: float = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        return (self.curve,) if self.curve else ()

    def rig(self, rig: Rig) -> PathFollower | None:
        node, curve = rig.node, rig.find(self.curve)
        _take_over(rig, node)
        line = fixed_line(rig, curve) if curve else None
        if curve is None or line is None:
            rig.findings.append(_no_curve(node, self.curve, in_scene=curve is not None))
            return None
        wagons = sorted(_wagons(rig), key=lambda wagon: wagon.name)
        check_motion((self.speed, 0.0, 0.0), ORIGIN, rig.world)
        follower = PathFollower(
            node.name,
            **line,
            speed=self.speed,
            acceleration=self.acceleration,
            repeat=self.repeat,
            pause=self.pause,
            turning=self.turning,
            wheelbase=self.wheelbase,
            wagons=[wagon.name for wagon in wagons],
        )
        origins = tuple(each.frame.position for each in (node, *wagons))
        if self.speed and journey_of(follower, origins).length < ARRIVED:
            rig.findings.append(_no_room(node, curve))
        return follower


@dataclass(frozen=True)
class WagonControl(Control):
    """The path body at the head of its train makes the one controller."""

    motion: ClassVar[Motion] = "kinematic"
    leads: ClassVar[bool] = False

    leader: str  # a path body, or another wagon

    @property
    def names(self) -> tuple[str, ...]:
        return (self.leader,)

    def rig(self, rig: Rig) -> None:
        _take_over(rig, rig.node)
        if _head_of(rig.node, rig) is None:
            rig.findings.append(_no_leader(rig.node, self.leader))


class Journey(NamedTuple):
    repeat: Repeat
    length: float  # m, one way
    seconds: float  # of its only run, a lap, or a round trip, with the pauses; zero if it stands


@lru_cache(maxsize=16)  # the panel asks at each redraw
def journey_of(follower: PathFollower, origins: tuple[Vector, ...]) -> Journey:
    """`origins` are those of its body and its wagons."""
    _, course, start = survey(follower, np.array(origins).T)
    timetable, low, high = course.timetable(start), course.low, course.high
    if course.repeat == "once":
        low, high = (low, start.distance) if start.speed < 0 else (start.distance, high)
    period = float(timetable.period[0])
    seconds = period if math.isfinite(period) else float(timetable.lead[0])
    return Journey(course.repeat, high - low, seconds)


def fixed_line(rig: Rig, curve: Node) -> Line | None:
    """The curve as it starts, for a controller. None if it draws no line."""
    line = line_of(curve, rig.node, rig.findings)
    if line is not None and _is_carried(curve, rig):
        rig.findings.append(_curve_moves(rig.node, curve))
    return line


def _wagons(rig: Rig) -> Iterator[Node]:
    for node, plan in rig.plans.items():
        pulled = isinstance(node.game.control, WagonControl) and plan.root is node
        if pulled and _head_of(node, rig) is rig.node:
            yield node


def _head_of(wagon: Node, rig: Rig) -> Node | None:
    """The path body that pulls it, through any number of other wagons."""
    node: Node | None = wagon
    passed = set()
    while node and node not in passed and isinstance(control := node.game.control, WagonControl):
        passed.add(node)
        node = rig.find(control.leader, node)
    is_body = node is not None and node.name in rig.bodies
    return node if node and is_body and isinstance(node.game.control, PathControl) else None


def _is_carried(curve: Node, rig: Rig) -> bool:
    """Whether keys, or a moving body above it, would take the curve along."""
    above = curve.parent
    while above is not None and not (above in rig.plans and rig.plans[above].moves):
        above = above.parent
    return curve.source.keyframed or above is not None


def _take_over(rig: Rig, node: Node) -> None:
    """Leave the curve as all that moves the body. A bare empty is a mere anchor for joints."""
    if any((*node.game.velocity, *node.game.angular_velocity)):
        rig.findings.append(_velocity_unused(node))
        rig.change(node.name, velocity=ORIGIN, angular_velocity=ORIGIN)
    plan, display = rig.plans[node], node.source.empty_display
    is_marker = display is not None and display[0] not in ("CUBE", "SPHERE")
    if is_marker and not (plan.joined or plan.parts):
        rig.change(node.name, shape=())
        reason = Fit((), "an empty that is no cube or sphere").reason
        rig.bodies[node.name] = replace(rig.bodies[node.name], reason=reason, error=None)


def _no_curve(node: Node, name: str | None, in_scene: bool) -> Finding:
    why = "which draws no line" if in_scene else "which this scene does not hold exactly once"
    what = f'"{name}", {why}' if name else "empty"
    return Finding(
        "path-incomplete",
        "warning",
        node.name,
        f"Its Curve is {what}, so it stays where it is.",
        "Choose a curve of this scene in RigidKit's Controller panel.",
    )


def _no_leader(node: Node, leader: str) -> Finding:
    return Finding(
        "path-incomplete",
        "warning",
        node.name,
        f'It is pulled by "{leader}", which is no path body and is pulled by none, so it stays '
        "where it is.",
        "Choose the body that has the curve, or clear Pulled By and give this one a curve.",
    )


def _no_room(node: Node, curve: Node) -> Finding:
    return Finding(
        "path-no-room",
        "warning",
        node.name,
        f'It or a wagon starts at the end of "{curve.name}" that it is heading for, so it never '
        "moves.",
        "Reverse its speed, move it along the curve, or make the curve longer.",
    )


def _curve_moves(node: Node, curve: Node) -> Finding:
    return Finding(
        "path-curve-moves",
        "warning",
        node.name,
        f'Its curve "{curve.name}" is animated, or lies under a body that moves. It follows the '
        "curve as that is at the start frame.",
        "Clear the curve's parent and keyframes. For a track that moves, use a Path joint.",
    )


def _velocity_unused(node: Node) -> Finding:
    return Finding(
        "velocity-unused",
        "note",
        node.name,
        "It is a path body, so its start velocity is not applied.",
        "Clear the velocity, and set its speed in RigidKit's Controller panel.",
    )
