"""The .glb that the scene inherits: all that is seen, under nodes of the right classes.

An inherited scene cannot change a node's class or parent. So the .glb itself says which nodes are
bodies, through OMI_physics_body, which Godot reads with no plug-in, and hangs their meshes on them.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..glb import Glb, Json
from ..names import unique_names
from ..ownership import MAKER
from . import naming
from .kinds import Kind


def prepare(glb: Glb, names: Sequence[str], kinds: Sequence[Kind]) -> list[str]:
    """Fits the painter's file for Godot. Returns the node's name for each of the entries' `names`.

    `kinds` are those of the first entries, the bodies.
    """
    entries = glb.roots[: len(names)]
    moved = {}
    for place, index in enumerate(entries):
        # The importer takes a skinned mesh away to its skeleton, and drops the mesh of a body.
        if "mesh" in (node := glb.nodes[index]) and (place < len(kinds) or "skin" in node):
            drawn: Json = {key: node.pop(key) for key in ("mesh", "skin", "weights") if key in node}
            moved[index] = glb.add_node({"name": f"{names[place]}_mesh", **drawn}, index)
    for animation in glb.document.get("animations", ()):
        for target in (channel["target"] for channel in animation["channels"]):
            if target["path"] == "weights":
                target["node"] = moved.get(target["node"], target["node"])
    for index, kind in zip(entries, kinds, strict=False):
        body: Json = {"trigger": {}} if kind is Kind.AREA else {"motion": {"type": kind.value}}
        if kind is not Kind.WHEEL:
            glb.extension(glb.nodes[index], "OMI_physics_body").update(body)
    if not glb.nodes:  # the importer warns of a file with none
        glb.add_node({"name": "Empty"})
    return _rename(glb, entries, names)


def mesh_path(glb: Glb, entry: int) -> str:
    """From an entry's node to its own mesh, straight after `prepare`."""
    node = glb.nodes[glb.roots[entry]]
    return "." if "mesh" in node else str(glb.nodes[node["children"][-1]]["name"])


def _rename(glb: Glb, entries: Sequence[int], names: Sequence[str]) -> list[str]:
    """The importer keeps one set of names for all nodes and meshes, and numbers any that clash."""
    glb.scene["name"] = MAKER
    taken = [MAKER]
    meshes = glb.document.get("meshes", [])
    mesh_names = unique_names((mesh.get("name", "Mesh") for mesh in meshes), naming.mesh_name)
    for mesh, name in zip(meshes, mesh_names, strict=True):
        mesh["name"] = name
        taken.append(f"{MAKER}_{name}")
    for material in glb.document.get("materials", ()):
        material["name"] = naming.without_hint(material.get("name", ""))

    own = naming.node_names(names, taken)
    # A bone's name need only differ within its skeleton, and retargeting goes by it.
    bones = {bone for skin in glb.document.get("skins", ()) for bone in skin["joints"]}
    for index in bones:
        glb.nodes[index]["name"] = naming.without_hint(glb.nodes[index].get("name", "Bone"))
    others = sorted(set(range(len(glb.nodes))) - set(entries) - bones)
    rest = naming.node_names((glb.nodes[index].get("name", "") for index in others), taken + own)
    for index, name in zip([*entries, *others], own + rest, strict=True):
        glb.nodes[index]["name"] = name
    return own
