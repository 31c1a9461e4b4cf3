"""The one rule: the cheapest shape that the size class allows and the tolerance accepts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from . import notes
from .request import Fit
from .rungs import Rungs
from .traits import Traits

ACTOR_SHAPES = ("sphere", "capsule", "cylinder")
MOST_TRIANGLES_PER_PART = 64  # a denser mesh is seldom a few convex pieces
LEAST_TRIANGLES_PER_PART = 5  # a part that stands for fewer is dearer at run time than they are


def cheapest(rungs: Rungs) -> Fit:
    """The first shape within the tolerance, or else the last that is allowed, with a finding."""
    traits = rungs.traits
    for fit in _ladder(rungs):
        if traits.accepts(fit.error):
            break
    return replace(fit, why=_why(rungs, fit), findings=(*fit.findings, *notes.on_fit(traits, fit)))


def for_actor(rungs: Rungs) -> Fit:
    """An actor slides along walls and over steps, so it is round and upright whatever its mesh."""
    fits = (rungs.upright(kind) for kind in ACTOR_SHAPES)
    fit = next((fit for fit in fits if rungs.traits.accepts(fit.error)), None)
    return replace(fit or rungs.upright("capsule"), why="an actor, which stands upright")


def for_collectible(rungs: Rungs) -> Fit:
    """A collectible is only there to be touched, so its hollows do not count."""
    return replace(next(rungs.primitives(), None) or rungs.hull, why="a collectible")


def _ladder(rungs: Rungs) -> Iterator[Fit]:
    """The shapes that this object may have, in order of their cost at run time."""
    traits = rungs.traits
    if not _must_stay_open(traits):
        yield from rungs.primitives(limit=traits.allowed)  # from the sphere to the multi-sphere
        yield rungs.hull
    if traits.is_held_to_one_shape:
        return
    if traits.request.moves or traits.is_volume or traits.request.shape:
        yield from filter(None, [rungs.compound(traits.metrics.max_parts, may_exceed=True)])
        return
    if parts := _parts_worth_trying(traits):
        yield from filter(None, [rungs.compound(parts, may_exceed=False)])
    yield rungs.mesh(traits.tolerance)


def _must_stay_open(traits: Traits) -> bool:
    """Ground and rooms are never taken for one convex block, whatever the measure says."""
    return traits.is_level and (traits.is_sheet or traits.is_room) and not traits.fills_its_outline


def _parts_worth_trying(traits: Traits) -> int:
    """How many parts a compound may have where a triangle mesh comes next; none if hopeless.

    A level has thousands of meshes, and finding out the long way would cost a second for each.
    """
    triangles, budget = len(traits.surface.triangles), traits.metrics.max_parts
    if triangles > MOST_TRIANGLES_PER_PART * budget or traits.is_sheet or traits.is_room:
        return 0
    if (traits.size_class == "large" or traits.request.role == "terrain") and not traits.is_blocky:
        return 0
    return min(budget, triangles // LEAST_TRIANGLES_PER_PART)


def _why(rungs: Rungs, fit: Fit) -> str:
    """Such as "medium, concave, dynamic"."""
    traits, request = rungs.traits, rungs.traits.request
    if traits.envelope.front is not None:
        form = "flat"
    elif _must_stay_open(traits):
        form = "a sheet" if traits.is_sheet else "a room"
    elif fit.is_convex and fit.error.bulge <= traits.allowed:
        form = "convex"
    else:
        error = rungs.hull.error  # a cut hull bulges about as much as it sinks; a hollow adds more
        form = "concave" if error.bulge > max(traits.allowed, 2 * error.sink) else "finely curved"
    motion = "dynamic" if request.dynamic else "animated" if request.moves else "static"
    use = request.role if traits.is_volume or request.role == "terrain" else motion
    size = "compound chosen" if request.shape == "compound" else traits.size_class
    return f"{size}, {form}, {use}"
