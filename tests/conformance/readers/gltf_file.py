"""Opening a .glb by the letter of the specification, with none of RigidKit's code."""

import json
import shutil
import struct
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BODIES, SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class File:
    def __init__(self, data):
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = self.json.get("nodes", [])
        self.roots = self.json["scenes"][self.json["scene"]].get("nodes", [])
        self.parents = {
            child: index for index, node in enumerate(self.nodes) for child in children(node)
        }

    def table(self, name):
        extension = SHAPES if name == "shapes" else BODIES
        return self.json.get("extensions", {}).get(extension, {}).get(name, [])

    def physics(self, index):
        return self.nodes[index].get("extensions", {}).get(BODIES, {})

    def lineage(self, index):
        """The node, its parent, and so on."""
        return [index, *(self.lineage(self.parents[index]) if index in self.parents else ())]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        count, width = accessor["count"], WIDTHS[accessor["type"]]
        kind = COMPONENTS[accessor["componentType"]]
        return np.frombuffer(self.binary, kind, count * width, start).reshape(count, width)

    def surface(self, mesh):
        """The points and triangles of a mesh with one primitive."""
        (primitive,) = self.json["meshes"][mesh]["primitives"]
        points = self.accessor(primitive["attributes"]["POSITION"])
        return points, self.accessor(primitive["indices"]).reshape(-1, 3)


def children(node):
    return node.get("children", [])


def z_up(values):
    """A vector or a quaternion."""
    x, y, z, *w = values
    return (x, -z, y, *w)


def lacks(package):
    """Why a script that needs this npm package cannot run, or None."""
    if not shutil.which("node"):
        return "Node is not installed"
    if not (HERE.parent / "node_modules" / package).is_dir():
        return f"{package} is missing: run `npm install` in tests/conformance"
    return None
