"""The two versions of a file that git hands to a diff driver."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..exporter.dependencies import project_file


@dataclass(frozen=True)
class Revision:
    path: Path  # in the working tree
    content: Path | None  # often a temporary copy; None if the file was added or deleted


def revisions(arguments: Sequence[str]) -> tuple[Revision, Revision]:
    """From git's path, then file, hash and mode twice, then for a rename the new path."""
    old_path, old_file, _, old_mode, new_file, _, new_mode, *renamed = arguments
    new_path = renamed[0] if renamed else old_path
    return (
        Revision(Path(old_path), None if old_mode == "." else Path(old_file)),
        Revision(Path(new_path), None if new_mode == "." else Path(new_file)),
    )


def at_home(content: Path, path: Path, scratch: Path) -> Path:
    """A copy of `content` under `scratch` that finds what it would find at `path`.

    Libraries, caches and `rigidkit.toml` are found by the file's own place and name. So the
    folders above `path` are made anew, each with links to all else that the real one holds.
    """
    home = Path(os.path.abspath(path))
    if Path(os.path.abspath(content)) == home:
        return path
    copy = scratch / home.relative_to(home.anchor)
    copy.parent.mkdir(parents=True)
    shutil.copyfile(content, copy)
    for real, mirror in zip(home.parents, copy.parents, strict=False):
        with suppress(OSError):  # the folder is gone, or Windows allows no links
            for name in set(os.listdir(real)) - set(os.listdir(mirror)):
                (mirror / name).symlink_to(real / name, os.path.isdir(real / name))
    settings = project_file(home)
    if settings and not (mirrored := scratch / settings.relative_to(home.anchor)).exists():
        shutil.copyfile(settings, mirrored)
    return copy
