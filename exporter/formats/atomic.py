"""Writing several files so that all of them arrive, or none."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ..findings import RigidKitError


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write `files` and any folders they need. After a failure, all is as it was before.

    Every file is first written whole under another name, so that not even a power cut leaves a
    part of one under its own.
    """
    path = Path()
    try:
        with ExitStack() as undo, ExitStack() as tidy:
            drafts = {}
            for path, data in files.items():
                _make_folder(path.parent, undo)
                drafts[path] = _spare_name(path.parent, tidy)
                _write(drafts[path], data)
            with ExitStack() as restore:
                for path, draft in drafts.items():
                    _keep_earlier(path, restore, tidy)
                    os.replace(draft, path)
                restore.pop_all()
            undo.pop_all()
    except OSError as error:
        raise _unwritable(path, error) from None


def check_writable(folder: Path) -> None:
    """Refuse a folder that `write_all` would fail in, before any work is spent. Leaves no trace."""
    try:
        with ExitStack() as undo:
            _make_folder(folder, undo)
            _spare_name(folder, undo).touch(exist_ok=False)
    except OSError as error:
        raise _unwritable(folder, error) from None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for step in (*reversed(folder.parents), folder):
        if step.is_dir():
            continue
        if step.is_file():
            raise NotADirectoryError(errno.ENOTDIR, f"{step} is a file, not a folder")
        step.mkdir(exist_ok=True)
        undo.callback(_remove, step)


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


def _keep_earlier(path: Path, restore: ExitStack, tidy: ExitStack) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "A folder has that name")
    if not path.exists():
        restore.callback(_remove, path)
        return
    earlier = _spare_name(path.parent, tidy)
    try:
        os.link(path, earlier)
    except OSError:  # FAT and many network drives have no hard links
        shutil.copy2(path, earlier)
    restore.callback(os.replace, earlier, path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()


def _unwritable(path: Path, error: OSError) -> RigidKitError:
    full = error.errno == errno.ENOSPC
    return RigidKitError(
        "output-unwritable",
        f"Cannot write here: {error.strerror or error}. Nothing was changed.",
        "Free some disk space." if full else "Choose another folder, or make this one writable.",
        path=str(path),
    )
