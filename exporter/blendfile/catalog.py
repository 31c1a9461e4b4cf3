"""A file's own description of its structures, which Blender calls SDNA."""

from __future__ import annotations

import math
import re
import struct
from dataclasses import dataclass
from typing import NamedTuple

from . import faults
from .blocks import Header

_IDENTIFIER = re.compile(r"\w+")
_DIMENSION = re.compile(r"\[(\d{1,9})\]", re.ASCII)
_LONGEST_NAME = 256  # characters; Blender's own have under 64
_LARGEST = 1 << 20  # bytes; Blender 5 needs a seventh of it


class Field(NamedTuple):
    type: str
    offset: int
    size: int  # of one item
    items: int  # 1, unless it is an array
    is_pointer: bool


@dataclass(frozen=True)
class Structure:
    name: str
    size: int
    fields: dict[str, Field]


class Catalog:
    """A file describes a thousand structures, so each is laid out when it is first asked for."""

    def __init__(self, data: bytes, header: Header) -> None:
        if len(data) > _LARGEST:
            raise _bad_catalog()
        self._pointer_size = header.pointer_size
        cursor = _Cursor(data, header.order)
        cursor.expect(b"SDNA")
        self._names = cursor.words(b"NAME")
        self._types = cursor.words(b"TYPE")
        cursor.expect(b"TLEN")
        self._sizes = cursor.numbers("H", len(self._types))
        cursor.expect(b"STRC")
        self._members: list[tuple[int, tuple[int, ...]]] = []
        for _ in range(cursor.numbers("I", 1)[0]):
            kind, count = cursor.numbers("H", 2)
            if kind >= len(self._types):
                raise _bad_catalog()
            self._members.append((kind, cursor.numbers("H", 2 * count)))
        self._places = {self._types[kind]: i for i, (kind, _) in enumerate(self._members)}
        self._laid_out: dict[int, Structure] = {}

    def named(self, name: str) -> Structure | None:
        return self.at(self._places[name]) if name in self._places else None

    def at(self, place: int) -> Structure:
        if not 0 <= place < len(self._members):
            raise faults.damaged("A block holds a structure that the file does not describe")
        if place not in self._laid_out:
            self._laid_out[place] = self._lay_out(*self._members[place])
        return self._laid_out[place]

    def _lay_out(self, kind: int, members: tuple[int, ...]) -> Structure:
        """Blender pads its structures by hand, so each field starts where the last one ends."""
        fields = {}
        offset = 0
        for member_type, member_name in zip(members[::2], members[1::2], strict=True):
            if member_type >= len(self._types) or member_name >= len(self._names):
                raise _bad_catalog()
            declaration = self._names[member_name]  # such as mass, *next, obmat[4][4] or (*draw)()
            is_pointer = declaration.startswith(("*", "("))
            size = self._pointer_size if is_pointer else self._sizes[member_type]
            items = math.prod(map(int, _DIMENSION.findall(declaration)))
            if (name := _IDENTIFIER.search(declaration)) and size and items:
                fields[name[0]] = Field(self._types[member_type], offset, size, items, is_pointer)
            offset += size * items
        if offset != self._sizes[kind]:
            raise _bad_catalog()
        return Structure(self._types[kind], offset, fields)


class _Cursor:
    def __init__(self, data: bytes, order: str) -> None:
        self._data = data
        self._order = order
        self._at = 0

    def expect(self, tag: bytes) -> None:
        self._at += -self._at % 4
        if not self._data.startswith(tag, self._at):
            raise _bad_catalog()
        self._at += len(tag)

    def numbers(self, letter: str, count: int) -> tuple[int, ...]:
        start = self._at
        self._at += count * struct.calcsize(self._order + letter)
        if self._at > len(self._data):
            raise _bad_catalog()
        return struct.unpack_from(f"{self._order}{count}{letter}", self._data, start)

    def words(self, tag: bytes) -> list[str]:
        self.expect(tag)
        words = []
        for _ in range(self.numbers("I", 1)[0]):
            end = self._data.find(b"\0", self._at, self._at + _LONGEST_NAME)
            if end < 0:
                raise _bad_catalog()
            words.append(self._data[self._at : end].decode("latin-1"))
            self._at = end + 1
        return words


def _bad_catalog() -> Exception:
    return faults.damaged("Its description of its own structures does not add up")
