"""Blender's FBX with exact names, its textures, and the same bytes each time.

Blender writes the time, paths of the artist's machine and ids that differ from run to run. Its
objects' names are at most 63 bytes long, and cannot be those that the open file has already.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ..ownership import MAKER
from .records import Document, Record, blob, int32, int64, text, text_of

_CLASS = "\x00\x01"  # parts an object's name from its class
_EPOCH = {b"Version": 1000, b"Year": 1970, b"Month": 1, b"Day": 1}  # all else is zero
_FIRST_ID = 1_000_000  # zero is the root's


@dataclass(frozen=True)
class Texture:
    file: str  # a bare name, after which Unreal names the asset
    content: bytes  # empty if it is missing


def finish(
    data: bytes, names: Mapping[tuple[str, str], str], textures: Mapping[str, Texture]
) -> bytes:
    """`names` are by FBX's class and Blender's name, and `textures` by their image's name."""
    document = Document(data)
    _sign(document.root)
    _renumber(document.root)
    for record in document.root[b"Objects"].children:
        name, _, kind = text_of(record.values[1]).rpartition(_CLASS)
        if kind == "Video":
            _embed(record, textures[name])
        elif kind == "Texture":
            image = text_of(record[b"Media"].values[0]).rpartition(_CLASS)[0]
            _point_to(record, textures[image].file)
        elif (kind, name) in names:
            record.values[1] = text(names[kind, name] + _CLASS + kind)
    return document.encode()


def _sign(root: Record) -> None:
    header = root[b"FBXHeaderExtension"]
    for creator in (header[b"Creator"], root[b"Creator"]):
        creator.values = [text(f"{MAKER}, through {text_of(creator.values[0])}")]
    for part in header[b"CreationTimeStamp"].children:
        part.values = [int32(_EPOCH.get(part.name, 0))]
    _set(header[b"SceneInfo"], "Original|ApplicationNativeFile", "")


def _renumber(root: Record) -> None:
    owners = [*root[b"Documents"].all(b"Document"), *root[b"Objects"].children]
    ids = {record.values[0]: int64(_FIRST_ID + index) for index, record in enumerate(owners)}
    for record in owners:
        record.values[0] = ids[record.values[0]]
    for connection in root[b"Connections"].children:
        connection.values = [ids.get(value, value) for value in connection.values]


def _embed(video: Record, texture: Texture) -> None:
    _point_to(video, texture.file)
    _set(video, "Path", texture.file)
    if texture.content:
        video.children.append(Record(b"Content", [blob(texture.content)]))


def _point_to(record: Record, file: str) -> None:
    for child in record.children:
        if child.name.lower() in (b"filename", b"relativefilename"):
            child.values = [text(file)]


def _set(record: Record, key: str, value: str) -> None:
    for entry in record[b"Properties70"].children:
        if text_of(entry.values[0]) == key:
            entry.values[-1] = text(value)
