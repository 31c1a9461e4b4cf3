"""A Scene's visuals as a .glb."""

from __future__ import annotations

import tempfile
from pathlib import Path

import bpy

from ...exporter.findings import Finding
from ...exporter.scene import Scene
from ...exporter.source import Source
from ...exporter.targets import axes
from ...exporter.targets.glb import Glb
from .materials import Materials
from .meshes import mesh_of
from .scratch import scratch_scene


def paint_glb(source: Source, scene: Scene, findings: list[Finding]) -> bytes:
    with scratch_scene() as scratch, tempfile.TemporaryDirectory() as folder:
        materials, names = Materials(scratch), {}
        for entry in scene.entries:
            if entry.visual and entry.visual not in names:
                mesh = mesh_of(entry.visual, entry.name, materials, scratch)
                names[entry.visual] = scratch.add_object(f"rk{len(names)}", mesh).name
        path = Path(folder) / "visuals.glb"
        layer = scratch.scene.view_layers[0]
        with bpy.context.temp_override(scene=scratch.scene, view_layer=layer):
            bpy.ops.export_scene.gltf(
                filepath=str(path), use_active_scene=True, export_animations=False
            )
        glb = Glb(path.read_bytes())
    meshes = {node["name"]: node.get("mesh") for node in glb.nodes}
    glb.nodes.clear()
    glb.document["scenes"], glb.document["scene"] = [{"name": source.scene or "Scene"}], 0
    for entry in scene.entries:
        node = {
            "name": entry.name,
            "translation": axes.vector(entry.position),
            "rotation": axes.rotation(entry.rotation),
        }
        glb.add_node(node | {"mesh": meshes[names[entry.visual]]} if entry.visual else node)
    return glb.encode()
