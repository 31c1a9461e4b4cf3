"""Running a Scene for a bake, and keeping what each frame shows."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...engine.values import Array
from ...exporter.playback.running import run
from ...exporter.scene import Scene
from ...exporter.shapes.request import Progress
from ...exporter.soft.filming import Footage
from ..preview.doubles import piece_rows
from ..preview.score import collectibles_of
from ..preview.take import Take, replayed


@dataclass(frozen=True, eq=False)
class Rushes:
    """F frames. Bodies go by their rows in the world, where pieces come last."""

    poses: dict[int, tuple[Array, Array]]  # (F, 3) and (F, 4)
    gone_from: dict[int, int] = field(default_factory=dict)  # once it is collected or broken
    soft: tuple[Footage, ...] = ()  # beside the Scene's soft bodies


def rushes_of(
    scene: Scene,
    take: Take | None,
    rows: list[int],
    frames: int,
    frame_rate: float,
    progress: Progress,
) -> Rushes:
    """Frame k holds the state at k / frame rate, which may lie between two ticks."""
    if not (take or scene.soft_bodies or scene.pieces):  # as the export records its Playback
        poses = run(scene.world(), rows, frames if rows else 0, frame_rate, progress)
        return Rushes(dict(zip(rows, zip(*poses, strict=True), strict=True)))

    positions, rotations = np.empty((len(rows), frames, 3)), np.empty((len(rows), frames, 4))
    soft = tuple(
        Footage(np.empty((frames, *body.points.shape)), np.empty((frames, len(body.links)), bool))
        for body in (entry.body for entry in scene.soft_bodies)
    )
    collectibles, breakable, gone_from = collectibles_of(scene), piece_rows(scene), dict[int, int]()
    run_through = replayed(scene, take.inputs if take else {}, frames, frame_rate)
    for frame, (sight, score) in enumerate(run_through):
        positions[:, frame], rotations[:, frame] = sight.positions[rows], sight.rotations[rows]
        for footage, state in zip(soft, sight.soft, strict=True):
            footage.positions[frame], footage.torn[frame] = state
        broken = (row for row, pieces in breakable.items() if sight.in_play[pieces].any())
        for row in (*broken, *(collectibles[name] for name in score.collected)):
            gone_from.setdefault(row, frame)
        progress((frame + 1) / frames)
    tracks = zip(positions, rotations, strict=True)
    return Rushes(dict(zip(rows, tracks, strict=True)), gone_from, soft)
