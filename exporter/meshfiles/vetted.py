"""What the check of a file gives, and the errors that the formats share."""

from __future__ import annotations

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..findings import Finding, RigidKitError

AGAIN = "Download it again, or export it again from the program that made it."
NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class Vetted:
    """A file that an importer may be given."""

    content: bytes  # where it differs from the file's, the importer gets a temporary copy
    companions: Mapping[str, Path] = field(default_factory=dict)  # to lie beside that copy
    faces: int | None = None  # how many it states, where an importer may drop some in silence
    findings: tuple[Finding, ...] = ()


def plain_text(data: bytes) -> bytes:
    """Without a byte order mark, and with the line ends that the importers know."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode("utf-8")
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def truncated() -> RigidKitError:
    message = "The file is truncated: it ends before its data does."
    return RigidKitError("file-truncated", message, AGAIN)


def damaged(how: str) -> RigidKitError:
    return RigidKitError("file-damaged", f"The file is damaged: {how}.", AGAIN)


def wrong_kind(name: str) -> RigidKitError:
    message = f"The file is named as {name}, but holds something else."
    return RigidKitError("file-wrong-kind", message, "Give it the suffix of its real format.")


def bad_line(text: bytes, at: int, expected: str) -> RigidKitError:
    """For the line of `text` that holds the offset `at`."""
    line, end, _ = text[text.rfind(b"\n", 0, at) + 1 :].partition(b"\n")
    if not end and b"," not in line:
        return truncated()
    number, shown = text.count(b"\n", 0, at) + 1, line.strip()[:60].decode("utf-8", "replace")
    hint = ", with points for decimals and no commas" if b"," in line else ""
    return damaged(f'line {number}, "{shown}", should have {expected}{hint}')


def animation_left_out() -> Finding:
    message = "Its animations are left out: a prop is read at rest."
    remedy = "To keep them, import it into a .blend and export that."
    return Finding("animation-left-out", "note", None, message, remedy)


def texture_missing(names: list[str]) -> Finding:
    shown = ", ".join(f"'{name}'" for name in names)
    message = f"Textures are missing: {shown}. Colliders and plain colours do not need them."
    return Finding("texture-missing", "note", None, message, "Restore them if the game needs them.")
