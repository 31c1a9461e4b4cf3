"""Ending a worker together with its command."""

from __future__ import annotations

import signal
import sys
from contextlib import suppress

_SET_PARENT_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG, in Linux's prctl.h


def end_with_parent() -> None:
    """Linux kills this process when the command dies, even if Blender hangs.

    On other systems a worker ends at its next message, which finds the pipe closed.
    """
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(signal.SIGKILL))
