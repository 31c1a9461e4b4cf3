"""The formats by name, and loading and saving by path."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .. import limits
from ..findings import RigidKitError, unreadable
from ..garbage import rare_collections
from ..scene import Scene
from . import binary, text
from .atomic import write_all
from .document import Document, to_document, wrong_kind


@dataclass(frozen=True)
class Format:
    suffix: str
    encode: Callable[[Document], bytes]


FORMATS = {"json": Format(".rk.json", text.encode), "binary": Format(".rkb", binary.encode)}

# Files that are easily given by mistake, by how they start.
_LOOKALIKES = {
    b"BLENDER": "a .blend file",
    b"\x28\xb5\x2f\xfd": "compressed, as a .blend file may be",
    b"\x1f\x8b": "compressed, as a .blend file may be",
    b"glTF": "a glTF file",
    b"version https://git-lfs": "a Git LFS pointer, whose content `git lfs pull` fetches",
}


def load(path: str | os.PathLike[str]) -> Scene:
    """The Scene in a `.rk.json` or `.rkb` file. Raises RigidKitError if it cannot be used."""
    try:
        return decode(limits.read_within(Path(path), limits.MOST_FILE_BYTES))
    except OSError as error:
        raise unreadable(path, error) from None
    except MemoryError:
        remedy = "Close other programs, or load the .rkb form, which needs far less than JSON."
        raise RigidKitError(
            "out-of-memory", "Memory ran out as it was read.", remedy, path=os.fspath(path)
        ) from None
    except RigidKitError as error:
        error.path = os.fspath(path)
        raise


@rare_collections()
def save(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Write `scene` whole or not at all, in the form that the suffix of `path` names."""
    target = Path(path)
    forms = [form for form in FORMATS.values() if form.suffix.endswith(target.suffix.lower())]
    try:
        if len(forms) != 1:
            suffixes = " or ".join(form.suffix for form in FORMATS.values())
            raise RigidKitError(
                "format-unknown", "The name does not say the format.", f"End it with {suffixes}."
            )
        data = _encoded(to_document(scene), forms[0])
    except RigidKitError as error:
        error.path = os.fspath(path)
        raise
    write_all({target: data})


@rare_collections()
def encode(scene: Scene, formats: Iterable[str]) -> dict[str, bytes]:
    """What `scene` gives in each of `formats`, by the suffix of its file."""
    forms = [FORMATS[name] for name in formats]
    document = to_document(scene)
    return {form.suffix: _encoded(document, form) for form in forms}


def _encoded(document: Document, form: Format) -> bytes:
    """Nothing is written that `load` would refuse."""
    data = form.encode(document)
    limits.check_size(len(data), limits.MOST_FILE_BYTES)
    return data


@rare_collections()
def decode(data: bytes) -> Scene:
    """The Scene in either form. The content tells which, so a renamed file still loads."""
    if binary.recognises(data):
        return binary.decode(data)
    for start, what in _LOOKALIKES.items():
        if data.startswith(start):
            raise wrong_kind(what)
    return text.decode(data)
