"""The binary form, `.rkb`: a header, the JSON without its arrays, then the arrays."""

from __future__ import annotations

import json
import math
import struct
import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from ...engine.values import Array
from ..scene import Scene
from . import text
from .document import VERSION, Document, check_version, damaged, from_document, truncated
from .faults import Fault, check_keys
from .kinds import Arrays, all_are
from .layout import to_utf8
from .scalars import COUNT, all_within

# As in PNG's signature, the bytes around the name show up a transfer that took the file for text.
MAGIC = b"\x89RKB\r\n\x1a\n"
ALIGNMENT = 16  # bytes: what SIMD loads and GPU buffers ask for
_FRONT = struct.Struct("<8sII")  # magic, version, CRC-32 of all that follows
_LENGTHS = struct.Struct("<QQ")  # of the JSON and of the arrays, each with its padding
_HEADER_SIZE = _FRONT.size + _LENGTHS.size


def encode(document: Document) -> bytes:
    arrays: list[Any] = []  # and their padding
    size = 0

    def store(array: Array) -> dict[str, int]:
        nonlocal size
        place, padding = {"offset": size, "count": len(array)}, -array.nbytes % ALIGNMENT
        arrays.extend((array, bytes(padding)))
        size += array.nbytes + padding
        return place

    records = to_utf8(
        json.dumps(
            document, ensure_ascii=False, check_circular=False, separators=(",", ":"), default=store
        )
    )
    records += b" " * (-len(records) % ALIGNMENT)
    rest = [_LENGTHS.pack(len(records), size), records, *arrays]
    checksum = 0
    for part in rest:
        checksum = zlib.crc32(part, checksum)
    return b"".join([_FRONT.pack(MAGIC, VERSION, checksum), *rest])


def recognises(data: bytes) -> bool:
    """Whether `data` is meant as the binary form, even if its start is harmed or cut."""
    return b"RKB" in data[:6] or (bool(data) and MAGIC.startswith(data))


def decode(data: bytes) -> Scene:
    start = _check_header(data)
    try:
        records = data[_HEADER_SIZE:start].decode("utf-8")
    except UnicodeDecodeError:
        raise damaged("its JSON is not UTF-8 text") from None
    document = _parse(records, _most_keys(np.frombuffer(data, np.uint8)[_HEADER_SIZE:start]))
    return from_document(document, _Arrays(memoryview(data)[start:]))


def _parse(records: str, most_keys: int) -> Any:
    """As `text.parse`, which is slowed by its search for keys that stand twice in a group.

    If the groups hold as many keys as the text can have at most, none was lost to a repeat.
    """
    sizes: list[int] = []

    def counted(group: dict[str, Any]) -> dict[str, Any]:
        sizes.append(len(group))
        return group

    with suppress(ValueError, RecursionError):
        document = json.loads(records, object_hook=counted)
        if sum(sizes) == most_keys:
            return document
    return text.parse(records)


def _most_keys(letters: Array) -> int:
    """Each key ends in a colon that follows its closing quote, or white space."""
    before = letters[:-1]
    may_end_key = (before == ord('"')) | (before <= ord(" "))
    return int(np.count_nonzero(may_end_key & (letters[1:] == ord(":"))))


def _check_header(data: bytes) -> int:
    """Where the arrays start, once the file is known to be whole."""
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise damaged(
            "its first bytes were changed, as when a file is copied as text",
            "Export it again, and mark *.rkb as binary in version control.",
        )
    if len(data) < _HEADER_SIZE:
        raise truncated(f"it has {len(data)} bytes, and its header alone takes {_HEADER_SIZE}")
    _, version, checksum = _FRONT.unpack_from(data)
    check_version(version)
    records, arrays = _LENGTHS.unpack_from(data, _FRONT.size)
    size = _HEADER_SIZE + records + arrays
    if version == 0 or records % ALIGNMENT or arrays % ALIGNMENT:
        raise damaged("its header is not valid")
    if len(data) < size:
        raise truncated(f"it has {len(data):,} of its {size:,} bytes")
    if len(data) > size:
        raise damaged(f"it has {len(data):,} bytes, and its header says {size:,}")
    if zlib.crc32(memoryview(data)[_FRONT.size :]) != checksum:
        raise damaged("its content does not match its checksum")
    return int(_HEADER_SIZE + records)


class _Arrays(Arrays):
    def __init__(self, data: memoryview) -> None:
        self._data = data
        self._unread = len(data)  # bytes: with overlaps, a small file could ask for endless work

    def read(self, place: Any, dtype: str) -> Array:
        check_keys(place, ("offset", "count"), ("offset", "count"))
        offset, count = COUNT.checked(place["offset"]), COUNT.checked(place["count"])
        end, size = offset + count * np.dtype(dtype).itemsize, len(self._data)
        if offset % ALIGNMENT:
            raise Fault(f"the offset {offset} is not a multiple of {ALIGNMENT}")
        if end > size:
            raise Fault(f"the array ends at byte {end:,}, past the {size:,} that there are")
        self._unread -= end - offset
        if self._unread < 0:
            raise Fault(f"the arrays overlap: together they take more than their {size:,} bytes")
        return np.frombuffer(self._data[offset:end], dtype)

    def read_joined(self, column: list[Any], dtype: str) -> tuple[Array, list[int]]:
        offsets, counts = _plain_places(column)
        data, size = self._data, np.dtype(dtype).itemsize
        length = sum(counts) * size
        if offsets and max(offsets) <= len(data) and length <= self._unread:
            spans = zip(offsets, counts, strict=True)
            joined = b"".join([data[start : start + count * size] for start, count in spans])
            if len(joined) == length:  # or else an array ends past the file
                self._unread -= length
                return np.frombuffer(joined, dtype), counts
        return super().read_joined(column, dtype)


def _plain_places(column: list[Any]) -> tuple[list[int], list[int]]:
    """All offsets and counts, if each place has just those and is aligned; or else none."""
    if all_are(column, dict) and set(map(len, column)) == {2}:
        offsets = [place.get("offset") for place in column]
        counts = [place.get("count") for place in column]
        if all_within(offsets + counts, 0, COUNT.most) and math.gcd(*offsets) % ALIGNMENT == 0:
            return offsets, counts
    return [], []
