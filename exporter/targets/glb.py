"""A binary glTF file that can be added to."""

from __future__ import annotations

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..findings import RigidKitError
from .ownership import MAKER

Json = dict[str, Any]

MAGIC = b"glTF"
HEADER = struct.Struct("<4sIII4s")  # magic, version, length; the first chunk's length and type
_CHUNK = struct.Struct("<I4s")
_MOST_BYTES = 2**32 - 1  # what the header can count

VERTICES, INDICES = 34962, 34963  # what a buffer view is bound as
_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    """`document` is the JSON, to be edited in place. Its only buffer is the binary chunk."""

    def __init__(self, data: bytes | None = None) -> None:
        """Opens a file that Blender or this class wrote, or begins an empty one."""
        self.document: Json = {"asset": {"version": "2.0"}}
        self.binary = bytearray()
        if data is not None:
            end = HEADER.size + HEADER.unpack_from(data)[3]
            self.document = json.loads(data[HEADER.size : end])
            self.binary += memoryview(data)[end + _CHUNK.size :]

    @property
    def nodes(self) -> list[Json]:
        nodes: list[Json] = self.document.setdefault("nodes", [])
        return nodes

    @property
    def scene(self) -> Json:
        """The default one."""
        scenes: list[Json] = self.document.setdefault("scenes", [{}])
        return scenes[int(self.document.setdefault("scene", 0))]

    @property
    def roots(self) -> list[int]:
        roots: list[int] = self.scene.setdefault("nodes", [])
        return roots

    def add(self, table: str, item: Json) -> int:
        """Appends to a top-level array, and returns the index."""
        items = self.document.setdefault(table, [])
        items.append(item)
        return len(items) - 1

    def add_node(self, node: Json, parent: int | None = None) -> int:
        """With no `parent`, as a root of the default scene."""
        index = self.add("nodes", node)
        siblings = self.roots if parent is None else self.nodes[parent].setdefault("children", [])
        siblings.append(index)
        return index

    def extension(self, owner: Json, name: str) -> Json:
        """That of the document or of anything in it, made and declared if it is new."""
        if name not in (used := self.document.setdefault("extensionsUsed", [])):
            used.append(name)
        found: Json = owner.setdefault("extensions", {}).setdefault(name, {})
        return found

    def add_view(self, data: bytes, target: int | None = None) -> int:
        self.binary += bytes(-len(self.binary) % 4)
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data
        return self.add("bufferViews", view if target is None else view | {"target": target})

    def add_accessor(
        self, values: NDArray[Any], target: int | None = None, *, bounds: bool = False
    ) -> int:
        """`values` is (N,) or (N, width), of a type that glTF has. N is not zero."""
        rows = values.reshape(len(values), -1).astype(values.dtype.newbyteorder("<"))
        accessor = {
            "bufferView": self.add_view(rows.tobytes(), target),
            "componentType": _COMPONENTS[rows.dtype.str[1:]],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        if bounds:
            accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", accessor)

    def floats(self, accessor: int) -> NDArray[np.float32]:
        """(N, width): a copy of what `add_accessor` was given as float32."""
        own = self.document["accessors"][accessor]
        view = self.document["bufferViews"][own["bufferView"]]
        data = self.binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
        return np.frombuffer(data, "<f4").reshape(own["count"], -1)

    def add_mesh(self, name: str, points: ArrayLike, triangles: ArrayLike) -> int:
        """Bare triangles, (T, 3), over points, (V, 3), that are Y up already."""
        positions = np.asarray(points, np.float32)
        # The greatest value of an index's type is reserved.
        indices = np.asarray(triangles).astype(np.uint16 if len(positions) < 2**16 else np.uint32)
        primitive = {
            "attributes": {"POSITION": self.add_accessor(positions, VERTICES, bounds=True)},
            "indices": self.add_accessor(indices.ravel(), INDICES),
        }
        return self.add("meshes", {"name": name, "primitives": [primitive]})

    def encode(self) -> bytes:
        """The file, which names RigidKit as its generator in its first bytes."""
        text = json.dumps(self._finished(), separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        padding = bytes(-len(self.binary) % 4)
        size = len(self.binary) + len(padding)
        length = HEADER.size + len(text) + (_CHUNK.size + size if size else 0)
        if length > _MOST_BYTES:
            raise RigidKitError(
                "glb-too-large",
                "Its meshes and textures come to more than the 4 GB that a .glb file can hold.",
                "Use smaller textures, or split the level into several files.",
            )
        chunk = (_CHUNK.pack(size, b"BIN"), self.binary, padding) if size else ()
        return b"".join([HEADER.pack(MAGIC, 2, length, len(text), b"JSON"), text, *chunk])

    def _finished(self) -> Json:
        """The document with its asset first, and without the empty arrays that glTF forbids."""
        asset = dict(self.document["asset"])
        generator = asset.pop("generator", MAKER)
        if not generator.startswith(MAKER):
            generator = f"{MAKER} with {generator}"
        document = {"asset": None, **self.document}
        document["asset"] = {"generator": generator, **asset}
        document["buffers"] = [{"byteLength": len(self.binary)}] if self.binary else []
        document["scenes"] = [_filled(scene) for scene in document.get("scenes") or ()]
        return _filled(document)


def _filled(item: Json) -> Json:
    return {key: value for key, value in item.items() if value != []}
