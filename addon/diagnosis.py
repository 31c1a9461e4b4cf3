"""What is wrong with a file that is meant to be a .blend, judged from its bytes."""

from __future__ import annotations

import gzip
import importlib
import re
from pathlib import Path
from typing import Any, BinaryIO

import bpy

from ..exporter.findings import RigidKitError

_GZIP = b"\x1f\x8b"
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_MAGIC = b"BLENDER"
# BLENDER-v405 up to Blender 4.5, and BLENDER17-01v0502 from 5.0 on.
_HEADER = re.compile(rb"BLENDER(?:[-_][vV](\d)(\d\d)|\d\d-\d\d[vV](\d\d)(\d\d))")
_LAST_BLOCK = b"ENDB"
_BLOCK_HEADER = 32  # bytes, at most
_LFS_POINTER = b"version https://git-lfs"
_RESTORE = "Restore it from version control, or from the .blend1 backup beside it."


def check_header(path: Path) -> None:
    """Raises RigidKitError unless `path` is a readable file that starts as a .blend does."""
    try:
        with path.open("rb") as file:
            start = file.read(_BLOCK_HEADER)
    except FileNotFoundError:
        message, remedy = "The file does not exist.", "Check the path."
        raise RigidKitError("file-unreadable", message, remedy, path=str(path)) from None
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        remedy = "Check that it is a file, and that you may read it."
        raise RigidKitError("file-unreadable", message, remedy, path=str(path)) from None
    if _MAGIC.startswith(start):
        raise _truncated(path)
    if not start.startswith((_MAGIC, _GZIP, _ZSTANDARD)):
        raise _wrong_kind(path, start)


def why_unreadable(path: Path, complaint: str) -> RigidKitError:
    """The error for a file that passed `check_header`, but that Blender refused."""
    start, end = _ends(path)
    if start and not _MAGIC.startswith(start[: len(_MAGIC)]):
        return _wrong_kind(path, start)
    if end is not None and _LAST_BLOCK not in end:
        return _truncated(path)
    header = _HEADER.match(start)
    version = tuple(int(part) for part in header.groups() if part) if header else ()
    if version > tuple(bpy.app.version)[:2]:
        newer = "{}.{}".format(*version)
        message = f"Blender {newer} saved the file, and {bpy.app.version_string} cannot open it."
        remedy = f"Export it with Blender {newer} or later."
        return RigidKitError("file-too-new", message, remedy, path=str(path))
    message = f"The file is damaged. Blender reported: {complaint}."
    return RigidKitError("file-damaged", message, _RESTORE, path=str(path))


def _ends(path: Path) -> tuple[bytes, bytes | None]:
    """The first and the last bytes of the content; None for an end that cannot be unpacked."""
    start = end = b""
    try:
        with path.open("rb") as file, _unpacked(file) as content:
            start = end = content.read(_BLOCK_HEADER)
            while chunk := content.read(1 << 20):
                end = (end + chunk)[-_BLOCK_HEADER:]
    except EOFError:
        return start, b""
    except Exception:  # each decompressor has errors of its own, and one may not be installed
        return start, None
    return start, end


def _unpacked(file: BinaryIO) -> Any:
    magic = file.read(len(_ZSTANDARD))
    file.seek(0)
    if magic == _ZSTANDARD:
        zstandard = importlib.import_module("zstandard")  # Blender ships it
        return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    return gzip.open(file) if magic.startswith(_GZIP) else file


def _truncated(path: Path) -> RigidKitError:
    message = "The file is truncated: it ends before its data does."
    return RigidKitError("file-truncated", message, _RESTORE, path=str(path))


def _wrong_kind(path: Path, start: bytes) -> RigidKitError:
    message, remedy = "The file is not a .blend.", "Give a file that Blender saved."
    if start.startswith(_LFS_POINTER):
        message, remedy = "The file is a Git LFS pointer, not a .blend.", "Run `git lfs pull`."
    return RigidKitError("file-wrong-kind", message, remedy, path=str(path))
