"""Scenery that goes with a body, as that body's child."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine import Keyframes
from ...engine.maths import compose
from ...engine.values import Array
from ..assembly.frames import rotation_matrix
from ..scene import Placement, Scene, SceneBody
from . import axes
from .glb import Glb


def within_carriers(scene: Scene) -> Scene:
    """With the pose and the keyframes of all that has a carrier in that carrier's frame."""
    entries = {entry.name: entry for entry in scene.entries}

    def local(entry: Placement) -> Placement:
        return entry if entry.carrier is None else _within(entry, entries[entry.carrier])

    return replace(
        scene, scenery=tuple(map(local, scene.scenery)), markers=tuple(map(local, scene.markers))
    )


def hang_on_carriers(glb: Glb, local: Scene) -> None:
    """`local` is from `within_carriers`. After this, the entries are no longer the first roots."""
    nodes = dict(zip((entry.name for entry in local.entries), glb.roots, strict=False))
    for entry in (*local.scenery, *local.markers):
        if entry.carrier is not None:
            glb.roots.remove(node := nodes[entry.name])
            glb.nodes[nodes[entry.carrier]].setdefault("children", []).append(node)
            glb.nodes[node]["translation"] = axes.vector(entry.position)
            glb.nodes[node]["rotation"] = axes.rotation(entry.rotation)


def _within(entry: Placement, carrier: SceneBody | Placement) -> Placement:
    back = np.array([carrier.rotation]).T * [[-1], [-1], [-1], [1]]

    def seen(positions: Array, rotations: Array) -> tuple[Array, Array]:
        offsets = (positions - np.array(carrier.position)) @ rotation_matrix(carrier.rotation)
        return offsets, compose(back.repeat(len(rotations), axis=1), rotations.T).T

    if keys := entry.keyframes:
        keys = Keyframes(keys.times, *seen(keys.positions, keys.rotations), loop=keys.loop)
    (position,), (rotation,) = seen(np.array([entry.position]), np.array([entry.rotation]))
    return replace(
        entry, position=tuple(position.tolist()), rotation=tuple(rotation.tolist()), keyframes=keys
    )
