"""What a run has to tell: what broke or blew up, what was collected, and who entered what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...engine import Event, World, observation
from ...engine.values import Vector
from ...exporter.scene import Scene
from .playables import Playable

MOST_NEWS = 6  # lines: as many as can be read in passing


class News(NamedTuple):
    time: float  # s
    text: str


class Blast(NamedTuple):
    time: float  # s
    center: Vector  # m
    radius: float  # m


@dataclass(frozen=True)
class Score:
    collected: frozenset[str] = frozenset()
    news: tuple[News, ...] = ()  # the latest, oldest first
    blasts: tuple[Blast, ...] = ()  # likewise

    def told(self, time: float, text: str) -> Score:
        """A line that stands there already moves up: cloth tears thread by thread."""
        others = (each for each in self.news if each.text != text)
        return replace(self, news=(*others, News(time, text))[-MOST_NEWS:])


def with_mishaps(score: Score, world: World) -> Score:
    """`score`, after the tick that `world` has just run."""
    for event in observation.events(world, ("explosion", "fracture", "joint_break", "tear")):
        if event.joint:
            score = (
                score.told(event.time, f"{event.joint.name} broke") if event.joint.name else score
            )
        elif event.soft_body:
            score = score.told(event.time, f"{event.soft_body.name} tore")
        elif event.kind == "fracture" and event.body:
            score = score.told(event.time, f"{event.body.name} shattered")
        elif event.explosion and event.point:
            blast = Blast(event.time, event.point, event.explosion.definition.radius)
            score = replace(score, blasts=(*score.blasts, blast)[-MOST_NEWS:])
            score = score.told(event.time, f"{event.explosion.name or 'Something'} exploded")
    return score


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
        for event in observation.events(world, ("trigger_enter", "trigger_leave")):
            score = self._on_visit(score, event, hero)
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
