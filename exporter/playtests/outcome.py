"""How a playtest ended."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.values import Array, Vector

MOST_POINTS = 400  # in a trail: smooth in the viewport, and small in a report


@dataclass(frozen=True)
class Outcome:
    text: str  # a sentence
    remedy: str = ""  # none where it passed
    others: tuple[str, ...] = ()  # the bodies that brought it about
    trail: tuple[Vector, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.remedy


class Incomplete(Exception):
    """A playtest that cannot be run as it is stated."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason, remedy)
        self.outcome = Outcome(reason, remedy)


def trail_of(points: Sequence[Array]) -> tuple[Vector, ...]:
    """To a tenth of a millimetre, with no repeats, and thinned. The last point always stays."""
    rounded = [(x, y, z) for x, y, z in ((point.round(4) + 0.0).tolist() for point in points)]
    moves = [point for k, point in enumerate(rounded) if k == 0 or point != rounded[k - 1]]
    return (*moves[: -1 : math.ceil(len(moves) / (MOST_POINTS - 1))], moves[-1])
