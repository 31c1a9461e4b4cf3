"""Cloth that plays: the mesh of its first frame, and how its wearer keeps time with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...exporter.assembly.pieces import Piece
from ...exporter.clip import Clip
from ...exporter.findings import Finding
from ...exporter.scene import Placement, SceneBody
from ...exporter.source import SourceMesh, SourceObject
from ...exporter.wording import counted
from ..read.animation import lineage
from ..read.text import listed, name_of
from .clips import Cue
from .places import Places
from .primitives import Shown

_HOLDING = frozenset({"ARMATURE", "HOOK"})  # modifiers whose object holds the pins


def shown_cloth(clip: Clip, name: str) -> Shown:
    """On the visual's own vertices, so that a target can give them the clip's motion."""
    visual, finish = clip.visual, clip.finish
    assert finish is not None  # only a clip that was loaded has none
    triangles = visual.triangles
    counts = [part.count for part in visual.parts] or [len(triangles)]
    mesh = SourceMesh(
        visual.positions,
        triangles,
        normals=clip.sample(0)[1][triangles],
        uvs=None if visual.uvs is None else visual.uvs[triangles],
        slots=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        uv_maps={key: values[triangles] for key, values in finish.uv_maps.items()},
        color_maps={key: values[triangles] for key, values in finish.color_maps.items()},
    )
    piece, materials = Piece(mesh, np.eye(3), np.zeros(3)), (part.material for part in visual.parts)
    return Shown(piece, tuple(materials), finish.material_uids, name=name, plays=True)


def cues(
    entries: Sequence[SceneBody | Placement], places: Places, start: int, findings: list[Finding]
) -> dict[Any, Cue]:
    """For each object that wears cloth. `start` is the timeline's first frame."""
    found: dict[Any, tuple[Cue, str]] = {}
    drawn = {item.name: item for entry in entries if entry.visual for item in entry.sources}
    for entry in entries:
        if entry.clip is None:
            continue
        cue, wearers = _cue(entry, entry.clip, start), list(_wearers(entry.sources[0], places))
        if cue.skipped and (uncut := _uncut(entry.sources[0], wearers, drawn, places)):
            findings.append(_ahead(entry.name, cue.skipped, uncut))
        given = {wearer: found.setdefault(wearer, (cue, entry.name)) for wearer in wearers}
        others = [(wearer, other) for wearer, (agreed, other) in given.items() if agreed != cue]
        findings += (_out_of_step(entry.name, *each) for each in others[:1])
    return {wearer: cue for wearer, (cue, _) in found.items()}


def _cue(entry: SceneBody | Placement, clip: Clip, start: int) -> Cue:
    if not clip.loop:
        return Cue(skipped=max(clip.start_frame - start, 0))
    # A loop is cut in phase with the timeline. One that travels ends where its wearer ends.
    bake = entry.sources[0].cloth_bake
    travels = isinstance(entry, Placement) and entry.keyframes and not entry.keyframes.loop
    if bake is None or not bake.period or travels or len(clip.weights) % bake.period:
        return Cue()
    return Cue(period=bake.period, cloth=len(clip.weights))


def _out_of_step(name: str, wearer: Any, other: str) -> Finding:
    return Finding(
        "cloth-out-of-step",
        "warning",
        name,
        f"The animation of '{name_of(wearer)}' is cut to suit the cloth '{other}', whose clip "
        "starts or loops at other frames. So the two will not move together.",
        "Give all cloth on one character the same range, lead-in and loop.",
    )


def _uncut(
    cloth: SourceObject, wearers: list[Any], drawn: Mapping[str, SourceObject], places: Places
) -> list[str]:
    """Its colliders that are seen to move, and that nothing which wears it moves."""
    obstacles = cloth.cloth_setup.obstacles if cloth.cloth_setup else ()
    items = (drawn[one.name] for one in obstacles if one.name in drawn)
    moving = (item for item in items if item.keyframed or item.deforming == "skin")
    movers = {item.name: set(_wearers(item, places)) for item in moving}
    return [name for name, own in movers.items() if own and own.isdisjoint(wearers)]


def _ahead(name: str, frames: int, colliders: list[str]) -> Finding:
    return Finding(
        "cloth-ahead",
        "warning",
        name,
        f"Its clip starts {counted(frames, 'frame')} into the timeline, so it plays that much "
        f"ahead of {listed(colliders)}, with which it collides.",
        "Start its cache and its range no later than the timeline. For a lead-in, start the cache "
        "sooner.",
    )


def _wearers(item: SourceObject, places: Places) -> Iterator[Any]:
    """The animated objects that carry it, or its pins."""
    if (obj := places.object_of(item)) is None:
        return
    holders = (each.object for each in obj.modifiers if each.type in _HOLDING)
    above = (each for holder in (obj, *holders) if holder for each in lineage(holder))
    yield from (each for each in above if each.animation_data)
