"""Checking a glTF file and the files that it names, and giving Blender only what a prop needs."""

from __future__ import annotations

import json
import struct
from collections.abc import Container
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..dependencies import is_there
from ..findings import Finding, RigidKitError
from .vetted import (
    AGAIN,
    Vetted,
    animation_left_out,
    damaged,
    plain_text,
    texture_missing,
    truncated,
    wrong_kind,
)

FACTORS = "factors"  # a material's custom property: red, green, blue, alpha, metallic, roughness

_MAGIC = b"glTF"
_HEADER = struct.Struct("<4sIII4s")  # magic, version, length; the first chunk's length and type
_READABLE = ("KHR_texture_transform", "EXT_texture_webp")  # of the extensions for textures


def vet(path: Path, data: bytes) -> Vetted:
    text, chunks = _split(data)
    document = _parse(text)
    try:
        if not str(document["asset"]["version"]).startswith("2"):
            raise _too_old()
        buffers = _gather(path, document.get("buffers", []))
        images, lost = _gather_images(path, document.get("images", []))
        missing = [texture_missing(list(dict.fromkeys(lost.values())))] if lost else []
        findings = (*missing, *_drop_other_scenes(document), *_drop_textures(document, lost))
        _note_factors(document.get("materials", []))
    except (TypeError, ValueError, LookupError, AttributeError):
        raise damaged("it does not follow the glTF specification") from None
    # Blender would pose the nodes by the first animation, which may start anywhere.
    if document.pop("animations", None):
        findings += (animation_left_out(),)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = _HEADER.pack(_MAGIC, 2, _HEADER.size + len(text) + len(chunks), len(text), b"JSON")
    return Vetted(header + text + chunks, buffers | images, findings=findings)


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
        if not is_there(file):
            message = f"Its geometry is in '{name}', which is missing."
            raise RigidKitError("buffer-missing", message, "Put that file beside this one.")
        if file.stat().st_size < buffer["byteLength"]:
            message = f"Its geometry is in '{name}', which is truncated."
            raise RigidKitError("file-truncated", message, AGAIN)
        buffer["uri"] = f"{index}.bin"
        files[buffer["uri"]] = file
    return files


def _gather_images(
    path: Path, images: list[dict[str, Any]]
) -> tuple[dict[str, Path], dict[int, str]]:
    """As `_gather`; and the names of the files that are missing, by their images' indices."""
    files, lost = {}, {}
    for index, image in enumerate(images):
        if (name := _file_name(image)) is None:
            continue
        if is_there(file := path.parent / name):
            image.setdefault("name", file.stem)
            image["uri"] = f"image{index}{file.suffix if file.suffix[1:].isalnum() else ''}"
            files[image["uri"]] = file
        else:
            lost[index] = name
    return files, lost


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


def _drop_textures(document: dict[str, Any], lost: Container[int]) -> list[Finding]:
    """Those with no image that Blender can read. Their materials then show their factors."""
    for key in {"extensionsUsed", "extensionsRequired"} & document.keys():
        document[key] = [n for n in document[key] if "_texture_" not in n or n in _READABLE]
    kept, is_foreign = set(), False
    for index, texture in enumerate(document.get("textures", [])):
        extensions = texture.pop("extensions", {})
        source = texture.get("source", extensions.get("EXT_texture_webp", {}).get("source"))
        is_foreign |= source is None and bool(extensions)
        if source in range(len(document.get("images", []))) and source not in lost:
            texture["source"] = source
            kept.add(index)
    _drop_uses(document.get("materials"), kept)
    message = "Textures in a format that Blender cannot read, such as KTX2, are left out."
    remedy = "Export it again with PNG, JPEG or WebP textures, if the game needs them."
    return [Finding("texture-missing", "note", None, message, remedy)] if is_foreign else []


def _note_factors(materials: list[dict[str, Any]]) -> None:
    """Blender buries those of a textured material in nodes, yet they are its plain values."""
    for material in materials:
        pbr = material.get("pbrMetallicRoughness", {})
        red, green, blue, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
        alpha = 1 if material.get("alphaMode", "OPAQUE") == "OPAQUE" else alpha
        rest = pbr.get("metallicFactor", 1), pbr.get("roughnessFactor", 1)
        material["extras"] = {FACTORS: [float(x) for x in (red, green, blue, alpha, *rest)]}


def _drop_uses(value: Any, kept: Container[int]) -> None:
    if isinstance(value, dict):
        for key in [key for key in value if key.endswith("Texture")]:
            if not isinstance(value[key], dict) or value[key].get("index") not in kept:
                del value[key]
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        _drop_uses(inner, kept)


def _too_old() -> RigidKitError:
    message = "The file is not glTF 2, the only version that Blender reads."
    return RigidKitError("file-unsupported", message, "Export it again as glTF 2.")
