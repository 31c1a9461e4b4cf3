"""Checking a glTF file and the files that it names, and giving Blender only what a prop needs."""

from __future__ import annotations

import json
import os
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..findings import Finding, RigidKitError
from .vetted import AGAIN, Vetted, damaged, plain_text, texture_missing, truncated, wrong_kind

_MAGIC = b"glTF"
_HEADER = struct.Struct("<4sIII4s")  # magic, version, length; the first chunk's length and type


def vet(path: Path, data: bytes) -> Vetted:
    text, chunks = _split(data)
    document = _parse(text)
    try:
        if not str(document["asset"]["version"]).startswith("2"):
            raise _too_old()
        buffers = _gather(path, document.get("buffers", []))
        lost = [name for name in _images(document) if not os.path.isfile(path.parent / name)]
        findings = (*([texture_missing(lost)] if lost else []), *_drop_other_scenes(document))
        _drop_textures(document.get("materials"))
        for key in {"extensionsUsed", "extensionsRequired"} & document.keys():
            document[key] = [name for name in document[key] if "_texture_" not in name]
    except (TypeError, LookupError, AttributeError):
        raise damaged("it does not follow the glTF specification") from None
    # Blender would pose the nodes by the first animation, which may start anywhere.
    for key in ("animations", "images", "textures"):
        document.pop(key, None)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = _HEADER.pack(_MAGIC, 2, _HEADER.size + len(text) + len(chunks), len(text), b"JSON")
    return Vetted(header + text + chunks, buffers, findings=findings)


def _split(data: bytes) -> tuple[bytes, bytes]:
    """The JSON, and a binary file's other chunks. The content tells the form, not the suffix."""
    if not data.startswith(_MAGIC[: len(data)]):
        return plain_text(data), b""
    if len(data) < _HEADER.size:
        raise truncated()
    _, version, length, text_length, _ = _HEADER.unpack_from(data)
    if version < 2:
        raise _too_old()
    if length > len(data):
        raise truncated()
    return data[_HEADER.size :][:text_length], data[_HEADER.size + text_length : length]


def _parse(text: bytes) -> dict[str, Any]:
    if not text.lstrip().startswith(b"{"):
        raise wrong_kind("glTF")
    try:
        document: dict[str, Any] = json.loads(text.decode("utf-8", "replace").rstrip("\0"))
    except json.JSONDecodeError as error:
        if text.count(b"{") > text.count(b"}"):
            raise truncated() from None
        raise damaged(f"its JSON is invalid at line {error.lineno} ({error.msg})") from None
    if "asset" not in document:
        raise wrong_kind("glTF")
    return document


def _gather(path: Path, buffers: list[dict[str, Any]]) -> dict[str, Path]:
    """The buffers' files, by the plain names that `buffers` are given here."""
    files = {}
    for index, buffer in enumerate(buffers):
        if (name := _file_name(buffer)) is None:
            continue
        file = path.parent / name
        if not os.path.isfile(file):
            message = f"Its geometry is in '{name}', which is missing."
            raise RigidKitError("buffer-missing", message, "Put that file beside this one.")
        if file.stat().st_size < buffer["byteLength"]:
            message = f"Its geometry is in '{name}', which is truncated."
            raise RigidKitError("file-truncated", message, AGAIN)
        buffer["uri"] = f"{index}.bin"
        files[buffer["uri"]] = file
    return files


def _images(document: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_file_name, document.get("images", [])))))


def _file_name(entry: dict[str, Any]) -> str | None:
    uri = entry.get("uri")
    return None if uri is None or uri.startswith("data:") else unquote(uri).replace("\\", "/")


def _drop_other_scenes(document: dict[str, Any]) -> list[Finding]:
    """Blender's versions differ in what they make of several scenes: 4.2 lays them together."""
    scenes, nodes = document.get("scenes", []), document.get("nodes", [])
    if len(scenes) < 2:
        return []
    scene = scenes[document.get("scene") or 0]
    document.update(scenes=[scene], scene=0)
    kept, waiting = set(), list(scene.get("nodes", []))
    while waiting:
        if (index := waiting.pop()) not in kept:
            kept.add(index)
            waiting += nodes[index].get("children", [])
    for node in (node for index, node in enumerate(nodes) if index not in kept):
        for key in ("mesh", "skin", "extras"):
            node.pop(key, None)
    message = f"Of its {len(scenes)} scenes, only the default one is read."
    remedy = "If the game needs the others, put them in files of their own."
    return [Finding("meshes-left-out", "note", None, message, remedy)]


def _drop_textures(value: Any) -> None:
    """An export holds no textures. Without them a material shows its factors, and loads fast."""
    if isinstance(value, dict):
        for key in [key for key in value if key.endswith("Texture")]:
            del value[key]
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        _drop_textures(inner)


def _too_old() -> RigidKitError:
    message = "The file is not glTF 2, the only version that Blender reads."
    return RigidKitError("file-unsupported", message, "Export it again as glTF 2.")
