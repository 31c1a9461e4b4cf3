"""The values that options take, each read from its text or refused in words."""

from __future__ import annotations

import argparse
import glob
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from ..exporter.spelling import quote, suggest
from .batches import Shard

# The exporter's own lists come with NumPy, which parsing must not wait for. A test compares them.
FORMATS = ("json", "binary", "gltf", "godot", "unreal")
DEFAULT_FORMATS = ("json", "binary")
PLAYBACKS = ("physics", "nodes", "skin")
_LONGEST_SIMULATION = 86_400.0  # s


def path(text: str) -> Path:
    if not text:  # an unset shell variable, which Path would take for the current folder
        raise argparse.ArgumentTypeError("The path is empty.")
    return Path(os.path.expanduser(text))


def expanded(paths: list[Path]) -> list[Path]:
    """With `*.blend` as the files that it matches: the shells of Windows leave that to us."""
    if sys.platform != "win32":
        return paths
    # No name there may hold * or ?, but any may hold [.
    patterns = (str(each).replace("[", "[[]") for each in paths)
    return [
        Path(name)
        for given, pattern in zip(paths, patterns, strict=True)
        for name in sorted(glob.glob(pattern)) or [str(given)]
    ]


def page(text: str) -> Path:
    """By its suffix, so that `--html level.blend` does not write over the level."""
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f'Give a name that ends in .html, not "{text}".')
    return path(text)


def formats(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name not in FORMATS:
            hint = suggest(name, FORMATS)
            raise argparse.ArgumentTypeError(f"There is no format {quote(name)}. {hint}")
    return names


def jobs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'Give a whole number of at least 1, not "{text}".')
    return int(text)


def limit(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f'Give a number of seconds above 0, not "{text}".')


def shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f'Give K/N, with K from 1 to N, as in 2/8; not "{text}".')
    return Shard(int(match[1]), int(match[2]))


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= _LONGEST_SIMULATION:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f'Give a number from 0 to {_LONGEST_SIMULATION:g}, not "{text}".'
    )
