"""Disables each template, with all that is under it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..scene import Placement, Scene
from ..templates import named_in
from .tree import Node

if TYPE_CHECKING:
    from .site import Site


def with_templates(scene: Scene, site: Site) -> Scene:
    """A template that is nothing itself becomes a marker: the game needs a name and an origin."""
    heads = {node.name: node.template for node in site.nodes if node.template}
    if not heads:
        return scene
    used: dict[Node, None] = {}

    def marked(entry: Any) -> Any:
        """A body, a placement or a soft body."""
        bone = getattr(entry, "bone", None)
        if (head := heads.get(bone.armature if bone else entry.name)) is None:
            return entry
        used[head] = None
        entry = replace(entry, spawns_with=None if head.name == entry.name else head.name)
        if isinstance(entry, Placement):
            return replace(entry, enabled=False)
        return replace(entry, body=replace(entry.body, enabled=False))

    scene = replace(
        scene,
        bodies=tuple(map(marked, scene.bodies)),
        scenery=tuple(map(marked, scene.scenery)),
        markers=tuple(map(marked, scene.markers)),
        soft_bodies=tuple(map(marked, scene.soft_bodies)),
    )
    named = {entry.name for entry in named_in(scene)}
    bare = (_marker(head) for head in used if head.name not in named)
    return replace(scene, markers=(*scene.markers, *bare))


def _marker(node: Node) -> Placement:
    pose = node.frame.position, node.frame.rotation
    return Placement(node.name, *pose, enabled=False, sources=(node.source,))
