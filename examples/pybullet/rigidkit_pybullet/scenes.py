"""Reading a scene, as docs/format.md describes it."""

from __future__ import annotations

import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pybullet as bullet

Data = dict[str, Any]
Pose = tuple[Any, Any]  # a position, and a quaternion x, y, z, w

ORIGIN, UNTURNED = (0, 0, 0), (0, 0, 0, 1)
MAGIC, HEADER = b"\x89RKB\r\n\x1a\n", struct.Struct("<8sIIQQ")
FLAT_LISTS = dict.fromkeys(("positions", "normals", "uvs", "colors", "times", "rotations"), "<f4")
FLAT_LISTS |= dict.fromkeys(("indices", "regions"), "<u4")


def read(path: str | Path) -> Data:
    """An .rkb or an .rk.json, as the JSON with NumPy arrays. Raises ValueError for a bad one."""
    data = Path(path).read_bytes()
    try:
        text, arrays = _unpack(data) if data.startswith(MAGIC) else (data, b"")
        scene = json.loads(text)
    except (ValueError, struct.error) as error:
        raise ValueError(f"{path} is damaged, or is no RigidKit scene: export it again.") from error
    if not isinstance(scene, dict) or scene.get("format") != "rigidkit":
        raise ValueError(f"{path} is no RigidKit scene: choose an .rkb or an .rk.json.")
    if scene.get("version") != 1:
        raise ValueError(f"{path} is in another version of the format: take a newer loader.")
    for entry in (one for key in ("meshes", "shapes", "keyframes") for one in scene.get(key, ())):
        for key, kind in FLAT_LISTS.items():
            if isinstance(at := entry.get(key), dict):
                entry[key] = np.frombuffer(arrays, kind, at["count"], at["offset"])
            elif at is not None:
                entry[key] = np.array(at, kind)
    return scene


def _unpack(data: bytes) -> tuple[bytes, bytes]:
    _, _, checksum, length, _ = HEADER.unpack_from(data)
    if zlib.crc32(data[16:]) != checksum:
        raise ValueError("the checksum is wrong")
    return data[HEADER.size : HEADER.size + length], data[HEADER.size + length :]


def plain(item: Data) -> Any:
    """A property's value, without its type."""
    if item["type"] == "group":
        return {key: plain(inner) for key, inner in item["value"].items()}
    if item["type"] == "array" and "of" not in item:
        return [plain(inner) for inner in item["value"]]
    return item["value"]


def gravity_of(scene: Data) -> Any:
    return np.array(scene.get("world", {}).get("gravity", (0, 0, -9.81)), float)


def pose_of(entry: Data) -> Pose:
    rotation = np.array(entry.get("rotation", UNTURNED), float)
    return np.array(entry.get("position") or ORIGIN, float), rotation / np.linalg.norm(rotation)


def matrix_of(entry: Data) -> Any:
    return np.reshape(bullet.getMatrixFromQuaternion(pose_of(entry)[1]), (3, 3))


def within(frame: Pose, pose: Pose) -> Pose:
    return bullet.multiplyTransforms(*bullet.invertTransform(*frame), *pose)


def motion_of(body: Data) -> str:
    """Scenery is static, and so is the world, which is an empty dictionary."""
    return body.get("motion", "dynamic") if "colliders" in body else "static"


def surfaces_of(scene: Data, body: Data) -> list[Data]:
    used = (one.get("region_materials") or [one.get("material")] for one in body["colliders"])
    return [{} if at is None else scene["materials"][at] for each in used for at in each]


def keys_of(scene: Data, body: Data) -> Data:
    return {} if body.get("keyframes") is None else scene["keyframes"][body["keyframes"]]
