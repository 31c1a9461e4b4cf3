"""What goes with a body, as that body's child."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine import Keyframes
from ...engine.maths import compose
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..scene import Placement, Scene, SceneBody
from . import axes
from .axes import Pose
from .glb import Glb, Json


def within_carriers(scene: Scene) -> Scene:
    """With the pose and the keyframes of all that has a carrier in that carrier's frame."""
    entries = {entry.name: entry for entry in scene.entries}

    def local(entry: Placement) -> Placement:
        return entry if entry.carrier is None else _carried(entry, entries[entry.carrier])

    return replace(
        scene, scenery=tuple(map(local, scene.scenery)), markers=tuple(map(local, scene.markers))
    )


def nodes_of(glb: Glb, scene: Scene) -> dict[str, int]:
    """Each entry's node by its name, while those are still the first roots."""
    return dict(zip((entry.name for entry in scene.entries), glb.roots, strict=False))


def hang_on_carriers(glb: Glb, local: Scene, nodes: dict[str, int]) -> None:
    """`local` is from `within_carriers`. After this, the entries are no longer the first roots."""
    for entry in (*local.scenery, *local.markers):
        if entry.carrier is not None:
            hang(glb, nodes[entry.name], nodes[entry.carrier], (entry.position, entry.rotation))


def hang(glb: Glb, root: int, parent: int, pose: Pose) -> None:
    """`pose` is within the parent, Z up."""
    glb.roots.remove(root)
    glb.nodes[parent].setdefault("children", []).append(root)
    glb.nodes[root] |= pose_for(pose)


def pose_for(ours: Pose) -> Json:
    return {"translation": axes.vector(ours[0]), "rotation": axes.rotation(ours[1])}


def within(frame: Pose, pose: Pose) -> Pose:
    (position,), (rotation,) = _seen(frame, np.array([pose[0]]), np.array([pose[1]]))
    return tuple(position.tolist()), tuple(rotation.tolist())


def _seen(frame: Pose, positions: Array, rotations: Array) -> tuple[Array, Array]:
    """(N, 3) and (N, 4), from `frame`."""
    back = np.array([frame[1]]).T * [[-1], [-1], [-1], [1]]
    offsets = (positions - np.array(frame[0])) @ rotation_matrix(frame[1])
    return offsets, compose(back.repeat(len(rotations), axis=1), rotations.T).T


def _carried(entry: Placement, carrier: SceneBody | Placement) -> Placement:
    frame = carrier.position, carrier.rotation
    if keys := entry.keyframes:
        keys = Keyframes(keys.times, *_seen(frame, keys.positions, keys.rotations), loop=keys.loop)
    position, rotation = within(frame, (entry.position, entry.rotation))
    return replace(entry, position=position, rotation=rotation, keyframes=keys)
