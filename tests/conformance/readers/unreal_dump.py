"""Run as a program: what ufbx finds in the FBX files named on standard input, as a pickle.

The binding crashes when its objects are freed, so it gets a process that never frees them.
"""

import gc
import json
import os
import pickle
import sys

import numpy as np

_KEPT = []


def keep(value):
    _KEPT.append(value)
    return value


def per_corner(attribute):
    if not keep(attribute).exists:
        return None
    return np.array([tuple(each) for each in keep(attribute.values)])[list(keep(attribute.indices))]


def describe_material(material):
    color = keep(keep(material.fbx).diffuse_color).value_vec4
    textures = {}
    for use in keep(list(keep(material.textures))):
        texture = keep(use.texture)
        textures[use.material_prop] = (texture.relative_filename, bytes(texture.content))
    return {"name": material.name, "color": tuple(color)[:3], "textures": textures}


def describe_node(node):
    mesh = keep(node.mesh)
    return {
        "matrix": np.array([tuple(column) for column in node.geometry_to_world]),
        "points": np.array([tuple(each) for each in keep(mesh.vertices)]),
        "triangles": np.array(list(keep(mesh.vertex_indices))).reshape(mesh.num_faces, 3),
        "smooth_edges": list(keep(mesh.edge_smoothing)),
        "normals": per_corner(mesh.vertex_normal),
        "uvs": per_corner(mesh.vertex_uv),
        "colors": per_corner(mesh.vertex_color),
        "uv_sets": [per_corner(each.vertex_uv) for each in keep(list(keep(mesh.uv_sets)))],
        "slots": list(keep(mesh.face_material)),
        "materials": [describe_material(each) for each in keep(list(keep(mesh.materials)))],
    }


def describe(path):
    import ufbx

    try:
        scene = keep(ufbx.load_file(path, strict=True))
    except Exception as error:
        return {"warnings": [repr(error)], "nodes": {}}
    settings, nodes = keep(scene.settings), keep(list(keep(scene.nodes)))
    return {
        "warnings": [each.description for each in keep(list(keep(keep(scene.metadata).warnings)))],
        "unit": settings.unit_meters,
        "axes": [axis.name for axis in settings.axes],
        "nodes": {node.name: describe_node(node) for node in nodes if not node.is_root},
    }


if __name__ == "__main__":
    gc.disable()
    pickle.dump([describe(path) for path in json.load(sys.stdin)], sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)
