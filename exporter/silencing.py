"""Findings that the artist has heard, and wants to hear no more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .findings import Finding
from .scene import Scene
from .settings import Settings
from .source import Source, SourceObject


def audible(
    findings: Iterable[Finding],
    settings: Settings,
    source: Source | None,
    scene: Scene | None = None,
) -> tuple[Finding, ...]:
    """All but those that the project silences, or their object, or what that belongs to.

    `scene` says which objects are parts of a body. An error that stops a file is raised, and so
    never comes here.
    """
    told = [finding for finding in findings if finding.code not in settings.checks.silence]
    if not (told and source and any(item.game.silenced for item in source.objects)):
        return tuple(told)
    items = {item.name: item for item in source.objects}
    roots = _roots(scene) if scene else {}

    def is_silenced(name: str, code: str) -> bool:
        owners = (_named(name, items), items.get(roots.get(name, "")))
        return any(_silences(owner, code, items) for owner in owners)

    return tuple(each for each in told if not is_silenced(each.object or "", each.code))


def _roots(scene: Scene) -> dict[str, str]:
    """For each part of a body and each of its pieces, the object that the body was made of."""
    roots: dict[str, str] = {}
    for entry in scene.bodies:
        if entry.sources:
            names = [item.name for item in entry.sources]
            names += (piece.name for piece in (entry.fracture.pieces if entry.fracture else ()))
            roots.update(dict.fromkeys(names, names[0]))
    return roots


def _named(name: str, items: Mapping[str, SourceObject]) -> SourceObject | None:
    """A ragdoll's limb is no object, and is named "armature/bone"."""
    while name and name not in items:
        name = name.rpartition("/")[0]
    return items.get(name)


def _silences(item: SourceObject | None, code: str, items: Mapping[str, SourceObject]) -> bool:
    while item is not None and code not in item.game.silenced:
        item = items.get(item.instancer or "")
    return item is not None
