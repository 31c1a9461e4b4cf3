"""A Scene as a document, and back: all that the JSON and the binary form have in common."""

from __future__ import annotations

from collections.abc import Sized
from copy import copy
from itertools import product
from typing import Any

from .. import limits
from ..findings import RigidKitError
from ..scene import Scene
from ..spelling import nearest, quote
from ..templates import named_in
from .controllers.checks import check_controllers
from .faults import Fault, check_first_key, check_keys, expected
from .kinds import Arrays, Kind, ListOf, Reader, Writer, each, read_key
from .scalars import Integer
from .soft import check_pins
from .surroundings.checks import check_surroundings
from .tables import TABLES, WORLD, Table

FORMAT = "rigidkit"
VERSION = 1
_KEYS = ("format", "version", "world", *(table.key for table in TABLES))
_NAMING_BODIES = {"joints": ("body", "base"), "scenery": ("carrier",), "markers": ("carrier",)}
_MANY = 16  # entries, from which a table is read sooner by its columns than one by one
_RUN = 500  # entries that are read at once: their data stays in the processor's cache

Document = dict[str, Any]


def to_document(scene: Scene) -> Document:
    writer = Writer()
    document: Document = {"format": FORMAT, "version": VERSION}
    try:
        _check_names(scene)
        _check_references(scene)
        document["world"] = WORLD.write(scene.settings, writer)
        for table in TABLES:
            entries = writer.tables[table.key] if table.shared else getattr(scene, table.key)
            _check_count(table.key, entries)
            if entries or table.core:
                try:
                    document[table.key] = ListOf(table.entry).write(entries, writer)
                except Fault as fault:
                    raise fault.inside(table.key) from None
    except Fault as fault:
        raise RigidKitError(
            "scene-unstorable",
            f"The scene holds a value that the format cannot. {fault}",
            fault.hint or "Correct that value and export again.",
            object=fault.owner,
        ) from None
    return document


def from_document(document: Any, arrays: Arrays) -> Scene:
    """The Scene in `document`, which is used up."""
    if not isinstance(document, dict) or not _states_format(document):
        raise wrong_kind(f'JSON without "format": "{FORMAT}"')
    if document.get("format", FORMAT) != FORMAT:
        raise wrong_kind(f'JSON whose "format" is {quote(document["format"])}, not "{FORMAT}"')
    try:
        return _read(document, Reader(arrays))
    except Fault as fault:
        raise RigidKitError(
            "file-invalid",
            str(fault),
            fault.hint or "Correct it, or export the file again.",
            object=fault.owner,
        ) from None


def _states_format(document: Document) -> bool:
    """Even under a key that is misspelt."""
    keys = (key for key, value in document.items() if value == FORMAT)
    return "format" in document or any(nearest(key, ["format"]) for key in keys)


def _read(document: Document, reader: Reader) -> Scene:
    # The version comes first: keys that are unknown here are no fault in a newer file.
    check_first_key(document, "format")
    check_first_key(document, "version")
    check_version(read_key(Integer(least=1), document, "version", reader))
    check_keys(document, _KEYS, ())
    stated = {"world": {}, **{table.key: [] for table in TABLES}, **document}
    for key, entries in stated.items():
        if isinstance(entries, list):
            _check_count(key, entries)
    for table in reversed(TABLES):
        reader.tables[table.key] = _read_table(table, stated, reader)
    lists = {table.key: reader.tables[table.key] for table in TABLES if not table.shared}
    scene = Scene(read_key(WORLD, stated, "world", reader), **lists)
    _check_names(scene)
    _check_references(scene)
    return scene


def _read_table(table: Table, stated: Document, reader: Reader) -> tuple[Any, ...]:
    """Run by run. Each run's values take its place, so that its data is freed while it is near."""
    entries = stated[table.key]
    try:
        if not isinstance(entries, list):
            raise expected("a list", entries)
        # Shapes of one mesh are built once only if they are read together.
        length = limits.MOST_ENTRIES if table.shared else _RUN
        for first in range(0, len(entries), length):
            run = slice(first, first + length)
            entries[run] = _read_run(table.entry, entries[run], first, reader)
    except Fault as fault:
        raise fault.inside(table.key) from None
    return tuple(entries)


