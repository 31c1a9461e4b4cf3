"""How large a file may be. docs/limits.md states these, with the limits of other parts.

Stored files rely on them: raise one if need be, and never lower it.
"""

from __future__ import annotations

from pathlib import Path

from .findings import RigidKitError

# Of an export or a mesh file. Five million triangles take under 2 GB as JSON, even if no two of
# them share a vertex.
MOST_FILE_BYTES = 4 << 30
MOST_ENTRIES = 1_000_000  # in each list at an export's top level: about what a world holds
MOST_SETTINGS_BYTES = 256 << 10  # of rigidkit.toml; one with every key has a hundredth of it
MOST_KEY_PARTS = 32  # of a dotted key there: two are of use, and tomllib's memory is quadratic

_SPLIT = "Split it into several files, or simplify its meshes."


def read_within(path: Path, most: int, remedy: str = _SPLIT) -> bytes:
    """The file's content. One of over `most` bytes is refused unread. Raises OSError too."""
    check_size(path.stat().st_size, most, remedy)
    return path.read_bytes()


def check_size(size: int, most: int, remedy: str = _SPLIT) -> None:
    if size > most:
        message = f"The file comes to {size:,} bytes, and the limit is {most:,}."
        raise RigidKitError("file-too-large", message, remedy)
