"""Run a scenario in a real Blender window, on a display of its own, with the zip installed.

A scenario is a file with a generator `scenario(window)`; driver.py has what `window` can do.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VARIABLE = "RIGIDKIT_WINDOW_BLENDER"  # Blender's binary, or a root to chroot into that has one
OLDEST = (4, 2)
SIZE = (1280, 800)
TIMEOUT = 240  # s


class WindowError(Exception):
    """The scenario did not run cleanly to its end. The message holds Blender's output."""


@dataclass
class Outcome:
    notes: dict  # what the scenario left in `window.notes`
    log: str  # all that Blender printed


def find_blender():
    named = os.environ.get(VARIABLE) or shutil.which("blender")
    return Path(named) if named else None


def why_not():
    """What keeps this machine from opening a window, or None."""
    blender = find_blender()
    if blender is None:
        return f"there is no Blender binary: put one on PATH, or name it in {VARIABLE}"
    if shutil.which("Xvfb") is None:
        return "there is no Xvfb to show Blender's window on"
    if VARIABLE not in os.environ and _version(blender) < OLDEST:
        return f"{blender} is too old for extensions: name a newer one in {VARIABLE}"
    return None


@cache
def _version(blender):
    said = subprocess.run([blender, "--version"], capture_output=True, timeout=TIMEOUT).stdout
    found = re.search(rb"Blender (\d+)\.(\d+)", said)
    return tuple(map(int, found.groups())) if found else ()


def run(script, output, blend=None, *, files=(), arguments=None, size=SIZE, timeout=TIMEOUT):
    """Run `script` on a copy of `blend`, and copy what it wrote in `window.folder` to `output`.

    `files` are put beside the script, which may import them; `arguments` is `window.arguments`.
    """
    if reason := why_not():
        raise WindowError(reason)
    with _Job(find_blender(), timeout) as job:
        for path in (HERE / "driver.py", HERE / "screen.py", *files):
            shutil.copy(path, job.folder)
        shutil.copy(script, job.folder / "scenario.py")
        (job.folder / "arguments.json").write_text(json.dumps(arguments or {}), encoding="utf-8")
        opened = [job.inside(shutil.copy(blend, job.folder / "out"))] if blend else []
        try:
            job.install()
            with _display(job.folder, size) as display:
                job.blender(
                    *("--disable-autoexec", "--enable-event-simulate", "-noaudio"),
                    *("--window-geometry", 0, 0, *size, *opened),
                    *("--python", job.inside(job.folder / "driver.py")),
                    DISPLAY=display,
                )
            return job.outcome()
        finally:
            shutil.copytree(job.folder / "out", output, dirs_exist_ok=True)


class _Job(contextlib.AbstractContextManager):
    """A temporary folder that Blender can see, which is all that it knows of the machine."""

    def __init__(self, blender, timeout):
        self.root = blender if blender.is_dir() else None
        self.command = ["chroot", blender, "blender"] if self.root else [blender]
        self.timeout = timeout
        place = self.root / "tmp" if self.root else None
        self.folder = Path(tempfile.mkdtemp(prefix="rigidkit-window-", dir=place))
        self.log = self.folder / "out" / "blender.log"
        for name in ("out", "home", "temp"):
            (self.folder / name).mkdir()

    def __exit__(self, *_):
        shutil.rmtree(self.folder, ignore_errors=True)

    def inside(self, path):
        """`path` as Blender sees it."""
        return str("/" / Path(path).relative_to(self.root) if self.root else path)

    def install(self):
        build = [sys.executable, ROOT / "tools" / "build_extension.py", "-o", self.folder]
        subprocess.run(build, check=True, capture_output=True, timeout=self.timeout)
        archive = self.inside(next(self.folder.glob("*.zip")))
        self.blender("--command", "extension", "install-file", "-r", "user_default", "-e", archive)

    def blender(self, *arguments, **variables):
        home = self.inside(self.folder / "home")
        environment = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": home,
            "BLENDER_USER_RESOURCES": home,
            "TMPDIR": self.inside(self.folder / "temp"),
            # Shared by all runs: compiling Blender's shaders takes longer than most scenarios.
            "MESA_SHADER_CACHE_DIR": self.inside(self.folder.parent / "rigidkit-shaders"),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            **variables,
        }
        command = [str(part) for part in (*self.command, *arguments)]
        try:
            with self.log.open("ab") as log:
                streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
                status = subprocess.call(command, env=environment, timeout=self.timeout, **streams)
        except subprocess.TimeoutExpired:
            raise self._failure(f"Blender was stopped after {self.timeout} s") from None
        except OSError as error:
            raise WindowError(f"Cannot start Blender: {error}. Check {VARIABLE}.") from None
        if status:
            raise self._failure(f"Blender ended with status {status}")

    def outcome(self):
        notes = self.folder / "out" / "notes.json"
        if "Traceback (most recent call last)" in self._printed():
            raise self._failure("Blender printed a traceback")
        if not notes.exists():
            raise self._failure("Blender closed before the scenario's end")
        return Outcome(json.loads(notes.read_text(encoding="utf-8")), self._printed())

    def _printed(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def _failure(self, reason):
        return WindowError(f"{reason}. Its output:\n{self._printed()}")


@contextlib.contextmanager
def _display(folder, size):
    """Start Xvfb on a free display, with its pixels in a file of `folder`."""
    screen = ["-screen", "0", "{}x{}x24".format(*size), "-fbdir", folder]
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            if not (number := server.stdout.readline().strip()):
                raise WindowError("Xvfb did not start")
            yield f":{int(number)}"
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("blend", type=Path, nargs="?", help="by default, Blender's cube")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--size", type=int, nargs=2, default=SIZE, metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--timeout", type=float, default=TIMEOUT, metavar="SECONDS")
    try:
        print(run(**vars(parser.parse_args())).log)
    except (WindowError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
