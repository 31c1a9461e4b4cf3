"""A body with no shape and no gravity, which only anchors joints."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...engine import Body
from ...engine.definitions import Motion, is_ever_dynamic
from ...engine.mass import with_mass_properties
from ...engine.values import ORIGIN
from ..findings import Finding
from .control import Control

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig

# Of the lightest body that it holds. Our joints stay shut at any ratio, but the iterative solvers
# of game engines stretch beyond about ten to one, and more would drag on that body.
MASS_SHARE = 0.1


@dataclass(frozen=True)
class Dummy(Control):
    """One that only its joints move: the cross of a universal joint, or a knot between ropes."""

    motion: ClassVar[Motion] = "dynamic"
    is_fitted: ClassVar[bool] = False
    leads: ClassVar[bool] = False

    mass: float | None = None  # kg; None: by the bodies that it holds

    def rig(self, rig: Rig) -> None:
        node = rig.node
        is_joined = any(node.name in (joint.body, joint.base) for joint in rig.joints)
        if not is_joined and not _is_followed(rig):
            rig.findings.append(_unused(node))
        if rig.plans[node].parts:
            rig.findings.append(_colliders_unused(node))
        rig.change(node.name, gravity_scale=0.0, center_of_mass=ORIGIN)
        if self.motion == "dynamic":
            model = min(_held(rig), key=lambda body: (body.mass, body.name), default=None)
            mass = self.mass or (MASS_SHARE * model.mass if model else 1.0)
            moment = mass * _squared_gyration(model or Body([]))
            rig.change(node.name, mass=mass, inertia=(moment * np.eye(3)).tolist())


class HeldDummy(Dummy):
    motion = "static"


class AnimatedDummy(Dummy):
    motion = "kinematic"
    follows_keys = True


def _is_followed(rig: Rig) -> bool:
    controls = ((node, node.game.control) for node in rig.plans if node.game.control)
    return any(rig.find(name, node) is rig.node for node, own in controls for name in own.names)


def _held(rig: Rig) -> list[Body]:
    """The dynamic bodies that it is joined to, directly or through other free dummies."""
    partners = defaultdict(list)
    for joint in rig.joints:
        if isinstance(joint.body, str) and isinstance(joint.base, str):
            partners[joint.body].append(joint.base)
            partners[joint.base].append(joint.body)
    dummies = {node.name for node in rig.plans if type(node.game.control) is Dummy}
    found, pending = {rig.node.name}, [rig.node.name]
    while pending:
        new = set(partners[pending.pop()]) - found
        found |= new
        pending += new & dummies
    bodies = (rig.bodies[name].body for name in found - dummies)
    return [body for body in bodies if is_ever_dynamic(body)]


def _squared_gyration(body: Body) -> float:
    """m²: the mean of its moments of inertia, for each kilogram."""
    return float(np.trace(np.array(with_mass_properties(body).inertia))) / 3 / body.mass


def _unused(node: Node) -> Finding:
    return Finding(
        "dummy-unused",
        "note",
        node.name,
        "It is a dummy, which only anchors joints, and no joint holds it.",
        "Select it and another body and add a joint, or set its controller to None.",
    )


def _colliders_unused(node: Node) -> Finding:
    return Finding(
        "dummy-colliders",
        "warning",
        node.name,
        "It is a dummy, which has no shape, so the colliders that were made for it are left out.",
        "Delete them, or set its controller to None.",
    )
