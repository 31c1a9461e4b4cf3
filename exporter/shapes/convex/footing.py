"""The flats that a mesh stands on, which a cut hull must keep, or a prop would rock or lean."""

from __future__ import annotations

import itertools

import numpy as np

from ....engine.facets import area_vectors, length, unit
from ....engine.hull import convex_hull
from ....engine.values import Array
from .envelope import NOISE_MARGIN, Envelope

BASE_CORNERS = 4  # enough to stand on
BASE_KEPT = 0.6  # the share of their area that will do instead
# How far their middle may move, as a mix of the base's corners: a quarter of a disc's radius. Half
# of a disc has the area, but would tip over.
LOPSIDED = 0.18
FLAT_SHARE = 0.08  # of the hull's area: from this size a face may be stood on, whichever way is up


def flats_of(envelope: Envelope) -> Array:
    """(F, 3): the normals of the faces that the mesh may stand on, its base first."""
    areas = length(envelope.face_areas)
    large = envelope.normals[areas > FLAT_SHARE * areas.sum()]
    if envelope.up is None:
        return large
    down = -unit(np.array(envelope.up, np.float64))
    rests_flat = is_lowest(envelope, envelope.extremes, down[None]).sum() > 2
    return np.vstack([down, large]) if rests_flat else large


def is_lowest(envelope: Envelope, points: Array, downs: Array) -> Array:
    """Whether each of `points` reaches as far as the mesh does, along any of `downs`, (D, 3)."""
    floors = envelope.support(downs) - NOISE_MARGIN * envelope.noise
    result: Array = (points @ downs.T >= floors).any(axis=1)
    return result


def base_of(envelope: Envelope, points: Array) -> Array:
    """The few of `points` that best span the mesh's base; none for a part, which has no base."""
    if envelope.up is None or not len(flats := flats_of(envelope)):
        return points[:0]
    lowest = points[is_lowest(envelope, points, flats[:1])]
    try:
        return lowest[
            np.unique(convex_hull(envelope.own_frame.skewed(lowest), BASE_CORNERS, envelope.noise))
        ]
    except ValueError:  # they are a point or an edge
        return points[:0]


def stands(corners: Array, base: Array) -> bool:
    """Whether `corners` span enough of `base`, and evenly enough, to stand as it does."""
    if not len(base):
        return True
    if _area(corners) < BASE_KEPT * _area(base):
        return False
    middle = base.mean(axis=0)
    mix = np.linalg.lstsq((base - middle).T, corners.mean(axis=0) - middle, rcond=1e-3)[0]
    return bool(length(mix) <= LOPSIDED)


def _area(corners: Array) -> float:
    """That of a convex polygon of up to four corners, in any order."""
    triples = list(itertools.combinations(range(len(corners)), 3))
    if not triples:
        return 0.0
    return float(length(area_vectors(corners[triples])).sum()) / (len(corners) - 2)
