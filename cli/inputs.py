"""Which files a batch holds, and where the outputs of each go."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..exporter.findings import RigidKitError, unreadable
from ..exporter.meshfiles.kinds import SUFFIXES, is_mesh_file
from ..exporter.targets.names import folded
from ..exporter.targets.ownership import check_not_authored, is_output

KINDS = f".blend, {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"


@dataclass(frozen=True)
class Input:
    path: Path
    folder: Path = Path()  # of its outputs
    error: RigidKitError | None = None  # why it cannot be exported, where that shows unopened
    has_namesake: bool = False  # another input in its folder differs only in its suffix
    below: str = ""  # its path from the folder that was given, if one was

    @property
    def stem(self) -> str:
        """A backup or a namesake keeps its whole name, and so takes no other's place."""
        plain = is_mesh_file(self.path) and not self.has_namesake
        return self.path.stem if plain or self.path.suffix.lower() == ".blend" else self.path.name


def is_blend(path: Path) -> bool:
    """Whether it is named as a .blend, or as a backup of one."""
    return re.fullmatch(r"\.blend\d*", path.suffix.lower()) is not None


def needs_blender(path: Path) -> bool:
    return is_blend(path) or is_mesh_file(path)


def gather(paths: Sequence[Path], output: Path | None) -> list[Input]:
    """Every input once, in a fixed order. One whose outputs are another's gets an error."""
    inputs = []
    owners: dict[str, Path] = {}
    stems_in = cache(_stems_in)
    for entry in (entry for path in paths for entry in _expand(path, output)):
        # By what is on the disk, not by what was asked for, so that separate runs agree.
        namesakes = stems_in(entry.path.parent)[folded(entry.path.stem)]
        entry = replace(entry, has_namesake=namesakes > 1)
        key = folded(os.path.join(os.path.realpath(entry.folder), entry.stem))
        if entry.error:
            inputs.append(entry)
        elif key not in owners:
            owners[key] = entry.path
            inputs.append(entry)
        elif os.path.realpath(owners[key]) != os.path.realpath(entry.path):
            inputs.append(replace(entry, error=_clash(owners[key])))
    return inputs


def gather_unwritten(paths: Sequence[Path]) -> list[Input]:
    """Every input once, for a command with no outputs. An export counts where it is named."""
    inputs: dict[str, Input] = {}
    for path in paths:
        is_export = not (os.path.isdir(path) or needs_blender(path))
        for entry in [Input(path)] if is_export else _expand(path, None):
            inputs.setdefault(os.path.realpath(entry.path), entry)
    return list(inputs.values())


def _stems_in(folder: Path) -> Counter[str]:
    try:
        return Counter(folded(path.stem) for path in folder.iterdir() if _is_picked(path))
    except OSError:
        return Counter()


def _is_picked(path: Path) -> bool:
    """Whether a folder that holds `path` stands for it."""
    return path.suffix.lower() == ".blend" or (is_mesh_file(path) and not is_output(path))


def _expand(path: Path, output: Path | None) -> list[Input]:
    if not os.path.isdir(path):
        return [Input(path, output or path.parent, check_input(path))]
    found = [
        replace(entry, below=entry.path.relative_to(path).as_posix())
        for entry in _walk(path, output or path, frozenset())
    ]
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
        elif _is_picked(folder / name):
            yield Input(folder / name, output, check_input(folder / name))


def check_input(path: Path) -> RigidKitError | None:
    """What is wrong with `path`, as far as that shows without the seconds that Blender takes."""
    try:
        path.stat()
    except OSError as error:
        return unreadable(path, error)
    if needs_blender(path) and path.is_file():
        return None
    return RigidKitError(
        "file-wrong-kind", "This is not a scene or a mesh file.", f"Give a {KINDS} file."
    )


def _empty() -> RigidKitError:
    return RigidKitError(
        "folder-empty",
        f"There is no {KINDS} file in this folder or below it.",
        "Check the path; hidden folders, .blend1 backups and RigidKit's exports are passed over.",
    )


class Claims:
    """The files of a batch that no output may replace: its inputs, and the outputs so far."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        self._inputs = {folded(os.path.realpath(entry.path)): entry.path for entry in inputs}
        self._outputs: dict[str, Path] = {}  # the input that each came from

    def claim(self, entry: Input, outputs: Sequence[Path]) -> None:
        """Raises RigidKitError."""
        places = [os.path.realpath(output) for output in outputs]
        for output, place in zip(outputs, places, strict=True):
            if (victim := self._inputs.get(folded(place))) is not None:
                message = f"Its output {output} would take the place of the input {victim}."
                raise RigidKitError("output-clash", message, "Choose another folder with --output.")
            if (owner := self._outputs.get(folded(place))) is not None:
                raise _clash(owner)
        if os.path.realpath(entry.folder) == os.path.realpath(entry.path.parent):
            check_not_authored(outputs)
        self._outputs |= dict.fromkeys(map(folded, places), entry.path)


def _clash(owner: Path) -> RigidKitError:
    return RigidKitError(
        "output-clash",
        f"Its outputs would take the place of those of {owner}.",
        "Rename one of the two, or export a folder that holds both, whose tree is then mirrored.",
    )
