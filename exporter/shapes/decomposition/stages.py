"""Attempts at a decomposition, each looser than the last, until the budget of parts is enough."""

from __future__ import annotations

import math

from ..measuring.solid import Solid
from ..request import Progress, unwatched
from .attempt import Attempt, Compound, stretch
from .space import Space

FINEST = 0.0005  # of the diagonal: no search is finer
LOOSENING = (1.15, 3.0)  # the least and the greatest step from one attempt's tolerance to the next
LEEWAY = 1.25  # once the tolerance is lost, the search's own is only a guide
# Between a tolerance that failed and one that did not, others are tried: until the two are within
# this ratio, or the parts fill this share of their budget.
NARROW, FULL = 1.25, 0.8
AIM = 0.93  # the share of the budget that such a try aims at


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

    def attempt_at(share: float, leeway: float = LEEWAY) -> tuple[Compound | None, int]:
        nonlocal done
        start, done = done, done + 0.7 * (1 - done)
        attempt = Attempt(space, share, max_parts, max_hull_vertices)
        return attempt.run(stretch(progress, start, done), leeway), attempt.needed

    tight = max(tolerance / space.frame.scale, FINEST)
    best, needed = attempt_at(tight, leeway=1.0)
    if not may_exceed:
        return best if best and best.error.worst <= tolerance else None
    loose, too_many = tight, needed
    while best is None:
        # On a curved surface, the parts that it takes fall about as the tolerance rises.
        tight, too_many = loose, needed
        loose *= min(max(needed / max_parts, LOOSENING[0]), LOOSENING[1])
        best, needed = attempt_at(loose)
    enough = needed
    while loose > NARROW * tight and enough < min(FULL * max_parts + 1, max_parts):
        middle = _between(tight, too_many, loose, enough, AIM * max_parts)
        closer, needed = attempt_at(middle)
        if closer:
            loose, enough = middle, needed
            best = min(best, closer, key=lambda each: each.error.worst)
        else:
            tight, too_many = middle, needed
    return best


def _between(tight: float, many: int, loose: float, few: int, wanted: float) -> float:
    """The tolerance for `wanted` parts, by a power law through two attempts, and near neither."""
    share = math.log(wanted / few) / math.log(max(many, few + 1) / few)
    return loose * math.pow(tight / loose, min(max(share, 0.15), 0.6))
