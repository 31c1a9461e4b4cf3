"""What was last read of each of a scene's objects. It holds nothing of Blender's but numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.source import SourceMesh, SourceObject
from ...exporter.tidying import NOISE
from .links import Links

# A motion is rigid if it changes no length by more than this share. It is made of two matrices.
RIGID = 4 * NOISE


@dataclass(eq=False)
class Entry:
    """One object of the scene, with its instances."""

    name: str
    placed: list[SourceObject]  # none for an object of the rigid body world that is only instanced
    findings: list[Finding]
    matrix: Array  # (4, 4): its own in `placed`, in metres
    pose: Array  # (4, 4): where it has been moved since; else `matrix` itself

    def move_to(self, pose: Array) -> Array | None:
        """The rigid motion, (4, 4), since the last move. None if it is scaled or sheared too."""
        with np.errstate(all="ignore"):
            try:
                turn = pose[:3, :3] @ np.linalg.inv(self.matrix[:3, :3])
                motion: Array = pose @ np.linalg.inv(self.pose)
            except np.linalg.LinAlgError:
                return None
            strain = np.abs(turn.T @ turn - np.eye(3)).max()
            if not (strain <= RIGID and np.linalg.det(turn) > 0 and np.isfinite(motion).all()):
                return None
        self.pose = pose
        return motion

    def current(self) -> list[SourceObject]:
        """`placed`, as reading would give it now."""
        if self.pose is not self.matrix:
            motion = self.pose @ np.linalg.inv(self.matrix)
            self.placed = [
                replace(item, matrix=motion @ item.matrix if item.instancer else self.pose)
                for item in self.placed
            ]
            self.matrix = self.pose
        return self.placed


class Ledger:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}  # by session_uid, which survives undo and renaming
        self.owners: dict[str, int] = {}  # of each placed name
        self.links = Links()
        self.is_changed = False  # since the last assembly, by more than moves
        self.moved: set[int] = set()  # since then

    def record(
        self, names: Mapping[int, str], placed: Sequence[SourceObject], findings: list[Finding]
    ) -> None:
        """Keep a reading of the objects `names`. What is as it was stays the same object."""
        about: dict[str | None, list[Finding]] = {}
        for finding in findings:
            about.setdefault(finding.object, []).append(finding)
        families = _families(placed)
        for uid, name in names.items():
            old = self.entries.get(uid)
            known = {item.name: item for item in old.current()} if old else {}
            items = [_kept(known.get(item.name), item) for item in families.get(name, ())]
            subjects = dict.fromkeys(one for item in items for one in (item.name, item.original))
            own = [finding for subject in subjects for finding in about.get(subject, ())]
            if old and (old.name, old.placed, old.findings) == (name, items, own):
                continue
            self.drop([uid] if old else [])
            matrix = next((item.matrix for item in items if item.name == name), np.eye(4))
            self.entries[uid] = Entry(name, items, own, matrix, matrix)
            self.links.add(uid, items)
            self.owners.update((item.name, uid) for item in items)
            self.is_changed = True

    def drop(self, uids: Iterable[int]) -> None:
        for uid in uids:
            self.links.remove(uid)
            for item in self.entries.pop(uid).placed:
                if self.owners.get(item.name) == uid:
                    del self.owners[item.name]
            self.is_changed = True

    def objects(self, uids: Iterable[int] | None = None) -> tuple[SourceObject, ...]:
        placed = (item for entry in self._among(uids) for item in entry.current())
        return tuple(sorted(placed, key=lambda item: item.name))

    def findings(self, uids: Iterable[int] | None = None) -> list[Finding]:
        found = (finding for entry in self._among(uids) for finding in entry.findings)
        return sorted(found, key=lambda finding: finding.object or "")

    def _among(self, uids: Iterable[int] | None) -> Iterable[Entry]:
        return self.entries.values() if uids is None else (self.entries[uid] for uid in uids)


def _families(placed: Sequence[SourceObject]) -> dict[str, list[SourceObject]]:
    """The objects and instances, by the name of the outermost instancer."""
    hosts = {item.name: item.instancer for item in placed}
    families: dict[str, list[SourceObject]] = {}
    for item in placed:
        top = item.name
        while (host := hosts[top]) is not None:
            top = host
        families.setdefault(top, []).append(item)
    return families


def _kept(old: SourceObject | None, new: SourceObject) -> SourceObject:
    return old if old is not None and is_same(old, new) else new


def is_same(old: Any, new: Any) -> bool:
    if old is new or type(old) is not type(new) or isinstance(old, SourceMesh):
        return old is new  # equal meshes are one object
    if isinstance(old, np.ndarray):
        return np.array_equal(old, new)
    if is_dataclass(old):
        return all(map(is_same, vars(old).values(), vars(new).values()))
    return bool(old == new)
