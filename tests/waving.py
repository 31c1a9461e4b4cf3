"""Flags and capes that move by formula, as `read` would give them after a simulation.

Each is a grid of threads that start at the pinned edge. A thread is made from the direction of
each of its links, so it keeps its length as real cloth does.
"""

from dataclasses import replace

import numpy as np

from rigidkit.exporter.assembly.frames import split
from rigidkit.exporter.cloth.bake import ClothBake, ClothSettings
from rigidkit.exporter.cloth.making import make_clip
from rigidkit.exporter.rotations import rotation_matrix
from rigidkit.exporter.shapes.request import unwatched
from rigidkit.exporter.source import SourceMesh, SourceObject
from rigidkit.exporter.visual import VisualMaterial

FRAME_RATE = 24.0
RED, BLUE = VisualMaterial("Red", (0.8, 0.05, 0.05, 1)), VisualMaterial("Blue", (0.05, 0.1, 0.8, 1))


def flag(side=11, frames=30, *, seed=0, wind=1.0, settling=0, **settings):
    """1.5 m by 1 m, of `side`² vertices, pinned at x = 0, in gusts that never repeat.

    With `settling`, it starts stiff and level, and sags into place over about that many frames.
    `settings` are those of `ClothSettings`.
    """
    time, across, along = _axes(side, frames)
    yaw = wind * _gusts(time, across, along, seed)
    sag = 0.5 * _settled(time, settling)
    links = _directions(yaw * _settled(time, settling), sag) * 1.5 / (side - 1)
    roots = across[0] * (0, 0, 1.0)
    return cloth(_threads(roots, links), name="Flag", **settings)


def cape(side=9, frames=120, *, period=24, seed=0, settling=0, stride=0.0, **settings):
    """0.5 m by 1 m, on shoulders that sway and bob in a cycle of `period` frames.

    Its parent, "Hero", walks `stride` metres along -y in each cycle.
    """
    time, across, along = _axes(side, frames)
    phase = 2 * np.pi * time / period
    flutter = 0.25 * np.sin(phase - 3 * along) + 0.3 * _gusts(time, across, along, seed)
    lift = (0.4 + flutter) * _settled(time, settling)
    links = _directions(np.pi / 2 + 0.2 * np.sin(phase - 2 * along), np.pi / 2 - lift) / (side - 1)
    sway = np.concatenate([0.05 * np.sin(phase), 0 * phase, 0.02 * np.cos(2 * phase)], axis=2)
    roots = (across[0] - 0.5) * (0.5, 0, 0) + (0, 0, 1.5) + sway
    walk = np.tile(np.eye(4), (frames, 1, 1))
    walk[:, 1, 3] = -stride * np.arange(frames) / period
    item = cloth(_threads(roots, links), name="Cape", **settings)
    return rebaked(
        replace(item, parent="Hero"), matrices={"Cape": walk, "Hero": walk}, period=period
    )


def cloth(positions, *, name="Cloth", **settings):
    """Of (F, side², 3) positions, thread by thread, from frame 1. Half is red, and half blue."""
    positions = np.ascontiguousarray(positions, np.float32)
    side = round(positions.shape[1] ** 0.5)
    pins = (np.arange(side * side) % side == 0).astype(np.float32)
    mesh = _grid(positions[0], side)
    matrices = {name: np.tile(np.eye(4), (len(positions), 1, 1))}
    return SourceObject(
        name,
        np.eye(4),
        mesh=mesh,
        materials=(RED, BLUE),
        deforming="cloth",
        cloth=ClothSettings(**settings),
        cloth_bake=ClothBake(mesh, positions, matrices, 1, 1, 1, pins),
    )


def rebaked(item, **fields):
    """`item` with other fields in its ClothBake, and the `matrix` that goes with them."""
    bake = replace(item.cloth_bake, **fields)
    row = int(np.clip(bake.timeline_start - bake.start, 0, len(bake.positions) - 1))
    return replace(item, cloth_bake=bake, matrix=bake.matrices[item.name][row])


def played(item, carrier=None):
    """What `make_clip` gives, and its findings by their codes."""
    findings = []
    result = make_clip(item, carrier, FRAME_RATE, unwatched, findings)
    return result, {finding.code: finding for finding in findings}


def frames_of(clip):
    """(F, P, 3): where each point is at each frame, by the format's rule."""
    first = np.zeros((clip.targets.shape[1], 3))
    first[clip.points] = clip.visual.positions
    return first + np.tensordot(clip.weights.astype(float), clip.targets.astype(float), axes=1)


def in_world(item, result):
    """(F, P, 3): the same, moved by the keyframes. Turns between two keys are not quite even."""
    keys, frames = result.keyframes, frames_of(result.clip)
    if keys is None:
        frame = split(item.matrix)
        return frames @ frame.axes.T + frame.position
    times = np.arange(len(frames)) / FRAME_RATE
    poses = np.hstack([keys.positions, keys.rotations]).T
    poses = np.column_stack([np.interp(times, keys.times, column) for column in poses])
    axes = np.array([rotation_matrix(pose[3:]) for pose in poses])
    return frames @ axes.transpose(0, 2, 1) + poses[:, None, :3]


def _axes(side, frames):
    """Frame numbers, and shares of the width and of the length, to broadcast to (F, side, side)."""
    share = np.linspace(0, 1, side)
    return np.arange(frames, dtype=float)[:, None, None], share[None, :, None], share[None, None]


def _gusts(time, across, along, seed):
    """Radians: waves that run down the cloth, the short ones faster and weaker."""
    random = np.random.default_rng(seed)
    angles = 0
    for number in range(1, 7):
        rate, slant, phase = random.uniform((0.8, -3, 0), (1.2, 3, 2 * np.pi))
        wave = 4 * number * along + slant * across - 0.2 * number * rate * time
        angles = angles + 0.5 / number * np.sin(wave + phase)
    return angles


def _settled(time, settling):
    """From 0 to 1, and within 2 % of that after `settling` frames."""
    return 1 - np.exp(-4 * time / settling) if settling else np.ones_like(time)


def _directions(yaw, sag):
    parts = np.cos(yaw) * np.cos(sag), np.sin(yaw) * np.cos(sag), -np.sin(sag)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _threads(roots, links):
    links[:, :, 0] = roots
    return links.cumsum(axis=2).reshape(len(links), -1, 3)


def _grid(positions, side):
    corner = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).reshape(-1, 1)
    triangles = np.add(corner, (0, 1, side + 1, 0, side + 1, side)).reshape(-1, 3).astype(np.int32)
    uvs = (np.stack([triangles % side, triangles // side], axis=2) / (side - 1)).astype(np.float32)
    slots = (triangles[:, 0] // side >= (side - 1) // 2).astype(np.int32)
    return SourceMesh(positions, triangles, uvs=uvs, slots=slots, uv_maps={"UVMap": uvs})
