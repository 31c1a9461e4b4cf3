"""Triangles for a flat region with holes, by clipping ears (Meisters, 1975; Eberly, 2002).

Whatever the outline, even one that crosses itself, the triangles have exactly it for their border.
So a mesh that they close is closed, and has the right volume. Points are complex numbers here.
"""

from __future__ import annotations

import cmath
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...engine.facets import cross, dot, unit
from ...engine.values import Array

Ring = list[int]  # of vertices: anticlockwise round the region, and clockwise round a hole
Triangle = tuple[int, int, int]


def filled(points: Array, edges: Array, normal: Array, noise: float) -> Array:
    """(T, 3): the region on the left of `edges`, (E, 2), as it is seen against `normal`."""
    used, numbers = np.unique(edges, return_inverse=True)
    across, upward = plane_axes(normal)
    flat = dot(points[used], across) + 1j * dot(points[used], upward)
    places = flat.tolist()
    rings = list(_rings(places, numbers.reshape(-1, 2).tolist()))
    triangles: list[Triangle] = []
    for outline, holes in _nested(flat, rings):
        for hole in sorted(holes, key=lambda hole: -flat[hole].real.max()):
            outline = _bridged(flat, outline, hole)
        triangles += _ears(places, outline, noise)
    result: Array = used[np.array(triangles, np.int64).reshape(-1, 3)]
    return result


def plane_axes(normals: Array) -> tuple[Array, Array]:
    """To the right and up, for one who faces the plane. On a floor they are X and Y."""
    is_level = np.abs(normals[..., 2:]) > 0.9
    across = unit(cross(np.where(is_level, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), normals))
    return across, cross(normals, across)


def _rings(places: Sequence[complex], edges: list[list[int]]) -> Iterator[Ring]:
    """Where several edges leave a vertex, a ring turns sharpest left, and so never crosses one."""
    leaving: dict[int, list[int]] = defaultdict(list)
    for start, end in edges:
        leaving[start].append(end)

    def turn(came_from: int, here: int, ahead: int) -> float:
        arriving, going = places[here] - places[came_from], places[ahead] - places[here]
        return cmath.phase(arriving.conjugate() * going)

    for first, ends in leaving.items():
        while ends:
            ring = [first, ends[0]]
            while True:
                options = leaving[ring[-1]]
                ahead = max(options, key=partial(turn, *ring[-2:]))
                options.remove(ahead)
                if [ring[-1], ahead] == ring[:2]:
                    break
                ring.append(ahead)
            yield ring[:-1]


def _nested(flat: Array, rings: list[Ring]) -> list[tuple[Ring, list[Ring]]]:
    """Each outline with its holes. A hole in nothing is an outline that faces the other way."""
    if len(rings) == 1:
        return [(rings[0], [])]
    areas = [_area(flat[ring].tolist()) for ring in rings]
    by_size = sorted(zip(areas, rings, strict=True))
    outlines: list[tuple[Ring, list[Ring]]] = [(ring, []) for area, ring in by_size if area >= 0]
    strays: list[tuple[Ring, list[Ring]]] = []
    for hole in (ring for area, ring in by_size if area < 0):
        held = [
            _inside(flat[ring], (flat[hole] + np.roll(flat[hole], 1)) / 2) for ring, _ in outlines
        ]
        shares = [each.mean() for each in held]
        if max(shares, default=0) > 0.5:
            outlines[int(np.argmax(shares))][1].append(hole)  # of equals, the smallest
        else:
            strays.append((hole, []))
    return outlines + strays


