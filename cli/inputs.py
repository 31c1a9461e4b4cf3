"""Which files a batch holds, and where the outputs of each go."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..exporter.findings import RigidKitError
from ..exporter.formats.files import unreadable


@dataclass(frozen=True)
class Input:
    path: Path
    folder: Path = Path()  # of its outputs
    error: RigidKitError | None = None  # why it cannot be exported, where that shows unopened

    @property
    def stem(self) -> str:
        """A backup keeps its whole name, so that it never takes the place of its original."""
        return self.path.stem if self.path.suffix.lower() == ".blend" else self.path.name


def is_blend(path: Path) -> bool:
    """Whether it is named as a .blend, or as a backup of one."""
    return re.fullmatch(r"\.blend\d*", path.suffix.lower()) is not None


def gather(paths: Sequence[Path], output: Path | None) -> list[Input]:
    """Every input once, in a fixed order. One whose outputs are another's gets an error."""
    inputs = []
    owners: dict[str, Path] = {}
    for entry in (entry for path in paths for entry in _expand(path, output)):
        # Compared as Windows and macOS do, since outputs are shared with those.
        target = os.path.join(os.path.realpath(entry.folder), entry.stem)
        key = unicodedata.normalize("NFC", target).casefold()
        if entry.error:
            inputs.append(entry)
        elif key not in owners:
            owners[key] = entry.path
            inputs.append(entry)
        elif os.path.realpath(owners[key]) != os.path.realpath(entry.path):
            inputs.append(replace(entry, error=_clash(owners[key])))
    return inputs


def _expand(path: Path, output: Path | None) -> list[Input]:
    if not os.path.isdir(path):
        return [Input(path, output or path.parent, check_blend(path))]
    found = list(_walk(path, output or path, frozenset()))
    return found or [Input(path, error=_empty())]


def _walk(folder: Path, output: Path, above: frozenset[str]) -> Iterator[Input]:
    real = os.path.realpath(folder)
    if real in above:  # a link back up the tree
        return
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError as error:
        yield Input(folder, error=unreadable(folder, error))
        return
    for name in names:
        if os.path.isdir(folder / name):
            yield from _walk(folder / name, output / name, above | {real})
        elif name.lower().endswith(".blend"):
            yield Input(folder / name, output, check_blend(folder / name))


def check_blend(path: Path) -> RigidKitError | None:
    """What is wrong with `path`, as far as that shows without the seconds that Blender takes."""
    try:
        path.stat()
    except OSError as error:
        return unreadable(path, error)
    if is_blend(path) and path.is_file():
        return None
    return RigidKitError(
        "file-wrong-kind", "This is not a .blend file.", "Give a file that Blender has saved."
    )


def _empty() -> RigidKitError:
    return RigidKitError(
        "folder-empty",
        "There is no .blend file in this folder or below it.",
        "Check the path; hidden folders and .blend1 backups are passed over.",
    )


def _clash(owner: Path) -> RigidKitError:
    return RigidKitError(
        "output-clash",
        f"Its outputs would take the place of those of {owner}.",
        "Rename one of the two, or export a folder that holds both, whose tree is then mirrored.",
    )
