"""Soft bodies at each frame of a timeline, and those frames as the motion of one fixed mesh."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...engine import SoftBodyHandle, World
from ...engine.values import Array
from ..assembly.visuals import distinct_rows
from ..clip import Finish
from ..rotations import rotation_matrix
from ..shapes.request import Progress
from ..source import SourceMesh
from .entry import SceneSoftBody


@dataclass(frozen=True, eq=False)
class Footage:
    positions: Array  # (F, P, 3) m
    torn: Array  # (F, E) bool


@dataclass(frozen=True, eq=False)
class Film:
    mesh: SourceMesh  # at the first frame. Its `slots` number the visual's parts
    positions: Array  # (F, V, 3) float32
    riders: Array  # (V,): each vertex's particle


def shoot(
    world: World,
    carriers: Mapping[str, str | None],
    frames: int,
    frame_rate: float,
    progress: Progress,
) -> dict[str, Footage]:
    """Of the soft bodies that `carriers` names, each as if that body stayed where it starts.

    Frame k holds the state at k / frame rate, which may lie between two ticks.
    """
    cameras = [
        _Camera(world, handle, carriers[handle.name], frames)
        for handle in world.soft_bodies
        if handle.name in carriers
    ]
    tick_rate, ticks = world.settings.tick_rate, 0
    for frame in range(frames):
        due = round(frame * tick_rate / frame_rate, 6)
        while ticks < math.ceil(due):
            world.step(1 / tick_rate)
            ticks += 1
            for camera in cameras:
                camera.look()
        for camera in cameras:
            camera.expose(frame, behind=ticks - due)
        progress((frame + 1) / frames)
    return {camera.name: camera.footage for camera in cameras}


class _Camera:
    """Keeps a soft body's last two ticks."""

    def __init__(
        self, world: World, handle: SoftBodyHandle, carrier: str | None, frames: int
    ) -> None:
        self.name, self._handle = handle.name, handle
        self._carrier = None if carrier is None else world[carrier]
        self._start = self._carrier_pose()
        self._before = self._now = handle.positions
        self.footage = Footage(
            np.empty((frames, *self._now.shape)), np.empty((frames, len(handle.torn)), bool)
        )

    def look(self) -> None:
        (origin, axes), (first_origin, first_axes) = self._carrier_pose(), self._start
        seen = (self._handle.positions - origin) @ axes @ first_axes.T + first_origin
        self._before, self._now = self._now, seen

    def expose(self, frame: int, behind: float) -> None:
        """The frame lies `behind` ticks before the last one."""
        self.footage.positions[frame] = self._now + behind * (self._before - self._now)
        self.footage.torn[frame] = self._handle.torn

    def _carrier_pose(self) -> tuple[Array, Array]:
        if self._carrier is None:
            return np.zeros(3), np.eye(3)
        return np.array(self._carrier.position), rotation_matrix(self._carrier.rotation)


def film_of(entry: SceneSoftBody, footage: Footage) -> Film:
    """Of one that is drawn. A triangle that tears has its own vertices, and shrinks to a point."""
    assert entry.surface is not None
    visual, riders, smoothing = entry.surface.visual, entry.surface.riders, entry.surface.smoothing
    states = list(zip(footage.positions, footage.torn, strict=True))
    whole = np.array([entry.whole_triangles(torn) for _, torn in states])
    tearing, corners = ~whole.all(axis=0), visual.triangles.ravel()

    apart = np.where(tearing.repeat(3), np.arange(len(corners)) + 1, 0)
    labels = np.column_stack([riders[corners], apart]).astype(np.uint32)
    firsts, vertices = distinct_rows(np.hstack([labels, visual.positions[corners].view(np.uint32)]))
    triangles, own = vertices.reshape(-1, 3).astype(np.int32), corners[firsts]
    positions = np.array([entry.vertices(*state)[own] for state in states])
    for frame, lost in zip(positions, ~whole, strict=True):
        frame[triangles[lost]] = frame[triangles[lost, :1]]

    def per_corner(values: Array | None) -> Array | None:
        return None if values is None else values[visual.triangles]

    finish = entry.surface.finish or Finish({}, {}, ())
    counts = [part.count for part in visual.parts] or [len(triangles)]
    mesh = SourceMesh(
        positions[0],
        triangles,
        uvs=per_corner(visual.uvs),
        colors=per_corner(visual.colors),
        slots=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        uv_maps={name: values[visual.triangles] for name, values in finish.uv_maps.items()},
        color_maps={name: values[visual.triangles] for name, values in finish.color_maps.items()},
        # What is left of a torn triangle points anywhere, and must not shade its neighbours.
        smoothing=(smoothing[visual.triangles] + len(smoothing) * tearing[:, None]).astype(
            np.int32
        ),
    )
    return Film(mesh, positions, riders[own])
