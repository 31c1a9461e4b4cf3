"""What a fault is: a slip that an artist makes in a sound level."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .level import HABITS, Habit, Level
from .sets import Parts, Set
from .sound import FLOORS

# It returns the objects that may be blamed: more than one only where the file cannot tell which.
Slip = Callable[[Level, Parts], Sequence[str | None]]
RIGID: tuple[Habit, ...] = ("weighed", "unweighed")
TILED = ("tiles", "lapped tiles")


@dataclass(frozen=True)
class Fault:
    kind: str
    codes: frozenset[str]  # those that tell it truly
    slip: Slip
    needs: Set
    habits: Sequence[Habit]
    floors: Sequence[str]

    @property
    def name(self) -> str:
        return self.slip.__name__


@dataclass(frozen=True)
class Kind:
    name: str
    codes: str  # with spaces between them

    def __call__(
        self,
        needs: Set,
        habits: Sequence[Habit] = HABITS,
        floors: Sequence[str] = FLOORS,
        also: str = "",
    ) -> Callable[[Slip], Fault]:
        """Decorates a slip of this kind. `also` has further codes that are true of it."""
        codes = frozenset(f"{self.codes} {also}".split())
        return lambda slip: Fault(self.name, codes, slip, needs, habits, floors)
