"""Findings for objects that are made from another object's mesh."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

from ...exporter.findings import Finding
from .animation import lineage
from .cloth.settings import read_cloth_settings
from .modifiers import is_physics_decimate, is_played
from .text import name_of

# The settings through which a modifier reads another object's mesh, and not just its pose.
_READERS = {
    "ARRAY": ("start_cap", "end_cap"),
    "BOOLEAN": ("object",),
    "DATA_TRANSFER": ("object",),
    "MESH_DEFORM": ("object",),
    "SHRINKWRAP": ("target", "auxiliary_target"),
    "SURFACE_DEFORM": ("target",),
}


def borrowing_findings(obj: Any, name: str) -> Iterator[Finding]:
    if (cloth := cloth_under(obj)) is not None and read_cloth_settings(cloth, 1):
        message = f"It follows the cloth '{name_of(cloth)}', but is exported without that motion."
        remedy = (
            "Give it a Cloth modifier of its own, or join it to the cloth. For a finer surface, "
            "put Subdivision after Cloth."
        )
        yield Finding("cloth-not-followed", "warning", name, message, remedy)
    for source, scattered in _sources(obj):
        if any(one.show_viewport and is_physics_decimate(one) for one in source.modifiers):
            # Switching it off for a moment would put the file's caches out of date.
            message = (
                f"It is made from the mesh of '{name_of(source)}', whose physics Decimate is on in "
                "the viewport. So it is exported as the viewport shows it: from the coarse mesh."
            )
            remedy = "Turn off that Decimate's eye. It shapes the collider all the same."
            yield Finding("decimate-borrowed", "warning", name, message, remedy)
        if scattered and source.rigid_body:
            message = (
                f"Its geometry nodes scatter only the mesh of '{name_of(source)}', so the copies "
                "have neither its rigid body nor its properties."
            )
            remedy = "Tick As Instance in the Object Info node."
            yield Finding("instances-lose-physics", "warning", name, message, remedy)


def cloth_under(obj: Any) -> Any:
    """The cloth whose vertices move it, through a modifier or as a parent; or None."""
    if is_played(obj):  # its own clip holds whatever moves it
        return None
    holders = [one.parent for one in lineage(obj) if one.parent_type in ("VERTEX", "VERTEX_3")]
    shapers = (source for source, _ in _sources(obj, but="DATA_TRANSFER"))
    return next((one for one in (*holders, *shapers) if one and is_played(one)), None)


def _sources(obj: Any, but: str = "") -> Iterator[tuple[Any, bool]]:
    """The objects whose bare meshes `obj` reads, and whether it makes instances of them."""
    for modifier in (one for one in obj.modifiers if one.show_viewport and one.type != but):
        for setting in _READERS.get(modifier.type, ()):
            if source := getattr(modifier, setting):
                yield source, False
        if modifier.type == "NODES" and modifier.node_group:
            yield from _node_sources(modifier)


def _node_sources(modifier: Any) -> Iterator[tuple[Any, bool]]:
    trees = [modifier.node_group]
    for tree in trees:  # grows as it goes
        inner = (node.node_tree for node in tree.nodes if node.type == "GROUP")
        trees.extend(one for one in inner if one and one not in trees)
    for link in (link for tree in trees for link in tree.links):
        node = link.from_node
        if node.type == "OBJECT_INFO" and link.from_socket.type == "GEOMETRY":
            source = _given_object(modifier, node.inputs["Object"])
            if source and not node.inputs["As Instance"].default_value:
                yield source, link.to_socket.identifier == "Instance"


def _given_object(modifier: Any, socket: Any) -> Any:
    """The object that is chosen in the node, or in the modifier's panel; None for any other."""
    if not socket.links:
        return socket.default_value
    link = socket.links[0]
    if link.from_node.type != "GROUP_INPUT" or socket.id_data != modifier.node_group:
        return None
    key = link.from_socket.identifier
    if hasattr(modifier, "properties"):  # where later versions keep the inputs
        value = getattr(getattr(modifier.properties.inputs, key, None), "value", None)
    else:
        value = modifier.get(key)
    return value if isinstance(value, bpy.types.Object) else None
