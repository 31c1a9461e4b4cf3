"""Makes properties that point at objects use the names that those have in the Scene."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ..findings import Finding
from ..properties import Properties, Property, Reference
from .plans import BodyPlan
from .tree import Node


class References:
    def __init__(
        self,
        properties: Mapping[Node, Properties],
        plans: Mapping[Node, BodyPlan],
        findings: list[Finding],
    ) -> None:
        self.targets: set[Node] = set()  # of the references met so far; each must be in the Scene
        self._properties, self._plans, self._findings = properties, plans, findings
        self._by_name = {node.name: node for node in properties}
        self._copies: dict[str, list[Node]] = defaultdict(list)
        self._siblings: dict[tuple[str | None, str], Node] = {}
        for node in properties:
            self._siblings.setdefault((node.source.instancer, node.original), node)
            self._copies[node.original].append(node)

    def resolved(self, node: Node) -> Properties:
        return {name: self._follow(item, node) for name, item in self._properties[node].items()}

    def _follow(self, item: Property, holder: Node) -> Property:
        value = item.value
        if isinstance(value, tuple):
            return Property(item.type, tuple(self._follow(entry, holder) for entry in value))
        if isinstance(value, Mapping):
            return Property(item.type, {key: self._follow(value[key], holder) for key in value})
        if isinstance(value, Reference) and value.kind == "object":
            return Property(item.type, Reference("object", self._scene_name(value.name, holder)))
        return item

    def _scene_name(self, name: str, holder: Node) -> str:
        target = self.find(name, holder)
        if target is None:
            self._findings.append(
                Finding(
                    "reference-unresolved",
                    "note",
                    holder.name,
                    f'A property points at "{name}", which this scene does not hold exactly once. '
                    "The name is exported as it is.",
                    "Point it at an object of this scene, or let the game look the name up.",
                )
            )
            return name
        if target in self._plans and not self._properties[target]:
            target = self._plans[target].root  # with properties, a member of a body is a marker
        self.targets.add(target)
        return target.name

    def find(self, name: str, holder: Node) -> Node | None:
        """Inside an instance, a door's switch means that instance's door."""
        scope: Node | None = holder
        while scope is not None and scope.source.instancer is not None:
            if sibling := self._siblings.get((scope.source.instancer, name)):
                return sibling
            scope = self._by_name.get(scope.source.instancer)
        copies = self._copies.get(name, [])
        return self._by_name.get(name) or (copies[0] if len(copies) == 1 else None)
