"""The steps of a decomposition in their order, and what gives when the budget is too small."""

from __future__ import annotations

from dataclasses import dataclass

from ....engine import Collider
from ....engine.values import Array
from ..measure import bulges, measure
from ..request import FitError, Progress, unwatched
from ..solid import Solid
from .cover import Cover
from .crumbs import crumble
from .growth import ball_reaches, crumb_reaches
from .shaping import Shaped, Shaper
from .space import Space

MARGIN = 0.92  # the search's share of the tolerance: between its balls a part may bulge a little
EXACT = 0.002  # of the diagonal: a part that bulges less follows the mesh exactly
FINEST = 0.0005  # and no search is finer than this
SURPLUS = 2.0  # a first cover of more times the budget than this will not be thinned into it
MENDING_ROUNDS = 3
LOOSENING = (1.2, 2.5)  # the least and the greatest step from one search's tolerance to the next


@dataclass(frozen=True)
class Compound:
    colliders: tuple[Collider, ...]  # primitives and hulls, the largest first; they may overlap
    error: FitError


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
    space = Space(solid)
    sought, done = max(tolerance / space.frame.scale, FINEST), 0.0
    while True:
        parts, needed = _search(space, sought, max_parts, _stretch(progress, done, 0.6))
        if parts:
            break
        if not may_exceed:
            return None
        # On a curved surface, the parts that it takes fall about as the tolerance rises.
        sought *= min(max((needed / max_parts) ** 0.9, LOOSENING[0]), LOOSENING[1])
        done += (1 - done) / 3

    # Shaving trades bulge for sink, so a search that had to be looser is drawn part of the way back.
    reached = sought * space.frame.scale
    goal = max(tolerance, 0.75 * reached)
    shaper = Shaper(solid, reached, max_hull_vertices)
    compound = _checked(solid, shaper, parts, goal, _stretch(progress, done + 0.6 * (1 - done), 1))
    return compound if may_exceed or compound.error.worst <= tolerance else None


def _search(
    space: Space, tolerance: float, max_parts: int, progress: Progress
) -> tuple[list[Array], float]:
    """The corners of each part in the body's frame, or none if too many; and about how many."""
    progress(0.0)
    crumbs = crumble(space, tolerance)
    reaches = crumb_reaches(crumbs, space.directions)
    balls, step = space.balls(MARGIN * tolerance)
    if tolerance < step / 2:
        balls += space.probes(crumbs.facets, MARGIN * tolerance)
    progress(0.25)
    probes = balls + space.probes(crumbs.facets, min(EXACT, tolerance / 2))

    cover = Cover(crumbs, reaches, ball_reaches(balls, space.directions))
    most = int(SURPLUS * max_parts) + 8
    cover.take_islands(most)
    cover.take_exact(ball_reaches(probes, space.directions), most)
    progress(0.5)
    if not cover.complete(2 * most):
        return [], 2 * most
    cover.thin_out(_stretch(progress, 0.5, 1), SURPLUS * max_parts)
    shares = cover.shares()
    if len(shares) > max_parts:
        return [], len(shares)
    return [space.frame.outward(crumbs.points_of(share)) for share in shares], len(shares)


def _checked(
    solid: Solid, shaper: Shaper, corners: list[Array], goal: float, progress: Progress
) -> Compound:
    """The parts as shapes, measured, and mended where they stand more than `goal` off the mesh."""
    parts: list[Shaped] = []
    for points in corners:
        progress(len(parts) / len(corners) / 2)
        parts.append(shaper.shape(points))

    tried: list[Compound] = []
    for attempt in range(MENDING_ROUNDS + 1):
        progress(0.5 + attempt / (2 * MENDING_ROUNDS + 2))
        colliders = tuple(part.collider for part in parts)
        tried.append(Compound(colliders, measure(solid, colliders)))
        if tried[-1].error.bulge <= goal or attempt == MENDING_ROUNDS:
            break
        peaks = bulges(solid, colliders, 0.97 * goal)
        if not len(peaks):
            break
        parts = shaper.mended(parts, peaks, 0.97 * goal)
    return min(tried, key=lambda compound: compound.error.worst)


def _stretch(progress: Progress, start: float, share: float) -> Progress:
    """Progress within a step that begins at `start` and takes that `share` of what is left."""
    return lambda done: progress(start + done * share * (1 - start))
