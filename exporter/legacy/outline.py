"""What opening a file would tell of it, and appending from it does not."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..blendfile.blocks import read_blocks, read_header
from ..blendfile.records import CATALOG, BlendFile
from ..blendfile.unpacking import Content
from ..findings import RigidKitError, unreadable
from .openers import Version
from .stored import name_of

_WANTED = (CATALOG, b"GLOB", b"SC")


@dataclass(frozen=True)
class Outline:
    version: Version  # of the Blender that saved it
    scene: str | None  # the active one, or else the first


def read_outline(path: Path) -> Outline:
    """Raises RigidKitError unless all of the file's blocks are whole."""
    try:
        with path.open("rb") as file:
            return outline_in(file)
    except OSError as error:
        raise unreadable(path, error) from None
    except RigidKitError as error:
        error.path = str(path)
        raise


def outline_in(stream: BinaryIO) -> Outline:
    content = Content(stream)
    header = read_header(content)
    file = BlendFile(header, read_blocks(content, header, _WANTED.__contains__))
    settings = next(file.records(b"GLOB", "FileGlobal"), None)
    active = settings.target("curscene") if settings else None
    scene = active or next(file.records(b"SC", "Scene"), None)
    return Outline(divmod(header.version, 100), name_of(scene) if scene else None)
