"""The little that play mode knows of a game: what was collected, and who entered what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...engine import Event, World
from ...exporter.scene import Scene
from .playables import Playable

MOST_NEWS = 6  # lines: as many as can be read in passing


class News(NamedTuple):
    time: float  # s
    text: str


@dataclass(frozen=True)
class Score:
    collected: frozenset[str] = frozenset()
    news: tuple[News, ...] = ()  # the latest, oldest first

    def told(self, time: float, text: str) -> Score:
        return replace(self, news=(*self.news, News(time, text))[-MOST_NEWS:])


def collectibles_of(scene: Scene) -> dict[str, int]:
    """Their rows in the Scene, by name."""
    rows = enumerate(scene.bodies)
    return {entry.name: row for row, entry in rows if entry.role == "collectible"}


class Referee:
    """Only watches. A collectible is a trigger, so the world is the same with it or without."""

    def __init__(self, scene: Scene, playables: dict[str, Playable]) -> None:
        self._collectibles = collectibles_of(scene)
        self._chassis = {wheel: name for name, each in playables.items() for wheel in each.wheels}

    def judged(self, score: Score, world: World, hero: str) -> Score:
        """`score`, after the tick that `world` has just run with `hero` at the keys."""
        for event in world.events:
            if event.kind in ("trigger_enter", "trigger_leave"):
                score = self._on_visit(score, event, hero)
            elif event.kind == "joint_break" and event.joint:
                score = score.told(event.time, f"{event.joint.name} broke")
        return score

    def _on_visit(self, score: Score, event: Event, hero: str) -> Score:
        assert event.body and event.other
        trigger, visitor, enters = event.body.name, event.other.name, event.kind == "trigger_enter"
        if trigger in self._collectibles:
            is_hero = self._chassis.get(visitor, visitor) == hero
            if enters and is_hero and trigger not in score.collected:
                score = replace(score, collected=score.collected | {trigger})
                return score.told(event.time, f"{hero} collected {trigger}")
        elif visitor not in self._chassis:  # its chassis speaks for a wheel
            return score.told(event.time, f"{visitor} {'entered' if enters else 'left'} {trigger}")
        return score
