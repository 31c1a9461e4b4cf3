"""A Scene's world under the user's input, tick by tick. The same input gives the same bits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from time import thread_time
from typing import NamedTuple

from ...engine import observation
from ...exporter.scene import Scene
from . import grab, pinch, steering
from .grab import Hold, Pull
from .pinch import Pinch
from .playables import Playable, playables_of
from .score import Referee, Score, with_mishaps
from .steering import Steer

Tug = Pull | Pinch  # on a body, or on a soft one


class Input(NamedTuple):
    """What the mouse and the keys want in one tick."""

    pull: Tug | None = None
    steer: Steer | None = None

    @property
    def is_active(self) -> bool:
        """Whether the user does something, and does not merely watch."""
        return self.pull is not None or (self.steer is not None and not self.steer.is_idle)


NO_INPUT = Input()


@dataclass(frozen=True)
class State:
    """All that a playthrough has beside its world."""

    hold: Hold | None = None
    hero: str | None = None  # the body that the keys have
    broken: frozenset[str] = frozenset()  # joints
    score: Score = Score()  # noqa: RUF009


class Playthrough:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.world, self.state = scene, scene.world(), State()

    def tick(self, given: Input) -> float:
        """Returns the engine's seconds."""
        world, state = self.world, self.state
        hold = grab.apply(world, state.hold, given.pull if isinstance(given.pull, Pull) else None)
        if isinstance(given.pull, Pinch):
            pinch.apply(world, given.pull)
        hero = self._steer(given.steer)
        start = thread_time()  # the clock would also count waits for the interpreter's lock
        world.step(1 / world.settings.tick_rate)
        cost = thread_time() - start
        score = with_mishaps(state.score, world)
        score = self._referee.judged(score, world, hero) if hero else score
        self.state = State(hold, hero, state.broken | observation.broken_joints(world), score)
        return cost

    def _steer(self, steer: Steer | None) -> str | None:
        before, hero = self.state.hero, steer.body if steer else None
        if before is not None and before != hero:
            steering.hand_back(self.world, self._playables[before])
        if steer is not None:
            steering.apply(self.world, self._playables[steer.body], steer)
            if self.world.settings.simulation_distance is not None:
                self.world.viewer = self.world[steer.body].position
        return hero

    @cached_property
    def _playables(self) -> dict[str, Playable]:
        return playables_of(self.scene)

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.scene, self._playables)
