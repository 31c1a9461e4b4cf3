"""Pictures as PNG files with a palette, which are a third the size of those in full color."""

from __future__ import annotations

import struct
import zlib

import numpy as np

from ...engine.values import Array

_LEVELS = 63  # of each channel: few enough to count colors, and too many to see the steps
_SHIFTS = np.array([18, 12, 6, 0])
_PALETTE = 256


def png_of(picture: Array) -> bytes:
    """`picture` is (height, width, 4), from 0 to 1."""
    height, width, _ = picture.shape
    keys = (picture * _LEVELS + 0.5).astype(np.int64) @ (1 << _SHIFTS)
    kinds, kind, counts = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    colors = (kinds[:, None] >> _SHIFTS & _LEVELS) * (255 / _LEVELS)
    chosen, nearest = _palette(colors, counts)
    palette = colors[chosen].round().astype(np.uint8)
    rows = np.zeros((height, width + 1), np.uint8)  # each starts with its filter: none
    rows[:, 1:] = nearest[kind].reshape(height, width)
    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE": palette[:, :3].tobytes(),
        b"tRNS": palette[:, 3].tobytes(),
        b"IDAT": zlib.compress(rows.tobytes()),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )


def _palette(colors: Array, counts: Array) -> tuple[Array, Array]:
    """The colors to keep, each in turn the one most missed, and every color's stand-in."""
    if len(colors) <= _PALETTE:
        return np.arange(len(colors)), np.arange(len(colors))
    chosen, nearest = np.zeros(_PALETTE, np.int64), np.zeros(len(colors), np.int64)
    errors, channels = np.full(len(colors), 4 * 256.0**2), np.ascontiguousarray(colors.T)
    for slot in range(_PALETTE):
        chosen[slot] = (errors * counts).argmax()
        apart = ((channels - channels[:, chosen[slot], None]) ** 2).sum(axis=0)
        nearest[apart < errors] = slot
        errors = np.minimum(errors, apart)
    return chosen, nearest
