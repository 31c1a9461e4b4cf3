"""Whether a round shape would roll where its mesh would come to rest."""

from __future__ import annotations

import numpy as np

from ....engine.facets import length, unit
from ....engine.hull import convex_hull
from ....engine.values import Array
from .envelope import NOISE_MARGIN, Envelope
from .primitives import MAX_DIP, Primitive

SIDE_FACE = 0.5  # the cosine to the axis under which a face is one to roll on, and not an end
STOUT = 5.0  # up to this many widths long, a body with a flat end is meant to stand on it
# A vase's foot may dip less than a coarse ball's facet. It is told by having more corners than a
# facet, and by being one of at most two: a football has many such faces.
FOOT_CORNERS = 6
FOOT_DIP = 0.01  # as a share of the radius; the foot is then a seventh of the body's width


def rolls_falsely(shape: Primitive, envelope: Envelope) -> bool:
    if shape.kind == "box":
        return False
    if shape.kind in ("cylinder", "cone"):
        return _has_flat_side(shape, envelope)

    radius = shape.half[0] if shape.spheres is None else shape.spheres[:, 3].max()
    is_stout = shape.half.max() < STOUT * shape.half.min()
    if is_stout and _loses_foot(shape, envelope, radius):
        return True
    if shape.kind == "capsule" and _has_flat_side(shape, envelope):
        return True
    if shape.kind == "capsule" and not is_stout:
        return False
    normals = envelope.normals
    dips = shape.support(normals) - envelope.probes[1][: len(normals)]
    return bool(dips.max() > MAX_DIP * radius)


def _has_flat_side(shape: Primitive, envelope: Envelope) -> bool:
    """Whether the mesh falls short, anywhere round the axis, of what it would sweep if spun."""
    profile = shape.profile(envelope.hull.points - shape.center)
    radius = profile[:, 0].max()
    _, rim = envelope.outlines(shape.axes[2:])
    sides = envelope.normals[np.abs(envelope.normals @ shape.axes[2]) < SIDE_FACE]
    flats = np.vstack([rim, -rim, sides])
    spun = (profile @ shape.profile(flats).T).max(axis=0)
    return bool((spun - envelope.support(flats) + flats @ shape.center).max() > MAX_DIP * radius)


def _loses_foot(shape: Primitive, envelope: Envelope, radius: float) -> bool:
    """Whether the mesh has a flat to stand on, which `shape` rounds over."""
    downs = envelope.normals
    if envelope.up is not None:  # the guiding hull of a dense mesh may have cut the foot away
        down = -unit(np.array(envelope.up, np.float64))
        downs = np.vstack([down, downs[length(downs - down) > 1e-3]])
    reach = envelope.support(downs)
    dipping = shape.support(downs) - reach > FOOT_DIP * radius
    floors = reach[dipping] - NOISE_MARGIN * envelope.noise
    flats = (
        envelope.extremes[envelope.extremes @ down >= floor]
        for down, floor in zip(downs[dipping], floors, strict=True)
    )
    return 1 <= sum(_is_foot(flat) for flat in flats) <= 2


def _is_foot(flat: Array) -> bool:
    """By its corners, and not by its points: a facet that was subdivided is still a facet."""
    try:
        return len(flat) >= FOOT_CORNERS and len(np.unique(convex_hull(flat))) >= FOOT_CORNERS
    except ValueError:  # they lie on an edge
        return False
