"""One worker process, as its command sees it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import IO

from ...exporter.formats.atomic import no_scratch
from .jobs import GREETING, Job, receive, send
from .scratch import Scratch

_PATIENCE = 5.0  # s that a process which has closed its pipes gets to finish dying
_WINDOWS_FAULTS = 0x80000000  # from here on a status is a crash, known by its hexadecimal digits


@dataclass(frozen=True)
class Chatter:
    """A line that Blender printed."""

    line: str


class WorkerProcess:
    """Calls `post(self, message)`, from other threads, with all it says, and last with None."""

    def __init__(self, post: Callable[[WorkerProcess, object], None]) -> None:
        self._post = post
        self.last_words = ""
        try:
            self._scratch = Scratch()
        except OSError as error:
            raise no_scratch(error) from None
        self._process = subprocess.Popen(
            command_line(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._scratch.path),
            # Out of Ctrl+C's reach, or a worker's end would look like a crash: `stop` ends it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # a hidden console of its own
        )
        self._chatter = Thread(target=self._read_chatter, args=[self._process.stderr], daemon=True)
        self._chatter.start()
        Thread(target=self._read_messages, args=[self._process.stdout], daemon=True).start()

    def give(self, job: Job) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # it has died, and `post` is about to hear so
            send(self._process.stdin, job)

    def cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE)
        self.stop()
        status = self._process.returncode
        if status >= _WINDOWS_FAULTS:
            return f"status {status:#x}"
        return (status < 0 and signal.strsignal(-status)) or f"status {status}"

    def stop(self) -> None:
        """End it at once: it holds nothing that needs saving."""
        assert self._process.stdin is not None
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        self._chatter.join(_PATIENCE)
        self._scratch.remove()

    def _read_messages(self, pipe: IO[bytes]) -> None:
        try:
            for line in pipe:
                if line.endswith(GREETING):
                    break
                self._overhear(line)
            while (message := receive(pipe)) is not None:
                self._post(self, message)
        finally:
            pipe.close()
            self._post(self, None)

    def _read_chatter(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                self._overhear(line)

    def _overhear(self, data: bytes) -> None:
        if line := data.decode("utf-8", "replace").rstrip():
            self.last_words = line
            self._post(self, Chatter(line))


def command_line() -> list[str]:
    """A worker is whatever runs this: the same Blender binary, or the same Python."""
    script = str(Path(__file__).with_name("boot.py"))
    package = str(__package__).removesuffix(".cli.workers")
    blender = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
    if not blender:
        return [sys.executable, "-P", script, package]  # -P keeps this folder off sys.path
    inherited = [flag for flag in ("--python-use-system-env",) if flag in sys.argv]
    safe = ["--background", "--factory-startup", "--disable-autoexec", "-noaudio"]
    return [
        blender,
        *safe,
        *inherited,
        "--python-exit-code",
        "1",
        "--python",
        script,
        "--",
        package,
    ]
