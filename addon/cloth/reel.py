"""A cloth's clip as the game plays it, from the export's own code. No bpy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ...engine.tracks import tracks_of
from ...engine.values import Array
from ...exporter.assembly import ObjectProgress, assemble
from ...exporter.clip import Clip
from ...exporter.cloth.bake import ClothSettings
from ...exporter.cloth.playing import with_clips
from ...exporter.findings import Finding
from ...exporter.pipeline import settings_for
from ...exporter.rotations import rotation_matrix
from ...exporter.scene import Placement, Scene, SceneBody
from ...exporter.source import Source
from ..preview.figures import Figure, corner_colors

Entry = TypeVar("Entry", SceneBody, Placement)


@dataclass(frozen=True, eq=False)
class Reel:
    entry: SceneBody | Placement
    clip: Clip

    @property
    def uid(self) -> int:
        return self.entry.sources[0].uid

    @property
    def carrier(self) -> str | None:
        return self.entry.carrier if isinstance(self.entry, Placement) else self.entry.name

    @property
    def travels(self) -> bool:
        """Whether its folds loop while its keyframes play once."""
        keys = self.entry.keyframes if isinstance(self.entry, Placement) else None
        return self.clip.loop and keys is not None and not keys.loop

    @cached_property
    def timeline(self) -> range:
        """Blender's frames that one pass stands for."""
        bake, count = self.entry.sources[0].cloth_bake, len(self.clip.weights)
        if self.travels and bake is not None:
            end = max(bake.start + len(bake.positions), bake.timeline_start + count)
            return range(bake.timeline_start, end)
        return range(self.clip.start_frame, self.clip.start_frame + count)

    def figure(self, time: float) -> Figure:
        positions, normals = self.clip.sample(time)
        corners = self.clip.visual.triangles.ravel()
        return Figure(positions[corners], normals[corners], self._colors, self._matrix(time))

    def _matrix(self, time: float) -> Array:
        """Its carrier stays where it starts: the game moves that."""
        entry, matrix = self.entry, np.eye(4)
        position, rotation = entry.position, entry.rotation
        if isinstance(entry, Placement) and entry.keyframes:
            tracks, keys = tracks_of({0: entry.keyframes}, 0)
            places, turns = keys.poses(tracks, tracks.phase(np.array([time])))
            position, rotation = tuple(places[:, 0].tolist()), tuple(turns[:, 0].tolist())
        matrix[:3, :3], matrix[:3, 3] = rotation_matrix(rotation), position
        return matrix

    @cached_property
    def _colors(self) -> Array:
        return corner_colors(self.clip.visual)


def at_rest(source: Source, progress: ObjectProgress) -> Scene:
    """The export's entries that have a bake, before they get clips. Raises RigidKitError."""
    scene, _ = assemble(source, settings_for(source), progress)
    return Scene(
        bodies=tuple(entry for entry in scene.bodies if entry.sources[0].cloth_bake),
        scenery=tuple(entry for entry in scene.scenery if entry.sources[0].cloth_bake),
    )


def reels_of(
    scene: Scene,
    settings: Mapping[int, ClothSettings],
    frame_rate: float,
    progress: ObjectProgress,
) -> tuple[list[Reel], tuple[Finding, ...]]:
    """Of the objects whose uids `settings` holds, in that order and with those settings."""

    def chosen(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        return tuple(
            _with_settings(each, settings[each.sources[0].uid])
            for each in entries
            if each.sources[0].uid in settings
        )

    wanted = Scene(bodies=chosen(scene.bodies), scenery=chosen(scene.scenery))
    played, findings = with_clips(wanted, frame_rate, progress)
    reels = [Reel(entry, entry.clip) for entry in played.entries if entry.clip]
    places = {uid: place for place, uid in enumerate(settings)}
    return sorted(reels, key=lambda reel: places[reel.uid]), findings


def _with_settings(entry: Entry, settings: ClothSettings) -> Entry:
    root, *others = entry.sources
    return replace(entry, sources=(replace(root, cloth=settings), *others))
