"""Seeds and mutations for the reader of .blend files.

A file that gains or loses a byte is nearly always truncated, so most mutations here overwrite.
"""

from __future__ import annotations

import gzip
import io
import struct
from collections.abc import Callable
from itertools import product
from random import Random

import old_blends as old
from blend_writing import packed
from rigidkit.exporter.blendfile.unpacking import GZIP
from rigidkit.exporter.legacy.outline import outline_in
from rigidkit.exporter.legacy.reading import game_in

# Either side of each change in where a setting is kept, then UPBGE 0.2, 0.36 and 0.50.
_KINDS = (
    *(dict(version=version) for version in ((242, 0), (249, 2), (256, 0), (262, 0), (279, 0))),
    dict(version=(279, 7), upbge=2),
    dict(version=(306, 11), upbge=36),
)
_WIDE = dict(version=(500, 0), upbge=50, wide=True)
_INTEGERS = (0, 1, 2, 3, 5, 12, 17, 255, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1)
_FLOATS = (-1.0, 1e-45, 3e38, float("inf"), float("nan"))


def seeds() -> list[bytes]:
    classic = [
        _game(old.OldFile(pointer=pointer, order=order, **kind)).bytes()
        for kind, (pointer, order) in product(_KINDS, old.LAYOUTS)
    ]
    return [*classic, *(_game(old.OldFile(**_WIDE)).bytes(packing) for packing in old.PACKINGS)]


def _game(file: old.OldFile) -> old.OldFile:
    """With something of all that the reader looks at."""
    ice = file.material("Ice", friction=0.1)
    cube = file.mesh("Cube", *old.box(), materials=[ice], solid=[True, False] * 3)
    values = {"on": True, "lives": 3, "speed": 1.5, "team": "red", "clock": old.Timer(2)}
    crate = file.object("Crate", cube, old.RIGID, "box", values, locks="xZ", bricks=2)
    sheet = file.object("Sheet", cube, old.SOFT, soft={})
    file.object("Hero", None, old.CHARACTER | old.COMPOUND, "capsule", parent=crate, lay=2)
    file.object("Barrel", dup_group=file.linked("//..\\props.blend", b"GR", "Barrel"))
    file.joint(crate, sheet, "generic", limits={0: (-1, 1), 3: (0, 1)})
    file.joint(crate, file.linked("//..\\props.blend", b"OB", "Post"), "hinge")
    file.joint(sheet, None, "ball")
    file.script("start.py")
    return file


def read(data: bytes) -> object:
    return game_in(io.BytesIO(data)), outline_in(io.BytesIO(data))


def mutate(data: bytes, random: Random, scramble: Callable[[bytes], bytes]) -> bytes:
    if len(data) < 64 or random.random() < 0.15:
        return scramble(data)
    content = bytearray(_unpacked(data))
    for _ in range(random.choice((1, 1, 2, 4, 16))):
        start = _somewhere(content, random)
        word = _word(content, start, random, scramble)
        content[start : start + len(word)] = word
    return packed(bytes(content), random.choices(old.PACKINGS, (18, 1, 1))[0])


def _unpacked(data: bytes) -> bytes:
    try:
        return (gzip.decompress(data) if data.startswith(GZIP) else b"") or data
    except Exception:  # it was scrambled, in any of many ways
        return data


def _somewhere(content: bytearray, random: Random) -> int:
    """Most of a file is zeros that nothing reads, so this prefers other words."""
    starts = [random.randrange(0, len(content), 4) for _ in range(random.choice((1, 8)))]
    return next((start for start in starts if any(content[start : start + 4])), starts[0])


def _word(
    content: bytearray, start: int, random: Random, scramble: Callable[[bytes], bytes]
) -> bytes:
    order, way = random.choice("<>"), random.random()
    if way < 0.35:  # an address from elsewhere makes circles, and pointers to the wrong thing
        source = _somewhere(content, random)
        return bytes(content[source : source + random.choice((4, 8))])
    if way < 0.6:
        return struct.pack(f"{order}I", random.choice(_INTEGERS))
    if way < 0.7:
        return struct.pack(f"{order}f", random.choice(_FLOATS))
    piece = bytes(content[start : start + random.choice((2, 4, 16))])
    return scramble(piece)[: len(piece)]
