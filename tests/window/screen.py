"""The display's pixels. Blender's own screenshots are black under Xvfb, so this reads Xvfb's."""

import struct
import zlib

import numpy as np

_COLOUR_BYTES = 12  # an entry of the XWD format's colour table


def read_xwd(path):
    """The (height, width, 3) bytes of a true-colour XWD file, top row first."""
    data = path.read_bytes()
    header = struct.unpack_from(">20I", data)
    size, width, height, stride, colours = (header[index] for index in (0, 4, 5, 12, 19))
    rows = np.frombuffer(data, np.uint8, height * stride, size + colours * _COLOUR_BYTES)
    return rows.reshape(height, -1, 4)[:, :width, 2::-1].copy()


def write_png(path, pixels):
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with "no filter"
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes(), 3),
        b"IEND",
    )
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
