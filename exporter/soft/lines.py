"""Edges as chains, and a chain as evenly spaced particles."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

import numpy as np

from ...engine.facets import length
from ...engine.values import Array


def chains(edges: Array) -> list[list[int]] | None:
    """Each run of edges, as its vertices from the lower-numbered end. None if any branch.

    A ring ends with the vertex that it starts with.
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    for first, second in edges.tolist():
        neighbours[first].append(second)
        neighbours[second].append(first)
    if any(len(others) > 2 for others in neighbours.values()):
        return None
    found = []
    for start in sorted(neighbours, key=lambda vertex: (len(neighbours[vertex]), vertex)):
        chain = [start]
        while neighbours[chain[-1]]:
            chain.append(neighbours[chain[-1]].pop(0))
            neighbours[chain[-1]].remove(chain[-2])
        if len(chain) > 1:
            found.append(chain)
    return found


def line_length(points: Array) -> float:
    return float(length(np.diff(points, axis=0)).sum())


def resampled(points: Array, kept: Array, spacing: float) -> tuple[Array, Array]:
    """Points about `spacing` apart along a line, and the new numbers of its points `kept`.

    Those stay where they are, as its ends do.
    """
    along = np.append(0, length(np.diff(points, axis=0)).cumsum())
    stops = np.unique(np.concatenate([along[kept], along[[0, -1]]]))
    runs = (
        np.linspace(start, end, max(round((end - start) / spacing), 1), endpoint=False)
        for start, end in pairwise(stops.tolist())
    )
    places = np.concatenate([*runs, stops[-1:]])
    spaced = np.column_stack([np.interp(places, along, axis) for axis in points.T])
    return spaced, places.searchsorted(along[kept])
