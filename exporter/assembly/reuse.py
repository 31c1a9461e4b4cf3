"""What one assembly hands on to the next, so that an edit costs only the bodies that it touches.

Planning is always done anew, as any object may change what another belongs to. It is cheap beside
fitting, weighing and welding, whose results are kept here under all that went into them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from ..findings import Finding
from .plans import BodyPlan
from .tree import Node

T = TypeVar("T")


class Recall(Protocol):
    def __call__(self, node: Node, key: object, make: Callable[[], T]) -> T:
        """What `make` gave for this node and an equal `key`, or gives now, with its findings."""


class Reuse:
    """An entry stays true whoever wrote it, so a cancelled assembly may still be using this."""

    def __init__(self) -> None:
        self._made: dict[str, tuple[object, Any, list[Finding]]] = {}  # by the node's name

    def recaller(self, setting: object, nodes: Sequence[Node], findings: list[Finding]) -> Recall:
        """For one assembly of `nodes`. All that it makes depends on `setting`."""
        earlier = self._made
        made = self._made = {n.name: earlier[n.name] for n in nodes if n.name in earlier}

        def recall(node: Node, key: object, make: Callable[[], T]) -> T:
            known = made.get(node.name)
            if known is not None and known[0] == (setting, key):
                findings.extend(known[2])
                kept: T = known[1]
                return kept
            first = len(findings)
            value = make()
            made[node.name] = (setting, key), value, findings[first:]
            return value

        return recall


def plan_key(plan: BodyPlan) -> object:
    """Equal for plans that give the same body. A SourceObject equals only itself."""
    members = plan.fitted, plan.parts, plan.joined, plan.subjects
    keys = [_node_key(node) for nodes in ([plan.root], *members) for node in nodes]
    return keys, tuple(map(len, members)), plan.motion, plan.by_hand


def _node_key(node: Node) -> object:
    return node.source, node.game, node.hint, node.collection_role
