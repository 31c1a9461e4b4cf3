"""A playtest as the artist states it, and what comes of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ...engine.values import Vector

USUAL_SECONDS = 10.0  # long enough for what is poised to topple, and for a ball to roll its course
USUAL_DRIFT = 0.05  # m: more than a prop settles by, and less than a player would notice
USUAL_REACH = 0.5  # m: within an arm's length


@dataclass(frozen=True)
class Playtest:
    kind: Literal["stays", "enters", "walks"]
    body: str | None  # as the Source names it; None where none is chosen
    goal: str | None = None  # the trigger or the marker
    seconds: float | None = None  # None: the usual time, and no limit for a walk
    drift: float = USUAL_DRIFT  # m that any point of a body that stays may move
    reach: float = USUAL_REACH  # m from the walker's side to its goal

    @property
    def duration(self) -> float:
        return USUAL_SECONDS if self.seconds is None else self.seconds

    @property
    def claim(self) -> str:
        body = self.body or "A body"
        if self.kind == "stays":
            return f"{body} stays put for {self.duration:g} s"
        if self.kind == "enters":
            return f"{body} enters {self.goal or 'a trigger'} within {self.duration:g} s"
        limit = "" if self.seconds is None else f" within {self.seconds:g} s"
        return f"{body} can walk to {self.goal or 'a marker'}{limit}"


@dataclass(frozen=True)
class Played:
    claim: str  # such as "Hero can walk to Exit"
    passed: bool
    outcome: str  # a sentence
    trail: tuple[Vector, ...] = ()  # m: the way that the body took, to where it stopped
    remedy: str = ""  # of one that did not pass