def _bridged(flat: Array, outline: Ring, hole: Ring) -> Ring:
    """One ring, which runs over to the hole's rightmost vertex, round the hole, and back.

    The bridge leads to the right, so it crosses none of the holes that are still to come.
    """
    start = int(flat[hole].real.argmax())
    here = flat[outline] - flat[hole[start]]
    before, after = np.roll(here, 1), np.roll(here, -1)
    left_of = _cross(before, here) > 0, _cross(here, after) > 0
    is_convex = _cross(here - before, after - here) > 0
    faces_hole = np.where(is_convex, left_of[0] & left_of[1], left_of[0] | left_of[1])
    nearest_first = np.lexsort((np.abs(here), ~(faces_hole & (here.real > 0)))).tolist()

    def is_clear(end: complex) -> bool:
        astride = _cross(end, here) * _cross(end, after) <= 0
        between = _cross(here, after) * _cross(here - end, after - end) < 0
        return not (astride & between & (here != end) & (after != end)).any()

    at = next((each for each in nearest_first if is_clear(here[each])), nearest_first[0])
    return outline[: at + 1] + hole[start:] + hole[: start + 1] + outline[at:]


def _ears(places: Sequence[complex], ring: Ring, noise: float) -> Iterator[Triangle]:
    """The ear with the shortest cut goes first, which keeps the triangles plump."""
    count, at = len(ring), [places[vertex] for vertex in ring]
    if _area(at) < 0:
        at = [place.conjugate() for place in at]
    before = {k: (k - 1) % count for k in range(count)}
    after = {k: (k + 1) % count for k in range(count)}
    # Only a corner that is not convex can lie in an ear, or one where the ring touches itself.
    blunt: set[int] = set()
    touching = [place for place, times in Counter(at).items() if times > 1]
    queue: list[tuple[float, int, int, int]] = []

    def bulge(tip: int) -> float:
        a, b, c = at[before[tip]], at[tip], at[after[tip]]
        return ((b - a).conjugate() * (c - b)).imag

    def is_spike(tip: int) -> bool:
        return len({ring[before[tip]], ring[tip], ring[after[tip]]}) < 3

    def review(tip: int) -> None:
        span = abs(at[after[tip]] - at[before[tip]])
        if is_spike(tip):
            heapq.heappush(queue, (0.0, before[tip], tip, after[tip]))
        elif bulge(tip) > noise * span:
            blunt.discard(tip)
            heapq.heappush(queue, (span, before[tip], tip, after[tip]))
        else:
            blunt.add(tip)

    def next_ear() -> int:
        while queue:
            span, first, tip, last = heapq.heappop(queue)
            if (before.get(tip), after.get(tip)) == (first, last):
                corners = at[first], at[tip], at[last]
                others = [at[other] for other in blunt] + touching
                if is_spike(tip) or not _holds_any(corners, others, noise * span):
                    return tip
        return min(after, key=lambda tip: abs(bulge(tip)))  # there is none: do the least harm

    for tip in range(count):
        review(tip)
    while len(after) > 2:
        if not is_spike(tip := next_ear()):
            yield ring[before[tip]], ring[tip], ring[after[tip]]
        first, last = before.pop(tip), after.pop(tip)
        after[first], before[last] = last, first
        blunt.discard(tip)
        review(first)
        review(last)


def _holds_any(corners: tuple[complex, ...], points: list[complex], slack: float) -> bool:
    """Whether one of `points` lies in the triangle, or grazes its last side. Corners do not."""
    a, b, c = corners
    ab, bc, ca = (b - a).conjugate(), (c - b).conjugate(), (a - c).conjugate()
    return any(
        (ca * (p - c)).imag >= -slack
        and (ab * (p - a)).imag >= 0
        and (bc * (p - b)).imag >= 0
        and p not in corners
        for p in points
    )


def _area(ring: list[complex]) -> float:
    return sum((ring[k - 1].conjugate() * ring[k]).imag for k in range(len(ring))) / 2


def _inside(ring: Array, points: Array) -> Array:
    """(N,): whether a ray to the right crosses `ring` an odd number of times."""
    a, b = ring - points[:, None], np.roll(ring, -1) - points[:, None]
    crosses = ((a.imag > 0) != (b.imag > 0)) & ((_cross(a, b) > 0) == (b.imag > a.imag))
    result: Array = crosses.sum(axis=1) % 2 == 1
    return result


def _cross(a: Array | complex, b: Array) -> Array:
    result: Array = a.real * b.imag - a.imag * b.real
    return result
