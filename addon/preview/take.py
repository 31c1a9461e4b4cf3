"""A run that the user had a hand in, kept as its input so that it can be baked."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ...exporter.scene import Scene
from ...exporter.shapes.request import Progress
from .playthrough import NO_INPUT, Input, Playthrough
from .poses import blended
from .score import collectibles_of

_ROUNDING = 1e-9  # ticks: or a frame that falls on a tick could round to just past it


@dataclass(frozen=True, eq=False)
class Take:
    scene: Scene
    inputs: Mapping[int, Input]  # by the tick that they come before
    ticks: int

    @property
    def seconds(self) -> float:
        return self.ticks / self.scene.settings.tick_rate

    def frames(self, frame_rate: float) -> int:
        """How many lie within it."""
        return math.floor(self.seconds * frame_rate + _ROUNDING) + 1

    def suits(self, scene: Scene) -> bool:
        """Whether it would go the same way in `scene`, whatever that looks like."""
        return _physics(scene) == _physics(self.scene)

    def replay(
        self, rows: list[int], frame_rate: float, progress: Progress
    ) -> tuple[Array, Array, dict[int, int]]:
        """As `playback.running.run`, and by row the first frame that each collectible is gone."""
        play, frames, tick = Playthrough(self.scene), self.frames(frame_rate), 0
        positions, rotations = np.empty((len(rows), frames, 3)), np.empty((len(rows), frames, 4))
        collectibles, gone = collectibles_of(self.scene), dict[int, int]()
        before = after = play.world.poses()
        for frame in range(frames):
            due = frame / frame_rate * self.scene.settings.tick_rate
            while tick < due - _ROUNDING:
                play.tick(self.inputs.get(tick, NO_INPUT))
                before, after, tick = after, play.world.poses(), tick + 1
            position, rotation = blended(before, after, 1 + due - tick)
            positions[:, frame], rotations[:, frame] = position[rows], rotation[rows]
            for name in play.state.score.collected:
                gone.setdefault(collectibles[name], frame)
            progress((frame + 1) / frames)
        return positions, rotations, gone


def _physics(scene: Scene) -> tuple[object, ...]:
    bodies = [(entry.body, entry.role) for entry in scene.bodies]
    return scene.settings, bodies, scene.joints, scene.controllers
