"""A loader written from docs/format.md, as a game's would be: it uses nothing of RigidKit's.

It takes the defaults from the page's own tables, so that a wrong one there fails a test.
"""

import binascii
import json
import re
import struct
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "format.md").read_text(encoding="utf-8")


def section(heading):
    return PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows(heading):
    """Each key in a section's table: whether it is starred, and its default as JSON, or ""."""
    found = re.findall(r"^\| `(\w+)`( \*)? \|(?: `(.*?)`)? \|", section(heading), re.MULTILINE)
    return {key: (bool(star), default) for key, star, default in found}


def filled(heading, entry):
    assert entry.keys() <= rows(heading).keys()
    return {
        key: entry[key] if key in entry else json.loads(default)
        for key, (_, default) in rows(heading).items()
    }


def read(path):
    """The scene as plain data, with every default filled in and every index followed."""
    data = path.read_bytes()
    arrays = None
    if data[:8] == bytes.fromhex(re.search(r"\| 0 \| 8 \| `(.*?)`", PAGE)[1]):
        version, crc, json_size, arrays_size = struct.unpack_from("<IIQQ", data, 8)
        assert (version, crc) == (1, binascii.crc32(data[16:]))
        assert len(data) == 32 + json_size + arrays_size and json_size % 16 == 0
        data, arrays = data[32 : 32 + json_size], data[32 + json_size :]
    top = filled("Top level", json.loads(data))
    top["world"] = filled("World", top["world"])
    for key, heading in [
        ("materials", "Material"),
        ("visual_materials", "Visual material"),
        ("meshes", "Mesh"),
        ("keyframes", "Keyframes"),
        ("clips", "Clip"),
        ("bodies", "Body"),
        ("scenery", "Placement"),
        ("markers", "Placement"),
    ]:
        top[key] = [filled(heading, entry) for entry in top[key]]
    for mesh in top["meshes"]:
        for key in ("positions", "indices", "normals", "uvs", "colors"):
            mesh[key] = mesh[key] and numbers(mesh[key], "I" if key == "indices" else "f", arrays)
        mesh["parts"] = [filled("Part", part) for part in mesh["parts"]]
        follow(mesh["parts"], "material", top["visual_materials"])
    for entry in top["keyframes"]:
        for key in ("times", "positions", "rotations"):
            entry[key] = numbers(entry[key], "f", arrays)
    for clip in top["clips"]:
        for key, code in {"points": "I", "smoothing": "I", "targets": "h", "weights": "f"}.items():
            clip[key] = numbers(clip[key], code, arrays)
    for soft in top["soft_bodies"]:
        for key in soft.keys() & {"points", "triangles", "springs", "riders", "smoothing"}:
            soft[key] = numbers(soft[key], "f" if key == "points" else "I", arrays)
    for shape in top["shapes"]:
        if "regions" in shape:
            shape["regions"] = numbers(shape["regions"], "I", arrays)
    follow(top["shapes"], "mesh", top["meshes"])
    follow(top["bodies"] + top["scenery"], "keyframes", top["keyframes"])
    for body in top["bodies"]:
        body["colliders"] = [filled("Collider", collider) for collider in body["colliders"]]
        follow(body["colliders"], "shape", top["shapes"])
        follow(body["colliders"], "material", top["materials"])
    for entry in top["bodies"] + top["scenery"] + top["markers"]:
        follow([entry], "visual", top["meshes"])
        follow([entry], "clip", top["clips"])
        entry["properties"] = plain({"type": "group", "value": entry["properties"]})
    return top


def numbers(stored, code, arrays):
    if arrays is None:
        return list(
            struct.unpack(f"{len(stored)}{code}", struct.pack(f"{len(stored)}{code}", *stored))
        )
    assert stored["offset"] % 16 == 0
    return list(struct.unpack_from(f"<{stored['count']}{code}", arrays, stored["offset"]))


def follow(entries, key, table):
    for entry in entries:
        if isinstance(entry.get(key), int):
            entry[key] = table[entry[key]]


def plain(typed):
    if typed["type"] == "group":
        return {name: plain(item) for name, item in typed["value"].items()}
    if typed["type"] == "array" and "of" not in typed:
        return [plain(item) for item in typed["value"]]
    return typed["value"]
