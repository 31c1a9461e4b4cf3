"""The animation of the skinned mesh of simulated pieces, as an AnimationPlayer of its own.

Left in the .glb, it would be resampled and thinned on import, and stray by several centimetres.
"""

from __future__ import annotations

import numpy as np

from ..glb import Glb, Json
from . import naming
from .animation import LEAST_LENGTH, MOTION, player, pose_tracks
from .text import Fields, SceneText, real

_SKELETON = "Skeleton3D"  # the importer's name for what it makes of the bones, under their parent


def move_rubble_keys(text: SceneText, glb: Glb) -> None:
    """Takes that animation out of `glb`, if it has one. Its nodes have their final names."""
    animations: list[Json] = glb.document.get("animations", [])
    found = next(filter(_is_rubble, animations), None)
    if found is None:
        return
    animations.remove(found)

    # The painter gives each bone two channels on the same times: its position, then its rotation.
    samplers = found["samplers"]
    bones = [channel["target"]["node"] for channel in found["channels"][::2]]
    names = naming.node_names(glb.nodes[bone]["name"] for bone in bones)
    tracks: Fields = {}
    length = LEAST_LENGTH
    for number, (bone, name) in enumerate(zip(bones, names, strict=True)):
        glb.nodes[bone]["name"] = name
        pair = samplers[2 * number : 2 * number + 2]
        times = glb.floats(pair[0]["input"])[:, 0]
        poses = np.hstack([glb.floats(sampler["output"]) for sampler in pair])
        tracks |= pose_tracks(2 * number, f"{_SKELETON}:{name}", times, poses)
        length = max(length, float(times[-1]))

    parent = next(node["name"] for node in glb.nodes if bones[0] in node.get("children", ()))
    fields = player(text, {MOTION: {"length": real(length), **tracks}})
    text.add(naming.PLAYER, naming.PLAYER, parent, fields)


def _is_rubble(animation: Json) -> bool:
    return bool(animation.get("extras", {}).get("rigidkit", {}).get("playback"))
