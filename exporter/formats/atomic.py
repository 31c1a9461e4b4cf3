"""Writing several files so that all of them arrive, or none."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ..findings import RigidKitError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # the disk, a quota, or a cap on one file
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)  # s: a virus scanner or an importer lets go within a second
_LONGEST_ON_WINDOWS = 259  # characters in a path, unless long paths are switched on


def write_all(files: Mapping[Path, bytes], drafts_in: Path | None = None) -> None:
    """Write `files` and any folders they need. After a failure, all is as it was before.

    Every file is first written whole under another name, so that not even a power cut leaves a
    part of one under its own. Those drafts lie beside the files, or in `drafts_in`, where a caller
    can find what a killed process left. The files then arrive in the order given.
    """
    path = Path()
    try:
        with ExitStack() as undo, ExitStack() as tidy:
            drafts = {}
            for path, data in files.items():
                _make_folder(path.parent, undo)
                drafts[path] = _spare_name(_workplace(path.parent, drafts_in), tidy)
                _write(drafts[path], data)
            with ExitStack() as restore:
                for path, draft in drafts.items():
                    _keep_earlier(path, draft.parent, restore, tidy)
                    _replace(draft, path)
                restore.pop_all()
            undo.pop_all()
    except OSError as error:
        raise unwritable(path, error) from None


def check_writable(folder: Path) -> None:
    """Refuse a folder that `write_all` would fail in, before any work is spent. Leaves no trace.

    It makes no folder, since taking that away again could trip a run that writes there too.
    """
    try:
        nearest = next(
            (step for step in (folder, *folder.parents) if os.path.lexists(step)), folder
        )
        with ExitStack() as undo:
            _make_folder(nearest, undo)
            _spare_name(nearest, undo).touch(exist_ok=False)
    except OSError as error:
        raise unwritable(folder, error) from None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for step in (*reversed(folder.parents), folder):
        if step.is_dir():
            continue
        if step.is_file():
            raise NotADirectoryError(errno.ENOTDIR, f"{step} is a file, not a folder")
        step.mkdir(exist_ok=True)
        undo.callback(_remove, step)


def _workplace(folder: Path, wanted: Path | None) -> Path:
    """A file can be renamed only within its drive."""
    return wanted if wanted and wanted.stat().st_dev == folder.stat().st_dev else folder


def _spare_name(folder: Path, tidy: ExitStack) -> Path:
    """Not from `tempfile`, whose files only their owner can read."""
    path = folder / f".rigidkit-{secrets.token_hex(8)}.tmp"
    tidy.callback(_remove, path)
    return path


def _write(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _keep_earlier(path: Path, folder: Path, restore: ExitStack, tidy: ExitStack) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "A folder has that name")
    if not path.exists():
        restore.callback(_remove, path)
        return
    earlier = _spare_name(folder, tidy)
    if sys.platform == "win32":  # which would not remove a link to an open or read-only file
        shutil.copyfile(path, earlier)
    else:
        try:
            os.link(path, earlier)
        except OSError:  # FAT and many network drives have no hard links
            shutil.copy2(path, earlier)
    restore.callback(_replace, earlier, path)


def _replace(source: Path, path: Path) -> None:
    """Windows refuses for as long as any program has either file open."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(source, path)
        time.sleep(pause)
    os.replace(source, path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()


def refuse_if_full(error: Exception) -> None:
    """For a failure in work that uses temporary files, before the input is blamed for it."""
    if isinstance(error, OSError) and error.errno in _FULL:
        raise no_scratch(error) from None


def no_scratch(error: OSError) -> RigidKitError:
    return RigidKitError(
        "output-unwritable",
        f"Cannot write a temporary file: {error.strerror or error}. Nothing was changed.",
        "Free some disk space, or set TMPDIR to a folder that has some.",
    )


def unwritable(path: Path, error: OSError) -> RigidKitError:
    return RigidKitError(
        "output-unwritable",
        f"Cannot write here: {error.strerror or error}. Nothing was changed.",
        _remedy(path, error),
        path=str(path),
    )


def _remedy(path: Path, error: OSError) -> str:
    if error.errno in _FULL:
        return "Free some disk space."
    if sys.platform == "win32":
        if isinstance(error, PermissionError) and os.path.isfile(path):
            return "Close the program that has this file open, or make the file writable."
        tried = (os.path.abspath(name) for name in (path, error.filename) if name)
        if max(map(len, tried)) > _LONGEST_ON_WINDOWS:
            return "Choose a folder with a shorter path, or switch on Windows' long paths."
    return "Choose another folder, or make this one writable."
