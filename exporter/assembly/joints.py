"""Finds the bodies that each constraint joins, and says why where it joins none."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...engine.joints.definitions import Joint
from ..constraints import Constraint
from ..findings import Finding
from .curves import line_of
from .joint_kinds import Site, make_joint
from .plans import BodyPlan
from .references import References
from .tree import Node


class _LeftOut(Exception):
    """Carries the finding on a constraint that gives no joint."""


class Joiner:
    def __init__(
        self,
        plans: Mapping[Node, BodyPlan],
        references: References,
        force_unit: float,
        findings: list[Finding],
    ) -> None:
        self._plans, self._references = plans, references
        self._force_unit, self._findings = force_unit, findings

    def joint(self, node: Node, constraint: Constraint) -> Joint | None:
        """Raises ValueError for a setting that the engine refuses."""
        if not constraint.enabled:
            self._findings.append(_disabled(node, constraint))
            if not constraint.disable_collisions:
                return None
        try:
            site = self._site(node, constraint)
        except _LeftOut as reason:
            if constraint.enabled:
                self._findings.append(replace(reason.args[0], others=self._ends(node, constraint)))
            return None
        if not constraint.in_world:
            self._findings.append(_outside_world(node))
        return make_joint(constraint, site, self._findings)

    def _ends(self, node: Node, constraint: Constraint) -> tuple[str, ...]:
        """The names of those of its ends that are bodies."""
        names = filter(None, (constraint.first, constraint.second))
        ends = (self._references.find(name, node) for name in names)
        bodies = (self._plans[end].root for end in ends if end is not None and end in self._plans)
        return tuple(dict.fromkeys(body.name for body in bodies))

    def _site(self, node: Node, constraint: Constraint) -> Site:
        own, names = constraint.joint, (constraint.first, constraint.second)
        if not (all(names) or (any(names) and own.to_world)):
            raise _LeftOut(_missing_end(node, constraint))
        base, body = (self._body(name, node) if name else None for name in names)
        if base is body and body is not None:
            raise _LeftOut(_same_body(node, body))
        if own.type is not None and body is None:  # a wheel on the world, never the reverse
            base, body = None, base
        anchor = path = None
        if own.type == "distance":
            anchor = self._object(own.anchor, node, "Anchor") if own.anchor else body
        if own.type == "path":
            curve = self._object(own.path, node, "Path")
            if (path := line_of(curve, node, self._findings)) is None:
                raise _LeftOut(_no_object(node, "Path", f'"{curve.name}", which draws no line'))
        return Site(node, body, base, self._force_unit, anchor, path)

    def _body(self, name: str, holder: Node) -> Node:
        end = self._references.find(name, holder)
        if end is None or end not in self._plans:
            raise _LeftOut(_not_a_body(holder, name, in_scene=end is not None))
        root = self._plans[end].root
        if root is not end:
            self._findings.append(_part_of_body(holder, end, root))
        return root

    def _object(self, name: str | None, holder: Node, setting: str) -> Node:
        found = self._references.find(name, holder) if name else None
        if found is None:
            what = f'"{name}", which this scene does not hold exactly once' if name else "empty"
            raise _LeftOut(_no_object(holder, setting, what))
        return found


def _disabled(node: Node, constraint: Constraint) -> Finding:
    apart = constraint.disable_collisions
    fate = "only keeps its bodies from colliding, as in Blender" if apart else "is left out"
    return Finding(
        "constraint-disabled",
        "note",
        node.name,
        f"The constraint is not enabled, so it {fate}.",
        "Tick Enabled if it should hold.",
    )


def _missing_end(node: Node, constraint: Constraint) -> Finding:
    one = bool(constraint.first or constraint.second)
    return Finding(
        "constraint-missing-end",
        "warning",
        node.name,
        f"The constraint has {'only one object' if one else 'no objects'}, so Blender ignores it, "
        "and it is left out.",
        "Choose both its objects, or choose one and tick To World in RigidKit's Joint panel.",
    )


def _same_body(node: Node, body: Node) -> Finding:
    return Finding(
        "constraint-one-body",
        "warning",
        node.name,
        f'Both ends of the constraint are the body "{body.name}", so it is left out.',
        "Choose two different bodies.",
    )


def _not_a_body(node: Node, name: str, in_scene: bool) -> Finding:
    why = "is not a body" if in_scene else "this scene does not hold exactly once"
    return Finding(
        "constraint-end-not-body",
        "warning",
        node.name,
        f'The constraint joins "{name}", which {why}, so it is left out.',
        "Give that object a rigid body or a role."
        if in_scene
        else "Link that object to the scene, or put the constraint in the collection with it.",
    )


def _part_of_body(node: Node, part: Node, root: Node) -> Finding:
    return Finding(
        "constraint-end-is-part",
        "note",
        node.name,
        f'The constraint joins "{part.name}", which is a part of "{root.name}". It holds that '
        "whole body, though Blender's playback ignores it.",
        f'To make them agree, choose "{root.name}" in its place.',
    )


def _no_object(node: Node, setting: str, what: str) -> Finding:
    return Finding(
        "joint-incomplete",
        "warning",
        node.name,
        f"The joint's {setting} is {what}, so the joint is left out.",
        f"Choose its {setting} in RigidKit's Joint panel.",
    )


def _outside_world(node: Node) -> Finding:
    return Finding(
        "outside-world",
        "note",
        node.name,
        "Blender ignores the constraint, as it is not in the rigid body world's Constraints "
        "collection. It is exported all the same.",
        "Add it to that collection, or untick Enabled.",
    )
