"""What is wrong with a file that is meant to be a .blend, judged from its bytes."""

from __future__ import annotations

from pathlib import Path

import bpy

from ..exporter.blendfile import faults
from ..exporter.blendfile.blocks import MAGIC, read_blocks, read_header
from ..exporter.blendfile.unpacking import GZIP, ZSTANDARD, Content, opened
from ..exporter.findings import RigidKitError, unreadable

_START = 32  # bytes: enough to tell what kind of file it is


def check_header(path: Path) -> None:
    """Raises RigidKitError unless `path` is a readable file that starts as a .blend does."""
    try:
        with path.open("rb") as file:
            start = file.read(_START)
    except OSError as error:
        raise unreadable(path, error) from None
    if MAGIC.startswith(start):
        raise faults.truncated(str(path))
    if not start.startswith((MAGIC, GZIP, ZSTANDARD)):
        raise faults.wrong_kind(start, str(path))


def why_unreadable(path: Path, complaint: str) -> RigidKitError:
    """The error for a file that passed `check_header`, but that Blender refused."""
    try:
        with opened(path) as file:
            content = Content(file)
            header = read_header(content)
            list(read_blocks(content, header, lambda code: False))  # to its end, keeping nothing
    except RigidKitError as error:
        return error
    version = divmod(header.version, 100)
    if version > tuple(bpy.app.version)[:2]:
        newer = "{}.{}".format(*version)
        message = f"Blender {newer} saved the file, and {bpy.app.version_string} cannot open it."
        remedy = f"Export it with Blender {newer} or later."
        return RigidKitError("file-too-new", message, remedy, path=str(path))
    return faults.damaged(f"Blender reported: {complaint}", str(path))
