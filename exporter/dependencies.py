"""The files that an input's export depends on, whether they are there or not."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

PROJECT_FILE = "rigidkit.toml"

_sought: ContextVar[list[Path] | None] = ContextVar("sought", default=None)


@dataclass(frozen=True)
class Dependency:
    """One file; or with `patterns`, all that match one of them in a folder."""

    path: str  # from the input's folder if it moves with the input, and else absolute
    patterns: tuple[str, ...] = ()  # as for glob


def from_folder(folder: str, path: str) -> str:
    """`path` from `folder`, unless another drive or a link keeps that from leading to it."""
    try:
        relative = os.path.relpath(path, folder)
    except ValueError:
        return os.path.realpath(path)
    leads_there = os.path.realpath(os.path.join(folder, relative)) == os.path.realpath(path)
    return relative if leads_there else os.path.realpath(path)


def is_there(path: Path) -> bool:
    """Whether a file that an input names exists. `watching` hears of it either way."""
    if (sought := _sought.get()) is not None:
        sought.append(path)
    return os.path.isfile(path)


@contextmanager
def watching() -> Iterator[list[Path]]:
    """A list that gains each path that `is_there` is asked about."""
    sought: list[Path] = []
    token = _sought.set(sought)
    try:
        yield sought
    finally:
        _sought.reset(token)


def project_file(path: Path) -> Path | None:
    """The nearest `rigidkit.toml`, in any letter case, so that all systems find the same one."""
    for folder in Path(os.path.abspath(path)).parents:
        try:
            names = sorted(name for name in os.listdir(folder) if name.lower() == PROJECT_FILE)
        except OSError:  # a folder that may be entered but not listed
            names = []
        for name in (PROJECT_FILE, *names):
            if os.path.isfile(folder / name):
                return folder / name
    return None
