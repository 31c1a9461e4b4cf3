"""Contact points from two facing polygons: clip one to the other, and keep the best four.

The work is flat. Coordinates are u and v across the normal and a height along it, in float32,
measured from near the contact. The *window* lies below and runs anticlockwise; the *incident*
polygon lies above and runs clockwise. Short polygons repeat their last corner.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..maths import TINY, dot, frame_around, pick, rotate, unrotate
from ..table import Table
from ..values import Array
from .manifolds import UNUSED, graze_of

# All three are shares of the pair's size.
FLUSH = 1e-4  # edges this near to each other count as flush, and do not cut each other
DISTINCT = 0.01  # a point adds no support within this distance of the others
LEVEL = 2e-3  # among points this near to the deepest, an outer one is a better start

REJECTED = np.float32(1e30)


@dataclass
class Polygons(Table):
    """M flat faces of up to K corners. A straight edge is a face with no area."""

    corners: Array  # (3, K, M) m, anticlockwise about the normal
    normal: Array  # (3, M), outward

    def moved(self, axes: Array) -> Polygons:
        return Polygons(rotate(axes, self.corners), rotate(axes, self.normal))


def clip(
    window: Polygons, incident: Polygons, normal: Array, size: Array
) -> tuple[Array, Array, Array]:
    """The corners of the overlap of two polygons, as seen along `normal`, from the window.

    Returns the frame, (3, 3, M), and the candidates, (4, 3 K, M): u, v, the height of the incident
    polygon, and its gap above the window, which is REJECTED where a candidate does not exist.
    Last come the pairs that only graze, (M,): whose overlap is a sliver along a side of the window.
    """
    frame = frame_around(normal)
    narrow = frame.astype(np.float32, copy=False)
    below = unrotate(narrow, window.corners.astype(np.float32, copy=False))
    above = unrotate(narrow, incident.corners.astype(np.float32, copy=False))
    count = below.shape[1]
    following = np.arange(1, count + 1) % count
    edges = above.take(following, axis=1) - above

    candidates = np.empty((4, 3 * count, len(size)), np.float32)
    start, end, grazing = _span_inside(below, above, following, size.astype(np.float32))
    candidates[:3, :count] = above + edges * np.minimum(start, 1)
    candidates[:3, count:-count] = above + edges * np.maximum(end, 0)
    candidates[:2, -count:] = below[:2]
    candidates[2, -count:] = _height_on(incident, frame, below)

    crossing = start <= end
    exists = np.concatenate([crossing, crossing, _enclosed(below, above, edges)])
    gaps = candidates[2] - _height_on(window, frame, candidates)
    candidates[3] = gaps + ~exists * REJECTED
    return frame, candidates, grazing


def _span_inside(
    window: Array, corners: Array, following: Array, size: Array
) -> tuple[Array, Array, Array]:
    """From where to where each incident edge runs inside the window (Cyrus-Beck), (K, M) each."""
    du, dv = window[:2].take(following, axis=1) - window[:2]
    side = np.abs(du) + np.abs(dv)
    offset = du * window[1] - dv * window[0] - np.float32(FLUSH) * size * side - np.float32(TINY)
    inside = corners[1][:, None] * du - corners[0][:, None] * dv - offset  # corner, side
    graze = graze_of(size) * side
    grazing = ((np.abs(inside.max(axis=0)) < graze) & (inside.min(axis=0) < -4 * graze)).any(axis=0)

    slope = inside - inside.take(following, axis=0)
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        crossing = inside / slope  # infinite for an edge that runs along a side
        # Moved out of the way, without a branch, for the end of the span that it does not bound.
        away = np.copysign(np.float32(np.inf), slope)
        start = np.fmax.reduce(np.fmin(crossing, -away), axis=1, initial=0)
        end = np.fmin.reduce(np.fmax(crossing, -away), axis=1, initial=1)
    return start, end, grazing


def _enclosed(points: Array, corners: Array, edges: Array) -> Array:
    """(K, M): which of the window's corners lie inside the incident polygon."""
    offset = edges[0] * corners[1] - edges[1] * corners[0]
    sides = edges[0][:, None] * points[1] - edges[1][:, None] * points[0]
    area, extent = offset.sum(axis=0), np.abs(edges[:2]).sum(axis=(0, 1))
    return (sides <= offset[:, None]).all(axis=0) & (area > 1e-4 * extent * extent)


def _height_on(polygons: Polygons, frame: Array, points: Array) -> Array:
    """The height of each polygon's plane at the u and v of its `points`, (2+, J, M)."""
    u, v, up = unrotate(frame, polygons.normal)
    distance = dot(polygons.normal, polygons.corners[:, 0])
    steep = np.copysign(np.maximum(np.abs(up), 1e-6), up)
    base, slope_u, slope_v = (np.array([distance, u, v]) / steep).astype(np.float32)
    return base - slope_u * points[0] - slope_v * points[1]


def best_four(candidates: Array, limit: Array, size: Array) -> tuple[Array, Array]:
    """Of the candidates with a gap under `limit`: the deepest, and three that span the most area.

    Returns the points, (3, 4, M), and their gaps, (4, M), which are UNUSED where fewer will do.
    """
    u, v, _, gap = candidates
    size = size.astype(np.float32)
    penalty = (gap > limit.astype(np.float32)) * REJECTED
    lean = np.float32(LEVEL) * (u + np.float32(0.6) * v)  # off every axis, so as to break ties
    first = (gap + lean + penalty).argmin(axis=0)
    offset = candidates[:2] - pick(candidates[:2], first)[:, None]
    second = (penalty - dot(offset, offset)).argmin(axis=0)
    line = pick(offset, second)
    area = line[0] * offset[1] - line[1] * offset[0]
    choice = np.array([first, second, (penalty - area).argmin(axis=0), (penalty + area).argmin(0)])

    chosen = pick(candidates, choice)
    span, least = np.sqrt(dot(line, line)), np.float32(DISTINCT) * size
    useful = chosen[3] <= limit.astype(np.float32)
    useful[1:] &= span > least
    useful[2:] &= np.abs(pick(area, choice[2:])) > least * span
    return chosen[:3], np.where(useful, chosen[3].astype(np.float64), UNUSED)
