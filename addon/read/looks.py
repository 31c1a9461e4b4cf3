"""A material's plain colour: from its shader where that has one."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ...exporter.visual import VisualMaterial
from ..units import decimal
from .text import name_of


def read_looks(material: Any) -> VisualMaterial:
    """The viewport's display values stand in for whatever a texture or a node group decides."""
    shader = _shader(material)
    red, green, blue, alpha = material.diffuse_color
    red, green, blue, _ = _constant(shader, ("Base Color", "Color"), (red, green, blue, 1.0))
    alpha = _constant(shader, ("Alpha",), alpha)
    return VisualMaterial(
        name_of(material),
        color=(_share(red), _share(green), _share(blue), _share(alpha)),
        metallic=_share(_constant(shader, ("Metallic",), material.metallic)),
        roughness=_share(_constant(shader, ("Roughness",), material.roughness)),
    )


def _shader(material: Any) -> Any:
    """The first shader on the way back from the material's output, or None."""
    # From Blender 5 on every material uses its nodes, and `use_nodes` warns.
    if not material.node_tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    tree = material.node_tree
    outputs = (tree.get_output_node(target) for target in ("ALL", "EEVEE", "CYCLES"))
    nodes = [output for output in outputs if output][:1]
    for node in nodes:  # grows as it goes
        if node.type.startswith("BSDF_") or node.type == "EMISSION":
            if node.type != "BSDF_TRANSPARENT":
                return node
        elif node.type in ("OUTPUT_MATERIAL", "MIX_SHADER", "ADD_SHADER", "REROUTE"):
            inputs = [socket for socket in node.inputs if socket.type == "SHADER"]
            before = [link.from_node for socket in inputs for link in socket.links]
            nodes.extend(other for other in before if other not in nodes)
    return None


def _constant(shader: Any, names: tuple[str, ...], fallback: Any) -> Any:
    sockets = [shader.inputs.get(name) for name in names] if shader else []
    socket = next((socket for socket in sockets if socket), None)
    if socket is None:
        return fallback
    if not socket.links:
        return socket.default_value
    link = socket.links[0]
    if link.from_node.type in ("RGB", "VALUE") and link.from_socket.type == socket.type:
        return link.from_socket.default_value
    return fallback


def _share(value: float) -> float:
    return 0.0 if math.isnan(value) else decimal(min(max(value, 0.0), 1.0))
