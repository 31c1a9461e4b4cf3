"""Telling whether files hold what they held before."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from glob import glob
from pathlib import Path

from ...exporter.dependencies import Dependency
from ...exporter.targets.names import folded

# ns within which two saves may get the same time: a kernel's tick, and the 2 s of a FAT disk.
_FINE_GRAIN, _COARSE_GRAIN = 50_000_000, 2_000_000_000
_Files = list[tuple[str, str, os.stat_result]]  # each one's name, path and status


@dataclass(frozen=True)
class Stamp:
    """What a dependency held when an input was read."""

    dependency: Dependency
    content: str  # a digest; empty where it changed while it was being read
    status: str  # a digest of sizes and times, which spares reading; empty where those may lie

    def holds(self, folder: Path) -> bool:
        """`folder` is the input's. Times alone never count as a change: a checkout renews them."""
        files = _files(self.dependency, folder)
        return self.status == _status(files) or self.content == _content(files)


def stamp(dependency: Dependency, folder: Path, read_since: int | None = None) -> Stamp:
    """`read_since` is when reading began, by `time.time_ns`, if it has begun."""
    files = _files(dependency, folder)
    now = time.time_ns()
    times = [each for *_, status in files for each in (status.st_mtime_ns, status.st_ctime_ns)]
    if read_since is not None and any(read_since <= each <= now for each in times):
        return Stamp(dependency, "", "")
    # Windows gives the time of creation for that of the last change, so an overwrite may not show.
    is_settled = sys.platform != "win32" and not any(map(_is_recent, times))
    return Stamp(dependency, _content(files), _status(files) if is_settled else "")


def status_of(paths: Iterable[Path]) -> str:
    """A digest that changes whenever one of these files is written. Empty if one is missing."""
    try:
        return digest_of_parts(_marks(os.stat(path)) for path in paths)
    except (OSError, ValueError):
        return ""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of_name(name: str) -> str:
    """The same for names that some system takes for the same."""
    return digest(folded(name).encode("utf-8", "backslashreplace"))


def digest_of_parts(parts: Iterable[object]) -> str:
    return digest(ascii(list(parts)).encode())


def digest_of_file(path: str | Path) -> str:
    """Empty for one that cannot be read."""
    try:
        if not os.path.isfile(path):  # a pipe would never end
            return ""
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _files(dependency: Dependency, folder: Path) -> _Files:
    place = os.path.join(folder, dependency.path)
    paths = {"": place}
    if dependency.patterns:
        patterns = dependency.patterns if os.path.isdir(place) else ()
        names = (name for pattern in patterns for name in glob(pattern, root_dir=place))
        paths = {name.replace(os.sep, "/"): os.path.join(place, name) for name in names}
    files = []
    for name, path in sorted(paths.items()):
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            continue
        if stat.S_ISREG(status.st_mode):
            files.append((name, path, status))
    return files


def _status(files: _Files) -> str:
    return digest_of_parts((name, _marks(status)) for name, _, status in files)


def _marks(status: os.stat_result) -> tuple[int, ...]:
    """A copy may keep a file's size and time of writing, but not the other two."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _content(files: _Files) -> str:
    return digest_of_parts((name, _shared(path, status)) for name, path, status in files)


def _shared(path: str, status: os.stat_result) -> str:
    """A library or a texture that many inputs share is read once."""
    if _is_recent(status.st_mtime_ns) or _is_recent(status.st_ctime_ns):
        return digest_of_file(path)
    return _remembered(os.path.realpath(path), _marks(status))


@lru_cache(maxsize=65_536)  # more than the frames of any bake, in some megabytes
def _remembered(path: str, _marks: tuple[int, ...]) -> str:
    return digest_of_file(path)


def _is_recent(moment: int) -> bool:
    grain = _FINE_GRAIN if moment % 10_000_000 else _COARSE_GRAIN
    return abs(time.time_ns() - moment) < grain
