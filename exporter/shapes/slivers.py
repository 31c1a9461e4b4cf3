"""Taking triangles with no area out of a mesh without tearing it.

Blender leaves them wherever an n-gon has vertices in a row, as after a Boolean or in text. They
have no area, but they do join their neighbours: without them a closed mesh would be open.
"""

from __future__ import annotations

import numpy as np

from ...engine.dynamics.sleep import islands
from ...engine.facets import area_vectors, dot, length, segment_distance, weld
from ...engine.values import Array
from .edges import edge_keys, edge_lengths, half_edges

FLOAT32_STEP = 2.0**-23  # relative to a coordinate
SAME_PLACE = 8  # such steps: points no farther apart are one, rounded two ways


def has_area(corners: Array) -> Array:
    """Whether each triangle is higher, over its longest edge, than rounding alone could make it."""
    longest = edge_lengths(corners).max(axis=1)
    result: Array = 2 * length(area_vectors(corners)) > _steps(corners) * longest
    return result


def are_ample(areas: Array, reach: float) -> bool:
    """Whether triangles with these area vectors have area wherever they lie within `reach`."""
    longest = 4 * reach  # more than the diagonal of all that is within it
    return bool(2 * np.sqrt(dot(areas, areas).min()) > FLOAT32_STEP * reach * longest)


def without_needles(points: Array, triangles: Array, slivers: Array) -> Array:
    """`triangles`, in which the ends of a sliver's edge of no length are one vertex."""
    corners = points[slivers]
    is_eye = edge_lengths(corners) <= SAME_PLACE * _steps(corners)[:, None]
    return islands(np.stack(half_edges(slivers))[:, is_eye.ravel()], len(points))[triangles]


def stitched(points: Array, triangles: Array, slivers: Array) -> tuple[Array, Array]:
    """`triangles`, split where `slivers` joined vertices to their edges, and the row of each."""
    rows = np.arange(len(triangles), dtype=np.int64)
    if not len(slivers):
        return triangles, rows
    keys, counts = np.unique(edge_keys(*half_edges(triangles)), return_counts=True)
    long_edges, middles = _splits(points, slivers, torn=keys[counts % 2 == 1])

    done = []
    while True:
        keys = edge_keys(*half_edges(triangles)).reshape(-1, 3)
        is_long = np.isin(keys, long_edges)
        split = is_long.any(axis=1)
        done.append(np.column_stack([triangles[~split], rows[~split]]))
        if not split.any():
            break
        a, b, c = _starting_at(triangles[split], is_long[split].argmax(axis=1))
        middle = middles[np.searchsorted(long_edges, edge_keys(a, b))]
        triangles = np.hstack([[a, middle, c], [middle, b, c]]).T
        sound = has_area(points[triangles])
        triangles, rows = triangles[sound], np.tile(rows[split], 2)[sound]
    table = np.vstack(done)
    table = table[np.argsort(table[:, 3], kind="stable")]
    return table[:, :3], table[:, 3]


def _splits(points: Array, slivers: Array, torn: Array) -> tuple[Array, Array]:
    """The sorted keys of the `torn` edges that pass a vertex, and of their parts; and a vertex on
    each."""
    line, places = _lined_up(points, slivers)
    spans = np.sort(half_edges(places), axis=0)[:, np.isin(edge_keys(*half_edges(slivers)), torn)]
    found = [np.empty((3, 0), np.int64)]
    while (spans := spans[:, spans[1] - spans[0] > 1]).size:
        halfway = spans.sum(axis=0) // 2
        found.append(line[np.vstack([spans, halfway])])
        spans = np.hstack([[spans[0], halfway], [halfway, spans[1]]])
    splits = np.hstack(found)
    corners = points[splits.T]
    whole, *parts = edge_lengths(corners).T
    off = segment_distance(corners[:, 2], corners[:, 0], corners[:, 1])
    # Each split must shorten its edge, so that splitting ends.
    a, b, middles = splits[:, (off <= SAME_PLACE * _steps(corners)) & (np.maximum(*parts) < whole)]
    keys, first = np.unique(edge_keys(a, b), return_index=True)
    return keys, middles[first]


def _lined_up(points: Array, slivers: Array) -> tuple[Array, Array]:
    """Slivers that share edges lie in one line. These are the vertices, in order along one such
    line after another, and the place among them of each sliver's corners, (S, 3)."""
    starts, ends = half_edges(slivers)
    first, edges = weld(edge_keys(starts, ends)[:, None])
    lines = islands(np.stack([first[edges], np.arange(len(edges))]) // 3, len(slivers)).repeat(3)
    vectors = points[ends] - points[starts]
    by_length = np.lexsort((length(vectors), lines))
    longest = by_length[np.searchsorted(lines[by_length], lines, side="right") - 1]
    order = np.lexsort((starts, dot(points[starts], vectors[longest]), lines))
    kept, places = weld(np.column_stack([lines, starts])[order])
    return starts[order[kept]], places[np.argsort(order)].reshape(-1, 3)


def _starting_at(triangles: Array, corners: Array) -> Array:
    """(3, T): each triangle's vertices in their order, from the given corner on."""
    return np.take_along_axis(triangles, (corners[:, None] + np.arange(3)) % 3, axis=1).T


def _steps(corners: Array) -> Array:
    result: Array = FLOAT32_STEP * np.abs(corners).max(axis=(1, 2))
    return result
