"""What an object's name says, in the conventions of Unreal and Godot."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..source import ShapeType

_UNREAL: dict[str, ShapeType] = {"UCX": "hull", "UBX": "box", "USP": "sphere", "UCP": "capsule"}
_GODOT: dict[str, ShapeType] = {
    "col": "mesh",
    "convcol": "hull",
    "colonly": "mesh",
    "convcolonly": "hull",
    "rigid": "hull",
}

_COPY = r"\.[0-9]{3,}"  # what Blender adds to the name of a duplicate
_COPIED = re.compile(rf"{_COPY}\Z")
_UNREAL_NAME = re.compile(rf"({'|'.join(_UNREAL)})_(.+?)(_[0-9]+)?({_COPY})?", re.DOTALL)
_GODOT_NAME = re.compile(
    rf"(.*)-({'|'.join(_GODOT)})(_[0-9]+)?({_COPY})?", re.DOTALL | re.IGNORECASE | re.ASCII
)


@dataclass(frozen=True)
class Hint:
    tag: str  # as it is written: "UCX_" or "-col"
    shape: ShapeType
    subjects: tuple[str, ...]  # the names that the rest may stand for, the likeliest first

    @property
    def unreal(self) -> bool:
        return self.tag.endswith("_")

    @property
    def helper(self) -> bool:
        """Whether the object is only a collider, and is never drawn."""
        return self.unreal or self.tag.endswith("only")

    @property
    def dynamic(self) -> bool:
        return self.tag == "-rigid"


def parse(name: str) -> Hint | None:
    if match := _UNREAL_NAME.fullmatch(name):
        prefix, subject, number, copy = match.groups("")
        tag, shape = f"{prefix}_", _UNREAL[prefix]
    elif match := _GODOT_NAME.fullmatch(name):
        subject, suffix, number, copy = match.groups("")
        tag, shape = f"-{suffix.lower()}", _GODOT[suffix.lower()]
    else:
        return None
    # In UCX_Wall_01.002, either number may belong to the mesh's name or only to the collider's.
    subjects = (subject + number + copy, subject + copy, subject + number, subject)
    return Hint(tag, shape, tuple(dict.fromkeys(subjects)))


def stem(name: str) -> str:
    """The name without a duplicate's `.001`."""
    return _COPIED.sub("", name)
