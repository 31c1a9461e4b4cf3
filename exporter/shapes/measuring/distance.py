"""How far one surface strays from another: the Hausdorff distance."""

from __future__ import annotations

import math

import numpy as np

from ....engine.values import Array
from ..cleaning import finite_part, used_part
from ..request import Surface
from .nearest import TriangleTree
from .search import Samples, Search, spreads
from .topology import Topology

BREADTH = 512  # nothing is known of the two surfaces, so the search is wide


def deviation(a: Surface, b: Surface) -> float:
    """The greatest distance, in metres, from either surface to the other.

    A surface without faces counts by its vertices. From something to nothing is infinitely far.
    """
    a, b = _measurable(a), _measurable(b)
    if not len(a.points) or not len(b.points):
        return 0.0 if len(a.points) == len(b.points) else math.inf
    return _farthest(b, a, record=_farthest(a, b))


def _farthest(source: Surface, target: Surface, record: float = 0.0) -> float:
    """The greatest distance from `source` to `target`, or `record` if that is more."""
    tree = TriangleTree(target)
    search = Search(source, lambda corners, _, enough: samples_to(tree, corners, enough), record)
    return search.run(BREADTH, holes=(tree, lambda: Topology(target).brinks())).record


def samples_to(target: TriangleTree, corners: Array, enough: float) -> Samples:
    """The distance from each piece's centre to `target`, and the most that the piece can have."""
    centers, _ = spreads(corners)
    # Well within `enough`, any triangle that is as near serves as well as the nearest.
    distances, triangles = target.nearest(centers, enough / 4)
    return Samples(centers, distances, target.reach(corners, triangles))


def _measurable(surface: Surface) -> Surface:
    surface = finite_part(surface)
    if len(surface.triangles):
        return used_part(surface)
    return Surface(surface.points, np.arange(len(surface.points)).repeat(3).reshape(-1, 3))
