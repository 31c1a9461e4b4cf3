"""Which bodies are exported as animation, and in what form."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ..findings import Finding
from ..meshfiles.kinds import is_mesh_file
from ..scene import Scene, SceneBody
from ..settings import Playback
from ..source import Source, SourceObject
from . import remarks
from .running import controlled, simulated_rows


def stated_playback(item: SourceObject, named: Mapping[str, SourceObject]) -> Playback | None:
    """Its own, else its instancers', else that of the nearest collection around any of them."""
    chain = [item]
    while (instancer := named.get(chain[-1].instancer or "")) is not None:
        chain.append(instancer)
    own = (each.game.playback for each in chain)
    around = (collection.playback for each in chain for collection in each.collections)
    return next((form for form in (*own, *around) if form), None)


def unless_stated(entry: SceneBody, default: Playback, *, is_controlled: bool) -> Playback:
    """A whole scene's setting does not mean the bodies that the game steers."""
    return "physics" if is_controlled or entry.role in ("actor", "projectile") else default


def chosen_forms(
    source: Source, scene: Scene, default: Playback, findings: list[Finding]
) -> dict[int, Playback]:
    """By the body's place in the Scene. Those that stay physical are left out."""
    if is_mesh_file(Path(source.path)):  # its props have no timeline, and nothing to land on
        return {}
    named = {item.name: item for item in source.objects}
    carriers = {entry.carrier for entry in scene.scenery}
    forms: dict[int, Playback] = {}
    entries, heads = {entry.name: entry for entry in scene.bodies}, controlled(scene)
    with_cloth = (entry.name for entry in scene.bodies if entry.clip or entry.name in carriers)
    clothed = {heads.get(name, name) for name in with_cloth}
    breakable = (row for row, entry in enumerate(scene.bodies) if entry.fracture)
    for row in sorted({*simulated_rows(scene), *breakable}):
        entry = scene.bodies[row]
        head = entries[heads.get(entry.name, entry.name)]  # wheels and wagons do as it does
        unstated = unless_stated(head, default, is_controlled=entry.name in heads)
        form = stated_playback(head.sources[0], named) or unstated
        if form == "physics" or not entry.enabled:  # a template has no run to record
            continue
        if head.name in clothed:
            findings.append(remarks.has_cloth(entry.name))
        elif form == "skin" and entry.visual and not _is_rigid(entry):
            findings.append(remarks.not_rigid(entry.name))
            forms[row] = "nodes"
        else:
            forms[row] = form if entry.visual else "nodes"
    return forms


def _is_rigid(entry: SceneBody) -> bool:
    """Whether one bone can move all of it. Parts count as keyframed if their root is."""
    root, *parts = entry.sources
    has_moving_parts = not root.keyframed and any(part.keyframed for part in parts)
    return not has_moving_parts and not any(part.deforming for part in entry.sources)
