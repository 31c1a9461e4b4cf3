"""A .glb that is gaining physics: the extensions' tables, and the nodes that we add."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ....engine.values import IDENTITY, ORIGIN
from ..axes import AT_REST, Pose
from ..glb import Glb, Json
from ..names import unique_names

BODIES, SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"


class Document:
    """Neither extension is listed as required, so a viewer with no physics still draws the file."""

    def __init__(self, glb: Glb) -> None:
        self.glb = glb
        self._painted = len(glb.nodes)
        self._rows: dict[tuple[str, str], int] = {}

    def row(self, table: str, item: Json) -> int:
        """Its index in one of the extensions' arrays, where equal items stand once."""
        key = table, json.dumps(item)
        if key not in self._rows:
            extension = SHAPES if table == "shapes" else BODIES
            items = self.glb.extension(self.glb.document, extension).setdefault(table, [])
            self._rows[key] = len(items)
            items.append(item)
        return self._rows[key]

    def physics(self, node: int | None) -> Json:
        """A node's extension, to be filled. With no node, the document's."""
        return self.glb.extension(
            self.glb.document if node is None else self.glb.nodes[node], BODIES
        )

    def keep(self, node: int | None, values: Json) -> None:
        """What the extension has no word for goes in its extras. The node's own are the user's."""
        if values:
            self.physics(node).setdefault("extras", {}).update(values)

    def add_node(self, name: str, parent: int | None, pose: Pose = AT_REST) -> int:
        node: Json = {"name": name}
        if not is_near(pose[0], ORIGIN):
            node["translation"] = list(pose[0])
        if not is_near(pose[1], IDENTITY):
            node["rotation"] = list(pose[1])
        return self.glb.add_node(node, parent)

    def encode(self) -> bytes:
        """The nodes that we added give way to the user's where their names clash."""
        painted, added = self.glb.nodes[: self._painted], self.glb.nodes[self._painted :]
        taken = (node.get("name", "") for node in painted)
        names = unique_names((node["name"] for node in added), str, taken)
        for node, name in zip(added, names, strict=True):
            node["name"] = name
        return self.glb.encode()


def is_near(first: Sequence[float], second: Sequence[float]) -> bool:
    """Apart by no more than the rounding of a change of frame."""
    return all(abs(a - b) <= 1e-12 for a, b in zip(first, second, strict=True))
