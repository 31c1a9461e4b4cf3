"""A run that the user had a hand in, kept as its input so that it can be baked."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ...exporter.scene import Scene
from ...exporter.templates import at_start
from .pinch import Pinch
from .playthrough import NO_INPUT, Input, Playthrough
from .score import Score
from .sights import Sight, blended, sight_of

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

    def without_templates(self) -> Take:
        """The same run. A pinch goes by a soft body's place, which may change."""
        scene = at_start(self.scene)
        places = {entry.name: place for place, entry in enumerate(scene.soft_bodies)}
        inputs = dict(self.inputs)
        for tick, given in self.inputs.items():
            if isinstance(given.pull, Pinch):
                place = places.get(self.scene.soft_bodies[given.pull.soft_body].name)
                pull = None if place is None else replace(given.pull, soft_body=place)
                inputs[tick] = given._replace(pull=pull)
        return Take(scene, inputs, self.ticks)


def replayed(
    scene: Scene, inputs: Mapping[int, Input], frames: int, frame_rate: float
) -> Iterator[tuple[Sight, Score]]:
    """Frame k holds the state at k / frame rate, which may lie between two ticks."""
    play, tick = Playthrough(scene), 0
    before = after = sight_of(play.world)
    for frame in range(frames):
        due = frame / frame_rate * scene.settings.tick_rate
        while tick < due - _ROUNDING:
            play.tick(inputs.get(tick, NO_INPUT))
            before, after, tick = after, sight_of(play.world), tick + 1
        yield blended(before, after, 1 + due - tick), play.state.score


def _physics(scene: Scene) -> tuple[object, ...]:
    bodies = [(entry.body, entry.role) for entry in (*scene.bodies, *scene.pieces)]
    fractures = [e.fracture and replace(e.fracture, pieces=()) for e in scene.bodies]
    soft = [entry.body for entry in scene.soft_bodies]
    added = scene.joints, scene.controllers, scene.surroundings
    return scene.settings, bodies, fractures, soft, added
