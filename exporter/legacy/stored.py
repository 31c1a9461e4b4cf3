"""What every reader of an old file's structures needs: its version, names and sound numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..blendfile.records import BlendFile, Record
from ..findings import Finding
from .game import Link

LAYERS = (1 << 20) - 1  # the bits above these are local views
COLLECTIONS = 280  # the version in which they replaced layers


@dataclass
class Stored:
    """A file that is being read, and what had to be left out of it."""

    file: BlendFile
    version: tuple[int, int]  # and subversion
    findings: list[Finding] = field(default_factory=list)

    def named(self, code: bytes, kind: str) -> dict[str, Record]:
        records: dict[str, Record] = {}
        for record in self.file.records(code, kind):
            name = name_of(record)
            if name in records:  # they differ in bytes that are not UTF-8
                message = (
                    f"More than one {kind.lower()} reads as {name!r}; all take one's settings."
                )
                self.warn(name if code == b"OB" else None, message)
            records[name] = record
        return records

    def items(self, record: Record, name: str, kind: str | None = None) -> Iterator[Record]:
        """Of a data-block's list."""

        def broken() -> None:
            owner = name_of(record)
            message = f"The list {name!r} of {owner!r} breaks off, and the rest of it is lost."
            self.warn(owner if record.structure.name == "Object" else None, message)

        return record.chain(name, kind, broken)

    def number(self, record: Record, name: str, default: float, owner: str | None) -> float:
        return self.finite(record.number(name, default), default, f"The setting {name!r}", owner)

    def finite(self, value: float, default: float, what: str, owner: str | None) -> float:
        if math.isfinite(value):
            return value
        self.warn(owner, f"{what} is {value}, so {default:g} is used.")
        return default

    def warn(self, owner: str | None, message: str) -> None:
        self.findings.append(unusable(owner, message))


def unusable(owner: str | None, message: str) -> Finding:
    remedy = "Correct it in the Blender that made the file, or after Recover."
    return Finding("game-value-unusable", "warning", owner, message, remedy)


def name_of(data_block: Record) -> str:
    """As RigidKit reads it from Blender, so that the two can be joined."""
    return _identity(data_block).text("name")[2:].decode("utf-8", "replace")


def link_to(data_block: Record) -> Link:
    library = _identity(data_block).target("lib", b"LI")
    if library is None:
        return Link(name_of(data_block))
    path = library.text("name") or library.text("filepath")
    return Link(name_of(data_block), path.decode("utf-8", "replace"))


def words(text: bytes) -> str:
    """What a user typed. Before 2.5 Blender stored it as Latin-1."""
    try:
        return text.decode("utf-8")
    except UnicodeDecodeError:
        return text.decode("latin-1")


def bit(flags: int, place: int) -> bool:
    return bool(flags >> place & 1)


def _identity(data_block: Record) -> Record:
    """Of a linked data-block, a file holds nothing else."""
    return data_block.part("id") or data_block
