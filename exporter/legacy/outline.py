"""What Blender does not tell of a file that it appends from, or cannot read in full."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..blendfile.blocks import read_blocks, read_header
from ..blendfile.records import CATALOG, BlendFile
from ..blendfile.unpacking import Content, opened
from .openers import Version
from .stored import name_of

_CURVES = b"IP"  # the keys of anything animated, before Blender 2.50
_WANTED = (CATALOG, b"GLOB", b"SC", _CURVES)


@dataclass(frozen=True)
class Outline:
    version: Version  # of the Blender that saved it
    scene: str | None  # the active one, or else the first
    has_old_keys: bool


def read_outline(path: Path) -> Outline:
    """Raises RigidKitError unless all of the file's blocks are whole."""
    with opened(path) as file:
        return outline_in(file)


def outline_in(stream: BinaryIO) -> Outline:
    content = Content(stream)
    header = read_header(content)
    blocks = list(read_blocks(content, header, _WANTED.__contains__))
    file = BlendFile(header, blocks)
    settings = next(file.records(b"GLOB", "FileGlobal"), None)
    active = settings.target("curscene", b"SC") if settings else None
    scene = active or next(file.records(b"SC", "Scene"), None)
    has_old_keys = any(block.code == _CURVES for block in blocks)
    return Outline(divmod(header.version, 100), name_of(scene) if scene else None, has_old_keys)
