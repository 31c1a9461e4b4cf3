"""A playtest as the artist states it, and what comes of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ...engine.values import Vector


@dataclass(frozen=True)
class Playtest:
    kind: Literal["stays", "enters", "walks"]
    body: str | None  # as the Source names it; None where none is chosen
    goal: str | None = None  # the trigger or the marker
    seconds: float = 10.0


@dataclass(frozen=True)
class Played:
    claim: str  # such as "Hero can walk to Exit"
    passed: bool
    outcome: str  # a sentence
    trail: tuple[Vector, ...] = ()  # m: the way that the body took, to where it stopped
