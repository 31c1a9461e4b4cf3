"""Convex hulls of point sets.

Meshes arrive in float32, so their flat faces and straight edges are only nearly so. `quickhull`
gives the exact hull of the rounded points; this module then tells corners from rounding.
"""

from __future__ import annotations

import heapq
import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .facets import area_vectors, cross, dot, length, triangle_distance, unit
from .quickhull import extreme, quickhull
from .values import Array

# Rounding, relative to a coordinate: float32's own, and that of a few operations before it.
ROUNDING = 4 * 2.0**-23
# Far from the origin rounding rivals a shape's size. Never call more than this share of it noise.
MAX_NOISE = 1e-3
# A face's plane rests on rounded corners too, and is extended beyond them.
PLANE_SLACK = 4.0
# Cosine. The sides of a very thin slab lie within rounding of its top, but do not face its way.
SAME_FACING = 0.99
# A vertex with more neighbours than this tries only so many fans, to bound the memory.
MAX_FANS = 256

_Row = list[float]  # a vector that is used alone, for which NumPy is slow


def convex_hull(
    points: Array, max_vertices: int | None = None, slack: float = 0.0
) -> NDArray[np.int32]:
    """The hull of `points`, (N, 3), as (T, 3) indices into them, anticlockwise from outside.

    Only corners are used: never a duplicate, nor a point inside a face or an edge. Points in a
    plane give a polygon with both of its sides. Points on a line raise ValueError.
    `max_vertices` stops the hull, which grows by its farthest point first, at that many corners,
    and `slack` stops it once no point is farther out than that.
    """
    points = np.asarray(points, np.float64)
    if points.ndim != 2 or points.shape[1] != 3 or not np.isfinite(points).all():
        raise ValueError("a hull's points must be finite, and have the shape (N, 3)")
    if max_vertices is not None and max_vertices < 4:
        raise ValueError(f"a hull's budget must be at least 4 vertices, not {max_vertices}")
    if len(points) < 3:
        raise ValueError(f"a hull needs at least 3 points, not {len(points)}")
    if max_vertices is not None and max_vertices >= len(points):
        max_vertices = None

    points, tolerance, slack = normalised(points, slack)
    triangles = _wrap(points, tolerance, max_vertices, slack)
    if triangles is None:
        raise ValueError("a hull's points must not all lie on one line")
    while blunt := blunt_vertices(points, triangles, tolerance):
        kept = np.setdiff1d(triangles, blunt)
        rebuilt = _wrap(points[kept], tolerance, None, 0.0)
        if rebuilt is None:  # a needle hardly thicker than rounding: it needs what it has
            break
        triangles = kept[rebuilt]
    return triangles.astype(np.int32)


def hull_faces(points: Array, triangles: Array) -> list[list[int]]:
    """The hull's flat faces: its coplanar triangles joined into anticlockwise convex polygons.

    `triangles` are those of `convex_hull`. Each edge of a face is an edge of exactly one other.
    """
    points, tolerance, _ = normalised(np.asarray(points, np.float64))
    areas = area_vectors(points[triangles])
    rows: list[list[int]] = np.asarray(triangles).tolist()
    across = {(row[i - 1], row[i - 2]): (t, row[i]) for t, row in enumerate(rows) for i in range(3)}
    facing: list[_Row] = unit(areas).tolist()
    used = list({corner for row in rows for corner in row})
    places = dict(zip(used, points[used].tolist(), strict=True))
    area_of: list[_Row] = areas.tolist()
    free = [True] * len(rows)

    def grow(seed: int) -> list[int]:
        """Walk round the polygon, taking in the triangle across each edge while that fits."""
        polygon, area, edge = list(rows[seed]), area_of[seed], 0
        x, y, z = facing[seed]
        free[seed] = False
        while edge < len(polygon):
            t, corner = across[polygon[edge], polygon[(edge + 1) % len(polygon)]]
            if (
                free[t]
                and x * facing[t][0] + y * facing[t][1] + z * facing[t][2] > SAME_FACING
                and _extends(places, polygon, edge, corner, area, tolerance)
            ):
                polygon.insert(edge + 1, corner)
                area, free[t] = [a + b for a, b in zip(area, area_of[t], strict=True)], False
            else:
                edge += 1
        return polygon

    largest_first = np.argsort(-dot(areas, areas), kind="stable").tolist()
    return [grow(seed) for seed in largest_first if free[seed]]


def rounding(points: Array) -> float:
    """The distance under which a feature of `points`, (N, 3) float64, may be mere rounding."""
    low, high = _bounds(points)
    size, reach = max((high - low).tolist()), max(*high.tolist(), *(-low).tolist())
    if reach < 1e38 and (points.astype(np.float32) == points).all():
        noise = ROUNDING * max(size, reach)
    else:  # float64 adds little, but these may be float32 points that were moved
        noise = ROUNDING * max(size, reach * 2.0**-29)
    return float(min(noise, MAX_NOISE * size))


