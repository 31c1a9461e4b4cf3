"""Binary FBX as a tree of records, for changing a file that Blender wrote.

A record is: where it ends, the count and the size of its values, its name, the values, and then
any records inside it, which a blank one closes. Values stay packed, so arrays are never inflated.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

_HEADER = 27  # bytes: the magic, and then the version
_WIDE_FROM = 7500  # the version from which offsets have 64 bits
_SCALARS = {b"B": 1, b"C": 1, b"Z": 1, b"Y": 2, b"I": 4, b"F": 4, b"L": 8, b"D": 8}  # their sizes
_FOOTER_ID = 20  # bytes before the footer's padding
_FOOTER_END = 140  # and after it
_ALIGNMENT = 16


@dataclass
class Record:
    name: bytes
    values: list[bytes] = field(default_factory=list)  # each with its type's letter first
    children: list[Record] = field(default_factory=list)
    closed: bool = False  # by a blank record, which some have even with no children

    def __getitem__(self, name: bytes) -> Record:
        return next(self.all(name))

    def all(self, name: bytes) -> Iterator[Record]:
        return (child for child in self.children if child.name == name)


class Document:
    def __init__(self, data: bytes) -> None:
        self._header = data[:_HEADER]
        version = int.from_bytes(self._header[-4:], "little")
        self._head = struct.Struct("<QQQB" if version >= _WIDE_FROM else "<IIIB")
        children, end = self._read_list(data, _HEADER)
        self.root = Record(b"", [], children)
        self._footer = data[end : end + _FOOTER_ID], data[-_FOOTER_END:]

    def encode(self) -> bytes:
        out = bytearray(self._header)
        self._write_list(out, self.root.children)
        out += self._footer[0]
        out += bytes(_ALIGNMENT - len(out) % _ALIGNMENT)
        return bytes(out + self._footer[1])

    def _read_list(self, data: bytes, at: int) -> tuple[list[Record], int]:
        """The records up to a blank one, and where that ends."""
        records: list[Record] = []
        while True:
            end, count, _, name_size = self._head.unpack_from(data, at)
            at += self._head.size
            if not end:
                return records, at
            record = Record(data[at : at + name_size])
            at += name_size
            for _ in range(count):
                record.values.append(data[at : at + _value_size(data, at)])
                at += len(record.values[-1])
            if at < end:
                (record.children, at), record.closed = self._read_list(data, at), True
            records.append(record)

    def _write_list(self, out: bytearray, records: list[Record]) -> None:
        for record in records:
            start, values = len(out), b"".join(record.values)
            out += bytes(self._head.size) + record.name + values
            if record.closed:
                self._write_list(out, record.children)
            sizes = len(record.values), len(values), len(record.name)
            self._head.pack_into(out, start, len(out), *sizes)
        out += bytes(self._head.size)


def text(value: str) -> bytes:
    return blob(value.encode(), b"S")


def text_of(value: bytes) -> str:
    return value[5:].decode(errors="replace")


def blob(data: bytes, kind: bytes = b"R") -> bytes:
    return kind + struct.pack("<I", len(data)) + data


def int32(value: int) -> bytes:
    return b"I" + struct.pack("<i", value)


def int64(value: int) -> bytes:
    return b"L" + struct.pack("<q", value)


def _value_size(data: bytes, at: int) -> int:
    kind = data[at : at + 1]
    if kind in _SCALARS:
        return 1 + _SCALARS[kind]
    before = 5 if kind in b"SR" else 13  # an array gives its length and its packing first
    return before + int.from_bytes(data[at + before - 4 : at + before], "little")
