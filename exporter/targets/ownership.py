"""Telling the files that a target wrote from the artist's own, which have the same suffixes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ..findings import RigidKitError

# Stands in the header of every file that a target writes, so that a batch knows it for an output.
MAKER = "RigidKit"
_HEADER_BYTES = 4096
_NAME = re.escape(MAKER.encode())
# The name alone would not do: a path or an object in another program's file may hold it.
_SIGNATURES = {
    ".glb": re.compile(rb'"generator": ?"' + _NAME),
    ".fbx": re.compile(rb"CreatorS...." + _NAME, re.DOTALL),
    ".tscn": re.compile(rb"^;.*" + _NAME, re.MULTILINE),
}


def is_output(path: Path) -> bool:
    signature = _SIGNATURES.get(path.suffix.lower())
    try:
        if signature is None or not path.is_file():
            return False
        with path.open("rb") as file:
            return signature.search(file.read(_HEADER_BYTES)) is not None
    except OSError:
        return False


def check_not_authored(outputs: Iterable[Path]) -> None:
    """For outputs that land among the artist's files: raises if one would replace such a file."""
    for path in outputs:
        if path.suffix.lower() in _SIGNATURES and path.is_file() and not is_output(path):
            raise RigidKitError(
                "output-clash",
                f"Its output would take the place of {path}, which RigidKit did not write.",
                "Export to another folder, or move that file away.",
            )
