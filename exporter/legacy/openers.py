"""What else to try with a file that Blender refuses, or crashes on."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from ..blendfile.blocks import Header, read_header
from ..blendfile.unpacking import Content, opened
from ..findings import RigidKitError

Version = tuple[int, int]
Way = Literal["open", "scenes", "objects"]  # open the file, or append those from it

WAYS: tuple[Way, ...] = ("open", "scenes", "objects")  # each reads less than the last
FIRST_WITHOUT_GAMES = (2, 80)
_SUPPORTED = ((4, 2), (4, 5), (5, 1))  # the oldest of each kind that RigidKit runs on
_FIRST_LITTLE_ONLY = (5, 0)  # which reads no big-endian file


def advice(path: Path, running: Version) -> str:
    """A remedy, for a file that the `running` Blender cannot open."""
    try:
        with opened(path) as file:
            header = read_header(Content(file))
    except RigidKitError:
        return "Open it in the Blender that made it, and save a copy."
    saved = divmod(header.version, 100)
    others = [
        "5" if version[0] >= 5 else _spelled(version)
        for version in _SUPPORTED
        if _may_open(version, header) and not _is_same_kind(version, running)
    ]
    if saved < FIRST_WITHOUT_GAMES:
        copy = "a copy in Blender 2.79, which keeps game data."
    else:
        copy = f"a copy in Blender {_spelled(saved)}, which made it."
    if not others:
        return f"Save {copy}"
    return f"Blender {' or '.join(others)} may open it: run RigidKit there. Or save {copy}"


def _may_open(version: Version, header: Header) -> bool:
    if version >= _FIRST_LITTLE_ONLY:
        return header.order == "<"
    return divmod(header.version, 100) <= version or (header.wide and version == (4, 5))


def _is_same_kind(version: Version, running: Version) -> bool:
    return version == running or min(version, running) >= _FIRST_LITTLE_ONLY


def _spelled(version: Version) -> str:
    return "{}.{}".format(*version)