def normalised(points: Array, slack: float = 0.0) -> tuple[Array, float, float]:
    """`points`, centred and scaled to about unit size; their rounding and `slack` at that scale."""
    centered = points - np.add(*_bounds(points)) / 2
    shift = -math.frexp(np.abs(centered).max())[1]  # by a power of two, which is exact
    return np.ldexp(centered, shift), math.ldexp(rounding(points), shift), math.ldexp(slack, shift)


def _bounds(points: Array) -> tuple[Array, Array]:
    columns = np.ascontiguousarray(points.T)  # along which NumPy is several times as quick
    return columns.min(axis=1), columns.max(axis=1)


def _wrap(points: Array, tolerance: float, max_vertices: int | None, slack: float) -> Array | None:
    """Triangles round `points`, in as many dimensions as those fill; None for under two."""
    # A cut hull depends on its start. The first point turns with the rest; their bounds do not.
    offsets = points - points[0] if max_vertices or slack else points
    a = int(dot(offsets, offsets).argmax())
    offsets = points - points[a]
    b = int(dot(offsets, offsets).argmax())
    sideways = cross(unit(offsets[b]), offsets)
    widths = length(sideways)
    if widths.max() <= tolerance:
        return None
    c = extreme(widths, points, tolerance / 2)
    normal = unit(sideways[c])
    heights = dot(offsets, normal)
    if np.abs(heights).max() <= tolerance:
        return _two_sided(_outline(points, [a, b, c], normal, tolerance, max_vertices, slack))
    d = extreme(np.abs(heights), points, tolerance / 2)
    tetrahedron = (a, b, c, d) if heights[d] < 0 else (b, a, c, d)
    return np.array(quickhull(points, tetrahedron, tolerance, max_vertices, slack))


def _outline(
    points: Array,
    triangle: list[int],
    normal: Array,
    tolerance: float,
    max_vertices: int | None,
    slack: float,
) -> list[int]:
    """Quickhull in a plane: the corners, anticlockwise about `normal`, grown from `triangle`."""
    following: dict[int, int] = {}
    queue: list[tuple[float, int, int]] = []

    def join(a: int, b: int) -> None:
        following[a] = b
        heights = dot(points - points[a], unit(cross(points[b] - points[a], normal)))
        if heights.max() > max(tolerance, slack):
            heapq.heappush(queue, (-heights.max(), a, extreme(heights, points, tolerance / 2)))

    for i in range(3):
        join(triangle[i - 1], triangle[i])
    while queue and len(following) != max_vertices:
        _, a, corner = heapq.heappop(queue)
        if corner not in following:
            join(corner, following[a])
            join(a, corner)
    ring = [triangle[0]]
    while len(ring) < len(following):
        ring.append(following[ring[-1]])
    return ring


def _two_sided(ring: list[int]) -> Array:
    """Two fans from different corners, so that no edge has more than two triangles."""
    sides = ring, ring[::-1]
    return np.array([(s[0], s[i], s[i + 1]) for s in sides for i in range(1, len(ring) - 1)])


def blunt_vertices(points: Array, triangles: Array, tolerance: float) -> list[int]:
    """Vertices that lie within `tolerance` of their neighbours' hull, no two of them adjacent."""
    # Most are plainly corners: along the sum of their faces' normals they top every neighbour.
    vertex, neighbour = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    corners = points.take(triangles, axis=0)
    normals = unit(area_vectors(corners)).T.repeat(3, axis=1)
    outward = unit(np.column_stack([np.bincount(vertex, axis) for axis in normals]))
    steps = corners.reshape(-1, 3) - points.take(neighbour, axis=0)
    lead = dot(steps, outward.take(vertex, axis=0))

    blunt: list[int] = []
    needed: set[int] = set()
    opposite = triangles[:, [2, 0, 1]].ravel()
    for doubtful in sorted(set(vertex[lead <= tolerance].tolist())):
        if doubtful in needed:
            continue
        # Whether in a face or on an edge, it lies on a fan over the ring of its neighbours.
        around = vertex == doubtful
        ring, ring_next = points[neighbour[around]], points[opposite[around]]
        hubs = ring[:MAX_FANS, None]
        if triangle_distance(points[doubtful], hubs, ring, ring_next).min() <= tolerance:
            blunt.append(doubtful)
            needed.update(neighbour[around].tolist())
    return blunt


def _extends(
    points: dict[int, _Row],
    polygon: list[int],
    edge: int,
    corner: int,
    area: _Row,
    tolerance: float,
) -> bool:
    """Whether `polygon` stays flat and strictly convex with `corner` put into that edge."""
    before, a, b, after = (polygon[(edge + step) % len(polygon)] for step in (-1, 0, 1, 2))
    steps = [
        (qx - px, qy - py, qz - pz)
        for (px, py, pz), (qx, qy, qz) in pairwise(points[i] for i in (before, a, corner, b, after))
    ]
    (x, y, z), (dx, dy, dz) = area, steps[1]
    allowed = PLANE_SLACK * tolerance * math.hypot(*area)
    if corner in polygon or abs(x * dx + y * dy + z * dz) > allowed:
        return False
    return all(
        (uy * vz - uz * vy) * x + (uz * vx - ux * vz) * y + (ux * vy - uy * vx) * z > 0
        for (ux, uy, uz), (vx, vy, vz) in pairwise(steps)
    )
