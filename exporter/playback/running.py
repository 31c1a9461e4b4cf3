"""A world's poses at each frame of a timeline, for the bake and for the export alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ...engine import Body, Controller, PathFollower, Vehicle, World
from ...engine.definitions import is_ever_dynamic
from ...engine.values import Array
from ..scene import Scene, SceneBody
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject


def is_simulated(body: Body) -> bool:
    """Whether it takes the engine to say where the body goes, even if it has no controller."""
    drifts = body.keyframes is None and any(body.velocity + body.angular_velocity)
    return is_ever_dynamic(body) or (body.motion == "kinematic" and drifts)


def controlled(scene: Scene) -> dict[str, str]:
    """The bodies that controllers move, each with the body whose controller does so."""
    return {
        name: str(each.body)
        for each in scene.controllers
        for name in (str(each.body), *wheels_of(each, scene), *_wagons_of(each))
    }


def simulated_rows(scene: Scene) -> list[int]:
    moved, rows = controlled(scene), enumerate(scene.bodies)
    return [row for row, entry in rows if is_simulated(entry.body) or entry.name in moved]


def wheels_of(controller: Controller | None, scene: Scene) -> tuple[str, ...]:
    """The bodies of a vehicle's wheels, be they ray-cast or jointed."""
    if not isinstance(controller, Vehicle):
        return ()
    on_joint = {joint.name: joint.body for joint in scene.joints}
    wheels = (
        on_joint.get(str(tire.joint)) if tire.joint else tire.body for tire in controller.tires
    )
    return tuple(str(wheel) for wheel in wheels if wheel)


def _wagons_of(controller: Controller) -> tuple[str, ...]:
    return tuple(map(str, controller._other_bodies)) if isinstance(controller, PathFollower) else ()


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