def _read_run(kind: Kind, entries: list[Any], first: int, reader: Reader) -> list[Any]:
    if len(entries) >= _MANY:
        unspent = copy(reader.arrays)
        try:
            return kind.read_all(entries, reader)
        except Fault:  # which is the first, and where, shows when they are read one by one
            reader.arrays = unspent
    return each(kind.read, entries, reader, first)


def _check_count(key: str, entries: Sized) -> None:
    if len(entries) > limits.MOST_ENTRIES:
        problem = f"it has {len(entries):,} entries, and the limit is {limits.MOST_ENTRIES:,}"
        raise Fault(problem, "Split the level into several files.").inside(key)


def _check_names(scene: Scene) -> None:
    _check_unique(scene, "bodies", "scenery", "markers", "soft_bodies")
    _check_unique(scene, "joints")
    if scene.pieces:
        _check_pieces(scene)


def _check_pieces(scene: Scene) -> None:
    """They become bodies, so their names must be free in the whole file."""
    taken = {entry.name for entry in scene.entries}
    for index, entry in enumerate(scene.bodies):
        for number, piece in enumerate(entry.fracture.pieces if entry.fracture else ()):
            if piece.name and piece.name in taken:
                fault = Fault(f"something else already has the name {quote(piece.name)}")
                fault = fault.inside(number).inside("pieces").inside("fracture")
                raise fault.inside(index).inside("bodies")
            taken.add(piece.name)


def _check_references(scene: Scene) -> None:
    names = {entry.name for entry in scene.bodies}
    for table, keys in _NAMING_BODIES.items():
        for (index, item), key in product(enumerate(getattr(scene, table)), keys):
            if isinstance(name := getattr(item, key), str) and name not in names:
                fault = Fault(f"no body is named {quote(name)}")
                fault.owner = item.name or None
                raise fault.inside(key).inside(index).inside(table)
    check_controllers(scene)
    check_surroundings(scene)
    check_pins(scene)
    _check_templates(scene)


def _check_templates(scene: Scene) -> None:
    if all(entry.spawns_with is None for entry in named_in(scene)):
        return
    heads = {entry.name for entry in named_in(scene) if entry.spawns_with is None}
    for table in ("bodies", "scenery", "markers", "soft_bodies"):
        for index, entry in enumerate(getattr(scene, table)):
            if (head := entry.spawns_with) is not None and head not in heads:
                fault = Fault(f"nothing that spawns by itself is named {quote(head)}")
                fault.owner = entry.name or None
                raise fault.inside("spawns_with").inside(index).inside(table)


def _check_unique(scene: Scene, *keys: str) -> None:
    names = [entry.name for key in keys for entry in getattr(scene, key)]
    if len(set(names)) == len(names):
        return
    taken: dict[str, str] = {}
    for key in keys:
        for index, entry in enumerate(getattr(scene, key)):
            if entry.name and entry.name in taken:
                fault = Fault(f"{taken[entry.name]} already has the name {quote(entry.name)}")
                raise fault.inside(index).inside(key)
            taken[entry.name] = f"{key}[{index}]"


def check_version(version: int) -> None:
    if version > VERSION:
        raise RigidKitError(
            "file-too-new",
            f"The file has format version {version}, and this RigidKit reads up to {VERSION}.",
            "Update RigidKit, or export the .blend again with this one.",
        )


def wrong_kind(what: str) -> RigidKitError:
    return RigidKitError(
        "file-wrong-kind",
        f"This is not a scene that RigidKit exported: it is {what}.",
        "Give a .rkb or .rk.json file, as `rigidkit export` makes from a .blend.",
    )


def truncated(detail: str) -> RigidKitError:
    return RigidKitError(
        "file-truncated", f"The file is cut short: {detail}.", "Copy or export it again."
    )


def damaged(detail: str, remedy: str = "Copy or export it again.") -> RigidKitError:
    return RigidKitError("file-damaged", f"The file is damaged: {detail}.", remedy)
