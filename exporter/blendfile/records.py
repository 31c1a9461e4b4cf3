"""The structures in a file, read field by field at the offsets that the file itself gives.

A field that this version lacks gives a default. A pointer that leads nowhere is null, as it is
to Blender, which saves many such. One that leads to another kind of thing is damage.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import faults
from .blocks import Block, Header
from .catalog import Catalog, Field, Structure

CATALOG = b"DNA1"
_INTEGERS = {
    **{"char": "B", "uchar": "B", "int8_t": "b", "uint8_t": "B", "bool": "B"},
    **{"short": "h", "ushort": "H", "int16_t": "h", "uint16_t": "H"},
    **{"int": "i", "uint": "I", "long": "i", "ulong": "I", "int32_t": "i", "uint32_t": "I"},
    **{"int64_t": "q", "uint64_t": "Q"},
}
_NUMBERS = {**_INTEGERS, "float": "f", "double": "d"}
_LONGEST_TEXT = 1024  # bytes: that of a path, the longest that Blender keeps in a structure


class BlendFile:
    """Blocks, joined by their addresses. They must include the catalog."""

    def __init__(self, header: Header, blocks: Iterable[Block]) -> None:
        self.header = header
        # An address need only be unique among the data of one data-block.
        self._owners: list[tuple[Block, dict[int, Block]]] = []
        for block in blocks:
            if block.code == b"DATA":
                self._owners[-1][1][block.address] = block
            else:
                self._owners.append((block, {}))
        self._by_address = {owner[0].address: owner for owner in self._owners if _is_id(owner[0])}
        catalogs = [block for block, _ in self._owners if block.code == CATALOG]
        if not catalogs:
            raise faults.damaged("It does not describe its own structures")
        self.catalog = Catalog(catalogs[0].data, header)

    def records(self, code: bytes, structure: str) -> Iterator[Record]:
        """What the blocks with this code hold. Early versions do not always say, so callers do."""
        for block, owned in self._owners:
            if block.code == code:
                yield Record(self, self.structure(structure), block.data, owned)

    def data_block(self, address: int, code: bytes | None) -> Record | None:
        """Of one that is linked from a library, there is only its ID."""
        if not address or address not in self._by_address:
            return None
        block, owned = self._by_address[address]
        if code and block.code not in (code, b"ID"):
            raise faults.damaged("A pointer leads to the wrong kind of data-block")
        return Record(self, self.catalog.at(block.structure), block.data, owned)

    def structure(self, name: str) -> Structure:
        if (structure := self.catalog.named(name)) is None:
            raise faults.damaged(f"It holds a {name!r}, and does not describe one")
        return structure


@dataclass(frozen=True, eq=False)
class Record:
    """One structure."""

    file: BlendFile
    structure: Structure
    data: bytes
    owned: Mapping[int, Block]  # the data of the data-block that it is a part of
    start: int = 0

    def __post_init__(self) -> None:
        if self.start + self.structure.size > len(self.data):
            raise faults.damaged(f"A block is too short for its {self.structure.name!r}")

    def __contains__(self, name: str) -> bool:
        return name in self.structure.fields

    def integer(self, name: str, default: int = 0) -> int:
        return int(self._values(name, _INTEGERS, 1)[0]) if name in self else default

    def number(self, name: str, default: float = 0.0) -> float:
        return float(self._values(name, _NUMBERS, 1)[0]) if name in self else default

    def numbers(self, name: str, count: int, default: float = 0.0) -> tuple[float, ...]:
        return self._values(name, _NUMBERS, count) if name in self else (default,) * count

    def text(self, name: str) -> bytes:
        """Up to the first zero, whether the letters are in the field or where it points."""
        if (field := self.structure.fields.get(name)) is None:
            return b""
        if field.is_pointer:
            block = self.block(name)
            letters = block.data[:_LONGEST_TEXT] if block else b""
        else:
            start = self.start + field.offset
            letters = self.data[start : start + min(field.size * field.items, _LONGEST_TEXT)]
        return letters.partition(b"\0")[0]

    def part(self, name: str, kind: str | None = None) -> Record | None:
        """The structure that a field holds, or points at within this data-block."""
        if (field := self.structure.fields.get(name)) is None:
            return None
        if not field.is_pointer:
            structure = self.file.structure(field.type)
            return Record(self.file, structure, self.data, self.owned, self.start + field.offset)
        block = self.block(name)
        return self._record(block, kind) if block else None

    def chain(self, name: str, kind: str | None, broken: Callable[[], None]) -> Iterator[Record]:
        """The items of a linked list. `broken` is called if it leads nowhere before its end."""
        ends = self.part(name)
        address = ends.address("first") if ends else 0
        seen = set()
        while address:
            if address in seen:
                raise faults.damaged(f"The list {name!r} runs in a circle")
            if address not in self.owned:
                broken()
                return
            seen.add(address)
            item = self._record(self.owned[address], kind)
            yield item
            address = self._address_in(item.data[: self.file.header.pointer_size])  # of the next

    def target(self, name: str, code: bytes | None = None) -> Record | None:
        """The other data-block that a field points at."""
        return self.file.data_block(self.address(name), code)

    def address(self, name: str) -> int:
        if (field := self.structure.fields.get(name)) is None:
            return 0
        if not field.is_pointer:
            raise self._wrong_type(name)
        start = self.start + field.offset
        return self._address_in(self.data[start : start + field.size])

    def block(self, name: str) -> Block | None:
        address = self.address(name)
        return self.owned.get(address) if address else None

    def column(self, name: str, kind: str, count: int, member: str) -> NDArray[np.int64] | None:
        """One integer from each of the `count` structures that a field points at."""
        if (block := self.block(name)) is None or not count:
            return None
        first = Record(self.file, self.file.structure(kind), block.data, self.owned)
        if member not in first:
            return None
        field, letter = first._typed(member, _INTEGERS, 1)
        stride = first.structure.size
        if not 0 < count * stride <= len(block.data):
            raise faults.damaged(f"The array {name!r} is not as long as its count")
        number = np.dtype(self.file.header.order + letter)
        return np.ndarray(count, number, block.data, field.offset, (stride,)).astype(np.int64)

    def _record(self, block: Block, kind: str | None) -> Record:
        structure = self.file.catalog.at(block.structure)
        if kind not in (None, structure.name):
            raise faults.damaged(f"A {structure.name!r} stands in the place of a {kind!r}")
        return Record(self.file, structure, block.data, self.owned)

    def _address_in(self, data: bytes) -> int:
        return int.from_bytes(data, "little" if self.file.header.order == "<" else "big")

    def _values(self, name: str, letters: Mapping[str, str], count: int) -> tuple[float, ...]:
        field, letter = self._typed(name, letters, count)
        layout = f"{self.file.header.order}{count}{letter}"
        return struct.unpack_from(layout, self.data, self.start + field.offset)

    def _typed(self, name: str, letters: Mapping[str, str], count: int) -> tuple[Field, str]:
        field = self.structure.fields[name]
        letter = "" if field.is_pointer else letters.get(field.type, "")
        if struct.calcsize("<" + letter) != field.size or field.items < count:
            raise self._wrong_type(name)
        return field, letter

    def _wrong_type(self, name: str) -> Exception:
        return faults.damaged(f"The field {name!r} of {self.structure.name!r} has the wrong type")


def _is_id(block: Block) -> bool:
    return len(block.code) == 2
