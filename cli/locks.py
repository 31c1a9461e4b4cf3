"""Locks that the system gives up when their holder dies, however it dies."""

from __future__ import annotations

import errno
import sys
from typing import IO


def lock(file: IO[bytes], *, wait: bool) -> bool:
    """Take it until `file` is closed. False if another has it, or if the drive has no locks."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
                    break
                except OSError as error:
                    if error.errno != errno.EDEADLK:  # how it gives up waiting, after 10 s
                        raise
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
