"""Workers' temporary folders, and clearing away those of a command that was killed."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ..locks import lock

_PREFIX = "rigidkit-worker-"
_LOCK = "in-use"


class Scratch:
    """A folder for Blender's temporary files, since a worker never exits so as to clear them."""

    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix=_PREFIX)
        self._lock = Path(self.path, _LOCK).open("wb", buffering=0)  # noqa: SIM115
        if lock(self._lock, wait=True):
            self._lock.write(b"locked")  # until then, a free lock does not mean a dead owner

    def remove(self) -> None:
        self._lock.close()
        shutil.rmtree(self.path, ignore_errors=True)


def sweep() -> None:
    with suppress(OSError):
        top = tempfile.gettempdir()
        for name in os.listdir(top):
            if name.startswith(_PREFIX) and _is_abandoned(Path(top, name, _LOCK)):
                shutil.rmtree(Path(top, name), ignore_errors=True)  # which follows no link


def _is_abandoned(marker: Path) -> bool:
    try:
        if not marker.stat().st_size:
            return False
        with marker.open("r+b") as file:
            return lock(file, wait=False)
    except OSError:
        return False
