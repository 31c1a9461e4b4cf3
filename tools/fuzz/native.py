"""Seeds and mutations for the two forms of the native format.

Changing bytes at random nearly always breaks the JSON, or the binary form's lengths and checksum.
So most mutations here change a value instead, and leave all around it in order.
"""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.formats import binary, document, files
from rigidkit.exporter.formats.tables import TABLES
from rigidkit.exporter.scene import Scene

Scramble = Callable[[bytes], bytes]  # the fuzzer's own mutation

_EXAMPLE = Path(__file__).parents[2] / "tests/exporter/frozen/version_1.rk.json"
_HEADER = struct.Struct("<8sIIQQ")  # as in docs/format.md
_CHECKSUM = slice(12, 16)
_NUMBERS = (0, -0.0, 1, -1, 2, 3, 0.5, 16, 255, 65536, 2**31, 2**32, 2**53 - 1, 2**64, 10**400)
_NUMBERS += (5e-324, 1e-300, 1e-40, 1e-12, 1e6, 1e9, -1e9, 1e12, 1e38, 1e300, -1e300)
_NUMBERS += (float("inf"), float("nan"))
_OTHERS = (None, True, False, "", "\ud800", "\0", [], {}, [[]], [None], {"type": None})

# The inputs' tables are short. This way they are read in bulk too, and one by one after a fault.
document._MANY = 1


def seeds(form: str) -> Iterator[bytes]:
    """The example that has every feature, and each of its entries with the bodies that it names."""
    whole = files.load(_EXAMPLE)
    scenes = [whole, Scene()]
    for key in (table.key for table in TABLES if not table.shared):
        for entry in getattr(whole, key):
            named = tuple(body for body in whole.bodies if repr(body.name) in repr(entry))
            scenes.append(replace(Scene(bodies=named), **{key: (entry,)}))
    for scene in scenes:
        with suppress(RigidKitError):  # the entry needs more than bodies
            yield from files.encode(scene, [form]).values()


def read_json(data: bytes) -> object:
    return _stored_again(files.decode(data))


def read_binary(data: bytes) -> object:
    """With its checksum put right, or next to no input would get past that."""
    mended = bytearray(data)
    if len(data) >= _CHECKSUM.stop:
        mended[_CHECKSUM] = struct.pack("<I", zlib.crc32(data[_CHECKSUM.stop :]))
    return _stored_again(files.decode(bytes(mended)))


def _stored_again(scene: Scene) -> object:
    """Whatever a reader lets in must be a scene that the format can hold."""
    try:
        return files.encode(scene, ["binary"])
    except RigidKitError as error:
        raise AssertionError(error) from None


def mutate_json(data: bytes, random: Random, scramble: Scramble) -> bytes:
    if random.random() < 0.2:
        return scramble(data)
    try:
        holder = [json.loads(data)]
        for _ in range(random.choice((1, 1, 1, 1, 2, 4))):
            _change(holder, random)
        return json.dumps(holder[0], separators=(",", ":")).encode()
    except (ValueError, RecursionError, IndexError):
        return scramble(data)


def mutate_binary(data: bytes, random: Random, scramble: Scramble) -> bytes:
    if len(data) < _HEADER.size or random.random() < 0.1:
        return scramble(data)
    _, version, _, length, _ = _HEADER.unpack_from(data)
    rest = data[_HEADER.size :]
    records, arrays = rest[:length], rest[length:]
    if arrays and random.random() < 0.4:
        arrays = _with_odd_word(arrays, random) if random.random() < 0.7 else scramble(arrays)
    else:
        records = mutate_json(records, random, scramble)
    records += b" " * (-len(records) % binary.ALIGNMENT)
    arrays += b"\0" * (-len(arrays) % binary.ALIGNMENT)
    return _HEADER.pack(binary.MAGIC, version, 0, len(records), len(arrays)) + records + arrays


def _with_odd_word(arrays: bytes, random: Random) -> bytes:
    number = random.choice((0, 1, -1, 1e-45, 1e-20, 1e9, 3e38, float("inf"), float("nan")))
    index = random.choice((1, 2, 3, 7, 2**16, 2**31, 2**32 - 1))
    word = random.choice((struct.pack("<f", number), struct.pack("<I", index)))
    start = random.randrange(0, len(arrays), len(word))
    return arrays[:start] + word + arrays[start + len(word) :]


def _change(holder: list[Any], random: Random) -> None:
    """Remove, repeat, scale or replace one value, anywhere in the document."""
    places = _places(holder)
    parent, key = random.choice(places)
    value, way = parent[key], random.random()
    if way < 0.15:
        del parent[key]
    elif way < 0.25 and isinstance(parent, list):
        parent.insert(key, _copied(value))
    elif way < 0.4:  # what stands under the same key elsewhere is likely to be accepted
        alike = [other[key] for other, other_key in places if other_key == key]
        parent[key] = _copied(random.choice(alike))
    elif way < 0.5:
        parent[key] = _copied(random.choice(_OTHERS))
    elif isinstance(value, list) and value and all(type(item) in (int, float) for item in value):
        factor = random.choice((0, -1, 1e-300, 1e-30, 1e-8, 1e8, 1e30))
        parent[key] = [min(item, 1e300) * factor for item in value if item > -1e300]
    elif isinstance(value, bool):
        parent[key] = not value
    else:
        parent[key] = random.choice(_NUMBERS)


def _places(holder: list[Any]) -> list[tuple[Any, Any]]:
    """Each value's list or group, and its key there."""
    places: list[tuple[Any, Any]] = [(holder, 0)]
    for parent, key in places:  # grows as it goes
        value = parent[key]
        if isinstance(value, dict):
            places.extend((value, inner) for inner in value)
        elif isinstance(value, list):  # a long array would draw all the changes to itself
            is_array = bool(value) and not isinstance(value[0], dict)
            places.extend((value, index) for index in range(len(value))[: 6 if is_array else None])
    return places


def _copied(value: Any) -> Any:
    return json.loads(json.dumps(value))
