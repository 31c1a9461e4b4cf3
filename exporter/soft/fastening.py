"""What a soft body's pins, and a rope's ends, hold on to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine import Body, Pin, Rope, SoftBody
from ...engine.dynamics.sleep import islands
from ...engine.facets import length
from ...engine.values import Array, Vector
from .settings import Hold
from .touching import touched

_STEEP = 0.5**0.5  # the cosine of 45°: a rope that is nearer to plumb hangs by its upper end


@dataclass(frozen=True)
class Mooring:
    """All that a soft body's pins depend on in the rest of the scene."""

    pins: (
        Hold  # each is "auto", "free" or "body", which names a Scene's body or, by None, the world
    )
    ends: tuple[Hold, Hold]
    carrier: str | None  # the body above its object
    nearby: Sequence[Body]
    gap: float  # m between it and a body that it still touches
    gravity: Vector


def pins_of(body: SoftBody, pinned: Array, mooring: Mooring) -> tuple[Pin, ...]:
    """One for each holder. `pinned` are the particles of its pin group."""
    holders = _group_holders(body, pinned, mooring)
    if isinstance(body, Rope):
        holders |= _end_holders(body, pinned, mooring)
    held: dict[str | None, list[int]] = defaultdict(list)
    for particle in sorted(holders):
        held[holders[particle]].append(particle)
    return tuple(Pin(particles, holder) for holder, particles in held.items())


def _group_holders(body: SoftBody, pinned: Array, mooring: Mooring) -> dict[int, str | None]:
    if mooring.pins.to != "auto":
        return dict.fromkeys(pinned.tolist(), mooring.pins.body)
    found = dict(zip(pinned.tolist(), _touched(body, pinned, mooring), strict=True))
    touching = np.array([particle for particle, name in found.items() if name], np.int64)
    # A hem that touches a pole anywhere goes with it as a whole, or the pole would tear it.
    hems = islands(body.links[np.isin(body.links, pinned).all(axis=1)].T, len(body.points))
    for particle in np.setdiff1d(pinned, touching).tolist():
        others = touching[hems[touching] == hems[particle]]
        distances = length(body.points[others] - body.points[particle])
        found[particle] = found[others[distances.argmin()]] if len(others) else mooring.carrier
    return found


def _end_holders(rope: Rope, pinned: Array, mooring: Mooring) -> dict[int, str | None]:
    ends = np.array([0, len(rope.points) - 1])
    found: dict[int, str | None] = {}
    dangling = _lower_end(rope, mooring.gravity)
    for end, hold, name in zip(
        ends.tolist(), mooring.ends, _touched(rope, ends, mooring), strict=True
    ):
        if hold.to == "body":
            found[end] = hold.body
        elif hold.to == "auto" and end not in pinned and (name or end != dangling):
            found[end] = name or mooring.carrier
    return found


def _lower_end(rope: Rope, gravity: Vector) -> int | None:
    """The particle at the foot of a rope that is steep."""
    chord = rope.points[-1].astype(np.float64) - rope.points[0]
    drop = float(chord @ gravity)
    if abs(drop) <= _STEEP * length(chord) * length(np.array(gravity)):
        return None
    return len(rope.points) - 1 if drop > 0 else 0


def _touched(body: SoftBody, particles: Array, mooring: Mooring) -> list[str | None]:
    return touched(mooring.nearby, body.points[particles], body.radius + mooring.gap)
