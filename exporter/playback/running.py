"""A world's poses at each frame of a timeline, for the bake and for the export alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ...engine import Body, World
from ...engine.definitions import is_ever_dynamic
from ...engine.values import Array
from ..scene import SceneBody
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject


def is_simulated(body: Body) -> bool:
    """Whether it takes the engine to say where the body goes."""
    drifts = body.keyframes is None and any(body.velocity + body.angular_velocity)
    return is_ever_dynamic(body) or (body.motion == "kinematic" and drifts)


def run(
    world: World,
    rows: Sequence[int],
    frames: int,
    frame_rate: float,
    progress: Progress,
    after_step: Callable[[], None] = lambda: None,
) -> tuple[Array, Array]:
    """The positions, (N, F, 3), and rotations, (N, F, 4), of the bodies in `rows`.

    Frame k holds the state at k / frame rate, which may lie between two ticks.
    """
    chosen = np.array(rows, np.int64)
    positions, rotations = np.empty((len(rows), frames, 3)), np.empty((len(rows), frames, 4))
    for frame in range(frames):
        if frame == 1:  # interpolated poses are one tick behind
            world.step(1 / world.settings.tick_rate)
            after_step()
        if frame:
            world.step(1 / frame_rate)
            after_step()
        position, rotation = world.poses(interpolate=frame > 0)
        positions[:, frame], rotations[:, frame] = position[chosen], rotation[chosen]
        progress((frame + 1) / frames)
    return positions, rotations


def reaches_from(entries: Sequence[SceneBody], origins: Sequence[Array]) -> list[float]:
    """For each, a bound in metres on how far any of its points starts from its origin, (3,)."""

    @cache
    def radius(mesh: SourceMesh) -> float:
        distances = np.linalg.norm(mesh.positions.astype(np.float64), axis=1)
        return float(distances[np.isfinite(distances)].max(initial=0))

    def reach(part: SourceObject, origin: Array) -> float:
        own = (radius(part.mesh) if part.mesh else 1.0) * np.linalg.norm(part.matrix[:3, :3], 2)
        return float(own + np.linalg.norm(part.matrix[:3, 3] - origin))

    return [
        max(reach(part, origin) for part in entry.sources)
        for entry, origin in zip(entries, origins, strict=True)
    ]
