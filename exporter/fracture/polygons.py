"""Triangles for a flat region with holes, by clipping ears (Meisters, 1975; Eberly, 2002).

Whatever the outline, even one that crosses itself, the triangles have exactly it for their border.
So a mesh that they close is closed, and has the right volume. Points are complex numbers here.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.facets import cross, dot, unit
from ...engine.values import Array
from ..shapes.measuring.topology import loops

Ring = list[int]  # of vertices: anticlockwise round the region, and clockwise round a hole
Triangle = tuple[int, int, int]


def filled(points: Array, edges: Array, normal: Array, noise: float) -> Array:
    """(T, 3): the region on the left of `edges`, (E, 2), as it is seen against `normal`."""
    used, numbers = np.unique(edges, return_inverse=True)
    across, upward = plane_axes(normal)
    flat = dot(points[used], across) + 1j * dot(points[used], upward)
    rings, places = list(_rings(numbers.reshape(-1, 2))), flat.tolist()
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


def _rings(edges: Array) -> Iterator[Ring]:
    """The loops of `edges`, taken apart wherever one comes back to a vertex."""
    vertices, sizes = loops(edges)
    for loop in np.split(vertices, np.cumsum(sizes)[:-1]):
        path: dict[int, None] = {}
        for vertex in loop.tolist():
            if vertex in path:
                ring = [path.popitem()[0]]
                while ring[-1] != vertex:
                    ring.append(path.popitem()[0])
                yield ring[::-1]
            path[vertex] = None
        yield list(path)


def _nested(flat: Array, rings: list[Ring]) -> list[tuple[Ring, list[Ring]]]:
    """Each outline with its holes. A hole in nothing is an outline that faces the other way."""
    if len(rings) == 1:
        return [(rings[0], [])]
    areas = [_area(flat[ring].tolist()) for ring in rings]
    by_size = sorted(zip(areas, rings, strict=True))
    outlines: list[tuple[Ring, list[Ring]]] = [(ring, []) for area, ring in by_size if area >= 0]
    strays: list[tuple[Ring, list[Ring]]] = []
    for hole in (ring for area, ring in by_size if area < 0):
        held = [(_inside(flat[ring], flat[hole]) | np.isin(hole, ring)) for ring, _ in outlines]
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
    if shared := sorted(set(hole) & set(outline)):
        at, start = outline.index(shared[0]), hole.index(shared[0])
        return outline[:at] + hole[start:] + hole[:start] + outline[at:]
    start = int(flat[hole].real.argmax())
    here = flat[outline] - flat[hole[start]]
    before, after = np.roll(here, 1), np.roll(here, -1)
    left_of = _cross(before, here) > 0, _cross(here, after) > 0
    is_convex = _cross(here - before, after - here) > 0
    faces_hole = np.where(is_convex, left_of[0] & left_of[1], left_of[0] | left_of[1])
    nearest_first = np.lexsort((np.abs(here), ~(faces_hole & (here.real >= 0)))).tolist()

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
    blunt: set[int] = set()  # only a corner that is not convex can lie in an ear
    queue: list[tuple[float, int, int, int]] = []

    def bulge(tip: int) -> float:
        a, b, c = at[before[tip]], at[tip], at[after[tip]]
        return ((b - a).conjugate() * (c - b)).imag

    def review(tip: int) -> None:
        span = abs(at[after[tip]] - at[before[tip]])
        if bulge(tip) > noise * span:
            blunt.discard(tip)
            heapq.heappush(queue, (span, before[tip], tip, after[tip]))
        else:
            blunt.add(tip)

    def next_ear() -> int:
        while queue:
            span, first, tip, last = heapq.heappop(queue)
            if (before.get(tip), after.get(tip)) == (first, last):
                corners = at[first], at[tip], at[last]
                if not _holds_any(corners, [at[other] for other in blunt], noise * span):
                    return tip
        return min(after, key=lambda tip: abs(bulge(tip)))  # there is none: do the least harm

    for tip in range(count):
        review(tip)
    while len(after) > 2:
        tip = next_ear()
        first, last = before.pop(tip), after.pop(tip)
        after[first], before[last] = last, first
        blunt.discard(tip)
        review(first)
        review(last)
        if len({ring[first], ring[tip], ring[last]}) == 3:
            yield ring[first], ring[tip], ring[last]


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
