"""The bytes of a .blend, whether it is plain or packed with gzip or Zstandard."""

from __future__ import annotations

import gzip
import importlib
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ..findings import RigidKitError, unreadable
from . import faults

GZIP = b"\x1f\x8b"
ZSTANDARD = b"\x28\xb5\x2f\xfd"
_PIECE = 1 << 16  # bytes unpacked at a time, so that no length is believed before its data comes
# Real files unpack to some tens of times their size. A few crafted bytes unpack to gigabytes.
_GREATEST_RATIO = 200
_ALLOWANCE = 64 << 20  # bytes, for a small file of very regular data


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """The file, for reading. Whatever goes wrong inside is a RigidKitError that names it."""
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise unreadable(path, error) from None
    except RigidKitError as error:
        error.path = str(path)
        raise


class Content:
    """Read once, from start to end. Only as much is unpacked as is asked for."""

    def __init__(self, file: BinaryIO) -> None:
        self.packed_size = file.seek(0, io.SEEK_END)
        self._allowed = _ALLOWANCE + _GREATEST_RATIO * self.packed_size
        self._stream, self._errors = _unpacker(file)
        self._piece = b""
        self._at = 0

    def take(self, count: int) -> bytes:
        """The next `count` bytes, or as many as are left."""
        parts = []
        while count > 0 and (part := self._next(count)):
            parts.append(part)
            count -= len(part)
        return b"".join(parts)

    def read(self, count: int) -> bytes:
        end = self._at + count
        if end <= len(self._piece):  # as for nearly all of a file's million blocks
            self._at = end
            return self._piece[end - count : end]
        data = self.take(count)
        if len(data) < count:
            raise faults.truncated()
        return data

    def skip(self, count: int) -> None:
        while count > 0:
            count -= len(self.read(min(count, _PIECE)))

    def _next(self, most: int) -> bytes:
        if self._at == len(self._piece):
            self._piece, self._at = self._unpack(), 0
        part = self._piece[self._at : self._at + most]
        self._at += len(part)
        return part

    def _unpack(self) -> bytes:
        try:
            piece: bytes = self._stream.read1(_PIECE)
        except EOFError:
            return b""
        except self._errors:
            raise faults.damaged("Its compressed data cannot be unpacked") from None
        self._allowed -= len(piece)
        if self._allowed < 0:
            raise faults.swollen()
        return piece


def _unpacker(file: BinaryIO) -> tuple[Any, tuple[type[Exception], ...]]:
    """A stream of the content, and what it raises on bad data."""
    file.seek(0)
    magic = file.read(len(ZSTANDARD))
    file.seek(0)
    if magic.startswith(GZIP):
        return gzip.GzipFile(fileobj=file, mode="rb"), (gzip.BadGzipFile, zlib.error)
    if magic != ZSTANDARD:
        return file, ()
    try:
        zstandard = importlib.import_module("zstandard")  # Blender ships it
    except ImportError:
        message = "The file is compressed with Zstandard, which this Python cannot unpack."
        remedy = (
            "Install the package `zstandard` (for Debian's own Blender, python3-zstandard), or "
            "save the file without compression."
        )
        raise RigidKitError("zstandard-missing", message, remedy) from None
    # Blender writes many frames, so that it can seek.
    stream = zstandard.ZstdDecompressor().stream_reader(
        file, read_across_frames=True, closefd=False
    )
    return stream, (zstandard.ZstdError,)
