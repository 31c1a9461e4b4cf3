"""Checking a Wavefront OBJ file, and finding its material libraries."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..dependencies import is_there
from ..findings import Finding
from .vetted import NUMBER, Vetted, bad_line, plain_text, wrong_kind

_STATEMENT = re.compile(rb"^(?:#|(?:v|o|g|mtllib) )", re.MULTILINE)
_FACE = re.compile(rb"^f ", re.MULTILINE)
_LIBRARY = re.compile(rb"^mtllib +(.*\S)", re.MULTILINE)
_BAD_VERTEX = re.compile(rb"^v(?= |$)(?!(?: +%s){3}(?:[\s#]|\Z))" % NUMBER, re.MULTILINE)
_BAD_FACE = re.compile(rb"^f(?= |$)(?!(?: +-?\d[-\d/]*){3,} *(?:#.*)?$)", re.MULTILINE)


def vet(path: Path, data: bytes) -> Vetted:
    text = plain_text(data).replace(b"\t", b" ").replace(b"\\\n", b" ")
    text = re.sub(rb"(?m)^ +", b"", text)
    if b"\0" in text.rstrip(b"\0") or not _STATEMENT.search(text):
        raise wrong_kind("OBJ")
    if bad := _BAD_VERTEX.search(text):
        raise bad_line(text, bad.start(), "three numbers")
    if bad := _BAD_FACE.search(text):
        raise bad_line(text, bad.start(), "three corners or more")

    stated = dict.fromkeys(os.fsdecode(name) for name in _LIBRARY.findall(text))
    found = {name: _find(path, name) for name in stated}
    libraries = dict.fromkeys(file for files in found.values() for file in files)
    companions = {f"{index}.mtl": file for index, file in enumerate(libraries)}
    # Blender reads the libraries wherever they are named; at the end, no line's number changes.
    text = _LIBRARY.sub(b"", text) + "".join(f"\nmtllib {name}" for name in companions).encode()
    findings = tuple(_missing(name) for name, files in found.items() if not files)
    return Vetted(text + b"\n", companions, len(_FACE.findall(text)), findings)


def _find(path: Path, stated: str) -> list[Path]:
    """One name with spaces, or several names; else, as in Blender, the file's own name."""
    stated = stated.strip('"').replace("\\", "/")
    for names in ([stated], stated.split(), [stated.rpartition("/")[2]], [f"{path.stem}.mtl"]):
        files = [path.parent / name for name in names]
        if all(map(is_there, files)):
            return files
    return []


def _missing(name: str) -> Finding:
    message = f"The material library '{name}' is missing, so its materials are plain grey."
    remedy = "Put it beside the file. Colliders do not need it."
    return Finding("materials-missing", "warning", None, message, remedy)
