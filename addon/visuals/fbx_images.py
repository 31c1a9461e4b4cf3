"""An image as a file that Unreal can import, without saving or packing the artist's own."""

from __future__ import annotations

import struct
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ..paths import system_path
from ..read.text import name_of

# A packed image's path may have any suffix or none, so its first bytes decide.
_MAGICS = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"BM": ".bmp", b"\x76\x2f\x31\x01": ".exr"}
_SUFFIXES = {*_MAGICS.values(), ".jpeg", ".tga", ".tif", ".tiff", ".webp", ".hdr", ".dds"}


def image_file(image: Any) -> tuple[str, str, bytes]:
    """Its name, its suffix and its content, which is empty if there is none to be had.

    It is the image's own file where that will do, and else a PNG of its pixels.
    """
    name = name_of(image)
    stem, dot, suffix = name.rpartition(".")
    if dot + suffix.lower() not in _SUFFIXES:
        stem = name
    content = b"" if image.is_dirty or image.source == "GENERATED" else _stored(image)
    for magic, suffix in _MAGICS.items():
        if content.startswith(magic):
            return stem, suffix, content
    return stem, ".png", _png(_pixels(image)) if all(image.size) else b""


def _stored(image: Any) -> bytes:
    if image.packed_file:
        return bytes(image.packed_file.data)
    try:
        path = bpy.path.abspath(image.filepath, library=image.library)
        return Path(system_path(path)).read_bytes()
    except (OSError, ValueError):
        return b""


def _pixels(image: Any) -> Array:
    """(H, W, 4) bytes, from the top down."""
    width, height = image.size
    values = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(values)
    given = np.nan_to_num(values).clip(0, 1).reshape(height, width, -1)[::-1]
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., : max(image.channels, 3)] = given  # one channel is grey
    if image.is_float and not image.colorspace_settings.is_data:  # linear, where a PNG is sRGB
        rgb = rgba[..., :3]
        rgb[:] = np.where(rgb < 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return np.rint(255 * rgba).astype(np.uint8)


def _png(pixels: Array) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each opens with "no filter"
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8 bits of RGBA
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))
