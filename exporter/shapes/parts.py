"""Which primitives can stand in for a convex body."""

from __future__ import annotations

from collections.abc import Iterator

from ...engine.values import Array
from .envelope import Envelope, envelope_of
from .fitting import tightest
from .primitives import KINDS, Kind, Primitive


def matches(
    envelope: Envelope, allowed: float, kinds: tuple[Kind, ...] = KINDS
) -> Iterator[Primitive]:
    """Each of `kinds` that lies within `allowed` of the mesh's hull and does not roll falsely."""
    for kind in kinds:
        candidate = tightest(kind, envelope)
        if candidate.error(envelope) <= allowed and not candidate.rolls_falsely(envelope):
            yield candidate


def primitive_for(points: Array | Envelope, allowed: float) -> Primitive | None:
    """The cheapest primitive within `allowed` of the hull of `points`, (N, 3), if there is one."""
    envelope = points if isinstance(points, Envelope) else envelope_of(points)
    return next(matches(envelope, allowed), None)
