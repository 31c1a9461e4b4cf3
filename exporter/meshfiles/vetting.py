"""Checking a mesh file before Blender sees it.

Blender's importers take half a file for a whole one, read "1,5" as 1, and tell only the console.
"""

from __future__ import annotations

import re
import struct
from pathlib import Path

from ..findings import RigidKitError
from . import gltf, obj, ply
from .vetted import (
    AGAIN,
    NUMBER,
    Vetted,
    animation_left_out,
    bad_line,
    plain_text,
    truncated,
    wrong_kind,
)

BINARY_FBX = b"Kaydara FBX Binary"
_FBX_HEADER = 27  # bytes: the magic, then the version
_FBX_WIDE = 7500  # from this version on, offsets take 8 bytes
_FBX_KEYS = b"KeyValueFloat"  # a record of every animation curve, in either form
_STL_HEADER, _STL_FACET = 84, 50  # bytes
_STL_BAD_VERTEX = re.compile(rb"\bvertex\b(?!(?:\s+%s){3}\s)" % NUMBER)


def vet(path: Path, data: bytes) -> Vetted:
    """`data` is the content of `path`. Raises RigidKitError if it cannot be imported whole."""
    if not data.strip():
        raise RigidKitError("file-truncated", "The file is empty.", AGAIN)
    if data.startswith(b"version https://git-lfs"):
        message = "The file is a Git LFS pointer, not a mesh."
        raise RigidKitError("file-wrong-kind", message, "Run `git lfs pull`.")
    match path.suffix.lower():
        case ".obj":
            return obj.vet(path, data)
        case ".ply":
            return ply.vet(data)
        case ".stl":
            return _stl(data)
        case ".fbx":
            return _fbx(data)
    return gltf.vet(path, data)


def _stl(data: bytes) -> Vetted:
    """Binary files may start with "solid" too, so the length decides first."""
    count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    length = _STL_HEADER + _STL_FACET * count
    if len(data) == length:
        return Vetted(data)
    text = plain_text(data).lower().lstrip()
    if b"\0" in text:
        if count and len(data) > length:  # padded, which Blender would take for text
            return Vetted(data[:length])
        # No mesh has 2**24 facets, and in other content the count's last byte is rarely zero.
        raise truncated() if count < 1 << 24 else wrong_kind("STL")
    if not text.startswith(b"solid"):
        raise wrong_kind("STL")
    if text.rfind(b"endsolid") < text.rfind(b"endfacet") or b"endsolid" not in text:
        raise truncated()
    if bad := _STL_BAD_VERTEX.search(text, text.find(b"\n") + 1, text.rfind(b"endsolid")):
        raise bad_line(text, bad.start(), "three numbers")
    return Vetted(text)


def _fbx(data: bytes) -> Vetted:
    findings = (animation_left_out(),) if _FBX_KEYS in data else ()
    if not data.startswith(BINARY_FBX[: len(data)]):
        text = plain_text(data)
        if b"FBXHeaderExtension" not in text:
            raise wrong_kind("FBX")
        if not re.search(rb"^Connections:.*^}", text, re.MULTILINE | re.DOTALL):
            raise truncated()
        return Vetted(text, findings=findings)
    # Each record starts with the offset of the next, and an offset of zero ends them.
    try:
        wide = struct.unpack_from("<I", data, _FBX_HEADER - 4)[0] >= _FBX_WIDE
        at = _FBX_HEADER
        while (following := struct.unpack_from("<Q" if wide else "<I", data, at)[0]) > at:
            at = following
    except (struct.error, OverflowError):
        raise truncated() from None
    return Vetted(data, findings=findings)
