"""Clips as glTF morph targets, on the meshes that the painter made of their first frames."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ..clip import Clip
from ..findings import Finding
from ..scene import Scene
from . import axes
from .glb import VERTICES, Glb, Json
from .poses import MOST_TARGETS, NORMAL_ERROR, poses_of

# In the painter's primitives of a clip: which of the visual's vertices each of its own is.
ORIGINS = "rigidkitVertices"
OFFSET = "Offset"  # the target that makes up for weights that were shifted


@dataclass(frozen=True)
class Morphing:
    """The animation of one mesh's M targets. A loop's last key repeats its first."""

    names: tuple[str, ...]  # (M,)
    times: Array  # (N,) s
    weights: Array  # (N, M)
    loop: bool


def add_morphs(
    glb: Glb, scene: Scene, findings: list[Finding], *, signed: bool
) -> dict[int, Morphing]:
    """By the entry's index, for each clip that moves. The entries are the first roots of `glb`.

    Unless `signed`, all weights are from 0 to 1: Blender's importer clamps any others.
    """
    by_mesh: dict[int, Morphing | None] = {}
    found = {}
    for index, (entry, node) in enumerate(zip(scene.entries, glb.roots, strict=False)):
        if entry.clip is None or (mesh := glb.nodes[node].get("mesh")) is None:
            continue
        if mesh not in by_mesh:
            by_mesh[mesh] = _add(glb, glb.document["meshes"][mesh], entry.clip, signed)
            findings += _limits(entry.name, entry.clip)
        if morphing := by_mesh[mesh]:
            found[index] = morphing
    return found


def _add(glb: Glb, mesh: Json, clip: Clip, signed: bool) -> Morphing | None:
    origins = [np.array(primitive.pop(ORIGINS)) for primitive in mesh["primitives"]]
    poses = poses_of(clip)
    if not poses.frames:
        return None
    names, weights = [f"Frame_{frame}" for frame in poses.frames], poses.weights
    shapes = _shapes(clip, poses.frames)
    if not signed:
        lowest, span = weights.min(axis=0), np.ptp(weights, axis=0)
        shapes = _rescaled(shapes, lowest, span)
        weights = np.column_stack([(weights - lowest) / span, np.ones(len(weights))])
        names.append(OFFSET)
    for positions, normals in shapes:
        for primitive, own in zip(mesh["primitives"], origins, strict=True):
            target = {
                "POSITION": glb.add_accessor(axes.rows(positions[own]), VERTICES, bounds=True),
                "NORMAL": glb.add_accessor(axes.rows(normals[own]), VERTICES),
            }
            primitive.setdefault("targets", []).append(target)
    keys = weights[np.arange(len(weights) + clip.loop) % len(weights)].astype(np.float32)
    mesh |= {"weights": keys[0].tolist(), "extras": {"targetNames": names}}
    times = (np.arange(len(keys)) / clip.frame_rate).astype(np.float32)
    return Morphing(tuple(names), times, keys, clip.loop)


def _shapes(clip: Clip, frames: tuple[int, ...]) -> Iterator[Array]:
    """(2, V, 3) for each: how its positions and its normals differ from the first frame's."""
    first = np.array(clip.sample(0))
    return (np.array(clip.sample(frame / clip.frame_rate)) - first for frame in frames)


def _rescaled(shapes: Iterator[Array], lowest: Array, span: Array) -> Iterator[Array]:
    """For weights that start at 0 and end at 1, and then the target that has a weight of 1.

    That could be added to the mesh, but a reader that knows no morphs would then draw a tangle.
    """
    offset = np.zeros(1)
    for shape, low, size in zip(shapes, lowest.tolist(), span.tolist(), strict=True):
        offset = offset + low * shape.astype(np.float64)
        yield size * shape
    yield offset


def _limits(name: str, clip: Clip) -> Iterator[Finding]:
    poses = poses_of(clip)
    remedy = "Shorten or loop its clip, simplify its mesh, or raise its tolerance."
    if len(poses.frames) > MOST_TARGETS:
        message = (
            f"Its clip needs {len(poses.frames):,} morph targets. In a browser, some graphics "
            f"cards draw no more than about {MOST_TARGETS}."
        )
        yield Finding("morphs-many", "warning", name, message, remedy)
    if poses.normal_error > NORMAL_ERROR:
        message = (
            f"Its {len(poses.frames):,} morph targets leave its normals "
            f"{math.degrees(poses.normal_error):.0f}° off, on average over the worst frame."
        )
        yield Finding("morphs-shading", "note", name, message, remedy)
