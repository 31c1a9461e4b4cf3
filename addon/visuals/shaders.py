"""What a material's nodes hold that glTF cannot."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import bpy

from ...exporter.findings import Finding
from ..read.animation import animated_paths
from ..read.curves import played_by
from ..read.text import listed, name_of
from .scratch import Scratch

# Blender's exporter reads through all other nodes, or knows them as a part of a pattern.
_COMPUTING = frozenset(
    {"VALTORGB", "HUE_SAT", "BRIGHTCONTRAST", "GAMMA", "INVERT", "CURVE_RGB", "CURVE_VEC"}
    | {"CURVE_FLOAT", "MAP_RANGE", "BUMP", "FRESNEL", "LAYER_WEIGHT", "AMBIENT_OCCLUSION"}
    | {"NEW_GEOMETRY", "OBJECT_INFO", "SHADERTORGB", "WIREFRAME", "BLACKBODY", "BEVEL", "SCRIPT"}
)
_MAPPING = frozenset({"TEX_IMAGE", "TEX_COORD"})
_SHADERS = frozenset({"BSDF_PRINCIPLED", "BSDF_TRANSPARENT"})


def nodes_of(material: Any) -> list[Any]:
    """Those that its output depends on, inside groups too."""
    # From Blender 5 on every material uses its nodes, and `use_nodes` warns.
    if not material.node_tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return []
    found = []
    trees = [material.node_tree]
    for tree in trees:  # grows as it goes
        for node in _feeding_output(tree):
            found.append(node)
            if node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                trees.append(node.node_tree)
    return [node for node in found if not node.mute]


def at_frame(material: Any, frame: int, scratch: Scratch) -> Any:
    """Itself or, if its nodes are keyed, a copy with that frame's values, not the playhead's."""
    data = material.node_tree and material.node_tree.animation_data
    if not data or not data.action:
        return material
    copy = scratch.own(material.copy())
    for curve in (curve for curve in played_by(data) if not curve.mute):
        socket, _, name = name_of(curve, "data_path").rpartition(".")
        with suppress(ValueError, TypeError, IndexError):  # Blender too passes a stale path by
            owner, value = copy.node_tree.path_resolve(socket), curve.evaluate(frame)
            if hasattr(getattr(owner, name, None), "__setitem__"):
                getattr(owner, name)[curve.array_index] = value
            elif name == "default_value":
                owner.default_value = value
    return copy


def is_tiled(nodes: list[Any]) -> bool:
    return any(image.source == "TILED" for image in _images(nodes))


def material_findings(material: Any, nodes: list[Any], user: str) -> Iterator[Finding]:
    """`user` is the object that they name."""
    name = name_of(material)
    if lost := [image for image in _images(nodes) if not all(image.size)]:
        files = listed(name_of(image, "filepath") or name_of(image) for image in lost)
        message = f"The material '{name}' is exported without {files}, which cannot be read."
        remedy = "Restore the image, or use File > External Data > Find Missing Files."
        yield Finding("texture-unreadable", "warning", user, message, remedy)
    if parts := sorted({part for node in nodes for part in _unheld(node)}):
        message = (
            f"The material '{name}' uses what glTF lacks: {', '.join(parts)}. It keeps its "
            "images, and plain values stand in for the rest."
        )
        remedy = "Bake it to images, and feed those to a Principled BSDF through a UV map."
        yield Finding("material-simplified", "note", user, message, remedy)
    if nodes and animated_paths(material.node_tree):
        message = f"The animation of the material '{name}' is not exported."
        yield Finding("animation-left-out", "note", user, message, "Animate it in the game.")


def _feeding_output(tree: Any) -> list[Any]:
    before: dict[Any, list[Any]] = {}
    for link in tree.links:
        if not link.is_muted:
            before.setdefault(link.to_node, []).append(link.from_node)
    outputs = (node for node in tree.nodes if node.type in ("OUTPUT_MATERIAL", "GROUP_OUTPUT"))
    nodes = [node for node in outputs if node.is_active_output]
    for node in nodes:  # grows as it goes
        nodes += [other for other in dict.fromkeys(before.get(node, ())) if other not in nodes]
    return nodes


def _images(nodes: list[Any]) -> list[Any]:
    return list(dict.fromkeys(n.image for n in nodes if n.type == "TEX_IMAGE" and n.image))


def _unheld(node: Any) -> Iterator[str]:
    kind = node.type
    if kind == "TEX_COORD":
        used = (socket.name for socket in node.outputs if socket.is_linked)
        yield from (f"{name} coordinates" for name in used if name != "UV")
    elif kind == "TEX_IMAGE" and node.projection != "FLAT":
        yield f"{node.projection.title()} projection"
    elif kind in _COMPUTING or (
        kind.startswith(("TEX_", "BSDF_"))
        and kind not in _MAPPING | _SHADERS
        and not _is_matte(node)
    ):
        yield node.bl_rna.name


def _is_matte(node: Any) -> bool:
    """A Diffuse BSDF of one colour, which the plain values hold in full."""
    return node.type == "BSDF_DIFFUSE" and not any(socket.is_linked for socket in node.inputs)
