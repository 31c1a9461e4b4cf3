"""Checking that a PLY file holds all that its header promises."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass, field

from .vetted import Vetted, bad_line, damaged, plain_text, truncated, wrong_kind

_END = re.compile(rb"^end_header[ \t]*\r?\n", re.MULTILINE)
_NOT_NUMERIC = re.compile(rb"[^-+.\de\snaif]", re.IGNORECASE)  # scans have normals of "nan"
_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}
# The codes of `struct`, by both of each type's names.
_TYPES = {
    name: code
    for code, names in {
        "b": "char int8",
        "B": "uchar uint8",
        "h": "short int16",
        "H": "ushort uint16",
        "i": "int int32",
        "I": "uint uint32",
        "f": "float float32",
        "d": "double float64",
    }.items()
    for name in names.split()
}


@dataclass
class _Element:
    count: int
    properties: list[str] = field(default_factory=list)  # a code each; a list has two


def vet(data: bytes) -> Vetted:
    if b"format binary" not in data.partition(b"end_header")[0]:
        data = plain_text(data).lstrip()
    if not data.startswith(b"ply"):
        raise wrong_kind("PLY")
    end = _END.search(data)
    if end is None:
        raise truncated()
    try:
        order, elements = _header(data[: end.start()].decode("latin-1"))
    except (ValueError, LookupError):
        raise damaged("its header cannot be read") from None
    if order:
        _check_binary(data, end.end(), order, list(elements.values()))
    else:
        data = _checked_text(data, end.end(), list(elements.values()))
    return Vetted(data, faces=elements["face"].count if "face" in elements else None)


def _header(text: str) -> tuple[str, dict[str, _Element]]:
    """The byte order, which is empty for text, and the elements by name."""
    order, elements = "", dict[str, _Element]()
    for line in text.split("\n"):
        match line.split():
            case ["format", name, _] if name != "ascii":
                order = _ORDERS[name]
            case ["element", name, count]:
                elements[name] = _Element(max(int(count), 0))
            case ["property", "list", *types, _] | ["property", *types, _]:
                codes = "".join(_TYPES[name] for name in types)
                list(elements.values())[-1].properties.append(codes)
    return order, elements


def _check_binary(data: bytes, at: int, order: str, elements: list[_Element]) -> None:
    try:
        for element in elements:
            if all(len(codes) == 1 for codes in element.properties):
                at += element.count * struct.calcsize(order + "".join(element.properties))
                continue
            for _ in range(element.count):
                for codes in element.properties:
                    if items := codes[1:]:
                        length = int(struct.unpack_from(order + codes[0], data, at)[0])
                        at += max(length, 0) * struct.calcsize(order + items)
                    at += struct.calcsize(order + codes[0])
    except (struct.error, OverflowError):
        raise truncated() from None
    if at > len(data):
        raise truncated()


def _checked_text(data: bytes, at: int, elements: list[_Element]) -> bytes:
    """The file with one space between values and no empty line, as Blender needs it."""
    if bad := _NOT_NUMERIC.search(data, at):
        raise bad_line(data, bad.start(), "only numbers")
    rows = [values for line in data[at:].split(b"\n") if (values := line.split())]
    if len(rows) < sum(element.count for element in elements):
        raise truncated()
    first = 0
    for element in elements:
        for index in range(first, first + element.count):
            if not _is_whole(rows[index], element.properties):
                last = index == len(rows) - 1
                raise truncated() if last else damaged(f"row {index + 1} lacks values")
        first += element.count
    header = [b" ".join(values) for line in data[:at].split(b"\n") if (values := line.split())]
    return b"\n".join([*header, *map(b" ".join, rows), b""])


def _is_whole(row: list[bytes], properties: list[str]) -> bool:
    at = 0
    for codes in properties:
        if len(codes) > 1 and not (at < len(row) and row[at].isdigit()):
            return False
        at += 1 + (int(row[at]) if len(codes) > 1 else 0)
    return at <= len(row)
