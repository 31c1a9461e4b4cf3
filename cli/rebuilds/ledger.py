"""What was exported into a folder, and from what: a record for each input, in `.rigidkit`.

Records lie beside the outputs so that they travel with them, to a CI cache or from a shard. One
that is lost or cannot be understood costs a rebuild, and no more.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

from ...exporter.dependencies import Dependency
from ...exporter.findings import Finding, Severity
from ...exporter.targets.names import folded
from ..inputs import Input
from ..locks import lock
from .stamps import Stamp, digest_of_name

FOLDER = ".rigidkit"


@dataclass(frozen=True)
class Record:
    source: str  # the input, from the folder of its outputs
    owned: tuple[str, ...]  # its outputs, with those that earlier runs left in other formats
    outputs: Mapping[str, str]  # the digest of each, by its path from that folder
    recipe: str  # a digest of the versions and the settings
    stamps: tuple[Stamp, ...]
    bodies: int
    content: str
    findings: tuple[Finding, ...]
    status: str = ""  # of its outputs once all had arrived, which spares reading them

    def encode(self) -> bytes:
        findings = tuple(replace(finding, fix=None) for finding in self.findings)
        return json.dumps(asdict(replace(self, findings=findings)), indent=1).encode()


def place(folder: Path, stem: str) -> Path:
    """Stems that some system takes for the same share a record."""
    return folder / FOLDER / f"{digest_of_name(stem)[:32]}.json"


def read(folder: Path, stem: str) -> Record | None:
    try:
        return _decode(json.loads(place(folder, stem).read_bytes()))
    except (OSError, ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None


def rival(entry: Input, outputs: Sequence[Path]) -> Path | None:
    """Another input, that still exists, whose outputs from an earlier run are in the way."""
    own = entry.folder, entry.stem
    places = {_spot(output) for output in outputs}
    for folder, stem in dict.fromkeys([own, *(one for path in outputs for one in _makers(path))]):
        if (record := read(folder, stem)) is None:
            continue
        source = os.path.normpath(os.path.join(os.path.realpath(folder), record.source))
        if not os.path.isfile(source) or _is_same(source, entry.path):
            continue
        standing = {_spot(folder / name) for name in record.owned if os.path.exists(folder / name)}
        if standing and ((folder, stem) == own or standing & places):
            return Path(source)
    return None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other runs from writing in `folder`, where the drive allows. Raises OSError."""
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        with suppress(PermissionError):  # another user's, on a shared drive
            lock(held.enter_context((folder / FOLDER / "lock").open("ab")), wait=True)
        yield


def sweep(folder: Path) -> None:
    """Remove the drafts of a run that was killed. A living run holds the lock while it has any."""
    with suppress(OSError):
        if drafts := [name for name in os.listdir(folder / FOLDER) if name.endswith(".tmp")]:
            with (folder / FOLDER / "lock").open("ab") as file:
                for name in drafts if lock(file, wait=False) else ():
                    (folder / FOLDER / name).unlink(missing_ok=True)


def _makers(output: Path) -> Iterator[tuple[Path, str]]:
    """The folders and stems that could give `output`: `a/b.c.glb` is of `b`, `b.c` or `a`."""
    words = output.name.split(".")
    for count in range(1, len(words)):
        yield output.parent, ".".join(words[:count])
    inner = Path(os.path.abspath(output.parent))
    words = inner.name.split(".")
    for count in range(1, len(words) + 1):
        yield inner.parent, ".".join(words[:count])


def _spot(path: Path) -> str:
    return folded(os.path.realpath(path))


def _is_same(first: str, second: Path) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def _decode(data: Any) -> Record:
    """Keys that a later version adds are passed over, so that its outputs keep their owner."""
    outputs = dict(data["outputs"])
    return Record(
        _text(data["source"]),
        tuple(map(_text, data["owned"])),
        dict(zip(map(_text, outputs), map(_text, outputs.values()), strict=True)),
        _text(data["recipe"]),
        tuple(map(_stamp, data["stamps"])),
        int(data["bodies"]),
        _text(data["content"]),
        tuple(map(_finding, data["findings"])),
        _text(data["status"]),
    )


def _stamp(data: Any) -> Stamp:
    path, patterns = data["dependency"]["path"], data["dependency"]["patterns"]
    dependency = Dependency(_text(path), tuple(map(_text, patterns)))
    return Stamp(dependency, _text(data["content"]), _text(data["status"]))


def _finding(data: Any) -> Finding:
    if data["severity"] not in get_args(Severity):
        raise ValueError(data["severity"])
    code, message, remedy = (_text(data[key]) for key in ("code", "message", "remedy"))
    name = None if data["object"] is None else _text(data["object"])
    position: Any = data["position"] and tuple(map(float, data["position"]))
    others = tuple(map(_text, data["others"]))
    return Finding(code, data["severity"], name, message, remedy, position, others)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value
