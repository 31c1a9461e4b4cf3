"""From a bake to a clip: choose the frames, close the loop, and compress."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, is_dataclass

import numpy as np

from ...engine import Keyframes
from ...engine.values import LARGEST, Array, Quaternion, Vector
from ..clip import Clip
from ..findings import Finding
from ..shapes.memory import ENTRY_BYTES, Memory, fingerprint
from ..shapes.request import Progress
from ..source import SourceObject
from . import clip_notes, sheet_notes
from .bake import ClothBake, ClothSettings
from .compression import compress
from .settling import WITNESSES, spread
from .sheet import sheet_of
from .take import Take

# The preview and the export after it ask for the same clips. Each counts as one entry.
_REMEMBERED = Memory(16 * ENTRY_BYTES)
# The shares of the work that are done once the mesh is ready, and once the frames are.
_MESH_DONE, _FRAMES_DONE = 0.3, 0.4
# No fabric stretches an edge to this many times the longest that it was modelled with.
_TORN = 20


@dataclass(frozen=True)
class Played:
    """What a cloth adds to its Placement, by the same names."""

    clip: Clip  # in the object's rigid frame, in metres: its scale is baked in
    keyframes: Keyframes | None  # that frame in the world, with the carrier held at its start
    position: Vector  # that frame at time 0
    rotation: Quaternion


def make_clip(
    item: SourceObject,
    carrier: str | None,
    frame_rate: float,
    progress: Progress,
    findings: list[Finding],
) -> Played | None:
    """Of an object that has a `cloth_bake`. None, with a finding, if that cannot be played.

    `carrier` names the body that it goes with in the game, which may be itself.
    """
    bake, settings = item.cloth_bake, item.cloth or ClothSettings()
    if bake is None:
        raise ValueError(f"{item.name!r} has no bake to make a clip of")
    if not len(bake.mesh.triangles):
        findings.append(sheet_notes.faceless(item.name))
        return None
    if (broken := _first_broken_row(bake)) is not None:
        findings.append(clip_notes.unplayable(item.name, bake.start + broken))
        return None

    def make() -> tuple[Played, list[Finding]]:
        found: list[Finding] = []
        return _played(item, bake, settings, carrier, frame_rate, progress, found), found

    looks = item.materials, item.material_uids
    key = item.name, _content(item.matrix), looks, settings, _content(bake), carrier, frame_rate
    played, found = _REMEMBERED.recall(key, make)
    findings.extend(found)
    progress(1.0)
    return played


def _played(
    item: SourceObject,
    bake: ClothBake,
    settings: ClothSettings,
    carrier: str | None,
    frame_rate: float,
    progress: Progress,
    findings: list[Finding],
) -> Played:
    sheet = sheet_of(item, _between(progress, 0, _MESH_DONE), findings)
    take = Take(item, bake, settings, sheet, carrier, frame_rate, findings)
    cut = take.cut()
    progress(_FRAMES_DONE)
    morphs = compress(cut.frames, settings.tolerance, _between(progress, _FRAMES_DONE, 1))
    clip = Clip(
        sheet.visual(morphs.first),
        frame_rate,
        morphs.targets,
        morphs.weights,
        sheet.points,
        sheet.smoothing,
        loop=cut.loop,
        start_frame=bake.start + cut.first_row,
        error=morphs.error,
        seam=cut.seam,
        blended=cut.blended,
        finish=sheet.finish,
    )
    findings.append(clip_notes.made(item.name, clip))
    if (row := _first_torn_row(bake, item.name)) is not None:
        findings.append(clip_notes.exploded(item.name, bake.start + row, _TORN))
    elif clip.error > settings.tolerance:
        findings.append(clip_notes.too_fine(item.name, settings.tolerance, clip.error))
    return Played(clip, cut.keyframes, *cut.pose)


def _between(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def _first_broken_row(bake: ClothBake) -> int | None:
    def sound(rows: Array) -> Array:  # a NaN fails both comparisons
        lowest, highest = rows.min(axis=(1, 2), initial=0), rows.max(axis=(1, 2), initial=0)
        within: Array = (lowest >= -LARGEST) & (highest <= LARGEST)
        return within

    good = sound(bake.positions) & np.all([sound(rows) for rows in bake.matrices.values()], axis=0)
    return None if good.all() else int(good.argmin())


def _first_torn_row(bake: ClothBake, name: str) -> int | None:
    """Judged in the world, where Blender simulates, and at the object's largest scale."""
    triangles, axes = bake.mesh.triangles, bake.matrices[name][:, :3, :3]
    corners = bake.positions[:, triangles[spread(len(triangles), WITNESSES)]]
    edges = (corners - np.roll(corners, 1, axis=2)).reshape(len(corners), -1, 3)
    modelled = np.linalg.norm(edges[0], axis=1).max() * np.linalg.norm(axes, axis=1).max()
    torn = np.linalg.norm(edges @ axes.transpose(0, 2, 1), axis=2).max(axis=1) > _TORN * modelled
    return int(torn.argmax()) if modelled and torn.any() else None


def _content(value: object) -> Hashable:
    """A small key that is equal for equal bakes."""
    if isinstance(value, np.ndarray):
        return value.shape, fingerprint(*np.array_split(value, 1 + value.nbytes // 2**24))
    if is_dataclass(value):
        return tuple(_content(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, Mapping):
        return tuple((key, _content(each)) for key, each in value.items())
    return value
