"""Findings for what Blender shows and the .glb does not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ...exporter.findings import Finding
from ...exporter.source import Source, SourceObject
from ..read.animation import Keyframes, animated_paths
from ..read.text import name_of
from .places import Places

_BY_TIME = frozenset({"WAVE", "BUILD", "MESH_CACHE", "MESH_SEQUENCE_CACHE"})
_TIME_NODES = frozenset({"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput"})
_BY_OBJECT = frozenset({"HOOK", "LATTICE", "CURVE", "MESH_DEFORM", "CAST", "BOOLEAN"})


def omissions(source: Source, drawn: Iterable[SourceObject], places: Places) -> Iterator[Finding]:
    seen = (places.object_of(item) for item in source.objects if item.renderable)
    counts = Counter(obj.type.lower() for obj in seen if obj and obj.type in ("LIGHT", "CAMERA"))
    if counts:
        parts = (f"{n:,} {kind}{'s' * (n > 1)}" for kind, n in sorted(counts.items(), reverse=True))
        message = f"Lights and cameras are not exported. The scene has {' and '.join(parts)}."
        remedy = "Add them in the game. One with a game property is a marker, and keeps its place."
        yield Finding("lights-left-out", "note", None, message, remedy)
    keyframes = Keyframes()
    hosts = {item.instancer for item in source.objects}  # which may draw nothing themselves
    shown = (*drawn, *(item for item in source.objects if item.name in hosts))
    for obj, name in {places.object_of(item): item.original or item.name for item in shown}.items():
        if obj is not None and (causes := list(_unplayed(obj, keyframes))):
            message = f"The animation of its {' and '.join(causes)} is not exported."
            remedy = "Animate it with bones, relative shape keys or its transform, or in the game."
            yield Finding("animation-left-out", "note", name, message, remedy)


def _unplayed(obj: Any, keyframes: Keyframes) -> Iterator[str]:
    paths = animated_paths(obj)
    if paths & {"hide_render", "hide_viewport"}:
        yield "visibility"
    for modifier in obj.modifiers:
        tool = modifier.object if modifier.type in _BY_OBJECT else None
        keyed = any(path.startswith(f'modifiers["{name_of(modifier)}"]') for path in paths)
        pushed = tool is not None and keyframes.moves(tool) and not keyframes.moves(obj)
        timed = modifier.type in _BY_TIME or (
            modifier.type == "NODES" and _is_timed(modifier.node_group)
        )
        if modifier.show_viewport and (keyed or pushed or timed):
            yield f"modifier '{name_of(modifier)}'"
    keys = getattr(obj.data, "shape_keys", None)
    if keys and animated_paths(keys) and not (keys.use_relative and obj.type == "MESH"):
        yield "shape keys"


def _is_timed(tree: Any) -> bool:
    """Whether geometry nodes, or the groups within them, change from frame to frame."""
    if tree is None:
        return False
    groups = {node.node_tree for node in tree.nodes if node.type == "GROUP"}
    own = animated_paths(tree) or any(node.bl_idname in _TIME_NODES for node in tree.nodes)
    return bool(own) or any(map(_is_timed, groups))
