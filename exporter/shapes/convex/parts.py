"""Which primitives can stand in for a convex body, found with as little fitting as will do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....engine.facets import length
from ....engine.values import Array
from .envelope import NOISE_MARGIN, Envelope
from .fitting import NEAR_TIE, aligned_if_tied, multi_spheres, tightest
from .primitives import KINDS, LEAST_SIDES, Kind, Primitive
from .rolling import rolls_falsely
from .rounds import round_starts
from .thickening import envelope_of
from .tightening import tightened, wall_depths

# What rolls is at least this share as wide one way as another: a flat may dip on either side.
ROUND = 0.88
CONE_FILL = 0.48  # a cone fills a quarter to two fifths of its least box, and a ball half
TIGHTENING = 0.1  # the share of its radius by which tightening may yet cut a start's error
LEAST_ROUNDED = 26  # the fewest vertices of a body that is rounded all over
SHRINKING = 0.5  # the share of the allowance by which a round shape may sink into the mesh
MARGIN = 0.98  # it then aims at this share of the allowance
ON_THE_WALL = 0.002  # as a share of the shape's least half


def matches(
    envelope: Envelope, allowed: float, kinds: tuple[Kind, ...] = KINDS
) -> Iterator[Primitive]:
    """Each of `kinds` that lies within `allowed` of the mesh's hull and does not roll falsely.

    They keep their order, but for the one that the mesh was modelled as, which goes first: a thin
    rod is a cylinder, though a capsule is near enough.
    """
    allowed += NOISE_MARGIN * envelope.noise
    drum = envelope.drum if "cylinder" in kinds and not envelope.is_aligned_box else None
    if drum and drum.dip <= allowed:  # most callers stop here, and then no hull is built
        yield drum.cylinder
        yield from (s for s in _searched(envelope, allowed, kinds) if s.kind != "cylinder")
    else:
        yield from _searched(envelope, allowed, kinds)


def _searched(envelope: Envelope, allowed: float, kinds: tuple[Kind, ...]) -> Iterator[Primitive]:
    plain = [kind for kind in kinds if kind != "multi-sphere" and _may_be(kind, envelope)]
    found = [shape for kind in plain if (shape := _match(kind, envelope, allowed))]
    if len(found) > 1 and (exact := [shape for shape in found if _is_modelled(shape, envelope)]):
        errors = [shape.error(envelope) for shape in exact]
        good_enough = min(errors) / NEAR_TIE + NOISE_MARGIN * envelope.noise
        own = next(s for s, error in zip(exact, errors, strict=True) if error <= good_enough)
        found.sort(key=lambda shape: shape is not own)
    yield from found
    if "multi-sphere" in kinds and len(envelope.hull.points) >= LEAST_ROUNDED:
        for shape in multi_spheres(envelope, rows=_may_be("capsule", envelope)):
            if shape.error(envelope, allowed) <= allowed and not rolls_falsely(shape, envelope):
                yield shape
                return


def primitive_for(points: Array | Envelope, allowed: float) -> Primitive | None:
    """The cheapest primitive within `allowed` of the hull of `points`, (N, 3), if there is one."""
    envelope = points if isinstance(points, Envelope) else envelope_of(points)
    return next(matches(envelope, allowed), None)


def _may_be(kind: Kind, envelope: Envelope) -> bool:
    """Whether the least box leaves it possible that the mesh rolls as this kind does."""
    if kind == "box":
        return True
    if envelope.is_aligned_box or len(envelope.hull.points) < LEAST_SIDES:
        return False
    long, middle, short = envelope.extents
    match kind:
        case "sphere":
            return bool(short > ROUND * long)
        case "capsule":
            return bool(short > ROUND * middle)
        case "cylinder":
            return bool(short > ROUND * middle or middle > ROUND * long)
    return envelope.volume < CONE_FILL * envelope.box.volume


def _match(kind: Kind, envelope: Envelope, allowed: float) -> Primitive | None:
    if kind == "box" and envelope.is_aligned_box:
        return envelope.box
    if kind in ("box", "sphere"):
        shape = tightest(kind, envelope)
    else:
        (shape,) = round_starts(kind, envelope)
        hopeful = (1 + SHRINKING) * allowed + TIGHTENING * shape.half[0]
        if shape.error(envelope, hopeful) > hopeful:
            return None
        shape = aligned_if_tied(tightened(shape, envelope.extremes), envelope)
    limit = allowed if kind == "box" else (1 + SHRINKING) * allowed
    if (error := shape.error(envelope, limit)) > limit or rolls_falsely(shape, envelope):
        return None
    if error <= allowed:
        return shape
    # A coarse ball's flats may lie too far under the ball round it, so let its corners stick out.
    inward = (1, 1, kind in ("sphere", "capsule"))
    shape = replace(shape, half=shape.half - (error - MARGIN * allowed) * np.array(inward))
    return shape if shape.half.min() > 0 and shape.error(envelope, allowed) <= allowed else None


def _is_modelled(shape: Primitive, envelope: Envelope) -> bool:
    """Whether every corner of the hull lies on the shape, and for a box, on one of its corners."""
    local = (envelope.hull.points - shape.center) @ shape.axes.T
    if shape.kind == "box":
        depths = shape.half - np.abs(local)
    elif shape.kind == "sphere":
        depths = shape.half[0] - length(local)
    else:
        depths = wall_depths(shape, local)
    return bool(
        np.abs(depths).max() <= ON_THE_WALL * shape.half.min() + NOISE_MARGIN * envelope.noise
    )
