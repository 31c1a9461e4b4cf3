"""The container: a header, then blocks of bytes, each with the address that it had in memory."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..findings import RigidKitError
from . import faults
from .unpacking import Content

MAGIC = b"BLENDER"
_CLASSIC = re.compile(rb"BLENDER([-_])([vV])(\d{3})")  # BLENDER-v405, up to Blender 4.5
_CLASSIC_SIZE = 12
_WIDE = re.compile(rb"BLENDER(\d\d)-(\d\d)([vV])(\d{4})")  # BLENDER17-01v0502, from 5.0
_WIDE_SIZE = 17
_WIDE_FORMAT = 1
_CODE_SIZE = 4
_LAST = b"ENDB"
# Each block has an address of its own, which no compression brings under a byte.
_SPARE_BLOCKS = 1000


@dataclass(frozen=True)
class Header:
    version: int  # 279 for Blender 2.79, and 502 for 5.2
    pointer_size: int
    order: Literal["<", ">"]  # of bytes, as `struct` spells it
    wide: bool = False  # blocks have 64-bit lengths


class Block(NamedTuple):
    code: bytes  # b"OB" for an object and so on; b"DATA" belongs to the last block that is not
    address: int
    structure: int  # its place in the file's catalog
    data: bytes


def read_header(content: Content) -> Header:
    start = content.take(_CLASSIC_SIZE)
    if classic := _CLASSIC.fullmatch(start):
        pointer, order, version = classic.groups()
        return Header(int(version), 4 if pointer == b"_" else 8, "<" if order == b"v" else ">")
    start += content.take(_WIDE_SIZE - _CLASSIC_SIZE)
    if wide := _WIDE.fullmatch(start):
        size, layout, order, version = wide.groups()
        if (int(size), int(layout)) != (_WIDE_SIZE, _WIDE_FORMAT):
            saver = "Blender {}.{}".format(*divmod(int(version), 100))
            message = f"{saver} saved the file, in a form that this RigidKit cannot read."
            remedy = f"Use the newest RigidKit, with {saver} or later."
            raise RigidKitError("file-too-new", message, remedy)
        return Header(int(version), 8, "<" if order == b"v" else ">", wide=True)
    if not MAGIC.startswith(start[: len(MAGIC)]):
        raise faults.wrong_kind(start + content.take(_WIDE_SIZE))
    if len(start) < _WIDE_SIZE:
        raise faults.truncated()
    raise faults.damaged("Its header is not one that Blender writes")


def read_blocks(
    content: Content, header: Header, wanted: Callable[[bytes], bool]
) -> Iterator[Block]:
    """The blocks whose code is `wanted`, each followed by its data blocks."""
    fields = "iQqq" if header.wide else "iIii" if header.pointer_size == 4 else "iQii"
    head = struct.Struct(header.order + fields)
    keep = False
    for _ in range(_SPARE_BLOCKS + content.packed_size):
        # Big-endian files put a code of two letters last.
        code = content.read(_CODE_SIZE).strip(b"\0")
        if code == _LAST:  # early versions wrote only a part of its head
            return
        size, address, structure, _count = head.unpack(content.read(head.size))
        if header.wide:
            size, structure = structure, size
        if size < 0:
            raise faults.damaged("A block has a negative length")
        if code != b"DATA":
            keep = wanted(code)
        if keep:
            yield Block(code, address, structure, content.read(size))
        else:
            content.skip(size)
    raise faults.swollen()
