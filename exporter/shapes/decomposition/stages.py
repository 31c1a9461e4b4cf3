"""Attempts at a decomposition, each looser than the last, until the budget of parts is enough."""

from __future__ import annotations

import math

from ..request import Progress, unwatched
from ..solid import Solid
from .attempt import Attempt, Compound, stretch
from .space import Space

FINEST = 0.0005  # of the diagonal: no search is finer
LOOSENING = (1.15, 2.5)  # the least and the greatest step from one attempt's tolerance to the next
WORTH_NARROWING = 1.3  # after a longer step than this, a tolerance in between is tried too


def decompose(
    solid: Solid,
    tolerance: float,
    max_parts: int,
    max_hull_vertices: int,
    progress: Progress = unwatched,
    *,
    may_exceed: bool = True,
) -> Compound | None:
    """Few convex parts within `tolerance` of `solid`, which has at least one triangle.

    Where `max_parts` are too few, they come as close as they can; or, unless the result
    `may_exceed` the tolerance, there is none.
    """
    space, done = Space(solid), 0.0

    def attempt_at(share: float) -> tuple[Compound | None, int]:
        nonlocal done
        start, done = done, done + 0.7 * (1 - done)
        attempt = Attempt(space, share, max_parts, max_hull_vertices)
        return attempt.run(stretch(progress, start, done)), attempt.needed

    sought, step = max(tolerance / space.frame.scale, FINEST), 1.0
    compound, needed = attempt_at(sought)
    if not may_exceed:
        return compound if compound and compound.error.worst <= tolerance else None
    while compound is None:
        # On a curved surface, the parts that it takes fall about as the tolerance rises.
        step = min(max(needed / max_parts, LOOSENING[0]), LOOSENING[1])
        sought *= step
        compound, needed = attempt_at(sought)
    if step > WORTH_NARROWING and (closer := attempt_at(sought / math.sqrt(step))[0]):
        return min(compound, closer, key=lambda each: each.error.worst)
    return compound
