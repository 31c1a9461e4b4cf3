"""A governor as the artist set it, and the engine's Governor that it makes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from ...engine import Follow, Governor, Patrol
from ...engine.controllers.governor.definition import Form
from ...engine.definitions import Motion
from ...engine.values import ORIGIN, Flags, Vector
from ..findings import Finding
from .control import Control
from .path import fixed_line

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig

Goal = Literal["velocity", "patrol", "follow"]


@dataclass(frozen=True)
class GovernorControl(Control):
    """Its fields are the Governor's, but for those that choose the route."""

    motion: ClassVar[Motion] = "dynamic"

    goal: Goal = "velocity"
    target: Vector = ORIGIN
    guide: str | None = None  # the name of the curve to patrol, or of the object to follow
    distance: float = 2.0
    speed: float = 2.0
    form: Form = "adaptive"
    scale: float = 0.5
    gain: float = 20.0
    max_correction: float = 15.0
    max_force: float | None = None
    axes: Flags = (True, True, False)
    turn_rate: float = 0.0
    forward: Vector = (0.0, -1.0, 0.0)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.guide,) if self.guide else ()

    def rig(self, rig: Rig) -> Governor:
        if self.turn_rate:
            _stand_upright(rig)
        settings: dict[str, Any] = dict(vars(self))
        del settings["goal"], settings["guide"], settings["distance"]
        settings["forward"] = rig.node.frame.axis_in_body(self.forward)
        governor = Governor(rig.node.name, **settings, route=self._route(rig))
        rig.findings.extend(_hindrances(rig, governor))
        return governor

    def _route(self, rig: Rig) -> Patrol | Follow | None:
        if self.goal == "velocity":
            return None
        guide, route = rig.find(self.guide), None
        if guide is not None:
            route = _patrol(rig, guide) if self.goal == "patrol" else self._follow(rig, guide)
        if route is None:
            rig.findings.append(self._no_route(rig.node))
        return route

    def _follow(self, rig: Rig, leader: Node) -> Follow | None:
        """An object that is no body stands for its place: on the body above it, or in the world."""
        carrier: Node | None = leader
        while carrier is not None and carrier not in rig.plans:
            carrier = carrier.parent
        root = None if carrier is None else rig.plans[carrier].root
        if root is rig.node:
            return None
        if root is not leader and leader.source.keyframed and not (root and root.source.keyframed):
            rig.findings.append(_leader_still(rig.node, leader))
        if root is None:
            return Follow(None, self.distance, point=leader.frame.position)
        x, y, z = leader.frame.pose_in(root.frame)[0].tolist()
        return Follow(root.name, self.distance, point=(x, y, z))

    def _no_route(self, node: Node) -> Finding:
        if self.goal == "patrol":
            need, remedy = "a curve to patrol", "a curve of this scene with two points or more"
        else:
            need, remedy = "an object to follow", "an object of this scene that is no part of it"
        chosen = f' "{self.guide}" cannot serve.' if self.guide else ""
        return Finding(
            "route-missing",
            "warning",
            node.name,
            f"Its governor lacks {need}, so it stands still.{chosen}",
            f"In the Controller panel, choose {remedy}.",
        )


def _patrol(rig: Rig, curve: Node) -> Patrol | None:
    line = fixed_line(rig, curve)
    return None if line is None else Patrol(**line)


def _stand_upright(rig: Rig) -> None:
    """What tumbles has no heading. As with an Actor, the artist can still ask for it."""
    if rig.node.game.body_type != "rigid":
        rig.change(rig.node.name, lock_rotation=(True, True, rig.body.lock_rotation[2]))


def _hindrances(rig: Rig, governor: Governor) -> list[Finding]:
    """What keeps the governor from doing as it is told."""
    body, causes = rig.body, []
    driven = [axis > lock for axis, lock in zip(governor.axes, body.lock_position, strict=True)]
    asked = zip("XYZ", governor.target, driven, strict=True)
    if not any(driven):
        causes.append(("has no axis to drive along", "Tick an axis that is not locked."))
    elif lost := [name for name, speed, drives in asked if speed and not drives]:
        cause = f"does not drive along {' and '.join(lost)}, so that part of its velocity is lost"
        causes.append((cause, "Tick that axis, and unlock the object's location along it."))
    if governor.turn_rate and body.lock_rotation[2]:
        remedy = "Unlock its rotation about Z, or untick Face Its Way."
        causes.append(("cannot turn it, as its rotation is locked", remedy))
    return [
        Finding("governor-hindered", "warning", rig.node.name, f"Its governor {cause}.", remedy)
        for cause, remedy in causes
    ]


def _leader_still(node: Node, leader: Node) -> Finding:
    return Finding(
        "leader-still",
        "warning",
        node.name,
        f'It follows "{leader.name}", whose keyframes are not exported, as it is no body. '
        "It goes to where that starts.",
        "Set that object's controller to Dummy, and its Motion to Animated.",
    )
