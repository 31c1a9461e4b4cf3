"""Blender's stock importer, in a process of its own. It reads no physics."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FORMAT = "gltf"


def why_not():
    return None  # the whole suite needs bpy


def read(files, seconds):
    from . import Reading

    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        command = [sys.executable, "-P", __file__, result, *files]
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=400)
        assert result.exists(), done.stderr
        return [Reading(**fields) for fields in json.loads(result.read_text("utf-8"))]


def _import(bpy, path):
    from gltf_file import File

    file = File(Path(path).read_bytes())
    if not file.nodes:
        return {"drawn": {}, "properties": {}}
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.meshes])
    bpy.data.orphans_purge(do_recursive=True)
    try:
        bpy.ops.import_scene.gltf(filepath=path)
    except RuntimeError as error:
        return {"complaints": [str(error)]}
    bpy.context.scene.frame_set(0)
    drawn, properties = {}, {}
    skinned = [index for index, node in enumerate(file.nodes) if "skin" in node]
    for root in file.roots:
        name = file.nodes[root].get("name", "")
        obj = bpy.data.objects.get(name) or _by_start(bpy, name)
        if obj is not None:
            properties[name] = {key: _plain(obj[key]) for key in obj.keys()}  # noqa: SIM118
            own = [_skinned(bpy, file, each) for each in skinned if root in file.lineage(each)]
            if bounds := _bounds(bpy, [*_rigid(obj), *own]):
                drawn[name] = bounds
    return {"drawn": drawn, "properties": properties}


def _by_start(bpy, name):
    """Blender cuts long names short."""
    roots = (obj for obj in bpy.data.objects if obj.parent is None and name.startswith(obj.name))
    return max(roots, key=lambda obj: len(obj.name), default=None)


def _plain(value):
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "to_list"):
        return value.to_list()
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _skinned(bpy, file, index):
    """The importer moves it under its armature, and may name it after its mesh."""
    node = file.nodes[index]
    if (obj := bpy.data.objects[node["name"]]).type == "MESH":
        return obj
    mesh = bpy.data.meshes[file.json["meshes"][node["mesh"]]["name"]]
    return next(each for each in bpy.data.objects if each.data == mesh)


def _rigid(root):
    return (obj for obj in (root, *root.children_recursive) if obj.find_armature() is None)


def _bounds(bpy, objects):
    import numpy as np

    clouds, graph = [], bpy.context.evaluated_depsgraph_get()
    for obj in objects:
        if obj.type == "MESH":
            shown = obj.evaluated_get(graph)
            points = np.empty(3 * len(shown.data.vertices), np.float32)
            shown.data.vertices.foreach_get("co", points)
            matrix = np.array(shown.matrix_world)
            clouds.append(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    cloud = np.concatenate([np.empty((0, 3)), *clouds])
    return (cloud.min(axis=0).tolist(), cloud.max(axis=0).tolist()) if len(cloud) else None


if __name__ == "__main__":
    import bpy

    sys.path.append(str(Path(__file__).parent))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    readings = [_import(bpy, path) for path in sys.argv[2:]]
    Path(sys.argv[1]).write_text(json.dumps(readings), "utf-8")
    os._exit(0)
