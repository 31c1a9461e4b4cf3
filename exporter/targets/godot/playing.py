"""Cloth's clips and scenery's keyframes as AnimationPlayers: one for each clock.

They are not left to the .glb, for the reasons in `animation`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ...scene import Scene
from ..morphs import Morphing
from ..motion import Clip, clips_of
from . import naming
from .animation import LEAST_LENGTH, LINEAR_LOOP, MOTION, WAIT, player, pose_tracks, track
from .text import Fields, SceneText, numbers, real

CLOTH = "cloth"


def add_players(
    text: SceneText,
    scene: Scene,
    paths: Sequence[str],
    morphs: Mapping[int, Morphing],
    meshes: Mapping[int, str],
) -> None:
    """A cloth's player is under it, and the others are at the top.

    `paths` has each entry's node, and `meshes` the path from there to each morphing mesh.
    """
    bodies = len(scene.bodies)
    taken = Counter({".": 1})  # the importer's own
    for clip in clips_of(scene, morphs=morphs, first=bodies):
        if clip.morphing is None:
            parent, fields = ".", _moving(clip, paths)
        else:
            index, morphing = clip.morphing
            parent = paths[index]
            taken[parent] += index < bodies  # a body's own player has the plain name
            fields = _moving(clip, {index: "."})
            fields |= _morphing(morphing, meshes[index], 2 * len(clip.tracks))
        wait: Fields = {"length": real(max(clip.delay, LEAST_LENGTH))}
        clips = {WAIT: wait} if clip.delay else {}
        own = player(text, {**clips, CLOTH if clip.morphing else MOTION: fields})
        text.add(naming.PLAYER, naming.numbered(naming.PLAYER, taken[parent]), parent, own)
        taken[parent] += 1


def _moving(clip: Clip, paths: Sequence[str] | Mapping[int, str]) -> Fields:
    fields: Fields = {"length": real(max(clip.length, LEAST_LENGTH))}
    if clip.loop:
        fields["loop_mode"] = LINEAR_LOOP
    for number, each in enumerate(clip.tracks):
        poses = np.hstack([each.positions, each.rotations])
        fields |= pose_tracks(2 * number, paths[each.entry], each.times, poses)
    return fields


def _morphing(morphing: Morphing, mesh: str, first: int) -> Fields:
    fields: Fields = {}
    for column, name in enumerate(morphing.names):
        weights = morphing.weights[:, column]
        rows = np.column_stack([morphing.times, np.ones(len(weights)), weights])
        keys = numbers("PackedFloat32Array", rows)
        fields |= track(first + column, "blend_shape", f"{mesh}:{name}", keys)
    return fields
